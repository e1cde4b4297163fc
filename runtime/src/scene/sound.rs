//! Sounds and rumble, as they are authored. The runtime only reports them, and a game plays them.

use feelwright_params::{FileRef, Param, Span};

/// A sound file, and how it varies from one playing to the next.
#[derive(Clone, Debug, Param, PartialEq)]
#[non_exhaustive]
pub struct Sound {
    /// The sound, as a WAV or an Ogg Vorbis file.
    pub file: FileRef,
    /// Each playing picks its speed from this range, and 2 is an octave higher. Widen it if repeats sound mechanical.
    #[param(default = Span(0.95, 1.05), unit = "×", range = 0.1..=10.0)]
    pub pitch: Span,
    /// Each playing picks its amplitude from this range, and 1 is as loud as the file. A weaker event is quieter.
    #[param(default = Span(0.9, 1.0), unit = "×", range = 0.0..=4.0)]
    pub volume: Span,
}

impl Sound {
    /// The pitch and the volume of one playing at full strength. The same seed always gives the same two.
    #[doc(hidden)]
    pub fn vary(&self, seed: u64) -> (f32, f32) {
        let mut rng = feelwright_math::Rng::new(seed);
        let pitch = rng.between(self.pitch.0, self.pitch.1);
        let volume = rng.between(self.volume.0, self.volume.1);
        (pitch, volume)
    }
}

/// One playing of one of the scene's sounds.
#[derive(Clone, Debug, Param, PartialEq)]
#[non_exhaustive]
pub struct PlaySound {
    /// The sound to play.
    #[param(names = Sounds)]
    pub sound: String,
}

/// A burst of vibration from a gamepad's two motors.
#[derive(Clone, Debug, Param, PartialEq)]
#[non_exhaustive]
pub struct Rumble {
    /// How hard the heavy, low-frequency motor runs, at full strength. Raise it for a thump.
    #[param(default = 0.6, range = 0.0..=1.0, slider = 0.0..=1.0)]
    pub strong_motor: f32,
    /// How hard the light, high-frequency motor runs, at full strength. Raise it for a buzz.
    #[param(default = 0.3, range = 0.0..=1.0, slider = 0.0..=1.0)]
    pub weak_motor: f32,
    /// How long the motors run.
    #[param(default = 0.15, unit = "s", range = 0.0..=10.0, slider = 0.0..=1.0)]
    pub duration: f32,
}
