//! A flinch from a blow to the chest. Only the spine and what it carries move, so that adding the
//! clip to another leaves that clip's feet planted.

use super::idle;
use crate::posing::pose::ArmAngles;
use crate::posing::posture::{Posture, arm, yaw_pitch_roll};
use crate::posing::timeline::Timeline;
use crate::spline::key;

pub fn timeline() -> Timeline {
    let standing = idle::posture(0.0);
    let hunched = |arm| ArmAngles {
        shrug: 5.0,
        reach: 7.0,
        ..arm
    };

    // The head and the arms trail the chest, then whip after it.
    let struck = Posture {
        chest: yaw_pitch_roll(-8.0, -17.0, 2.0),
        head: yaw_pitch_roll(0.0, 2.0, 0.0),
        arms: [arm(0.0, 17.0, 10.0, 34.0), arm(4.0, 19.0, 10.0, 36.0)].map(hunched),
        ..standing
    };
    let reeling = Posture {
        chest: yaw_pitch_roll(-11.0, -21.0, 3.0),
        head: yaw_pitch_roll(-12.0, -24.0, 4.0),
        arms: [arm(3.0, 23.0, 14.0, 56.0), arm(9.0, 26.0, 14.0, 64.0)].map(hunched),
        ..standing
    };

    // The chest swings a little past upright before it settles.
    let rebound = Posture {
        chest: yaw_pitch_roll(-1.0, 3.0, 0.0),
        head: yaw_pitch_roll(-2.0, 4.0, 0.0),
        arms: [arm(-2.0, 13.0, 10.0, 29.0), arm(0.0, 14.0, 10.0, 29.0)],
        ..standing
    };

    Timeline::new(vec![
        key(0.0, standing),
        key(0.07, struck),
        key(0.15, reeling),
        key(0.36, rebound),
        key(0.5, standing),
    ])
}
