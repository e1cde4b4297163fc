//! The changes that the outside can make to a running world.

use feelwright_params::Param;
use feelwright_physics::Body;

use crate::Button;

/// One change to a world, between ticks. It names its target, so it still applies after the scene is edited.
#[derive(Clone, Debug, Param, PartialEq)]
#[non_exhaustive]
pub enum Command {
    /// Sets a float parameter of a character's graph.
    SetFloat {
        /// The character.
        #[param(names = Characters)]
        character: String,
        /// The parameter.
        parameter: String,
        /// Its new value.
        value: f32,
    },
    /// Sets a bool parameter of a character's graph.
    SetBool {
        /// The character.
        #[param(names = Characters)]
        character: String,
        /// The parameter.
        parameter: String,
        /// Its new value.
        value: bool,
    },
    /// Fires a trigger of a character's graph.
    Fire {
        /// The character.
        #[param(names = Characters)]
        character: String,
        /// The trigger.
        parameter: String,
    },
    /// Moves a character's stick, which stays there.
    Move {
        /// The character.
        #[param(names = Characters)]
        character: String,
        /// Along the world's X and Z, so that it does not depend on a camera. A length above 1 counts as 1.
        stick: [f32; 2],
    },
    /// Presses one of a character's buttons, or lets it go.
    SetButton {
        /// The character.
        #[param(names = Characters)]
        character: String,
        /// Which.
        button: Button,
        /// Whether it is now down.
        down: bool,
    },
    /// Hands a character over to its ragdoll, or has it get up.
    SetLimp {
        /// The character.
        #[param(names = Characters)]
        character: String,
        /// Which.
        limp: bool,
    },
    /// Says where the game is seen from, for level of detail.
    SetViewer {
        /// In the world. With none, everything has full detail.
        #[param(unit = "m")]
        position: Option<[f32; 3]>,
    },
    /// Starts an effect: another copy of one that waits, or else the same one again.
    PlayEffect {
        /// The effect.
        #[param(names = Effects)]
        effect: String,
        /// Where, in the world, unless it has a mount. With none, at its own position.
        #[param(unit = "m")]
        position: Option<[f32; 3]>,
        /// Multiplies how many particles are born.
        #[param(default = 1.0, range = 0.0..=1000.0)]
        strength: f32,
    },
    /// Ends an effect's emission. Its particles live out their time.
    StopEffect {
        /// The effect.
        #[param(names = Effects)]
        effect: String,
    },
    /// Sets how a body moves.
    SetVelocity {
        /// The body.
        #[param(names = Bodies)]
        body: String,
        /// Its new velocity.
        #[param(unit = "m/s", range = -1e5..=1e5)]
        velocity: [f32; 3],
    },
    /// Sets how a body spins.
    SetAngularVelocity {
        /// The body.
        #[param(names = Bodies)]
        body: String,
        /// About the world's axes.
        #[param(unit = "°/s")]
        angular_velocity: [f32; 3],
    },
    /// Strikes a body.
    Impulse {
        /// The body.
        #[param(names = Bodies)]
        body: String,
        /// The change of its momentum.
        #[param(unit = "N·s")]
        impulse: [f32; 3],
        /// Where, in the world. With none, at its centre of mass.
        #[param(unit = "m")]
        point: Option<[f32; 3]>,
    },
    /// Pushes a body throughout the next tick.
    Force {
        /// The body.
        #[param(names = Bodies)]
        body: String,
        /// The push.
        #[param(unit = "N")]
        force: [f32; 3],
        /// Where, in the world. With none, at its centre of mass.
        #[param(unit = "m")]
        point: Option<[f32; 3]>,
    },
    /// Turns a body throughout the next tick.
    Torque {
        /// The body.
        #[param(names = Bodies)]
        body: String,
        /// About the world's axes.
        #[param(unit = "N·m")]
        torque: [f32; 3],
    },
    /// Adds a body.
    Spawn {
        /// A name that no other body has.
        name: String,
        /// It may name the scene's materials and layers, and may have any shape but a mesh.
        body: Box<Body>,
    },
    /// Takes a body out, with its joints.
    Remove {
        /// The body.
        #[param(names = Bodies)]
        body: String,
    },
    /// Takes hold of a dynamic body as a hand would, and lets go of any other.
    Grab {
        /// The body.
        #[param(names = Bodies)]
        body: String,
        /// Where, from its position and along its own axes.
        #[param(unit = "m")]
        offset: [f32; 3],
    },
    /// Moves the hand.
    Drag {
        /// Where to, in the world.
        #[param(unit = "m")]
        to: [f32; 3],
    },
    /// Lets go. What was held keeps its speed.
    Release,
}

impl Command {
    /// The character that it is for, if it is for one.
    pub fn character(&self) -> Option<&str> {
        match self {
            Self::SetFloat { character, .. }
            | Self::SetBool { character, .. }
            | Self::Fire { character, .. }
            | Self::Move { character, .. }
            | Self::SetButton { character, .. }
            | Self::SetLimp { character, .. } => Some(character),
            _ => None,
        }
    }
}

/// Why a command changed nothing.
#[derive(Clone, Debug, Eq, PartialEq, thiserror::Error)]
#[error("{0}")]
pub struct CommandError(pub(crate) String);
