//! Platforms that go there and back. `world/moving_platforms.rs` moves them.

use feelwright_params::Param;

/// A moving platform: it takes a kinematic body there and back for ever, at a steady speed.
#[derive(Clone, Debug, Param, PartialEq)]
#[doc(alias = "MovingPlatform")]
#[non_exhaustive]
pub struct Lift {
    /// The kinematic body to move.
    #[param(names = Bodies)]
    pub body: String,
    /// The offset from where the body starts to where it turns back.
    #[param(default = [0.0, 2.0, 0.0], unit = "m", range = -1e4..=1e4)]
    pub travel: [f32; 3],
    /// How long the journey takes each way. Raise it for a slower platform.
    #[param(default = 2.0, unit = "s", range = 0.01..=3600.0, slider = 0.1..=10.0)]
    pub duration: f32,
    /// How long the body waits before each journey.
    #[param(default = 1.0, unit = "s", range = 0.0..=3600.0, slider = 0.0..=5.0)]
    pub pause: f32,
}
