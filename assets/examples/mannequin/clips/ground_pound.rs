//! A ground pound: a wind-up in the air, a dive, and a landing on one fist. The game supplies the height.

use glam::dvec3;

use super::{idle, jump};
use crate::math::cosine_wave;
use crate::posing::pose::ArmAngles;
use crate::posing::posture::{FootPlacement, Posture, arm, yaw_pitch_roll};
use crate::posing::timeline::Timeline;
use crate::spline::key;

/// The length of the diving loop, in seconds.
pub const DIVE_DURATION: f64 = 0.4;
/// The time in the landing at which the feet meet the ground, in seconds.
pub const TOUCHDOWN_TIME: f64 = 0.03;
/// The time in the landing at which the fist meets the ground, in seconds.
pub const IMPACT_TIME: f64 = 0.09;

/// Leads from the first frame of the falling loop to the first frame of the dive.
pub fn wind_up() -> Timeline {
    // The knees come up and the right fist goes overhead, so that the whole figure gathers above the blow.
    let gathered = Posture {
        hips_offset: dvec3(0.0, 0.1, -0.04),
        hips: yaw_pitch_roll(-10.0, -4.0, 0.0),
        chest: yaw_pitch_roll(-24.0, 2.0, -5.0),
        head: yaw_pitch_roll(-4.0, 26.0, 0.0),
        arms: [
            arm(46.0, 40.0, 10.0, 54.0),
            ArmAngles {
                shrug: 14.0,
                ..arm(118.0, 44.0, -6.0, 84.0)
            },
        ],
        feet: [
            FootPlacement::in_air(dvec3(0.16, 0.56, 0.12), 10.0, 26.0),
            FootPlacement::in_air(dvec3(-0.16, 0.48, -0.06), -14.0, 44.0),
        ],
    };

    Timeline::new(vec![
        key(0.0, jump::falling(0.0)),
        key(0.12, gathered),
        key(0.2, dive(0.0)),
    ])
}

/// The posture at a phase of the dive: feet first, eyes on the ground, and the right fist drawn back.
pub fn dive(phase: f64) -> Posture {
    let flutter = |lag: f64| cosine_wave(phase - 0.25 - lag);

    Posture {
        hips_offset: dvec3(0.0, -0.1 + 0.003 * flutter(0.0), -0.08),
        hips: yaw_pitch_roll(-10.0, 18.0, 0.0),
        chest: yaw_pitch_roll(-26.0, 30.0 + 0.6 * flutter(0.1), -6.0),
        head: yaw_pitch_roll(-4.0, 42.0, 0.0),
        arms: [
            ArmAngles {
                shrug: 8.0,
                ..arm(30.0, 72.0 + 2.5 * flutter(0.15), 0.0, 30.0)
            },
            ArmAngles {
                shrug: 12.0,
                reach: -8.0,
                ..arm(64.0, 68.0 + 1.5 * flutter(0.3), -10.0, 108.0)
            },
        ],
        feet: [
            FootPlacement::in_air(dvec3(0.15, 0.1 + 0.006 * flutter(0.2), 0.04), 8.0, 14.0),
            FootPlacement::in_air(dvec3(-0.15, 0.08 - 0.006 * flutter(0.2), -0.06), -14.0, 24.0),
        ],
    }
}

/// Leads from the first frame of the dive to the first frame of the idle.
pub fn landing() -> Timeline {
    let standing = idle::posture(0.0);
    let [left_foot, right_foot] = standing.feet;

    // The feet are down first, with the fist still cocked.
    let touch = Posture {
        hips_offset: dvec3(0.0, -0.27, -0.11),
        hips: yaw_pitch_roll(-7.0, 28.0, 0.0),
        chest: yaw_pitch_roll(-18.0, 42.0, -3.0),
        feet: [left_foot.on_toes(6.0), right_foot.on_toes(14.0)],
        ..dive(0.0)
    };

    // The trunk unwinds and drives the fist into the ground, while the left arm flies back.
    let impact = Posture {
        hips_offset: dvec3(0.0, -0.496, -0.15),
        hips: yaw_pitch_roll(2.0, 46.0, 0.0),
        chest: yaw_pitch_roll(8.0, 70.0, 12.0),
        head: yaw_pitch_roll(0.0, 52.0, 0.0),
        arms: [
            arm(-22.0, 52.0, 0.0, 30.0),
            ArmAngles {
                reach: 10.0,
                ..arm(80.0, 10.0, 20.0, 20.0)
            },
        ],
        feet: [left_foot, right_foot.on_toes(30.0)],
    };

    // The hold gives the blow its weight, and the head comes up before the body does.
    let hold = Posture {
        head: yaw_pitch_roll(0.0, 30.0, 0.0),
        arms: [arm(-14.0, 44.0, 0.0, 36.0), impact.arms[1]],
        ..impact
    };
    let rising = Posture {
        hips_offset: dvec3(0.0, -0.22, -0.06),
        hips: yaw_pitch_roll(-2.0, 22.0, 0.0),
        chest: yaw_pitch_roll(2.0, 30.0, 3.0),
        head: yaw_pitch_roll(0.0, 10.0, 0.0),
        arms: [arm(2.0, 24.0, 6.0, 36.0), arm(28.0, 18.0, 12.0, 40.0)],
        ..standing
    };

    Timeline::new(vec![
        key(0.0, dive(0.0)),
        key(TOUCHDOWN_TIME, touch),
        key(IMPACT_TIME, impact),
        key(0.22, hold),
        key(0.4, rising),
        key(0.6, standing),
    ])
}
