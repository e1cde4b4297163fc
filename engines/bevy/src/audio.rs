//! The sounds of rules, played by Bevy.

use std::io::Cursor;
use std::sync::Arc;

use bevy::audio::Volume;
use bevy::platform::collections::HashMap;
use bevy::prelude::*;
use feelwright_runtime::Event;

use crate::simulation::{Simulation, SimulationSystems};

/// Plays each sound that a rule asks for, at its pitch and volume. If there is a `SpatialListener`, it plays where it
/// was made.
#[derive(Debug, Default)]
pub struct SoundPlugin;

impl Plugin for SoundPlugin {
    fn build(&self, app: &mut App) {
        app.add_systems(FixedUpdate, play_sounds.in_set(SimulationSystems::Report));
    }
}

/// The bytes of one of the scene's sounds, and its asset, unless they cannot be decoded.
struct KnownSound {
    bytes: Arc<[u8]>,
    source: Option<Handle<AudioSource>>,
}

fn play_sounds(
    mut commands: Commands,
    mut known: Local<HashMap<String, KnownSound>>,
    mut sources: ResMut<Assets<AudioSource>>,
    simulation: Res<Simulation>,
    listeners: Query<(), With<SpatialListener>>,
) {
    for event in simulation.events() {
        // A sound whose file is missing was warned of when the scene was loaded.
        let Event::Sound(sound) = event else { continue };
        let Some(bytes) = simulation.settings().sound_bytes(&sound.sound) else {
            continue;
        };

        // A hot reload brings other bytes.
        if known
            .get(&sound.sound)
            .is_none_or(|known| !Arc::ptr_eq(&known.bytes, bytes))
        {
            let source = to_source(&sound.file, bytes).map(|source| sources.add(source));
            let bytes = bytes.clone();
            known.insert(sound.sound.clone(), KnownSound { bytes, source });
        }
        let Some(source) = known[&sound.sound].source.clone() else {
            continue;
        };

        let playback = PlaybackSettings::DESPAWN
            .with_speed(sound.pitch)
            .with_volume(Volume::Linear(sound.volume))
            .with_spatial(!listeners.is_empty());
        commands.spawn((
            AudioPlayer(source),
            playback,
            Transform::from_translation(sound.position.into()),
        ));
    }
}

/// Bevy panics on a sound that it cannot decode, so its decoder is tried first.
fn to_source(file: &str, bytes: &Arc<[u8]>) -> Option<AudioSource> {
    let source = AudioSource { bytes: bytes.clone() };
    match rodio::Decoder::new(Cursor::new(source.clone())) {
        Ok(_) => Some(source),
        Err(error) => {
            warn!("{file} cannot be decoded ({error}), so it is silent");
            None
        }
    }
}
