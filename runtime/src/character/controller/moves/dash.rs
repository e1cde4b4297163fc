//! The dash: a set distance in a set time.
//!
//! With `e` the ease curve and `D` the duration, the tick from `t₀` to `t₁` covers `distance·(e(t₁/D) − e(t₀/D))`.
//! Those add up to the distance at any tick rate.

use feelwright_math::{Digest, Vec3, vec3};
use feelwright_params::Param;

use super::attempts::{ButtonMove, MoveRefusal};
use super::countdown::{Countdown, TIME_SLACK};
use super::kind::MoveKind;
use super::mode::Mode;
use super::order::TimedStep;
use crate::character::controller::arc::JumpArc;
use crate::character::controller::motion::horizontal;
use crate::character::controller::state::ControllerState;
use crate::character::controller::step::ControllerStep;

/// A stick is nearer to a diagonal than to an axis beyond this gradient, which is the tangent of 22.5°.
const DIAGONAL_GRADIENT: f32 = 0.414;

/// A burst of speed along the stick, or else along the character's facing.
#[derive(Clone, Debug, Param, PartialEq)]
#[non_exhaustive]
pub struct Dash {
    /// Lets the character dash.
    pub enabled: bool,
    /// The button that starts a dash.
    #[param(default = "Dodge".to_owned(), names = Buttons)]
    pub button: String,
    /// How far a dash goes with nothing in its way. On a slope, that is the distance as seen from above.
    #[param(default = 4.0, unit = "m", range = 0.0..=1000.0, slider = 0.5..=10.0)]
    pub distance: f32,
    /// How long a dash lasts.
    #[param(default = 0.2, unit = "s", range = 0.01..=100.0, slider = 0.05..=0.8)]
    pub duration: f32,
    /// How the speed changes during a dash. The distance and the duration stay as typed.
    pub ease: Ease,
    /// The wait from the end of one dash until the next can start.
    #[param(default = 0.3, unit = "s", range = 0.0..=1000.0, slider = 0.0..=2.0)]
    pub cooldown: f32,
    /// How many dashes the character has in the air before it lands. At 0 it dashes only from the ground.
    #[param(default = 1, range = 0.0..=1000.0, slider = 0.0..=3.0)]
    pub air_charges: u32,
    /// The speed that is left when a dash ends. With none, it is the running speed that the stick asks for that way.
    #[param(unit = "m/s", range = 0.0..=1000.0, slider = 0.0..=15.0)]
    pub exit_speed: Option<f32>,
    /// The share of gravity that acts during a dash. At 0 a dash flies straight.
    #[param(range = 0.0..=10.0, slider = 0.0..=1.0)]
    pub gravity: f32,
    /// Lets a jump cut a dash short, and leave at this speed. With none, a jump has to wait for the dash to end.
    #[param(unit = "m/s", range = 0.0..=1000.0, slider = 0.0..=20.0)]
    pub jump_speed: Option<f32>,
    /// Lets a planar character dash in eight directions, also up and down. The stick's -Z is up, as a side view shows it.
    pub vertical: bool,
    /// How long a press waits for a dash to become possible. Raise it to forgive early presses.
    #[param(default = 0.1, unit = "s", range = 0.0..=10.0, slider = 0.0..=0.3)]
    pub buffer: f32,
}

/// How the speed of a timed move changes.
#[derive(Clone, Copy, Debug, Eq, Param, PartialEq)]
#[non_exhaustive]
pub enum Ease {
    /// The speed is the same throughout.
    Linear,
    /// The move starts at twice its mean speed, and slows evenly to nothing.
    Out,
    /// The move starts at three times its mean speed, and has a long, slow tail.
    SharpOut,
    /// The move starts from nothing, and speeds up evenly to twice its mean speed.
    In,
    /// The move starts and ends gently, and is at one and a half times its mean speed in the middle.
    InOut,
}

impl Ease {
    /// The share of the way that is covered after a share of the time.
    pub(super) fn way_at(self, share: f32) -> f32 {
        let done = share.clamp(0.0, 1.0);
        let left = 1.0 - done;
        match self {
            Self::Linear => done,
            Self::Out => 1.0 - left * left,
            Self::SharpOut => 1.0 - left * left * left,
            Self::In => done * done,
            Self::InOut => done * done * (3.0 - 2.0 * done),
        }
    }

    /// The greatest speed, as a multiple of the mean speed.
    #[doc(hidden)]
    pub fn peak(self) -> f32 {
        match self {
            Self::Linear => 1.0,
            Self::Out | Self::In => 2.0,
            Self::SharpOut => 3.0,
            Self::InOut => 1.5,
        }
    }
}

/// A dash that is under way.
#[derive(Clone, Copy, Debug, Digest, PartialEq)]
pub(in crate::character::controller) struct DashState {
    /// A unit vector.
    pub direction: Vec3,
    /// The share of the duration that has passed. An edit of the duration then changes no distance.
    pub(super) progress: f32,
    /// The downward speed that gravity has added.
    pub(super) fall_speed: f32,
}

/// What decides whether the next dash can start.
#[derive(Clone, Copy, Debug, Default, Digest, PartialEq)]
pub(super) struct DashReadiness {
    press: Countdown,
    /// Runs from the start of a dash, through its duration and its cooldown.
    pub cooldown: Countdown,
    pub air_charges_used: u32,
}

impl DashReadiness {
    pub fn advance(&mut self, seconds: f32) {
        self.press.advance(seconds);
        self.cooldown.advance(seconds);
    }
}

