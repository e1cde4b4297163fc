//! Feelwright's deterministic, pooled particle emitters. They know nothing of files, physics or a GPU.
//!
//! ```
//! use feelwright_particles::{Effect, Emitter, Instance};
//!
//! let mut effect = Effect::default();
//! effect.emitters.insert("mist", Emitter::default());
//! let mut instance = Instance::new(&effect);
//! (0..30).for_each(|_| instance.step(1.0 / 60.0));
//! assert_eq!(instance.sprites().count(), 15);
//! ```

mod former_names;
mod instance;
mod motion;
mod pool;
mod settings;
mod shape;
mod spawn;
mod sprite;

pub use former_names::*;
pub use instance::{Activity, EmitterStats, Instance};
pub use settings::{
    Blending, Bounce, Burst, ColorKey, Detail, Effect, Emitter, EmitterShape, Key, Mount, Picture, RenderMode, Space,
    SubEmitter,
};
pub use sprite::Sprite;
