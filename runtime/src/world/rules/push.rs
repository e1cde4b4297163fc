//! A rule's push: a change of velocity within a sphere, whatever the mass of what is pushed.
//!
//! At a distance `d` from the centre:
//!
//! ```text
//! falloff = clamp(2 − 2d / radius, 0, 1)
//! Δv      = (direction + lift · up) · speed · falloff
//! ```

use feelwright_math::Vec3;
use feelwright_physics::{self as physics, BodyHandle, BodyKind, Filter, Pose, QueryShape, Shape};

use super::character_index::CharacterIndex;
use super::triggers::TriggerMatch;
use crate::character::CharacterHandle;
use crate::world::bodies::BodyRegistry;
use crate::world::characters::{CharacterEntry, CharacterSystem, Characters};

/// Every limb gets at least this share of the push on its character's nearest point, so that the whole figure is
/// thrown even when some limbs are out of reach. Chosen by trial.
const MIN_LIMB_SHARE: f32 = 0.4;

/// One push, placed in the world.
pub(super) struct Push {
    centre: Vec3,
    radius: f32,
    speed: f32,
    /// The share of the speed that is added upwards.
    lift: f32,
    /// The character whose own event this is. The push spares it.
    source: Option<CharacterHandle>,
    /// The way that the source faces. With no source, the push is away from the centre.
    direction: Option<Vec3>,
}

impl Push {
    pub fn new(matched: &TriggerMatch, characters: &Characters, radius: f32, speed: f32, lift: f32) -> Self {
        let source = matched.character.and_then(|source| characters.get(source));
        let direction = source.map(|source| source.item.state.root().forward());
        Self {
            centre: matched.point,
            radius,
            speed,
            lift,
            source: matched.character,
            direction,
        }
    }

    /// Throws each dynamic body that is within reach, by the distance to its position.
    pub fn throw_bodies(&self, bodies: &BodyRegistry, physics: &mut physics::World, reached: &mut Vec<BodyHandle>) {
        let Ok(sphere) = QueryShape::new(&Shape::Sphere { radius: self.radius }) else {
            return;
        };
        let mut filter = Filter::default();
        filter.sensors = true;
        let overlaps = physics.overlaps(&sphere, Pose::at(self.centre.into()), &filter);
        reached.clear();
        reached.extend(overlaps.map(|hit| hit.body));

        // Capsules and limbs are not in the registry.
        for entry in reached.iter().filter_map(|body| bodies.entries().get(*body)) {
            let blueprint = &entry.item.asset.blueprint;
            if blueprint.body().kind != BodyKind::Dynamic {
                continue;
            }
            let Some(status) = physics.body(entry.handle) else {
                continue;
            };

            let position = Vec3::from(status.pose.position);
            let falloff = self.falloff(position);
            if falloff > 0.0 {
                // Multiplying by the mass gives light and heavy bodies the same speed.
                let impulse = self.full_velocity_change(position) * (falloff * blueprint.mass());
                physics.apply_impulse(entry.handle, impulse.into(), None);
            }
        }
    }

    /// Knocks down each character that is within reach, apart from the source.
    pub fn knock_down_characters(&self, system: &mut CharacterSystem, index: &mut CharacterIndex) {
        for handle in index.near(system.characters, self.centre.x, self.radius) {
            let Some(entry) = system.characters.get(handle).filter(|_| self.source != Some(handle)) else {
                continue;
            };

            let nearest_falloff = self.falloff(self.nearest_point(entry));
            if nearest_falloff > 0.0 {
                let min_falloff = nearest_falloff * MIN_LIMB_SHARE;
                system.knock_down(handle, |limb| {
                    self.full_velocity_change(limb) * self.falloff(limb).max(min_falloff)
                });
            }
        }
    }

    /// The nearest point to the centre on a vertical line from a character's feet to the top of its capsule.
    fn nearest_point(&self, character: &CharacterEntry) -> Vec3 {
        let feet = character.item.state.root().position;
        let height = character.settings().controller.height;
        feet + Vec3::Y * (self.centre.y - feet.y).clamp(0.0, height)
    }

    /// The share of the push that reaches a point: all of it within half the radius, and none beyond the radius.
    fn falloff(&self, point: Vec3) -> f32 {
        (2.0 - 2.0 * (point - self.centre).length() / self.radius).clamp(0.0, 1.0)
    }

    /// The change of velocity at a point, before falloff. What is at the very centre goes straight up.
    fn full_velocity_change(&self, point: Vec3) -> Vec3 {
        let direction = self.direction.or((point - self.centre).normalized()).unwrap_or(Vec3::Y);
        (direction + Vec3::Y * self.lift) * self.speed
    }
}
