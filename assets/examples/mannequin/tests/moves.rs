//! Checks that the clips of the controller's moves fit the walls, ledges and ceilings that they are made for.

use glam::DVec3;

use super::{FIGURE, clip, part, play};
use crate::clips::ClipId::*;
use crate::clips::ledge::{self, LEDGE_HEIGHT};
use crate::clips::wall::WALL_DISTANCE;
use crate::clips::{PoseKey, ground_pound};
use crate::figure::skinning::{ground_clearance, skin};
use crate::posing::pose::Pose;
use crate::skeleton::{Joint, Side};

/// The skin touches a surface if it is within this many metres of it, on either side.
const TOUCH_TOLERANCE: f64 = 0.012;

fn hand(pose: &Pose, side: Side) -> Vec<DVec3> {
    part(pose, &[Joint::Hand(side)])
}

fn foot(pose: &Pose, side: Side) -> Vec<DVec3> {
    part(pose, &[Joint::Foot(side), Joint::Toe(side)])
}

/// The least of some points' distances to a surface. It is negative if a point is inside.
fn gap(points: &[DVec3], distance: impl Fn(DVec3) -> f64) -> f64 {
    points.iter().copied().map(distance).fold(f64::MAX, f64::min)
}

fn distance_to_wall(point: DVec3) -> f64 {
    WALL_DISTANCE - point.z
}

fn distance_to_ledge(point: DVec3) -> f64 {
    distance_to_wall(point).max(point.y - LEDGE_HEIGHT)
}

#[track_caller]
fn assert_touches(gap: f64, what: &str, time: f64) {
    assert!(gap.abs() < TOUCH_TOLERANCE, "{what} is {gap} m away at {time} s");
}

#[test]
fn a_crouch_stays_under_its_ceiling() {
    for id in [CrouchIdle, CrouchWalk] {
        for PoseKey { time, pose } in &clip(id).keys {
            let headroom = gap(&skin(pose, &FIGURE.vertices), |point| 1.2 - point.y);
            assert!((0.0..0.1).contains(&headroom), "{id:?} at {time} s: {headroom} m");
        }
    }
}

#[test]
fn the_flip_turns_over_forwards() {
    let up_axes: Vec<_> = clip(AirJump)
        .poses()
        .map(|pose| pose.orientation(Joint::Hips) * DVec3::Y)
        .collect();

    let first_along = |direction: DVec3| up_axes.iter().position(|up| up.dot(direction) > 0.99).unwrap();
    let quarter_turns = [DVec3::Z, DVec3::NEG_Y, DVec3::NEG_Z].map(first_along);
    assert!(
        quarter_turns.is_sorted(),
        "the quarter turns are at keys {quarter_turns:?}"
    );
}

#[test]
fn the_slide_has_its_hands_and_feet_on_the_wall_and_nothing_in_it() {
    for &PoseKey { time, ref pose } in &clip(WallSlide).keys {
        assert_touches(gap(&skin(pose, &FIGURE.vertices), distance_to_wall), "the skin", time);
        for side in Side::BOTH {
            assert_touches(gap(&hand(pose, side), distance_to_wall), "a hand", time);
            assert_touches(gap(&foot(pose, side), distance_to_wall), "a foot", time);
        }
    }
}

#[test]
fn the_wall_jump_starts_with_a_foot_on_the_wall_behind() {
    let pose = &clip(WallJump).keys[0].pose;
    let distance_behind = |point: DVec3| point.z + WALL_DISTANCE;

    assert_touches(gap(&foot(pose, Side::Right), distance_behind), "the foot", 0.0);
    assert_touches(gap(&skin(pose, &FIGURE.vertices), distance_behind), "the skin", 0.0);
}

#[test]
fn the_hang_hooks_its_fingers_over_the_ledge() {
    for &PoseKey { time, ref pose } in &clip(LedgeHang).keys {
        assert_touches(gap(&skin(pose, &FIGURE.vertices), distance_to_ledge), "the skin", time);
        for side in Side::BOTH {
            let mut fingers = hand(pose, side);
            fingers.retain(|point| point.z > WALL_DISTANCE + 0.03);
            assert_touches(gap(&fingers, distance_to_ledge), "a finger", time);
        }
    }
}

#[test]
fn the_mantle_holds_the_ledge_and_never_passes_through_it() {
    for PoseKey { time, pose } in play(clip(Mantle)) {
        let origin = ledge::origin_path(time);
        let distance = |point: DVec3| distance_to_ledge(origin + point);

        let clearance = gap(&skin(&pose, &FIGURE.vertices), distance);
        assert!(
            clearance > -TOUCH_TOLERANCE,
            "the skin is {clearance} m away at {time} s"
        );
        if time <= ledge::RELEASE_TIME {
            for side in Side::BOTH {
                assert_touches(gap(&hand(&pose, side), distance), "a hand", time);
            }
        }
    }
}

#[test]
fn the_mantle_plants_its_left_foot_where_it_will_stand() {
    let standing = clip(Idle).keys[0].pose.position(Joint::Foot(Side::Left));
    let expected = ledge::origin_path(ledge::MANTLE_DURATION) + standing;

    for PoseKey { time, pose } in play(clip(Mantle)) {
        let ankle = ledge::origin_path(time) + pose.position(Joint::Foot(Side::Left));
        let is_planted = ankle.distance(expected) < 0.002;
        assert!(
            is_planted || time < ledge::TOP_TIME,
            "the ankle is at {ankle} at {time} s"
        );
    }
}

#[test]
fn the_ground_pound_lands_on_its_fist() {
    let keys = &clip(PoundLand).keys;
    let impact = keys.iter().find(|key| key.time == ground_pound::IMPACT_TIME).unwrap();

    let clearance = ground_clearance(&hand(&impact.pose, Side::Right));

    assert_touches(clearance, "the fist", impact.time);
}
