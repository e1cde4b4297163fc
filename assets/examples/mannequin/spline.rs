//! Two kinds of cubic Hermite spline, which differ in how they choose the slope at each key.
//!
//! Between keys with values p₀ and p₁, slopes m₀ and m₁ and spacing h, with t running from 0 to 1, both are
//!
//! ```text
//! p(t) = p₀ + (p₁ − p₀) (3t² − 2t³) + (m₀ (1 − t) − m₁ t) t (1 − t) h
//! ```

use std::ops::{Add, Mul, Sub};

use glam::DVec4;

use crate::math::{linear_step, smoothstep};

/// How many Gauss-Seidel iterations find a [`Spline`]'s slopes. The system is diagonally dominant, so each iteration
/// at least halves the error, and forty leave about 10⁻¹² of it.
const SLOPE_ITERATIONS: u32 = 40;

/// A value that a curve passes through.
#[derive(Clone, Copy)]
pub struct Key<T> {
    /// The curve's argument: a time, a phase or a height.
    pub at: f64,
    pub value: T,
}

pub const fn key<T>(at: f64, value: T) -> Key<T> {
    Key { at, value }
}

/// A key together with the curve's slope there.
#[derive(Clone, Copy)]
struct Knot<T> {
    at: f64,
    value: T,
    slope: T,
}

/// Evaluates the cubic Hermite segment between two knots, clamping `at` to it.
fn hermite<T>(start: Knot<T>, end: Knot<T>, at: f64) -> T
where
    T: Copy + Add<Output = T> + Sub<Output = T> + Mul<f64, Output = T>,
{
    let t = linear_step(start.at, end.at, at);
    let value_term = start.value + (end.value - start.value) * smoothstep(0.0, 1.0, t);
    let slope_term = (start.slope * (1.0 - t) - end.slope * t) * (t * (1.0 - t) * (end.at - start.at));
    value_term + slope_term
}

/// A clamped cubic spline of four channels. Its curvature is continuous, so neither highlights on a surface nor
/// accelerations in a motion jump at a key.
pub struct Spline {
    knots: Vec<Knot<DVec4>>,
}

impl Spline {
    /// Fits a spline to ascending `keys`, with the given slopes at the first and the last.
    pub fn new(keys: impl IntoIterator<Item = Key<DVec4>>, start_slope: DVec4, end_slope: DVec4) -> Self {
        let flat_knot = |Key { at, value }| Knot {
            at,
            value,
            slope: DVec4::ZERO,
        };
        let mut knots: Vec<_> = keys.into_iter().map(flat_knot).collect();
        let last = knots.len() - 1;
        knots[0].slope = start_slope;
        knots[last].slope = end_slope;

        // The curvature is continuous at an inner knot when its slope is Σ (3 secant − neighbour's slope) / h divided
        // by Σ 2 / h, where the sums are over its two neighbours and h is the spacing to each.
        for _ in 0..SLOPE_ITERATIONS {
            for index in 1..last {
                let [before, knot, after] = [knots[index - 1], knots[index], knots[index + 1]];
                let numerator = |neighbour: Knot<DVec4>| {
                    let spacing = neighbour.at - knot.at;
                    let secant = (neighbour.value - knot.value) / spacing;
                    (3.0 * secant - neighbour.slope) / spacing.abs()
                };
                let denominator = |neighbour: Knot<DVec4>| 2.0 / (neighbour.at - knot.at).abs();
                knots[index].slope =
                    (numerator(before) + numerator(after)) / (denominator(before) + denominator(after));
            }
        }
        Self { knots }
    }

    /// Clamps an argument to the range that the keys cover.
    pub fn clamp(&self, at: f64) -> f64 {
        at.clamp(self.knots[0].at, self.knots[self.knots.len() - 1].at)
    }

    /// The value at `at`. Beyond the keys, the first or the last value holds.
    pub fn sample(&self, at: f64) -> DVec4 {
        let mut next = 1;
        while next + 1 < self.knots.len() && self.knots[next].at < at {
            next += 1;
        }
        hermite(self.knots[next - 1], self.knots[next], at)
    }
}

/// Samples a monotone cubic through ascending `keys` that starts and ends at rest. It never overshoots a key, so a
/// value that two keys share holds exactly between them.
pub fn monotone_cubic(keys: &[Key<f64>], at: f64) -> f64 {
    let Some(segment) = keys[1..].iter().position(|end| at < end.at) else {
        return keys[keys.len() - 1].value;
    };
    let knot = |index: usize| Knot {
        at: keys[index].at,
        value: keys[index].value,
        slope: monotone_slope(keys, index),
    };
    hermite(knot(segment), knot(segment + 1), at)
}

/// The harmonic mean of the secants on either side of a key, or zero at an end, a peak or a trough.
fn monotone_slope(keys: &[Key<f64>], index: usize) -> f64 {
    if index == 0 || index + 1 == keys.len() {
        return 0.0;
    }
    let secant = |start: Key<f64>, end: Key<f64>| (end.value - start.value) / (end.at - start.at);
    let before = secant(keys[index - 1], keys[index]);
    let after = secant(keys[index], keys[index + 1]);
    if before * after > 0.0 {
        2.0 * before * after / (before + after)
    } else {
        0.0
    }
}
