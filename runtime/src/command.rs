//! The changes that the outside can make to a running world.

use feelwright_params::Param;
use feelwright_physics::Body;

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
    /// Says where the game is seen from, for level of detail.
    SetViewer {
        /// In the world. With none, everything has full detail.
        #[param(unit = "m")]
        position: Option<[f32; 3]>,
    },
    /// Starts an effect: another copy of one that waits, or else the same one again.
    PlayEffect {
        /// The effect.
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
        effect: String,
    },
    /// Sets how a body moves.
    SetVelocity {
        /// The body.
        body: String,
        /// Its new velocity.
        #[param(unit = "m/s", range = -1e5..=1e5)]
        velocity: [f32; 3],
    },
    /// Sets how a body spins.
    SetAngularVelocity {
        /// The body.
        body: String,
        /// About the world's axes.
        #[param(unit = "°/s")]
        angular_velocity: [f32; 3],
    },
    /// Strikes a body.
    Impulse {
        /// The body.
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
        body: String,
    },
    /// Takes hold of a dynamic body as a hand would, and lets go of any other.
    Grab {
        /// The body.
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

/// Why a command changed nothing.
#[derive(Clone, Debug, Eq, PartialEq, thiserror::Error)]
#[error("{0}")]
pub struct Refusal(pub(crate) String);
