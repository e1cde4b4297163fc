//! Eight numbers at once, on the best vector instructions that the processor turns out to have.
//!
//! No operation mixes lanes or fuses a multiply, so every instruction set gives the same bits.
//!
//! Work is entered through [`vectorised!`](crate::vectorised). All that it calls with a [`Wide`] must be
//! `#[inline(always)]`, and must not be a closure: what is not inlined is compiled without those instructions.

use std::ops::{Add, AddAssign, Div, Mul, Neg, Sub};
use std::sync::atomic::{AtomicBool, Ordering};

pub use fearless_simd::Simd;
#[doc(hidden)]
pub use fearless_simd::dispatch;
use fearless_simd::prelude::*;
use fearless_simd::{Level, f32x4, f32x8};

pub use crate::four::Columns;
use crate::{Mat3, Quat, Real, Vec3, vec3};

/// How many lanes there are.
pub const WIDTH: usize = 8;

/// A number for each lane, in memory.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[repr(align(32))]
pub struct Lanes(pub [f32; WIDTH]);

/// A number for each lane, in registers.
#[derive(Clone, Copy)]
pub struct Wide<S: Simd>(f32x8<S>);

/// Four numbers of one lane.
pub type Quad = [f32; 4];

static IS_HELD_BACK: AtomicBool = AtomicBool::new(false);

/// Keeps the whole process to the instructions that every processor of its kind has, to compare the two.
pub fn hold_to_baseline(on: bool) {
    IS_HELD_BACK.store(on, Ordering::Relaxed);
}

#[doc(hidden)]
#[inline]
pub fn level() -> Level {
    if IS_HELD_BACK.load(Ordering::Relaxed) {
        Level::baseline()
    } else {
        Level::new()
    }
}

/// Runs an expression with a token for the best instruction set: `vectorised!(simd => work(simd))`.
#[macro_export]
macro_rules! vectorised {
    ($simd:pat => $work:expr) => {
        $crate::wide::dispatch!($crate::wide::level(), $simd => $work)
    };
}

/// The columns of four numbers that an expression gives for each lane: `gather!(simd, lane => quads[places[lane]])`.
#[macro_export]
macro_rules! gather {
    ($simd:expr, $lane:ident => $quad:expr) => {
        $crate::gather!(@ $simd, $lane, $quad, 0 1 2 3 4 5 6 7)
    };
    (@ $simd:expr, $lane:ident, $quad:expr, $($each:literal)*) => {
        $crate::wide::columns($simd, [$({ let $lane: usize = $each; $quad }),*])
    };
}

#[allow(missing_docs)]
impl<S: Simd> Wide<S> {
    #[cfg_attr(optimised, inline(always))]
    pub fn splat(simd: S, value: f32) -> Self {
        Self(f32x8::splat(simd, value))
    }

    #[cfg_attr(optimised, inline(always))]
    pub fn load(simd: S, numbers: &[f32; WIDTH]) -> Self {
        Self(f32x8::load_array_ref(simd, numbers))
    }

    /// Another number, for the same instruction set.
    #[cfg_attr(optimised, inline(always))]
    pub fn like(self, value: f32) -> Self {
        Self::splat(self.0.simd, value)
    }

    /// `then` where it is greater than `other`, and `otherwise` elsewhere.
    #[cfg_attr(optimised, inline(always))]
    pub fn if_above(self, other: Self, then: Self, otherwise: Self) -> Self {
        Self(self.0.simd_gt(other.0).select(then.0, otherwise.0))
    }

    /// A bit for each lane in which it is greater than `other`.
    #[cfg_attr(optimised, inline(always))]
    pub fn above(self, other: Self) -> u8 {
        self.0.simd_gt(other.0).to_bitmask() as u8
    }

    /// Which of two zeros it gives, or what it gives for a NaN, depends on the processor. So does `min`.
    #[cfg_attr(optimised, inline(always))]
    pub fn max(self, other: Self) -> Self {
        Self(self.0.max(other.0))
    }

    #[cfg_attr(optimised, inline(always))]
    pub fn min(self, other: Self) -> Self {
        Self(self.0.min(other.0))
    }

    #[cfg_attr(optimised, inline(always))]
    pub fn abs(self) -> Self {
        Self(self.0.abs())
    }

    #[cfg_attr(optimised, inline(always))]
    pub fn floor(self) -> Self {
        Self(self.0.floor())
    }

    #[cfg_attr(optimised, inline(always))]
    pub fn sqrt(self) -> Self {
        Self(self.0.sqrt())
    }

    /// One over it, or zero where it is not above zero.
    #[cfg_attr(optimised, inline(always))]
    pub fn inverse(self) -> Self {
        self.if_above(self.like(0.0), self.like(1.0) / self, self.like(0.0))
    }

