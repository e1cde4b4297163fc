//! The changes that a game can make to a running world. `world/commands.rs` carries them out.

use feelwright_params::Param;
use feelwright_physics::Body;

use super::commands;
use crate::character::Button;

/// One change to a world, between ticks. It names its target, so it still applies after the scene is edited.
#[derive(Clone, Debug, Param, PartialEq)]
#[non_exhaustive]
pub enum Command {
    /// Sets a float parameter of a character's graph.
    SetFloat {
        /// The character whose graph has the parameter.
        #[param(names = Characters)]
        character: String,
        /// The parameter to set.
        parameter: String,
        /// The parameter's new value.
        value: f32,
    },
    /// Sets a bool parameter of a character's graph.
    SetBool {
        /// The character whose graph has the parameter.
        #[param(names = Characters)]
        character: String,
        /// The parameter to set.
        parameter: String,
        /// The parameter's new value.
        value: bool,
    },
    /// Fires a trigger of a character's graph.
    Fire {
        /// The character whose graph has the trigger.
        #[param(names = Characters)]
        character: String,
        /// The trigger to fire.
        parameter: String,
    },
    /// Moves a character's stick, which stays there until it is moved again.
    Move {
        /// The character to steer.
        #[param(names = Characters)]
        character: String,
        /// The stick along the world's X and Z, so that it does not depend on a camera. A length above 1 counts as 1.
        stick: [f32; 2],
    },
    /// Presses one of a character's buttons, or lets it go.
    SetButton {
        /// The character whose button it is.
        #[param(names = Characters)]
        character: String,
        /// The button to press or let go.
        button: Button,
        /// On presses the button, and off lets it go.
        down: bool,
    },
    /// Hands a character over to its ragdoll, or has it get up.
    SetLimp {
        /// The character that falls or gets up.
        #[param(names = Characters)]
        character: String,
        /// On makes the character go limp, and off makes it get up.
        limp: bool,
    },
    /// Says where the game is seen from, for level of detail.
    SetViewer {
        /// The viewer's position in the world. With none, everything has full detail.
        #[param(unit = "m")]
        position: Option<[f32; 3]>,
    },
    /// Starts an effect. An effect that waits plays another of its copies, and any other starts again.
    PlayEffect {
        /// The effect to start.
        #[param(names = Effects)]
        effect: String,
        /// Where in the world the effect plays, unless it has a mount. With none, it plays at its own position.
        #[param(unit = "m")]
        position: Option<[f32; 3]>,
        /// Multiplies how many particles are born.
        #[param(default = 1.0, range = 0.0..=1000.0)]
        strength: f32,
    },
    /// Ends an effect's emission. Its particles live out their time.
    StopEffect {
        /// The effect to stop.
        #[param(names = Effects)]
        effect: String,
    },
    /// Sets a body's velocity.
    SetVelocity {
        /// The body to set moving.
        #[param(names = Bodies)]
        body: String,
        /// The body's new velocity.
        #[param(unit = "m/s", range = -1e5..=1e5)]
        velocity: [f32; 3],
    },
    /// Sets how fast a body spins.
    SetAngularVelocity {
        /// The body to set spinning.
        #[param(names = Bodies)]
        body: String,
        /// The body's new spin, about the world's axes.
        #[param(unit = "°/s")]
        angular_velocity: [f32; 3],
    },
    /// Strikes a body, changing its momentum at once.
    Impulse {
        /// The body to strike.
        #[param(names = Bodies)]
        body: String,
        /// The change in the body's momentum.
        #[param(unit = "N·s")]
        impulse: [f32; 3],
        /// Where in the world the body is struck. With none, it is struck at its centre of mass.
        #[param(unit = "m")]
        point: Option<[f32; 3]>,
    },
    /// Pushes a body throughout the next tick.
    Force {
        /// The body to push.
        #[param(names = Bodies)]
        body: String,
        /// The force, along the world's axes.
        #[param(unit = "N")]
        force: [f32; 3],
        /// Where in the world the body is pushed. With none, it is pushed at its centre of mass.
        #[param(unit = "m")]
        point: Option<[f32; 3]>,
    },
    /// Turns a body throughout the next tick.
    Torque {
        /// The body to turn.
        #[param(names = Bodies)]
        body: String,
        /// The torque, about the world's axes.
        #[param(unit = "N·m")]
        torque: [f32; 3],
    },
    /// Adds a body.
    Spawn {
        /// A name for the new body, which no other body has.
        name: String,
        /// The body to add. It may name the scene's materials and layers, and may have any shape but a mesh.
        body: Box<Body>,
    },
    /// Takes a body out of the world, with its joints.
    Remove {
        /// The body to remove.
        #[param(names = Bodies)]
        body: String,
    },
    /// Takes hold of a dynamic body as a hand would, and lets go of any other.
    Grab {
        /// The body to take hold of.
        #[param(names = Bodies)]
        body: String,
        /// The point to hold, measured from the body's position and along the body's own axes.
        #[param(unit = "m")]
        offset: [f32; 3],
    },
    /// Pulls the grabbed body towards a point.
    Drag {
        /// The point in the world to pull towards.
        #[param(unit = "m")]
        to: [f32; 3],
    },
    /// Lets go of the grabbed body, which keeps its speed.
    Release,
    /// Adds a copy of one of the scene's characters.
    SpawnCharacter(commands::SpawnCharacter),
    /// Takes a character out of the world. Its name is free at once.
    RemoveCharacter(commands::RemoveCharacter),
    /// Puts a character somewhere, at rest and on its feet, without sweeping or interpolating the way.
    PlaceCharacter(commands::PlaceCharacter),
    /// Throws a character, on its feet. It rises under its jump's gravity, whatever the buttons do.
    Launch(commands::Launch),
    /// Presses one of the scene's own buttons for a character, or lets it go.
    Press(commands::Press),
    /// Sets the direction that a character faces while it strafes with no target.
    Aim(commands::Aim),
    /// Says where the game's own physics puts a character in the coming tick. Its controller then stands aside.
    HostMove(commands::HostMove),
    /// Hands a character back from the game's own physics to its controller.
    HostRelease(commands::HostRelease),
    /// Puts a body somewhere, without sweeping or interpolating the way.
    PlaceBody(commands::PlaceBody),
    /// Puts a body on a character's bone. It follows the bone as a kinematic body, and passes through that character.
    AttachBody(commands::AttachBody),
    /// Lets go of an attached body, which keeps its speed.
    DetachBody(commands::DetachBody),
    /// Starts an effect with a direction, a tint and a scale. With a name, that playing can be moved, attached or stopped.
    StartEffect(commands::StartEffect),
    /// Moves a playing of an effect during the next tick, and takes it off any mount.
    MovePlaying(commands::MovePlaying),
    /// Puts a playing of an effect on a body or a bone. It stops emitting if that is removed.
    AttachPlaying(commands::AttachPlaying),
    /// Ends the emission of one playing of an effect. Its particles live out their time.
    StopPlaying(commands::StopPlaying),
    /// Holds the whole world still for a moment, from the next tick on. Of two hit-stops, the longer one wins.
    HitStop(commands::HitStop),
    /// Shakes the camera, unless a larger shake is under way.
    Shake(commands::Shake),
    /// Raises an event of the game's own. The next tick reports it, and runs the rules that wait for it.
    Raise(commands::Raise),
    /// Overrides a parameter from this tick on. A path into a character or a body that is in the world changes only that one.
    Set(commands::Set),
    /// Ends the overrides at a path and under it, so that the authored values apply again.
    Restore(commands::Restore),
    /// Repeats a hot reload. A world that records adds this to its take by itself.
    Reload(commands::Reload),
    /// Starts the world again from a saved game. The count of ticks goes on, so that a take can hold what follows.
    Load(commands::Load),
    /// Turns the camera about its character, as a player does. It does nothing where the camera's angle is fixed.
    OrbitCamera(commands::OrbitCamera),
    /// Cuts the camera to another character.
    FollowCharacter(commands::FollowCharacter),
    /// Shows or hides one of a character's meshes or props.
    SetVisible(commands::SetVisible),
    /// Gives a look-at or a two-bone IK a point to go for, in place of its authored target.
    SetPoseTarget(commands::SetPoseTarget),
}

