//! Turning real time into ticks, with a fixed-timestep accumulator.

#[cfg(feature = "link")]
use std::sync::{Arc, Mutex};

#[cfg(feature = "link")]
use super::link::Link;
use crate::build::Settings;

/// Added to the accumulator before whole ticks are counted, so that a frame of exactly one tick does not fall short
/// by rounding.
const ROUNDING_SLACK: f64 = 1e-9;

/// Accumulates frame times, and says how many whole ticks they add up to.
#[derive(Clone, Debug)]
pub struct FixedStep {
    tick_rate: f64,
    /// The part of a tick that has passed and has not been stepped, from 0 to 1.
    accumulator: f64,
    /// The live link, once it has been turned on.
    #[cfg(feature = "link")]
    pub(super) link: Option<Arc<Mutex<Link>>>,
}

impl FixedStep {
    /// The most ticks that one frame is given. The rest of a long frame is dropped, so that a slow machine runs the
    /// game slowly and does not fall ever further behind.
    pub const MOST_CATCH_UP: u32 = 5;

    /// A clock at the scene's tick rate.
    pub fn new(settings: &Settings) -> Self {
        Self {
            tick_rate: settings.scene().tick_rate.into(),
            accumulator: 0.0,
            #[cfg(feature = "link")]
            link: None,
        }
    }

    /// Adds a frame's seconds, and returns how many ticks to step now. A negative or non-finite time counts as none.
    pub fn advance(&mut self, seconds: f64) -> u32 {
        let frame_ticks = if seconds.is_finite() {
            seconds.max(0.0) * self.tick_rate
        } else {
            0.0
        };
        let accumulated = self.accumulator + frame_ticks;
        let whole_ticks = (accumulated + ROUNDING_SLACK).floor();
        self.accumulator = (accumulated - whole_ticks).clamp(0.0, 1.0);
        (whole_ticks as u32).min(Self::MOST_CATCH_UP)
    }

    /// Has the latest tick drawn whole, as it is during a pause. The next tick is then due at once.
    #[cfg(feature = "link")]
    pub(super) fn hold(&mut self) {
        self.accumulator = 1.0;
    }

    /// Follows a change of the scene's tick rate.
    pub fn apply(&mut self, settings: &Settings) {
        self.tick_rate = settings.scene().tick_rate.into();
    }

    /// How far to draw between the previous tick, at 0, and the latest, at 1.
    #[doc(alias = "alpha")]
    pub fn blend(&self) -> f32 {
        self.accumulator as f32
    }
}
