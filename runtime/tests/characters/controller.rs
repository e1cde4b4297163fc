use feelwright_runtime::{Button, Event};

use super::{Game, block, most, near};

#[test]
fn a_jump_has_its_height_and_its_rise_at_any_tick_rate() {
    for rate in [30, 60, 120] {
        let set = [
            "~controller.jump_height=2",
            "~controller.time_to_apex=0.4",
            &format!("tick_rate={rate}"),
        ];
        let heights = Game::new("", &set)
            .button(Button::Jump, true)
            .watch(rate, |it| it.at().y);
        near(most(heights.clone()), 2.0, 0.01);
        assert_eq!(heights[rate as usize * 2 / 5 - 1], most(heights.clone()), "{rate} Hz");
        near(heights[rate as usize - 1], 0.0, 1e-3);
    }
}

#[test]
fn early_release_cuts_a_jump_and_fall_gravity_shortens_it() {
    let jump = |held: u32, set: &[&str]| {
        let mut game = Game::new("", set);
        game.button(Button::Jump, true).wait(held).button(Button::Jump, false);
        let flight = game.watch(90, |it| (it.at().y, it.hero().grounded));
        (
            most(flight.iter().map(|it| it.0)),
            flight.iter().filter(|it| !it.1).count(),
        )
    };
    assert!(jump(3, &[]).0 < 0.7);
    near(jump(3, &["~controller.early_release=1"]).0, 1.1, 0.01);
    let [slow, fast] = ["~controller.fall_gravity=1", "~controller.fall_gravity=4"].map(|it| jump(23, &[it]).1);
    assert_eq!([slow, fast], [22, 11]);
}

#[test]
fn it_starts_stops_and_turns_in_the_times_that_are_set() {
    let mut game = Game::new(
        "",
        &[
            "~controller.time_to_top=0.5",
            "~controller.time_to_stop=0.25",
            "~controller.turn_rate=120",
        ],
    );
    near(game.stick(1.0, 0.0).wait(30).at().x, 1.0, 1e-3);
    near(game.hero().facing, 60.0, 1e-3);
    near(game.wait(30).at().x, 3.0, 1e-3);
    near(game.stick(0.0, 0.0).wait(60).at().x, 3.5, 1e-3);
    for (control, reach) in [("~controller.air_control=0", 0.0), ("~controller.air_control=0.5", 1.0)] {
        near(
            Game::new("", &[control])
                .button(Button::Jump, true)
                .stick(0.0, 0.0)
                .wait(1)
                .stick(1.0, 0.0)
                .wait(30)
                .at()
                .x,
            reach,
            1e-3,
        );
    }
}

#[test]
fn coyote_time_and_the_buffer_forgive_a_press_that_is_late_or_early() {
    let has_jumped = |game: &Game| game.0.events().iter().any(|it| matches!(it, Event::Jump(_)));
    for (late, jumps) in [(4, true), (8, false)] {
        let mut game = Game::new(
            &block("ledge", [2.0, 5.0, 2.0], [0.0, 2.5, 0.0], [0.0; 3]),
            &["~position=(0, 5, 0)"],
        );
        while game.stick(1.0, 0.0).wait(1).hero().grounded {}
        assert_eq!(
            has_jumped(game.wait(late).button(Button::Jump, true).wait(1)),
            jumps,
            "{late} ticks late"
        );
    }
    let falling = || Game::new("", &["~position=(0, 3, 0)"]);
    let fall = falling()
        .watch(90, |it| it.hero().grounded)
        .iter()
        .filter(|it| !**it)
        .count() as u32;
    for (early, jumps) in [(5, true), (10, false)] {
        assert_eq!(
            falling()
                .wait(fall - early)
                .button(Button::Jump, true)
                .watch(20, has_jumped)
                .contains(&true),
            jumps
        );
    }
}

