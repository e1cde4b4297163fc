//! The curves of size, speed and colour over a particle's life.
//!
//! A curve is piecewise linear, or else a monotone cubic Hermite spline. The spline's slope at a key is the harmonic
//! mean of the slopes of the segments on either side, so it never overshoots its keys: no size goes below zero.

use feelwright_math::lerp;

use crate::{Emitter, Key};

/// The part of a curve from one key to the next, for a renderer that evaluates curves by itself.
///
/// At the share `t` of the way along, a channel has gone the share
/// `t² (3 - 2t) + t (1 - t) (leaving (1 - t) - arriving t)` of the way from its value at `start` to that at `end`.
/// A curve takes the last of its segments that has started, and clamps `t` to it.
#[derive(Clone, Copy, Debug)]
pub struct CurveSegment {
    /// The share of the life at which the segment starts.
    pub start: f32,
    /// The share of the life at which the segment ends.
    pub end: f32,
    /// Each channel's value at the start.
    pub from: [f32; 4],
    /// Each channel's value at the end.
    pub to: [f32; 4],
    /// Each channel's slope at the start. That of a straight line is 1.
    pub leaving: [f32; 4],
    /// Each channel's slope at the end.
    pub arriving: [f32; 4],
}

impl Emitter {
    /// The factor on a particle's size. `spent` is the share of its life that has passed, from 0 to 1.
    pub fn size_at(&self, spent: f32) -> f32 {
        factor_at(&self.size_over_life, self.smooth.size, spent)
    }

    /// The factor on a particle's speed. `spent` is the share of its life that has passed, from 0 to 1.
    #[doc(hidden)]
    pub fn speed_at(&self, spent: f32) -> f32 {
        factor_at(&self.speed_over_life, self.smooth.speed, spent)
    }

    /// A particle's sRGB colour and opacity. `spent` is the share of its life that has passed, from 0 to 1.
    pub fn color_at(&self, spent: f32) -> [f32; 4] {
        if self.smooth.color {
            evaluate_smooth(self.color_keys(), spent)
        } else {
            evaluate(self.color_keys(), spent)
        }
    }

    /// The segments of [`Self::size_at`] in order, with the factor in every channel.
    #[doc(hidden)]
    pub fn size_segments(&self) -> impl Iterator<Item = CurveSegment> {
        segments(factor_keys(&self.size_over_life), self.smooth.size)
    }

    /// The segments of [`Self::speed_at`] in order, with the factor in every channel.
    #[doc(hidden)]
    pub fn speed_segments(&self) -> impl Iterator<Item = CurveSegment> {
        segments(factor_keys(&self.speed_over_life), self.smooth.speed)
    }

    /// The segments of [`Self::color_at`] in order.
    #[doc(hidden)]
    pub fn color_segments(&self) -> impl Iterator<Item = CurveSegment> {
        segments(self.color_keys(), self.smooth.color)
    }

    #[inline]
    fn color_keys(&self) -> impl Iterator<Item = CurveKey<4>> + Clone {
        self.color_over_life.iter().map(|key| CurveKey {
            at: key.at,
            value: key.color.0,
        })
    }
}

/// The keys of a curve of factors, with the factor in each of `N` channels.
#[inline]
fn factor_keys<const N: usize>(keys: &[Key]) -> impl Iterator<Item = CurveKey<N>> + Clone {
    keys.iter().map(|key| CurveKey {
        at: key.at,
        value: [key.value; N],
    })
}

#[inline]
fn factor_at(keys: &[Key], is_smooth: bool, spent: f32) -> f32 {
    let [factor] = if is_smooth {
        evaluate_smooth(factor_keys(keys), spent)
    } else {
        evaluate(factor_keys(keys), spent)
    };
    factor
}

