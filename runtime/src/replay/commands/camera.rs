//! The commands for the game's camera. None of them changes the simulation or its hash.

use feelwright_params::Param;

/// Turns the camera about its character, as a player does. It does nothing where the camera's angle is fixed.
#[derive(Clone, Debug, Param, PartialEq)]
#[non_exhaustive]
pub struct OrbitCamera {
    /// How much to add to the camera's yaw. Above 0 the view turns to the left.
    #[param(unit = "°", range = -360.0..=360.0)]
    pub yaw: f32,
    /// How much to add to the camera's pitch. Above 0 the view tilts down.
    #[param(unit = "°", range = -360.0..=360.0)]
    pub pitch: f32,
}

impl OrbitCamera {
    /// A turn by two angles, in degrees.
    pub fn new(yaw: f32, pitch: f32) -> Self {
        Self { yaw, pitch }
    }
}

/// Cuts the camera to another character.
#[derive(Clone, Debug, Param, PartialEq)]
#[non_exhaustive]
pub struct FollowCharacter {
    /// The character to follow. With none, the camera goes back to the one that its settings give.
    #[param(names = Characters)]
    pub character: String,
}

impl FollowCharacter {
    /// A cut to the character of that name.
    pub fn new(character: impl Into<String>) -> Self {
        Self {
            character: character.into(),
        }
    }
}
