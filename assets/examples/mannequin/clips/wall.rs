//! Sliding down a wall and jumping off it. The game supplies the motion.

use glam::dvec3;

use super::jump;
use crate::math::cosine_wave;
use crate::posing::hand::HandPlacement;
use crate::posing::pose::{ArmAngles, Pose};
use crate::posing::posture::{FootPlacement, Posture, arm, yaw_pitch_roll};
use crate::posing::timeline::Timeline;
use crate::skeleton::Side;
use crate::spline::key;

/// The distance from the origin to a wall that the default capsule touches, in metres.
pub const WALL_DISTANCE: f64 = 0.31;
/// The length of the sliding loop, in seconds.
pub const SLIDE_DURATION: f64 = 0.6;

/// The pose at a phase of the slide, facing the wall. Both hands and both feet drag on it.
pub fn slide(phase: f64) -> Pose {
    // The limbs catch and slip twice a cycle, each with a lag of its own, while the trunk sways once.
    let judder = |lag: f64| cosine_wave(2.0 * (phase - lag));
    let sway = |lag: f64| cosine_wave(phase - lag);

    // The figure sits back to leave room for its knees, and looks down past its right shoulder.
    let shoulder = |shrug: f64| ArmAngles {
        shrug,
        ..arm(0.0, 0.0, 0.0, 0.0)
    };
    let left_foot = dvec3(0.17, 0.17 + 0.008 * judder(0.1), 0.199);
    let right_foot = dvec3(-0.15, 0.05 + 0.006 * judder(0.3), 0.146);
    let posture = Posture {
        hips_offset: dvec3(0.005 * sway(0.0), -0.07 + 0.003 * judder(0.0), -0.15),
        hips: yaw_pitch_roll(-4.0, 8.0, 2.0 + 0.6 * sway(0.05)),
        chest: yaw_pitch_roll(-10.0, 13.0 + 0.5 * judder(0.05), 4.0 - 0.6 * sway(0.1)),
        head: yaw_pitch_roll(-32.0 + sway(0.2), 22.0, 0.0),
        arms: [shoulder(14.0), shoulder(0.0)],
        feet: [
            FootPlacement::in_air(left_foot, 20.0, -52.0),
            FootPlacement::in_air(right_foot, -14.0, -34.0),
        ],
    };
    let mut pose = posture.to_pose();

    // The left hand trails overhead, and the right braces at the height of the chest.
    let on_wall = |x: f64, y: f64| HandPlacement {
        wrist: dvec3(x, y, WALL_DISTANCE - 0.048),
        heading: 0.0,
        elevation: 98.0,
        elbow_direction: dvec3(0.6, -1.0, -0.2),
    };
    on_wall(0.25, 1.77 + 0.008 * judder(0.2)).apply(&mut pose, Side::Left);
    on_wall(0.36, 1.36 + 0.008 * judder(0.4)).apply(&mut pose, Side::Right);
    pose
}

/// Kicks off a wall that is behind the figure, and leads to the first frame of the falling loop.
pub fn kick_off() -> Timeline {
    // The right foot is on the wall with its knee bent, and the arms are wound up against the leap.
    let coiled = Posture {
        hips_offset: dvec3(0.0, -0.12, 0.06),
        hips: yaw_pitch_roll(-10.0, 22.0, 0.0),
        chest: yaw_pitch_roll(-14.0, 34.0, 0.0),
        head: yaw_pitch_roll(0.0, 4.0, 0.0),
        arms: [arm(30.0, 26.0, 10.0, 80.0), arm(-22.0, 30.0, 0.0, 60.0)],
        feet: [
            FootPlacement::in_air(dvec3(0.13, 0.14, -0.08), 7.0, 36.0),
            FootPlacement::in_air(dvec3(-0.12, 0.24, -0.487), -4.0, 84.0),
        ],
    };

    // The body is one line from the right toes to the right hand, while the left knee drives up.
    let stretched = Posture {
        hips_offset: dvec3(0.0, 0.03, 0.1),
        hips: yaw_pitch_roll(-10.0, 14.0, 3.0),
        chest: yaw_pitch_roll(14.0, 10.0, -5.0),
        head: yaw_pitch_roll(0.0, -12.0, 0.0),
        arms: [
            arm(-38.0, 26.0, 0.0, 48.0),
            ArmAngles {
                shrug: 12.0,
                ..arm(128.0, 16.0, 8.0, 36.0)
            },
        ],
        feet: [
            FootPlacement::in_air(dvec3(0.12, 0.44, 0.16), 6.0, 34.0),
            FootPlacement::in_air(dvec3(-0.11, 0.06, -0.43), -6.0, 76.0),
        ],
    };

    // The hold lets the eye read the leap before it relaxes.
    let hold = Posture {
        hips_offset: dvec3(0.0, 0.025, 0.07),
        hips: yaw_pitch_roll(-9.0, 9.0, 2.0),
        chest: yaw_pitch_roll(11.0, 6.0, -4.0),
        head: yaw_pitch_roll(0.0, -6.0, 0.0),
        arms: [
            arm(-30.0, 34.0, -2.0, 46.0),
            ArmAngles {
                shrug: 10.0,
                ..arm(112.0, 24.0, 4.0, 44.0)
            },
        ],
        feet: [
            FootPlacement::in_air(dvec3(0.125, 0.4, 0.14), 6.0, 32.0),
            FootPlacement::in_air(dvec3(-0.12, 0.09, -0.41), -8.0, 70.0),
        ],
    };

    Timeline::new(vec![
        key(0.0, coiled),
        key(0.11, stretched),
        key(0.24, hold),
        key(0.5, jump::falling(0.0)),
    ])
}
