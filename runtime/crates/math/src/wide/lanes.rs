//! Eight numbers in memory.

use std::array::from_fn;
use std::ops::{Add, Div, Mul, Neg, Sub};

use super::WIDTH;
use crate::Real;

/// A number for each lane, in memory.
///
/// Its own arithmetic is plain loops, which the compiler vectorises for the instructions that the build targets. That
/// needs no dispatch, and so suits code with too many paths to inline. Elsewhere, load it as a [`Wide`](super::Wide).
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[repr(align(32))]
pub struct Lanes(pub [f32; WIDTH]);

impl Lanes {
    /// Zero in every lane.
    pub const ZERO: Self = Self::splat(0.0);
    /// One in every lane.
    pub const ONE: Self = Self::splat(1.0);

    /// Puts the same number in every lane.
    #[cfg_attr(optimised, inline(always))]
    pub const fn splat(value: f32) -> Self {
        Self([value; WIDTH])
    }

    /// Selects `then` in the lanes where `self` is greater than `other`, and `otherwise` in the rest.
    #[doc(alias = "select")]
    #[cfg_attr(optimised, inline(always))]
    pub fn if_above(self, other: Self, then: Self, otherwise: Self) -> Self {
        Self(from_fn(|lane| {
            if self.0[lane] > other.0[lane] {
                then.0[lane]
            } else {
                otherwise.0[lane]
            }
        }))
    }

    /// The greater number in each lane. It is `other` where they are equal, or where either is NaN.
    #[cfg_attr(optimised, inline(always))]
    pub fn max(self, other: Self) -> Self {
        self.if_above(other, self, other)
    }

    /// The square root of each lane.
    #[cfg_attr(optimised, inline(always))]
    pub fn sqrt(self) -> Self {
        Self(from_fn(|lane| self.0[lane].sqrt()))
    }
}

macro_rules! operators {
    ($($trait:ident $method:ident),*) => {$(
        impl $trait for Lanes {
            type Output = Self;
            #[cfg_attr(optimised, inline(always))]
            fn $method(self, other: Self) -> Self {
                Self(from_fn(|lane| self.0[lane].$method(other.0[lane])))
            }
        }
    )*};
}

operators!(Add add, Sub sub, Mul mul, Div div);

impl Neg for Lanes {
    type Output = Self;
    #[cfg_attr(optimised, inline(always))]
    fn neg(self) -> Self {
        Self(from_fn(|lane| -self.0[lane]))
    }
}

impl Real for Lanes {}
