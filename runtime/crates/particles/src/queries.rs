//! What particles ask of the world around them. The runtime answers from its physics and its characters.

use feelwright_math::{Digest, Quat, Vec3};

use crate::SceneCollision;

/// Names a body that a particle has hit. Only the query that gave it knows what the number means.
#[derive(Clone, Copy, Debug, Digest)]
pub struct SurfaceId(pub u64);

/// A particle's path through a part of a step, in world space.
pub struct SphereCast<'a> {
    /// Where the sphere's centre starts.
    pub origin: Vec3,
    /// The sphere's radius, in metres.
    pub radius: f32,
    /// How far the sphere moves.
    pub travel: Vec3,
    /// The settings that choose which bodies stop it.
    pub collision: &'a SceneCollision,
}

/// Where a [`SphereCast`] first touches a body, in world space.
pub struct SurfaceHit {
    /// The body that it touches.
    pub surface: SurfaceId,
    /// The metres that the sphere travelled, which is 0 if it overlaps the body from the start.
    pub distance: f32,
    /// The point on the surface.
    pub point: Vec3,
    /// A unit vector out of the surface.
    pub normal: Vec3,
    /// The velocity of the surface at that point.
    pub velocity: Vec3,
}

/// The bodies that particles collide with, as they are at the end of the step.
pub trait SceneQuery: Sync {
    /// Finds the first body on a particle's path.
    fn cast(&self, cast: &SphereCast) -> Option<SurfaceHit>;

    /// The position and the rotation of a body, or `None` if it has gone.
    fn pose(&self, surface: SurfaceId) -> Option<(Vec3, Quat)>;
}

/// The character that an effect is mounted on.
pub trait BoneQuery {
    /// The position and the rotation of a bone, at a `blend` from 0 at the start of the step to 1 at its end. The empty
    /// name stands for the effect itself. With `None`, the effect's own transform is interpolated instead.
    fn bone(&mut self, name: &str, blend: f32) -> Option<(Vec3, Quat)>;
}

/// The surroundings of an effect that is played by itself, with no bodies and no character.
pub(crate) struct EmptyScene;

impl SceneQuery for EmptyScene {
    fn cast(&self, _: &SphereCast) -> Option<SurfaceHit> {
        None
    }

    fn pose(&self, _: SurfaceId) -> Option<(Vec3, Quat)> {
        None
    }
}

impl BoneQuery for EmptyScene {
    fn bone(&mut self, _: &str, _: f32) -> Option<(Vec3, Quat)> {
        None
    }
}
