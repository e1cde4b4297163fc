//! Playing a scene's sounds. With no audio device, everything works and nothing is heard.

#[cfg(test)]
mod buffer_output;
#[cfg(not(test))]
mod device_output;

use std::collections::HashMap;
use std::sync::Arc;

use feelwright_runtime::Settings;
use kira::sound::PlaybackState;
use kira::sound::static_sound::{StaticSoundData, StaticSoundHandle};
use kira::{Decibels, PlaybackRate, Tween};

#[cfg(test)]
use self::buffer_output as output;
#[cfg(not(test))]
use self::device_output as output;
use crate::document::ItemKind;
use crate::io::sound;

#[derive(Default)]
pub struct SoundPlayer {
    output: Output,
    /// Each of the scene's sounds whose file has been read, by name.
    sounds: HashMap<String, DecodedSound>,
    /// The playings that may not have ended yet.
    voices: Vec<StaticSoundHandle>,
    /// How many sounds have been auditioned, which seeds the variation of the next.
    auditions: u64,
}

#[derive(Default)]
enum Output {
    /// No scene has had a sound yet.
    #[default]
    Unopened,
    Open(Box<output::Mixer>),
    NoDevice,
}

struct DecodedSound {
    /// The file's contents, by which a changed file is noticed.
    bytes: Arc<[u8]>,
    data: Result<StaticSoundData, String>,
}

impl SoundPlayer {
    /// Decodes the sounds that are new or have changed, so that none is late the first time that it plays. Returns a
    /// message if one of those cannot be decoded.
    pub fn prepare(&mut self, settings: &Settings) -> Option<String> {
        self.sounds.retain(|name, decoded| {
            let bytes = settings.sound_bytes(name);
            bytes.is_some_and(|bytes| Arc::ptr_eq(bytes, &decoded.bytes))
        });

        let mut failure = None;
        for name in settings.scene().sounds.names() {
            if !self.sounds.contains_key(name)
                && let Some(bytes) = settings.sound_bytes(name).cloned()
                && let Some(data) = sound::decode(settings, name)
            {
                failure = failure.or(data.as_ref().err().cloned());
                self.sounds.insert(name.to_owned(), DecodedSound { bytes, data });
            }
        }

        if matches!(self.output, Output::Unopened) && !self.sounds.is_empty() {
            self.output = output::open().map_or(Output::NoDevice, |mixer| Output::Open(Box::new(mixer)));
        }
        failure
    }

    /// Starts one of the prepared sounds. `pitch` is a factor on its speed, and `volume` on its amplitude.
    pub fn play(&mut self, name: &str, pitch: f32, volume: f32) {
        let Output::Open(mixer) = &mut self.output else { return };
        let Some(DecodedSound { data: Ok(data), .. }) = self.sounds.get(name) else {
            return;
        };
        let decibels = (20.0 * volume.log10()).max(Decibels::SILENCE.0);
        let playing = data
            .playback_rate(PlaybackRate(pitch.into()))
            .volume(Decibels(decibels));

        // The mixer refuses a sound while all of its voices are in use, and then one more would not be missed.
        self.voices.retain(|voice| voice.state() != PlaybackState::Stopped);
        self.voices.extend(mixer.play(playing).ok());
    }

    /// Plays a sound at full strength, with a new variation. The error says why its file cannot be played.
    pub fn audition(&mut self, settings: &Settings, name: &str) -> Result<(), String> {
        self.prepare(settings);
        let Some((sound, decoded)) = settings.scene().sounds.get(name).zip(self.sounds.get(name)) else {
            let path = ItemKind::Sound.path(name);
            let warning = settings
                .warnings()
                .iter()
                .find(|warning| warning.path.starts_with(&path));
            return Err(warning.map_or_else(
                || format!("`{name}` is not in the run until the scene's problems are mended"),
                |warning| warning.message.clone(),
            ));
        };
        if let Err(message) = &decoded.data {
            return Err(message.clone());
        }

        self.auditions += 1;
        let (pitch, volume) = sound.vary(self.auditions);
        self.play(name, pitch, volume);
        Ok(())
    }

    /// Fades out every playing, just slowly enough not to click.
    pub fn stop_all(&mut self) {
        for mut voice in self.voices.drain(..) {
            voice.stop(Tween::default());
        }
    }

    /// The left channel of the next seconds of output.
    #[cfg(test)]
    pub fn mix(&mut self, seconds: f32) -> Vec<f32> {
        match &mut self.output {
            Output::Open(mixer) => mixer.backend_mut().mix(seconds),
            Output::Unopened | Output::NoDevice => Vec::new(),
        }
    }
}
