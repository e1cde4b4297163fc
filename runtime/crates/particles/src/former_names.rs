//! Other names for public types, which keep programs written against earlier releases compiling.

pub use crate::settings::{RenderMode as Form, SubEmitter as Offspring};
pub use crate::stats::EmitterStats as Tally;
