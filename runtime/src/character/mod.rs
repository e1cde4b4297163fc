//! Characters: a model, the graph that animates it, a controller and a ragdoll.

mod actor;
mod anatomy;
mod cast;
mod controls;
mod doll;
mod generate;
mod mover;
mod ragdoll;
mod sweep;
mod view;

pub(crate) use actor::{Actor, Role, Scratch, Stage};
pub(crate) use cast::Cast;
pub use controls::{Binding, Button, Controller, Drive, Signal};
use feelwright_animation::{Detail, Graph};
use feelwright_params::{FileRef, Param};
pub use ragdoll::{Limb, LimbJoint, Muscles, Ragdoll};
pub use view::CharacterView;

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
    /// How it is played.
    pub controller: Controller,
    /// How it falls.
    pub ragdoll: Ragdoll,
    /// Store its clips in less memory, with no joint or skin further off than this.
    #[param(unit = "mm", range = 0.001..=1000.0, slider = 0.0..=2.0)]
    pub compression: Option<f32>,
    /// Where its vertices are moved.
    pub skinning: Skinning,
    /// How its pose is sent to the GPU.
    pub palette: Palette,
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

/// How a character's pose is sent to the GPU.
#[derive(Clone, Copy, Debug, Eq, Param, PartialEq)]
#[non_exhaustive]
pub enum Palette {
    /// A 3 × 4 matrix for each bone: 48 bytes.
    Matrices,
    /// 16 bytes for each bone, to about a tenth of a millimetre. A pose that is stretched or mirrored is sent as matrices.
    Packed,
}

impl Character {
    /// Its compression, in the model's units.
    pub fn tolerance(&self) -> Option<f32> {
        self.compression.map(|millimetres| millimetres * 1e-3 / self.scale)
    }
}
