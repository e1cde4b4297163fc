//! Starting an effect with a direction, a tint and a scale, and steering that one playing.

use feelwright_runtime::CommandErrorKind::{InvalidValue, NotFound};
use feelwright_runtime::animation::PoseScratch;
use feelwright_runtime::commands::{
    AttachPlaying, PlaceBody, PlaceCharacter, RemoveCharacter, SpawnCharacter, StartEffect,
};
use feelwright_runtime::params::Color;
use feelwright_runtime::particles::{Activity, Mount, Sprite};
use feelwright_runtime::{Command, World};
use glam::{Quat, Vec3};

use crate::common::{assert_below, assert_near, step};
use crate::fixture::{arena, assert_replays, order, refusal, spawn_grunt};

fn youngest(world: &World) -> Sprite {
    world
        .sprites()
        .min_by(|one, other| one.age.total_cmp(&other.age))
        .unwrap()
}

fn activity(world: &World) -> Activity {
    world.effects().next().unwrap().activity
}

#[test]
fn a_playing_has_its_direction_tint_and_scale_and_the_next_is_plain_again() {
    let settings = arena("", &["effects.puff.copies=1"]);
    let mut world = World::recording(&settings);
    let plain = Command::PlayEffect {
        effect: "puff".into(),
        position: None,
        strength: 1.0,
    };
    let mut styled = StartEffect::new("puff", [1.0, 2.0, 3.0]);
    styled.direction = Some([5.0, 0.0, 0.0]);
    styled.tint = Color([1.0, 0.0, 0.0, 1.0]);
    styled.scale = 3.0;

    order(&mut world, styled);
    step(&mut world, 3);
    let rotation = Quat::from_array(world.effects().next().unwrap().rotation);
    assert_below(
        (rotation * Vec3::Y).distance(Vec3::X),
        1e-5,
        "the error in the direction",
    );
    assert_eq!(youngest(&world).color[1], 0.0);
    assert_eq!(youngest(&world).size, 3.0);

    order(&mut world, plain);
    step(&mut world, 3);
    assert_eq!(youngest(&world).color[1], 1.0);
    assert_eq!(youngest(&world).size, 1.0);
    assert_replays(&world, &settings);
}

#[test]
fn one_playing_is_moved_and_stopped_while_another_plays_on() {
    let settings = arena("", &[]);
    let mut world = World::recording(&settings);
    let moved = world.start_effect(StartEffect::new("puff", [0.0; 3])).unwrap();
    let stopped = world.start_effect(StartEffect::new("puff", [-9.0, 0.0, 0.0])).unwrap();
    step(&mut world, 5);

    world.move_playing(moved, [9.0, 0.0, 0.0], None).unwrap();
    world.stop_playing(stopped).unwrap();
    step(&mut world, 40);

    let places: Vec<_> = world.sprites().map(|sprite| sprite.position[0]).collect();
    assert!(!places.is_empty() && places.iter().all(|x| *x == 9.0), "{places:?}");
    assert_replays(&world, &settings);
}

#[test]
fn a_playing_follows_a_body_and_then_a_bone_through_a_reload_and_stops_with_its_character() {
    let settings = arena("", &[]);
    let mut world = World::recording(&settings);
    spawn_grunt(&mut world, "a", 7.0);
    let mut start = StartEffect::new("puff", [0.0; 3]);
    start.name = "aura".into();
    order(&mut world, start);

    order(
        &mut world,
        AttachPlaying::new("aura", Mount::Body { body: "crate".into() }),
    );
    order(&mut world, PlaceBody::new("crate", [30.0, 0.2, 0.0]));
    step(&mut world, 5);
    assert_near(youngest(&world).position[0], 30.0, 1e-2);

    world.apply(&arena("", &["effects.puff.copies=3"]));
    let hand = Mount::Bone {
        character: "a".into(),
        bone: "hand_r".into(),
    };
    order(&mut world, AttachPlaying::new("aura", hand));
    step(&mut world, 5);
    let hand = world
        .character("a")
        .unwrap()
        .bone("hand_r", 1.0, &mut PoseScratch::default());
    let distance = Vec3::from(hand.unwrap().position).distance(youngest(&world).position.into());
    assert_below(distance, 0.01, "the distance from the hand");

    order(&mut world, RemoveCharacter::new("a"));
    step(&mut world, 1);
    assert_eq!(activity(&world), Activity::Draining);
    assert_replays(&world, &settings);
}

#[test]
fn a_rule_plays_an_effect_that_is_mounted_on_a_template_on_the_copy_that_set_it_off() {
    let rules = r#"rules: {"glow": (when: Jump(character: "grunt"), then: [Play(effect: "puff")])}"#;
    let mut world = World::new(&arena(rules, &[r#"effects.puff.mount=Bone(character: "grunt")"#]));
    let copy = spawn_grunt(&mut world, "a", 7.0);

    world.press(copy, "Jump", true).unwrap();
    step(&mut world, 20);

    let feet = world.character_of(copy).unwrap().position;
    assert_below(
        Vec3::from(feet).distance(youngest(&world).position.into()),
        0.05,
        "the distance",
    );
}

#[test]
fn a_playing_whose_copy_has_been_taken_and_a_direction_of_no_length_are_refused() {
    let mut world = World::new(&arena("", &[]));
    let start = StartEffect::new("puff", [0.0; 3]);
    let first = world.start_effect(start.clone()).unwrap();
    order(&mut world, start.clone());
    order(&mut world, start.clone());

    assert_eq!(world.stop_playing(first).unwrap_err().kind(), NotFound);

    let mut aimless = start;
    aimless.direction = Some([0.0; 3]);
    assert_eq!(refusal(&mut world, aimless).0, InvalidValue);
}

#[test]
fn a_mounted_trail_is_not_drawn_along_a_teleport_and_comes_back_with_its_character() {
    let overrides = [
        "effects.puff.waits=false",
        "effects.puff.emitters.dot.per_metre=10",
        r#"effects.puff.mount=Bone(character: "hero")"#,
    ];
    let settings = arena("", &overrides);
    let mut world = World::recording(&settings);
    step(&mut world, 5);

    order(&mut world, PlaceCharacter::new("hero", [90.0, 0.0, 0.0], 0.0));
    step(&mut world, 5);
    assert_below(world.sprites().count(), 15, "the count of particles");

    order(&mut world, RemoveCharacter::new("hero"));
    step(&mut world, 60);
    assert_eq!(activity(&world), Activity::Dormant);

    order(&mut world, SpawnCharacter::new("hero", "hero", [-5.0, 0.0, 0.0], 0.0));
    step(&mut world, 5);
    assert_near(youngest(&world).position[0], -5.0, 1e-3);
    assert_below(world.sprites().count(), 8, "the count of particles");
    assert_replays(&world, &settings);
}
