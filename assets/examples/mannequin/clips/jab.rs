//! A quick straight left punch from a standing start. It has no wind-up, so that it answers a press at once.

use glam::dvec3;

use super::idle;
use crate::posing::pose::ArmAngles;
use crate::posing::posture::{Posture, arm, yaw_pitch_roll};
use crate::posing::timeline::Timeline;
use crate::spline::key;

/// The time at which the fist is furthest forward, in seconds.
pub const STRIKE_TIME: f64 = 0.14;

pub fn timeline() -> Timeline {
    let standing = idle::posture(0.0);

    // The knees give and the elbows fold, which brings the fist up to the line of the punch.
    let raise = Posture {
        hips_offset: dvec3(0.004, -0.034, 0.04),
        hips: yaw_pitch_roll(-8.0, 3.0, 0.0),
        chest: yaw_pitch_roll(-9.0, 4.0, 0.0),
        head: yaw_pitch_roll(0.0, 4.0, 0.0),
        arms: [
            ArmAngles {
                shrug: 2.0,
                reach: 4.0,
                ..arm(30.0, 22.0, 22.0, 106.0)
            },
            arm(18.0, 12.0, 22.0, 88.0),
        ],
        ..standing
    };

    // The left shoulder turns in behind the straight arm, while the right fist guards the chin.
    let guard = arm(40.0, 10.0, 38.0, 128.0);
    let extended = ArmAngles {
        shrug: 9.0,
        reach: 16.0,
        pronation: 36.0,
        ..arm(104.0, 26.0, 52.0, 6.0)
    };
    let strike = Posture {
        hips_offset: dvec3(0.008, -0.05, 0.085),
        hips: yaw_pitch_roll(-17.0, 6.0, 0.0),
        chest: yaw_pitch_roll(-34.0, 11.0, 4.0),
        head: yaw_pitch_roll(-5.0, 8.0, 0.0),
        arms: [extended, guard],
        ..standing
    };

    // The hold is just long enough to be seen.
    let hold = Posture {
        hips_offset: dvec3(0.008, -0.05, 0.081),
        chest: yaw_pitch_roll(-32.0, 10.5, 3.0),
        arms: [
            ArmAngles {
                reach: 13.0,
                swing: 96.0,
                elbow: 18.0,
                ..extended
            },
            guard,
        ],
        ..strike
    };

    // The fist comes back the way that it went. The trunk stays a little coiled, ready for a right cross.
    let retract = Posture {
        hips_offset: dvec3(0.004, -0.036, 0.046),
        hips: yaw_pitch_roll(-11.0, 3.0, 0.0),
        chest: yaw_pitch_roll(-16.0, 5.0, 1.0),
        head: yaw_pitch_roll(-2.0, 5.0, 0.0),
        arms: [arm(30.0, 20.0, 22.0, 100.0), arm(20.0, 13.0, 26.0, 108.0)],
        ..standing
    };

    Timeline::new(vec![
        key(0.0, standing),
        key(0.075, raise),
        key(STRIKE_TIME, strike),
        key(0.19, hold),
        key(0.285, retract),
        key(0.45, standing),
    ])
}
