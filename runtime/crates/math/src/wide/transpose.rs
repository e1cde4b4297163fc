//! Converts between an array of structures (four numbers for each lane) and a structure of arrays (eight lanes of each
//! number).
//!
//! An 8 × 4 transpose is done as two 4 × 4 ones side by side: lanes 0 to 3 in the low halves of four registers, and
//! lanes 4 to 7 in the high halves. No shuffle then has to cross between the halves, which is slow on AVX2.

use fearless_simd::prelude::*;
use fearless_simd::{f32x4, f32x8};

use super::{WIDTH, Wide};

/// Four numbers that belong to one lane, and can be loaded by one instruction.
pub type Quad = [f32; 4];

/// Evaluates a [`Quad`] for each lane, and transposes them into four [`Wide`] columns:
/// `gather!(simd, lane => quads[indices[lane]])`.
#[macro_export]
macro_rules! gather {
    ($simd:expr, $lane:ident => $quad:expr) => {
        $crate::gather!(@ $simd, $lane, $quad, 0 1 2 3 4 5 6 7)
    };
    (@ $simd:expr, $lane:ident, $quad:expr, $($each:literal)*) => {
        $crate::wide::columns($simd, [$({ let $lane: usize = $each; $quad }),*])
    };
}

/// Transposes a quad for each lane into four columns, each of which holds one of the numbers for every lane.
#[cfg_attr(optimised, inline(always))]
pub fn columns<S: Simd>(simd: S, quads: [Quad; WIDTH]) -> [Wide<S>; 4] {
    let [x, y, z, w] = transpose_halves([
        load_halves(simd, quads[0], quads[4]),
        load_halves(simd, quads[1], quads[5]),
        load_halves(simd, quads[2], quads[6]),
        load_halves(simd, quads[3], quads[7]),
    ]);
    [Wide(x), Wide(y), Wide(z), Wide(w)]
}

/// Transposes four columns into a quad for each lane. It is the inverse of [`columns`].
#[cfg_attr(optimised, inline(always))]
pub fn quads<S: Simd>([x, y, z, w]: [Wide<S>; 4]) -> [Quad; WIDTH] {
    let rows = transpose_halves([x.0, y.0, z.0, w.0]);
    let (lane_0, lane_4) = rows[0].split();
    let (lane_1, lane_5) = rows[1].split();
    let (lane_2, lane_6) = rows[2].split();
    let (lane_3, lane_7) = rows[3].split();
    [
        lane_0.to_array(),
        lane_1.to_array(),
        lane_2.to_array(),
        lane_3.to_array(),
        lane_4.to_array(),
        lane_5.to_array(),
        lane_6.to_array(),
        lane_7.to_array(),
    ]
}

#[cfg_attr(optimised, inline(always))]
fn load_halves<S: Simd>(simd: S, low: Quad, high: Quad) -> f32x8<S> {
    f32x4::load_array(simd, low).combine(f32x4::load_array(simd, high))
}

/// Transposes the low halves as one 4 × 4 matrix, and the high halves as another.
#[cfg_attr(optimised, inline(always))]
fn transpose_halves<S: Simd>([a, b, c, d]: [f32x8<S>; 4]) -> [f32x8<S>; 4] {
    // AVX2 shuffles both halves with one instruction.
    #[cfg(target_arch = "x86_64")]
    if let Some(avx2) = a.simd.level().as_avx2() {
        let rows = transpose_halves_avx2(avx2, [a.to_array(), b.to_array(), c.to_array(), d.to_array()]);
        return [
            f32x8::load_array(a.simd, rows[0]),
            f32x8::load_array(a.simd, rows[1]),
            f32x8::load_array(a.simd, rows[2]),
            f32x8::load_array(a.simd, rows[3]),
        ];
    }

    let (a_low, a_high) = a.split();
    let (b_low, b_high) = b.split();
    let (c_low, c_high) = c.split();
    let (d_low, d_high) = d.split();
    let low = transpose_4x4(a_low, b_low, c_low, d_low);
    let high = transpose_4x4(a_high, b_high, c_high, d_high);
    [
        low[0].combine(high[0]),
        low[1].combine(high[1]),
        low[2].combine(high[2]),
        low[3].combine(high[3]),
    ]
}

/// Transposes four rows by interleaving them twice.
#[cfg_attr(optimised, inline(always))]
fn transpose_4x4<S: Simd>(a: f32x4<S>, b: f32x4<S>, c: f32x4<S>, d: f32x4<S>) -> [f32x4<S>; 4] {
    let ac_xy = a.zip_low(c);
    let ac_zw = a.zip_high(c);
    let bd_xy = b.zip_low(d);
    let bd_zw = b.zip_high(d);
    [
        ac_xy.zip_low(bd_xy),
        ac_xy.zip_high(bd_xy),
        ac_zw.zip_low(bd_zw),
        ac_zw.zip_high(bd_zw),
    ]
}

#[cfg(target_arch = "x86_64")]
fearless_simd::kernel!(
    #[inline(always)]
    fn transpose_halves_avx2(avx2: Avx2, rows: [[f32; WIDTH]; 4]) -> [[f32; WIDTH]; 4] {
        use std::arch::x86_64::{__m256, _mm256_shuffle_ps, _mm256_unpackhi_ps, _mm256_unpacklo_ps};

        // These shuffle masks take the first two, or the last two, numbers of each operand.
        const FIRST_PAIRS: i32 = 0x44;
        const LAST_PAIRS: i32 = 0xee;

        let load = |row| __m256::from(f32x8::load_array(avx2, row));
        let store = |row: __m256| f32x8::simd_from(avx2, row).to_array();
        let [a, b, c, d] = [load(rows[0]), load(rows[1]), load(rows[2]), load(rows[3])];

        let ab_xy = _mm256_unpacklo_ps(a, b);
        let ab_zw = _mm256_unpackhi_ps(a, b);
        let cd_xy = _mm256_unpacklo_ps(c, d);
        let cd_zw = _mm256_unpackhi_ps(c, d);
        [
            store(_mm256_shuffle_ps::<FIRST_PAIRS>(ab_xy, cd_xy)),
            store(_mm256_shuffle_ps::<LAST_PAIRS>(ab_xy, cd_xy)),
            store(_mm256_shuffle_ps::<FIRST_PAIRS>(ab_zw, cd_zw)),
            store(_mm256_shuffle_ps::<LAST_PAIRS>(ab_zw, cd_zw)),
        ]
    }
);
