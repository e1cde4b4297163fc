//! Piecewise-linear curves of size and colour over a particle's life.

use feelwright_math::lerp;

use crate::Emitter;

impl Emitter {
    /// The factor on a particle's size. `spent` is the share of its life that has passed, from 0 to 1.
    pub fn size_at(&self, spent: f32) -> f32 {
        let keys = self.size_over_life.iter().map(|key| CurveKey {
            at: key.at,
            value: [key.value],
        });
        let [factor] = evaluate(keys, spent);
        factor
    }

    /// A particle's sRGB colour and opacity. `spent` is the share of its life that has passed, from 0 to 1.
    pub fn color_at(&self, spent: f32) -> [f32; 4] {
        let keys = self.color_over_life.iter().map(|key| CurveKey {
            at: key.at,
            value: key.color.0,
        });
        evaluate(keys, spent)
    }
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
