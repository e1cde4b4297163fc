//! Background figures that only loop a clip each. `build/crowds.rs` places them.

use feelwright_params::{Param, Span};

/// Copies of a character that stand in a block and loop its clips. They touch nothing, and are posed on the GPU.
#[derive(Clone, Debug, Param, PartialEq)]
#[non_exhaustive]
pub struct Crowd {
    /// The number of figures in the crowd.
    #[param(default = 100, range = 0.0..=50_000.0, slider = 0.0..=5000.0)]
    pub count: u32,
    /// The character whose model, scale and clips the figures have.
    #[param(names = Characters)]
    pub character: String,
    /// Each figure loops one of these clips, picked at random.
    #[param(names = Clips)]
    pub clips: Vec<String>,
    /// Each figure plays its clip at a speed picked at random from this range.
    #[param(default = Span(0.85, 1.15), unit = "×", range = 0.0..=100.0, slider = 0.0..=2.0)]
    pub pace: Span,
    /// Where the middle of the block is, in the world.
    #[param(unit = "m", range = -1e6..=1e6)]
    pub position: [f32; 3],
    /// Turns the block about the vertical. At 0 the figures face +Z.
    #[param(unit = "°", range = -1e5..=1e5, slider = -180.0..=180.0)]
    pub facing: f32,
    /// The distance from one figure to the next.
    #[param(default = 1.2, unit = "m", range = 0.0..=1e4, slider = 0.0..=4.0)]
    pub spacing: f32,
    /// How far the figures stray from their ranks and from facing ahead. At 0 they do not stray at all.
    #[param(default = 0.3, range = 0.0..=1.0, slider = 0.0..=1.0)]
    pub disorder: f32,
    /// The seed of the random choices. Change it for another crowd of the same kind.
    #[param(range = 0.0..=1e9)]
    pub seed: u32,
}