impl Command {
    /// The name of the character that the command is for, if it is for one.
    pub fn character(&self) -> Option<&str> {
        match self {
            Self::SetFloat { character, .. }
            | Self::SetBool { character, .. }
            | Self::Fire { character, .. }
            | Self::Move { character, .. }
            | Self::SetButton { character, .. }
            | Self::SetLimp { character, .. }
            | Self::SpawnCharacter(commands::SpawnCharacter { name: character, .. })
            | Self::RemoveCharacter(commands::RemoveCharacter { character })
            | Self::PlaceCharacter(commands::PlaceCharacter { character, .. })
            | Self::Launch(commands::Launch { character, .. })
            | Self::Press(commands::Press { character, .. })
            | Self::Aim(commands::Aim { character, .. })
            | Self::SetVisible(commands::SetVisible { character, .. })
            | Self::SetPoseTarget(commands::SetPoseTarget { character, .. })
            | Self::HostMove(commands::HostMove { character, .. })
            | Self::HostRelease(commands::HostRelease { character }) => Some(character),
            Self::SetViewer { .. }
            | Self::PlayEffect { .. }
            | Self::StopEffect { .. }
            | Self::SetVelocity { .. }
            | Self::SetAngularVelocity { .. }
            | Self::Impulse { .. }
            | Self::Force { .. }
            | Self::Torque { .. }
            | Self::Spawn { .. }
            | Self::Remove { .. }
            | Self::Grab { .. }
            | Self::Drag { .. }
            | Self::Release
            | Self::PlaceBody(_)
            | Self::AttachBody(_)
            | Self::DetachBody(_)
            | Self::StartEffect(_)
            | Self::MovePlaying(_)
            | Self::AttachPlaying(_)
            | Self::StopPlaying(_)
            | Self::HitStop(_)
            | Self::Shake(_)
            | Self::OrbitCamera(_)
            | Self::FollowCharacter(_)
            | Self::Raise(_)
            | Self::Set(_)
            | Self::Restore(_)
            | Self::Reload(_)
            | Self::Load(_) => None,
        }
    }
}
