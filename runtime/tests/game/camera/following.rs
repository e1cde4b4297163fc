//! Framing, damping, the dead zone, look-ahead and the held height.

use feelwright_runtime::commands::{Launch, PlaceCharacter};

use super::*;
use crate::common::{assert_above, assert_below, assert_near};
use crate::fixture::set;

#[test]
fn the_eye_is_where_the_framing_says() {
    let world = start(
        60,
        "distance: 10, height: 2, shoulder: 0.5, yaw: 90, pitch: 30, field_of_view: 50",
        "",
    );

    // At a yaw of 90 the camera looks along -X, and its right is -Z.
    assert_at(eye(&world) - feet(&world), [8.660, 7.0, -0.5], 1e-3);
    assert_at(target(&world) - feet(&world), [0.0, 2.0, -0.5], 1e-3);
    assert_eq!(view(&world).field_of_view, 50.0);

    let [x, z] = view(&world).stick_in_world([0.6, 0.8]);
    assert_at(Vec3::new(x, 0.0, z), [-0.8, 0.0, -0.6], 1e-5);
}

#[test]
fn a_top_down_camera_has_minus_z_at_the_top_of_its_picture() {
    let world = start(60, "distance: 10, height: 0, yaw: 0, pitch: 90", "");

    assert_at(eye(&world) - feet(&world), [0.0, 10.0, 0.0], 1e-3);
    assert_at(
        Quat::from_array(view(&world).rotation) * Vec3::Y,
        [0.0, 0.0, -1.0],
        1e-5,
    );
}

#[test]
fn each_axis_trails_by_its_speed_times_its_lag() {
    for rate in TICK_RATES {
        let mut world = start(rate, "yaw: 0, height: 1, lag: 0.1, depth_lag: 0.3, vertical_lag: 0", "");
        steer(&mut world, [0.6, -0.8]);
        wait(&mut world, 3.0);
        assert_at(target(&world) - feet(&world), [-2.4 * 0.1, 1.0, 3.2 * 0.3], 2e-3);

        hold_jump(&mut world);
        wait(&mut world, 0.3);
        assert_above(feet(&world).y, 0.9, "the jump");
        assert_near(target(&world).y - feet(&world).y, 1.0, 1e-3);
    }
}

#[test]
fn with_no_lag_the_view_keeps_to_the_drawn_character_between_ticks() {
    let mut world = start(30, "lag: 0", "");
    let offset = eye(&world) - feet(&world);
    steer(&mut world, [1.0, 0.0]);
    wait(&mut world, 1.0);

    for blend in [0.0, 0.3, 1.0] {
        let drawn = Vec3::from(world.character("hero").unwrap().placement(blend)[3]);
        assert_at(
            Vec3::from(world.camera(blend).unwrap().eye) - drawn,
            offset.into(),
            1e-4,
        );
    }
}

#[test]
fn the_camera_glides_over_a_step_with_the_drawn_character() {
    let step = r#""step": (kind: Static, shape: Box(size: (20, 0.3, 4)), position: (11, 0.15, 0))"#;
    let mut world = start(60, "lag: 0, height: 0", step);
    set(&mut world, "characters.hero.controller.step_smoothing", "0.3");
    steer(&mut world, [1.0, 0.0]);

    let mut most_below_capsule = 0.0_f32;
    watch(&mut world, 1.0, |world| {
        assert_at(target(world), feet(world).into(), 1e-4);
        let capsule_height = world.character("hero").unwrap().position[1];
        most_below_capsule = most_below_capsule.max(capsule_height - target(world).y);
    });
    assert_above(most_below_capsule, 0.1, "the glide");
}

#[test]
fn the_camera_is_still_until_the_character_reaches_the_edge_of_the_dead_zone() {
    for rate in TICK_RATES {
        let mut world = start(rate, "yaw: 0, lag: 0, dead_zone: (3, 0, 0)", "");
        steer(&mut world, [1.0, 0.0]);
        watch(&mut world, 1.0, |world| {
            assert_near(target(world).x, (feet(world).x - 1.5).max(0.0), 1e-3)
        });

        let reached = target(&world).x;
        steer(&mut world, [-1.0, 0.0]);
        wait(&mut world, 0.6);
        assert_below(feet(&world).x, reached, "the character");
        assert_near(target(&world).x, reached, 0.15);
    }
}

#[test]
fn look_ahead_leads_by_its_time_up_to_its_limit() {
    for rate in TICK_RATES {
        for (limit, lead) in [(5.0, 2.0), (1.5, 1.5)] {
            let camera = format!("lag: 0, look_ahead: (time: 0.5, max_distance: {limit}, ease_time: 1)");
            let mut world = start(rate, &camera, "");
            steer(&mut world, [1.0, 0.0]);

            wait(&mut world, 1.0);
            assert_near(target(&world).x - feet(&world).x, 0.95 * lead, 0.01);
            wait(&mut world, 2.0);
            assert_near(target(&world).x - feet(&world).x, lead, 0.002);

            steer(&mut world, [0.0, 0.0]);
            wait(&mut world, 3.0);
            assert_near(target(&world).x, feet(&world).x, 0.002);
        }
    }
}

const HOLDS: &str = "height: 0, lag: 0, hold_height: (enabled: true, max_rise: 2, max_fall: 0.5, ease_time: 0.4)";

#[test]
fn the_height_is_held_through_a_jump_and_made_up_after_landing_on_a_ledge() {
    let ledge = r#""ledge": (kind: Static, shape: Box(size: (20, 0.8, 4)), position: (11.5, 0.4, 0))"#;
    for rate in TICK_RATES {
        let mut world = start(rate, HOLDS, ledge);
        wait(&mut world, 0.1);
        let level = target(&world).y;
        steer(&mut world, [1.0, 0.0]);
        hold_jump(&mut world);
        world.step();

        while !world.character("hero").unwrap().grounded {
            assert_near(target(&world).y, level, 1e-4);
            world.step();
        }
        assert_near(feet(&world).y, 0.8, 0.02);

        // The tick of the landing has begun the ease.
        let rest_of_ease = 0.4 - world.settings().tick_seconds();
        wait(&mut world, rest_of_ease);
        assert_near(feet(&world).y - target(&world).y, 0.05 * 0.8, 0.003);
    }
}

#[test]
fn a_long_climb_and_a_long_fall_are_followed() {
    for rate in TICK_RATES {
        let mut world = start(rate, HOLDS, "");
        order(&mut world, Launch::new("hero", [0.0, 20.0, 0.0]));
        wait(&mut world, 0.5);
        assert_near(feet(&world).y - target(&world).y, 2.0, 1e-3);

        order(&mut world, PlaceCharacter::new("hero", [0.0, 50.0, 0.0], 0.0));
        wait(&mut world, 1.0);
        assert_near(target(&world).y - feet(&world).y, 0.5, 1e-3);
    }
}
