//! Shakes that have a direction or a rotation.

use feelwright_runtime::commands::Shake;
use feelwright_runtime::{CommandErrorKind, Frame};

use super::*;
use crate::common::{assert_above, assert_mentions, assert_near};
use crate::fixture::{assert_replays, refusal};

/// A shake that is at its first crest after 0.1 s, with 81% of its size left.
fn slow_shake(size: f32) -> Shake {
    let mut shake = Shake::new(size, 1.0);
    shake.frequency = 2.5;
    shake
}

#[test]
fn a_directed_shake_moves_the_eye_along_its_direction_and_dies_away() {
    for rate in TICK_RATES {
        let mut world = start(rate, "yaw: 0, pitch: 0, lag: 0", "");
        let offset = eye(&world) - feet(&world);
        let mut shake = slow_shake(0.5);
        shake.direction = Some([-3.0, 0.0, 4.0]);
        order(&mut world, shake);

        wait(&mut world, 0.1);
        assert_at(
            eye(&world) - feet(&world) - offset,
            [-0.6 * 0.405, 0.0, 0.8 * 0.405],
            1e-4,
        );
        assert_near(Frame::new(&world).shake(1.0)[0], -0.6 * 0.405, 1e-4);

        wait(&mut world, 1.0);
        assert_at(eye(&world) - feet(&world), offset.into(), 1e-5);
        assert_replays(&world, &world.settings().clone());
    }
}

#[test]
fn a_rotation_turns_the_view_and_not_the_steering() {
    for rate in TICK_RATES {
        let mut world = start(rate, "yaw: 30, pitch: 10", "");
        let mut shake = slow_shake(0.0);
        shake.rotation = [4.0, 0.0, 0.0];
        order(&mut world, shake);
        wait(&mut world, 0.1);

        assert_near(pitch(&world), 10.0 - 0.81 * 4.0, 1e-3);
        assert_eq!(view(&world).yaw, 30.0);
    }
}

#[test]
fn a_plain_shake_is_in_the_view_as_it_is_in_the_frame() {
    let mut world = start(60, "yaw: 0, pitch: 0, lag: 0", "");
    let offset = eye(&world) - feet(&world);
    order(&mut world, slow_shake(0.5));
    wait(&mut world, 0.1);

    let [right, up] = Frame::new(&world).shake(1.0);
    assert_near(up, 0.405, 1e-4);
    assert_at(eye(&world) - feet(&world) - offset, [right, up, 0.0], 1e-4);
}

#[test]
fn a_rule_shakes_the_way_that_its_character_faces_and_adds_nothing_to_the_hash() {
    let jump_with = |action: &str| {
        let rule = format!(r#"rules: {{"kick": (when: Jump(character: "hero"), then: [{action}])}}"#);
        let mut world = World::new(&try_level("", "", &rule).unwrap());
        hold_jump(&mut world);
        wait(&mut world, 0.1);
        world
    };
    let shaken = jump_with("DirectedShake(size: 0.5, frequency: 2.5, duration: 1, rotation: (0, 0, 3))");
    let steady = jump_with("");

    let offset = eye(&shaken) - eye(&steady);
    assert_above(offset.z, 0.3, "the shake");
    assert_at(offset, [0.0, 0.0, offset.z], 1e-5);
    assert_at(forward(&shaken), forward(&steady).into(), 1e-5);
    assert_ne!(view(&shaken).rotation, view(&steady).rotation);
    assert_eq!(shaken.hash(), steady.hash());
}

#[test]
fn a_direction_with_no_length_is_refused() {
    let mut shake = slow_shake(0.5);
    shake.direction = Some([0.0; 3]);
    let (kind, message) = refusal(&mut start(60, "", ""), shake);
    assert_eq!(kind, CommandErrorKind::InvalidValue);
    assert_mentions(message, "no length");

    let rule = r#"rules: {"kick": (when: Jump(character: "hero"), then: [DirectedShake(direction: (0, 0, 0))])}"#;
    assert_mentions(try_level("", "", rule).unwrap_err(), "no length");
}
