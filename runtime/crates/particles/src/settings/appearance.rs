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
    /// Each particle is a square that ignores the camera, like a shock ring or a scorch mark.
    Flat(FlatSprite),
    /// Each particle is a solid, lit mesh that tumbles, like debris. The emitter's mesh says which.
    Mesh,
    /// One continuous strip covers all that a blade has swept through, like the arc of a sword. The emitter's blade
    /// says where its two ends are.
    Blade,
}

/// The way that a flat sprite faces.
#[derive(Clone, Copy, Debug, Param, PartialEq)]
#[non_exhaustive]
pub struct FlatSprite {
    /// The direction that each sprite faces, along the emitter's axes at its birth. (0, 1, 0) lies on the ground, or on
    /// the surface whose hit spawned it.
    #[param(default = [0.0, 1.0, 0.0], range = -1e3..=1e3)]
    pub facing: [f32; 3],
    /// Measure the direction along the world's axes, however the effect is turned.
    pub world_axes: bool,
}

/// The mesh with which each particle is drawn.
#[derive(Clone, Debug, Param, PartialEq)]
#[non_exhaustive]
pub enum ParticleMesh {
    /// An uneven, flat-faced chip, in the particle's colour.
    Shard,
    /// A cube, in the particle's colour.
    Cube,
    /// A sphere, in the particle's colour.
    Sphere,
    /// A model from a file, in its own materials.
    Model(ParticleModel),
}

/// A model that particles are drawn with.
#[derive(Clone, Debug, Param, PartialEq)]
#[non_exhaustive]
pub struct ParticleModel {
    /// The glTF file, .glb or .gltf. It turns about its origin, and one of its units is as long as the particle's size.
    pub file: FileRef,
}

/// The two ends of a blade, between which a ribbon is swept.
#[derive(Clone, Debug, Param, PartialEq)]
#[doc(alias = "WeaponTrail")]
#[non_exhaustive]
pub struct Blade {
    /// The bone at the blade's base, in the character that the effect is mounted on. Leave it empty for the effect
    /// itself.
    #[param(names = Bones)]
    pub base_bone: String,
    /// The position of the base, measured from its bone.
    #[param(unit = "m", range = -1e4..=1e4)]
    pub base_offset: [f32; 3],
    /// The bone at the blade's tip, in the character that the effect is mounted on. Leave it empty for the effect
    /// itself.
    #[param(names = Bones)]
    pub tip_bone: String,
    /// The position of the tip, measured from its bone.
    #[param(unit = "m", range = -1e4..=1e4)]
    pub tip_offset: [f32; 3],
}

/// A strip that follows the path of each particle, and tapers and fades towards its end.
#[derive(Clone, Debug, Param, PartialEq)]
#[non_exhaustive]
pub struct Trail {
    /// A trail covers the path that its particle took in this time. At 0 there are no trails.
    #[param(unit = "s", range = 0.0..=60.0, slider = 0.0..=1.0)]
    pub duration: f32,
    /// The width of a trail at its particle, as a multiple of the particle's size.
    #[param(default = 1.0, unit = "×", range = 0.0..=1000.0, slider = 0.0..=2.0)]
    pub width: f32,
}

/// Which of an emitter's curves bend smoothly through their keys. The others run straight from key to key.
#[derive(Clone, Debug, Eq, Param, PartialEq)]
#[non_exhaustive]
pub struct SmoothCurves {
    /// Bend colour over life smoothly through its keys.
    pub color: bool,
    /// Bend size over life smoothly through its keys.
    pub size: bool,
    /// Bend speed over life smoothly through its keys.
    pub speed: bool,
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
    /// A ring with a sharp outer edge, like a shock wave.
    Ring,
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
    /// The factor by which the particle's size or speed is multiplied at that moment.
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
