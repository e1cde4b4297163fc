//! How a character moved in the last tick, whether its controller or the game moved it.

use feelwright_math::{Digest, Vec3};

/// What a character's signals, events and view are made from. The default is that of a character that nothing moves.
#[derive(Clone, Copy, Debug, Default, Digest)]
pub(crate) struct Locomotion {
    /// Relative to what the character stands on, or last stood on.
    pub velocity: Vec3,
    pub is_grounded: bool,
    pub has_jumped: bool,
    /// The downward speed at which the character landed, if it did.
    pub landing_speed: Option<f32>,
}