    /// With no -0, and nothing so small that it would decay into subnormal numbers, which are very slow.
    #[cfg_attr(optimised, inline(always))]
    pub fn flushed(self) -> Self {
        self.like(1e-18).if_above(self.abs(), self.like(0.0), self)
    }
}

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

/// Something made of [`Lanes`].
pub trait Stored {
    /// The same, made of [`Wide`].
    type Wide<S: Simd>: Copy;
    /// Loads it.
    fn on<S: Simd>(&self, simd: S) -> Self::Wide<S>;
    /// Stores it.
    fn set<S: Simd>(&mut self, wide: Self::Wide<S>);
}

impl Stored for Lanes {
    type Wide<S: Simd> = Wide<S>;

    #[cfg_attr(optimised, inline(always))]
    fn on<S: Simd>(&self, simd: S) -> Wide<S> {
        Wide::load(simd, &self.0)
    }

    #[cfg_attr(optimised, inline(always))]
    fn set<S: Simd>(&mut self, wide: Wide<S>) {
        wide.0.store_array(&mut self.0);
    }
}

impl<S: Simd> From<Wide<S>> for Lanes {
    #[cfg_attr(optimised, inline(always))]
    fn from(wide: Wide<S>) -> Self {
        Self(wide.0.to_array())
    }
}

/// Makes a struct that is generic over its number [`Stored`]: `stored!(Pair { first, second })`.
#[macro_export]
macro_rules! stored {
    ($name:ident { $($field:ident),* }) => {
        impl $crate::wide::Stored for $name<$crate::wide::Lanes> {
            type Wide<S: $crate::wide::Simd> = $name<$crate::wide::Wide<S>>;

            #[inline(always)]
            fn on<S: $crate::wide::Simd>(&self, simd: S) -> Self::Wide<S> {
                $name { $($field: $crate::wide::Stored::on(&self.$field, simd)),* }
            }

            #[inline(always)]
            fn set<S: $crate::wide::Simd>(&mut self, wide: Self::Wide<S>) {
                $($crate::wide::Stored::set::<S>(&mut self.$field, wide.$field);)*
            }
        }
    };
}

stored!(Vec3 { x, y, z });
stored!(Quat { v, w });
stored!(Mat3 { x, y, z });

impl<T: Stored> Stored for [T; 2] {
    type Wide<S: Simd> = [T::Wide<S>; 2];

    #[cfg_attr(optimised, inline(always))]
    fn on<S: Simd>(&self, simd: S) -> Self::Wide<S> {
        [self[0].on(simd), self[1].on(simd)]
    }

    #[cfg_attr(optimised, inline(always))]
    fn set<S: Simd>(&mut self, [first, second]: Self::Wide<S>) {
        self[0].set::<S>(first);
        self[1].set::<S>(second);
    }
}

#[allow(missing_docs)]
impl<S: Simd> Vec3<Wide<S>> {
    #[cfg_attr(optimised, inline(always))]
    pub fn all(simd: S, Vec3 { x, y, z }: Vec3) -> Self {
        vec3(Wide::splat(simd, x), Wide::splat(simd, y), Wide::splat(simd, z))
    }

    /// The first three.
    #[cfg_attr(optimised, inline(always))]
    pub fn of([x, y, z, _]: [Wide<S>; 4]) -> Self {
        vec3(x, y, z)
    }

    /// Each lane's, with a fourth number.
    #[cfg_attr(optimised, inline(always))]
    pub fn quads(self, fourth: Wide<S>) -> [Quad; WIDTH] {
        quads([self.x, self.y, self.z, fourth])
    }

    #[cfg_attr(optimised, inline(always))]
    pub fn flushed(self) -> Self {
        vec3(self.x.flushed(), self.y.flushed(), self.z.flushed())
    }

    /// Itself where `one` is greater than `other`, and `otherwise` elsewhere.
    #[cfg_attr(optimised, inline(always))]
    pub fn where_above(self, one: Wide<S>, other: Wide<S>, otherwise: Self) -> Self {
        vec3(
            one.if_above(other, self.x, otherwise.x),
            one.if_above(other, self.y, otherwise.y),
            one.if_above(other, self.z, otherwise.z),
        )
    }
}

#[allow(missing_docs)]
impl Vec3<Lanes> {
    #[cfg_attr(optimised, inline(always))]
    pub fn lane(&self, lane: usize) -> Vec3 {
        vec3(self.x.0[lane], self.y.0[lane], self.z.0[lane])
    }

    #[cfg_attr(optimised, inline(always))]
    pub fn set_lane(&mut self, lane: usize, Vec3 { x, y, z }: Vec3) {
        (self.x.0[lane], self.y.0[lane], self.z.0[lane]) = (x, y, z);
    }
}

