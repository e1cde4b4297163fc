//! Ledges: catching one with the hands on the way down, hanging from it, and the mantle onto it.
//!
//! A mantle goes straight up for the first 65% of its time and then straight forward, each by smoothstep. Like any
//! other move, it is swept, so it stops at whatever has come into its way.

use feelwright_math::{Digest, Vec3};
use feelwright_params::Param;
use feelwright_physics::BodyHandle;

use super::attempts::MoveRefusal;
use super::countdown::{Countdown, TIME_SLACK};
use super::dash::Ease;
use super::kind::MoveKind;
use super::ledge_search::{FoundLedge, find_ledge, settle_on_top};
use super::mode::Mode;
use super::take_off::STICK_DOWN;
use super::wall::MIN_PUSH;
use crate::character::controller::capsule::SKIN;
use crate::character::controller::ground::Ground;
use crate::character::controller::motion::horizontal;
use crate::character::controller::shape_cast::CapsuleCaster;
use crate::character::controller::state::ControllerState;
use crate::character::controller::step::ControllerStep;
use crate::character::controller::travel::Travel;

/// The share of a mantle's time that is spent going up.
const RISE_SHARE: f32 = 0.65;

/// How far above the hands the search for a ledge starts, in metres, so that it finds one that rises to meet them.
const SEARCH_HEADROOM: f32 = 0.35;

/// A hanging character lets go of a top that is further than this from its hands, in metres.
const HAND_TOLERANCE: f32 = 0.15;

/// The seconds after letting go in which no ledge is grabbed. Chosen by trial.
const REGRAB_DELAY: f32 = 0.3;

/// Catching ledges and climbing onto them. The character must be falling, with the stick pushed towards the ledge.
#[derive(Clone, Debug, Param, PartialEq)]
#[non_exhaustive]
pub struct Ledge {
    /// Lets the character hang from ledges and climb onto them.
    pub enabled: bool,
    /// How far above its feet a hanging character has the ledge. A jump reaches a ledge this much higher than itself.
    #[param(default = 1.9, unit = "m", range = 0.01..=1000.0, slider = 0.5..=3.0)]
    pub hand_height: f32,
    /// A ledge that is no more than this far above the feet is climbed at once, without hanging.
    #[param(default = 1.0, unit = "m", range = 0.0..=1000.0, slider = 0.0..=2.0)]
    pub mantle_height: f32,
    /// How long the character hangs before a stick that is pushed towards the ledge makes it climb. The jump button
    /// climbs at any time.
    #[param(default = 0.25, unit = "s", range = 0.0..=1000.0, slider = 0.0..=1.0)]
    pub hang_time: f32,
    /// How long the climb onto the ledge takes.
    #[param(default = 0.5, unit = "s", range = 0.01..=100.0, slider = 0.1..=1.5)]
    pub mantle_time: f32,
}

/// A character's hold on a ledge.
#[derive(Clone, Copy, Debug, Digest, PartialEq)]
pub(in crate::character::controller) struct Grip {
    /// `None` in a game that has just been loaded.
    pub body: Option<BodyHandle>,
    /// A horizontal unit vector into the ledge's face.
    pub direction: Vec3,
}

impl Grip {
    fn on(ledge: &FoundLedge) -> Self {
        Self {
            body: Some(ledge.top.body),
            direction: ledge.direction,
        }
    }
}

/// A character that hangs from a ledge.
#[derive(Clone, Copy, Debug, Digest, PartialEq)]
pub(in crate::character::controller) struct HangState {
    pub grip: Grip,
    /// What is left of the hang time.
    pub(super) wait: Countdown,
}

/// A climb that is under way.
#[derive(Clone, Copy, Debug, Digest, PartialEq)]
pub(in crate::character::controller) struct MantleState {
    pub grip: Grip,
    pub(super) rise: f32,
    pub(super) advance: f32,
    /// The share of the mantle time that has passed.
    pub(super) progress: f32,
}

