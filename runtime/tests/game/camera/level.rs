//! Walls, bounds and zones.

use feelwright_runtime::commands::{OrbitCamera, PlaceCharacter, SpawnCharacter};

use super::*;
use crate::common::{assert_above, assert_below, assert_mentions, assert_near};
use crate::fixture::set;

/// Its near face is at Z = 3.
const WALL: &str = r#""wall": (kind: Static, shape: Box(size: (4, 8, 1)), position: (0, 4, 3.5))"#;
const COLLIDES: &str = "yaw: 0, pitch: 0, lag: 0, collision: (enabled: true, radius: 0.2, ease_time: 0.5)";

#[test]
fn the_camera_keeps_its_radius_from_a_wall_and_eases_back_out() {
    for rate in TICK_RATES {
        let mut world = start(rate, COLLIDES, WALL);
        assert_near(eye(&world).z, 2.8, 0.01);

        // Backing up to the wall never takes the eye through it.
        steer(&mut world, [0.0, 1.0]);
        watch(&mut world, 1.0, |world| assert_near(eye(world).z, 2.8, 0.01));
        steer(&mut world, [0.0, 0.0]);
        wait(&mut world, 0.5);

        let pulled_in = 7.0 - view(&world).distance;
        order(&mut world, Command::Remove { body: "wall".into() });
        wait(&mut world, 0.5);
        assert_near(7.0 - view(&world).distance, 0.05 * pulled_in, 0.01);
    }
}

#[test]
fn the_camera_stays_above_the_floor_when_it_looks_up() {
    let mut world = start(60, COLLIDES, "");
    order(&mut world, OrbitCamera::new(0.0, -20.0));
    wait(&mut world, 1.0);

    assert_near(eye(&world).y, 0.2, 0.01);
}