#[allow(missing_docs)]
impl<S: Simd> Quat<Wide<S>> {
    #[cfg_attr(optimised, inline(always))]
    pub fn of([x, y, z, w]: [Wide<S>; 4]) -> Self {
        Self { v: vec3(x, y, z), w }
    }

    /// It must not be zero.
    #[cfg_attr(optimised, inline(always))]
    pub fn unit(self) -> Self {
        self.scaled(self.w.like(1.0) / self.dot(self).sqrt())
    }

    #[cfg_attr(optimised, inline(always))]
    pub fn axes(self) -> Mat3<Wide<S>> {
        let (Self { v: Vec3 { x, y, z }, w }, one) = (self, self.w.like(1.0));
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

#[cfg(target_arch = "x86_64")]
fearless_simd::kernel!(
    #[inline(always)]
    fn transposed_halves_avx2(avx2: Avx2, rows: [[f32; WIDTH]; 4]) -> [[f32; WIDTH]; 4] {
        use std::arch::x86_64::{__m256, _mm256_shuffle_ps, _mm256_unpackhi_ps, _mm256_unpacklo_ps};
        let load = |row| __m256::from(f32x8::load_array(avx2, row));
        let store = |row: __m256| f32x8::simd_from(avx2, row).to_array();
        let (a, b, c, d) = (load(rows[0]), load(rows[1]), load(rows[2]), load(rows[3]));
        let (e, f, g, h) = (
            _mm256_unpacklo_ps(a, b),
            _mm256_unpackhi_ps(a, b),
            _mm256_unpacklo_ps(c, d),
            _mm256_unpackhi_ps(c, d),
        );
        [
            store(_mm256_shuffle_ps::<0x44>(e, g)),
            store(_mm256_shuffle_ps::<0xee>(e, g)),
            store(_mm256_shuffle_ps::<0x44>(f, h)),
            store(_mm256_shuffle_ps::<0xee>(f, h)),
        ]
    }
);

#[cfg_attr(optimised, inline(always))]
fn transposed<S: Simd>(a: f32x4<S>, b: f32x4<S>, c: f32x4<S>, d: f32x4<S>) -> [f32x4<S>; 4] {
    let (e, f, g, h) = (a.zip_low(c), a.zip_high(c), b.zip_low(d), b.zip_high(d));
    [e.zip_low(g), e.zip_high(g), f.zip_low(h), f.zip_high(h)]
}

/// Transposes the low halves as a matrix, and the high halves as another.
#[cfg_attr(optimised, inline(always))]
fn transposed_halves<S: Simd>([a, b, c, d]: [f32x8<S>; 4]) -> [f32x8<S>; 4] {
    #[cfg(target_arch = "x86_64")]
    if let Some(avx2) = a.simd.level().as_avx2() {
        let ([e, f, g, h], simd) = (
            transposed_halves_avx2(avx2, [a.to_array(), b.to_array(), c.to_array(), d.to_array()]),
            a.simd,
        );
        return [
            f32x8::load_array(simd, e),
            f32x8::load_array(simd, f),
            f32x8::load_array(simd, g),
            f32x8::load_array(simd, h),
        ];
    }
    let (a, b, c, d) = (a.split(), b.split(), c.split(), d.split());
    let (low, high) = (transposed(a.0, b.0, c.0, d.0), transposed(a.1, b.1, c.1, d.1));
    [
        low[0].combine(high[0]),
        low[1].combine(high[1]),
        low[2].combine(high[2]),
        low[3].combine(high[3]),
    ]
}

#[cfg_attr(optimised, inline(always))]
fn joined<S: Simd>(simd: S, low: Quad, high: Quad) -> f32x8<S> {
    f32x4::load_array(simd, low).combine(f32x4::load_array(simd, high))
}

/// From four numbers for each lane to the lanes of each number.
#[cfg_attr(optimised, inline(always))]
pub fn columns<S: Simd>(simd: S, [a, b, c, d, e, f, g, h]: [Quad; WIDTH]) -> [Wide<S>; 4] {
    let [x, y, z, w] = transposed_halves([
        joined(simd, a, e),
        joined(simd, b, f),
        joined(simd, c, g),
        joined(simd, d, h),
    ]);
    [Wide(x), Wide(y), Wide(z), Wide(w)]
}

/// The other way.
#[cfg_attr(optimised, inline(always))]
pub fn quads<S: Simd>([x, y, z, w]: [Wide<S>; 4]) -> [Quad; WIDTH] {
    let [a, b, c, d] = transposed_halves([x.0, y.0, z.0, w.0]);
    let ((a, e), (b, f), (c, g), (d, h)) = (a.split(), b.split(), c.split(), d.split());
    [
        a.to_array(),
        b.to_array(),
        c.to_array(),
        d.to_array(),
        e.to_array(),
        f.to_array(),
        g.to_array(),
        h.to_array(),
    ]
}
