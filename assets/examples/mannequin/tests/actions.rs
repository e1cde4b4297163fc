//! Checks what the jump, the attack, the aim, the flinch and the roll each promise.

use glam::DVec3;

use super::{CLIPS, FIGURE, clip, frames, play, slide};
use crate::clips::Motion::{self, *};
use crate::pose::Pose;
use crate::skeleton::{Joint, Side, forearm_frame};
use crate::skin::{clearance, skin};
use crate::{attack, jump, roll};

fn first(motion: Motion) -> Pose {
    clip(motion).keys[0].1
}

fn last(motion: Motion) -> Pose {
    clip(motion).keys.last().unwrap().1
}

/// Relative to the root.
fn same(a: &Pose, b: &Pose) -> bool {
    let agree = |joint| a.rotations[joint].dot(b.rotations[joint]).abs() > 1.0 - 1e-12;
    (a.hips - a.root).abs_diff_eq(b.hips - b.root, 1e-9) && Joint::ALL.into_iter().all(agree)
}

#[test]
fn one_shots_start_and_end_on_the_loops_they_join() {
    for (from, motion, to) in [
        (Idle, Jump, Fall),
        (Fall, Land, Idle),
        (Idle, Attack, Idle),
        (Idle, Hit, Idle),
        (Idle, Roll, Idle),
    ] {
        assert!(
            same(&first(motion), &first(from)),
            "{motion:?} does not start on {from:?}"
        );
        assert!(same(&last(motion), &first(to)), "{motion:?} does not end on {to:?}");
    }
}

#[test]
fn no_joint_flips_between_keys() {
    for clip in &*CLIPS {
        for [(time, a), (_, b)] in clip.keys.array_windows() {
            for joint in Joint::ALL {
                let turn = a.rotations[joint].angle_between(b.rotations[joint]).to_degrees();
                assert!(turn < 30.0, "{}: {joint:?} turns {turn}° at {time} s", clip.name);
            }
        }
    }
}

#[test]
fn feet_stay_planted_around_a_jump_and_a_roll() {
    for (motion, span) in [
        (Jump, 0.0..=jump::LIFT_OFF),
        (Land, jump::TOUCHDOWN..=f64::MAX),
        (Roll, 0.0..=roll::DIVE),
        (Roll, roll::TOUCHDOWN..=f64::MAX),
    ] {
        for side in Side::BOTH {
            let mut stance = frames(motion, side);
            stance.retain(|frame| span.contains(&frame.time));
            let slide = slide(&stance, DVec3::ZERO);
            assert!(slide < 0.003, "{motion:?}, {side:?}: {slide} m");
        }
    }
}

#[test]
fn the_jump_crouches_and_leaves_the_height_to_the_game() {
    let rises = || clip(Jump).keys.iter().map(|(_, pose)| pose.hips.y - first(Idle).hips.y);
    assert!(rises().any(|rise| rise < -0.15));
    assert!(rises().all(|rise| rise < 0.06));
    assert!(play(clip(Fall)).all(|(_, pose)| clearance(&skin(&pose, &FIGURE.vertices)) > 0.03));
}

#[test]
fn the_punch_draws_back_then_strikes_straight_ahead() {
    let fists = || {
        clip(Attack)
            .keys
            .iter()
            .map(|(time, pose)| (*time, pose.position(Joint::Hand(Side::Right))))
    };
    let (time, fist) = fists().max_by(|a, b| a.1.z.total_cmp(&b.1.z)).unwrap();
    assert_eq!(time, attack::STRIKE);
    assert!(fist.z > 0.7 && fist.x.abs() < 0.15 && fist.y > 1.2, "{fist}");
    assert!(fists().any(|(time, fist)| time < attack::STRIKE && fist.z < 0.0));
}

#[test]
fn the_aim_holds_both_hands_along_z() {
    for (_, pose) in play(clip(Aim)) {
        let [left, right] = Side::BOTH.map(|side| pose.position(Joint::Hand(side)));
        assert!(
            left.distance(right) < 0.1 && right.z > 0.45 && right.y > 1.4,
            "{left}, {right}"
        );
        let fingers = Side::Right.point(forearm_frame() * DVec3::NEG_Y);
        assert!((pose.orientation(Joint::Hand(Side::Right)) * fingers).abs_diff_eq(DVec3::Z, 0.001));
    }
}

#[test]
fn the_flinch_throws_the_head_back_over_still_hips() {
    let (standing, keys) = (first(Idle), &clip(Hit).keys);
    assert!(
        keys.iter()
            .any(|(_, pose)| pose.position(Joint::Head).z < standing.position(Joint::Head).z - 0.12)
    );
    for (_, pose) in keys {
        assert_eq!(
            (pose.hips, pose.rotations[Joint::Hips]),
            (standing.hips, standing.rotations[Joint::Hips])
        );
    }
}

#[test]
fn only_the_roll_moves_the_root() {
    for clip in CLIPS.iter().filter(|clip| clip.name != "Roll") {
        assert!(
            clip.keys.iter().all(|(_, pose)| pose.root == DVec3::ZERO),
            "{}",
            clip.name
        );
    }
    assert_eq!(first(Roll).root, DVec3::ZERO);
    assert!(last(Roll).root.abs_diff_eq(DVec3::Z * 2.4, 1e-9));
    for [(_, a), (_, b)] in clip(Roll).keys.array_windows() {
        assert!(b.root.z >= a.root.z && b.root.with_z(0.0) == DVec3::ZERO);
    }
}

#[test]
fn the_roll_turns_over_close_to_the_ground() {
    let poses = || clip(Roll).keys.iter().map(|(_, pose)| pose);
    assert!(poses().any(|pose| (pose.orientation(Joint::Hips) * DVec3::Y).y < -0.99));
    assert!(poses().all(|pose| clearance(&skin(pose, &FIGURE.vertices)) < 0.1));
}
