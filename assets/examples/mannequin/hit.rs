//! A flinch from a blow to the chest. Only the spine and what it carries move, so that adding the
//! clip to another leaves that clip's feet planted.

use crate::idle;
use crate::pose::ArmPose;
use crate::posture::{Posture, arm, turn};
use crate::timeline::Timeline;

pub fn timeline() -> Timeline {
    let standing = idle::posture(0.0);
    let hunched = |arm| ArmPose {
        shrug: 5.0,
        reach: 7.0,
        ..arm
    };
    // The head and the arms trail the chest, then whip after it.
    let struck = Posture {
        chest: turn(-8.0, -17.0, 2.0),
        head: turn(0.0, 2.0, 0.0),
        arms: [arm(0.0, 17.0, 10.0, 34.0), arm(4.0, 19.0, 10.0, 36.0)].map(hunched),
        ..standing
    };
    let reeling = Posture {
        chest: turn(-11.0, -21.0, 3.0),
        head: turn(-12.0, -24.0, 4.0),
        arms: [arm(3.0, 23.0, 14.0, 56.0), arm(9.0, 26.0, 14.0, 64.0)].map(hunched),
        ..standing
    };
    let rebound = Posture {
        chest: turn(-1.0, 3.0, 0.0),
        head: turn(-2.0, 4.0, 0.0),
        arms: [arm(-2.0, 13.0, 10.0, 29.0), arm(0.0, 14.0, 10.0, 29.0)],
        ..standing
    };
    Timeline(vec![
        (0.0, standing),
        (0.07, struck),
        (0.15, reeling),
        (0.36, rebound),
        (0.5, standing),
    ])
}
