//! Ramps and stairs, as they are authored.

use feelwright_params::Param;

/// A wedge that rises along its own X. Its origin is the middle of its base.
#[derive(Clone, Debug, Param, PartialEq)]
#[non_exhaustive]
pub struct Ramp {
    /// How far the ramp runs over the ground, along its own X. Raise it for a gentler slope.
    #[param(default = 4.0, unit = "m", range = 0.001..=1e5, slider = 0.5..=12.0)]
    pub length: f32,
    /// How high the top of the ramp is above its base.
    #[param(default = 1.5, unit = "m", range = 0.001..=1e5, slider = 0.1..=6.0)]
    pub height: f32,
    /// How wide the ramp is, along its own Z.
    #[param(default = 2.0, unit = "m", range = 0.001..=1e5, slider = 0.5..=12.0)]
    pub width: f32,
}

/// A solid flight of equal steps that rises along its own X. Its origin is the middle of its base.
#[derive(Clone, Debug, Param, PartialEq)]
#[non_exhaustive]
pub struct Stairs {
    /// How far the whole flight runs over the ground, along its own X.
    #[param(default = 2.4, unit = "m", range = 0.001..=1e5, slider = 0.5..=12.0)]
    pub length: f32,
    /// How high the top step is above the base.
    #[param(default = 1.5, unit = "m", range = 0.001..=1e5, slider = 0.1..=6.0)]
    pub height: f32,
    /// How wide the steps are, along the flight's own Z.
    #[param(default = 2.0, unit = "m", range = 0.001..=1e5, slider = 0.5..=12.0)]
    pub width: f32,
    /// How many steps share the length and the height. Raise it until each is lower than a controller's step height.
    #[param(default = 8, range = 1.0..=256.0, slider = 1.0..=32.0)]
    pub steps: u32,
}
