//! Moving platforms: contacts that go by relative motion, and being crushed.

use feelwright_runtime::{Button, Event};
use glam::Vec3;

use crate::common::{assert_above, assert_below, assert_near, body_position, max};
use crate::game::Game;
use crate::level::{Block, Level, tuple};

const VELOCITIES: [[f32; 3]; 5] = [
    [4.0, 0.0, 0.0],
    [0.0, 0.0, -10.0],
    [0.0, 10.0, 0.0],
    [0.0, -10.0, 0.0],
    [-5.0, -3.0, 6.0],
];

/// The hero's position relative to the body called `deck`.
fn on_deck(game: &Game) -> Vec3 {
    game.position() - Vec3::from(body_position(&game.world, "deck"))
}

fn landing_speed(game: &Game) -> Option<f32> {
    game.world.events().iter().find_map(|event| match event {
        Event::Land(landing) => Some(landing.speed),
        _ => None,
    })
}

fn crushing_speed(game: &Game) -> Option<f32> {
    game.world.events().iter().find_map(|event| match event {
        Event::Crushed(crush) => Some(crush.speed),
        _ => None,
    })
}

#[test]
fn a_jump_on_a_moving_platform_is_the_same_as_on_a_still_one() {
    let jump = |velocity: Vec3| {
        let level = Level::default().with_moving("deck", &[Block::floor()], velocity, 0.0);
        let mut game = level.start(30, &[]);
        game.step(2).press(Button::Jump);
        game.trace(30, |game| (on_deck(game), landing_speed(game).unwrap_or(0.0)))
    };

    let still = jump(Vec3::ZERO);
    assert_near(max(still.iter().map(|(position, _)| position.y)), 1.1, 0.01);
    for velocity in VELOCITIES {
        for ((position, speed), (still_position, still_speed)) in jump(velocity.into()).into_iter().zip(&still) {
            let error = position.distance(*still_position);
            assert_below(error, 2e-3, &format!("the error at {velocity:?}"));
            assert_near(speed, *still_speed, 0.01);
        }
    }
}

#[test]
fn walls_and_crates_that_travel_with_a_platform_are_still_to_its_rider() {
    for velocity in VELOCITIES.map(Vec3::from) {
        let wall = Block::new([4.0, 3.0, 0.1], [0.0, 1.5, -1.05]);
        let level = Level::default()
            .with_moving("deck", &[Block::floor()], velocity, 0.0)
            .with_moving("wall", &[wall], velocity, 0.0)
            .with_body(&format!(
                r#""crate": (shape: Box(size: (1, 1, 1)), position: (0.85, 0.5, 0), velocity: {:?})"#,
                tuple(velocity)
            ));
        let mut game = level.start(30, &[]);

        game.stick(0.0, -1.0).step(30);

        let error = on_deck(&game).distance(Vec3::new(0.0, 0.0, -0.69));
        assert_below(error, 0.01, &format!("the error at {velocity}"));
    }
}

#[test]
fn a_thin_fast_wall_pushes_a_character_ahead_of_it() {
    let wall = Block::new([4.0, 3.0, 0.02], [0.0, 1.5, -1.0]);
    let level =
        Level::default()
            .with_static(&[Block::floor()], false)
            .with_moving("deck", &[wall], Vec3::Z * 25.0, 0.0);
    let mut game = level.start(30, &[]);

    game.step(15);

    assert_near(on_deck(&game).z, -0.69, 0.01);
}

#[test]
fn a_fast_lift_catches_a_character_in_the_air() {
    let deck = Block::new([4.0, 0.02, 4.0], [0.0, -2.01, 0.0]);
    let level = Level::default().with_moving("deck", &[deck], Vec3::Y * 10.0, 0.0);
    let mut game = level.start(30, &[]);

    let landings = game.trace(20, landing_speed);

    let speeds: Vec<_> = landings.into_iter().flatten().collect();
    assert_eq!(speeds.len(), 1, "{speeds:?}");
    assert_above(speeds[0], 12.0, "the landing speed");
    assert_near(on_deck(&game).y, -2.0, 2e-3);
}

