//! Rules that ask the game for sound and rumble.

use feelwright_runtime::commands::Raise;
use feelwright_runtime::{Event, Loader, Settings, SoundEvent, World};

use crate::common::{assert_above, assert_mentions, assert_near, max, sample_files, try_scene, try_scene_among};
use crate::fixture::{arena, assert_replays, events_over, order, set};

const THUD: &str = "assets/sounds/thud.wav";

/// A scene in which the event "hit" plays a sound twice, and rumbles.
fn noisy(overrides: &[&str]) -> Settings {
    let fields = format!(
        r#"
        sounds: {{"thud": (file: "{THUD}", pitch: (0.8, 1.2), volume: (0.5, 0.7))}},
        rules: {{"hit": (when: Raised(event: "hit"), then: [
            PlaySound(sound: "thud"),
            PlaySound(sound: "thud"),
            Rumble(strong_motor: 0.8, weak_motor: 0.4, duration: 0.25),
        ])}},"#
    );
    arena(&fields, overrides)
}

/// Raises the hero's event "hit", and returns the events of the next tick.
fn hit(world: &mut World, strength: f32) -> Vec<Event> {
    let mut raise = Raise::new("hit");
    raise.character = "hero".to_owned();
    raise.strength = strength;
    order(world, raise);
    events_over(world, 1)
}

fn sounds_among(events: Vec<Event>) -> Vec<SoundEvent> {
    let as_sound = |event| match event {
        Event::Sound(sound) => Some(sound),
        _ => None,
    };
    events.into_iter().filter_map(as_sound).collect()
}

#[test]
fn each_playing_has_its_own_pitch_and_volume_from_all_over_the_ranges() {
    let mut world = World::new(&noisy(&[]));

    let sounds: Vec<_> = (0..100).flat_map(|_| sounds_among(hit(&mut world, 1.0))).collect();

    assert_eq!(sounds.len(), 200);
    assert_ne!(sounds[0].pitch, sounds[1].pitch, "within one tick");
    assert_near(max(sounds.iter().map(|sound| sound.pitch)), 1.19, 0.01);
    assert_near(-max(sounds.iter().map(|sound| -sound.pitch)), 0.81, 0.01);
    assert_near(max(sounds.iter().map(|sound| sound.volume)), 0.695, 0.005);
    assert_near(-max(sounds.iter().map(|sound| -sound.volume)), 0.505, 0.005);
}

#[test]
fn a_sound_names_its_file_and_its_place() {
    let settings = noisy(&["characters.hero.position=(3, 0, 4)"]);

    let sound = sounds_among(hit(&mut World::new(&settings), 1.0)).remove(0);

    assert_eq!(sound.sound, "thud");
    assert_eq!(std::path::Path::new(&sound.file), std::path::Path::new(THUD));
    assert_eq!(sound.position, [3.0, 0.0, 4.0]);
    assert!(settings.sound_bytes("thud").unwrap().starts_with(b"RIFF"));
}

#[test]
fn a_weaker_event_is_quieter_and_rumbles_less() {
    let full = hit(&mut World::new(&noisy(&[])), 1.0);
    let half = hit(&mut World::new(&noisy(&[])), 0.5);

    let Some(Event::Rumble(rumble)) = half.last().cloned() else {
        panic!("no rumble ends {half:?}");
    };
    assert_eq!(rumble.character, "hero");
    assert_eq!([rumble.strong_motor, rumble.weak_motor], [0.4, 0.2]);
    assert_eq!(rumble.duration, 0.25);
    let [full, half] = [full, half].map(|events| sounds_among(events).remove(0));
    assert_eq!(half.volume, full.volume / 2.0);
    assert_eq!(half.pitch, full.pitch);
}

#[test]
fn sounds_replay_exactly_and_leave_the_hash_alone() {
    let settings = noisy(&[]);
    let mut world = World::recording(&settings);
    let mut quiet = World::new(&arena("", &[]));

    for _ in 0..20 {
        hit(&mut world, 1.0);
        hit(&mut quiet, 1.0);
    }

    assert_eq!(world.hash(), quiet.hash());
    assert_replays(&world, &settings);
}

#[test]
fn a_game_can_override_a_sound() {
    let mut world = World::new(&noisy(&[]));

    set(&mut world, "sounds.thud.pitch", "(2, 2)");

    assert_eq!(sounds_among(hit(&mut world, 1.0))[0].pitch, 2.0);
    assert!(world.settings().sound_bytes("thud").is_some(), "the file was lost");
}

#[test]
fn a_file_that_cannot_be_played_gives_a_warning_that_names_it() {
    let cases = [
        ("gone.wav", "gone.wav cannot be read"),
        ("assets/mannequin.glb", "mannequin.glb is not a WAV or an Ogg file"),
        ("", "no sound file is chosen"),
    ];
    for (file, cause) in cases {
        let settings = try_scene(&format!(r#"sounds: {{"bang": (file: "{file}")}}"#)).unwrap();

        assert_mentions(&settings.warnings()[0].message, cause);
        assert_mentions(&settings.warnings()[0].message, "`bang` is silent");
        assert_eq!(settings.sound_bytes("bang"), None);
    }
}

#[test]
fn a_rule_must_name_one_of_the_scenes_sounds() {
    let fields = r#"sounds: {"thud": ()}, rules: {"a": (when: Raised(event: "a"), then: [PlaySound(sound: "thid")])}"#;

    let problems = try_scene_among(sample_files(), fields, &[]).unwrap_err();

    assert_mentions(&problems, "`thid`");
    assert_mentions(&problems, "`thud`");
}

#[test]
fn a_changed_sound_file_is_read_again() {
    let folder = tempfile::tempdir().unwrap();
    let [scene, file] = ["scene.ron", "a.wav"].map(|name| folder.path().join(name));
    let [(_, first), (_, second), ..] = feelwright_assets::SOUNDS else {
        panic!("there are too few sample sounds");
    };
    std::fs::write(&scene, r#"Scene(version: 1, sounds: {"a": (file: "a.wav")})"#).unwrap();
    std::fs::write(&file, first).unwrap();
    let mut loader = Loader::new(feelwright_runtime::params::Disk);
    let preset = loader.open(&scene).unwrap();
    assert_above(
        loader.settings(&preset).unwrap().sound_bytes("a").unwrap().len(),
        0,
        "the size",
    );

    std::fs::write(&file, second).unwrap();
    assert_eq!(loader.reread(&file), Ok(true));

    let settings = loader.settings(&preset).unwrap();
    assert!(**settings.sound_bytes("a").unwrap() == **second, "the old sound stayed");
}
