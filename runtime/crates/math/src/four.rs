//! The columns of one matrix in vector registers, for chains of products that lanes cannot share.

use fearless_simd::f32x4;
use fearless_simd::prelude::*;

use crate::Vec3;
use crate::wide::Lanes;

/// An affine matrix. It gives the same bits as [`Affine`](crate::Affine).
#[derive(Clone, Copy)]
pub struct Columns<S: Simd>([f32x4<S>; 4]);

impl<S: Simd> Columns<S> {
    /// From four columns of three numbers.
    #[cfg_attr(optimised, inline(always))]
    pub fn load(simd: S, matrix: &[[f32; 3]; 4]) -> Self {
        let (all, [x, y, z]) = (matrix.as_flattened(), matrix[3]);
        Self([
            f32x4::from_slice(simd, &all[0..4]),
            f32x4::from_slice(simd, &all[3..7]),
            f32x4::from_slice(simd, &all[6..10]),
            f32x4::load_array(simd, [x, y, z, 0.0]),
        ])
    }

    /// The other way.
    #[cfg_attr(optimised, inline(always))]
    pub fn store(self, matrix: &mut [[f32; 3]; 4]) {
        let (Self([x, y, z, translation]), all) = (self, matrix.as_flattened_mut());
        all[0..4].copy_from_slice(&x.to_array());
        all[3..7].copy_from_slice(&y.to_array());
        all[6..10].copy_from_slice(&z.to_array());
        all[9..].copy_from_slice(&translation.to_array()[..3]);
    }

    #[cfg_attr(optimised, inline(always))]
    fn turn(self, vectors: &Vec3<Lanes>, lane: usize) -> f32x4<S> {
        self.0[0] * vectors.x.0[lane] + self.0[1] * vectors.y.0[lane] + self.0[2] * vectors.z.0[lane]
    }

    /// Times the matrix in one lane of four columns.
    #[cfg_attr(optimised, inline(always))]
    pub fn times(self, [x, y, z, translation]: &[Vec3<Lanes>; 4], lane: usize) -> Self {
        Self([
            self.turn(x, lane),
            self.turn(y, lane),
            self.turn(z, lane),
            self.turn(translation, lane) + self.0[3],
        ])
    }
}
