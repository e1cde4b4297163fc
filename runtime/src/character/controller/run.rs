//! Running: constant acceleration towards the velocity that the stick asks for.
//!
//! With `T` the time to top speed or the time to stop, and `c` 1 on the ground or `air_control` in the air:
//!
//! ```text
//! target = stick · top_speed
//! a      = c · top_speed / T
//! v₁     = v₀ moved towards target by at most a·dt
//! ```
//!
//! If the target is reached after a share `s` of the tick, the velocity is a ramp and then constant. Its exact
//! integral is `Δx = (v₁ + (v₀ − v₁)·s/2)·dt`, so starts and stops cover the same distance at any tick rate.

use feelwright_math::Vec3;

use super::motion::{Motion, horizontal};
use super::settings::Controller;

/// A target of at least this share of the present speed is not braking. It is a little under 1 so that rounding
/// does not turn a steady run into a stop.
const BRAKING_THRESHOLD: f32 = 0.99;

/// The least top speed, in metres a second, that acceleration is derived from, so that a character whose top speed
/// is 0 can still brake.
const MIN_TOP_SPEED: f32 = 0.1;

/// Stands in for a time of 0, in seconds, to keep the acceleration finite.
const MIN_RAMP_TIME: f32 = 1e-6;

/// Accelerates the horizontal velocity for one tick, and returns the horizontal displacement.
pub(super) fn run(motion: &mut Motion, settings: &Controller, stick: Vec3, seconds: f32) -> Vec3 {
    let start = horizontal(motion.velocity);
    let target = stick * settings.top_speed;

    // Find how much the velocity may change in this tick.
    let control = if motion.ground.is_some() {
        1.0
    } else {
        settings.air_control
    };
    let ramp_time = ramp_time(settings, start, target).max(MIN_RAMP_TIME);
    let max_change = settings.top_speed.max(MIN_TOP_SPEED) * control * seconds / ramp_time;

    // Either the target is reached part of the way through the tick, or all of the tick is spent accelerating.
    let needed_change = (target - start).length();
    let reaches_target = max_change >= needed_change;
    let end = if reaches_target {
        target
    } else {
        start.lerp(target, max_change / needed_change)
    };
    let ramp_share = if reaches_target {
        needed_change / max_change.max(f32::MIN_POSITIVE)
    } else {
        1.0
    };

    motion.velocity = Vec3 {
        y: motion.velocity.y,
        ..end
    };
    end.lerp(start, ramp_share / 2.0) * seconds
}

/// The time that a change of one top speed takes. A reversal gets the quicker of starting and stopping.
fn ramp_time(settings: &Controller, velocity: Vec3, target: Vec3) -> f32 {
    if target.dot(velocity) < 0.0 {
        settings.time_to_top.min(settings.time_to_stop)
    } else if target != Vec3::ZERO && target.length() >= velocity.length() * BRAKING_THRESHOLD {
        settings.time_to_top
    } else {
        settings.time_to_stop
    }
}
