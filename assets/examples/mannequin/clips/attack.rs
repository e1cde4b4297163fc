//! A straight right punch from a standing start.

use glam::dvec3;

use super::idle;
use crate::posing::pose::ArmAngles;
use crate::posing::posture::{Posture, arm, yaw_pitch_roll};
use crate::posing::timeline::Timeline;
use crate::spline::key;

/// The time at which the fist is furthest forward, in seconds.
pub const STRIKE_TIME: f64 = 0.36;

pub fn timeline() -> Timeline {
    let standing = idle::posture(0.0);

    // The weight goes back, the trunk coils to the right and the fist draws back.
    let wind_up = Posture {
        hips_offset: dvec3(-0.025, -0.05, -0.025),
        hips: yaw_pitch_roll(-20.0, 2.0, 0.0),
        chest: yaw_pitch_roll(-44.0, 2.0, 2.0),
        head: yaw_pitch_roll(-6.0, 6.0, 0.0),
        arms: [
            ArmAngles {
                reach: 8.0,
                ..arm(52.0, 24.0, 8.0, 78.0)
            },
            ArmAngles {
                shrug: 3.0,
                reach: -10.0,
                ..arm(-8.0, 52.0, 4.0, 132.0)
            },
        ],
        ..standing
    };

    // The trunk unwinds first, and the elbow stays folded until the shoulder has come round.
    let drive = Posture {
        hips_offset: dvec3(0.0, -0.068, 0.035),
        hips: yaw_pitch_roll(6.0, 5.0, 0.0),
        chest: yaw_pitch_roll(0.0, 8.0, 0.0),
        head: yaw_pitch_roll(-2.0, 6.0, 0.0),
        arms: [
            arm(38.0, 18.0, 14.0, 102.0),
            ArmAngles {
                shrug: 5.0,
                reach: 2.0,
                ..arm(44.0, 46.0, 28.0, 108.0)
            },
        ],
        ..standing
    };

    // The right arm is at full stretch, while the left guards the chin.
    let guard = arm(28.0, 14.0, 18.0, 128.0);
    let extended = ArmAngles {
        shrug: 7.0,
        reach: 15.0,
        pronation: 34.0,
        ..arm(98.0, 31.0, 52.0, 6.0)
    };
    let strike = Posture {
        hips_offset: dvec3(0.018, -0.072, 0.085),
        hips: yaw_pitch_roll(17.0, 8.0, 0.0),
        chest: yaw_pitch_roll(36.0, 12.0, -4.0),
        head: yaw_pitch_roll(4.0, 6.0, 0.0),
        arms: [guard, extended],
        ..standing
    };

    // The hold lets the eye read a strike that lasts only a few frames.
    let hold = Posture {
        hips_offset: dvec3(0.018, -0.07, 0.078),
        chest: yaw_pitch_roll(34.0, 11.0, -3.0),
        arms: [
            guard,
            ArmAngles {
                reach: 11.0,
                swing: 91.0,
                elbow: 16.0,
                ..extended
            },
        ],
        ..strike
    };

    // Both arms drop on the way back to standing.
    let recover = Posture {
        hips_offset: dvec3(0.008, -0.036, 0.045),
        hips: yaw_pitch_roll(5.0, 4.0, 0.0),
        chest: yaw_pitch_roll(11.0, 6.0, -1.0),
        head: yaw_pitch_roll(1.0, 4.0, 0.0),
        arms: [arm(6.0, 14.0, 14.0, 78.0), arm(26.0, 20.0, 24.0, 84.0)],
        ..standing
    };

    Timeline::new(vec![
        key(0.0, standing),
        key(0.22, wind_up),
        key(0.3, drive),
        key(STRIKE_TIME, strike),
        key(0.45, hold),
        key(0.6, recover),
        key(0.8, standing),
    ])
}
