//! Jumping and falling: a ballistic arc that is set by its height and its time to apex.
//!
//! The designer gives the height `h` and the time `T`. Under constant gravity `g`, a launch at speed `v` has
//! `v − g·T = 0` and `v·T − g·T²/2 = h`. So:
//!
//! ```text
//! v = 2h / T
//! g = v / T = 2h / T²
//! ```
//!
//! Gravity is multiplied by `early_release` while rising with the button let go, and by `fall_gravity` while
//! falling. A tick that contains the apex is split there. Each part has constant acceleration, for which the
//! trapezoid rule `Δy = (v₀ + v₁)/2 · t` is exact, so a jump has the same height at any tick rate.
//!
//! Two timers forgive a mistimed press. Coyote time runs from leaving the ground, and the jump buffer from pressing
//! the button. The character takes off in any tick in which both are running.

use feelwright_math::{Digest, Vec3};

use super::motion::Motion;
use super::settings::Controller;
use crate::character::input::{Button, InputState};

/// Added to both timers, in seconds. Ticks that add up to a timer's length may overshoot it by rounding, and a timer
/// of length 0 must still run in the tick that starts it.
const TIMER_SLACK: f32 = 1e-4;

/// The least time, in seconds, in which a wedged character may jump, whatever its coyote time. Chosen by trial.
const MIN_ESCAPE_TIME: f32 = 0.1;

/// The timers and flags of a character's jump.
#[derive(Clone, Copy, Debug, Default, Digest)]
pub(super) struct JumpState {
    /// The seconds for which the character may still take off.
    coyote_timer: f32,
    /// The seconds for which the last press still counts.
    buffer_timer: f32,
    /// Whether the character is on the way up from a jump, which letting go of the button cuts short.
    is_rising: bool,
    has_jumped: bool,
}

impl JumpState {
    /// A jump as it was saved. No press is waiting, and any coyote time is over.
    pub fn resumed(is_rising: bool, has_jumped: bool) -> Self {
        Self {
            is_rising,
            has_jumped,
            ..Self::default()
        }
    }

    pub fn is_rising(self) -> bool {
        self.is_rising
    }

    /// Whether the character took off in the last tick.
    pub fn has_jumped(self) -> bool {
        self.has_jumped
    }

    /// Ends any jump's rise and any coyote time, for a character that has been thrown.
    pub fn cancel(&mut self) {
        self.coyote_timer = 0.0;
        self.is_rising = false;
    }

    /// Lets a character that is stuck without walkable ground jump as if it had just left some.
    pub fn allow_escape(&mut self, settings: &Controller) {
        self.coyote_timer = settings.coyote_time.max(MIN_ESCAPE_TIME);
    }

    /// Takes off if a jump is due, and applies gravity in the air. Returns the displacement to add to the run's.
    pub fn step(&mut self, motion: &mut Motion, settings: &Controller, input: InputState, seconds: f32) -> Vec3 {
        self.update_timers(
            settings,
            motion.ground.is_some(),
            input.was_pressed(Button::Jump),
            seconds,
        );
        self.has_jumped = self.coyote_timer > 0.0 && self.buffer_timer > 0.0;

        if self.has_jumped {
            self.take_off(motion, settings);
        }
        if motion.ground.is_some() {
            return Vec3::ZERO;
        }

        Vec3::Y * self.apply_gravity(motion, settings, input.is_held(Button::Jump), seconds)
    }

    fn update_timers(&mut self, settings: &Controller, is_grounded: bool, was_pressed: bool, seconds: f32) {
        let coyote_timer = if is_grounded {
            settings.coyote_time + TIMER_SLACK
        } else {
            self.coyote_timer - seconds
        };
        self.coyote_timer = coyote_timer.max(0.0);

        let buffer_timer = if was_pressed {
            settings.jump_buffer + TIMER_SLACK
        } else {
            self.buffer_timer - seconds
        };
        self.buffer_timer = buffer_timer.max(0.0);
    }

    /// Leaves the ground at the launch speed, relative to the ground.
    fn take_off(&mut self, motion: &mut Motion, settings: &Controller) {
        motion.velocity.y = launch_speed(settings);
        motion.ground = None;

        // Spend both timers, so that one press gives one jump.
        self.coyote_timer = 0.0;
        self.buffer_timer = 0.0;
        self.is_rising = true;
    }

    /// Integrates the vertical velocity through one tick, and returns the height gained.
    fn apply_gravity(&mut self, motion: &mut Motion, settings: &Controller, is_held: bool, seconds: f32) -> f32 {
        let gravity = launch_speed(settings) / settings.time_to_apex;
        let is_cut_short = self.is_rising && !is_held;
        let rising_gravity = if is_cut_short {
            gravity * settings.early_release
        } else {
            gravity
        };
        let falling_gravity = gravity * settings.fall_gravity;

        // The terminal velocity is measured in the world, and the arc relative to the platform that was left.
        let top_fall_speed = (settings.top_fall_speed + motion.platform_velocity.y).max(0.0);

        // Split the tick at the apex. Either part may have no length.
        let start_speed = motion.velocity.y;
        let rising_time = (start_speed / rising_gravity).clamp(0.0, seconds);
        let falling_time = seconds - rising_time;
        let split_speed = start_speed - rising_gravity * rising_time;
        let end_speed = (split_speed - falling_gravity * falling_time).max(-top_fall_speed);

        // Each part covers its mean speed times its duration.
        motion.velocity.y = end_speed;
        self.is_rising &= end_speed > 0.0;
        start_speed.midpoint(split_speed) * rising_time + split_speed.midpoint(end_speed) * falling_time
    }
}

/// The upward speed at take-off: `v = 2h / T`.
fn launch_speed(settings: &Controller) -> f32 {
    2.0 * settings.jump_height / settings.time_to_apex
}
