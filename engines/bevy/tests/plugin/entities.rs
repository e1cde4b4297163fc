//! Entities that come and go with what is in the world.

use bevy::prelude::*;
use feelwright_bevy::prelude::*;
use feelwright_bevy::runtime::commands::{RemoveCharacter, SpawnCharacter};
use feelwright_bevy::runtime::particles::Activity;
use feelwright_bevy::runtime::{Command, physics};

use crate::game::{FLOOR, Game, RUNNER, assert_at, assert_near};

fn with_template() -> Game {
    let mut game = Game::new();
    game.play(&format!(
        r#"bodies: {{{FLOOR}}},
        characters: {{"hero": ({RUNNER}), "grunt": ({RUNNER}, waits: true, position: (0.0, 0.0, 9.0))}},
        effects: {{"torch": (waits: true, emitters: {{"flame": (rate: 60.0, duration: None)}})}}"#
    ));
    game
}

fn character_names(game: &Game) -> Vec<&str> {
    game.simulation().characters().map(|character| character.name).collect()
}

#[test]
fn spawning_a_character_makes_one_and_despawning_it_removes_it() {
    let mut game = with_template();
    let place = Transform::from_xyz(3.0, 0.0, 1.0).with_rotation(Quat::from_rotation_y(0.5));
    let [first, second] =
        [place, Transform::from_xyz(-3.0, 0.0, 0.0)].map(|place| game.spawn((Character::copy_of("grunt"), place)));

    game.ticks(5);
    assert_eq!(character_names(&game), ["hero", "grunt 1", "grunt 2"]);
    assert_eq!(game.get::<CharacterStatus>(first).template, "grunt");
    assert_at(game.position(first), place.translation, 0.05);
    assert_near(
        game.get::<Transform>(first).rotation.angle_between(place.rotation),
        0.0,
        1e-3,
    );

    game.world_mut().despawn(first);
    game.ticks(1);
    assert_eq!(character_names(&game), ["hero", "grunt 2"]);
    assert_eq!(game.entities().character("grunt 2"), Some(second));
}

#[test]
fn naming_a_character_takes_it_over_or_puts_its_template_where_it_was_authored() {
    let mut game = with_template();
    let plugins_own = game.entities().character("hero").unwrap();

    let hero = game.spawn(Character::named("hero"));
    let grunt = game.spawn(Character::named("grunt"));
    game.ticks(1);

    assert_eq!(character_names(&game), ["hero", "grunt"]);
    assert_eq!(game.entities().character("hero"), Some(hero));
    assert!(!game.exists(plugins_own), "the hero has two entities");
    assert_near(game.position(grunt).z, 9.0, 1e-3);
}

#[test]
fn an_entity_that_cannot_be_in_the_world_changes_nothing() {
    let mut game = with_template();
    let hero = game.spawn(Character::named("hero"));
    game.ticks(1);

    let misspelt = game.spawn(Character::copy_of("grunnt"));
    let twin = game.spawn(Character::named("hero"));
    game.ticks(2);
    assert!(game.world().get::<CharacterStatus>(misspelt).is_none());
    assert!(game.world().get::<CharacterStatus>(twin).is_none());

    game.world_mut().despawn(twin);
    game.ticks(1);
    assert_eq!(character_names(&game), ["hero"]);
    assert_eq!(game.entities().character("hero"), Some(hero));
}

#[test]
fn what_commands_add_and_remove_gains_and_loses_its_entity() {
    let mut game = with_template();
    let floor = game.entities().body("floor").unwrap();

    game.simulation_mut()
        .command(SpawnCharacter::new("boss", "grunt", [1.0, 0.0, 4.0], 0.0))
        .unwrap();
    game.simulation_mut()
        .command(Command::Remove { body: "floor".into() })
        .unwrap();
    game.ticks(1);
    let boss = game.entities().character("boss").unwrap();
    assert_eq!(game.get::<Name>(boss).as_str(), "boss");
    assert!(!game.exists(floor), "the floor's entity is still there");

    game.simulation_mut().command(RemoveCharacter::new("boss")).unwrap();
    game.ticks(1);
    assert!(!game.exists(boss), "the boss's entity is still there");
}

#[test]
fn a_new_body_starts_at_its_transform_and_goes_with_its_entity() {
    let mut game = with_template();
    let rotation = Quat::from_euler(EulerRot::YXZ, 0.7, -0.4, 1.1);
    let place = Transform::from_xyz(5.0, 3.0, 0.0).with_rotation(rotation);
    let body = game.spawn((Body::new(physics::Body::default()), place));

    game.frame(0.0);
    assert_near(game.get::<Transform>(body).rotation.angle_between(rotation), 0.0, 1e-3);
    game.ticks(240);
    assert_near(game.position(body).y, 0.5, 0.02);

    let name = game.get::<BodyStatus>(body).name.clone();
    game.world_mut().despawn(body);
    assert!(game.simulation().body(&name).is_none());
}

#[test]
fn an_effect_follows_its_entitys_parent_and_drains_when_that_is_despawned() {
    let mut game = with_template();
    let carrier = game.spawn(Transform::from_xyz(4.0, 0.0, 0.0));
    game.spawn((
        Effect::new("torch"),
        Transform::from_xyz(0.0, 2.0, 0.0),
        ChildOf(carrier),
    ));
    let torch = |game: &Game| {
        let view = game.simulation().effects().next().unwrap();
        (view.position, view.activity)
    };

    game.ticks(10);
    assert_eq!(torch(&game), ([4.0, 2.0, 0.0], Activity::Emitting));
    game.get_mut::<Transform>(carrier).translation.x = 6.0;
    game.ticks(1);
    assert_eq!(torch(&game).0, [6.0, 2.0, 0.0]);

    game.world_mut().despawn(carrier);
    game.ticks(1);
    assert_eq!(torch(&game).1, Activity::Draining);
}

#[test]
fn entities_keep_to_their_characters_through_a_saved_game() {
    let mut game = with_template();
    let [gone, kept] = [-3.0, 3.0].map(|x| game.spawn((Character::copy_of("grunt"), Transform::from_xyz(x, 0.0, 0.0))));
    game.ticks(2).world_mut().despawn(gone);
    let save = game.simulation().save();
    let later = game.spawn(Character::copy_of("grunt"));
    game.get_mut::<CharacterInput>(kept).stick = Vec2::X;
    game.ticks(30);

    game.simulation_mut().world_mut().load(&save).unwrap();
    game.ticks(1);

    assert_near(game.position(kept).x, 3.0, 0.01);
    assert!(
        !game.exists(later),
        "a character that the save lacks still has its entity"
    );
}
