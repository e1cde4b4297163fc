//! The performance budget of a scene.

use feelwright_params::Param;

/// The time and the GPU work that a game can afford.
#[derive(Clone, Debug, Param, PartialEq)]
#[non_exhaustive]
pub struct Budget {
    /// The time allowed for simulating one tick.
    #[param(default = 2.5, unit = "ms", range = 0.0..=1e4, slider = 0.0..=16.0)]
    pub tick_time: f32,
    /// The time allowed for drawing one frame on the GPU.
    #[param(default = 8.0, unit = "ms", range = 0.0..=1e4, slider = 0.0..=33.0)]
    pub draw_time: f32,
    /// The number of draw calls allowed in one frame.
    #[param(default = 100, range = 0.0..=1e6, slider = 0.0..=1000.0)]
    pub draw_calls: u32,
    /// The amount of data that may be sent to the GPU for one frame.
    #[param(default = 1000.0, unit = "kB", range = 0.0..=1e7, slider = 0.0..=10_000.0)]
    pub uploads: f32,
}
