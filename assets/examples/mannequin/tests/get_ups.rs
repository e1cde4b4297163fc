//! Checks how the two get-ups lie at first, and what holds them up as they rise.

use glam::DVec3;

use super::{FIGURE, clip, figure_clearance, part, play};
use crate::clips::ClipId::{self, *};
use crate::clips::{PoseKey, get_up_back, get_up_front};
use crate::figure::skinning::{ground_clearance, skin};
use crate::skeleton::{Joint, Side};

/// A part of the body rests on the ground if its skin is within this many metres of it.
const REST_TOLERANCE: f64 = 0.01;

/// Asserts that a joint's skin rests on the ground from the start of a clip until a time. Returns the furthest that
/// the joint moves over the ground meanwhile, in metres.
fn drift_while_resting(id: ClipId, joint: Joint, skin_joints: &[Joint], until: f64) -> f64 {
    let start = clip(id).keys[0].pose.position(joint);
    let mut furthest: f64 = 0.0;
    for PoseKey { time, pose } in play(clip(id)).into_iter().take_while(|sample| sample.time <= until) {
        let clearance = ground_clearance(&part(&pose, skin_joints));
        assert!(
            clearance < REST_TOLERANCE,
            "{id:?}: {joint:?} is {clearance} m up at {time} s"
        );

        let drift = (pose.position(joint) - start).with_y(0.0);
        furthest = furthest.max(drift.length());
    }
    furthest
}

#[test]
fn a_get_up_starts_lying_flat_with_its_hips_over_the_origin() {
    for (id, head_direction, front_direction) in [
        (GetUpFront, DVec3::Z, DVec3::NEG_Y),
        (GetUpBack, DVec3::NEG_Z, DVec3::Y),
    ] {
        let pose = &clip(id).keys[0].pose;
        let to_head = (pose.position(Joint::Head) - pose.hips).normalize();
        let front = pose.orientation(Joint::Hips) * DVec3::Z;
        let top = skin(pose, &FIGURE.vertices)
            .iter()
            .map(|point| point.y)
            .fold(f64::MIN, f64::max);

        assert!(
            pose.hips.with_y(0.0).length() < 0.01,
            "{id:?}: the hips are at {}",
            pose.hips
        );
        assert!(
            to_head.dot(head_direction) > 0.99,
            "{id:?}: the head is along {to_head}"
        );
        assert!(front.dot(front_direction) > 0.99, "{id:?}: the hips face {front}");
        assert!(top < 0.4, "{id:?}: the figure is {top} m high");
        for joint in [Joint::Chest, Joint::Head] {
            let clearance = ground_clearance(&part(pose, &[joint]));
            assert!(clearance < REST_TOLERANCE, "{id:?}: {joint:?} is {clearance} m up");
        }
    }
}

#[test]
fn a_get_up_never_leaves_the_ground() {
    for id in [GetUpFront, GetUpBack] {
        for PoseKey { time, pose } in &clip(id).keys {
            let clearance = figure_clearance(pose);
            assert!(clearance < 0.002, "{id:?} is {clearance} m off the ground at {time} s");
        }
    }
}

#[test]
fn a_hand_that_bears_weight_stays_where_it_is() {
    for (id, side, until) in [
        (GetUpFront, Side::Left, get_up_front::ALL_FOURS_TIME),
        (GetUpFront, Side::Right, get_up_front::SWING_TIME),
        (GetUpBack, Side::Right, get_up_back::SQUAT_TIME),
    ] {
        let hand = Joint::Hand(side);

        let drift = drift_while_resting(id, hand, &[hand], until);

        assert!(drift < 0.001, "{id:?}, {side:?}: slides {drift} m");
    }
}

#[test]
fn the_right_knee_stays_down_until_the_left_foot_lands() {
    let knee = Joint::Shin(Side::Right);
    let leg = [Joint::Thigh(Side::Right), knee];

    let drift = drift_while_resting(GetUpFront, knee, &leg, get_up_front::KNEEL_TIME);

    // The joint is inside the knee, so it moves a little as the knee rolls over the ground.
    assert!(drift < 0.03, "the knee moves {drift} m");
}
