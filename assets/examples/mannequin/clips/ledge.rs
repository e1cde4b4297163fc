//! Hanging from a ledge, and climbing on to it.
//!
//! The controller carries the origin up and over the edge. The mantle plays in place, so its hands and its planted foot
//! move against that path, and stay where they are on the ledge.

use glam::{DVec3, FloatExt, dvec3};

use super::idle;
use super::wall::WALL_DISTANCE;
use crate::math::{cosine_wave, smoothstep};
use crate::posing::hand::HandPlacement;
use crate::posing::pose::{ArmAngles, Pose};
use crate::posing::posture::{FootPlacement, Posture, arm, yaw_pitch_roll};
use crate::posing::timeline::Timeline;
use crate::skeleton::{Joint, Side};
use crate::spline::key;

/// The height of the ledge above the origin of a hanging figure, in metres.
pub const LEDGE_HEIGHT: f64 = 1.9;
/// The length of the hanging loop, in seconds.
pub const HANG_DURATION: f64 = 2.0;
/// The length of the mantle, in seconds.
pub const MANTLE_DURATION: f64 = 0.5;
/// The time at which the hands leave the ledge, in seconds.
pub const RELEASE_TIME: f64 = 0.24;
/// The time at which the origin stops rising and starts forward, and the left foot lands, in seconds.
pub const TOP_TIME: f64 = 0.65 * MANTLE_DURATION;
/// How far forward the origin moves, in metres.
const MANTLE_REACH: f64 = 0.45;
/// The time by which the arms have let go of their last grip and follow their keys, in seconds.
const ARMS_FREE_TIME: f64 = 0.36;

/// The fingers hook over the edge.
const HOOK: HandPlacement = HandPlacement {
    wrist: dvec3(0.27, LEDGE_HEIGHT - 0.04, WALL_DISTANCE - 0.088),
    heading: 0.0,
    elevation: 45.0,
    elbow_direction: dvec3(1.0, -0.5, -0.35),
};
/// The palms press down on the top.
const PRESS: HandPlacement = HandPlacement {
    wrist: dvec3(0.27, LEDGE_HEIGHT + 0.062, WALL_DISTANCE - 0.045),
    heading: 0.0,
    elevation: 2.0,
    elbow_direction: dvec3(0.6, 0.3, -1.0),
};

/// Where the controller has the origin at a time in the mantle, measured from where it hung.
pub fn origin_path(time: f64) -> DVec3 {
    let rise = LEDGE_HEIGHT * smoothstep(0.0, TOP_TIME, time);
    let advance = MANTLE_REACH * smoothstep(TOP_TIME, MANTLE_DURATION, time);
    dvec3(0.0, rise, advance)
}

/// The pose at a phase of the hanging loop.
pub fn hang(phase: f64) -> Pose {
    let mut pose = hanging_posture(phase).to_pose();
    for side in Side::BOTH {
        HOOK.apply(&mut pose, side);
    }
    pose
}

/// The body sways under the hands, with its toes against the wall and its eyes on the ledge.
fn hanging_posture(phase: f64) -> Posture {
    let sway = |lag: f64| cosine_wave(phase - 0.25 - lag);
    let breath = |lag: f64| cosine_wave(phase - 0.45 - lag);

    Posture {
        hips_offset: dvec3(0.012 * sway(0.0), -0.05 + 0.004 * breath(0.0), -0.05),
        hips: yaw_pitch_roll(-2.0, 8.0, 1.2 * sway(0.0)),
        chest: yaw_pitch_roll(0.0, 9.0 - 0.8 * breath(0.0), 0.8 * sway(0.06)),
        head: yaw_pitch_roll(3.0 * sway(0.15), -22.0 - breath(0.1), 0.0),
        arms: [shrugged(20.0); 2],
        feet: [
            FootPlacement::in_air(dvec3(0.16, 0.08, 0.13), 22.0, -22.0),
            FootPlacement::in_air(dvec3(-0.13, 0.012, 0.103), -14.0, -8.0),
        ],
    }
}

/// An arm that is ready to push down. While its hand grips the ledge, only its shoulder follows these angles.
fn shrugged(shrug: f64) -> ArmAngles {
    ArmAngles {
        shrug,
        ..arm(30.0, 24.0, 10.0, 40.0)
    }
}

/// The pose at a time in the mantle. It leads from the first frame of the hang to the first frame of the idle.
pub fn mantle(time: f64) -> Pose {
    if time <= RELEASE_TIME {
        return gripping_pose(time);
    }

    // The arms ease from the way that they left the ledge to their keys.
    let last_grip = gripping_pose(RELEASE_TIME);
    let freedom = smoothstep(RELEASE_TIME, ARMS_FREE_TIME, time);
    let mut pose = free_pose(time);
    for side in Side::BOTH {
        for joint in [Joint::UpperArm(side), Joint::Forearm(side), Joint::Hand(side)] {
            pose.rotations[joint] = last_grip.rotations[joint].lerp(pose.rotations[joint], freedom);
        }
    }
    pose
}

