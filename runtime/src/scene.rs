//! What a designer authors, put together.

use feelwright_animation::Graph;
use feelwright_params::{FileRef, Named, Param};
use feelwright_particles::Effect;
use feelwright_physics::{Body, Joint, Material, Solver};

use crate::Heap;

/// Everything that is simulated together.
#[derive(Clone, Debug, Param, PartialEq)]
#[non_exhaustive]
pub struct Scene {
    /// Steps of the simulation each second. Drawing is interpolated between them.
    #[param(default = 60, unit = "Hz", range = 1.0..=2000.0, slider = 15.0..=240.0)]
    pub tick_rate: u32,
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
    /// Its animation logic.
    pub graph: Graph,
}