#[test]
fn a_buffered_jump_is_reported_after_the_landing_that_allows_it() {
    let deck = Block::new([4.0, 0.02, 4.0], [0.0, -2.01, 0.0]);
    let level = Level::default().with_moving("deck", &[deck], Vec3::Y * 10.0, 0.0);
    let mut game = level.start(30, &["characters.mannequin.controller.jump_buffer=0.5"]);
    let movement = |event: &Event| match event {
        Event::Land(_) => Some("land"),
        Event::Jump(_) => Some("jump"),
        _ => None,
    };

    game.step(1).press(Button::Jump);
    let ticks = game.trace(10, |game| {
        game.world.events().iter().filter_map(movement).collect::<Vec<_>>()
    });

    assert_eq!(ticks.concat(), ["land", "jump"]);
}

#[test]
fn a_lift_that_comes_down_crushes_a_character_once_and_leaves_it_on_the_floor() {
    let overrides = [
        r#"lifts={"lift": (body: "deck", travel: (0, -3, 0), duration: 1, pause: 0.2)}"#,
        r#"rules={"squash": (when: Crushed(character: "mannequin"), then: [HitStop(duration: 0.1)])}"#,
    ];
    for is_mesh in [false, true] {
        let deck = Block::new([3.0, 0.3, 3.0], [0.0, 3.15, 0.0]);
        let level =
            Level::default()
                .with_static(&[Block::floor()], is_mesh)
                .with_moving("deck", &[deck], Vec3::ZERO, 0.0);
        let mut game = level.start(60, &overrides);

        let ticks = game.trace(150, |game| {
            (game.position(), crushing_speed(game), game.world.is_stopped())
        });

        let speeds: Vec<_> = ticks.iter().filter_map(|tick| tick.1).collect();
        assert_eq!(speeds.len(), 1, "{speeds:?}");
        assert_near(speeds[0], 3.0, 0.01);
        assert!(ticks.iter().any(|tick| tick.2), "the rule did not act");
        assert_below(max(ticks.iter().map(|tick| tick.0.length())), 0.011, "the drift");
    }
}

#[test]
fn a_character_that_is_crushed_against_a_ceiling_comes_down_on_the_lift() {
    let lifts = r#"lifts={"lift": (body: "deck", travel: (0, 1, 0), duration: 1, pause: 0)}"#;
    let ceiling = Block::new([4.0, 0.02, 4.0], [0.0, 2.2, 0.0]);
    let level = Level::default()
        .with_static(&[ceiling], true)
        .with_moving("deck", &[Block::floor()], Vec3::ZERO, 0.0);
    let mut game = level.start(60, &[lifts]);

    let ticks = game.trace(120, |game| (game.position().y, crushing_speed(game)));

    assert_eq!(ticks.iter().filter_map(|tick| tick.1).count(), 1);
    assert_near(max(ticks.iter().map(|tick| tick.0)), 0.38, 0.02);
    assert_near(game.position().y, 0.0, 2e-3);
}

#[test]
fn a_crushed_character_can_walk_out() {
    let deck = Block::new([2.0, 3.0, 2.0], [0.0, 3.5, 0.0]);
    let level = Level::default()
        .with_static(&[Block::floor()], false)
        .with_moving("deck", &[deck], Vec3::NEG_Y, 0.0);
    let mut game = level.start(60, &[]);

    game.step(60).stick(1.0, 0.0).step(60);

    assert_near(game.position().x, 3.5, 0.01);
}

#[test]
fn a_character_that_walks_into_another_does_not_move_it() {
    let level = Level::default()
        .with_static(&[Block::floor()], false)
        .with_bystander("other", Vec3::Z * 2.0);
    let mut game = level.start(30, &[]);

    game.stick(0.0, 1.0).step(30);

    assert_near(game.position().z, 1.39, 0.01);
    assert_near(game.world.character("other").unwrap().position[2], 2.0, 1e-5);
}
