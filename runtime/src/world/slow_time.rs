//! Slow motion: ticks that simulate only a share of their time.

use feelwright_math::Digest;

/// The slow motion that is under way, if any is.
#[derive(Clone, Copy, Debug, Default, Digest, PartialEq)]
pub(super) struct TimeScale {
    /// How many of the coming ticks are slowed, and to what share of their time.
    remaining_ticks: u32,
    coming_scale: f32,
    /// The share of the latest tick, if that was slowed.
    scale: Option<f32>,
    /// How far the simulated time has fallen behind the simulated ticks, in ticks.
    lost_ticks: f64,
}

impl TimeScale {
    pub fn scale(&self) -> f32 {
        self.scale.unwrap_or(1.0)
    }

    pub fn lost_ticks(&self) -> f64 {
        self.lost_ticks
    }

    /// Slows the ticks nearest to a duration, from the next one on. Of two slowings, the slower and the longer win.
    pub fn start(&mut self, scale: f32, duration: f32, tick_seconds: f32) {
        let is_under_way = self.remaining_ticks > 0;
        self.coming_scale = if is_under_way {
            self.coming_scale.min(scale)
        } else {
            scale
        };
        self.remaining_ticks = self.remaining_ticks.max((duration / tick_seconds).round() as u32);
    }

    /// Decides how much of its time the tick that is beginning simulates.
    pub fn advance(&mut self) {
        self.scale = (self.remaining_ticks > 0).then_some(self.coming_scale);
        self.remaining_ticks = self.remaining_ticks.saturating_sub(1);
        self.lost_ticks += f64::from(1.0 - self.scale());
    }
}
