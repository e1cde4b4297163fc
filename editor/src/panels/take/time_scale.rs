//! Where ticks are drawn along a lane or the timeline's ruler.

use std::ops::RangeInclusive;

use eframe::egui::{Rangef, lerp};

/// The time that is shown of a live run grows by this many seconds at once, so that it is not rescaled at every tick.
const LIVE_GROWTH_SECONDS: u64 = 10;

/// A linear map between a range of ticks and a range of X on the screen.
#[derive(Clone, Copy)]
pub struct TimeScale {
    x_range: Rangef,
    first_tick: u64,
    tick_count: f32,
}

impl TimeScale {
    pub fn new(x_range: Rangef, ticks: RangeInclusive<u64>) -> Self {
        Self {
            x_range,
            first_tick: *ticks.start(),
            tick_count: (ticks.end() - ticks.start()) as f32,
        }
    }

    /// Where a tick is. One outside the range of ticks is outside the range of X.
    pub fn x_of(self, tick: u64) -> f32 {
        lerp(self.x_range, (tick as f32 - self.first_tick as f32) / self.tick_count)
    }

    /// The tick in the range that is nearest to an X.
    pub fn tick_at(self, x: f32) -> u64 {
        let share = ((x - self.x_range.min) / self.x_range.span()).clamp(0.0, 1.0);
        self.first_tick + (share * self.tick_count).round() as u64
    }
}

/// How many ticks to show of a run that has reached a tick and may go on.
pub fn live_length(furthest_tick: u64, tick_rate: u64) -> u64 {
    furthest_tick.max(1).next_multiple_of(LIVE_GROWTH_SECONDS * tick_rate)
}
