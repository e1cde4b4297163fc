//! A timer for buffers, cooldowns and grace times.

use feelwright_math::Digest;

/// Times that differ by less than this, in seconds, count as equal. Ticks that add up to a time miss it by rounding.
pub(super) const TIME_SLACK: f32 = 1e-4;

/// The seconds that are left of some time. It is advanced at the end of each tick, and is exactly 0 once it is over.
#[derive(Clone, Copy, Debug, Default, Digest, PartialEq)]
pub(super) struct Countdown {
    seconds_left: f32,
}

impl Countdown {
    /// A wait: it is over in the tick that starts when `seconds` have passed.
    pub fn of(seconds: f32) -> Self {
        let seconds_left = if seconds > TIME_SLACK { seconds } else { 0.0 };
        Self { seconds_left }
    }

    /// A window: it still runs in the tick that starts when `seconds` have passed, so one of 0 runs for a tick.
    pub fn window(seconds: f32) -> Self {
        Self::of(seconds + 2.0 * TIME_SLACK)
    }

    pub fn is_running(self) -> bool {
        self.seconds_left > 0.0
    }

    pub fn seconds_left(self) -> f32 {
        self.seconds_left
    }

    /// How many more ticks it runs for, counting the present one.
    pub fn ticks_left(self, tick_seconds: f32) -> u32 {
        ((self.seconds_left - TIME_SLACK) / tick_seconds).ceil() as u32
    }

    pub fn advance(&mut self, seconds: f32) {
        *self = Self::of(self.seconds_left - seconds);
    }

    pub fn stop(&mut self) {
        self.seconds_left = 0.0;
    }
}
