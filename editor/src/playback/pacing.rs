//! How real time is handed to the simulation: slowed, in long frames, or with a hitch.

use feelwright_runtime::{FixedStep, Settings};

/// How long a hitch lasts, in seconds.
const HITCH: f64 = 0.4;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Pace {
    pub speed: f32,
    /// Of the game that is being imitated, in frames a second. With none, the display's own.
    pub frame_rate: Option<f32>,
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

pub struct Pacer {
    pub pace: Pace,
    clock: FixedStep,
    /// Real seconds that have not been handed on, and how many there must be before they are.
    owed: f64,
    held: f64,
    /// Of the last frame.
    pub ticks: u32,
    /// The seconds that long frames have lost in this run.
    pub dropped: f64,
}

impl Pacer {
    pub fn new(settings: &Settings) -> Self {
        Self {
            pace: Pace::default(),
            clock: FixedStep::new(settings),
            owed: 0.0,
            held: 0.0,
            ticks: 0,
            dropped: 0.0,
        }
    }

    /// The tick that was paused on is drawn whole, so play resumes from the next.
    pub fn resume(&mut self, settings: &Settings) {
        (self.clock, self.owed) = (
            FixedStep::new(settings),
            f64::from(settings.tick_seconds() / self.pace.speed),
        );
    }

    pub fn hitch(&mut self) {
        self.held = HITCH;
    }

    pub fn wait(&mut self, seconds: f32) {
        self.owed += f64::from(seconds);
    }

    /// The ticks and the blend of a frame, if one is due.
    pub fn frame(&mut self, settings: &Settings) -> Option<(u32, f32)> {
        if self.owed
            < self
                .pace
                .frame_rate
                .map_or(0.0, |it| 0.98 / f64::from(it))
                .max(self.held)
        {
            return None;
        }
        let (seconds, before) = (
            std::mem::take(&mut self.owed) * f64::from(self.pace.speed),
            self.clock.blend(),
        );
        self.clock.apply(settings);
        (self.held, self.ticks) = (0.0, self.clock.advance(seconds));
        let lost = seconds - f64::from((self.ticks as f32 + self.clock.blend() - before) * settings.tick_seconds());
        self.dropped += if self.ticks == FixedStep::MOST_CATCH_UP {
            lost.max(0.0)
        } else {
            0.0
        };
        Some((
            self.ticks,
            if self.pace.interpolates {
                self.clock.blend()
            } else {
                1.0
            },
        ))
    }
}