impl MantleState {
    /// How far the character is from the start of the climb.
    fn offset(self) -> Vec3 {
        let up = Ease::InOut.way_at(self.progress / RISE_SHARE);
        let forward = Ease::InOut.way_at((self.progress - RISE_SHARE) / (1.0 - RISE_SHARE));
        Vec3::Y * (self.rise * up) + self.grip.direction * (self.advance * forward)
    }
}

impl ControllerState {
    /// Catches a ledge that the hands have passed in this tick, or climbs a low one.
    pub(super) fn try_grab(&mut self, step: &ControllerStep, travel: &mut Travel) {
        let settings = &step.settings.ledge;
        let Some(ledge) = self.ledge_ahead(step, travel) else {
            return;
        };
        let caster = step.caster();

        // A ledge is climbed at once if it is low, or if the ground leaves no room to hang from it.
        let below_hands = settings.hand_height - ledge.height;
        let has_no_room_to_hang =
            || below_hands > 0.0 && caster.cast(travel.position, -Vec3::Y, below_hands).hit.is_some();
        let climbs_at_once = ledge.height <= settings.mantle_height || has_no_room_to_hang();

        let fall_speed = -(self.motion.achieved_velocity.y + self.motion.platform_velocity.y);
        let closing = (caster.surface_velocity(&ledge.top).y + fall_speed) * step.seconds;
        let has_passed_hands = below_hands <= 0.0 && -below_hands <= closing.max(0.0) + SKIN / 10.0;
        if !climbs_at_once && !has_passed_hands {
            return;
        }

        // Go to the place at the wall that the clips are made for, and hold on only if the climb from there is clear.
        let lift = if climbs_at_once { 0.0 } else { -below_hands };
        let (position, ledge) = square_up(&caster, travel.position, ledge, lift);
        if !ledge.has_room(&caster, position) {
            return;
        }
        travel.correction += position - travel.position;
        travel.position = position;

        self.motion.velocity = Vec3::ZERO;
        self.jump.cancel();
        self.jump.spend_press();
        self.moves.interrupt();
        self.moves.refill();
        if climbs_at_once {
            self.start_mantle(&ledge);
        } else {
            self.moves.mode = Mode::Hang(HangState {
                grip: Grip::on(&ledge),
                wait: Countdown::of(settings.hang_time),
            });
            self.moves.made.insert(MoveKind::LedgeGrab);
        }
    }

    /// The ledge that a falling character is steered into, if it is free to catch one.
    fn ledge_ahead(&self, step: &ControllerStep, travel: &Travel) -> Option<FoundLedge> {
        let settings = step.settings;
        let moves = &self.moves;
        let is_free = moves.mode.is_steered() && !moves.stance.is_crouched && !moves.regrab_delay.is_running();
        let is_falling = self.motion.ground.is_none() && self.motion.velocity.y <= 0.0;
        if !(settings.ledge.enabled && step.limits.ledge && is_free && is_falling) {
            return None;
        }

        // A ledge no higher than a step is left to the feet.
        let stick = step.stick();
        let into_wall = travel.wall.map_or(stick, |wall| -horizontal(wall.normal.into()));
        let direction = step.capsule.constrain(into_wall).normalized()?;
        let fall = (-self.motion.achieved_velocity.y * step.seconds).max(0.0);
        let highest = settings.ledge.hand_height.max(settings.ledge.mantle_height) + fall + SEARCH_HEADROOM;
        let ledge = find_ledge(
            &step.caster(),
            travel.position,
            direction,
            settings.step_height.max(SKIN),
            highest,
        )?;
        (stick.dot(ledge.direction) >= MIN_PUSH).then_some(ledge)
    }

