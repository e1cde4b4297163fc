//! A position and a rotation, with no scale.

use feelwright_math::{Digest, Quat, Vec3, acos, atan2};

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

impl From<(Vec3, Quat)> for RigidTransform {
    fn from((position, rotation): (Vec3, Quat)) -> Self {
        Self { position, rotation }
    }
}

/// The rotation that turns +Y to a unit vector. It turns -Z as far upwards as it can, so an image on a wall is upright.
pub(crate) fn rotation_facing(direction: Vec3) -> Quat {
    /// A direction with less than this of X and Z is taken to be vertical, so that rounding does not choose its yaw.
    const MIN_HORIZONTAL: f32 = 1e-3;

    let is_vertical = direction.x.abs().max(direction.z.abs()) < MIN_HORIZONTAL;
    let yaw = if is_vertical {
        0.0
    } else {
        atan2(direction.x, direction.z)
    };
    let tilt = acos(direction.y.clamp(-1.0, 1.0));
    Quat::from_axis_angle(Vec3::Y, yaw) * Quat::from_axis_angle(Vec3::X, tilt)
}
