//! Where a character stands, and which way it faces.

use feelwright_math::{Affine, Digest, Quat, Transform, Vec3};

use super::settings::Character;

/// The position and yaw of a character's origin, which is at its feet.
#[derive(Clone, Copy, Debug, Digest)]
pub(crate) struct RootTransform {
    pub position: Vec3,
    /// Degrees about the vertical, with 0 along +Z. It counts whole turns too, so two values interpolate directly.
    pub facing: f64,
}

impl RootTransform {
    /// Where a character's settings start it.
    pub fn authored(character: &Character) -> Self {
        Self::new(character.position, character.facing)
    }

    pub fn new(position: [f32; 3], facing: f32) -> Self {
        Self {
            position: position.into(),
            facing: facing.into(),
        }
    }

    /// The unit vector that the character looks along.
    pub fn forward(self) -> Vec3 {
        Quat::from_degrees([0.0, self.wrapped_facing(), 0.0]).rotate(Vec3::Z)
    }

    /// The rotation from the model's axes to the world's.
    pub fn model_rotation(self, character: &Character) -> Quat {
        Quat::from_degrees([0.0, self.wrapped_facing() + character.forward.correction(), 0.0])
    }

    /// The matrix from the model's space to the world's.
    pub fn model_to_world(self, character: &Character) -> Affine {
        Affine::from(Transform {
            translation: self.position,
            rotation: self.model_rotation(character),
            scale: Vec3::splat(character.scale),
        })
    }

    /// Interpolates from `self` at 0 to `other` at 1.
    pub fn lerp(self, other: Self, amount: f32) -> Self {
        Self {
            position: self.position.lerp(other.position, amount),
            facing: self.facing + (other.facing - self.facing) * f64::from(amount),
        }
    }

    /// Drops whole turns before narrowing, so that they cost no precision.
    pub(super) fn wrapped_facing(self) -> f32 {
        (self.facing % 360.0) as f32
    }
}
