//! Symmetric 3 × 3 matrices, such as inertia tensors, stored as their six distinct terms.

use feelwright_math::wide::{Simd, Wide};
use feelwright_math::{Mat3, Vec3, stored, vec3};

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Symmetric<T> {
    /// The terms xx, yy and zz.
    pub diagonal: Vec3<T>,
    /// The terms yz, zx and xy: each component holds the term that leaves its own axis out.
    pub off_diagonal: Vec3<T>,
}

stored!(Symmetric { diagonal, off_diagonal });

impl From<Mat3> for Symmetric<f32> {
    #[inline]
    fn from(Mat3 { x, y, z }: Mat3) -> Self {
        Self {
            diagonal: vec3(x.x, y.y, z.z),
            off_diagonal: vec3(y.z, z.x, x.y),
        }
    }
}

impl<T: Copy> Symmetric<T> {
    #[inline(always)]
    pub fn to_mat3(self) -> Mat3<T> {
        let Vec3 { x: xx, y: yy, z: zz } = self.diagonal;
        let Vec3 { x: yz, y: zx, z: xy } = self.off_diagonal;
        Mat3 {
            x: vec3(xx, xy, zx),
            y: vec3(xy, yy, yz),
            z: vec3(zx, yz, zz),
        }
    }
}

impl<S: Simd> Symmetric<Wide<S>> {
    /// Builds a matrix from two gathered quads, and ignores the fourth number of each.
    #[inline(always)]
    pub fn from_columns(diagonal: [Wide<S>; 4], off_diagonal: [Wide<S>; 4]) -> Self {
        Self {
            diagonal: Vec3::of(diagonal),
            off_diagonal: Vec3::of(off_diagonal),
        }
    }

    #[inline(always)]
    pub fn times(self, vector: Vec3<Wide<S>>) -> Vec3<Wide<S>> {
        self.to_mat3() * vector
    }

    #[inline(always)]
    pub fn trace(self) -> Wide<S> {
        self.diagonal.x + self.diagonal.y + self.diagonal.z
    }

    /// Returns `Bᵀ · self · B` for the matrix `B` that is given.
    #[inline(always)]
    pub fn transformed(self, Mat3 { x, y, z }: Mat3<Wide<S>>) -> Self {
        let times_x = self.times(x);
        let times_y = self.times(y);
        let times_z = self.times(z);
        Self {
            diagonal: vec3(x.dot(times_x), y.dot(times_y), z.dot(times_z)),
            off_diagonal: vec3(y.dot(times_z), z.dot(times_x), x.dot(times_y)),
        }
    }

    /// Inverts by cofactors. The result is zero unless the trace and the determinant are positive.
    #[inline(always)]
    pub fn inverse(self) -> Self {
        // Scale to a trace of 1 first, or the determinant for a very heavy or very light body would be out of range.
        let inverse_trace = self.trace().inverse();
        let scaled = Self {
            diagonal: self.diagonal * inverse_trace,
            off_diagonal: self.off_diagonal * inverse_trace,
        };

        let Mat3 { x, y, z } = scaled.to_mat3();
        let cofactors_x = y.cross(z);
        let cofactors_y = z.cross(x);
        let cofactors_z = x.cross(y);
        let scale = inverse_trace * x.dot(cofactors_x).inverse();
        Self {
            diagonal: vec3(cofactors_x.x, cofactors_y.y, cofactors_z.z) * scale,
            off_diagonal: vec3(cofactors_y.z, cofactors_z.x, cofactors_x.y) * scale,
        }
    }
}
