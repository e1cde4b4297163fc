//! Loads Feelwright presets and steps them in a game, exactly as the editor does.
//!
//! [`Settings`] are a scene's authored values, checked and ready. A [`World`] runs them a tick at a time, changes
//! only through [`Command`]s, and can be snapshotted, restored and hashed. [`FixedStep`] says how many ticks a
//! frame is owed, and a [`Frame`] holds what there is to draw.
//!
//! ```no_run
//! use feelwright_runtime::{FixedStep, Settings, World};
//!
//! let settings = Settings::load("export/scene.ron")?;
//! let (mut world, mut clock) = (World::new(&settings), FixedStep::new(&settings));
//! # let frame_seconds = 0.02;
//! for _ in 0..clock.advance(frame_seconds) {
//!     world.step();
//! }
//! let pose = world.body("ball").map(|ball| ball.status.pose_at(clock.blend()));
//! # Ok::<(), feelwright_runtime::Problems>(())
//! ```

mod bodies;
mod camera;
mod character;
mod clock;
mod command;
mod crowd;
mod effects;
mod event;
mod former_names;
mod frame;
mod heap;
mod lift;
mod loader;
pub mod model;
mod preset;
mod reaction;
#[cfg(feature = "watch")]
mod reload;
mod repertoire;
mod reread;
mod roster;
mod rule;
mod rulebook;
mod scene;
mod settings;
mod staging;
mod take;
mod target;
mod textures;
mod troupe;
#[cfg(feature = "watch")]
mod watcher;
mod world;

pub use camera::FollowCamera;
pub use character::{
    Binding, Button, Character, CharacterView, Controller, Drive, Forward, Limb, LimbJoint, Muscles, Palette, Ragdoll,
    Signal, Skinning,
};
pub use clock::FixedStep;
pub use command::{Command, CommandError};
pub use crowd::{BuiltCrowd, Crowd, CrowdInstance};
pub use event::{AnimationEvent, CharacterEvent, Event};
pub use feelwright_animation as animation;
pub use feelwright_params as params;
pub use feelwright_particles as particles;
pub use feelwright_physics as physics;
pub use former_names::*;
pub use frame::{BodyView, EffectView, EmitterView, Frame, PhysicsDebug};
pub use heap::{Heap, Pattern};
pub use lift::Lift;
pub use loader::{Loader, Problems};
pub use preset::{Preset, PresetKind};
#[cfg(feature = "watch")]
pub use reload::HotReload;
pub use repertoire::ClipLibrary;
pub use rule::{Rule, RuleAction, RuleTrigger};
pub use scene::{Budget, Layer, Scene, TickOrder};
pub use settings::Settings;
pub use staging::Origin;
pub use take::{Take, TimedCommand};
pub use target::{Goal, Target};
#[cfg(feature = "watch")]
#[doc(hidden)]
pub use watcher::Watcher;
pub use world::{Phase, Snapshot, World};
