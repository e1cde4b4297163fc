//! What a designer authors.

use feelwright_params::{Color, Named, Param, Span};

/// Emitters that play together, such as the flames and the smoke of a fire.
#[derive(Clone, Debug, Param, PartialEq)]
#[param(preset)]
#[non_exhaustive]
pub struct Effect {
    /// Where it plays.
    #[param(unit = "m", range = -1e6..=1e6, placement)]
    pub position: [f32; 3],
    /// Picks the random numbers. The same seed always plays the same way.
    #[param(range = 0.0..=1e9, placement)]
    pub seed: u32,
    /// Its parts.
    pub emitters: Named<Emitter>,
}

/// One stream of particles.
#[derive(Clone, Debug, Param, PartialEq)]
#[param(preset)]
#[non_exhaustive]
pub struct Emitter {
    /// Particles born each second, spread evenly through each tick.
    #[param(default = 30.0, unit = "/s", range = 0.0..=1e8, slider = 0.0..=300.0)]
    pub rate: f32,
    /// How long it waits after the effect starts.
    #[param(unit = "s", range = 0.0..=3600.0, slider = 0.0..=2.0)]
    pub delay: f32,
    /// How long the rate runs for. With none, it never stops.
    #[param(unit = "s", range = 0.0..=3600.0, slider = 0.0..=5.0)]
    pub duration: Option<f32>,
    /// Batches of particles born all at once.
    pub bursts: Vec<Burst>,
    /// The most particles alive at once. Any more are dropped, and counted.
    #[param(default = 256, range = 1.0..=16e6, slider = 1.0..=2000.0)]
    pub cap: u32,
    /// Where particles are born.
    pub shape: EmitterShape,
    /// From the effect's position to the middle of the shape.
    #[param(unit = "m", range = -1e4..=1e4)]
    pub offset: [f32; 3],
    /// How far from straight up a particle may set off. 180 is every direction.
    #[param(default = 20.0, unit = "°", range = 0.0..=180.0, slider = 0.0..=180.0)]
    pub spread: f32,
    /// How long each particle lasts.
    #[param(default = Span(1.0, 1.5), unit = "s", range = 0.001..=3600.0)]
    pub lifetime: Span,
    /// How fast each particle sets off.
    #[param(default = Span(1.0, 2.0), unit = "m/s", range = 0.0..=1e4)]
    pub speed: Span,
    /// How wide each particle is, before its size over life.
    #[param(default = Span(0.1, 0.2), unit = "m", range = 0.0..=1e3)]
    pub size: Span,
    /// The pull on each particle. Point it up for flames and smoke.
    #[param(unit = "m/s²", range = -1000.0..=1000.0)]
    pub gravity: [f32; 3],
    /// Speed decays as exp(-drag × time). Raise it for a puff that stops short.
    #[param(unit = "1/s", range = 0.0..=1000.0, slider = 0.0..=8.0)]
    pub drag: f32,
    /// How hard swirls of air push particles about.
    #[param(unit = "m/s²", range = 0.0..=1000.0, slider = 0.0..=10.0)]
    pub turbulence: f32,
    /// How wide those swirls are.
    #[param(default = 1.0, unit = "m", range = 0.01..=1000.0, slider = 0.1..=5.0)]
    pub swirl_size: f32,
    /// Colour and opacity from birth, at 0, to death, at 1. With no keys it is white.
    #[param(default = vec![ColorKey::new(0.0, [1.0; 4]), ColorKey::new(1.0, [1.0, 1.0, 1.0, 0.0])])]
    pub color_over_life: Vec<ColorKey>,
    /// Multiplies the size, from birth, at 0, to death, at 1. With no keys it stays the same.
    pub size_over_life: Vec<Key>,
    /// Multiplies the colour. Above 1, particles glow.
    #[param(default = 1.0, unit = "×", range = 0.0..=1000.0, slider = 0.0..=10.0)]
    pub brightness: f32,
    /// How particles mix with what is behind them.
    pub blending: Blending,
}

/// Particles born all at once.
#[derive(Clone, Debug, Param, PartialEq)]
#[non_exhaustive]
pub struct Burst {
    /// When, after the emitter's delay.
    #[param(unit = "s", range = 0.0..=3600.0)]
    pub time: f32,
    /// How many.
    #[param(default = 50, range = 0.0..=16e6)]
    pub count: u32,
}

/// The volume that particles are born in.
#[derive(Clone, Debug, Param, PartialEq)]
#[non_exhaustive]
pub enum EmitterShape {
    /// One spot.
    Point,
    /// Anywhere in a ball.
    Sphere {
        /// From the centre to the surface.
        #[param(default = 0.25, unit = "m", range = 0.0..=1e4, slider = 0.0..=2.0)]
        radius: f32,
    },
    /// Anywhere in a box.
    Box {
        /// Full length of each side.
        #[param(default = [1.0; 3], unit = "m", range = 0.0..=1e4)]
        size: [f32; 3],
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
        Self { at, color: Color(color) }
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
