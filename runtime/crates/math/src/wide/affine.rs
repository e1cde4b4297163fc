//! One affine matrix with a column in each four-wide register. It is for chains of products, such as those down a
//! skeleton, where each depends on the last and so cannot go in separate lanes.

use fearless_simd::f32x4;
use fearless_simd::prelude::*;

use super::Lanes;
use crate::Vec3;

/// An affine matrix in registers. Its products have the same bits as those of [`Affine`](crate::Affine).
#[derive(Clone, Copy)]
pub struct Columns<S: Simd>([f32x4<S>; 4]);

impl<S: Simd> Columns<S> {
    /// Loads four columns of three numbers.
    #[cfg_attr(optimised, inline(always))]
    pub fn load(simd: S, matrix: &[[f32; 3]; 4]) -> Self {
        // Each load takes in the next column's first number as padding. The last column has none to take.
        let numbers = matrix.as_flattened();
        let [x, y, z] = matrix[3];
        Self([
            f32x4::from_slice(simd, &numbers[0..4]),
            f32x4::from_slice(simd, &numbers[3..7]),
            f32x4::from_slice(simd, &numbers[6..10]),
            f32x4::load_array(simd, [x, y, z, 0.0]),
        ])
    }

    /// Stores four columns of three numbers.
    #[cfg_attr(optimised, inline(always))]
    pub fn store(self, matrix: &mut [[f32; 3]; 4]) {
        let Self([x, y, z, translation]) = self;
        let numbers = matrix.as_flattened_mut();

        // Each store overwrites the padding of the one before.
        numbers[0..4].copy_from_slice(&x.to_array());
        numbers[3..7].copy_from_slice(&y.to_array());
        numbers[6..10].copy_from_slice(&z.to_array());
        numbers[9..].copy_from_slice(&translation.to_array()[..3]);
    }

    /// Applies the linear part to the vector in one lane.
    #[cfg_attr(optimised, inline(always))]
    fn transform_vector(self, vectors: &Vec3<Lanes>, lane: usize) -> f32x4<S> {
        self.0[0] * vectors.x.0[lane] + self.0[1] * vectors.y.0[lane] + self.0[2] * vectors.z.0[lane]
    }

    /// Multiplies on the right by the matrix in one lane of four columns.
    #[cfg_attr(optimised, inline(always))]
    pub fn times(self, [x, y, z, translation]: &[Vec3<Lanes>; 4], lane: usize) -> Self {
        Self([
            self.transform_vector(x, lane),
            self.transform_vector(y, lane),
            self.transform_vector(z, lane),
            self.transform_vector(translation, lane) + self.0[3],
        ])
    }
}
