//! The commands that a game gives to each character in every tick, without the character's name.

use feelwright_math::Persist;

use super::command::Command;
use super::commands::{Aim, HostMove};
use crate::character::HostMotion;

/// A command that is only numbers, and so costs no allocation to keep.
#[derive(Clone, Copy, Debug, PartialEq, Persist)]
pub enum Steering {
    /// The stick of a `Move`.
    Move([f32; 2]),
    /// The direction of an `Aim`.
    Aim([f32; 2]),
    /// The motion of a `HostMove`.
    HostMove(HostMotion),
}

impl Steering {
    /// The whole command, for the character of a name.
    pub(crate) fn to_command(self, character: String) -> Command {
        match self {
            Self::Move(stick) => Command::Move { character, stick },
            Self::Aim(direction) => Aim::new(character, direction).into(),
            Self::HostMove(motion) => HostMove::new(character, motion).into(),
        }
    }
}
