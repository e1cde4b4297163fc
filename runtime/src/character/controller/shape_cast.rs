//! The two queries that the controller is built on: casting the capsule, and finding what it overlaps.

use feelwright_math::Vec3;
use feelwright_physics::{self as physics, BodyKind, Filter, Hit, Pose};

use super::capsule::{Capsule, SKIN};
use super::platform::Platform;

/// The capsule is too near a static or kinematic body within this gap, in metres. A grazing cast uses up most of the
/// skin, and pushing the capsule back out of that would shake it in a narrow corner. Chosen by trial.
const MIN_GAP: f32 = SKIN * 0.1;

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

    /// The bodies that the capsule is too near, each with the negative of the distance by which it must move away.
    pub fn overlaps(&self, position: Vec3) -> impl Iterator<Item = Hit> {
        let shape = &self.capsule.overlap_shape;
        let overlaps = self.physics.overlaps(shape, self.pose(position), self.filter);
        overlaps.filter_map(|mut overlap| {
            if self.kind_of(&overlap) != BodyKind::Dynamic {
                overlap.distance += SKIN / 2.0 - MIN_GAP;
            }
            (overlap.distance < 0.0).then_some(overlap)
        })
    }

    /// The kind of the body that was hit.
    pub fn kind_of(&self, hit: &Hit) -> BodyKind {
        let blueprint = self.physics.blueprint(hit.body);
        blueprint.map_or(BodyKind::Static, |blueprint| blueprint.body().kind)
    }

    /// The velocity in the world of the point that was hit.
    pub fn surface_velocity(&self, hit: &Hit) -> Vec3 {
        let seconds = self.filter.lookahead.seconds;
        Platform::of_body(self.physics, hit.body)
            .map_or(Vec3::ZERO, |platform| platform.velocity_at(hit.point.into(), seconds))
    }

    /// The pose of the capsule when the character's origin is at `position`.
    fn pose(&self, position: Vec3) -> Pose {
        Pose::at((position + self.capsule.centre_offset).into())
    }
}
