//! How real time is handed to the simulation: slowed, in long frames, or with a hitch.

use feelwright_runtime::{FixedStep, Settings};

/// How long a hitch lasts.
const HITCH_SECONDS: f64 = 0.4;

/// An imitated frame is due a little early, so that two display frames at 60 Hz make one at 30 despite their jitter.
const FRAME_DUE_SHARE: f64 = 0.98;

/// The designer's choice of how to play.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Pace {
    /// Simulated seconds for each real one.
    pub speed: f32,
    /// The frames a second of a game that is being imitated. With `None`, the display's own rate is used.
    pub frame_rate: Option<f32>,
    /// Whether frames are drawn between ticks, and not at the latest one.
    pub interpolates: bool,
}

impl Default for Pace {
    fn default() -> Self {
        Self {
            speed: 1.0,
            frame_rate: None,
            interpolates: true,
        }
    }
}

/// What one frame plays.
pub struct FrameStep {
    pub ticks: u32,
    /// How far from the tick before the last to the last the frame is drawn.
    pub blend: f32,
}

/// Turns real time into ticks, through the same fixed-step clock that a game uses.
pub struct Pacer {
    pace: Pace,
    clock: FixedStep,
    /// Real seconds that have not been handed to the clock yet.
    pending_seconds: f64,
    /// During a hitch, how many seconds must be pending before the next frame.
    hitch_seconds: f64,
    last_ticks: u32,
    dropped_seconds: f64,
}

impl Pacer {
    pub fn new(settings: &Settings) -> Self {
        Self {
            pace: Pace::default(),
            clock: FixedStep::new(settings),
            pending_seconds: 0.0,
            hitch_seconds: 0.0,
            last_ticks: 0,
            dropped_seconds: 0.0,
        }
    }

    pub fn pace(&self) -> Pace {
        self.pace
    }

    pub fn set_pace(&mut self, pace: Pace) {
        self.pace = pace;
    }

    /// How many ticks the last frame played.
    pub fn last_ticks(&self) -> u32 {
        self.last_ticks
    }

    /// The simulated seconds that long frames have lost in this run.
    pub fn dropped_seconds(&self) -> f64 {
        self.dropped_seconds
    }

    /// Makes the next frame a long one.
    pub fn hitch(&mut self) {
        self.hitch_seconds = HITCH_SECONDS;
    }

    pub(super) fn start_run(&mut self) {
        self.dropped_seconds = 0.0;
    }

    /// Starts the clock after a pause. The paused tick was drawn whole, so one more is due at once.
    pub(super) fn resume(&mut self, settings: &Settings) {
        self.clock = FixedStep::new(settings);
        self.pending_seconds = f64::from(settings.tick_seconds() / self.pace.speed);
    }

    pub(super) fn add_real_time(&mut self, seconds: f32) {
        self.pending_seconds += f64::from(seconds);
    }

    /// Spends the pending time on a frame, if one is due.
    pub(super) fn next_frame(&mut self, settings: &Settings) -> Option<FrameStep> {
        let frame_seconds = self
            .pace
            .frame_rate
            .map_or(0.0, |rate| FRAME_DUE_SHARE / f64::from(rate));
        if self.pending_seconds < frame_seconds.max(self.hitch_seconds) {
            return None;
        }
        let seconds = self.pending_seconds * f64::from(self.pace.speed);
        self.pending_seconds = 0.0;
        self.hitch_seconds = 0.0;

        let blend_before = self.clock.blend();
        self.clock.apply(settings);
        let ticks = self.clock.advance(seconds);
        self.last_ticks = ticks;

        // The clock catches up by only so many ticks, and drops the rest of a long frame.
        if ticks == FixedStep::MOST_CATCH_UP {
            let played = (ticks as f32 + self.clock.blend() - blend_before) * settings.tick_seconds();
            self.dropped_seconds += (seconds - f64::from(played)).max(0.0);
        }

        let blend = if self.pace.interpolates {
            self.clock.blend()
        } else {
            1.0
        };
        Some(FrameStep { ticks, blend })
    }
}
