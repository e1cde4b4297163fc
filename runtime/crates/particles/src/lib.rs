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

mod instance;
mod look;
mod pool;
mod settings;
mod spawn;

pub use instance::{Activity, Instance, Tally};
pub use look::Sprite;
pub use settings::{Blending, Burst, ColorKey, Effect, Emitter, EmitterShape, Key};
