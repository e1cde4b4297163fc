//! Turning real time into ticks.

use crate::Settings;

/// Collects frame times and pays them out as whole ticks.
#[derive(Clone, Debug)]
pub struct FixedStep {
    tick_rate: f64,
    /// The part of a tick that has passed and not been stepped.
    owed: f64,
}

impl FixedStep {
    /// The most ticks that one frame is given. The rest of a long frame is dropped, so that a slow machine runs the
    /// game slowly and does not fall ever further behind.
    pub const MOST_CATCH_UP: u32 = 5;

    /// A clock at the scene's tick rate.
    pub fn new(settings: &Settings) -> Self {
        Self {
            tick_rate: settings.scene().tick_rate.into(),
            owed: 0.0,
        }
    }

    /// Adds a frame's seconds, and returns how many ticks to step now.
    pub fn advance(&mut self, seconds: f64) -> u32 {
        let owed = self.owed
            + if seconds.is_finite() {
                seconds.max(0.0) * self.tick_rate
            } else {
                0.0
            };
        // A frame of exactly one tick must not fall short by rounding.
        let ticks = (owed + 1e-9).floor();
        self.owed = (owed - ticks).clamp(0.0, 1.0);
        (ticks as u32).min(Self::MOST_CATCH_UP)
    }

    /// Follows a change of the scene's tick rate.
    pub fn apply(&mut self, settings: &Settings) {
        self.tick_rate = settings.scene().tick_rate.into();
    }

    /// How far to draw between the previous tick, at 0, and the latest, at 1.
    pub fn blend(&self) -> f32 {
        self.owed as f32
    }
}
