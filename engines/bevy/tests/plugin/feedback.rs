//! Sounds and rumbles.

use bevy::audio::Volume;
use bevy::input::gamepad::GamepadRumbleRequest;
use bevy::prelude::*;
use feelwright_bevy::prelude::*;
use feelwright_bevy::{RumblePlugin, SoundPlugin};

use crate::game::{FLOOR, Game, RUNNER};

/// A game in which a jump makes the sound in a file, and a rumble.
fn jumping(file: &str) -> (Game, Entity) {
    let sounds = |app: &mut App| _ = app.init_asset::<AudioSource>();
    let mut game = Game::headless(false, (sounds, SoundPlugin, RumblePlugin));
    game.write("noise.ogg", "OggS, and then nothing that is a sound");
    let hero = game.spawn(Character::named("hero"));
    game.play(&format!(
        r#"bodies: {{{FLOOR}}}, characters: {{"hero": ({RUNNER})}},
        sounds: {{"hop": (file: "{file}", pitch: (1.5, 1.5), volume: (0.25, 0.25))}},
        rules: {{"jump": (when: Jump(character: "hero"), then: [PlaySound(sound: "hop"), Rumble(strong_motor: 0.75, duration: 0.5)])}}"#
    ));
    game.ticks(2).get_mut::<CharacterInput>(hero).press("Jump");
    (game, hero)
}

fn playing_sounds(game: &mut Game) -> Vec<(Handle<AudioSource>, PlaybackSettings)> {
    game.run(|players: Query<(&AudioPlayer, &PlaybackSettings)>| {
        players
            .iter()
            .map(|(player, settings)| (player.0.clone(), *settings))
            .collect::<Vec<_>>()
    })
}

#[test]
fn a_rules_sound_is_played_by_bevy_at_its_pitch_and_volume() {
    let (file, bytes) = feelwright_assets::SOUNDS[0];
    let (mut game, _) = jumping(file);

    game.ticks(3);

    let [(source, settings)] = &playing_sounds(&mut game)[..] else {
        panic!("there is not one sound")
    };
    assert_eq!(
        *game
            .world()
            .resource::<Assets<AudioSource>>()
            .get(source)
            .unwrap()
            .bytes,
        *bytes
    );
    assert_eq!((settings.speed, settings.volume), (1.5, Volume::Linear(0.25)));
}

#[test]
fn a_sound_that_cannot_be_decoded_is_silent() {
    let (mut game, hero) = jumping("noise.ogg");

    game.ticks(3);

    assert!(!game.get::<CharacterStatus>(hero).grounded, "there was no jump");
    assert_eq!(playing_sounds(&mut game).len(), 0);
}

#[test]
fn a_rumble_goes_to_the_players_own_gamepad() {
    let (mut game, hero) = jumping("noise.ogg");
    let [_, own] = [(); 2].map(|()| game.spawn(Gamepad::default()));
    game.listen::<GamepadRumbleRequest>();
    game.world_mut().entity_mut(hero).insert(Player::on_gamepad(own));

    game.get_mut::<Gamepad>(own).digital_mut().press(GamepadButton::South);
    game.ticks(3);

    let [
        GamepadRumbleRequest::Add {
            duration,
            intensity,
            gamepad,
        },
    ] = game.heard::<GamepadRumbleRequest>()
    else {
        panic!("there is not one rumble");
    };
    assert_eq!(
        (*gamepad, intensity.strong_motor, duration.as_secs_f32()),
        (own, 0.75, 0.5)
    );
}
