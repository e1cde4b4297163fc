//! Spring bones, on a tail of three bones.

use feelwright_runtime::commands::{HostMove, PlaceCharacter};
use feelwright_runtime::{Command, HostMotion, World};
use glam::Vec3;

use crate::common::{assert_above, assert_below, assert_near, max, step, world_after};
use crate::fixture::{assert_replays, order};
use crate::stage::{FLOOR, TAIL_BONE, bone, on_floor, steer, try_stage};

fn tail(fields: &str) -> String {
    format!(r#"spring_bones: {{"tail": (bone: "tail_0", {fields})}},"#)
}

/// Where the tail's last joint is, from its first.
fn tail_vector(world: &World) -> Vec3 {
    bone(world, "tail_2") - bone(world, "tail_0")
}

fn host_move(world: &mut World, position: [f32; 3]) {
    order(
        world,
        HostMove::new("hero", HostMotion::new(position, 0.0, [0.0; 3], true)),
    );
    world.step();
}

/// The tail 30 times a second, while the hero is swayed from side to side.
fn swayed_tail(tick_rate: u32) -> Vec<Vec3> {
    let settings = try_stage(FLOOR, &tail(""), &format!("tick_rate: {tick_rate}")).unwrap();
    let mut world = World::new(&settings);
    let mut samples = Vec::new();
    for tick in 1..=3 * tick_rate {
        let seconds = tick as f32 / tick_rate as f32;
        host_move(&mut world, [0.3 * (1.0 - (6.0 * seconds).cos()), 0.0, 0.0]);
        if tick % (tick_rate / 30) == 0 {
            samples.push(tail_vector(&world));
        }
    }
    samples
}

#[test]
fn a_tail_sags_by_what_its_spring_gives() {
    // At rest, the spring's ω²·d and gravity pull along the bone together.
    let animated = tail_vector(&World::new(&on_floor(""))) / 2.0;
    let pull = animated * (2.0 * std::f32::consts::TAU).powi(2) - Vec3::Y * 9.81;
    let expected = pull.normalize() * 2.0 * TAIL_BONE;
    let hanging = tail_vector(&World::new(&on_floor(&tail(""))));
    assert_below(
        hanging.distance(expected),
        0.002,
        "the tail's distance from its balance",
    );
}

#[test]
fn a_tail_swings_alike_at_any_tick_rate() {
    let usual = swayed_tail(60);
    assert_above(max(usual.iter().map(|tail| tail.x.abs())), 0.1, "the swing");
    for tick_rate in [30, 120] {
        let other = swayed_tail(tick_rate);
        let difference = max(usual.iter().zip(other).map(|(one, other)| one.distance(other)));
        println!("{tick_rate} Hz: {difference} m");
        assert_below(difference, 0.005, &format!("the difference at {tick_rate} Hz"));
    }
}

#[test]
fn a_tail_keeps_its_length_and_its_angle_at_the_extremes() {
    for fields in [
        "frequency: 0, damping: 0, drag: 0",
        "frequency: 20, damping: 0, drag: 1000",
    ] {
        let mut world = World::new(&on_floor(&tail(&format!("{fields}, max_angle: 30"))));
        let mut plain = World::new(&on_floor(""));
        for tick in 0..200 {
            for each in [&mut world, &mut plain] {
                steer(each, [if tick / 20 % 2 == 0 { 1.0 } else { -1.0 }, 0.0]);
                each.step();
            }
            assert_near(bone(&world, "tail_1").distance(bone(&world, "tail_2")), TAIL_BONE, 1e-4);
            let angle = tail_vector(&world).angle_between(tail_vector(&plain));
            assert_below(angle.to_degrees(), 30.1, "the tail's angle");
        }
    }
}

#[test]
fn a_teleport_does_not_whip_a_tail() {
    let mut world = world_after(60, &on_floor(&tail("")));
    let hanging = tail_vector(&world);

    order(&mut world, PlaceCharacter::new("hero", [0.5, 0.01, 0.0], 0.0));
    for tick in 0..40 {
        assert_below(tail_vector(&world).distance(hanging), 0.02, "the tail's move");
        host_move(&mut world, [if tick < 20 { 0.5 } else { 80.0 }, 0.01, 0.0]);
    }
}

#[test]
fn a_tail_is_kept_out_of_a_collider() {
    let rail = r#"spring_colliders: {"rail": (radius: 0.2, start: (-2, 0.65, -0.45), end: (2, 0.65, -0.45))},"#;
    let least_distance = |colliders: &str| {
        let mut world = World::new(&on_floor(&(tail("frequency: 0.5") + colliders)));
        let mut least = f32::MAX;
        for tick in 0..120 {
            let height = 0.2 * (1.0 - (tick as f32 * 0.15).cos());
            host_move(&mut world, [0.0, height, 0.0]);
            for name in ["tail_1", "tail_2"] {
                let from_axis = bone(&world, name) - Vec3::new(0.0, 0.65 + height, -0.45);
                least = least.min(from_axis.with_x(0.0).length());
            }
        }
        least
    };
    assert_below(least_distance(""), 0.2, "the distance from where no collider is");
    assert_near(least_distance(rail), 0.22, 0.003);
}

#[test]
fn a_tail_hangs_down_from_a_ragdoll_and_replays() {
    let settings = on_floor(&tail("frequency: 0, drag: 4, max_angle: 180"));
    let mut world = World::recording(&settings);
    steer(&mut world, [0.0, 1.0]);
    step(&mut world, 30);
    let character = "hero".to_owned();
    order(&mut world, Command::SetLimp { character, limp: true });
    step(&mut world, 170);
    assert_below(tail_vector(&world).y, -0.39, "the tail's height");

    step(&mut world, 60);
    assert!(!world.character("hero").unwrap().limp);
    assert_replays(&world, &settings);
}

#[test]
fn a_tick_with_every_modifier_allocates_nothing() {
    let others = r#"foot_ik: (enabled: true), look_at: {"look": (target: Bone(bone: "hand_l"))},
        two_bone_ik: {"arm": (bone: "hand_r", target: Point(position: (0, 1, 1)))}, spring_colliders: {"all": ()}"#;
    let mut world = World::new(&on_floor(&(tail("") + others)));
    steer(&mut world, [0.0, 1.0]);
    step(&mut world, 120);
    assert_eq!(allocation_counter::measure(|| step(&mut world, 60)).count_total, 0);
}
