//! The changes that the outside can make to a running world.

use feelwright_params::Param;

/// One change to a world, between ticks. It names its target, so it still applies after the scene is edited.
#[derive(Clone, Debug, Param, PartialEq)]
#[non_exhaustive]
pub enum Command {
    /// Sets a float parameter of a character's graph.
    SetFloat {
        /// The character.
        character: String,
        /// The parameter.
        parameter: String,
        /// Its new value.
        value: f32,
    },
    /// Sets a bool parameter of a character's graph.
    SetBool {
        /// The character.
        character: String,
        /// The parameter.
        parameter: String,
        /// Its new value.
        value: bool,
    },
    /// Fires a trigger of a character's graph.
    Fire {
        /// The character.
        character: String,
        /// The trigger.
        parameter: String,
    },
    /// Sets how a body moves.
    SetVelocity {
        /// The body.
        body: String,
        /// Its new velocity.
        #[param(unit = "m/s", range = -1e5..=1e5)]
        velocity: [f32; 3],
    },
}

/// Why a command changed nothing.
#[derive(Clone, Debug, Eq, PartialEq, thiserror::Error)]
#[error("{0}")]
pub struct Refusal(pub(crate) String);
