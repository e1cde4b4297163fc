//! What a designer authors, put together.

use feelwright_animation::{Detail, Graph};
use feelwright_params::{FileRef, Named, Param};
use feelwright_particles::Effect;
use feelwright_physics::{Body, Joint, Material, Solver};

use crate::{Heap, Rule};

/// Everything that is simulated together.
#[derive(Clone, Debug, Param, PartialEq)]
#[non_exhaustive]
pub struct Scene {
    /// Steps of the simulation each second. Drawing is interpolated between them.
    #[param(default = 60, unit = "Hz", range = 1.0..=2000.0, slider = 15.0..=240.0)]
    pub tick_rate: u32,
    /// The most particles alive in all effects together. Any more are dropped, and counted.
    #[param(default = 1_000_000, range = 0.0..=1e8, slider = 0.0..=1e5)]
    pub particle_budget: u32,
    /// How bodies are simulated.
    pub physics: Solver,
    /// What bodies are made of.
    pub materials: Named<Material>,
    /// The names by which bodies choose what they collide with.
    pub layers: Named<Layer>,
    /// Rigid bodies.
    pub bodies: Named<Body>,
    /// Rigid bodies by the hundred.
    pub heaps: Named<Heap>,
    /// What holds bodies together.
    pub joints: Named<Joint>,
    /// Particle effects.
    pub effects: Named<Effect>,
    /// Animated characters.
    pub characters: Named<Character>,
    /// What is done when something happens.
    pub rules: Named<Rule>,
}

/// A collision layer. A body is in one, and its mask lists those that it meets.
#[derive(Clone, Debug, Param, PartialEq)]
#[non_exhaustive]
pub struct Layer {
    /// What belongs in it, for whoever reads the scene.
    pub note: String,
}

/// A model and the graph that animates it.
#[derive(Clone, Debug, Param, PartialEq)]
#[param(preset)]
#[non_exhaustive]
pub struct Character {
    /// Where the model's origin is.
    #[param(unit = "m", range = -1e6..=1e6, placement)]
    pub position: [f32; 3],
    /// Turns it about the vertical. At 0 it faces +Z.
    #[param(unit = "°", range = -1e5..=1e5, slider = -180.0..=180.0, placement)]
    pub facing: f32,
    /// A glTF file, .glb or .gltf.
    pub model: FileRef,
    /// Metres for each of the model's units: 0.01 for one made in centimetres.
    #[param(default = 1.0, unit = "×", range = 1e-6..=1e6)]
    pub scale: f32,
    /// The axis that the model looks along in its file.
    pub forward: Forward,
    /// Its animation logic.
    pub graph: Graph,
    /// Store its clips in less memory, with no joint or skin further off than this.
    #[param(unit = "mm", range = 0.001..=1000.0, slider = 0.0..=2.0)]
    pub compression: Option<f32>,
    /// Where its vertices are moved.
    pub skinning: Skinning,
    /// What it gives up far from the viewer, once the game has said where that is.
    pub detail: Detail,
}

/// The axis that a model looks along.
#[derive(Clone, Copy, Debug, Eq, Param, PartialEq)]
#[non_exhaustive]
pub enum Forward {
    /// As glTF asks.
    PlusZ,
    /// Backwards from that.
    MinusZ,
    /// To its left.
    PlusX,
    /// To its right.
    MinusX,
}

impl Forward {
    /// The turn about the vertical, in degrees, that makes it +Z.
    pub fn correction(self) -> f32 {
        match self {
            Self::PlusZ => 0.0,
            Self::MinusZ => 180.0,
            Self::PlusX => -90.0,
            Self::MinusX => 90.0,
        }
    }
}

/// Where a character's vertices are moved. Both look the same.
#[derive(Clone, Copy, Debug, Eq, Param, PartialEq)]
#[non_exhaustive]
pub enum Skinning {
    /// In the vertex shader, again for each pass that draws it.
    Vertex,
    /// In a compute shader, once for the shadows and the picture together.
    Compute,
}

impl Character {
    /// Its compression, in the model's units.
    pub fn tolerance(&self) -> Option<f32> {
        self.compression.map(|millimetres| millimetres * 1e-3 / self.scale)
    }
}
