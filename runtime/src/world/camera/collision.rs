//! Keeping the camera out of walls, as a spring arm does.
//!
//! A sphere is cast from a pivot inside the character to the eye, and the eye is pulled in along that line. So the
//! character stays in sight, and at the same place in the picture.

use feelwright_math::{Persist, Vec3};
use feelwright_physics::{self as physics, Body, BodyHandle, BodyKind, Filter, Hit, Pose, QueryShape, Shape};

use super::spring::Spring;
use super::subject::Subject;
use crate::scene::CameraCollision;
use crate::world::bodies::BodyRegistry;

/// The sphere's radius is at most this share of the capsule's, so that it starts clear of a wall that the character is
/// pressed against.
const MAX_RADIUS_SHARE: f32 = 0.9;

/// The bodies that can be in the camera's way.
#[derive(Clone, Copy)]
pub(super) struct Obstacles<'a> {
    pub physics: &'a physics::World,
    pub bodies: &'a BodyRegistry,
}

#[derive(Clone, Copy, Debug, Default, Persist)]
pub(super) struct SpringArm {
    /// The share of its length by which the arm is shortened.
    retraction: Spring,
}

impl SpringArm {
    /// Advances by some seconds. Returns how far along the way from the pivot to the eye the camera is, from 0 to 1.
    pub fn step(&mut self, settings: &CameraCollision, clear_share: f32, seconds: f32) -> f32 {
        let needed = 1.0 - clear_share;
        self.retraction.step(needed, settings.ease_time, seconds);
        if self.retraction.value < needed {
            self.retraction = Spring::at_rest(needed);
        }
        1.0 - self.retraction.value
    }
}

/// The point on the capsule's axis that is nearest to the height which the camera looks at, and no lower than its centre.
pub(super) fn pivot(subject: &Subject, look_height: f32) -> Vec3 {
    let top_cap_centre = 2.0 * subject.half_height - subject.radius;
    subject.feet + Vec3::Y * look_height.min(top_cap_centre).max(subject.half_height)
}

impl Obstacles<'_> {
    /// The share of the way from the pivot to the eye that the camera's sphere can travel.
    pub fn clear_share(self, settings: &CameraCollision, subject: &Subject, pivot: Vec3, eye: Vec3) -> f32 {
        let travel = eye - pivot;
        let length = travel.length();
        if !settings.enabled || length == 0.0 {
            return 1.0;
        }

        let mut filter = Filter::default();
        filter.mask = settings.mask.clone();
        let cast = |radius: f32| {
            let sphere = QueryShape::new(&Shape::Sphere { radius }).ok()?;
            // The character goes through a one-way platform, so the camera must too.
            let blocks = |body: &Body, hit: &Hit| !body.one_way && self.blocks(hit.body);
            let hit = self
                .physics
                .sweep_where(&sphere, Pose::at(pivot.into()), travel.into(), &filter, blocks)?;
            Some(hit.distance)
        };

        // A character that lies on the floor, or has no capsule, can be too near a body for the sphere to start clear.
        // A smaller sphere is then tried. If the pivot itself is inside a body, there is no side to stay on.
        let radius = settings.radius.min(subject.radius * MAX_RADIUS_SHARE);
        for radius in [radius, radius / 4.0] {
            match cast(radius) {
                Some(distance) if distance > 0.0 => return (distance / length).min(1.0),
                Some(_) => {}
                None => break,
            }
        }
        1.0
    }

    /// Whether a body is part of the level. Capsules and limbs are not in the registry.
    fn blocks(self, body: BodyHandle) -> bool {
        let entry = self.bodies.entries().get(body);
        entry.is_some_and(|entry| {
            entry.item.holder.is_none() && entry.item.asset.blueprint.body().kind != BodyKind::Dynamic
        })
    }
}
