//! A straight right punch from a standing start.

use glam::dvec3;

use crate::idle;
use crate::pose::ArmPose;
use crate::posture::{Posture, arm, turn};
use crate::timeline::Timeline;

/// Seconds at which the fist is furthest forward.
pub const STRIKE: f64 = 0.36;

pub fn timeline() -> Timeline {
    let standing = idle::posture(0.0);
    let wind_up = Posture {
        shift: dvec3(-0.025, -0.05, -0.025),
        hips: turn(-20.0, 2.0, 0.0),
        chest: turn(-44.0, 2.0, 2.0),
        head: turn(-6.0, 6.0, 0.0),
        arms: [
            ArmPose {
                reach: 8.0,
                ..arm(52.0, 24.0, 8.0, 78.0)
            },
            ArmPose {
                shrug: 3.0,
                reach: -10.0,
                ..arm(-8.0, 52.0, 4.0, 132.0)
            },
        ],
        ..standing
    };
    // The trunk unwinds first, and the elbow stays folded until the shoulder has come round.
    let drive = Posture {
        shift: dvec3(0.0, -0.068, 0.035),
        hips: turn(6.0, 5.0, 0.0),
        chest: turn(0.0, 8.0, 0.0),
        head: turn(-2.0, 6.0, 0.0),
        arms: [
            arm(38.0, 18.0, 14.0, 102.0),
            ArmPose {
                shrug: 5.0,
                reach: 2.0,
                ..arm(44.0, 46.0, 28.0, 108.0)
            },
        ],
        ..standing
    };
    let guard = arm(28.0, 14.0, 18.0, 128.0);
    let extended = ArmPose {
        shrug: 7.0,
        reach: 15.0,
        pronation: 34.0,
        ..arm(98.0, 31.0, 52.0, 6.0)
    };
    let strike = Posture {
        shift: dvec3(0.018, -0.072, 0.085),
        hips: turn(17.0, 8.0, 0.0),
        chest: turn(36.0, 12.0, -4.0),
        head: turn(4.0, 6.0, 0.0),
        arms: [guard, extended],
        ..standing
    };
    // The hold lets the eye read a strike that lasts only a few frames.
    let hold = Posture {
        shift: dvec3(0.018, -0.07, 0.078),
        chest: turn(34.0, 11.0, -3.0),
        arms: [
            guard,
            ArmPose {
                reach: 11.0,
                swing: 91.0,
                elbow: 16.0,
                ..extended
            },
        ],
        ..strike
    };
    let recover = Posture {
        shift: dvec3(0.008, -0.036, 0.045),
        hips: turn(5.0, 4.0, 0.0),
        chest: turn(11.0, 6.0, -1.0),
        head: turn(1.0, 4.0, 0.0),
        arms: [arm(6.0, 14.0, 14.0, 78.0), arm(26.0, 20.0, 24.0, 84.0)],
        ..standing
    };
    Timeline(vec![
        (0.0, standing),
        (0.22, wind_up),
        (0.3, drive),
        (STRIKE, strike),
        (0.45, hold),
        (0.6, recover),
        (0.8, standing),
    ])
}
