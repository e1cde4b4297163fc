//! Finding the lips of ledges with physics queries, so that boxes and meshes are treated alike.
//!
//! A lip is where walkable ground ends over a drop of more than the character's step height.

use feelwright_runtime::physics::{Filter, Hit};
use feelwright_runtime::{CharacterView, World};
use glam::{Vec3, Vec3Swizzles};

/// The ground under a path is sampled this many metres apart, so a thinner fence may be passed over.
const SAMPLE_SPACING: f32 = 0.05;

/// However fast a character flies, one tick has no more samples than this.
const MAX_SAMPLES: f32 = 256.0;

/// Halving the space between two samples this many times finds a lip to within a millimetre.
const BISECTIONS: u32 = 6;

/// Ground that is more metres than this below the feet counts as none.
const MAX_DEPTH: f32 = 100.0;

/// A drop of fewer metres than this is no ledge, however low the character's step height is.
const MIN_LEDGE_HEIGHT: f32 = 0.15;

/// The radius of the spheres that are cast ahead. They overlap, so even a platform with no thickness is met.
pub(super) const SWEEP_RADIUS: f32 = 0.1;

/// How far ahead a ledge is looked for, in metres.
const SWEEP_LENGTH: f32 = 30.0;

/// Queries the level as one character meets it. Other characters are no part of the level.
pub(super) struct LedgeFinder<'a> {
    world: &'a World,
    filter: Filter,
    radius: f32,
    /// The least Y of the normal of walkable ground.
    min_normal_y: f32,
    /// The least drop that makes a ledge.
    pub ledge_height: f32,
}

/// The ground under one point.
#[derive(Clone, Copy)]
struct Ground {
    height: f32,
    is_walkable: bool,
}

/// A lip that the feet have passed over.
#[derive(Clone, Copy)]
pub(super) struct Crossing {
    pub lip: Vec3,
    pub feet: Vec3,
    /// Whether the ground rises there. Otherwise it is the far edge of something.
    pub is_rise: bool,
}

impl<'a> LedgeFinder<'a> {
    pub fn new(world: &'a World, character: &CharacterView) -> Self {
        let controller = &character.authored.controller;
        Self {
            world,
            filter: character.query_filter(),
            radius: controller.radius,
            min_normal_y: controller.steepest_slope.to_radians().cos(),
            ledge_height: controller.step_height.max(MIN_LEDGE_HEIGHT),
        }
    }

    pub fn has_ground_under(&self, feet: Vec3) -> bool {
        self.ground_under(feet + Vec3::Y * self.radius).is_some()
    }

    /// The lips that the feet pass over on a straight way.
    pub fn crossings(&self, from: Vec3, to: Vec3) -> Vec<Crossing> {
        let steps = (from.xz().distance(to.xz()) / SAMPLE_SPACING).ceil().min(MAX_SAMPLES);
        let at = |step: u32| from.lerp(to, step as f32 / steps);
        (0..steps as u32)
            .filter_map(|step| self.crossing(at(step), at(step + 1)))
            .collect()
    }

    /// The lip between two samples, if there is one.
    fn crossing(&self, from: Vec3, to: Vec3) -> Option<Crossing> {
        // Both rays start at one height, so that rising through a one-way platform is not taken for meeting its edge.
        // The capsule's round foot lets the feet be up to a radius below a lip.
        let top = from.y.max(to.y) + self.radius;
        let ground_at = |feet: Vec3| self.ground_under(feet.with_y(top));
        let height_of = |ground: Option<Ground>| ground.map_or(f32::MIN, |ground| ground.height);

        let [before, after] = [from, to].map(ground_at);
        let is_rise = height_of(after) > height_of(before);
        let (mut on, mut off) = if is_rise { (to, from) } else { (from, to) };
        let upper = if is_rise { after } else { before };
        let upper = upper.filter(|ground| ground.is_walkable)?;

        // A face that is too steep to stand on is part of the drop.
        let is_on_top = |ground: Option<Ground>| {
            ground.is_some_and(|ground| ground.is_walkable && ground.height > upper.height - self.ledge_height)
        };
        let lower = if is_rise { before } else { after };
        if is_on_top(lower) {
            return None;
        }
        let further_off = off + (off - on).with_y(0.0).normalize_or_zero() * self.radius;
        if lower.is_some_and(|ground| !ground.is_walkable) && is_on_top(ground_at(further_off)) {
            return None;
        }

        for _ in 0..BISECTIONS {
            let middle = on.midpoint(off);
            if is_on_top(ground_at(middle)) {
                on = middle;
            } else {
                off = middle;
            }
        }
        Some(Crossing {
            lip: on.with_y(ground_at(on)?.height),
            feet: on,
            is_rise,
        })
    }

    /// The lip that a sphere meets when it is cast along a level heading, if the first thing that it meets is a lip.
    pub fn lip_ahead(&self, origin: Vec3, heading: Vec3) -> Option<Vec3> {
        let travel = (heading * SWEEP_LENGTH).into();
        let physics = self.world.physics();
        let stops = |_: &_, hit: &Hit| hit.distance > 0.0 && self.is_in_level(hit);
        let hit = physics.cast_sphere_where(origin.into(), SWEEP_RADIUS, travel, &self.filter, stops)?;
        let point = Vec3::from(hit.point);

        // A lip is a rise in the ground close to that point. A wall that goes on up has none.
        let reach = heading * 2.0 * SWEEP_RADIUS;
        let feet = point + Vec3::Y * (2.0 * SWEEP_RADIUS - self.radius);
        let mut crossings = self.crossings(feet - reach, feet + reach).into_iter();
        let crossing = crossings.find(|crossing| crossing.is_rise && crossing.lip.y > point.y - SWEEP_RADIUS)?;
        Some(crossing.lip)
    }

    /// A ray that starts inside a body finds ground that cannot be stood on, at the height at which it starts.
    fn ground_under(&self, origin: Vec3) -> Option<Ground> {
        let hit =
            self.world
                .physics()
                .cast_ray_where(origin.into(), [0.0, -MAX_DEPTH, 0.0], &self.filter, |body, hit| {
                    (hit.distance > 0.0 || !body.one_way) && self.is_in_level(hit)
                })?;
        Some(Ground {
            height: origin.y - hit.distance,
            is_walkable: hit.distance > 0.0 && hit.normal[1] >= self.min_normal_y,
        })
    }

    fn is_in_level(&self, hit: &Hit) -> bool {
        let name = self.world.body_name(hit.body);
        name.is_some_and(|name| self.world.body(name).is_some())
    }
}
