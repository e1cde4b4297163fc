//! Symmetric 3 × 3 matrices, in lanes.

use feelwright_math::wide::{Simd, Wide};
use feelwright_math::{Mat3, Vec3, stored, vec3};

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Symmetric<T> {
    pub diagonal: Vec3<T>,
    /// The terms yz, zx and xy.
    pub rest: Vec3<T>,
}

stored!(Symmetric { diagonal, rest });

impl From<Mat3> for Symmetric<f32> {
    #[inline]
    fn from(Mat3 { x, y, z }: Mat3) -> Self {
        Self {
            diagonal: vec3(x.x, y.y, z.z),
            rest: vec3(y.z, z.x, x.y),
        }
    }
}

impl<T: Copy> Symmetric<T> {
    #[inline(always)]
    pub fn full(self) -> Mat3<T> {
        let Self { diagonal: d, rest: r } = self;
        Mat3 {
            x: vec3(d.x, r.z, r.y),
            y: vec3(r.z, d.y, r.x),
            z: vec3(r.y, r.x, d.z),
        }
    }
}

impl<S: Simd> Symmetric<Wide<S>> {
    #[inline(always)]
    pub fn times(self, vector: Vec3<Wide<S>>) -> Vec3<Wide<S>> {
        self.full() * vector
    }

    /// `rows × itself × rowsᵀ`, where the argument's columns are those rows.
    #[inline(always)]
    pub fn between(self, Mat3 { x, y, z }: Mat3<Wide<S>>) -> Self {
        let (a, b, c) = (self.times(x), self.times(y), self.times(z));
        Self {
            diagonal: vec3(x.dot(a), y.dot(b), z.dot(c)),
            rest: vec3(y.dot(c), z.dot(a), x.dot(b)),
        }
    }

    /// It is scaled first, or the determinant of a very heavy or a very light one would be out of range.
    #[inline(always)]
    pub fn inverse(self) -> Self {
        let scale = (self.diagonal.x + self.diagonal.y + self.diagonal.z).inverse();
        let Mat3 { x, y, z } = Self {
            diagonal: self.diagonal * scale,
            rest: self.rest * scale,
        }
        .full();
        let (a, b, c) = (y.cross(z), z.cross(x), x.cross(y));
        let scale = scale * x.dot(a).inverse();
        Self {
            diagonal: vec3(a.x, b.y, c.z) * scale,
            rest: vec3(b.z, c.x, a.y) * scale,
        }
    }
}
