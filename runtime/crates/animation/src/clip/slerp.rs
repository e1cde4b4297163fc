//! Spherical linear interpolation (slerp) of eight rotations at once, by a power series.

use feelwright_math::Quat;
use feelwright_math::wide::{Simd, Wide};

/// Neighbouring keys count as close if the dot product of their quaternions is at least this: about 23° of rotation.
const CLOSE_KEYS_DOT: f32 = 0.98;

/// The terms of the slerp series for close keys. The first term left out is under `(1/3)(2/5)(3/7) · 0.02³ ≈ 5e-7`.
const SLERP_TERMS_CLOSE: usize = 2;

/// The terms of the slerp series for any keys. At half a turn apart, each term is under half of the one before, and
/// what is left out comes to about 1e-6.
const SLERP_TERMS_FAR: usize = 16;

/// How many terms of the series are needed between each of some keys and the next.
pub(super) fn slerp_terms(keys: impl Iterator<Item = [f32; 4]>) -> usize {
    let keys: Vec<_> = keys.map(Quat::from).collect();
    if keys.windows(2).any(|pair| pair[0].dot(pair[1]) < CLOSE_KEYS_DOT) {
        SLERP_TERMS_FAR
    } else {
        SLERP_TERMS_CLOSE
    }
}

/// The coefficients `[aᵢ, bᵢ]` of the series in [`slerp`], for `i` from 1.
const SLERP_COEFFICIENTS: [[f32; 2]; SLERP_TERMS_FAR] = {
    let mut coefficients = [[0.0; 2]; SLERP_TERMS_FAR];
    let mut index = 0;
    while index < coefficients.len() {
        let i = index as f32 + 1.0;
        coefficients[index] = [1.0 / (i * (2.0 * i + 1.0)), i / (2.0 * i + 1.0)];
        index += 1;
    }
    coefficients
};

/// For each lane, the values of the keys on either side of a time, and how far the time is between them.
#[derive(Clone, Copy)]
pub(super) struct SoaKeys<S: Simd> {
    pub from: [Wide<S>; 4],
    pub to: [Wide<S>; 4],
    pub fraction: Wide<S>,
}

/// Spherical linear interpolation by a power series, with no trigonometry and no branch. The rotations must be no
/// more than half a turn apart.
///
/// Nearly every operation waits for the one before it, so `N` sets of keys go through each stage side by side.
///
/// ```text
/// slerp(q₀, q₁, t) = f(1 − t)·q₀ + f(t)·q₁          where cos θ = q₀·q₁
/// f(t) = sin(t·θ) / sin θ = t·(1 + c₁·(1 + c₂·(1 + …)))
/// cᵢ = (aᵢ·t² − bᵢ)·(cos θ − 1),   aᵢ = 1 / (i·(2i + 1)),   bᵢ = i / (2i + 1)
/// ```
#[inline(always)]
pub(super) fn slerp<S: Simd, const N: usize>(keys: [SoaKeys<S>; N], terms: usize) -> [Quat<Wide<S>>; N] {
    let one = keys[0].fraction.like(1.0);
    let mut cosines_minus_one = [one; N];
    for (cosine_minus_one, keys) in cosines_minus_one.iter_mut().zip(&keys) {
        *cosine_minus_one = Quat::of(keys.from).dot(Quat::of(keys.to)) - one;
    }

    // Horner's rule, from the innermost bracket outwards.
    let mut from_series = [one; N];
    let mut to_series = [one; N];
    for &[a, b] in SLERP_COEFFICIENTS[..terms].iter().rev() {
        for set in 0..N {
            let fraction = keys[set].fraction;
            let remaining = one - fraction;
            from_series[set] = one + (remaining * remaining * a - b) * cosines_minus_one[set] * from_series[set];
            to_series[set] = one + (fraction * fraction * a - b) * cosines_minus_one[set] * to_series[set];
        }
    }

    let mut rotations = [Quat::of(keys[0].from); N];
    for set in 0..N {
        let SoaKeys { from, to, fraction } = keys[set];
        let from_part = Quat::of(from).scaled((one - fraction) * from_series[set]);
        rotations[set] = from_part.plus(Quat::of(to).scaled(fraction * to_series[set]));
    }

    // Normalising removes the error in length that the cut-off series and quantized keys leave.
    let mut inverse_lengths = [one; N];
    for (inverse_length, rotation) in inverse_lengths.iter_mut().zip(&rotations) {
        *inverse_length = one / rotation.dot(*rotation).sqrt();
    }
    for set in 0..N {
        rotations[set] = rotations[set].scaled(inverse_lengths[set]);
    }
    rotations
}
