//! The character controller: jumps, ground movement, obstacles, and what it tells the graph and the rules.

use feelwright_runtime::animation::Input;
use feelwright_runtime::{Button, Event, Frame};
use glam::Vec3;

use crate::common::{assert_above, assert_below, assert_near, body_position, max};
use crate::game::{Game, static_box};
use crate::level::{Block, Level};

const NO_ROTATION: [f32; 3] = [0.0; 3];

fn has_just_jumped(game: &Game) -> bool {
    game.world.events().iter().any(|event| matches!(event, Event::Jump(_)))
}

#[test]
fn a_jump_has_its_height_and_its_time_to_apex_at_any_tick_rate() {
    for tick_rate in [30, 60, 120] {
        let overrides = [
            "hero.controller.jump_height=2",
            "hero.controller.time_to_apex=0.4",
            &format!("tick_rate={tick_rate}"),
        ];
        let mut game = Game::new("", &overrides);

        // Trace one second, whose apex should come two fifths of the way through.
        let heights = game.press(Button::Jump).trace(tick_rate, |game| game.position().y);

        let peak = max(heights.iter().copied());
        let apex_index = heights.len() * 2 / 5 - 1;
        assert_near(peak, 2.0, 0.01);
        assert_eq!(heights[apex_index], peak, "at {tick_rate} Hz");
        assert_near(game.position().y, 0.0, 1e-3);
    }
}

/// A game in which jump has been held for some ticks, and has just been released.
fn after_jump_held_for(ticks: u32, overrides: &[&str]) -> Game {
    let mut game = Game::new("", overrides);
    game.press(Button::Jump).step(ticks).release(Button::Jump);
    game
}

#[test]
fn an_early_release_cuts_a_jump_short() {
    let height_of_tap = |overrides: &[&str]| max(after_jump_held_for(3, overrides).trace(90, |game| game.position().y));

    assert_below(height_of_tap(&[]), 0.7, "a tapped jump's height");
    assert_near(height_of_tap(&["hero.controller.early_release=1"]), 1.1, 0.01);
}

#[test]
fn four_times_the_fall_gravity_halves_the_fall() {
    // The button is held as far as the apex.
    let ticks_of_fall = |gravity: &str| after_jump_held_for(23, &[gravity]).count_airborne_ticks(90);

    assert_eq!(ticks_of_fall("hero.controller.fall_gravity=1"), 22);
    assert_eq!(ticks_of_fall("hero.controller.fall_gravity=4"), 11);
}

#[test]
fn a_character_starts_stops_and_turns_in_the_times_that_are_set() {
    let overrides = [
        "hero.controller.time_to_top=0.5",
        "hero.controller.time_to_stop=0.25",
        "hero.controller.turn_rate=120",
    ];
    let mut game = Game::new("", &overrides);

    // Half a second of even acceleration to 4 m/s covers 1 m.
    game.stick(1.0, 0.0).step(30);
    assert_near(game.position().x, 1.0, 1e-3);
    assert_near(game.hero().facing, 60.0, 1e-3);

    // Half a second at top speed covers 2 m.
    game.step(30);
    assert_near(game.position().x, 3.0, 1e-3);

    // A quarter of a second of even braking covers 0.5 m.
    game.stick(0.0, 0.0).step(60);
    assert_near(game.position().x, 3.5, 1e-3);
}

#[test]
fn air_control_scales_steering_in_a_jump() {
    for (air_control, expected_distance) in [(0.0, 0.0), (0.5, 1.0)] {
        let mut game = Game::new("", &[&format!("hero.controller.air_control={air_control}")]);
        game.press(Button::Jump).stick(0.0, 0.0).step(1);

        game.stick(1.0, 0.0).step(30);

        assert_near(game.position().x, expected_distance, 1e-3);
    }
}

#[test]
fn coyote_time_forgives_a_late_press() {
    let ledge = static_box("ledge", [2.0, 5.0, 2.0], [0.0, 2.5, 0.0], NO_ROTATION);
    for (ticks_late, should_jump) in [(4, true), (8, false)] {
        // Run off the ledge.
        let mut game = Game::new(&ledge, &["hero.position=(0, 5, 0)"]);
        game.stick(1.0, 0.0).step(1);
        while game.is_grounded() {
            game.step(1);
        }

        game.step(ticks_late).press(Button::Jump).step(1);

        assert_eq!(has_just_jumped(&game), should_jump, "{ticks_late} ticks late");
    }
}