    /// Lets a hanging character go on hanging, let go or climb, as its stick asks.
    pub(super) fn decide_on_ledge(&mut self, step: &ControllerStep, position: Vec3) {
        let Mode::Hang(mut hang) = self.moves.mode else { return };
        let push = step.stick().dot(hang.grip.direction);
        let lets_go = push <= -MIN_PUSH || step.stick_up() <= -STICK_DOWN || step.buttons.crouch.was_pressed;

        let Some(ledge) = ledge_at_hands(step, position, hang).filter(|_| !lets_go) else {
            self.moves.mode = Mode::Free;
            self.moves.regrab_delay = Countdown::of(REGRAB_DELAY);
            self.moves.pound_press.stop();
            return;
        };

        let asks_to_climb = push >= MIN_PUSH || step.stick_up() >= STICK_DOWN;
        if asks_to_climb && !hang.wait.is_running() && ledge.has_room(&step.caster(), position) {
            self.start_mantle(&ledge);
        } else {
            hang.grip = Grip::on(&ledge);
            hang.wait.advance(step.seconds);
            self.moves.mode = Mode::Hang(hang);
        }
    }

    /// Climbs at once, for a press of the jump button.
    pub(super) fn climb_from_hang(
        &mut self,
        step: &ControllerStep,
        position: Vec3,
        hang: HangState,
    ) -> Result<(), MoveRefusal> {
        let ledge = ledge_at_hands(step, position, hang).filter(|ledge| ledge.has_room(&step.caster(), position));
        self.start_mantle(&ledge.ok_or(MoveRefusal::NoRoom)?);
        Ok(())
    }

    fn start_mantle(&mut self, ledge: &FoundLedge) {
        self.moves.mode = Mode::Mantle(MantleState {
            grip: Grip::on(ledge),
            rise: ledge.rise(),
            advance: ledge.advance(),
            progress: 0.0,
        });
        self.moves.made.insert(MoveKind::Mantle);
    }

    pub(super) fn advance_mantle(&mut self, step: &ControllerStep, mut mantle: MantleState) -> Vec3 {
        let before = mantle.offset();
        mantle.progress += step.seconds / step.settings.ledge.mantle_time;
        self.moves.mode = Mode::Mantle(mantle);
        self.motion.velocity = Vec3::ZERO;
        mantle.offset() - before
    }

    /// Stands the character on the top when its climb is over. That is no landing. If the top has gone, it falls.
    pub(super) fn finish_mantle(&mut self, step: &ControllerStep, travel: &mut Travel) {
        let Mode::Mantle(mantle) = self.moves.mode else { return };
        if (1.0 - mantle.progress) * step.settings.ledge.mantle_time > TIME_SLACK {
            return;
        }

        self.moves.mode = Mode::Free;
        if let Some(snap) = settle_on_top(&step.caster(), travel.position) {
            travel.correction += snap.position - travel.position;
            travel.position = snap.position;
            self.motion.ground = Some(Ground::at(&snap.contact));
        } else {
            self.moves.regrab_delay = Countdown::of(REGRAB_DELAY);
        }
    }
}

/// The ledge that a hanging character holds, if it is still there.
fn ledge_at_hands(step: &ControllerStep, position: Vec3, hang: HangState) -> Option<FoundLedge> {
    let hands = step.settings.ledge.hand_height;
    let direction = step.capsule.constrain(hang.grip.direction).normalized()?;
    find_ledge(
        &step.caster(),
        position,
        direction,
        hands - HAND_TOLERANCE,
        hands + HAND_TOLERANCE,
    )
}

/// Moves the capsule to a skin's width from a ledge's face, and then up by `lift`, as far as the world allows.
/// Returns where it gets to, and the ledge as seen from there.
fn square_up(caster: &CapsuleCaster, start: Vec3, mut ledge: FoundLedge, lift: f32) -> (Vec3, FoundLedge) {
    let gap = ledge.distance - (caster.capsule.radius + SKIN);
    let inwards = caster
        .cast(start, ledge.direction * gap.signum(), gap.abs())
        .distance
        .max(0.0)
        * gap.signum();
    let at_wall = start + ledge.direction * inwards;
    let lifted = caster.cast(at_wall, Vec3::Y, lift).distance.max(0.0);

    ledge.distance -= inwards;
    ledge.height -= lifted;
    (at_wall + Vec3::Y * lifted, ledge)
}