/// Cuts a curve into segments. The first and the last are flat, and cover all that lies beyond the keys.
fn segments(keys: impl Iterator<Item = CurveKey<4>> + Clone, is_smooth: bool) -> impl Iterator<Item = CurveSegment> {
    let mut next_start = Some(f32::MIN);
    std::iter::from_fn(move || {
        let start = next_start?;
        let later_times = keys.clone().map(|key| key.at).filter(|&at| at > start);
        next_start = later_times.min_by(f32::total_cmp);

        let value = evaluate(keys.clone(), start);
        let mut segment = CurveSegment {
            start: start.max(-1.0),
            end: 2.0,
            from: value,
            to: value,
            leaving: [1.0; 4],
            arriving: [1.0; 4],
        };
        if let Some(span) = KeySpan::around(keys.clone(), start) {
            segment.end = span.end.at;
            segment.to = span.end.value;
            for channel in (0..4).filter(|&channel| is_smooth && span.rise(channel) != 0.0) {
                [segment.leaving[channel], segment.arriving[channel]] = span.slopes(channel);
            }
        }
        Some(segment)
    })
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
    let Some(span) = KeySpan::around(keys.clone(), at) else {
        return evaluate(keys, at);
    };

    let KeySpan { start, end, .. } = span;
    let t = (at - start.at) / (end.at - start.at);
    std::array::from_fn(|channel| {
        if span.rise(channel) == 0.0 {
            return start.value[channel];
        }
        let [leaving, arriving] = span.slopes(channel);
        let amount = t * t * (3.0 - 2.0 * t) + t * (1.0 - t) * (leaving * (1.0 - t) - arriving * t);
        lerp(start.value[channel], end.value[channel], amount.clamp(0.0, 1.0))
    })
}

/// The keys at the two ends of a segment, and the key beyond each of those.
#[derive(Clone, Copy)]
struct KeySpan<const N: usize> {
    previous: Option<CurveKey<N>>,
    start: CurveKey<N>,
    end: CurveKey<N>,
    next: Option<CurveKey<N>>,
}

impl<const N: usize> KeySpan<N> {
    /// Finds the segment that holds `at`, unless that lies beyond the keys.
    fn around(keys: impl Iterator<Item = CurveKey<N>> + Clone, at: f32) -> Option<Self> {
        let by_time = |one: &CurveKey<N>, other: &CurveKey<N>| one.at.total_cmp(&other.at);
        let start = keys.clone().filter(|key| key.at <= at).max_by(by_time)?;
        let end = keys.clone().filter(|key| key.at > at).min_by(by_time)?;
        Some(Self {
            previous: keys.clone().filter(|key| key.at < start.at).max_by(by_time),
            start,
            end,
            next: keys.filter(|key| key.at > end.at).min_by(by_time),
        })
    }

    fn rise(&self, channel: usize) -> f32 {
        self.end.value[channel] - self.start.value[channel]
    }

    /// The spline's slopes at the start and at the end, in a channel that is not level.
    fn slopes(&self, channel: usize) -> [f32; 2] {
        let width = self.end.at - self.start.at;
        let rise = self.rise(channel);

        // Slopes are in units of this segment's own, in which the harmonic mean of 1 and `ratio` is below 2.
        let slope_beside = |from: CurveKey<N>, to: CurveKey<N>| {
            let ratio = (to.value[channel] - from.value[channel]) / rise * (width / (to.at - from.at));
            if ratio > 0.0 { 2.0 / (1.0 + 1.0 / ratio) } else { 0.0 }
        };
        let start_slope = self.previous.map(|previous| slope_beside(previous, self.start));
        let end_slope = self.next.map(|next| slope_beside(self.end, next));

        // The first key and the last take the slope that leaves the curve with no bend there.
        let natural = |other_slope: Option<f32>| other_slope.map_or(0.0, |slope| (3.0 - slope) * 0.5);
        [
            start_slope.unwrap_or(natural(end_slope)),
            end_slope.unwrap_or(natural(start_slope)),
        ]
    }
}
