//! Camera shake: two sine waves under an envelope that dies away. Nothing in the simulation depends on it.
//!
//! At time `t` into a shake of size `A`, duration `T` and frequency `f`:
//!
//! ```text
//! amplitude = A · (1 − t/T)²
//! right     = amplitude · sin(0.77 · 2πft)
//! up        = amplitude · sin(2πft)
//! ```

use std::f32::consts::TAU;

use feelwright_math::{Digest, sin};

/// The sideways frequency as a share of the vertical one. At 1 the camera would move along a line. Chosen by trial.
const SIDEWAYS_FREQUENCY_RATIO: f32 = 0.77;

/// Stands in for a duration of 0, in seconds, to keep the envelope finite.
const MIN_DURATION: f32 = 1e-6;

/// The latest shake of the camera, which may be over.
#[derive(Clone, Copy, Debug, Default, Digest)]
pub(crate) struct CameraShake {
    size: f32,
    frequency: f32,
    duration: f32,
    elapsed: f32,
}

impl CameraShake {
    /// Starts a shake, unless what is left of the present one is larger.
    pub(super) fn start(&mut self, size: f32, frequency: f32, duration: f32) {
        if size >= self.amplitude(self.elapsed) {
            *self = Self {
                size,
                frequency,
                duration,
                elapsed: 0.0,
            };
        }
    }

    pub(super) fn advance(&mut self, seconds: f32) {
        self.elapsed = (self.elapsed + seconds).min(self.duration);
    }

    /// How far the camera is moved to its right and up, in metres, some seconds before the end of the latest tick.
    pub fn offset(&self, seconds_early: f32) -> [f32; 2] {
        let time = (self.elapsed - seconds_early).max(0.0);
        let phase = time * self.frequency * TAU;
        let amplitude = self.amplitude(time);
        [
            sin(phase * SIDEWAYS_FREQUENCY_RATIO) * amplitude,
            sin(phase) * amplitude,
        ]
    }

    /// The envelope at a time since the start. It is 0 throughout the tick in which the shake ends, and after it.
    fn amplitude(&self, time: f32) -> f32 {
        let remaining = 1.0 - time / self.duration.max(MIN_DURATION);
        if self.elapsed < self.duration {
            self.size * remaining * remaining
        } else {
            0.0
        }
    }
}
