//! The command that aims a character's pose modifiers.

use feelwright_params::Param;

/// Gives a look-at or a two-bone IK a point to go for, in place of its authored target.
#[derive(Clone, Debug, Param, PartialEq)]
#[non_exhaustive]
pub struct SetPoseTarget {
    /// The character that has the modifier.
    #[param(names = Characters)]
    pub character: String,
    /// The name of the look-at or the two-bone IK.
    pub modifier: String,
    /// The point in the world. With none, the modifier goes back to its authored target.
    #[param(unit = "m", range = -1e6..=1e6)]
    pub position: Option<[f32; 3]>,
}

impl SetPoseTarget {
    /// A target for one of a character's modifiers, or with `None` the end of one.
    pub fn new(character: impl Into<String>, modifier: impl Into<String>, position: Option<[f32; 3]>) -> Self {
        Self {
            character: character.into(),
            modifier: modifier.into(),
            position,
        }
    }
}
