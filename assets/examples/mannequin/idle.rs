//! Standing at ease: one breath and one shift of weight a cycle.

use glam::dvec3;

use crate::foot::FootPose;
use crate::math::{pitch, roll, wave, yaw};
use crate::pose::{ArmPose, Pose};
use crate::skeleton::Side;

/// Seconds.
pub const DURATION: f64 = 3.2;

pub fn pose(phase: f64) -> Pose {
    // Each is sampled with a lag, so that motion travels outwards from the trunk.
    let breath = |lag: f64| wave(phase - 0.45 - lag);
    let leftward = |lag: f64| wave(phase - 0.25 - lag);

    let mut pose = Pose::new(
        dvec3(0.010 * leftward(0.0), -0.0062 + 0.0005 * breath(0.0), 0.022),
        yaw(-3.0 + 0.8 * leftward(0.05)) * roll(0.6 * leftward(0.0)),
    );
    pose.turn_upper_body(
        yaw(-1.0) * pitch(0.5 - 1.2 * breath(0.0)) * roll(-0.5 * leftward(0.06)),
        yaw(1.2 * leftward(0.15)) * pitch(1.0 - 0.6 * breath(0.1)),
    );
    // The stance is a little staggered, since a symmetric one looks like a statue.
    for (side, forward, toe_out) in [(Side::Left, 0.03, 7.0), (Side::Right, -0.025, 12.0)] {
        let print = side.point(dvec3(0.135, 0.0, forward));
        pose.place_leg(side, &FootPose::planted(print, side.sign() * toe_out, 0.0, 0.0));
        pose.place_arm(
            side,
            &ArmPose {
                shrug: -3.5 + 1.3 * breath(0.03),
                reach: -0.8 * breath(0.03),
                swing: -4.0 - 0.9 * breath(0.08),
                spread: 11.0 + 0.6 * breath(0.1) + 0.7 * side.sign() * leftward(0.12),
                twist: 9.0,
                elbow: 19.0 + 1.5 * side.sign() + 1.5 * breath(0.16),
                pronation: 14.0,
                wrist: -3.0 + breath(0.24),
            },
        );
    }
    pose
}
