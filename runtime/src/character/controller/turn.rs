//! Turning a character to face its stick.

use feelwright_math::{Vec3, atan2};

/// Turns a facing towards the stick by the shorter way, by at most `max_turn`. Angles are in degrees.
pub(super) fn turn_towards(facing: f64, stick: Vec3, max_turn: f32) -> f64 {
    if stick == Vec3::ZERO {
        return facing;
    }

    // A facing of 0 is along +Z. Wrap the difference to between -180 and 180.
    let target = f64::from(atan2(stick.x, stick.z)).to_degrees();
    let shortest_turn = (target - facing + 180.0).rem_euclid(360.0) - 180.0;
    let max_turn = f64::from(max_turn);
    facing + shortest_turn.clamp(-max_turn, max_turn)
}
