//! A critically damped spring, which eases a value to a goal without a jump in its velocity.
//!
//! A step uses the exact solution, so the tick rate does not change the curve. With the offset `x` from the goal, the
//! velocity `v` and the rate `ω`:
//!
//! ```text
//! x(t) = (x + (v + ωx) t) · exp(−ωt)
//! v(t) = (v − (v + ωx) ωt) · exp(−ωt)
//! ```

use feelwright_math::{Persist, exp};

/// The value of `ωt` at which a spring that starts at rest has gone 95% of the way.
const EASED_PHASE: f32 = 4.744;

/// A spring with a shorter ease time than this, in seconds, is at its goal at once.
const MIN_EASE_TIME: f32 = 1e-4;

#[derive(Clone, Copy, Debug, Default, Persist)]
pub(super) struct Spring {
    pub value: f32,
    velocity: f32,
}

impl Spring {
    pub fn at_rest(value: f32) -> Self {
        Self { value, velocity: 0.0 }
    }

    /// Moves towards a goal for some seconds. From rest, 95% of the way takes `ease_time`.
    pub fn step(&mut self, goal: f32, ease_time: f32, seconds: f32) {
        if ease_time < MIN_EASE_TIME {
            *self = Self::at_rest(goal);
            return;
        }

        let rate = EASED_PHASE / ease_time;
        let decay = exp(-rate * seconds);
        let offset = self.value - goal;
        let slope = self.velocity + rate * offset;
        self.value = goal + (offset + slope * seconds) * decay;
        self.velocity = (self.velocity - rate * slope * seconds) * decay;
    }
}
