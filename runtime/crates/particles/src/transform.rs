//! A position and a rotation, with no scale.

use feelwright_math::{Digest, Quat, Vec3};

/// Maps a local space into its parent: it rotates, then translates. The default is the identity.
#[derive(Clone, Copy, Debug, Default, Digest, PartialEq)]
pub(crate) struct RigidTransform {
    pub position: Vec3,
    pub rotation: Quat,
}

impl RigidTransform {
    /// The transform of an authored position, and of authored degrees about X, then Y, then Z.
    pub fn from_degrees(position: [f32; 3], degrees: [f32; 3]) -> Self {
        Self {
            position: position.into(),
            rotation: Quat::from_degrees(degrees),
        }
    }

    #[inline]
    pub fn transform_point(self, point: Vec3) -> Vec3 {
        self.position + self.rotation.rotate(point)
    }

    #[inline]
    pub fn transform_vector(self, vector: Vec3) -> Vec3 {
        self.rotation.rotate(vector)
    }

    pub fn inverse(self) -> Self {
        let rotation = self.rotation.inverse();
        Self {
            position: rotation.rotate(-self.position),
            rotation,
        }
    }

    /// Interpolates from `self`, at an `amount` of 0, to `other`, at 1.
    pub fn lerp(self, other: Self, amount: f32) -> Self {
        Self {
            position: self.position.lerp(other.position, amount),
            rotation: self.rotation.nlerp(other.rotation, amount),
        }
    }
}
