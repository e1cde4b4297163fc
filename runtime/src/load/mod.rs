//! Reading presets, models, images and sounds, and noticing when they change.
//!
//! All reading goes through a [`Loader`], from one source of bytes. What it reads may have mistakes; the `build`
//! folder checks it.

mod assets;
mod change_tracking;
mod clip_files;
mod clip_library;
mod loader;
mod mesh_cache;
mod preset;
mod problems;
mod save_game;
mod sounds;
mod textures;
#[cfg(feature = "watch")]
mod watcher;

pub(crate) use assets::LoadedAssets;
pub use clip_library::ClipLibrary;
pub(crate) use clip_library::named_clips;
pub use loader::Loader;
pub use preset::{Preset, PresetKind};
pub use problems::Problems;
pub(crate) use textures::{Textures, model_file};
#[cfg(feature = "watch")]
pub use watcher::Watcher;
