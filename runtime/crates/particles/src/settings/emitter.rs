//! When particles are born, and how they move.

use feelwright_params::{Param, Span};

use crate::{Blending, ColorKey, Key, Picture, RenderMode};

/// One stream of particles.
#[derive(Clone, Debug, Param, PartialEq)]
#[param(preset)]
#[non_exhaustive]
pub struct Emitter {
    /// Particles born each second, spread evenly through each tick.
    #[param(default = 30.0, unit = "/s", range = 0.0..=1e8, slider = 0.0..=300.0)]
    pub rate: f32,
    /// Particles born for each metre that the effect moves, spread evenly along its way.
    #[param(unit = "/m", range = 0.0..=1e6, slider = 0.0..=50.0)]
    pub per_metre: f32,
    /// How long it waits after the effect starts.
    #[param(unit = "s", range = 0.0..=3600.0, slider = 0.0..=2.0)]
    pub delay: f32,
    /// How long those two run for. With none, they never stop.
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
    /// Turns the shape about X, then Y, then Z. Particles set off along its Y.
    #[param(unit = "°", range = -1e5..=1e5)]
    pub rotation: [f32; 3],
    /// Whether particles stay behind when the effect moves.
    pub space: Space,
    /// The share of the effect's velocity, or of a dying particle's, that each one is born with.
    #[param(range = -10.0..=10.0, slider = 0.0..=1.0)]
    pub inherit: f32,
    /// How far from that way a particle may set off. 180 is every direction.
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
    /// How far each particle is turned at birth, as the camera sees it.
    #[param(unit = "°", range = -360.0..=360.0)]
    pub angle: Span,
    /// How fast it turns.
    #[param(unit = "°/s", range = -1e5..=1e5)]
    pub spin: Span,
    /// The pull on each particle, along the world's axes. Point it up for flames and smoke.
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
    /// What particles bounce off.
    pub bounce: Bounce,
    /// What is born where each particle dies.
    pub on_death: Vec<SubEmitter>,
    /// The shape that each particle is drawn as.
    pub form: RenderMode,
    /// What each particle shows.
    pub picture: Picture,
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
    /// Particles fade within this distance of a surface behind them, as a share of their size.
    #[param(default = 0.5, range = 0.0..=100.0, slider = 0.0..=1.0)]
    pub softness: f32,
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
    /// On a disc, leaning further out the further they are from its middle.
    Cone {
        /// Of the disc.
        #[param(default = 0.1, unit = "m", range = 0.0..=1e4, slider = 0.0..=2.0)]
        radius: f32,
        /// The lean at its rim.
        #[param(default = 25.0, unit = "°", range = 0.0..=180.0, slider = 0.0..=90.0)]
        angle: f32,
    },
    /// On a circle, all leaning out alike.
    Ring {
        /// Of the circle.
        #[param(default = 0.5, unit = "m", range = 0.0..=1e4, slider = 0.0..=2.0)]
        radius: f32,
        /// The lean. 90 is flat outwards, and -90 flat inwards.
        #[param(default = 90.0, unit = "°", range = -180.0..=180.0, slider = -90.0..=90.0)]
        angle: f32,
    },
}

/// What particles are carried by once they are born.
#[derive(Clone, Copy, Debug, Eq, Param, PartialEq)]
#[non_exhaustive]
pub enum Space {
    /// Nothing: they are left behind, like smoke.
    World,
    /// The effect, like the glow of a torch.
    Local,
}

/// What particles bounce off. It costs far less than a body would.
#[derive(Clone, Copy, Debug, Param, PartialEq)]
#[non_exhaustive]
pub enum Bounce {
    /// Nothing.
    Off,
    /// An endless plane in the world.
    Plane {
        /// The way that it faces.
        #[param(default = [0.0, 1.0, 0.0], range = -1e3..=1e3)]
        normal: [f32; 3],
        /// How far it is from the world's origin, that way.
        #[param(unit = "m", range = -1e6..=1e6)]
        height: f32,
        /// The share of the speed towards it that is kept.
        #[param(default = 0.4, range = 0.0..=1.0, slider = 0.0..=1.0)]
        restitution: f32,
        /// Slows particles along it, as between two materials.
        #[param(default = 0.3, range = 0.0..=100.0, slider = 0.0..=1.0)]
        friction: f32,
        /// Particles die where they touch it.
        kills: bool,
    },
}

/// Particles that are born where another dies.
#[derive(Clone, Debug, Param, PartialEq)]
#[param(stored_as = "Offspring")]
#[non_exhaustive]
pub struct SubEmitter {
    /// The emitter of the same effect that they belong to. Give it a rate of 0 to have no others.
    #[param(names = Emitters)]
    pub emitter: String,
    /// How many.
    #[param(default = 10, range = 0.0..=1e6)]
    pub count: u32,
}
