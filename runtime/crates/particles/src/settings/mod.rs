//! What a designer authors.

mod effect;
mod emitter;
mod look;

pub use effect::{Detail, Effect, Mount};
pub use emitter::{Bounce, Burst, Emitter, EmitterShape, Offspring, Space};
pub use look::{Blending, ColorKey, Form, Key, Picture};
