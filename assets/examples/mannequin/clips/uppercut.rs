//! A lunging right uppercut that travels along +Z, with root motion.
//!
//! The left foot steps in before the blow, and the right follows it during the recovery.

use glam::{DVec3, dvec3};

use super::idle;
use crate::posing::pose::{ArmAngles, Pose};
use crate::posing::posture::{FootPlacement, Posture, arm, yaw_pitch_roll};
use crate::posing::timeline::Timeline;
use crate::spline::key;

/// The length of the clip, in seconds.
pub const DURATION: f64 = 1.0;
/// The time at which the left foot leaves the ground, in seconds.
pub const LUNGE_TIME: f64 = 0.11;
/// The time at which the left foot lands, in seconds.
pub const LUNGE_END_TIME: f64 = 0.28;
/// The time at which the fist is at chest height, in seconds.
pub const STRIKE_TIME: f64 = 0.35;
/// The time at which the right foot leaves the ground, in seconds.
pub const FOLLOW_TIME: f64 = 0.6;
/// The time at which the right foot lands, in seconds.
pub const FOLLOW_END_TIME: f64 = 0.86;
/// How far the clip travels, in metres.
const DISTANCE: f64 = 0.5;

/// The pose at a time in the clip.
pub fn pose(time: f64) -> Pose {
    let posture = timeline().sample(time);
    let mut pose = posture.to_pose();

    // The root follows the hips over the ground, so that a game can extract the travel as root motion.
    pose.root.z = posture.hips_offset.z - idle::posture(0.0).hips_offset.z;
    pose
}

/// The right arm with its palm turned to face the figure, so that the knuckles lead upwards.
fn rising_arm(reach: f64, angles: ArmAngles) -> ArmAngles {
    ArmAngles {
        shrug: reach * 0.6,
        reach,
        pronation: -62.0,
        ..angles
    }
}

fn timeline() -> Timeline {
    let start = idle::posture(0.0);
    let mut end = start;
    end.hips_offset.z += DISTANCE;
    for foot in &mut end.feet {
        foot.footprint.z += DISTANCE;
    }
    let [left_start, right_start] = start.feet;
    let [left_end, right_end] = end.feet;
    let lifted = |foot: FootPlacement, offset: DVec3| FootPlacement {
        footprint: foot.footprint + offset,
        ..foot
    };

    // The figure dips on to its right leg and coils to the right.
    let dip = Posture {
        hips_offset: dvec3(-0.035, -0.12, 0.045),
        hips: yaw_pitch_roll(-15.0, 12.0, 0.0),
        chest: yaw_pitch_roll(-25.0, 17.0, 4.0),
        head: yaw_pitch_roll(-4.0, 6.0, 0.0),
        arms: [arm(28.0, 18.0, 6.0, 92.0), arm(-16.0, 18.0, 6.0, 62.0)],
        feet: [left_start.on_toes(8.0), right_start],
    };

    // It lunges in low behind its left arm, with the right fist drawn back to the hip.
    let lunge = Posture {
        hips_offset: dvec3(-0.03, -0.2, 0.13),
        hips: yaw_pitch_roll(-24.0, 18.0, 0.0),
        chest: yaw_pitch_roll(-44.0, 25.0, 8.0),
        head: yaw_pitch_roll(-7.0, 5.0, 0.0),
        arms: [
            arm(52.0, 28.0, -4.0, 110.0),
            rising_arm(-8.0, arm(-30.0, 22.0, 0.0, 84.0)),
        ],
        feet: [lifted(left_start, dvec3(0.0, 0.06, 0.27)), right_start.on_toes(8.0)],
    };

    // The hips start to unwind as the foot lands, and the fist swings through the bottom of its arc.
    let plant = Posture {
        hips_offset: dvec3(-0.005, -0.215, 0.255),
        hips: yaw_pitch_roll(-10.0, 16.0, 0.0),
        chest: yaw_pitch_roll(-26.0, 25.0, 9.0),
        head: yaw_pitch_roll(-4.0, 2.0, 0.0),
        arms: [arm(48.0, 22.0, 6.0, 118.0), rising_arm(0.0, arm(4.0, 20.0, 10.0, 84.0))],
        feet: [left_end, right_start.on_toes(24.0)],
    };

    // The legs and the trunk drive the bent arm up through the target.
    let strike = Posture {
        hips_offset: dvec3(0.02, -0.125, 0.35),
        hips: yaw_pitch_roll(12.0, 9.0, 0.0),
        chest: yaw_pitch_roll(20.0, 13.0, 0.0),
        head: yaw_pitch_roll(1.0, 0.0, 0.0),
        arms: [
            arm(26.0, 16.0, 16.0, 124.0),
            rising_arm(14.0, arm(62.0, 15.0, 4.0, 76.0)),
        ],
        feet: [left_end, right_start.on_toes(38.0)],
    };

    // The follow-through stretches the figure from the right toes to the fist, and the eyes go with it.
    let peak = Posture {
        hips_offset: dvec3(0.035, -0.045, 0.395),
        hips: yaw_pitch_roll(24.0, 2.0, -3.0),
        chest: yaw_pitch_roll(46.0, -5.0, -7.0),
        head: yaw_pitch_roll(8.0, -16.0, 0.0),
        arms: [
            arm(-6.0, 18.0, 14.0, 118.0),
            rising_arm(18.0, arm(128.0, 32.0, 6.0, 48.0)),
        ],
        feet: [left_end, right_start.on_toes(50.0)],
    };

    // The hold gives the blow its weight.
    let hold = Posture {
        hips_offset: dvec3(0.04, -0.05, 0.405),
        chest: yaw_pitch_roll(44.0, -4.0, -6.0),
        head: yaw_pitch_roll(7.0, -13.0, 0.0),
        arms: [
            arm(-8.0, 18.0, 14.0, 112.0),
            rising_arm(16.0, arm(124.0, 31.0, 6.0, 54.0)),
        ],
        feet: [left_end, right_start.on_toes(52.0)],
        ..peak
    };

    // The elbow drops first, and the right foot comes up beside the left.
    let recover = Posture {
        hips_offset: dvec3(0.05, -0.04, 0.465),
        hips: yaw_pitch_roll(11.0, 4.0, -1.0),
        chest: yaw_pitch_roll(22.0, 4.0, -2.0),
        head: yaw_pitch_roll(3.0, -2.0, 0.0),
        arms: [arm(-4.0, 15.0, 12.0, 78.0), rising_arm(6.0, arm(54.0, 22.0, 6.0, 96.0))],
        feet: [left_end, lifted(right_start, dvec3(0.0, 0.05, 0.26)).on_toes(26.0)],
    };
    let settle = Posture {
        hips_offset: dvec3(0.022, -0.026, 0.508),
        hips: yaw_pitch_roll(0.0, 2.0, 0.0),
        chest: yaw_pitch_roll(5.0, 3.0, 0.0),
        head: yaw_pitch_roll(0.0, 3.0, 0.0),
        arms: [arm(-4.0, 12.0, 10.0, 36.0), arm(10.0, 14.0, 10.0, 54.0)],
        feet: [left_end, right_end.on_toes(5.0)],
    };

    Timeline::new(vec![
        key(0.0, start),
        key(LUNGE_TIME, dip),
        key(0.2, lunge),
        key(LUNGE_END_TIME, plant),
        key(STRIKE_TIME, strike),
        key(0.45, peak),
        key(FOLLOW_TIME, hold),
        key(0.73, recover),
        key(FOLLOW_END_TIME, settle),
        key(DURATION, end),
    ])
}