#[test]
fn the_camera_passes_through_what_is_not_the_level() {
    let bodies = r#"
        "crate": (shape: Box(size: (2, 2, 1)), position: (0, 1, 2)),
        "sensor": (kind: Static, sensor: true, shape: Box(size: (2, 4, 0.5)), position: (0, 2, 3)),
        "shelf": (kind: Static, one_way: true, shape: Box(size: (2, 0.2, 0.5)), position: (0, 1.1, 6)),
        "railing": (kind: Static, layer: "thin", shape: Box(size: (2, 4, 0.1)), position: (0, 2, 4)),"#;
    let camera = r#"yaw: 0, pitch: 0, collision: (enabled: true, mask: Except(layers: ["thin"]))"#;
    let mut world = World::new(&try_level(camera, bodies, r#"layers: {"thin": ()}"#).unwrap());
    order(&mut world, SpawnCharacter::new("other", "grunt", [0.0, 0.0, 5.0], 0.0));
    wait(&mut world, 0.2);

    assert_eq!(view(&world).distance, 7.0);
}

#[test]
fn the_camera_stays_under_a_ceiling_that_the_character_crouches_beneath() {
    let ceiling = r#""ceiling": (kind: Static, shape: Box(size: (20, 1, 20)), position: (11, 1.5, 0))"#;
    let mut world = start(60, "pitch: 20, collision: (enabled: true, radius: 0.2)", ceiling);
    set(
        &mut world,
        "characters.hero.controller.crouch",
        "(enabled: true, height: 0.9)",
    );
    let hero = world.character("hero").unwrap().handle;
    world.press(hero, "Special", true).unwrap();
    steer(&mut world, [1.0, 0.0]);
    wait(&mut world, 3.0);

    assert_above(feet(&world).x, 3.0, "the character");
    assert_near(eye(&world).y, 0.8, 0.01);
}

#[test]
fn the_target_stays_in_bounds_even_with_unequal_lags() {
    let camera = "yaw: 45, lag: 0.05, depth_lag: 0.5, bounds: (enabled: true, min: (-3, 0, 0), max: (3, 5, 0))";
    for rate in TICK_RATES {
        let mut world = start(rate, camera, "");
        steer(&mut world, [1.0, 0.0]);
        watch(&mut world, 6.0, |world| {
            assert_below(target(world).x, 3.001, "the target");
            assert_near(target(world).z, 0.0, 1e-3);
        });
        assert_near(target(&world).x, 3.0, 0.01);
    }
}

/// Walks until the hero has just crossed X = 1 in the stick's direction.
fn cross_into_or_out_of_zone(world: &mut World, stick: f32) {
    steer(world, [stick, 0.0]);
    while (feet(world).x - 1.0) * stick < 0.0 {
        world.step();
    }
}

/// A camera with a zone that begins at X = 1, allowing for the tolerance at its edge.
fn with_zone(fields: &str) -> String {
    format!(r#"yaw: -170, distance: 6, zones: {{"far": (position: (21.02, 2, 0), size: (40, 4, 10), {fields})}}"#)
}

#[test]
fn a_zone_blends_in_and_out_over_its_time_by_the_shorter_way_round() {
    for rate in TICK_RATES {
        let mut world = start(
            rate,
            &with_zone("blend_time: 1, distance: 10, yaw: 150, field_of_view: 60"),
            "",
        );
        let rest_of_half = 0.5 - world.settings().tick_seconds();

        cross_into_or_out_of_zone(&mut world, 1.0);
        wait(&mut world, rest_of_half);
        assert_near(view(&world).distance, 8.0, 1e-3);
        assert_near(view(&world).yaw, 170.0, 1e-2);

        // The player cannot turn the camera there.
        order(&mut world, OrbitCamera::new(30.0, 0.0));
        wait(&mut world, 0.5);
        assert_near(view(&world).field_of_view, 60.0, 1e-3);
        assert_near(view(&world).yaw, 150.0, 1e-2);

        cross_into_or_out_of_zone(&mut world, -1.0);
        wait(&mut world, rest_of_half);
        assert_near(view(&world).distance, 8.0, 1e-3);
        wait(&mut world, 0.5);
        assert_near(view(&world).distance, 6.0, 1e-3);
        assert_near(view(&world).yaw, -170.0, 1e-2);
    }
}

#[test]
fn a_zone_with_no_blend_time_cuts_to_its_own_bounds() {
    let room = "blend_time: 0, bounds: (enabled: true, min: (9, 2, 0), max: (9, 2, 0))";
    let mut world = start(60, &with_zone(room), "");
    let cuts = view(&world).cuts;

    cross_into_or_out_of_zone(&mut world, 1.0);

    assert_eq!(view(&world).cuts, cuts + 1);
    assert_eq!(world.camera(0.0).unwrap().eye, view(&world).eye);
    watch(&mut world, 1.0, |world| assert_at(target(world), [9.0, 2.0, 0.0], 1e-3));
}

#[test]
fn the_later_of_two_zones_wins_and_a_teleport_does_not_wait_for_the_blend() {
    let camera = r#"zones: {
        "hall": (position: (20, 0, 0), size: (20, 4, 4), distance: 12, field_of_view: 50),
        "nook": (position: (20, 0, 0), size: (2, 4, 4), distance: 3),
    }"#;
    let mut world = start(60, camera, "");
    order(&mut world, PlaceCharacter::new("hero", [20.0, 0.0, 0.0], 0.0));
    assert_eq!(view(&world).distance, 3.0);
    assert_eq!(view(&world).field_of_view, 50.0);

    // An edit can take away the zones that the character is in.
    world.apply(&try_level("distance: 20", "", "").unwrap());
    world.step();
    assert_above(view(&world).distance, 19.9, "the distance");
}

#[test]
fn a_mistake_in_the_camera_is_named() {
    for (camera, cause) in [
        (r#"character: "herro""#, "`hero`"),
        (r#"collision: (mask: Only(layers: ["walls"]))"#, "`walls`"),
        ("orbit: (min_pitch: 50, max_pitch: 10)", "above the `max_pitch`"),
        ("bounds: (enabled: true, min: (0, 30, 0))", "along Y"),
        (r#"zones: {"a": (bounds: (enabled: true, min: (30, 0, 0)))}"#, "along X"),
    ] {
        assert_mentions(try_level(camera, "", "").unwrap_err(), cause);
    }
}
