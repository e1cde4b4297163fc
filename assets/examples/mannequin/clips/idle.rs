//! Standing at ease, with one breath and one shift of weight in each cycle.

use glam::dvec3;

use crate::math::cosine_wave;
use crate::posing::pose::ArmAngles;
use crate::posing::posture::{FootPlacement, Posture, yaw_pitch_roll};
use crate::skeleton::Side;

/// The length of the cycle, in seconds.
pub const DURATION: f64 = 3.2;

/// The posture at a phase of the cycle, from 0 to 1.
pub fn posture(phase: f64) -> Posture {
    // Each part follows these two waves with a lag of its own, so that motion travels outwards from the trunk.
    let breath = |lag: f64| cosine_wave(phase - 0.45 - lag);
    let weight_shift = |lag: f64| cosine_wave(phase - 0.25 - lag);

    Posture {
        hips_offset: dvec3(0.010 * weight_shift(0.0), -0.0062 + 0.0005 * breath(0.0), 0.022),
        hips: yaw_pitch_roll(-3.0 + 0.8 * weight_shift(0.05), 0.0, 0.6 * weight_shift(0.0)),
        chest: yaw_pitch_roll(-1.0, 0.5 - 1.2 * breath(0.0), -0.5 * weight_shift(0.06)),
        head: yaw_pitch_roll(1.2 * weight_shift(0.15), 1.0 - 0.6 * breath(0.1), 0.0),
        arms: Side::BOTH.map(|side| ArmAngles {
            shrug: -3.5 + 1.3 * breath(0.03),
            reach: -0.8 * breath(0.03),
            swing: -4.0 - 0.9 * breath(0.08),
            spread: 11.0 + 0.6 * breath(0.1) + 0.7 * side.sign() * weight_shift(0.12),
            twist: 9.0,
            elbow: 19.0 + 1.5 * side.sign() + 1.5 * breath(0.16),
            pronation: 14.0,
            wrist: -3.0 + breath(0.24),
        }),
        // The stance is a little staggered, since a symmetric one looks like a statue.
        feet: [
            FootPlacement::flat(dvec3(0.135, 0.0, 0.03), 7.0),
            FootPlacement::flat(dvec3(-0.135, 0.0, -0.025), -12.0),
        ],
    }
}
