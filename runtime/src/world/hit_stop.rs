//! Hit-stop: holding the whole world still for some ticks, so that a blow feels heavy.

use feelwright_math::Digest;

/// The hit-stop that is under way, if any is.
#[derive(Clone, Copy, Debug, Default, Digest)]
pub(super) struct HitStop {
    /// How many of the coming ticks will be held.
    remaining_ticks: u32,
    is_holding: bool,
}

impl HitStop {
    /// Whether the latest tick is held still.
    pub fn is_holding(&self) -> bool {
        self.is_holding
    }

    pub fn remaining_ticks(&self) -> u32 {
        self.remaining_ticks
    }

    /// Holds the ticks nearest to a duration, from the next one on. Hit-stops do not add up: the longer one wins.
    pub fn start(&mut self, duration: f32, tick_seconds: f32) {
        let ticks = (duration / tick_seconds).round() as u32;
        self.remaining_ticks = self.remaining_ticks.max(ticks);
    }

    /// Decides whether the tick that is beginning is held.
    pub fn advance(&mut self) {
        self.is_holding = self.remaining_ticks > 0;
        self.remaining_ticks = self.remaining_ticks.saturating_sub(1);
    }
}
