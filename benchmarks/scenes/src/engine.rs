//! What the scenes ask of an engine.

use glam::{Vec2, Vec3};
use serde::{Deserialize, Serialize};

use crate::{Cast, Pose};

/// A physics engine with a scene loaded.
pub trait Engine {
    /// Advances by [`STEP_SECONDS`](crate::STEP_SECONDS).
    fn step(&mut self);
    /// Returns the pose of the body at an index among the scene's.
    fn pose(&self, body: usize) -> Pose;
}

/// Where a cast ends.
#[derive(Clone, Copy, Deserialize, Serialize)]
pub struct Hit {
    /// How many metres it travelled.
    pub distance: f32,
    /// The normal of the surface, which a game needs too.
    pub normal: [f32; 3],
}

/// An engine that answers queries.
pub trait Caster: Engine {
    fn cast_ray(&self, ray: Cast) -> Option<Hit>;
    /// Sweeps a walker's capsule, whose centre starts at the origin of the cast.
    fn sweep(&self, sweep: Cast) -> Option<Hit>;
}

/// An engine in which bodies come and go.
pub trait Spawner: Engine {
    type Handle;

    /// Adds a dynamic body with the shape of [`DEBRIS`](crate::DEBRIS).
    fn spawn(&mut self, position: Vec3) -> Self::Handle;
    fn remove(&mut self, body: Self::Handle);
}

/// An engine's character controllers, one for each of a scene's walkers.
pub trait Walkers {
    /// Has each walker go in its direction, and advances the world by one step.
    fn walk(&mut self, directions: &[Vec2]);
    fn feet(&self, walker: usize) -> Vec3;
}
