//! The ballistic arc of a jump, which is set by its height and its time to apex.
//!
//! The designer gives the height `h` and the time `T`. Under constant gravity `g`, a launch at speed `v` has
//! `v − g·T = 0` and `v·T − g·T²/2 = h`. So:
//!
//! ```text
//! v = 2h / T
//! g = v / T = 2h / T²
//! ```
//!
//! With apex hang, the last `τ` of the rise is under gravity `k·g`, and begins at the speed `u = k·g·τ`. With
//! `t = T − τ`, the same height and time then need:
//!
//! ```text
//! g = h / (t²/2 + k·τ·t + k·τ²/2)
//! v = u + g·t
//! ```
//!
//! Gravity is multiplied by `early_release` while rising with the button let go, and by `fall_gravity` while
//! falling. A tick is split wherever gravity changes. Each part has constant acceleration, for which the trapezoid
//! rule `Δy = (v₀ + v₁)/2 · t` is exact, so a jump has the same height at any tick rate.

use super::settings::Controller;

/// The speeds and the gravity that follow from a controller's jump height and time to apex.
#[derive(Clone, Copy, Debug)]
#[doc(hidden)]
pub struct JumpArc {
    /// The upward speed at which a jump from the ground starts.
    pub launch_speed: f32,
    /// The gravity on the way up.
    pub gravity: f32,
    /// The gravity on the way down.
    pub fall_gravity: f32,
    /// Multiplies gravity while a jump hangs.
    hang_share: f32,
    /// A jump hangs while it is slower than this. It is 0 without apex hang.
    hang_speed: f32,
}

/// What bends one tick of a flight.
#[derive(Clone, Copy)]
pub(super) struct Flight {
    /// Multiplies gravity on the way up.
    pub rise_multiplier: f32,
    pub hangs_rising: bool,
    pub hangs_falling: bool,
    pub top_fall_speed: f32,
}

/// A range of vertical speeds in which gravity is constant.
struct Band {
    lowest_speed: f32,
    gravity: f32,
}

impl JumpArc {
    /// Works out a controller's arc.
    pub fn of(settings: &Controller) -> Self {
        let hang_time = settings.apex_hang.min(settings.time_to_apex);
        let hang_share = settings.apex_gravity;
        let plain_time = settings.time_to_apex - hang_time;

        let (launch_speed, gravity) = if hang_time > 0.0 {
            let height_per_gravity =
                plain_time * plain_time / 2.0 + hang_share * hang_time * (plain_time + hang_time / 2.0);
            let gravity = settings.jump_height / height_per_gravity;
            (gravity * (plain_time + hang_share * hang_time), gravity)
        } else {
            let launch_speed = 2.0 * settings.jump_height / settings.time_to_apex;
            (launch_speed, launch_speed / settings.time_to_apex)
        };

        Self {
            launch_speed,
            gravity,
            fall_gravity: gravity * settings.fall_gravity,
            hang_share,
            hang_speed: hang_share * gravity * hang_time,
        }
    }

    /// The upward speed at which a full jump starts that gains some height, with its hang.
    pub fn jump_speed_for(self, height: f32) -> f32 {
        let hang_gravity = self.hang_share * self.gravity;
        let hang_height = self.hang_speed * self.hang_speed / (2.0 * hang_gravity);
        if height > hang_height {
            (self.hang_speed * self.hang_speed + 2.0 * self.gravity * (height - hang_height)).sqrt()
        } else {
            (2.0 * hang_gravity * height).sqrt()
        }
    }

    /// The upward speed at which a throw starts that gains some height. A throw does not hang.
    pub fn throw_speed_for(self, height: f32) -> f32 {
        (2.0 * self.gravity * height).sqrt()
    }

    /// Integrates a vertical speed through some seconds, and returns the height gained.
    pub(super) fn integrate(self, speed: &mut f32, flight: Flight, seconds: f32) -> f32 {
        let band = |lowest_speed, gravity| Band { lowest_speed, gravity };
        let rising = self.gravity * flight.rise_multiplier;
        let falling = self.fall_gravity;
        let hangs = self.hang_speed > 0.0;

        // List the bands from the fastest rise down.
        let hangs_rising = hangs && flight.hangs_rising;
        let bands = [
            Some(band(if hangs_rising { self.hang_speed } else { 0.0 }, rising)),
            hangs_rising.then(|| band(0.0, rising * self.hang_share)),
            (hangs && flight.hangs_falling).then(|| band(-self.hang_speed, falling * self.hang_share)),
            Some(band(f32::NEG_INFINITY, falling)),
        ];

        // Each part covers its mean speed times its duration, which may be 0.
        let mut height = 0.0;
        let mut seconds_left = seconds;
        for Band { lowest_speed, gravity } in bands.into_iter().flatten() {
            let time = ((*speed - lowest_speed) / gravity).clamp(0.0, seconds_left);
            let mut end_speed = *speed - gravity * time;
            if lowest_speed < 0.0 {
                end_speed = end_speed.max(-flight.top_fall_speed);
            }
            height += speed.midpoint(end_speed) * time;
            *speed = end_speed;
            seconds_left -= time;
        }
        height
    }
}
