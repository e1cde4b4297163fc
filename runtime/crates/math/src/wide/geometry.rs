//! The operations on vectors and quaternions that are particular to lanes.

use super::{Lanes, Quad, Simd, WIDTH, Wide, quads};
use crate::{Mat3, Quat, Vec3, vec3};

impl<S: Simd> Vec3<Wide<S>> {
    /// Puts the same vector in every lane.
    #[doc(alias = "splat")]
    #[cfg_attr(optimised, inline(always))]
    pub fn all(simd: S, Vec3 { x, y, z }: Vec3) -> Self {
        vec3(Wide::splat(simd, x), Wide::splat(simd, y), Wide::splat(simd, z))
    }

    /// Takes the first three of four gathered columns.
    #[cfg_attr(optimised, inline(always))]
    pub fn of([x, y, z, _]: [Wide<S>; 4]) -> Self {
        vec3(x, y, z)
    }

    /// Transposes into a quad for each lane, with `fourth` after the three components.
    #[cfg_attr(optimised, inline(always))]
    pub fn quads(self, fourth: Wide<S>) -> [Quad; WIDTH] {
        quads([self.x, self.y, self.z, fourth])
    }

    /// Flushes tiny components, and -0, to zero.
    #[cfg_attr(optimised, inline(always))]
    pub fn flushed(self) -> Self {
        vec3(self.x.flushed(), self.y.flushed(), self.z.flushed())
    }

    /// Selects `self` in the lanes where `left` is greater than `right`, and `otherwise` in the rest.
    #[doc(alias = "select")]
    #[cfg_attr(optimised, inline(always))]
    pub fn where_above(self, left: Wide<S>, right: Wide<S>, otherwise: Self) -> Self {
        vec3(
            left.if_above(right, self.x, otherwise.x),
            left.if_above(right, self.y, otherwise.y),
            left.if_above(right, self.z, otherwise.z),
        )
    }
}

impl Vec3<Lanes> {
    /// Reads the vector in one lane.
    #[cfg_attr(optimised, inline(always))]
    pub fn lane(&self, lane: usize) -> Vec3 {
        vec3(self.x.0[lane], self.y.0[lane], self.z.0[lane])
    }

    /// Writes the vector in one lane.
    #[cfg_attr(optimised, inline(always))]
    pub fn set_lane(&mut self, lane: usize, Vec3 { x, y, z }: Vec3) {
        self.x.0[lane] = x;
        self.y.0[lane] = y;
        self.z.0[lane] = z;
    }
}

impl<S: Simd> Quat<Wide<S>> {
    /// Takes four gathered columns as x, y, z and w.
    #[cfg_attr(optimised, inline(always))]
    pub fn of([x, y, z, w]: [Wide<S>; 4]) -> Self {
        Self { v: vec3(x, y, z), w }
    }

    /// Scales to length 1. No lane may be zero.
    #[doc(alias = "normalized")]
    #[cfg_attr(optimised, inline(always))]
    pub fn unit(self) -> Self {
        self.scaled(self.w.like(1.0) / self.dot(self).sqrt())
    }

    /// Converts a unit quaternion to a rotation matrix.
    #[doc(alias = "to_mat3")]
    #[cfg_attr(optimised, inline(always))]
    pub fn axes(self) -> Mat3<Wide<S>> {
        let Self { v: Vec3 { x, y, z }, w } = self;
        let one = w.like(1.0);
        Mat3 {
            x: vec3(
                one - (y * y + z * z) * 2.0,
                (x * y + w * z) * 2.0,
                (x * z - w * y) * 2.0,
            ),
            y: vec3(
                (x * y - w * z) * 2.0,
                one - (x * x + z * z) * 2.0,
                (y * z + w * x) * 2.0,
            ),
            z: vec3(
                (x * z + w * y) * 2.0,
                (y * z - w * x) * 2.0,
                one - (x * x + y * y) * 2.0,
            ),
        }
    }
}
