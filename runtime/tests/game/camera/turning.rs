//! The player's orbit, and recentring.

use feelwright_runtime::commands::{OrbitCamera, PlaceCharacter};

use super::*;
use crate::common::assert_near;

#[test]
fn an_orbit_takes_its_ease_time_and_keeps_to_the_pitch_limits() {
    for rate in TICK_RATES {
        let mut world = start(
            rate,
            "yaw: 0, pitch: 10, orbit: (ease_time: 0.2, min_pitch: -5, max_pitch: 40)",
            "",
        );
        order(&mut world, OrbitCamera::new(100.0, 90.0));
        wait(&mut world, 0.2);
        assert_near(view(&world).yaw, 95.0, 0.01);
        wait(&mut world, 1.0);
        assert_near(pitch(&world), 40.0, 0.01);

        order(&mut world, OrbitCamera::new(0.0, -90.0));
        wait(&mut world, 1.0);
        assert_near(pitch(&world), -5.0, 0.01);
    }
}

#[test]
fn whole_turns_are_smooth_between_ticks() {
    let mut world = start(60, "yaw: 0, orbit: (ease_time: 0)", "");
    for tick in 0..60 {
        order(&mut world, OrbitCamera::new(17.0, 0.0));
        world.step();

        let expected = Quat::from_rotation_y(((tick as f32 + 0.5) * 17.0).to_radians()) * Vec3::X;
        let right = Quat::from_array(world.camera(0.5).unwrap().rotation) * Vec3::X;
        assert_at(right, expected.into(), 1e-4);
    }
}

#[test]
fn a_fixed_camera_ignores_the_player() {
    for camera in ["side_view: true", "orbit: (enabled: false)"] {
        let mut world = start(60, camera, "");
        let rotation = view(&world).rotation;
        order(&mut world, OrbitCamera::new(40.0, 20.0));
        wait(&mut world, 0.5);
        assert_eq!(view(&world).rotation, rotation, "{camera}");
    }
}

const RECENTRES: &str = "pitch: 10, orbit: (ease_time: 0), recentring: (enabled: true, delay: 0.5, ease_time: 1)";

#[test]
fn recentring_waits_for_its_delay_and_then_swings_behind_the_character() {
    for rate in TICK_RATES {
        let mut world = start(rate, RECENTRES, "");
        order(&mut world, PlaceCharacter::new("hero", [0.0; 3], 90.0));
        assert_near(view(&world).yaw, -90.0, 1e-3);

        order(&mut world, OrbitCamera::new(100.0, 20.0));
        wait(&mut world, 0.5);
        assert_near(view(&world).yaw, 10.0, 1e-2);

        wait(&mut world, 1.0);
        assert_near(view(&world).yaw, -85.0, 0.02);
        assert_near(pitch(&world), 11.0, 0.02);
    }
}

#[test]
fn a_character_can_run_towards_a_camera_that_recentres() {
    let mut world = start(60, RECENTRES, "");
    order(&mut world, OrbitCamera::new(170.0, 0.0));
    steer(&mut world, [0.0, 1.0]);
    wait(&mut world, 3.0);

    assert_near(view(&world).yaw, -10.0, 1e-2);
}
