//! The curves of size, speed and colour over a particle's life.
//!
//! A curve is piecewise linear, or else a monotone cubic Hermite spline. The spline's slope at a key is the harmonic
//! mean of the slopes of the segments on either side, so it never overshoots its keys: no size goes below zero.

use feelwright_math::lerp;

use crate::{Emitter, Key};

impl Emitter {
    /// The factor on a particle's size. `spent` is the share of its life that has passed, from 0 to 1.
    pub fn size_at(&self, spent: f32) -> f32 {
        factor_at(&self.size_over_life, self.smooth.size, spent)
    }

    /// The factor on a particle's speed. `spent` is the share of its life that has passed, from 0 to 1.
    pub fn speed_at(&self, spent: f32) -> f32 {
        factor_at(&self.speed_over_life, self.smooth.speed, spent)
    }

    /// A particle's sRGB colour and opacity. `spent` is the share of its life that has passed, from 0 to 1.
    pub fn color_at(&self, spent: f32) -> [f32; 4] {
        let keys = self.color_over_life.iter().map(|key| CurveKey {
            at: key.at,
            value: key.color.0,
        });
        if self.smooth.color {
            evaluate_smooth(keys, spent)
        } else {
            evaluate(keys, spent)
        }
    }
}

#[inline]
fn factor_at(keys: &[Key], is_smooth: bool, spent: f32) -> f32 {
    let keys = keys.iter().map(|key| CurveKey {
        at: key.at,
        value: [key.value],
    });
    let [factor] = if is_smooth {
        evaluate_smooth(keys, spent)
    } else {
        evaluate(keys, spent)
    };
    factor
}

/// A key of a curve with `N` channels.
#[derive(Clone, Copy)]
struct CurveKey<const N: usize> {
    at: f32,
    value: [f32; N],
}

/// Interpolates between the nearest keys on either side of `at`. The keys may be in any order. The curve is flat
/// beyond its first and last keys, and is 1 in every channel if it has none.
#[inline]
fn evaluate<const N: usize>(keys: impl Iterator<Item = CurveKey<N>>, at: f32) -> [f32; N] {
    // Start from placeholders that are further away than any real key.
    let placeholder = |at| CurveKey { at, value: [1.0; N] };
    let mut before = placeholder(f32::MIN);
    let mut after = placeholder(f32::MAX);
    for key in keys {
        if key.at <= at {
            if key.at >= before.at {
                before = key;
            }
        } else if key.at < after.at {
            after = key;
        }
    }

    let found_before = before.at > f32::MIN;
    let found_after = after.at < f32::MAX;
    if found_before && found_after {
        let amount = (at - before.at) / (after.at - before.at);
        std::array::from_fn(|channel| lerp(before.value[channel], after.value[channel], amount))
    } else if found_before {
        before.value
    } else {
        after.value
    }
}

/// As [`evaluate`], along the spline. A curve of only two keys eases out of the first and into the second.
fn evaluate_smooth<const N: usize>(keys: impl Iterator<Item = CurveKey<N>> + Clone, at: f32) -> [f32; N] {
    // Find the segment that holds `at`, and the key beyond each of its ends.
    let by_time = |one: &CurveKey<N>, other: &CurveKey<N>| one.at.total_cmp(&other.at);
    let start = keys.clone().filter(|key| key.at <= at).max_by(by_time);
    let end = keys.clone().filter(|key| key.at > at).min_by(by_time);
    let (Some(start), Some(end)) = (start, end) else {
        return evaluate(keys, at);
    };
    let previous = keys.clone().filter(|key| key.at < start.at).max_by(by_time);
    let next = keys.filter(|key| key.at > end.at).min_by(by_time);

    let width = end.at - start.at;
    let t = (at - start.at) / width;
    std::array::from_fn(|channel| {
        let rise = end.value[channel] - start.value[channel];
        if rise == 0.0 {
            return start.value[channel];
        }

        // Slopes are in units of this segment's own, in which the harmonic mean of 1 and `ratio` is below 2.
        let slope_beside = |from: CurveKey<N>, to: CurveKey<N>| {
            let ratio = (to.value[channel] - from.value[channel]) / rise * (width / (to.at - from.at));
            if ratio > 0.0 { 2.0 / (1.0 + 1.0 / ratio) } else { 0.0 }
        };
        let start_slope = previous.map(|previous| slope_beside(previous, start));
        let end_slope = next.map(|next| slope_beside(end, next));

        // The first key and the last take the slope that leaves the curve with no bend there.
        let natural = |other_slope: Option<f32>| other_slope.map_or(0.0, |slope| (3.0 - slope) * 0.5);
        let leaving = start_slope.unwrap_or(natural(end_slope));
        let arriving = end_slope.unwrap_or(natural(start_slope));

        let amount = t * t * (3.0 - 2.0 * t) + t * (1.0 - t) * (leaving * (1.0 - t) - arriving * t);
        lerp(start.value[channel], end.value[channel], amount.clamp(0.0, 1.0))
    })
}
