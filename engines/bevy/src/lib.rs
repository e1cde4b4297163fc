//! Plays Feelwright presets in a Bevy game, exactly as the editor does.
//!
//! ```no_run
//! use bevy::prelude::*;
//! use feelwright_bevy::prelude::*;
//!
//! fn set_up(mut commands: Commands, assets: Res<AssetServer>) {
//!     commands.insert_resource(ActiveScene(assets.load("scene.ron")));
//!     commands.spawn((Character::named("hero"), Player::default()));
//! }
//!
//! App::new()
//!     .add_plugins((DefaultPlugins, FeelwrightPlugins))
//!     .add_systems(Startup, set_up)
//!     .run();
//! ```
//!
//! The [`Simulation`] holds one Feelwright world, and steps it in `FixedUpdate`. Entities stand for what is in that
//! world. Their components go in as commands, so a run can be recorded and replayed, and their transforms come out.
//!
//! | Module | Holds |
//! | --- | --- |
//! | `preset` | The asset, and its loader |
//! | `simulation` | The world, its clock and the system sets |
//! | `entities` | Characters, bodies and effects as entities |
//! | `input`, `player` | The components that steer a character, and the devices that fill them |
//! | `events`, `queries` | What a game hears of a tick, and what it can ask of the world |
//! | `render`, `overlays`, `audio`, `rumble` | What is seen, heard and felt |
//! | `link`, `avian` | The live link to the editor, and scenes built in Avian |

#[cfg(feature = "audio")]
mod audio;
#[cfg(feature = "avian")]
pub mod avian;
mod convert;
mod entities;
pub mod events;
#[cfg(any(feature = "gizmos", feature = "render"))]
mod frame;
mod input;
#[cfg(feature = "link")]
mod link;
#[cfg(feature = "gizmos")]
mod overlays;
mod player;
mod preset;
mod queries;
#[cfg(feature = "render")]
mod render;
#[cfg(feature = "rumble")]
mod rumble;
mod simulation;

#[cfg(feature = "audio")]
pub use audio::SoundPlugin;
use bevy::app::plugin_group;
pub use entities::{Body, BodyStatus, Character, CharacterStatus, Effect, SceneEntities};
#[cfg(feature = "gizmos")]
pub use feelwright_render::Overlay;
pub use feelwright_runtime as runtime;
pub use input::{CharacterInput, GraphParameters, HostDriven};
#[cfg(feature = "link")]
pub use link::LiveLinkPlugin;
#[cfg(feature = "gizmos")]
pub use overlays::{OverlayGizmos, OverlayPlugin, Overlays};
pub use player::{Player, PlayerPlugin};
pub use preset::Preset;
pub use queries::{QueryHit, SceneQuery};
#[cfg(feature = "render")]
pub use render::{ModelPlugin, NoShape, ParticlePlugin, SceneCamera, SceneCameraPlugin, ShapePlugin};
#[cfg(feature = "rumble")]
pub use rumble::RumblePlugin;
pub use simulation::{ActiveScene, Simulation, SimulationPlugin, SimulationSystems};

/// The pages of the manual that have Bevy code in them, so that the tests compile it.
#[cfg(all(doctest, feature = "link", feature = "render"))]
#[doc = include_str!("../../../docs/bevy.md")]
#[doc = include_str!("../../../docs/tutorial.md")]
struct Manual;

/// What most games use.
pub mod prelude {
    #[cfg(feature = "link")]
    pub use crate::LiveLinkPlugin;
    pub use crate::events::*;
    pub use crate::{
        ActiveScene, Body, BodyStatus, Character, CharacterInput, CharacterStatus, Effect, FeelwrightPlugins,
        GraphParameters, HostDriven, Player, Preset, SceneEntities, SceneQuery, Simulation, SimulationPlugin,
        SimulationSystems,
    };
    #[cfg(feature = "render")]
    pub use crate::{NoShape, SceneCamera};
    #[cfg(feature = "gizmos")]
    pub use crate::{Overlay, Overlays};
}

plugin_group! {
    /// All that plays a scene. Add it after `DefaultPlugins`. A game with no window needs only [`SimulationPlugin`].
    #[derive(Debug)]
    pub struct FeelwrightPlugins {
        :SimulationPlugin,
        :PlayerPlugin,
        #[cfg(feature = "render")]
        :SceneCameraPlugin,
        #[cfg(feature = "render")]
        :ModelPlugin,
        #[cfg(feature = "render")]
        :ShapePlugin,
        #[cfg(feature = "render")]
        :ParticlePlugin,
        #[cfg(feature = "gizmos")]
        :OverlayPlugin,
        #[cfg(feature = "audio")]
        :SoundPlugin,
        #[cfg(feature = "rumble")]
        :RumblePlugin,
    }
}