/// The pose with both hands on the ledge. They roll from a hook to a press as the shoulders pass them.
fn gripping_pose(time: f64) -> Pose {
    let roll_over = smoothstep(0.05, 0.19, time);
    let grip = HandPlacement {
        wrist: HOOK.wrist.lerp(PRESS.wrist, roll_over) - origin_path(time),
        heading: 0.0,
        elevation: HOOK.elevation.lerp(PRESS.elevation, roll_over),
        elbow_direction: HOOK.elbow_direction.lerp(PRESS.elbow_direction, roll_over),
    };

    let mut pose = free_pose(time);
    for side in Side::BOTH {
        grip.apply(&mut pose, side);
    }
    pose
}

/// The pose that the keys alone give.
fn free_pose(time: f64) -> Pose {
    let mut pose = mantle_timeline().sample(time).to_pose();
    pose.hips.z -= origin_path(time).z;
    pose
}

/// The mantle's keys. Heights are measured from the rising origin, and distances along Z from where it hung.
fn mantle_timeline() -> Timeline {
    let mut standing = idle::posture(0.0);
    standing.hips_offset.z += MANTLE_REACH;
    for foot in &mut standing.feet {
        foot.footprint.z += MANTLE_REACH;
    }
    let [left_planted, right_planted] = standing.feet;

    // The arms pull the chest up to the edge, and the feet push away from the wall.
    let pull = Posture {
        hips_offset: dvec3(0.0, -0.2, -0.15),
        hips: yaw_pitch_roll(0.0, 16.0, 0.0),
        chest: yaw_pitch_roll(0.0, 18.0, 0.0),
        head: yaw_pitch_roll(0.0, -6.0, 0.0),
        arms: [shrugged(4.0); 2],
        feet: [
            FootPlacement::in_air(dvec3(0.15, 0.05, -0.16), 14.0, 16.0),
            FootPlacement::in_air(dvec3(-0.13, 0.02, -0.26), -10.0, 26.0),
        ],
    };

    // The chest folds over the edge, and the legs swing back to balance it.
    let fold = Posture {
        hips_offset: dvec3(0.0, -0.33, -0.08),
        hips: yaw_pitch_roll(0.0, 36.0, 0.0),
        chest: yaw_pitch_roll(0.0, 54.0, 0.0),
        head: yaw_pitch_roll(0.0, 22.0, 0.0),
        arms: [shrugged(2.0); 2],
        feet: [
            FootPlacement::in_air(dvec3(0.16, 0.05, -0.4), 12.0, 54.0),
            FootPlacement::in_air(dvec3(-0.13, 0.03, -0.62), -8.0, 70.0),
        ],
    };

    // The arms straighten, and the left knee comes through.
    let press = Posture {
        hips_offset: dvec3(0.0, -0.41, -0.02),
        hips: yaw_pitch_roll(-4.0, 48.0, 4.0),
        chest: yaw_pitch_roll(0.0, 70.0, 0.0),
        head: yaw_pitch_roll(0.0, 32.0, 0.0),
        arms: [shrugged(-4.0); 2],
        feet: [
            FootPlacement::in_air(dvec3(0.17, 0.1, -0.27), 12.0, 44.0),
            FootPlacement::in_air(dvec3(-0.13, 0.04, -0.58), -8.0, 78.0),
        ],
    };

    // The left foot passes high over the edge, so that its toes clear it.
    let reach = Posture {
        hips_offset: dvec3(0.01, -0.41, 0.1),
        hips: yaw_pitch_roll(-7.0, 43.0, 4.0),
        chest: yaw_pitch_roll(1.0, 65.0, 0.0),
        head: yaw_pitch_roll(0.0, 30.0, 0.0),
        arms: [arm(16.0, 27.0, 8.0, 34.0), arm(27.0, 25.0, 9.0, 40.0)],
        feet: [
            FootPlacement::in_air(dvec3(0.16, 0.14, 0.25), 9.0, 12.0),
            FootPlacement::in_air(dvec3(-0.13, 0.06, -0.43), -9.0, 72.0),
        ],
    };

    // The left foot lands where it will stand, and the figure rises over it as the right follows.
    let step_up = Posture {
        hips_offset: dvec3(0.02, -0.38, 0.18),
        hips: yaw_pitch_roll(-8.0, 36.0, 2.0),
        chest: yaw_pitch_roll(2.0, 54.0, 0.0),
        head: yaw_pitch_roll(0.0, 24.0, 0.0),
        arms: [arm(4.0, 28.0, 6.0, 36.0), arm(24.0, 26.0, 8.0, 44.0)],
        feet: [
            left_planted,
            FootPlacement::in_air(dvec3(-0.135, 0.08, -0.24), -10.0, 62.0),
        ],
    };
    let rising = Posture {
        hips_offset: dvec3(0.02, -0.16, 0.38),
        hips: yaw_pitch_roll(-5.0, 16.0, 1.0),
        chest: yaw_pitch_roll(1.0, 24.0, 0.0),
        head: yaw_pitch_roll(0.0, 10.0, 0.0),
        arms: [arm(-8.0, 20.0, 8.0, 32.0), arm(12.0, 18.0, 8.0, 42.0)],
        feet: [
            left_planted,
            FootPlacement::in_air(right_planted.footprint + dvec3(0.0, 0.07, -0.16), -12.0, 22.0),
        ],
    };

    Timeline::new(vec![
        key(0.0, hanging_posture(0.0)),
        key(0.11, pull),
        key(0.18, fold),
        key(RELEASE_TIME, press),
        key(0.285, reach),
        key(TOP_TIME, step_up),
        key(0.41, rising),
        key(MANTLE_DURATION, standing),
    ])
}
