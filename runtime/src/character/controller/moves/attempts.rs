//! What came of each move that a button asked for, so that the editor can say why a press did nothing.

use feelwright_animation::MoveLimits;
use feelwright_math::{Digest, Hasher, Persist};

use super::mode::MovementMode;
use crate::character::controller::settings::Controller;
use crate::character::controller::step::ControllerStep;
use crate::character::input::Button;

/// A move that a button starts.
#[derive(Clone, Copy, Debug, Eq, PartialEq)]
#[doc(hidden)]
#[allow(missing_docs, reason = "each is named after its move")]
pub enum ButtonMove {
    Jump,
    Dash,
    Pound,
    Sprint,
    Crouch,
    Strafe,
}

impl ButtonMove {
    /// Every such move.
    pub const ALL: [Self; 6] = [
        Self::Jump,
        Self::Dash,
        Self::Pound,
        Self::Sprint,
        Self::Crouch,
        Self::Strafe,
    ];

    /// What the move is called in a sentence.
    pub fn name(self) -> &'static str {
        match self {
            Self::Jump => "jump",
            Self::Dash => "dash",
            Self::Pound => "ground pound",
            Self::Sprint => "sprint",
            Self::Crouch => "crouch",
            Self::Strafe => "strafe",
        }
    }

    /// The name of the move's button, if the controller has the move and a button starts it.
    pub fn button(self, controller: &Controller) -> Option<&str> {
        let Controller {
            dash,
            pound,
            sprint,
            crouch,
            strafe,
            ..
        } = controller;
        match self {
            Self::Jump => Some("Jump"),
            Self::Dash => dash.enabled.then_some(&dash.button),
            Self::Pound => pound.enabled.then_some(&pound.button),
            Self::Sprint => sprint.enabled.then_some(&sprint.button),
            Self::Crouch => crouch.enabled.then_some(&crouch.button),
            Self::Strafe => (strafe.enabled && !strafe.always).then_some(&strafe.button),
        }
    }

    /// Whether some states' limits let the move start.
    pub fn is_allowed_by(self, limits: &MoveLimits) -> bool {
        match self {
            Self::Jump => limits.jump,
            Self::Dash => limits.dash,
            Self::Pound => limits.pound,
            Self::Sprint => limits.sprint,
            Self::Crouch => limits.crouch,
            Self::Strafe => limits.strafe,
        }
    }
}

/// Why a move did not start.
#[derive(Clone, Copy, Debug, Eq, PartialEq, Persist)]
#[doc(hidden)]
pub enum MoveRefusal {
    /// A state of the graph forbids it.
    Forbidden,
    /// Another move has control.
    Busy(MovementMode),
    /// Its cooldown lasts this many more ticks.
    CoolingDown(u32),
    /// It needs the ground.
    InAir,
    /// It needs to be in the air.
    OnGround,
    /// It has been used as often as it can be before landing.
    NoneLeft,
    /// There is no room on top of the ledge.
    NoRoom,
    /// The stick is at rest.
    StickAtRest,
    /// The character crouches.
    Crouched,
}

/// What came of a move in one tick.
#[derive(Clone, Copy, Debug)]
#[doc(hidden)]
pub struct MoveAttempt {
    /// `None` if the move was made.
    pub refusal: Option<MoveRefusal>,
    /// Whether the button had just gone down, and was not held or waiting in a buffer.
    pub is_new: bool,
}

/// What came of each move that was tried in the last tick. Nothing in the simulation reads it, so it is not hashed.
#[derive(Clone, Copy, Debug, Default, Persist)]
pub(in crate::character::controller) struct Attempts {
    /// For each of [`ButtonMove::ALL`], `None` if it was not tried, and else any refusal.
    refusals: [Option<Option<MoveRefusal>>; ButtonMove::ALL.len()],
    /// For each of them, whether its button had just gone down.
    pressed: [bool; ButtonMove::ALL.len()],
}

impl Digest for Attempts {
    fn digest(&self, _: &mut Hasher) {}
}

impl Attempts {
    /// Starts the record of a tick, in which nothing has been tried yet.
    pub fn of(step: &ControllerStep) -> Self {
        let buttons = step.buttons;
        let pressed = ButtonMove::ALL.map(|each| match each {
            ButtonMove::Jump => step.input.was_pressed(Button::Jump),
            ButtonMove::Dash => buttons.dash.was_pressed,
            ButtonMove::Pound => buttons.pound.was_pressed,
            ButtonMove::Sprint => buttons.sprint.was_pressed,
            ButtonMove::Crouch => buttons.crouch.was_pressed,
            ButtonMove::Strafe => buttons.strafe.was_pressed,
        });
        Self {
            pressed,
            ..Self::default()
        }
    }

    pub fn record(&mut self, tried: ButtonMove, outcome: Result<(), MoveRefusal>) {
        self.refusals[tried as usize] = Some(outcome.err());
    }

    pub fn get(&self, tried: ButtonMove) -> Option<MoveAttempt> {
        Some(MoveAttempt {
            refusal: self.refusals[tried as usize]?,
            is_new: self.pressed[tried as usize],
        })
    }
}
