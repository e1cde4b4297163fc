//! The settings that decide how particles are drawn.

use feelwright_params::{Color, FileRef, Param};

/// The geometry with which each particle is drawn.
#[derive(Clone, Copy, Debug, Param, PartialEq)]
#[non_exhaustive]
pub enum RenderMode {
    /// Each particle is a square that faces the camera.
    Billboard,
    /// Each particle is stretched along its velocity, like a spark.
    Stretched {
        /// A particle is lengthened by the distance that it travels in this time. Raise it for longer streaks.
        #[param(default = 0.05, unit = "s", range = 0.0..=100.0, slider = 0.0..=0.2)]
        time: f32,
    },
    /// One continuous strip joins all of the emitter's particles, from the youngest to the oldest.
    Ribbon,
}

/// The texture that each particle shows.
#[derive(Clone, Debug, Param, PartialEq)]
#[doc(alias = "Texture")]
#[non_exhaustive]
pub enum Picture {
    /// A soft round spot.
    Round,
    /// A ragged cloud that is different for each particle.
    Puff,
    /// An image from a file, which can be a flipbook: a grid of animation frames.
    Image {
        /// The image, as a PNG file of at most 4,096 pixels on a side.
        file: FileRef,
        /// The number of flipbook frames across the image.
        #[param(default = 1, range = 1.0..=256.0)]
        columns: u32,
        /// The number of flipbook frames down the image. Frames play from left to right, then from top to bottom.
        #[param(default = 1, range = 1.0..=256.0)]
        rows: u32,
        /// Loop the flipbook at this many frames a second. With none, it plays once over each particle's life.
        #[param(unit = "/s", range = 0.0..=1000.0, slider = 0.0..=60.0)]
        frame_rate: Option<f32>,
    },
}

/// A key of a colour gradient: the colour at one moment of a particle's life.
#[derive(Clone, Debug, Param, PartialEq)]
#[non_exhaustive]
pub struct ColorKey {
    /// The moment in the particle's life, from 0 at birth to 1 at death.
    #[param(range = 0.0..=1.0)]
    pub at: f32,
    /// The particle's colour and opacity at that moment.
    #[param(default = Color([1.0; 4]), range = 0.0..=1.0)]
    pub color: Color,
}

impl ColorKey {
    /// A key that gives `color`, in sRGB with alpha, when the share `at` of a particle's life has passed.
    pub fn new(at: f32, color: [f32; 4]) -> Self {
        Self {
            at,
            color: Color(color),
        }
    }
}

/// A key of a curve: a factor at one moment of a particle's life.
#[derive(Clone, Debug, Param, PartialEq)]
#[non_exhaustive]
pub struct Key {
    /// The moment in the particle's life, from 0 at birth to 1 at death.
    #[param(range = 0.0..=1.0)]
    pub at: f32,
    /// The factor by which the particle's size is multiplied at that moment.
    #[param(default = 1.0, unit = "×", range = 0.0..=1000.0)]
    pub value: f32,
}

impl Key {
    /// A key that gives the factor `value` when the share `at` of a particle's life has passed.
    pub fn new(at: f32, value: f32) -> Self {
        Self { at, value }
    }
}

/// The blend mode: how particles combine with what is behind them.
#[derive(Clone, Copy, Debug, Eq, Param, PartialEq)]
#[doc(alias = "BlendMode")]
#[non_exhaustive]
pub enum Blending {
    /// Particles cover what is behind them, like smoke.
    Alpha,
    /// Particles add light to what is behind them, like flames.
    Additive,
}
