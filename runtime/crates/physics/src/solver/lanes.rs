//! Lanes for the general joints, whose rows vary too much to be written out. The compiler vectorises them.

use std::array::from_fn;
use std::ops::{Add, Div, Mul, Neg, Sub};

use feelwright_math::wide::{self, WIDTH};
use feelwright_math::{Real, Vec3, vec3};

#[derive(Clone, Copy, Debug, Default)]
#[repr(align(32))]
pub(super) struct Lanes(pub [f32; WIDTH]);

pub(super) type Lanes3 = Vec3<Lanes>;

impl Lanes {
    pub const ZERO: Self = Self([0.0; WIDTH]);

    #[inline(always)]
    pub fn splat(value: f32) -> Self {
        Self([value; WIDTH])
    }

    /// `then` where `self` is greater than `other`, and `otherwise` elsewhere.
    #[inline(always)]
    pub fn if_above(self, other: Self, then: Self, otherwise: Self) -> Self {
        Self(from_fn(|lane| {
            if self.0[lane] > other.0[lane] {
                then.0[lane]
            } else {
                otherwise.0[lane]
            }
        }))
    }

    #[inline(always)]
    pub fn max(self, other: Self) -> Self {
        self.if_above(other, self, other)
    }

    #[inline(always)]
    pub fn sqrt(self) -> Self {
        Self(from_fn(|lane| self.0[lane].sqrt()))
    }
}

macro_rules! lanewise {
    ($($trait:ident $method:ident),*) => {$(
        impl $trait for Lanes {
            type Output = Self;
            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                Self(from_fn(|lane| self.0[lane].$method(other.0[lane])))
            }
        }
    )*};
}

lanewise!(Add add, Sub sub, Mul mul, Div div);

impl Neg for Lanes {
    type Output = Self;
    #[inline(always)]
    fn neg(self) -> Self {
        Self(from_fn(|lane| -self.0[lane]))
    }
}

impl Real for Lanes {}

#[inline(always)]
pub(super) fn put(lanes: &mut Lanes3, lane: usize, value: Vec3) {
    (lanes.x.0[lane], lanes.y.0[lane], lanes.z.0[lane]) = (value.x, value.y, value.z);
}

#[inline(always)]
pub(super) fn take(lanes: &Lanes3, lane: usize) -> Vec3 {
    vec3(lanes.x.0[lane], lanes.y.0[lane], lanes.z.0[lane])
}

#[inline(always)]
pub(super) fn take_stored(lanes: &Vec3<wide::Lanes>, lane: usize) -> Vec3 {
    vec3(lanes.x.0[lane], lanes.y.0[lane], lanes.z.0[lane])
}

/// A number that is about to be kept. A decaying one would end up subnormal, which is very slow to work with, and
/// whether a lane ends on 0 or -0 can depend on its neighbours.
#[inline(always)]
pub(super) fn flushed(number: f32) -> f32 {
    if number.abs() < 1e-18 { 0.0 } else { number }
}
