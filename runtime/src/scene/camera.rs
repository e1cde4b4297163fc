//! How the camera follows a character.

use feelwright_params::Param;

/// The camera that follows a character while it is played.
#[derive(Clone, Debug, Param, PartialEq)]
#[non_exhaustive]
pub struct FollowCamera {
    /// How far the camera is from the character.
    #[param(default = 7.0, unit = "m", range = 0.1..=1e4, slider = 2.0..=20.0)]
    pub distance: f32,
    /// The height of the point that the camera looks at, above the character's feet.
    #[param(default = 1.1, unit = "m", range = -100.0..=100.0, slider = 0.0..=3.0)]
    pub height: f32,
    /// How long the camera trails behind the character. Raise it for a softer follow; at 0 the camera is bolted on.
    #[param(default = 0.15, unit = "s", range = 0.0..=10.0, slider = 0.0..=1.0)]
    pub lag: f32,
    /// Makes the camera look squarely along -Z, with little perspective.
    pub side_view: bool,
}