impl ControllerState {
    /// Acts on a press of the dash's button, now or while it waits in its buffer.
    pub(super) fn try_dash(&mut self, step: &ControllerStep, forward: Vec3) {
        if step.buttons.dash.was_pressed {
            self.moves.dash.press = Countdown::window(step.settings.dash.buffer);
        }
        if self.moves.dash.press.is_running() && step.settings.dash.enabled {
            let outcome = self.start_dash(step, forward);
            self.attempts.record(ButtonMove::Dash, outcome);
        }
    }

    fn start_dash(&mut self, step: &ControllerStep, forward: Vec3) -> Result<(), MoveRefusal> {
        let settings = &step.settings.dash;
        let direction = self.dash_direction(step, forward);
        let readiness = self.moves.dash;

        // Coyote time counts as the ground. A dash that goes up is an air dash wherever it starts.
        let is_upward = direction.y > 0.0;
        let needs_charge = is_upward || !self.jump.has_footing();
        if !step.limits.dash {
            return Err(MoveRefusal::Forbidden);
        } else if !self.moves.mode.is_steered() {
            return Err(self.moves.mode.busy());
        } else if readiness.cooldown.is_running() {
            return Err(MoveRefusal::CoolingDown(readiness.cooldown.ticks_left(step.seconds)));
        } else if needs_charge && settings.air_charges == 0 {
            return Err(MoveRefusal::InAir);
        } else if needs_charge && readiness.air_charges_used >= settings.air_charges {
            return Err(MoveRefusal::NoneLeft);
        }

        // A dash takes the place of any jump or fall.
        if self.motion.ground.is_none() {
            self.stop_vertically();
        }
        if is_upward {
            self.jump.cancel();
            self.motion.ground = None;
        }

        let moves = &mut self.moves;
        moves.wall.unlock_steering();
        moves.dash = DashReadiness {
            press: Countdown::default(),
            cooldown: Countdown::of(settings.duration + settings.cooldown),
            air_charges_used: readiness.air_charges_used + u32::from(needs_charge),
        };
        moves.mode = Mode::Dash(DashState {
            direction,
            progress: 0.0,
            fall_speed: 0.0,
        });
        moves.made.insert(MoveKind::Dash);
        Ok(())
    }

    /// Along the stick, or else the facing. A planar character that faces out of its plane dashes along +X.
    fn dash_direction(&self, step: &ControllerStep, forward: Vec3) -> Vec3 {
        let settings = &step.settings.dash;
        let mut stick = step.stick();
        if settings.vertical {
            // Take the nearest of the eight directions, less any part that cannot be dashed along.
            let up = step.stick_up();
            let is_allowed = if up > 0.0 {
                settings.air_charges > 0
            } else {
                self.motion.ground.is_none()
            };
            if is_allowed && up.abs() > DIAGONAL_GRADIENT * stick.x.abs() {
                let is_diagonal = stick.x.abs() > DIAGONAL_GRADIENT * up.abs();
                stick = vec3(if is_diagonal { stick.x.signum() } else { 0.0 }, up.signum(), 0.0);
            }
        }

        let facing = || step.capsule.constrain(forward).normalized();
        stick.normalized().or_else(facing).unwrap_or(Vec3::X)
    }

    pub(super) fn advance_dash(&mut self, step: &ControllerStep, mut dash: DashState) -> TimedStep {
        let settings = &step.settings.dash;

        // Find how much of the tick the dash has, and how far along its line that takes it.
        let time_left = (1.0 - dash.progress).max(0.0) * settings.duration;
        let is_last_tick = time_left <= step.seconds + TIME_SLACK;
        let seconds = time_left.min(step.seconds);
        let before = settings.ease.way_at(dash.progress);
        dash.progress += seconds / settings.duration;
        let after = if is_last_tick {
            1.0
        } else {
            settings.ease.way_at(dash.progress)
        };
        let mut displacement = dash.direction * (settings.distance * (after - before));

        // Gravity bends the line in the air.
        if self.motion.ground.is_some() {
            dash.fall_speed = 0.0;
        } else {
            let gravity = JumpArc::of(step.settings).fall_gravity * settings.gravity;
            let end_speed = (dash.fall_speed + gravity * seconds).min(step.settings.top_fall_speed);
            displacement.y -= dash.fall_speed.midpoint(end_speed) * seconds;
            dash.fall_speed = end_speed;
        }

        self.moves.mode = Mode::Dash(dash);
        if is_last_tick {
            self.end_dash(step, None);
        } else {
            self.motion.velocity = displacement * (1.0 / seconds);
        }
        TimedStep {
            displacement,
            seconds_left: step.seconds - seconds,
        }
    }

    /// Hands a dashing character back to its player, at a given speed or else at the dash's exit speed.
    pub(super) fn end_dash(&mut self, step: &ControllerStep, speed: Option<f32>) {
        let Mode::Dash(dash) = self.moves.mode else { return };

        let asked_for = || {
            let stick = step.stick() + Vec3::Y * step.stick_up();
            self.gait(step).speed * stick.dot(dash.direction).max(0.0)
        };
        let speed = speed.or(step.settings.dash.exit_speed).unwrap_or_else(asked_for);
        let velocity = dash.direction * speed - Vec3::Y * dash.fall_speed;
        self.motion.velocity = if self.motion.ground.is_some() {
            horizontal(velocity)
        } else {
            velocity
        };

        self.moves.mode = Mode::Free;
        self.moves.made.insert(MoveKind::DashEnd);
    }
}
