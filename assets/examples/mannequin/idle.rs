//! Standing at ease: one breath and one shift of weight a cycle.

use glam::dvec3;

use crate::math::wave;
use crate::pose::ArmPose;
use crate::posture::{Footing, Posture, turn};
use crate::skeleton::Side;

/// Seconds.
pub const DURATION: f64 = 3.2;

pub fn posture(phase: f64) -> Posture {
    // Each is sampled with a lag, so that motion travels outwards from the trunk.
    let breath = |lag: f64| wave(phase - 0.45 - lag);
    let leftward = |lag: f64| wave(phase - 0.25 - lag);

    Posture {
        shift: dvec3(0.010 * leftward(0.0), -0.0062 + 0.0005 * breath(0.0), 0.022),
        hips: turn(-3.0 + 0.8 * leftward(0.05), 0.0, 0.6 * leftward(0.0)),
        chest: turn(-1.0, 0.5 - 1.2 * breath(0.0), -0.5 * leftward(0.06)),
        head: turn(1.2 * leftward(0.15), 1.0 - 0.6 * breath(0.1), 0.0),
        arms: Side::BOTH.map(|side| ArmPose {
            shrug: -3.5 + 1.3 * breath(0.03),
            reach: -0.8 * breath(0.03),
            swing: -4.0 - 0.9 * breath(0.08),
            spread: 11.0 + 0.6 * breath(0.1) + 0.7 * side.sign() * leftward(0.12),
            twist: 9.0,
            elbow: 19.0 + 1.5 * side.sign() + 1.5 * breath(0.16),
            pronation: 14.0,
            wrist: -3.0 + breath(0.24),
        }),
        // The stance is a little staggered, since a symmetric one looks like a statue.
        feet: [
            Footing::flat(dvec3(0.135, 0.0, 0.03), 7.0),
            Footing::flat(dvec3(-0.135, 0.0, -0.025), -12.0),
        ],
    }
}
