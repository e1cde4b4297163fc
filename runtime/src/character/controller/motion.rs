//! The velocities and the ground contact that the controller's stages hand to each other.

use feelwright_math::{Digest, Vec3};

use super::ground::Ground;

/// How a character is moving, and what it stands on.
#[derive(Clone, Copy, Debug, Default, Digest)]
pub(super) struct Motion {
    /// The velocity that the character is trying for, relative to what it stands on.
    pub velocity: Vec3,
    /// The velocity that collisions left it with in the last tick, relative to what it stands on.
    pub achieved_velocity: Vec3,
    /// The velocity of the ground under its feet. It is zero in the air.
    pub platform_velocity: Vec3,
    /// `None` in the air.
    pub ground: Option<Ground>,
}

/// A vector without its vertical part.
pub(in crate::character) fn horizontal(vector: Vec3) -> Vec3 {
    Vec3 { y: 0.0, ..vector }
}
