//! 3 × 3 matrices, of scalars or of SIMD lanes.

use std::ops::{Add, Mul, Sub};

use crate::{Quat, Real, Vec3, vec3};

/// A 3 × 3 matrix. Its fields are its columns.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[allow(missing_docs)]
pub struct Mat3<T = f32> {
    pub x: Vec3<T>,
    pub y: Vec3<T>,
    pub z: Vec3<T>,
}

impl<T: Real> Mat3<T> {
    /// Swaps the rows and the columns.
    #[cfg_attr(optimised, inline(always))]
    pub fn transposed(self) -> Self {
        let Self { x, y, z } = self;
        Self {
            x: vec3(x.x, y.x, z.x),
            y: vec3(x.y, y.y, z.y),
            z: vec3(x.z, y.z, z.z),
        }
    }

    /// Multiplies each column by the matching component of `scale`.
    #[cfg_attr(optimised, inline(always))]
    pub fn scaled(self, scale: Vec3<T>) -> Self {
        Self {
            x: self.x * scale.x,
            y: self.y * scale.y,
            z: self.z * scale.z,
        }
    }

    /// The signed volume of the unit cube under this matrix.
    #[cfg_attr(optimised, inline(always))]
    pub fn determinant(self) -> T {
        self.x.dot(self.y.cross(self.z))
    }
}

impl Mat3 {
    /// The identity matrix.
    pub const IDENTITY: Self = Self {
        x: Vec3::X,
        y: Vec3::Y,
        z: Vec3::Z,
    };

    /// The skew-symmetric matrix whose product with `w` is `v.cross(w)`.
    #[inline]
    pub fn cross(v: Vec3) -> Self {
        Self {
            x: vec3(0.0, v.z, -v.y),
            y: vec3(-v.z, 0.0, v.x),
            z: vec3(v.y, -v.x, 0.0),
        }
    }

    /// The inverse, or the zero matrix if this one is singular.
    #[inline]
    pub fn inverse(self) -> Self {
        let scale = 1.0 / self.determinant();
        if !scale.is_finite() {
            return Self::default();
        }

        // The rows of the adjugate are the cross products of the columns.
        let rows = Self {
            x: self.y.cross(self.z),
            y: self.z.cross(self.x),
            z: self.x.cross(self.y),
        };
        rows.scaled(Vec3::splat(scale)).transposed()
    }

    /// The three columns, as an array.
    #[inline]
    pub fn columns(self) -> [Vec3; 3] {
        [self.x, self.y, self.z]
    }

    /// Converts a pure rotation matrix to a quaternion, by Shepperd's method.
    pub fn to_quat(self) -> Quat {
        let Self { x, y, z } = self;

        // Each candidate is the quaternion times four times one of its own components.
        let candidates = [
            [1.0 + x.x - y.y - z.z, x.y + y.x, x.z + z.x, y.z - z.y],
            [x.y + y.x, 1.0 - x.x + y.y - z.z, y.z + z.y, z.x - x.z],
            [x.z + z.x, y.z + z.y, 1.0 - x.x - y.y + z.z, x.y - y.x],
            [y.z - z.y, z.x - x.z, x.y - y.x, 1.0 + x.x + y.y + z.z],
        ];

        // The one with the largest diagonal term is the longest, and so the most accurate.
        let best = (0..4)
            .max_by(|&a, &b| candidates[a][a].total_cmp(&candidates[b][b]))
            .unwrap_or(3);
        Quat::from(candidates[best]).normalized()
    }
}

impl From<Quat> for Mat3 {
    #[inline]
    fn from(Quat { v: Vec3 { x, y, z }, w }: Quat) -> Self {
        Self {
            x: vec3(
                1.0 - 2.0 * (y * y + z * z),
                2.0 * (x * y + w * z),
                2.0 * (x * z - w * y),
            ),
            y: vec3(
                2.0 * (x * y - w * z),
                1.0 - 2.0 * (x * x + z * z),
                2.0 * (y * z + w * x),
            ),
            z: vec3(
                2.0 * (x * z + w * y),
                2.0 * (y * z - w * x),
                1.0 - 2.0 * (x * x + y * y),
            ),
        }
    }
}

impl<T: Real> Mul<Vec3<T>> for Mat3<T> {
    type Output = Vec3<T>;
    #[cfg_attr(optimised, inline(always))]
    fn mul(self, v: Vec3<T>) -> Vec3<T> {
        self.x * v.x + self.y * v.y + self.z * v.z
    }
}

impl<T: Real> Mul for Mat3<T> {
    type Output = Self;
    #[cfg_attr(optimised, inline(always))]
    fn mul(self, other: Self) -> Self {
        Self {
            x: self * other.x,
            y: self * other.y,
            z: self * other.z,
        }
    }
}

impl<T: Real> Add for Mat3<T> {
    type Output = Self;
    #[cfg_attr(optimised, inline(always))]
    fn add(self, other: Self) -> Self {
        Self {
            x: self.x + other.x,
            y: self.y + other.y,
            z: self.z + other.z,
        }
    }
}

impl<T: Real> Sub for Mat3<T> {
    type Output = Self;
    #[cfg_attr(optimised, inline(always))]
    fn sub(self, other: Self) -> Self {
        Self {
            x: self.x - other.x,
            y: self.y - other.y,
            z: self.z - other.z,
        }
    }
}
