//! Rotations in degrees, waves and splines.

use std::f64::consts::TAU;

use glam::{DQuat, DVec2, DVec4};

/// About +X: a positive angle tips the top forward and the toes down.
pub fn pitch(degrees: f64) -> DQuat {
    DQuat::from_rotation_x(degrees.to_radians())
}

/// About +Y: a positive angle turns the front towards the figure's left.
pub fn yaw(degrees: f64) -> DQuat {
    DQuat::from_rotation_y(degrees.to_radians())
}

/// About +Z: a positive angle raises the figure's left.
pub fn roll(degrees: f64) -> DQuat {
    DQuat::from_rotation_z(degrees.to_radians())
}

/// A cosine of period 1.
pub fn wave(phase: f64) -> f64 {
    DVec2::from_angle(phase * TAU).x
}

/// A linear step from 0 at `from` to 1 at `to`.
pub fn ramp(from: f64, to: f64, x: f64) -> f64 {
    ((x - from) / (to - from)).clamp(0.0, 1.0)
}

/// A smooth step from 0 at `from` to 1 at `to`.
pub fn ease(from: f64, to: f64, x: f64) -> f64 {
    let t = ramp(from, to, x);
    t * t * (3.0 - 2.0 * t)
}

pub fn square(x: f64) -> f64 {
    x * x
}

struct Knot {
    at: f64,
    value: DVec4,
    slope: DVec4,
}

/// A cubic spline of four channels. Its curvature is continuous, so neither highlights on a
/// surface nor accelerations in a motion jump at a key.
pub struct Spline(Vec<Knot>);

impl Spline {
    /// `keys` must ascend.
    pub fn new(keys: impl IntoIterator<Item = (f64, DVec4)>, end_slopes: [DVec4; 2]) -> Self {
        let slope = DVec4::ZERO;
        let mut knots: Vec<_> = keys.into_iter().map(|(at, value)| Knot { at, value, slope }).collect();
        let last = knots.len() - 1;
        [knots[0].slope, knots[last].slope] = end_slopes;
        // The system is diagonally dominant: each sweep at least halves the error.
        for _ in 0..40 {
            for i in 1..last {
                let pull = |other: &Knot| {
                    let span = other.at - knots[i].at;
                    let secant = (other.value - knots[i].value) / span;
                    ((3.0 * secant - other.slope) / span.abs(), 2.0 / span.abs())
                };
                let (before, after) = (pull(&knots[i - 1]), pull(&knots[i + 1]));
                knots[i].slope = (before.0 + after.0) / (before.1 + after.1);
            }
        }
        Self(knots)
    }

    /// The nearest argument that the keys cover.
    pub fn clamp(&self, at: f64) -> f64 {
        at.clamp(self.0[0].at, self.0[self.0.len() - 1].at)
    }

    pub fn sample(&self, at: f64) -> DVec4 {
        let mut next = 1;
        while next + 1 < self.0.len() && self.0[next].at < at {
            next += 1;
        }
        let (a, b) = (&self.0[next - 1], &self.0[next]);
        let t = ramp(a.at, b.at, at);
        let bow = (a.slope * (1.0 - t) - b.slope * t) * (t * (1.0 - t) * (b.at - a.at));
        a.value + (b.value - a.value) * ease(0.0, 1.0, t) + bow
    }
}

/// A cubic through ascending `keys` that starts and ends at rest. It never overshoots a key, so a
/// value that two keys share holds exactly between them.
pub fn monotone(keys: &[(f64, f64)], at: f64) -> f64 {
    let secant = |i: usize| (keys[i + 1].1 - keys[i].1) / (keys[i + 1].0 - keys[i].0);
    let slope = |i: usize| {
        if i == 0 || i + 1 == keys.len() {
            return 0.0;
        }
        let (before, after) = (secant(i - 1), secant(i));
        if before * after > 0.0 {
            2.0 * before * after / (before + after)
        } else {
            0.0
        }
    };
    let Some(i) = keys[1..].iter().position(|&(end, _)| at < end) else {
        return keys[keys.len() - 1].1;
    };
    let ((start, a), (end, b)) = (keys[i], keys[i + 1]);
    let t = ramp(start, end, at);
    a + (b - a) * ease(0.0, 1.0, t) + (slope(i) * (1.0 - t) - slope(i + 1) * t) * (t * (1.0 - t) * (end - start))
}
