//! What a designer authors.

mod effect;
mod emitter;
mod look;

pub use effect::{Detail, Effect, Mount};
pub use emitter::{Bounce, Burst, Emitter, EmitterShape, Space, SubEmitter};
pub use look::{Blending, ColorKey, Key, Picture, RenderMode};
