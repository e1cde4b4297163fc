//! The velocities and the ground contact that the controller's stages hand to each other.

use feelwright_math::{Digest, Vec3};
use feelwright_physics::{self as physics, BodyHandle};

use super::ground::Ground;
use super::platform::Platform;

/// How a character is moving, and what it stands on.
#[derive(Clone, Copy, Debug, Default, Digest)]
pub(super) struct Motion {
    /// The velocity that the character is trying for, relative to `platform_velocity`.
    pub velocity: Vec3,
    /// The velocity that collisions left it with in the last tick, relative to `platform_velocity`.
    pub achieved_velocity: Vec3,
    /// The velocity of the ground under its feet. In the air, it is that of the ground that it left.
    pub platform_velocity: Vec3,
    /// `None` in the air.
    pub ground: Option<Ground>,
}

impl Motion {
    /// The frame that the character moves in: that of a body which it `holds` on to, or else that of its ground.
    pub fn platform(&self, physics: &physics::World, holds: Option<BodyHandle>) -> Platform {
        let held = holds.and_then(|body| Platform::of_body(physics, body));
        let underfoot = || self.ground.and_then(|ground| Platform::underfoot(physics, ground.body));
        held.or_else(underfoot)
            .unwrap_or(Platform::drifting(self.platform_velocity))
    }

    /// Comes down on ground that has some velocity. Returns the speed at which the two met.
    pub fn land(&mut self, ground: Ground, ground_velocity: Vec3) -> f32 {
        let speed = ground_velocity.y - (self.velocity.y + self.platform_velocity.y);

        // The share of the drift that the new ground has too is carried on. The rest is the character's to brake.
        let drift = horizontal(self.platform_velocity);
        let carried = horizontal(ground_velocity);
        let share = drift.dot(carried) / carried.length_squared().max(f32::MIN_POSITIVE);
        self.velocity = horizontal(self.velocity) + (drift - carried * share.clamp(0.0, 1.0));

        self.platform_velocity = ground_velocity;
        self.ground = Some(ground);
        speed.max(0.0)
    }
}

/// A vector without its vertical part.
pub(in crate::character) fn horizontal(vector: Vec3) -> Vec3 {
    Vec3 { y: 0.0, ..vector }
}
