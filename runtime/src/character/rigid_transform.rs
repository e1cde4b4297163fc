//! A position and a rotation, with no scale.

use feelwright_math::{Affine, Digest, Quat, Vec3};
use feelwright_physics::Pose;

/// Where a limb, a bone or an effect is in the world. It is a [`Pose`] in the types that have arithmetic.
#[derive(Clone, Copy, Debug, Digest)]
pub(crate) struct RigidTransform {
    pub position: Vec3,
    pub rotation: Quat,
}

impl RigidTransform {
    pub const IDENTITY: Self = Self {
        position: Vec3::ZERO,
        rotation: Quat::IDENTITY,
    };

    /// The transform of an authored position, and of authored degrees about X, then Y, then Z.
    pub fn from_degrees(position: [f32; 3], degrees: [f32; 3]) -> Self {
        Self {
            position: position.into(),
            rotation: Quat::from_degrees(degrees),
        }
    }

    /// The position and the rotation of a matrix.
    pub fn without_scale(matrix: Affine) -> Self {
        let transform = matrix.to_transform();
        Self {
            position: transform.translation,
            rotation: transform.rotation,
        }
    }

    /// Takes a point from this transform's own space to the world.
    pub fn transform_point(self, local: Vec3) -> Vec3 {
        self.position + self.rotation.rotate(local)
    }

    /// Takes a transform from this transform's own space to the world.
    pub fn compose(self, local: Self) -> Self {
        Self {
            position: self.transform_point(local.position),
            rotation: self.rotation * local.rotation,
        }
    }

    /// Interpolates from `self` at 0 to `other` at 1.
    pub fn lerp(self, other: Self, amount: f32) -> Self {
        Self {
            position: self.position.lerp(other.position, amount),
            rotation: self.rotation.nlerp(other.rotation, amount),
        }
    }
}

impl From<Pose> for RigidTransform {
    fn from(pose: Pose) -> Self {
        Self {
            position: pose.position.into(),
            rotation: pose.rotation.into(),
        }
    }
}

impl From<RigidTransform> for Pose {
    fn from(transform: RigidTransform) -> Self {
        Self {
            position: transform.position.into(),
            rotation: transform.rotation.into(),
        }
    }
}