#[test]
fn it_rides_a_lift_up_and_down_and_along() {
    let lift = r#""lift": (kind: Kinematic, shape: Box(size: (2.0, 0.2, 2.0)), position: (0.0, 0.1, 0.0))"#;
    for travel in ["(0, 3, 0)", "(3, 1, 0)"] {
        let lifts = format!(r#"lifts={{"lift": (body: "lift", travel: {travel}, duration: 3, pause: 0)}}"#);
        let ride = Game::new(lift, &["~position=(0, 0.2, 0)", &lifts]).watch(360, |it| {
            let platform = glam::Vec3::from(it.0.body("lift").unwrap().status.pose.position);
            assert!(
                it.hero().grounded && it.at().distance(platform + glam::Vec3::Y * 0.1) < 0.02,
                "tick {}",
                it.0.tick()
            );
            it.at().max_element()
        });
        near(most(ride), if travel == "(0, 3, 0)" { 3.2 } else { 3.0 }, 0.02);
    }
}

#[test]
fn it_stops_dead_in_an_acute_corner_and_walks_out_again() {
    for half_angle in [5.0, 15.0, 35.0] {
        let walls = [("left", half_angle), ("right", -half_angle)]
            .map(|(name, it)| block(name, [0.05, 3.0, 40.0], [0.0, 1.5, 8.0], [0.0, it, 0.0]));
        let mut game = Game::new(&walls.concat(), &[]);
        let path = game.stick(0.05, 1.0).wait(180).watch(120, Game::at);
        assert!(
            path.iter().all(|it| it.distance(path[0]) < 1e-4),
            "{half_angle}: {path:?}"
        );
        near(path[0].z, 8.0 - 0.335 / f32::to_radians(half_angle).sin(), 0.2);
        assert!(game.stick(0.0, -1.0).wait(60).at().z < path[0].z - 3.0);
    }
}

#[test]
fn it_walks_up_and_down_stairs_without_leaving_them_but_not_up_a_ledge() {
    let stair = |it: u8| {
        block(
            &it.to_string(),
            [4.0, 0.2, 9.0],
            [0.0, 0.1 + 0.2 * f32::from(it), 5.5 + 0.3 * f32::from(it)],
            [0.0; 3],
        )
    };
    for pace in [0.15, 1.0] {
        let mut game = Game::new(&(0..6).map(stair).collect::<String>(), &[]);
        for (way, ticks, height) in [(1.0, 75.0, 1.2), (-1.0, 100.0, 0.0)] {
            assert!(
                game.stick(0.0, way * pace)
                    .watch((ticks / pace) as u32, |it| it.hero().grounded)
                    .iter()
                    .all(|it| *it)
            );
            near(game.at().y, height, 1e-3);
        }
    }
    let stopped = Game::new(&block("ledge", [4.0, 0.4, 4.0], [0.0, 0.2, 3.0], [0.0; 3]), &[])
        .stick(0.0, 1.0)
        .wait(90)
        .at();
    assert!(stopped.y < 1e-3 && stopped.z < 0.7, "{stopped}");
}

#[test]
fn it_climbs_a_slope_and_stands_on_it_unless_that_is_too_steep() {
    let ramp = |degrees: f32| {
        Game::new(
            &block("ramp", [4.0, 0.1, 40.0], [0.0, -0.05, 2.0], [-degrees, 0.0, 0.0]),
            &[],
        )
    };
    let mut game = ramp(40.0);
    let stood = game.stick(0.0, 1.0).wait(90).stick(0.0, 0.0).wait(20).at();
    assert!(stood.y > 3.0 && game.wait(120).at().distance(stood) < 1e-3);
    assert!(
        game.stick(0.0, -1.0)
            .watch(90, |it| it.hero().grounded)
            .iter()
            .all(|it| *it)
    );
    assert!(most(ramp(60.0).stick(0.0, 1.0).watch(180, |it| it.at().y)) < 0.05);
}

#[test]
fn it_pushes_a_light_crate_and_not_a_heavy_one() {
    let pushed = |mass: f32| {
        let body =
            format!(r#""crate": (shape: Box(size: (0.8, 0.8, 0.8)), mass: Some({mass:?}), position: (0.0, 0.4, 1.5))"#);
        Game::new(&body, &[])
            .stick(0.0, 1.0)
            .wait(120)
            .0
            .body("crate")
            .unwrap()
            .status
            .pose
            .position[2]
            - 1.5
    };
    assert!(
        pushed(30.0) > 4.0 && pushed(3000.0) < 0.01,
        "{:?}",
        [30.0, 3000.0].map(pushed)
    );
}

#[test]
fn root_motion_carries_it_until_a_wall_is_in_the_way() {
    let rolled = |bodies: &str| Game::new(bodies, &[]).button(Button::Dodge, true).wait(120).at().z;
    near(rolled(""), 2.4, 0.15);
    near(
        rolled(&block("wall", [4.0, 3.0, 0.2], [0.0, 1.5, 1.1], [0.0; 3])),
        0.69,
        0.01,
    );
}

#[test]
fn bindings_take_its_graph_through_a_jump() {
    let mut game = Game::new("", &[]);
    game.stick(0.0, 1.0).wait(30);
    let speed = game.hero().animator.get("speed");
    assert!(
        matches!(speed, Some(feelwright_runtime::animation::Input::Float(it)) if (it - 4.0).abs() < 1e-3),
        "{speed:?}"
    );
    let mut states = game
        .stick(0.0, 0.0)
        .button(Button::Jump, true)
        .watch(120, |it| it.hero().animator.state().unwrap().to_owned());
    states.dedup();
    assert_eq!(states, ["Move", "Jump", "Fall", "Land", "Move"]);
}

#[test]
fn the_order_of_a_tick_decides_when_the_graph_hears_of_a_jump() {
    let first = |order| {
        Game::new("", &[order])
            .button(Button::Jump, true)
            .watch(3, |it| it.hero().animator.state() == Some("Jump"))
    };
    assert_eq!(
        [first("order=AnimationFirst"), first("order=PhysicsFirst")],
        [[false, true, true], [true; 3]]
    );
}

#[test]
fn a_landing_can_stop_time_and_shake_the_camera() {
    let rules = r#"rules={"thud": (when: Land(character: "mannequin", full_speed: 1), then: [HitStop(duration: 0.1), Shake()])}"#;
    let ticks = Game::new("", &["~position=(0, 1, 0)", rules])
        .stick(1.0, 0.0)
        .watch(60, |it| {
            (
                it.0.is_stopped(),
                it.at(),
                feelwright_runtime::Frame::new(&it.0).shake(1.0),
            )
        });
    let held: Vec<_> = ticks.iter().filter(|it| it.0).collect();
    assert!(held.len() == 6 && held.iter().all(|it| it.1 == held[0].1 && it.2 != [0.0; 2]));
    assert!(ticks[59].1.x > held[0].1.x + 1.0 && ticks[59].2 == [0.0; 2]);
}
