//! Helpers that build a scene, run it and measure it.

mod bodies;
mod joints;
mod measure;
mod simulation;

pub use bodies::*;
pub use joints::*;
pub use measure::*;
pub use simulation::*;

/// The default gravity, in metres a second squared.
pub const GRAVITY: f32 = 9.81;

/// The default value of a type, with some fields changed. The settings are `#[non_exhaustive]`, so a test cannot write
/// them as struct literals.
pub fn default_with<T: Default>(change: impl FnOnce(&mut T)) -> T {
    let mut value = T::default();
    change(&mut value);
    value
}
