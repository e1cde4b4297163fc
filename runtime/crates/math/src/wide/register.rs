//! Eight numbers in SIMD registers, and their arithmetic.

use std::ops::{Add, AddAssign, Div, Mul, Neg, Sub};

use fearless_simd::f32x8;
use fearless_simd::prelude::*;

use super::{Lanes, Stored, WIDTH};
use crate::Real;

/// Smaller magnitudes are flushed to zero. The square of this is still a normal `f32`.
const FLUSH_THRESHOLD: f32 = 1e-18;

/// Flushes a tiny number, or -0, to zero. Use it on a number that is about to be kept as state: a decaying one would
/// become subnormal, which is very slow to work with, and whether a lane ends on 0 or -0 can depend on its neighbours.
#[cfg_attr(optimised, inline(always))]
pub fn flushed(number: f32) -> f32 {
    if number.abs() < FLUSH_THRESHOLD { 0.0 } else { number }
}

/// A number for each lane, in the registers of the instruction set `S`.
#[derive(Clone, Copy)]
pub struct Wide<S: Simd>(pub(super) f32x8<S>);

impl<S: Simd> Wide<S> {
    /// Puts the same number in every lane.
    #[cfg_attr(optimised, inline(always))]
    pub fn splat(simd: S, value: f32) -> Self {
        Self(f32x8::splat(simd, value))
    }

    /// Loads a number for each lane.
    #[cfg_attr(optimised, inline(always))]
    pub fn load(simd: S, numbers: &[f32; WIDTH]) -> Self {
        Self(f32x8::load_array_ref(simd, numbers))
    }

    /// Puts `value` in every lane of a new number. `self` supplies only the instruction set.
    #[doc(alias = "splat")]
    #[cfg_attr(optimised, inline(always))]
    pub fn like(self, value: f32) -> Self {
        Self::splat(self.0.simd, value)
    }

    /// Selects `then` in the lanes where `self` is greater than `other`, and `otherwise` in the rest.
    #[doc(alias = "select")]
    #[cfg_attr(optimised, inline(always))]
    pub fn if_above(self, other: Self, then: Self, otherwise: Self) -> Self {
        Self(self.0.simd_gt(other.0).select(then.0, otherwise.0))
    }

    /// Returns a mask with a bit for each lane where `self` is greater than `other`.
    #[cfg_attr(optimised, inline(always))]
    pub fn above(self, other: Self) -> u8 {
        self.0.simd_gt(other.0).to_bitmask() as u8
    }

    /// The greater number in each lane. The result for 0 against -0, or for a NaN, depends on the processor.
    #[cfg_attr(optimised, inline(always))]
    pub fn max(self, other: Self) -> Self {
        Self(self.0.max(other.0))
    }

    /// The lesser number in each lane. The result for 0 against -0, or for a NaN, depends on the processor.
    #[cfg_attr(optimised, inline(always))]
    pub fn min(self, other: Self) -> Self {
        Self(self.0.min(other.0))
    }

    /// The absolute value of each lane.
    #[cfg_attr(optimised, inline(always))]
    pub fn abs(self) -> Self {
        Self(self.0.abs())
    }

    /// Rounds each lane down to an integer.
    #[cfg_attr(optimised, inline(always))]
    pub fn floor(self) -> Self {
        Self(self.0.floor())
    }

    /// The square root of each lane.
    #[cfg_attr(optimised, inline(always))]
    pub fn sqrt(self) -> Self {
        Self(self.0.sqrt())
    }

    /// The reciprocal of each positive lane, and zero in the rest.
    #[cfg_attr(optimised, inline(always))]
    pub fn inverse(self) -> Self {
        self.if_above(self.like(0.0), self.like(1.0) / self, self.like(0.0))
    }

    /// Flushes tiny numbers, and -0, to zero in each lane. [`flushed`] says why.
    #[cfg_attr(optimised, inline(always))]
    pub fn flushed(self) -> Self {
        self.like(FLUSH_THRESHOLD).if_above(self.abs(), self.like(0.0), self)
    }
}

/// Implements each operator with a `Wide`, an `f32` or `Lanes` on its right.
macro_rules! operators {
    ($($trait:ident $method:ident),*) => {$(
        impl<S: Simd> $trait for Wide<S> {
            type Output = Self;
            #[cfg_attr(optimised, inline(always))]
            fn $method(self, other: Self) -> Self {
                Self(self.0.$method(other.0))
            }
        }

        impl<S: Simd> $trait<f32> for Wide<S> {
            type Output = Self;
            #[cfg_attr(optimised, inline(always))]
            fn $method(self, other: f32) -> Self {
                self.$method(self.like(other))
            }
        }

        impl<S: Simd> $trait<Lanes> for Wide<S> {
            type Output = Self;
            #[cfg_attr(optimised, inline(always))]
            fn $method(self, other: Lanes) -> Self {
                self.$method(other.on(self.0.simd))
            }
        }
    )*};
}

operators!(Add add, Sub sub, Mul mul, Div div);

impl<S: Simd> AddAssign for Wide<S> {
    #[cfg_attr(optimised, inline(always))]
    fn add_assign(&mut self, other: Self) {
        *self = *self + other;
    }
}

impl<S: Simd> Neg for Wide<S> {
    type Output = Self;
    #[cfg_attr(optimised, inline(always))]
    fn neg(self) -> Self {
        Self(-self.0)
    }
}

impl<S: Simd> Real for Wide<S> {}
