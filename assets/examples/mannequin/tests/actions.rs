//! Checks what the jump, the punches, the aim, the flinch and the roll each promise.

use glam::DVec3;

use super::{clip, figure_clearance, play};
use crate::clips::ClipId::*;
use crate::clips::{PoseKey, attack, jab, uppercut};
use crate::posing::pose::Pose;
use crate::skeleton::{Joint, Side, forearm_frame};

fn standing_pose() -> Pose {
    clip(Idle).keys[0].pose
}

fn minimum(values: impl Iterator<Item = f64>) -> f64 {
    values.fold(f64::MAX, f64::min)
}

#[test]
fn the_jump_crouches_and_leaves_the_height_to_the_game() {
    let rises: Vec<_> = clip(Jump)
        .poses()
        .map(|pose| pose.hips.y - standing_pose().hips.y)
        .collect();

    let lowest = minimum(rises.iter().copied());
    assert!(lowest < -0.15, "the hips drop only to {lowest} m");
    for rise in rises {
        assert!(rise < 0.06, "the hips rise by {rise} m");
    }

    // The fall is off the ground even before the game adds any height.
    for PoseKey { time, pose } in play(clip(Fall)) {
        let clearance = figure_clearance(&pose);
        assert!(clearance > 0.03, "the fall is {clearance} m off the ground at {time} s");
    }
}

#[test]
fn the_punch_draws_back_then_strikes_straight_ahead() {
    let keys = &clip(Attack).keys;
    let fist_at = |key: &PoseKey| key.pose.position(Joint::Hand(Side::Right));

    let furthest = keys
        .iter()
        .max_by(|left, right| fist_at(left).z.total_cmp(&fist_at(right).z))
        .unwrap();
    let fist = fist_at(furthest);
    assert_eq!(furthest.time, attack::STRIKE_TIME);
    assert!(fist.z > 0.7, "the strike falls short, at {fist}");
    assert!(fist.x.abs() < 0.15, "the strike is off centre, at {fist}");
    assert!(fist.y > 1.2, "the strike is low, at {fist}");

    let wind_up = keys.iter().filter(|key| key.time < attack::STRIKE_TIME);
    let rearmost = minimum(wind_up.map(|key| fist_at(key).z));
    assert!(rearmost < 0.0, "the fist draws back only to z = {rearmost}");
}

#[test]
fn the_jab_goes_straight_out_to_the_chin_of_a_figure_a_metre_ahead() {
    let keys = &clip(Jab).keys;
    let fist_at = |key: &PoseKey| key.pose.position(Joint::Hand(Side::Left));

    let furthest = keys
        .iter()
        .max_by(|left, right| fist_at(left).z.total_cmp(&fist_at(right).z))
        .unwrap();
    let fist = fist_at(furthest);
    assert_eq!(furthest.time, jab::STRIKE_TIME);
    assert!(fist.z > 0.78, "the jab falls short, at {fist}");
    assert!(fist.x.abs() < 0.05, "the jab is off centre, at {fist}");
    assert!((1.4..1.6).contains(&fist.y), "the jab misses the chin, at {fist}");

    // It has no wind-up.
    let outward = keys.iter().filter(|key| key.time <= jab::STRIKE_TIME);
    let reaches: Vec<_> = outward.map(|key| fist_at(key).z).collect();
    assert!(reaches.is_sorted(), "the fist draws back: {reaches:?}");
}

#[test]
fn the_uppercut_rises_from_the_hip_through_the_chest_and_the_chin() {
    let keys = &clip(Uppercut).keys;
    let fist_at = |key: &PoseKey| key.pose.position(Joint::Hand(Side::Right));

    let wind_up = keys.iter().filter(|key| key.time < uppercut::STRIKE_TIME);
    let lowest = minimum(wind_up.map(|key| fist_at(key).y));
    assert!(lowest < 0.8, "the fist drops only to y = {lowest}");

    let strike = fist_at(keys.iter().find(|key| key.time == uppercut::STRIKE_TIME).unwrap());
    assert!(
        (1.2..1.4).contains(&strike.y),
        "the strike misses the chest, at {strike}"
    );

    // From the chest to the chin, the fist is on the centre line and well ahead of the body.
    let chin = keys.iter().position(|key| fist_at(key).y > 1.6).unwrap();
    for key in keys[..=chin].iter().filter(|key| key.time >= uppercut::STRIKE_TIME) {
        let fist = fist_at(key) - key.pose.root;
        assert!(fist.z > 0.5, "the fist is too close at {} s, at {fist}", key.time);
        assert!(
            fist.x.abs() < 0.1,
            "the fist is off centre at {} s, at {fist}",
            key.time
        );
    }
}

#[test]
fn the_aim_holds_both_hands_along_z() {
    let bind_fingers = Side::Right.point(forearm_frame() * DVec3::NEG_Y);

    for PoseKey { pose, .. } in play(clip(Aim)) {
        let [left, right] = Side::BOTH.map(|side| pose.position(Joint::Hand(side)));
        let fingers = pose.orientation(Joint::Hand(Side::Right)) * bind_fingers;

        assert!(left.distance(right) < 0.1, "the hands are apart, at {left} and {right}");
        assert!(right.z > 0.45, "the grip is too close, at {right}");
        assert!(right.y > 1.4, "the grip is too low, at {right}");
        assert!(
            fingers.abs_diff_eq(DVec3::Z, 0.001),
            "the fingers point along {fingers}"
        );
    }
}

#[test]
fn the_flinch_throws_the_head_back_over_still_hips() {
    let standing = standing_pose();
    let standing_head = standing.position(Joint::Head).z;

    let rearmost_head = minimum(clip(Hit).poses().map(|pose| pose.position(Joint::Head).z));
    assert!(
        rearmost_head < standing_head - 0.12,
        "the head goes only from z = {standing_head} to {rearmost_head}"
    );

    for pose in clip(Hit).poses() {
        assert_eq!(pose.hips, standing.hips);
        assert_eq!(pose.rotations[Joint::Hips], standing.rotations[Joint::Hips]);
    }
}

#[test]
fn the_roll_turns_over_close_to_the_ground() {
    // The hips' up axis has a y of -1 when they are upside down.
    let lowest_up = minimum(
        clip(Roll)
            .poses()
            .map(|pose| (pose.orientation(Joint::Hips) * DVec3::Y).y),
    );
    assert!(lowest_up < -0.99, "the hips' up axis falls only to y = {lowest_up}");

    for PoseKey { time, pose } in &clip(Roll).keys {
        let clearance = figure_clearance(pose);
        assert!(clearance < 0.1, "the roll is {clearance} m off the ground at {time} s");
    }
}
