//! The commands that start an effect, and steer that one playing of it.

use feelwright_params::{Color, Param};
use feelwright_particles::Mount;

/// Starts an effect with a direction, a tint and a scale. With a name, that playing can be moved, attached or stopped.
#[derive(Clone, Debug, Param, PartialEq)]
#[non_exhaustive]
pub struct StartEffect {
    /// The effect to start.
    #[param(names = Effects)]
    pub effect: String,
    /// A name for this playing. An earlier playing of that name plays on without it.
    pub name: String,
    /// Where in the world the effect plays. With none, it plays at its own position or on its mount.
    #[param(unit = "m", range = -1e6..=1e6)]
    pub position: Option<[f32; 3]>,
    /// The way in the world that the effect's +Y points, when it has a position. With none, it keeps its own rotation.
    #[param(range = -1e6..=1e6)]
    pub direction: Option<[f32; 3]>,
    /// Multiplies how many particles are born.
    #[param(default = 1.0, range = 0.0..=1000.0)]
    pub strength: f32,
    /// Multiplies the particles' colour and opacity.
    #[param(default = Color([1.0; 4]), range = 0.0..=1.0)]
    pub tint: Color,
    /// Multiplies the particles' offsets, speeds and sizes.
    #[param(default = 1.0, unit = "×", range = 0.001..=1000.0)]
    pub scale: f32,
}

impl StartEffect {
    /// A playing at a place, as the effect is authored.
    pub fn new(effect: impl Into<String>, position: [f32; 3]) -> Self {
        Self {
            effect: effect.into(),
            position: Some(position),
            ..Self::default()
        }
    }
}

/// Moves a playing of an effect during the next tick, and takes it off any mount.
#[derive(Clone, Debug, Param, PartialEq)]
#[non_exhaustive]
pub struct MovePlaying {
    /// The name that the playing was started with.
    pub playing: String,
    /// Where in the world the playing goes.
    #[param(unit = "m", range = -1e6..=1e6)]
    pub position: [f32; 3],
    /// The way in the world that the effect's +Y points. With none, it keeps the rotation that it has.
    #[param(range = -1e6..=1e6)]
    pub direction: Option<[f32; 3]>,
}

impl MovePlaying {
    /// A move that leaves the playing turned as it is.
    pub fn new(playing: impl Into<String>, position: [f32; 3]) -> Self {
        Self {
            playing: playing.into(),
            position,
            ..Self::default()
        }
    }
}

/// Puts a playing of an effect on a body or a bone. It stops emitting if that is removed.
#[derive(Clone, Debug, Param, PartialEq)]
#[non_exhaustive]
pub struct AttachPlaying {
    /// The name that the playing was started with.
    pub playing: String,
    /// The body or the bone that the playing follows.
    pub mount: Mount,
    /// Where the playing is, along the mount's own axes.
    #[param(unit = "m", range = -1e6..=1e6)]
    pub offset: [f32; 3],
}

impl AttachPlaying {
    /// An attachment at the mount itself.
    pub fn new(playing: impl Into<String>, mount: Mount) -> Self {
        Self {
            playing: playing.into(),
            mount,
            ..Self::default()
        }
    }
}

/// Ends the emission of one playing of an effect. Its particles live out their time.
#[derive(Clone, Debug, Param, PartialEq)]
#[non_exhaustive]
pub struct StopPlaying {
    /// The name that the playing was started with.
    pub playing: String,
}

impl StopPlaying {
    /// The end of a playing.
    pub fn new(playing: impl Into<String>) -> Self {
        Self {
            playing: playing.into(),
        }
    }
}
