//! Leaving the ground, hanging in the air and coming down. The game supplies the height.

use glam::dvec3;

use super::idle;
use crate::math::cosine_wave;
use crate::posing::pose::ArmAngles;
use crate::posing::posture::{FootPlacement, Posture, arm, yaw_pitch_roll};
use crate::posing::timeline::Timeline;
use crate::spline::key;

/// The length of the falling loop, in seconds.
pub const FALL_DURATION: f64 = 1.2;
/// The time in the take-off at which the toes leave the ground, in seconds.
pub const LIFT_OFF_TIME: f64 = 0.26;
/// The time in the landing at which the toes meet the ground, in seconds.
pub const TOUCHDOWN_TIME: f64 = 0.08;

/// The posture at a phase of the falling loop. The left knee leads, and the limbs tread the air for balance.
pub fn falling(phase: f64) -> Posture {
    // Every part follows one wave, each with a lag of its own.
    let drift = |lag: f64| cosine_wave(phase - 0.25 - lag);

    // The arms are held out to the sides, and `sign` makes them paddle in opposition.
    let balancing_arm = |mean_swing: f64, sign: f64| {
        let swing = mean_swing + 6.0 * sign * drift(0.05);
        let spread = 52.0 + 4.0 * drift(0.2);
        let elbow = 42.0 + 5.0 * sign * drift(0.15);
        ArmAngles {
            shrug: 5.0,
            wrist: 4.0 * drift(0.3),
            ..arm(swing, spread, -8.0, elbow)
        }
    };

    // With no ground under them, the toes stay straight.
    let left_foot = FootPlacement {
        footprint: dvec3(0.14, 0.15 + 0.02 * drift(0.0), 0.07 + 0.03 * drift(0.12)),
        heading: 7.0,
        pitch: 22.0 + 3.0 * drift(0.25),
        toe_share: 0.0,
    };
    let right_foot = FootPlacement {
        footprint: dvec3(-0.14, 0.06 - 0.015 * drift(0.0), -0.19 - 0.03 * drift(0.12)),
        heading: -12.0,
        pitch: 42.0 - 3.0 * drift(0.25),
        toe_share: 0.0,
    };

    Posture {
        hips_offset: dvec3(0.0, 0.004 * drift(0.1), 0.01),
        hips: yaw_pitch_roll(-5.0 - 2.0 * drift(0.0), 1.0, drift(0.1)),
        chest: yaw_pitch_roll(3.0 + 2.0 * drift(0.08), 6.0 + drift(0.2), -drift(0.15)),
        head: yaw_pitch_roll(0.0, 9.0 + drift(0.3), 0.0),
        arms: [balancing_arm(2.0, -1.0), balancing_arm(24.0, 1.0)],
        feet: [left_foot, right_foot],
    }
}

/// Leads from the first frame of the idle to the first frame of the falling loop.
pub fn take_off() -> Timeline {
    let standing = idle::posture(0.0);

    // The arms swing back in the crouch, and are thrown forward as the legs push off from the toes.
    let crouch = Posture {
        hips_offset: dvec3(0.0, -0.19, -0.05),
        hips: yaw_pitch_roll(-3.0, 22.0, 0.0),
        chest: yaw_pitch_roll(-1.0, 32.0, 0.0),
        head: yaw_pitch_roll(0.0, 10.0, 0.0),
        arms: [arm(-24.0, 16.0, 5.0, 26.0); 2],
        ..standing
    };
    let push = Posture {
        hips_offset: dvec3(0.0, 0.04, 0.04),
        hips: yaw_pitch_roll(-3.0, 2.0, 0.0),
        chest: yaw_pitch_roll(0.0, 1.0, 0.0),
        head: yaw_pitch_roll(0.0, -5.0, 0.0),
        arms: [34.0, 46.0].map(|swing| ArmAngles {
            shrug: 6.0,
            ..arm(swing, 26.0, 4.0, 58.0)
        }),
        feet: standing.feet.map(|foot| foot.on_toes(42.0)),
    };

    Timeline::new(vec![
        key(0.0, standing),
        key(0.13, crouch),
        key(LIFT_OFF_TIME, push),
        key(0.45, falling(0.0)),
    ])
}

/// Leads from the first frame of the falling loop to the first frame of the idle.
pub fn landing() -> Timeline {
    let standing = idle::posture(0.0);

    // The toes touch first, and then the knees bend deeply to absorb the landing.
    let touch = Posture {
        hips_offset: dvec3(0.0, -0.09, 0.0),
        hips: yaw_pitch_roll(-4.0, 10.0, 0.0),
        chest: yaw_pitch_roll(1.0, 14.0, 0.0),
        head: yaw_pitch_roll(0.0, 10.0, 0.0),
        arms: [arm(14.0, 44.0, -2.0, 40.0), arm(28.0, 44.0, -2.0, 40.0)],
        feet: standing.feet.map(|foot| foot.on_toes(10.0)),
    };
    let absorb = Posture {
        hips_offset: dvec3(0.0, -0.25, -0.07),
        hips: yaw_pitch_roll(-3.0, 25.0, 0.0),
        chest: yaw_pitch_roll(0.0, 36.0, 0.0),
        head: yaw_pitch_roll(0.0, 22.0, 0.0),
        arms: [arm(34.0, 24.0, 10.0, 44.0), arm(42.0, 24.0, 10.0, 48.0)],
        ..standing
    };

    Timeline::new(vec![
        key(0.0, falling(0.0)),
        key(TOUCHDOWN_TIME, touch),
        key(0.19, absorb),
        key(0.5, standing),
    ])
}
