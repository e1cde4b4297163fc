//! How particles are drawn.

use feelwright_params::{Color, FileRef, Param};

/// The shape that each particle is drawn as.
#[derive(Clone, Copy, Debug, Param, PartialEq)]
#[non_exhaustive]
pub enum RenderMode {
    /// A square that faces the camera.
    Billboard,
    /// Drawn out along its velocity, like a spark.
    Stretched {
        /// It is as long as the way that it goes in this time, besides its size.
        #[param(default = 0.05, unit = "s", range = 0.0..=100.0, slider = 0.0..=0.2)]
        time: f32,
    },
    /// One band through all of the emitter's particles, from the youngest to the oldest.
    Ribbon,
}

/// What each particle shows.
#[derive(Clone, Debug, Param, PartialEq)]
#[non_exhaustive]
pub enum Picture {
    /// A soft round spot.
    Round,
    /// A ragged cloud, different for each particle.
    Puff,
    /// An image, or a flipbook of them.
    Image {
        /// A PNG file, at most 4,096 pixels on a side.
        file: FileRef,
        /// Frames across it.
        #[param(default = 1, range = 1.0..=256.0)]
        columns: u32,
        /// Frames down it. They are read like a page.
        #[param(default = 1, range = 1.0..=256.0)]
        rows: u32,
        /// Loop the frames at this rate. With none, they play once over each particle's life.
        #[param(unit = "/s", range = 0.0..=1000.0, slider = 0.0..=60.0)]
        frame_rate: Option<f32>,
    },
}

/// A colour at a moment of a particle's life.
#[derive(Clone, Debug, Param, PartialEq)]
#[non_exhaustive]
pub struct ColorKey {
    /// 0 is birth and 1 is death.
    #[param(range = 0.0..=1.0)]
    pub at: f32,
    /// Its colour and opacity then.
    #[param(default = Color([1.0; 4]), range = 0.0..=1.0)]
    pub color: Color,
}

impl ColorKey {
    /// The colour is sRGB with alpha.
    pub fn new(at: f32, color: [f32; 4]) -> Self {
        Self {
            at,
            color: Color(color),
        }
    }
}

/// A factor at a moment of a particle's life.
#[derive(Clone, Debug, Param, PartialEq)]
#[non_exhaustive]
pub struct Key {
    /// 0 is birth and 1 is death.
    #[param(range = 0.0..=1.0)]
    pub at: f32,
    /// The factor then.
    #[param(default = 1.0, unit = "×", range = 0.0..=1000.0)]
    pub value: f32,
}

/// How particles mix with what is behind them.
#[derive(Clone, Copy, Debug, Eq, Param, PartialEq)]
#[non_exhaustive]
pub enum Blending {
    /// They cover it, like smoke.
    Alpha,
    /// They add light to it, like flames.
    Additive,
}

impl Key {
    /// A factor at a moment.
    pub fn new(at: f32, value: f32) -> Self {
        Self { at, value }
    }
}