#[test]
fn the_jump_buffer_forgives_an_early_press() {
    let falling = || Game::new("", &["hero.position=(0, 3, 0)"]);
    let ticks_of_fall = falling().count_airborne_ticks(90);

    for (ticks_early, should_jump) in [(5, true), (10, false)] {
        let mut game = falling();
        game.step(ticks_of_fall - ticks_early).press(Button::Jump);

        let jumped = game.trace(20, has_just_jumped).contains(&true);

        assert_eq!(jumped, should_jump, "{ticks_early} ticks early");
    }
}

#[test]
fn a_character_rides_a_moving_platform_up_and_down_and_along() {
    let platform = r#""lift": (kind: Kinematic, shape: Box(size: (2.0, 0.2, 2.0)), position: (0.0, 0.1, 0.0))"#;
    for (travel, expected_reach) in [("(0, 3, 0)", 3.2), ("(3, 1, 0)", 3.0)] {
        let lifts = format!(r#"lifts={{"lift": (body: "lift", travel: {travel}, duration: 3, pause: 0)}}"#);
        let mut game = Game::new(platform, &["hero.position=(0, 0.2, 0)", &lifts]);

        // Ride there and back, noting the furthest that the character gets along any axis.
        let mut reach = f32::MIN;
        for tick in 1..=360 {
            game.step(1);
            let platform_top = Vec3::from(body_position(&game.world, "lift")) + Vec3::Y * 0.1;
            let slip = game.position().distance(platform_top);
            assert!(game.is_grounded(), "the character is airborne at tick {tick}");
            assert_below(slip, 0.02, &format!("the slip at tick {tick}"));
            reach = reach.max(game.position().max_element());
        }

        assert_near(reach, expected_reach, 0.02);
    }
}

#[test]
fn a_character_stops_dead_in_an_acute_corner_and_walks_out_again() {
    for half_angle in [5.0, 15.0, 35.0] {
        // Two walls cross at z = 8.
        let wall = |name, angle| static_box(name, [0.05, 3.0, 40.0], [0.0, 1.5, 8.0], [0.0, angle, 0.0]);
        let walls = wall("left", half_angle) + &wall("right", -half_angle);
        let mut game = Game::new(&walls, &[]);

        // Keep pushing into the corner, slightly off centre.
        let path = game.stick(0.05, 1.0).step(180).trace(120, Game::position);
        let wedged = path[0];
        for position in path {
            assert_below(position.distance(wedged), 1e-4, &format!("the jitter at {half_angle}°"));
        }

        // The capsule is wedged where its axis is this far from the middle of each wall.
        let clearance = 0.335;
        assert_near(wedged.z, 8.0 - clearance / f32::to_radians(half_angle).sin(), 0.2);

        game.stick(0.0, -1.0).step(60);
        assert_below(game.position().z, wedged.z - 3.0, "the z after walking out");
    }
}

#[test]
fn a_character_comes_to_rest_in_an_obtuse_corner() {
    for (degrees, is_mesh) in [(100.0, false), (120.0, true), (150.0, false), (170.0, true)] {
        let level = Level::default()
            .with_static(&[Block::floor()], is_mesh)
            .with_static(&Block::corner(degrees), is_mesh);
        let mut game = level.start(60, &["characters.mannequin.controller.time_to_top=0"]);

        let path = game.stick(0.02, 1.0).step(120).trace(30, Game::position);

        let shake = max(path.iter().map(|position| position.distance(path[0])));
        assert_below(shake, 1e-4, &format!("the shake at {degrees}°"));
    }
}

#[test]
fn momentum_does_not_swing_a_character_about_in_a_shallow_corner() {
    let level = Level::default()
        .with_static(&[Block::floor()], false)
        .with_static(&Block::corner(160.0), false);
    let mut game = level.start(30, &["characters.mannequin.position=(1, 0, 0)"]);

    let path = game.stick(0.0, 1.0).trace(120, |game| game.position().x);

    // The capsule stops once both walls are within its skin, a little short of the middle.
    assert_near(game.position().x, 0.0, 0.02);
    assert_below(max(path.iter().map(|x| -x)), 1e-3, "the overshoot");
    assert_below(
        max(path.array_windows().map(|[from, to]| to - from)),
        1e-4,
        "the swing back",
    );
}

#[test]
fn a_step_is_climbed_no_faster_than_the_stick_asks() {
    for height in [0.1, 0.34] {
        let ledge = Block::new([4.0, height, 4.0], [0.0, height / 2.0, 2.4]);
        let level = Level::default().with_static(&[Block::floor(), ledge], false);
        let mut game = level.start(240, &[]);

        let path = game.stick(0.0, 0.1).trace(360, Game::position);

        let longest_move = max(path.array_windows().map(|[from, to]| to.z - from.z));
        assert_below(longest_move * 240.0, 0.401, "the greatest speed");
        assert_near(game.position().y, height, 1e-3);
    }
}

#[test]
fn a_planar_character_is_stopped_by_a_wall_at_an_angle() {
    let wall = static_box("wall", [0.2, 3.0, 8.0], [2.0, 1.5, 0.0], [0.0, 45.0, 0.0]);
    let mut game = Game::new(&wall, &["hero.controller.planar=true"]);

    game.stick(1.0, 0.0).step(90);

    // The capsule's axis is a radius, a skin and half of the wall's thickness from the middle of the wall.
    assert_near(game.position().x, 2.0 - 0.41 * std::f32::consts::SQRT_2, 2e-3);
}

#[test]
fn a_character_walks_up_and_down_stairs_without_leaving_them() {
    // Six stairs, each 0.2 m high and 0.3 m deep.
    let mut stairs = String::new();
    for stair in 0..6_u8 {
        let position = [0.0, 0.1 + 0.2 * f32::from(stair), 5.5 + 0.3 * f32::from(stair)];
        stairs += &static_box(&stair.to_string(), [4.0, 0.2, 9.0], position, NO_ROTATION);
    }

    for pace in [0.15, 1.0] {
        let mut game = Game::new(&stairs, &[]);

        let airborne_going_up = game.stick(0.0, pace).count_airborne_ticks((75.0 / pace) as u32);
        assert_eq!(airborne_going_up, 0, "at a pace of {pace}");
        assert_near(game.position().y, 1.2, 1e-3);

        let airborne_going_down = game.stick(0.0, -pace).count_airborne_ticks((100.0 / pace) as u32);
        assert_eq!(airborne_going_down, 0, "at a pace of {pace}");
        assert_near(game.position().y, 0.0, 1e-3);
    }
}

#[test]
fn a_run_keeps_its_speed_over_a_step_wherever_in_a_tick_it_meets_it() {
    // A tick covers 67 mm.
    for millimetres in (0..70_u8).step_by(2) {
        let position = [0.0, 0.1, 6.0 + f32::from(millimetres) * 1e-3];
        let mut game = Game::new(&static_box("step", [4.0, 0.2, 8.0], position, NO_ROTATION), &[]);
        let start = game.stick(0.0, 1.0).step(20).position().z;

        assert_near(game.step(30).position().z - start, 2.0, 0.01);
        assert_near(game.position().y, 0.2, 1e-3);
    }
}

#[test]
fn a_ledge_higher_than_a_step_stops_a_character() {
    let ledge = static_box("ledge", [4.0, 0.4, 4.0], [0.0, 0.2, 3.0], NO_ROTATION);
    let mut game = Game::new(&ledge, &[]);

    game.stick(0.0, 1.0).step(90);

    assert_below(game.position().y, 1e-3, "the height");
    assert_below(game.position().z, 0.7, "the distance walked");
}

fn game_with_ramp(degrees: f32) -> Game {
    let ramp = static_box("ramp", [4.0, 0.1, 40.0], [0.0, -0.05, 2.0], [-degrees, 0.0, 0.0]);
    Game::new(&ramp, &[])
}

#[test]
fn a_character_climbs_a_slope_stands_on_it_and_walks_down_it() {
    let mut game = game_with_ramp(40.0);

    game.stick(0.0, 1.0).step(90).stick(0.0, 0.0).step(20);
    let stopped_at = game.position();
    assert_above(stopped_at.y, 3.0, "the height climbed");

    game.step(120);
    assert_below(game.position().distance(stopped_at), 1e-3, "the slide while standing");

    let airborne_going_down = game.stick(0.0, -1.0).count_airborne_ticks(90);
    assert_eq!(airborne_going_down, 0);
}

#[test]
fn a_character_cannot_climb_a_slope_that_is_too_steep() {
    let mut game = game_with_ramp(60.0);

    let heights = game.stick(0.0, 1.0).trace(180, |game| game.position().y);

    assert_below(max(heights), 0.05, "the height climbed");
}

#[test]
fn a_character_pushes_a_light_crate_and_not_a_heavy_one() {
    let distance_pushed = |mass: f32| {
        let body =
            format!(r#""crate": (shape: Box(size: (0.8, 0.8, 0.8)), mass: Some({mass:?}), position: (0.0, 0.4, 1.5))"#);
        let mut game = Game::new(&body, &[]);
        game.stick(0.0, 1.0).step(120);
        body_position(&game.world, "crate")[2] - 1.5
    };

    assert_above(distance_pushed(30.0), 4.0, "the light crate's travel");
    assert_below(distance_pushed(3000.0), 0.01, "the heavy crate's travel");
}

#[test]
fn root_motion_carries_a_character_until_a_wall_is_in_the_way() {
    let distance_rolled = |bodies: &str| Game::new(bodies, &[]).press(Button::Dodge).step(120).position().z;
    let wall = static_box("wall", [4.0, 3.0, 0.2], [0.0, 1.5, 1.1], NO_ROTATION);

    assert_near(distance_rolled(""), 2.4, 0.15);
    assert_near(distance_rolled(&wall), 0.69, 0.01);
}

#[test]
fn bindings_take_the_graph_through_a_jump() {
    let mut game = Game::new("", &[]);

    game.stick(0.0, 1.0).step(30);
    let parameter = game.hero().animator.get("speed");
    let Some(Input::Float(speed)) = parameter else {
        panic!("expected a number, got {parameter:?}");
    };
    assert_below((speed - 4.0).abs(), 1e-3, "the error in the graph's speed");

    game.stick(0.0, 0.0).press(Button::Jump);
    let mut states = game.trace(120, |game| game.hero().animator.state().unwrap().to_owned());
    states.dedup();
    assert_eq!(states, ["Move", "Jump", "Fall", "Land", "Move"]);
}

#[test]
fn the_order_of_a_tick_decides_when_the_graph_sees_a_jump() {
    let in_jump_state_by_tick = |order| {
        let mut game = Game::new("", &[order]);
        game.press(Button::Jump);
        game.trace(3, |game| game.hero().animator.state() == Some("Jump"))
    };

    assert_eq!(in_jump_state_by_tick("order=AnimationFirst"), [false, true, true]);
    assert_eq!(in_jump_state_by_tick("order=PhysicsFirst"), [true, true, true]);
}

#[test]
fn a_landing_can_cause_a_hit_stop_and_shake_the_camera() {
    struct Observation {
        in_hit_stop: bool,
        position: Vec3,
        shake: [f32; 2],
    }
    let rules = r#"rules={
        "thud": (when: Land(character: "mannequin", full_speed: 1), then: [HitStop(duration: 0.1), Shake()]),
    }"#;
    let mut game = Game::new("", &["hero.position=(0, 1, 0)", rules]);

    let ticks = game.stick(1.0, 0.0).trace(60, |game| Observation {
        in_hit_stop: game.world.is_stopped(),
        position: game.position(),
        shake: Frame::new(&game.world).shake(1.0),
    });

    // For a tenth of a second the character is frozen, while the camera shakes.
    let frozen: Vec<_> = ticks.iter().filter(|tick| tick.in_hit_stop).collect();
    assert_eq!(frozen.len(), 6);
    for tick in &frozen {
        assert_eq!(tick.position, frozen[0].position);
        assert_ne!(tick.shake, [0.0; 2]);
    }

    // Afterwards the character runs on, and the shake ends.
    let last = &ticks[59];
    assert_above(last.position.x, frozen[0].position.x + 1.0, "the final x");
    assert_eq!(last.shake, [0.0; 2]);
}

#[test]
fn a_jump_that_pushes_against_the_edge_of_a_ledge_does_not_hang_there() {
    for centimetres in 110..145 {
        let height = centimetres as f32 / 100.0;
        let ledge = static_box("ledge", [10.0, height, 10.0], [0.0, height / 2.0, 7.0], [0.0; 3]);
        let mut game = Game::new(&ledge, &[]);

        game.stick(0.0, 1.0).step(20).press(Button::Jump).step(90);

        assert!(
            game.is_grounded(),
            "it is at {:?} by a ledge of {height} m",
            game.position()
        );
    }
}
