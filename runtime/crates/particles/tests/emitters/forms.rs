//! The poses of flat sprites and meshes, the paths of trails, and the arcs of blades.

use feelwright_math::{Quat, Vec3, vec3};
use feelwright_particles::{Instance, TrailPoint};

use crate::fixture::{NO_ROTATION, TICK, assert_near, effect, first_sprite, played, played_moving};

/// One particle that rises at 2 m/s.
const RISING: &str = "rate: 0, bursts: [(count: 1)], spread: 0, speed: (2, 2), lifetime: (9, 9)";

const BLADE: &str = "form: Blade, blade: (base_offset: (0, 0.5, 0), tip_offset: (0, 2, 0)), lifetime: (0.5, 0.5)";

fn first_rotation(instance: &Instance) -> Quat {
    instance
        .poses(0)
        .next()
        .expect("the emitter has no poses")
        .rotation
        .into()
}

fn first_trail(instance: &Instance, rewind_seconds: f32) -> Vec<TrailPoint> {
    let path = instance.trails(0).next().expect("the emitter has no trails");
    path.points_before(rewind_seconds).collect()
}

#[test]
fn a_flat_sprite_faces_along_the_emitters_axes_at_its_birth_or_the_worlds() {
    for (form, expected) in [
        ("Flat()", -Vec3::X),
        ("Flat(facing: (0, 0, 2), world_axes: true)", Vec3::Z),
    ] {
        let mut effect = effect(&format!("{RISING}, form: {form}, spin: (90, 90)"));
        effect.rotation = [0.0, 0.0, 90.0];
        let mut instance = played(&effect, 60, 10);

        // Turning the effect afterwards leaves it as it was.
        instance.jump_to([0.0; 3], NO_ROTATION);
        instance.step(TICK);

        assert_near(first_rotation(&instance).rotate(Vec3::Y).dot(expected), 1.0, 1e-5);
    }
}

#[test]
fn a_mesh_tumbles_at_its_spin_and_can_be_wound_back_a_tick() {
    let mut instance = played(&effect(&format!("{RISING}, form: Mesh, spin: (120, 120)")), 60, 30);
    let before = first_rotation(&instance);
    assert_near(before.w, 30_f32.to_radians().cos(), 1e-4);

    instance.step(TICK);

    let wound_back = Quat::from(instance.poses(0).next().unwrap().rotation_before(TICK));
    assert_near(wound_back.dot(before), 1.0, 1e-6);
}

#[test]
fn a_trail_covers_its_duration_at_any_tick_rate_and_between_ticks() {
    let effect = effect(&format!("{RISING}, trail: (duration: 0.25)"));

    for tick_rate in [30, 60, 144] {
        for rewind_seconds in [0.0, 0.7 / tick_rate as f32] {
            let points = first_trail(&played(&effect, tick_rate, tick_rate), rewind_seconds);

            let head_height = 2.0 * (1.0 - rewind_seconds);
            assert_eq!(points[0].along, 0.0);
            assert_eq!(points[points.len() - 1].along, 1.0);
            for point in points {
                assert_near(point.position[1], head_height - 0.5 * point.along, 1e-4);
            }
        }
    }
}

#[test]
fn each_trail_stays_with_its_own_particle_through_deaths_and_edits() {
    let fields = "rate: 200, spread: 180, lifetime: (0.1, 0.9)";
    let mut instance = played(&effect(fields), 60, 30);

    for edit in [
        "trail: (duration: 0.2)",
        "trail: (duration: 0.4), cap: 40",
        "trail: (duration: 0.4), space: Local",
    ] {
        instance.apply(&effect(&format!("{fields}, {edit}")));
        for _ in 0..20 {
            assert_eq!(instance.trails(0).count(), instance.sprites().count(), "with {edit}");
            for (path, sprite) in instance.trails(0).zip(instance.sprites()) {
                let head = path.points_before(0.0).next().unwrap().position;
                assert_near((Vec3::from(head) - sprite.position.into()).length(), 0.0, 1e-4);
            }
            instance.step(TICK);
        }
    }
}

#[test]
fn a_blade_leaves_a_round_arc_at_30_hz() {
    // The effect makes two turns a second about Z, which is 24° in a tick.
    let mut instance = Instance::new(&effect(BLADE));
    for tick in 1..=10_u8 {
        instance.move_to([0.0; 3], Quat::from_degrees([0.0, 0.0, 24.0 * f32::from(tick)]).into());
        instance.step(1.0 / 30.0);
    }

    assert_eq!(instance.tally().alive, 80);
    for (sprite, pose) in instance.sprites().zip(instance.poses(0)) {
        let angle = (240.0 - 720.0 * sprite.age).to_radians();
        let along_blade = vec3(-angle.sin(), angle.cos(), 0.0);
        assert_near((Vec3::from(sprite.position) - along_blade * 2.0).length(), 0.0, 5e-3);
        assert_near((Vec3::from(pose.tip_to_base) + along_blade * 1.5).length(), 0.0, 5e-3);
    }
}

#[test]
fn a_teleport_breaks_a_blades_arc() {
    let mut instance = played_moving(&effect(BLADE), 1.0, 5);
    instance.jump_to([50.0, 0.0, 0.0], NO_ROTATION);
    instance.step(TICK);

    let sections = instance.sprites().zip(instance.poses(0));
    let starts = sections.filter(|(_, pose)| pose.starts_arc);
    let start_positions: Vec<_> = starts.map(|(sprite, _)| sprite.position[0].round()).collect();
    assert_eq!(start_positions, [0.0, 50.0]);
}

#[test]
fn a_blade_with_a_small_cap_has_fewer_sections_and_drops_none() {
    let instance = played(&effect(&format!("{BLADE}, cap: 70")), 60, 120);

    assert_eq!(instance.tally().dropped, 0);
    assert!(instance.tally().alive >= 58, "{:?}", instance.tally());
    assert_near(first_sprite(&instance).size, 1.5, 1e-5);
}
