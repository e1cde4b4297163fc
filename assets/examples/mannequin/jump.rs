//! Leaving the ground, hanging in the air and coming down. The game supplies the height.

use glam::dvec3;

use crate::idle;
use crate::math::wave;
use crate::pose::ArmPose;
use crate::posture::{Footing, Posture, arm, turn};
use crate::timeline::Timeline;

/// Seconds.
pub const FALL_DURATION: f64 = 1.2;
/// Seconds into the take-off at which the toes leave the ground.
pub const LIFT_OFF: f64 = 0.26;
/// Seconds into the landing at which the toes meet the ground.
pub const TOUCHDOWN: f64 = 0.08;

/// The left knee leads, and the limbs tread the air for balance.
pub fn falling(phase: f64) -> Posture {
    let drift = |lag: f64| wave(phase - 0.25 - lag);
    let foot = |print, heading, pitch| Footing {
        print,
        heading,
        pitch,
        toe_share: 0.0,
    };
    let balance = |swing, sign: f64| ArmPose {
        shrug: 5.0,
        wrist: 4.0 * drift(0.3),
        ..arm(
            swing + 6.0 * sign * drift(0.05),
            52.0 + 4.0 * drift(0.2),
            -8.0,
            42.0 + 5.0 * sign * drift(0.15),
        )
    };
    Posture {
        shift: dvec3(0.0, 0.004 * drift(0.1), 0.01),
        hips: turn(-5.0 - 2.0 * drift(0.0), 1.0, drift(0.1)),
        chest: turn(3.0 + 2.0 * drift(0.08), 6.0 + drift(0.2), -drift(0.15)),
        head: turn(0.0, 9.0 + drift(0.3), 0.0),
        arms: [balance(2.0, -1.0), balance(24.0, 1.0)],
        feet: [
            foot(
                dvec3(0.14, 0.15 + 0.02 * drift(0.0), 0.07 + 0.03 * drift(0.12)),
                7.0,
                22.0 + 3.0 * drift(0.25),
            ),
            foot(
                dvec3(-0.14, 0.06 - 0.015 * drift(0.0), -0.19 - 0.03 * drift(0.12)),
                -12.0,
                42.0 - 3.0 * drift(0.25),
            ),
        ],
    }
}

pub fn take_off() -> Timeline {
    let standing = idle::posture(0.0);
    let crouch = Posture {
        shift: dvec3(0.0, -0.19, -0.05),
        hips: turn(-3.0, 22.0, 0.0),
        chest: turn(-1.0, 32.0, 0.0),
        head: turn(0.0, 10.0, 0.0),
        arms: [arm(-24.0, 16.0, 5.0, 26.0); 2],
        ..standing
    };
    let push = Posture {
        shift: dvec3(0.0, 0.04, 0.04),
        hips: turn(-3.0, 2.0, 0.0),
        chest: turn(0.0, 1.0, 0.0),
        head: turn(0.0, -5.0, 0.0),
        arms: [34.0, 46.0].map(|swing| ArmPose {
            shrug: 6.0,
            ..arm(swing, 26.0, 4.0, 58.0)
        }),
        feet: standing.feet.map(|foot| foot.on_toes(42.0)),
    };
    Timeline(vec![
        (0.0, standing),
        (0.13, crouch),
        (LIFT_OFF, push),
        (0.45, falling(0.0)),
    ])
}

pub fn landing() -> Timeline {
    let standing = idle::posture(0.0);
    let touch = Posture {
        shift: dvec3(0.0, -0.09, 0.0),
        hips: turn(-4.0, 10.0, 0.0),
        chest: turn(1.0, 14.0, 0.0),
        head: turn(0.0, 10.0, 0.0),
        arms: [arm(14.0, 44.0, -2.0, 40.0), arm(28.0, 44.0, -2.0, 40.0)],
        feet: standing.feet.map(|foot| foot.on_toes(10.0)),
    };
    let absorb = Posture {
        shift: dvec3(0.0, -0.25, -0.07),
        hips: turn(-3.0, 25.0, 0.0),
        chest: turn(0.0, 36.0, 0.0),
        head: turn(0.0, 22.0, 0.0),
        arms: [arm(34.0, 24.0, 10.0, 44.0), arm(42.0, 24.0, 10.0, 48.0)],
        ..standing
    };
    Timeline(vec![
        (0.0, falling(0.0)),
        (TOUCHDOWN, touch),
        (0.19, absorb),
        (0.5, standing),
    ])
}
