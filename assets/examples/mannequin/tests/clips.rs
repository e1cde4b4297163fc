//! Checks what every clip must satisfy: it is documented, it stays above the ground, and it moves smoothly.

use glam::DVec3;

use super::{CLIPS, clip, figure_clearance, play};
use crate::clips::ClipId::*;
use crate::clips::PoseKey;
use crate::posing::pose::Pose;
use crate::skeleton::Joint;

/// Asserts that two poses are the same relative to their roots.
#[track_caller]
fn assert_same_pose(got: &Pose, expected: &Pose, context: &str) {
    let got_hips = got.hips - got.root;
    let expected_hips = expected.hips - expected.root;
    assert!(
        got_hips.abs_diff_eq(expected_hips, 1e-9),
        "{context}: the hips are at {got_hips}, not {expected_hips}"
    );

    for joint in Joint::ALL {
        // A quaternion and its negation are the same rotation.
        let dot = got.rotations[joint].dot(expected.rotations[joint]).abs();
        assert!(
            dot > 1.0 - 1e-12,
            "{context}: {joint:?} differs, with a dot product of {dot}"
        );
    }
}

#[test]
fn the_clips_have_their_documented_names_and_durations() {
    // A row of the table in the library's documentation starts with a name in backticks, and then a duration.
    let rows: Vec<_> = include_str!("../../../src/lib.rs")
        .lines()
        .filter_map(|line| line.strip_prefix("/// | `"))
        .filter(|row| !row.contains(".wav`"))
        .collect();

    assert_eq!(rows.len(), CLIPS.len());
    for (row, clip) in rows.iter().zip(&*CLIPS) {
        let cells: Vec<_> = row.split(['`', '|']).map(str::trim).collect();
        assert_eq!(cells[0], clip.name);
        assert_eq!(cells[2], format!("{} s", clip.duration()), "{}", clip.name);
    }
}

#[test]
fn no_part_of_the_body_sinks() {
    for clip in &*CLIPS {
        for PoseKey { time, pose } in play(clip) {
            let clearance = figure_clearance(&pose);
            assert!(clearance > -0.002, "{} at {time} s: {clearance} m", clip.name);
        }
    }
}

#[test]
fn cycles_loop_without_a_seam_or_a_snap() {
    // Each limit is the most that a joint's turn may differ from one interval between keys to the next, in degrees.
    for (id, limit) in [
        (Idle, 0.1),
        (Walk, 2.0),
        (Run, 4.0),
        (StrafeLeft, 2.0),
        (StrafeRight, 2.0),
        (Backpedal, 2.0),
        (Fall, 0.1),
        (Aim, 0.1),
        (Sprint, 4.0),
        (RunLeft, 4.0),
        (RunRight, 4.0),
        (RunBack, 4.0),
        (CrouchIdle, 0.1),
        (CrouchWalk, 2.0),
        (Dash, 0.1),
        (WallSlide, 0.1),
        (LedgeHang, 0.1),
        (PoundDive, 0.1),
    ] {
        let mut poses: Vec<_> = clip(id).poses().collect();
        let first = poses[0];
        let last = poses[poses.len() - 1];
        assert_eq!(clip(id).keys[0].time, 0.0, "{id:?}");
        assert_eq!(first.hips, last.hips, "{id:?}");
        assert_eq!(first.rotations.0, last.rotations.0, "{id:?}");

        // Run one key into the next cycle, so that the seam is checked like any other key.
        poses.push(poses[1]);
        for (key, window) in poses.array_windows::<3>().enumerate() {
            for joint in Joint::ALL {
                let [before, at, after] = window.map(|pose| pose.rotations[joint]);
                let turn_in = before.inverse() * at;
                let turn_out = at.inverse() * after;
                let jolt = turn_in.angle_between(turn_out).to_degrees();
                assert!(jolt < limit, "{id:?}: {joint:?} jolts {jolt}° after key {key}");
            }
        }
    }
}

#[test]
fn one_shots_start_and_end_on_the_loops_they_join() {
    for [from, one_shot, to] in [
        [Idle, Jump, Fall],
        [Fall, Land, Idle],
        [Idle, Attack, Idle],
        [Idle, Hit, Idle],
        [Idle, Roll, Idle],
        [Fall, AirJump, Fall],
        [LedgeHang, Mantle, Idle],
        [Fall, PoundWindUp, PoundDive],
        [PoundDive, PoundLand, Idle],
        [Idle, Jab, Idle],
        [Idle, Uppercut, Idle],
    ] {
        let keys = &clip(one_shot).keys;
        let first = &keys[0].pose;
        let last = &keys[keys.len() - 1].pose;

        assert_same_pose(first, &clip(from).keys[0].pose, &format!("{one_shot:?} from {from:?}"));
        assert_same_pose(last, &clip(to).keys[0].pose, &format!("{one_shot:?} to {to:?}"));
    }

    // These start with a turn away from a wall, or lying down, so only their ends join a loop.
    for [one_shot, to] in [[WallJump, Fall], [GetUpFront, Idle], [GetUpBack, Idle]] {
        let last = clip(one_shot).poses().last().unwrap();
        assert_same_pose(last, &clip(to).keys[0].pose, &format!("{one_shot:?} to {to:?}"));
    }
}

#[test]
fn no_joint_flips_between_keys() {
    for clip in &*CLIPS {
        for [start, end] in clip.keys.array_windows() {
            for joint in Joint::ALL {
                let turn = start.pose.rotations[joint]
                    .angle_between(end.pose.rotations[joint])
                    .to_degrees();
                assert!(
                    turn < 30.0,
                    "{}: {joint:?} turns {turn}° at {} s",
                    clip.name,
                    start.time
                );
            }
        }
    }
}

#[test]
fn only_the_roll_and_the_uppercut_move_the_root() {
    for clip in CLIPS
        .iter()
        .filter(|clip| clip.name != "Roll" && clip.name != "Uppercut")
    {
        for key in &clip.keys {
            assert_eq!(key.pose.root, DVec3::ZERO, "{} at {} s", clip.name, key.time);
        }
    }
}

#[test]
fn root_motion_goes_straight_ahead_and_never_backs_up() {
    for (id, distance) in [(Roll, 2.4), (Uppercut, 0.5)] {
        let roots: Vec<_> = clip(id).poses().map(|pose| pose.root).collect();
        let end = roots[roots.len() - 1];
        assert_eq!(roots[0], DVec3::ZERO, "{id:?}");
        assert!(end.abs_diff_eq(DVec3::Z * distance, 1e-9), "{id:?} ends at {end}");
        for [before, after] in roots.array_windows() {
            assert!(after.z >= before.z, "{id:?} backs up from {before} to {after}");
            assert_eq!(after.with_z(0.0), DVec3::ZERO, "{id:?}");
        }
    }
}
