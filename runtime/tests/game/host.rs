//! A character that the game's own physics moves.

use feelwright_runtime::CommandErrorKind::{InvalidValue, NotApplicable};
use feelwright_runtime::commands::{HostMove, HostRelease, Launch};
use feelwright_runtime::{Event, HostMotion, World};
use glam::Vec3;

use crate::common::{assert_above, assert_below, assert_near, body_position, step};
use crate::fixture::{arena, assert_replays, order, position, refusal};

fn states_and_moves(world: &World) -> (String, Vec<&'static str>) {
    let state = world.character("hero").unwrap().animator.state().unwrap().to_owned();
    let moves = world.events().iter().filter_map(|event| match event {
        Event::Jump(_) => Some("jump"),
        Event::Land(_) => Some("land"),
        _ => None,
    });
    (state, moves.collect())
}

#[test]
fn a_character_that_is_told_what_a_controller_did_animates_and_sets_off_rules_alike() {
    let rules = r#"rules: {"dust": (when: Land(character: "hero", full_speed: 1), then: [Play(effect: "puff")])}"#;
    let mut controlled = World::new(&arena(rules, &[]));
    let settings = arena(rules, &["characters.hero.controller.enabled=false"]);
    let mut hosted = World::recording(&settings);
    let hero = controlled.character("hero").unwrap().handle;
    let standing = HostMotion::new([0.0; 3], 0.0, [0.0; 3], true);
    hosted.host_move(hero, standing).unwrap();
    hosted.step();
    controlled.step();
    controlled.steer(hero, [1.0, 0.0]).unwrap();

    for tick in 0..120 {
        controlled.press(hero, "Jump", tick > 40).unwrap();
        controlled.step();
        let done = controlled.character_of(hero).unwrap();
        let mut motion = HostMotion::new(done.position, done.facing, done.velocity, done.grounded);
        motion.jumped = controlled.events().iter().any(|event| matches!(event, Event::Jump(_)));
        hosted.host_move(hero, motion).unwrap();
        hosted.step();

        assert_eq!(position(&hosted, "hero"), position(&controlled, "hero"));
        if tick > 30 {
            assert_eq!(
                states_and_moves(&hosted),
                states_and_moves(&controlled),
                "at tick {tick}"
            );
        }
    }

    assert_above(hosted.sprites().count(), 0, "the particles of the landing");
    assert_eq!(hosted.sprites().count(), controlled.sprites().count());
    assert_replays(&hosted, &settings);
}

#[test]
fn the_game_takes_root_motion_back_and_the_character_goes_only_where_it_is_told() {
    let mut controlled = World::new(&arena("", &[]));
    let mut hosted = World::new(&arena("", &[]));
    let hero = hosted.character("hero").unwrap().handle;
    controlled.steer(hero, [0.0; 2]).unwrap();

    let mut asked_for = Vec3::ZERO;
    for tick in 0..120 {
        hosted
            .host_move(hero, HostMotion::new([0.0; 3], 0.0, [0.0; 3], true))
            .unwrap();
        for world in [&mut hosted, &mut controlled] {
            world.press(hero, "Dodge", tick == 20).unwrap();
            world.step();
        }
        asked_for += Vec3::from(hosted.character_of(hero).unwrap().root_motion());
    }

    assert_eq!(position(&hosted, "hero"), [0.0; 3]);
    assert_above(asked_for.length(), 1.0, "the roll");
    assert_below(
        asked_for.distance(position(&controlled, "hero").into()),
        0.05,
        "the difference",
    );
}

#[test]
fn its_capsule_follows_it_and_pushes_bodies() {
    let mut world = World::new(&arena("", &["bodies.crate.position.x=1"]));
    let hero = world.character("hero").unwrap().handle;

    for tick in 1..=60 {
        let motion = HostMotion::new([tick as f32 / 30.0, 0.0, 0.0], 90.0, [2.0, 0.0, 0.0], true);
        world.host_move(hero, motion).unwrap();
        world.step();
    }

    assert_above(body_position(&world, "crate")[0], 2.0, "the crate's X");
}

#[test]
fn it_turns_the_short_way_round_and_falls_once_it_is_handed_back() {
    let settings = arena("", &["characters.hero.facing=170"]);
    let mut world = World::recording(&settings);
    let in_the_air = HostMotion::new([0.0, 3.0, 0.0], -170.0, [0.0; 3], false);

    order(&mut world, HostMove::new("hero", in_the_air));
    step(&mut world, 10);
    assert_eq!(world.character("hero").unwrap().facing, 190.0);
    assert_eq!(position(&world, "hero")[1], 3.0);
    assert_eq!(refusal(&mut world, Launch::new("hero", [0.0; 3])).0, NotApplicable);

    order(&mut world, HostRelease::new("hero"));
    step(&mut world, 60);
    assert_near(position(&world, "hero")[1], 0.0, 0.02);
    assert_replays(&world, &settings);
}

#[test]
fn a_report_that_is_not_finite_is_refused() {
    let mut world = World::new(&arena("", &[]));
    let lost = HostMotion::new([0.0; 3], f32::NAN, [0.0; 3], true);

    assert_eq!(refusal(&mut world, HostMove::new("hero", lost)).0, InvalidValue);
}
