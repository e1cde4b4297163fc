//! The two queries that the controller is built on: casting the capsule, and pushing it out of overlaps.

use feelwright_math::Vec3;
use feelwright_physics::{self as physics, Filter, Hit, Pose};

use super::capsule::{Capsule, SKIN};

/// How many overlaps are resolved in a tick, one at a time. Any that are left wait for the next. Chosen by trial.
const MAX_DEPENETRATIONS: usize = 4;

/// How much further than the depth of an overlap the capsule is pushed, so that the same one is not found again.
const DEPENETRATION_MARGIN: f32 = SKIN * 0.05;

/// The least cosine of the angle of approach that a cast backs off for. Without a limit, a grazing hit would back
/// off without bound. Chosen by trial.
const MIN_APPROACH_COSINE: f32 = 0.25;

/// The furthest that a cast backs off from a hit, and so how far past its end it must look.
const MAX_BACK_OFF: f32 = SKIN / MIN_APPROACH_COSINE;

/// How a cast ended.
pub(super) struct Cast {
    /// How far the capsule can go and keep its skin. It is negative if the capsule is nearer than that already.
    pub distance: f32,
    /// What stopped the capsule, if it cannot go all the way.
    pub hit: Option<Hit>,
}

/// Queries the physics world with one character's capsule.
pub(super) struct CapsuleCaster<'a> {
    pub physics: &'a physics::World,
    pub capsule: &'a Capsule,
    pub filter: &'a Filter,
}

impl CapsuleCaster<'_> {
    /// Casts the capsule along a unit direction, for at most `length`.
    ///
    /// To leave a gap of `SKIN` along the normal `n` of a hit, it backs off along the direction `d` by
    /// `SKIN / (−d·n)`.
    pub fn cast(&self, position: Vec3, direction: Vec3, length: f32) -> Cast {
        let translation = direction * (length + MAX_BACK_OFF);
        let hit = self.physics.sweep(
            &self.capsule.cast_shape,
            self.pose(position),
            translation.into(),
            self.filter,
        );

        if let Some(hit) = hit {
            let approach_cosine = (-direction.dot(hit.normal.into())).max(MIN_APPROACH_COSINE);
            let distance = hit.distance - SKIN / approach_cosine;
            if distance < length {
                return Cast {
                    distance,
                    hit: Some(hit),
                };
            }
        }
        Cast {
            distance: length,
            hit: None,
        }
    }

    /// Moves a position out of whatever has moved into the capsule, deepest overlap first.
    pub fn depenetrate(&self, mut position: Vec3) -> Vec3 {
        for _ in 0..MAX_DEPENETRATIONS {
            // The distance of an overlap is negative.
            let overlaps = self
                .physics
                .overlaps(&self.capsule.overlap_shape, self.pose(position), self.filter);
            let Some(deepest) = overlaps.min_by(|one, other| one.distance.total_cmp(&other.distance)) else {
                break;
            };
            position += Vec3::from(deepest.normal) * (DEPENETRATION_MARGIN - deepest.distance);
        }
        position
    }

    /// The pose of the capsule when the character's origin is at `position`.
    fn pose(&self, position: Vec3) -> Pose {
        Pose::at((position + self.capsule.centre_offset).into())
    }
}
