//! The settings that a designer authors. The doc comment of each field is its tooltip in the editor.

mod appearance;
mod effect;
mod emitter;

pub use appearance::{Blending, ColorKey, Key, Picture, RenderMode};
pub use effect::{Detail, Effect, Mount};
pub use emitter::{Bounce, Burst, Emitter, EmitterShape, Space, SubEmitter};
