//! A player's stick and buttons.

use feelwright_math::{Digest, Vec3};
use feelwright_params::Param;

/// One of a player's buttons. Jump always jumps; a controller's moves and bindings give the others their meaning.
#[derive(Clone, Copy, Debug, Eq, Param, PartialEq)]
#[non_exhaustive]
pub enum Button {
    /// Makes the controller jump.
    Jump,
    /// The button for an attack.
    Attack,
    /// The button for a roll or a dash.
    Dodge,
    /// The button for something that is held, such as aiming.
    Aim,
    /// The button for anything else.
    Special,
}

impl Button {
    pub(super) const NAMES: [&str; 5] = ["Jump", "Attack", "Dodge", "Aim", "Special"];

    /// The built-in button that a name means, if it means one.
    #[doc(hidden)]
    pub fn named(name: &str) -> Option<Self> {
        match name {
            "Jump" => Some(Self::Jump),
            "Attack" => Some(Self::Attack),
            "Dodge" => Some(Self::Dodge),
            "Aim" => Some(Self::Aim),
            "Special" => Some(Self::Special),
            _ => None,
        }
    }

    fn bit(self) -> u8 {
        1 << self as u8
    }
}

/// What a player is doing with one character's stick and buttons.
#[derive(Clone, Copy, Debug, Default, Digest)]
pub(super) struct InputState {
    /// A horizontal vector in the world, no longer than 1.
    stick: Vec3,
    /// A bit for each button that is down.
    held: u8,
    /// A bit for each button that has gone down since the last tick, so that a tap between two ticks is not lost.
    pressed: u8,
    has_been_steered: bool,
}

impl InputState {
    pub fn stick(self) -> Vec3 {
        self.stick
    }

    /// Whether the stick has ever been set.
    pub fn has_been_steered(self) -> bool {
        self.has_been_steered
    }

    pub fn is_held(self, button: Button) -> bool {
        self.held & button.bit() != 0
    }

    /// Whether a button has gone down since the last tick, even if it is up again.
    pub fn was_pressed(self, button: Button) -> bool {
        self.pressed & button.bit() != 0
    }

    pub fn set_stick(&mut self, stick: Vec3) {
        self.stick = stick;
        self.has_been_steered = true;
    }

    pub fn set_button(&mut self, button: Button, down: bool) {
        if !down {
            self.held &= !button.bit();
        } else if !self.is_held(button) {
            self.held |= button.bit();
            self.pressed |= button.bit();
        }
    }

    /// Forgets the presses that the tick has seen.
    pub fn end_tick(&mut self) {
        self.pressed = 0;
    }
}
