//! The events by which rules ask a game for sound and rumble.

use feelwright_math::Persist;

/// A sound for the game to play.
#[derive(Clone, Debug, PartialEq, Persist)]
#[non_exhaustive]
pub struct SoundEvent {
    /// The name of the scene's sound. [`Settings::sound_bytes`](crate::Settings::sound_bytes) has its file's contents.
    pub sound: String,
    /// The path of the sound's file, as the scene's source of bytes reads it.
    pub file: String,
    /// Where in the world the sound is made.
    pub position: [f32; 3],
    /// The playback speed, where 1 is the file's own.
    pub pitch: f32,
    /// The factor on the file's amplitude, with the rule's strength in it.
    pub volume: f32,
}

/// A vibration for the game to send to a gamepad.
#[derive(Clone, Debug, PartialEq, Persist)]
#[non_exhaustive]
pub struct RumbleEvent {
    /// The name of the character whose event set the rule off, for choosing a player's pad. It is empty if the event
    /// was no character's.
    pub character: String,
    /// Where in the world the event happened.
    pub position: [f32; 3],
    /// How hard the heavy, low-frequency motor runs, from 0 to 1.
    pub strong_motor: f32,
    /// How hard the light, high-frequency motor runs, from 0 to 1.
    pub weak_motor: f32,
    /// How long the motors run, in seconds.
    pub duration: f32,
}
