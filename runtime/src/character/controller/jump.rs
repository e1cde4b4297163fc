//! The timers and flags that every kind of jump shares.
//!
//! Two timers forgive a mistimed press. Coyote time runs from leaving the ground, and the jump buffer from pressing
//! the button. The character takes off from the ground in any tick in which both are running.

use feelwright_math::Digest;

use super::motion::Motion;
use super::settings::Controller;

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

    /// Ends a jump's rise, so that letting go of the button no longer matters.
    pub fn stop_rising(&mut self) {
        self.is_rising = false;
    }

    /// Whether a press of the jump button is waiting for a jump.
    pub fn is_waiting(self) -> bool {
        self.buffer_timer > 0.0
    }

    /// Whether the character is on the ground, or within its coyote time.
    pub fn has_footing(self) -> bool {
        self.coyote_timer > 0.0
    }

    /// Uses up the waiting press, for something that is not a jump.
    pub fn spend_press(&mut self) {
        self.buffer_timer = 0.0;
    }

    /// Runs both timers into a new tick.
    pub fn begin_tick(&mut self, settings: &Controller, is_grounded: bool, was_pressed: bool, seconds: f32) {
        self.has_jumped = false;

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

    /// Starts a jump at an upward speed, relative to the ground.
    pub fn take_off(&mut self, motion: &mut Motion, speed: f32) {
        motion.velocity.y = speed;
        motion.ground = None;

        // Spend both timers, so that one press gives one jump.
        self.coyote_timer = 0.0;
        self.buffer_timer = 0.0;
        self.is_rising = true;
        self.has_jumped = true;
    }
}
