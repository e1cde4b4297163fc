//! Loads Feelwright presets and steps them in a game, exactly as the editor does.
//!
//! [`Settings`] are a scene's authored values, checked and ready. A [`World`] runs them a tick at a time, changes
//! only through [`Command`]s, and can be snapshotted, restored and hashed. [`FixedStep`] says how many ticks to step
//! in each displayed frame, and a [`Frame`] holds what there is to draw.
//!
//! ```no_run
//! use feelwright_runtime::{FixedStep, Settings, World};
//!
//! let settings = Settings::load("export/scene.ron")?;
//! let mut world = World::new(&settings);
//! let mut clock = FixedStep::new(&settings);
//! # let frame_seconds = 0.02;
//! for _ in 0..clock.advance(frame_seconds) {
//!     world.step();
//! }
//! let pose = world.body("ball").map(|ball| ball.status.pose_at(clock.blend()));
//! # Ok::<(), feelwright_runtime::Problems>(())
//! ```
//!
//! # Layout of the source
//!
//! Each folder imports only from those above it in this table. A test reads the table and checks that.
//!
//! | Folder | Holds |
//! | --- | --- |
//! | `model` | Skeletons, clips and meshes, read from glTF |
//! | `character` | One character: its settings, asset and state, with its controller and its ragdoll |
//! | `replay` | Commands, the takes that store them, the recorder, and save games |
//! | `scene` | What a designer authors, as plain data. A scene contains characters and takes |
//! | `load` | Reading presets, models, images and sounds, and noticing when they change |
//! | `build` | Checking a scene and turning it into [`Settings`] |
//! | `world` | The running scene: its tick, its commands and events, and each part of its state |
//! | `frame` | A copy of what there is to draw |
//!
//! Code imports by folder, as in `crate::scene::Scene`, and never through the re-exports here. A method that needs a
//! later folder than its type's is implemented in that folder, as [`Loader::build`] is in `build`.

mod build;
mod character;
mod former_names;
mod frame;
#[cfg(test)]
mod layering;
mod load;
pub mod model;
mod replay;
mod scene;
mod world;

pub use build::{BuiltCrowd, CrowdInstance, Origin, Settings};
pub use character::{
    Binding, Button, Character, CharacterHandle, CharacterView, Controller, Drive, Forward, GetUp, HostMotion, Limb,
    LimbJoint, LocalTransform, Muscles, Palette, Ragdoll, Signal, Skinning,
};
pub use feelwright_animation as animation;
pub use feelwright_params as params;
pub use feelwright_particles as particles;
pub use feelwright_physics as physics;
pub use former_names::*;
pub use frame::{EmitterView, Frame, PhysicsDebug};
#[cfg(feature = "watch")]
#[doc(hidden)]
pub use load::Watcher;
pub use load::{ClipLibrary, Loader, Preset, PresetKind, Problems};
pub use replay::{Command, SaveGame, Take, TimedCommand, commands};
pub use scene::{
    Budget, ButtonMapping, CameraBounds, CameraCollision, CameraOrbit, CameraZone, Crowd, DirectedShake, FollowCamera,
    GameCurve, GameCurveKey, GameNumber, GameSwitch, GameValue, Goal, Heap, HoldHeight, Key, Layer, Lift, LookAhead,
    MechanicMetric, MechanicSettings, PadButton, Pattern, PlaySound, Recentring, Rule, RuleAction, RuleTrigger, Rumble,
    Scene, Sound, Target, TickOrder,
};
#[doc(hidden)]
pub use world::CameraGuides;
#[cfg(feature = "watch")]
pub use world::HotReload;
#[cfg(feature = "link")]
#[doc(hidden)]
pub use world::link::protocol as link_protocol;
#[cfg(feature = "link")]
pub use world::link::{Link, LinkPace};
pub use world::{
    AnimationEvent, BodyChange, BodyView, CameraView, CharacterChange, CharacterEvent, CommandError, CommandErrorKind,
    DebugLine, EffectView, Event, FixedStep, Mechanic, MechanicContext, MechanicView, MoveEvent, Phase, PlayingHandle,
    RaisedEvent, RumbleEvent, SaveError, SaveErrorKind, Snapshot, SoundEvent, World, register_mechanic,
};

/// The settings of a controller's moves, and what they report.
pub mod moves {
    #[doc(hidden)]
    pub use crate::character::{ButtonMove, JumpArc, MoveAttempt, MoveRefusal};
    pub use crate::character::{Crouch, Dash, Ease, Ledge, MoveKind, MovementMode, Pound, Sprint, Strafe, Wall};
}

/// A character's props and morph settings, and the action of rules that hides and shows its meshes.
pub mod meshes {
    pub use crate::character::{Morph, MorphMode, Prop, PropView};
    pub use crate::scene::SetVisible;
}

/// The modifiers that change a pose after its graph, and a game's own changes to a pose that is about to be drawn.
pub mod posing {
    pub use crate::character::{
        BodyTarget, BoneTarget, FootIk, LookAt, PointTarget, PoseTarget, SpringChain, SpringCollider, TwoBoneIk,
    };
    pub use crate::frame::EditedPose;
}

/// Hitboxes, hurtboxes and warps, and the triggers and actions of rules that make a hit felt.
pub mod hits {
    #[doc(hidden)]
    pub use crate::character::SwingTrail;
    pub use crate::character::{HitBodies, HitShape, Hitbox, Hurtbox, Warp};
    pub use crate::scene::{
        Edge, FireTrigger, Flash, FootfallTrigger, Freeze, HitTrigger, KnockBack, Party, SetParameter, SlowTime,
        Squash, StateTrigger, Strike, WindowTrigger,
    };
    pub use crate::world::{FootfallEvent, HitEvent, StateEvent};
}

/// What a take holds besides its commands, and what a scene holds for tuning against its takes.
pub mod tuning {
    pub use crate::replay::{
        Anchor, Bookmark, Leniency, Outcome, Pin, Place, Platform, StateEntry, Victim, WindowOpening,
    };
    pub use crate::scene::{Bounds, Tuning, Variant};
    pub use crate::world::FollowedTake;
}
