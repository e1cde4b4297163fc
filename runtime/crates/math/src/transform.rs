//! Transforms of space: as a scale, a rotation and a translation, or as an affine matrix.

use std::ops::Mul;

use crate::{Digest, Mat3, Quat, Vec3, vec3};

/// A transform that scales, then rotates, and then translates.
#[derive(Clone, Copy, Debug, Digest, PartialEq)]
#[allow(missing_docs)]
pub struct Transform {
    pub translation: Vec3,
    pub rotation: Quat,
    pub scale: Vec3,
}

impl Transform {
    /// The transform that changes nothing.
    pub const IDENTITY: Self = Self {
        translation: Vec3::ZERO,
        rotation: Quat::IDENTITY,
        scale: Vec3::ONE,
    };

    /// Interpolates from `self` at 0 to `other` at 1, turning by the shorter way round.
    #[inline]
    pub fn lerp(self, other: Self, amount: f32) -> Self {
        Self {
            translation: self.translation.lerp(other.translation, amount),
            rotation: self.rotation.nlerp(other.rotation, amount),
            scale: self.scale.lerp(other.scale, amount),
        }
    }
}

/// A linear map, then a translation. Unlike [`Transform`], it composes exactly under uneven scales.
#[derive(Clone, Copy, Debug, PartialEq)]
#[allow(missing_docs)]
pub struct Affine {
    pub linear: Mat3,
    pub translation: Vec3,
}

impl Affine {
    /// The transform that changes nothing.
    pub const IDENTITY: Self = Self {
        linear: Mat3::IDENTITY,
        translation: Vec3::ZERO,
    };

    /// Transforms a point.
    #[inline]
    pub fn point(self, point: Vec3) -> Vec3 {
        self.linear * point + self.translation
    }

    /// The inverse. If there is none, the result maps every point to the origin.
    pub fn inverse(self) -> Self {
        let linear = self.linear.inverse();
        Self {
            linear,
            translation: -(linear * self.translation),
        }
    }

    /// Decomposes into a scale, a rotation and a translation. A shear is lost, and a mirror goes into the scale of X.
    pub fn to_transform(self) -> Transform {
        let Mat3 { x, y, z } = self.linear;
        let scale = vec3(x.length().copysign(self.linear.determinant()), y.length(), z.length());

        // Dividing the scale out of the columns leaves the rotation.
        let inverse_scale = scale.map(|length| if length == 0.0 { 0.0 } else { 1.0 / length });
        let rotation = with_missing_axes(self.linear.scaled(inverse_scale)).to_quat();
        Transform {
            translation: self.translation,
            rotation,
            scale,
        }
    }
}

/// Completes a rotation of which a scale of zero has flattened some axes. The others still say how it is turned.
fn with_missing_axes(rotation: Mat3) -> Mat3 {
    let mut axes = [rotation.x, rotation.y, rotation.z];
    for index in 0..3 {
        // In a right-handed basis, each axis is the cross product of the next two.
        let next = axes[(index + 1) % 3];
        let after_next = axes[(index + 2) % 3];
        if axes[index] != Vec3::ZERO {
            continue;
        }
        axes[index] = match (next.normalized(), after_next.normalized()) {
            (Some(next), Some(after_next)) => next.cross(after_next),
            (Some(only), None) | (None, Some(only)) => only.perpendicular(),
            (None, None) => return Mat3::IDENTITY,
        };
    }
    let [x, y, z] = axes;
    Mat3 { x, y, z }
}

impl From<Transform> for Affine {
    #[inline]
    fn from(transform: Transform) -> Self {
        Self {
            linear: Mat3::from(transform.rotation).scaled(transform.scale),
            translation: transform.translation,
        }
    }
}

impl From<[[f32; 3]; 4]> for Affine {
    #[inline]
    fn from(columns: [[f32; 3]; 4]) -> Self {
        let [x, y, z, translation] = columns.map(Vec3::from);
        Self {
            linear: Mat3 { x, y, z },
            translation,
        }
    }
}

impl From<Affine> for [[f32; 3]; 4] {
    #[inline]
    fn from(Affine { linear, translation }: Affine) -> Self {
        [linear.x, linear.y, linear.z, translation].map(Into::into)
    }
}

impl Mul for Affine {
    type Output = Self;

    /// Composes two transforms: `other` acts first, and then `self`.
    #[inline]
    fn mul(self, other: Self) -> Self {
        Self {
            linear: self.linear * other.linear,
            translation: self.point(other.translation),
        }
    }
}
