//! Running: constant acceleration towards the velocity that the stick asks for.
//!
//! With `T` the time to top speed or the time to stop, and `c` the ground's grip or the share of control in the air:
//!
//! ```text
//! target = stick · speed
//! a      = c · top_speed / T
//! v₁     = v₀ moved towards target by at most a·dt
//! ```
//!
//! If the target is reached after a share `s` of the tick, the velocity is a ramp and then constant. Its exact
//! integral is `Δx = (v₁ + (v₀ − v₁)·s/2)·dt`, so starts and stops cover the same distance at any tick rate.
//!
//! With a time to turn, the velocity is split into its parts along the stick and across it, and each has a ramp of
//! its own.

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

/// How a character can run in one tick, given its stance, its ground and its graph's state.
#[derive(Clone, Copy)]
pub(super) struct Gait {
    /// The speed with the stick all the way over.
    pub speed: f32,
    /// Multiplies acceleration and turning.
    pub control: f32,
    /// Multiplies braking.
    pub braking: f32,
}

/// Where a ramp of velocity has got to after some time.
struct Ramp {
    velocity: Vec3,
    displacement: Vec3,
}

/// Accelerates the horizontal velocity for some seconds, and returns the horizontal displacement.
pub(super) fn run(motion: &mut Motion, settings: &Controller, gait: Gait, stick: Vec3, seconds: f32) -> Vec3 {
    let runner = Runner { settings, gait };
    let start = horizontal(motion.velocity);
    let target = stick * gait.speed;

    let ramp = match settings.time_to_turn.zip(target.normalized()) {
        Some((time_to_turn, direction)) => runner.turn(start, direction, target.length(), time_to_turn, seconds),
        None => runner.approach(start, target, seconds),
    };

    motion.velocity = Vec3 {
        y: motion.velocity.y,
        ..ramp.velocity
    };
    ramp.displacement
}

struct Runner<'a> {
    settings: &'a Controller,
    gait: Gait,
}

impl Runner<'_> {
    /// Goes straight from one velocity towards another. A reversal gets the quicker of starting and stopping.
    fn approach(&self, start: Vec3, target: Vec3, seconds: f32) -> Ramp {
        let Self { settings, gait } = self;
        let max_change = if target.dot(start) < 0.0 {
            self.max_change(settings.time_to_top.min(settings.time_to_stop), gait.control, seconds)
        } else if target != Vec3::ZERO && target.length() >= start.length() * BRAKING_THRESHOLD {
            self.max_change(settings.time_to_top, gait.control, seconds)
        } else {
            self.max_change(settings.time_to_stop, gait.braking, seconds)
        };
        Ramp::between(start, target, max_change, seconds)
    }

    /// Loses what goes across or against a unit direction at the rate of turning, and gains speed along it.
    fn turn(&self, start: Vec3, direction: Vec3, speed: f32, time_to_turn: f32, seconds: f32) -> Ramp {
        let max_turn = self.max_change(time_to_turn, self.gait.control, seconds);
        let speed_along = start.dot(direction);
        let across = Ramp::between(start - direction * speed_along, Vec3::ZERO, max_turn, seconds);

        // A skid lasts until the motion against the stick is gone.
        let skid_loss = (-speed_along).clamp(0.0, max_turn);
        let skid_seconds = seconds * skid_loss / max_turn.max(f32::MIN_POSITIVE);
        let skid_displacement = direction * ((speed_along + skid_loss / 2.0) * skid_seconds);
        let after_skid = direction * (speed_along + skid_loss);

        // The two parts together must not make the character faster than it was or was asked to be.
        let mean_across = across.displacement * (1.0 / seconds.max(f32::MIN_POSITIVE));
        let fastest = speed.max(start.length());
        let room = (fastest * fastest - mean_across.length_squared()).max(0.0).sqrt();
        let along = self.approach(
            after_skid,
            direction * speed.min(room),
            (seconds - skid_seconds).max(0.0),
        );

        Ramp {
            velocity: across.velocity + along.velocity,
            displacement: across.displacement + skid_displacement + along.displacement,
        }
    }

    /// How much the velocity may change in some seconds, if a change of one top speed takes `ramp_time`.
    fn max_change(&self, ramp_time: f32, share: f32, seconds: f32) -> f32 {
        self.settings.top_speed.max(MIN_TOP_SPEED) * share * seconds / ramp_time.max(MIN_RAMP_TIME)
    }
}

impl Ramp {
    /// Either the target is reached part of the way through the time, or all of the time is spent accelerating.
    fn between(start: Vec3, target: Vec3, max_change: f32, seconds: f32) -> Self {
        let needed_change = (target - start).length();
        let reaches_target = max_change >= needed_change;
        let velocity = if reaches_target {
            target
        } else {
            start.lerp(target, max_change / needed_change)
        };
        let ramp_share = if reaches_target {
            needed_change / max_change.max(f32::MIN_POSITIVE)
        } else {
            1.0
        };

        Self {
            velocity,
            displacement: velocity.lerp(start, ramp_share / 2.0) * seconds,
        }
    }
}
