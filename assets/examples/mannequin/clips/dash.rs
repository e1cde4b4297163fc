//! A lunge that skims the ground along +Z. It is a loop, since the game decides how long a dash lasts.

use glam::dvec3;

use crate::math::cosine_wave;
use crate::posing::pose::ArmAngles;
use crate::posing::posture::{FootPlacement, Posture, arm, yaw_pitch_roll};

/// The length of the cycle, in seconds.
pub const DURATION: f64 = 0.4;

/// The posture at a phase of the cycle. The left knee leads, and the right leg trails in line with the back.
pub fn posture(phase: f64) -> Posture {
    // The trailing limbs flutter in the wind, each with a lag of its own.
    let flutter = |lag: f64| cosine_wave(phase - lag);

    let swept_arm = |mean_swing: f64, lag: f64| ArmAngles {
        reach: -9.0,
        wrist: -8.0 + 3.0 * flutter(lag + 0.2),
        ..arm(
            mean_swing + 2.0 * flutter(lag),
            20.0,
            0.0,
            18.0 + 2.0 * flutter(lag + 0.1),
        )
    };
    let leading_foot = dvec3(0.11, 0.17 + 0.006 * flutter(0.1), 0.04);
    let trailing_foot = dvec3(-0.1, 0.11 + 0.005 * flutter(0.3), -1.04);

    Posture {
        hips_offset: dvec3(0.0, -0.14 + 0.003 * flutter(0.0), -0.06),
        hips: yaw_pitch_roll(-8.0, 36.0, 0.0),
        chest: yaw_pitch_roll(6.0, 48.0 + 0.6 * flutter(0.05), 0.0),
        head: yaw_pitch_roll(0.0, 16.0, 0.0),
        arms: [swept_arm(-34.0, 0.15), swept_arm(-24.0, 0.4)],
        feet: [
            FootPlacement::in_air(leading_foot, 4.0, 38.0),
            FootPlacement::in_air(trailing_foot, -4.0, 100.0 + 3.0 * flutter(0.45)),
        ],
    }
}
