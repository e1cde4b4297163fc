//! A character's plain state, for a save game. Files hold these types, so their fields and defaults never change.

use feelwright_animation::SavedGraph;
use feelwright_math::{Quat, Vec3};
use feelwright_params::{Named, Param};
use feelwright_physics::{self as physics, BodyHandle, BodyStatus};

use super::controller::Signal;
use super::controller::moves::SavedMoves;
use super::locomotion::Locomotion;
use super::modifiers::PointTarget;
use super::rigid_transform::RigidTransform;
use super::root_transform::RootTransform;

/// The physics world sets aside a body that is faster than this, in metres or radians a second.
const MAX_SPEED: f32 = 1e12;

/// What a character is doing.
#[derive(Clone, Debug, Param, PartialEq)]
pub(crate) struct SavedActivity {
    /// Where the character's feet are.
    #[param(unit = "m")]
    pub(super) position: [f32; 3],
    /// The character's turn about the vertical. At 0 it faces +Z.
    #[param(unit = "°")]
    pub(super) facing: f32,
    /// How the character is moving.
    pub(super) movement: SavedMovement,
    /// Whether the game's own physics moves the character.
    pub(super) host_driven: bool,
    /// The stick along the world's X and Z, if it has ever been moved.
    #[param(range = -2.0..=2.0)]
    pub(super) stick: Option<[f32; 2]>,
    /// The direction that the character faces while it strafes, along the world's X and Z. Zero is no aim.
    #[param(range = -2.0..=2.0)]
    pub(super) aim: [f32; 2],
    /// Where the character was first put, unless that is where its scene starts it.
    pub(super) start: Option<SavedPlace>,
    /// Where the character respawns, if it has reached a checkpoint.
    pub(super) checkpoint: Option<SavedPlace>,
    /// The buttons that are down.
    #[param(names = Buttons)]
    pub(super) held: Vec<String>,
    /// What each binding last sent to the graph, unless that was 0. A binding sends only changes.
    pub(super) signals: Vec<SavedSignal>,
    /// What the character's graph is playing.
    pub(super) graph: SavedGraph,
    /// Whether each mesh or prop that a rule or a command has changed is visible.
    pub(super) visible: Named<bool>,
    /// How long the character has been limp, if it is.
    #[param(unit = "s", range = 0.0..=1e9)]
    pub(super) limp: Option<f32>,
    /// The limbs that are simulated, by the names of their bones.
    pub(super) limbs: Named<SavedMotion>,
    /// The points that the game has set for look-ats and two-bone IKs, by their names.
    pub(super) pose_targets: Named<PointTarget>,
}

impl SavedActivity {
    pub fn position(&self) -> [f32; 3] {
        self.position
    }

    pub fn is_limp(&self) -> bool {
        self.limp.is_some()
    }
}

/// A place that a character can respawn at.
#[derive(Clone, Copy, Debug, Param, PartialEq)]
pub(super) struct SavedPlace {
    /// Where the character's feet go.
    #[param(unit = "m")]
    position: [f32; 3],
    /// The character's turn about the vertical. At 0 it faces +Z.
    #[param(unit = "°")]
    facing: f32,
}

impl From<RootTransform> for SavedPlace {
    fn from(root: RootTransform) -> Self {
        Self {
            position: root.position.into(),
            facing: root.wrapped_facing(),
        }
    }
}

impl From<SavedPlace> for RootTransform {
    fn from(place: SavedPlace) -> Self {
        Self::new(place.position, place.facing)
    }
}

/// How a character is moving.
#[derive(Clone, Copy, Debug, Param, PartialEq)]
pub(super) struct SavedMovement {
    /// The velocity that the character had in the last tick, relative to its ground.
    #[param(unit = "m/s", range = -1e6..=1e6)]
    pub velocity: [f32; 3],
    /// The velocity that the character is trying for, relative to its ground.
    #[param(unit = "m/s", range = -1e6..=1e6)]
    pub intended_velocity: [f32; 3],
    /// The velocity of the ground that the character stands on, or last stood on.
    #[param(unit = "m/s", range = -1e6..=1e6)]
    pub ground_velocity: [f32; 3],
    /// Whether the character stands on something.
    pub grounded: bool,
    /// Whether the character took off in the last tick.
    pub jumped: bool,
    /// Whether the character is on the way up from a jump, which letting go of the button cuts short.
    pub rising: bool,
    /// The speed at which the character landed in the last tick, if it did.
    #[param(unit = "m/s", range = -1e6..=1e6)]
    pub landing_speed: Option<f32>,
    /// What the character's moves are doing.
    pub moves: SavedMoves,
}

impl From<Locomotion> for SavedMovement {
    fn from(locomotion: Locomotion) -> Self {
        Self {
            velocity: locomotion.velocity.into(),
            grounded: locomotion.is_grounded,
            jumped: locomotion.has_jumped,
            landing_speed: locomotion.landing_speed,
            ..Self::default()
        }
    }
}

impl From<SavedMovement> for Locomotion {
    fn from(saved: SavedMovement) -> Self {
        Self {
            velocity: saved.velocity.into(),
            is_grounded: saved.grounded,
            has_jumped: saved.jumped,
            landing_speed: saved.landing_speed,
        }
    }
}

/// What one binding last sent to a graph.
#[derive(Clone, Debug, Param, PartialEq)]
pub(super) struct SavedSignal {
    /// The parameter that the binding sets.
    pub parameter: String,
    /// The signal that the binding reads.
    pub signal: Signal,
    /// The value that was sent.
    #[param(range = f32::MIN..=f32::MAX)]
    pub value: f32,
}

/// Where a body or a limb is, and how it is moving.
#[derive(Clone, Copy, Debug, Param, PartialEq)]
pub(crate) struct SavedMotion {
    /// Where its origin is.
    #[param(unit = "m", range = -1e15..=1e15)]
    position: [f32; 3],
    /// Its rotation, as a quaternion: x, y, z, w.
    #[param(default = [0.0, 0.0, 0.0, 1.0], range = -2.0..=2.0)]
    rotation: [f32; 4],
    /// The velocity of its centre of mass.
    #[param(unit = "m/s", range = -1e15..=1e15)]
    velocity: [f32; 3],
    /// Its spin about the world's axes.
    #[param(unit = "rad/s", range = -1e15..=1e15)]
    angular_velocity: [f32; 3],
}

impl SavedMotion {
    /// A body's motion. A velocity that has run away is saved as none, so that the save can be opened.
    pub fn of(status: &BodyStatus) -> Self {
        let or_at_rest = |velocity: [f32; 3]| {
            let is_usable = Vec3::from(velocity).length() <= MAX_SPEED;
            if is_usable { velocity } else { [0.0; 3] }
        };
        Self {
            position: status.pose.position,
            rotation: status.pose.rotation,
            velocity: or_at_rest(status.velocity),
            angular_velocity: or_at_rest(status.angular_velocity),
        }
    }

    pub fn transform(&self) -> RigidTransform {
        RigidTransform {
            position: self.position.into(),
            rotation: Quat::from(self.rotation).normalized(),
        }
    }

    /// Puts a body in this motion, without sweeping or interpolating the way.
    pub fn apply(&self, physics: &mut physics::World, body: BodyHandle) {
        physics.set_pose(body, self.transform().into());
        physics.set_velocity(body, self.velocity);
        physics.set_angular_velocity(body, self.angular_velocity);
    }
}
