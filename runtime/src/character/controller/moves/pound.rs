//! The ground pound: a stop in the air, a dive straight down, and a pause on the ground.

use feelwright_math::{Digest, Hasher, Persist, Vec3};
use feelwright_params::Param;

use super::attempts::{ButtonMove, MoveRefusal};
use super::countdown::Countdown;
use super::kind::MoveKind;
use super::mode::Mode;
use super::order::TimedStep;
use crate::character::controller::state::ControllerState;
use crate::character::controller::step::ControllerStep;
use crate::character::controller::travel::Travel;

/// A dive straight down, from the air. A rule on its landing gives it a shock wave.
#[derive(Clone, Debug, Param, PartialEq)]
#[non_exhaustive]
pub struct Pound {
    /// Lets the character ground pound.
    pub enabled: bool,
    /// The button that starts a ground pound in the air. It can be the crouch's button too.
    #[param(default = "Special".to_owned(), names = Buttons)]
    pub button: String,
    /// How long the character hangs still before it dives.
    #[param(default = 0.2, unit = "s", range = 0.0..=100.0, slider = 0.0..=0.6)]
    pub windup: f32,
    /// The speed of the dive.
    #[param(default = 20.0, unit = "m/s", range = 0.1..=1000.0, slider = 5.0..=40.0)]
    pub speed: f32,
    /// How long the character cannot move after it lands.
    #[param(default = 0.2, unit = "s", range = 0.0..=100.0, slider = 0.0..=0.8)]
    pub recovery: f32,
    /// How long a press in the air waits for another move to end. Raise it to forgive early presses.
    #[param(default = 0.1, unit = "s", range = 0.0..=10.0, slider = 0.0..=0.3)]
    pub buffer: f32,
}

/// A part of a ground pound.
#[derive(Clone, Copy, Debug, Eq, Param, PartialEq, Persist)]
pub(in crate::character) enum PoundPhase {
    /// The character hangs still.
    Windup,
    /// The character dives.
    Dive,
    /// The character has landed, and cannot move yet.
    Recovery,
}

impl Digest for PoundPhase {
    fn digest(&self, hasher: &mut Hasher) {
        (*self as u8).digest(hasher);
    }
}

/// A ground pound that is under way.
#[derive(Clone, Copy, Debug, Digest, PartialEq)]
pub(in crate::character::controller) struct PoundState {
    pub(super) phase: PoundPhase,
    /// What is left of the wind-up or of the recovery.
    pub(super) pause: Countdown,
}

impl ControllerState {
    /// Acts on a press of the ground pound's button, now or while it waits in its buffer.
    pub(super) fn try_pound(&mut self, step: &ControllerStep) {
        if step.buttons.pound.was_pressed {
            self.moves.pound_press = Countdown::window(step.settings.pound.buffer);
        }
        if !self.moves.pound_press.is_running() || !step.settings.pound.enabled {
            return;
        }

        // A press on the ground does not wait, or a crouch and then a jump would end in a pound.
        let outcome = self.start_pound(step);
        if matches!(outcome, Ok(()) | Err(MoveRefusal::OnGround)) {
            self.moves.pound_press.stop();
        }
        self.attempts.record(ButtonMove::Pound, outcome);
    }

    fn start_pound(&mut self, step: &ControllerStep) -> Result<(), MoveRefusal> {
        if self.motion.ground.is_some() {
            return Err(MoveRefusal::OnGround);
        } else if !step.limits.pound {
            return Err(MoveRefusal::Forbidden);
        } else if !self.moves.mode.is_steered() {
            return Err(self.moves.mode.busy());
        }

        self.stop_vertically();
        self.jump.cancel();
        self.moves.wall.forget();
        self.moves.mode = Mode::Pound(PoundState {
            phase: PoundPhase::Windup,
            pause: Countdown::of(step.settings.pound.windup),
        });
        self.moves.made.insert(MoveKind::Pound);
        Ok(())
    }

    pub(super) fn advance_pound(&mut self, step: &ControllerStep, mut pound: PoundState) -> TimedStep {
        let seconds_after_pause = (step.seconds - pound.pause.seconds_left()).max(0.0);
        pound.pause.advance(step.seconds);
        let is_pause_over = !pound.pause.is_running();
        let mut timed = TimedStep {
            displacement: Vec3::ZERO,
            seconds_left: 0.0,
        };

        self.motion.velocity = Vec3::ZERO;
        self.moves.mode = match pound.phase {
            PoundPhase::Windup | PoundPhase::Dive if is_pause_over => {
                self.motion.velocity.y = -step.settings.pound.speed;
                timed.displacement = self.motion.velocity * seconds_after_pause;
                pound.phase = PoundPhase::Dive;
                Mode::Pound(pound)
            }
            PoundPhase::Recovery if is_pause_over => {
                timed.seconds_left = seconds_after_pause;
                Mode::Free
            }
            PoundPhase::Windup | PoundPhase::Dive | PoundPhase::Recovery => Mode::Pound(pound),
        };
        timed
    }

    /// Lands a dive. It ends a pound that is stuck on the way down, or whose ground has gone.
    pub(super) fn finish_pound(&mut self, step: &ControllerStep, travel: &Travel) {
        let Mode::Pound(pound) = self.moves.mode else { return };
        if self.motion.ground.is_some() {
            self.land_pound(step);
        } else if travel.is_wedged || pound.phase == PoundPhase::Recovery {
            self.moves.mode = Mode::Free;
        }
    }

    /// Starts the recovery, if the character has met the ground in a pound.
    pub(super) fn land_pound(&mut self, step: &ControllerStep) {
        if matches!(self.moves.mode, Mode::Pound(pound) if pound.phase != PoundPhase::Recovery) {
            self.moves.mode = Mode::Pound(PoundState {
                phase: PoundPhase::Recovery,
                pause: Countdown::of(step.settings.pound.recovery),
            });
            self.moves.made.insert(MoveKind::PoundLand);
        }
    }
}
