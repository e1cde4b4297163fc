//! A character, as it is authored.

use feelwright_animation::{Detail, Graph};
use feelwright_params::{FileRef, Named, Param};

use super::controller::Controller;
use super::hits::{Hitbox, Hurtbox, Warp};
use super::meshes::{Morph, Prop};
use super::modifiers::{FootIk, LookAt, SpringChain, SpringCollider, TwoBoneIk};
use super::ragdoll::Ragdoll;

/// A model, with the graph that animates it, a controller and a ragdoll.
#[derive(Clone, Debug, Param, PartialEq)]
#[param(preset)]
#[non_exhaustive]
pub struct Character {
    /// Where the model's origin starts, in the world.
    #[param(unit = "m", range = -1e6..=1e6, placement)]
    #[param(group = "Placement")]
    pub position: [f32; 3],
    /// Turns the character about the vertical. At 0 it faces +Z.
    #[param(unit = "°", range = -1e5..=1e5, slider = -180.0..=180.0, placement)]
    pub facing: f32,
    /// Makes the character a template, which is not in the world until a command spawns a copy of it.
    #[param(placement)]
    pub waits: bool,
    /// The glTF file, .glb or .gltf, that holds the character's skeleton, meshes and clips.
    #[param(group = "Model")]
    pub model: FileRef,
    /// Metres for each of the model's units. Use 0.01 for a model made in centimetres.
    #[param(default = 1.0, unit = "×", range = 1e-6..=1e6)]
    pub scale: f32,
    /// The axis that the model looks along in its file.
    pub forward: Forward,
    /// The meshes of the model that are hidden until a rule or a command shows them.
    #[param(names = Meshes)]
    pub hidden_meshes: Vec<String>,
    /// The models that the character carries on its bones.
    pub props: Named<Prop>,
    /// The morph targets whose weights are fixed, or follow parameters of the graph.
    pub morphs: Named<Morph>,
    /// The animation graph, which chooses and blends the character's clips.
    #[param(group = "")]
    pub graph: Graph,
    /// How the character runs, jumps and collides when it is played.
    pub controller: Controller,
    /// The rigid bodies that take over the character's bones when it falls.
    pub ragdoll: Ragdoll,
    /// The shapes that the character hits with.
    pub hitboxes: Named<Hitbox>,
    /// The shapes on which the character can be hit. With none, and no limbs, it is hit on its controller's capsule.
    pub hurtboxes: Named<Hurtbox>,
    /// Lets the character be hit on its ragdoll's limbs, in place of its capsule.
    #[param(group = "Being hit")]
    pub hurt_limbs: bool,
    /// The window during which the character cannot be hit, as in a dodge.
    #[param(names = Windows)]
    pub invulnerable_in: String,
    /// The windows in which an attack's root motion is bent to land on its target.
    #[param(group = "")]
    pub warps: Named<Warp>,
    /// Puts the feet on stairs, slopes and platforms, and keeps them from sliding.
    pub foot_ik: FootIk,
    /// The bones that turn to face a target, such as the head.
    pub look_at: Named<LookAt>,
    /// The arms and legs that reach for a target.
    pub two_bone_ik: Named<TwoBoneIk>,
    /// The chains of bones that trail and swing, such as hair, a tail or a cape.
    pub spring_bones: Named<SpringChain>,
    /// The shapes on the body that spring bones are kept out of.
    pub spring_colliders: Named<SpringCollider>,
    /// The largest error that compressing the clips may cause in any joint or point of the skin.
    /// Raise it to save more memory.
    #[param(unit = "mm", range = 0.001..=1000.0, slider = 0.0..=2.0)]
    #[param(group = "Cost", folded)]
    pub compression: Option<f32>,
    /// Which shader moves the character's vertices with its bones.
    pub skinning: Skinning,
    /// The format in which the character's pose is sent to the GPU.
    pub palette: Palette,
    /// Level of detail: what is given up far from the viewer, once the game has said where the viewer is.
    pub detail: Detail,
}

impl Character {
    /// The greatest error that clip compression may make, in the model's units. `None` if clips are not compressed.
    pub fn tolerance(&self) -> Option<f32> {
        self.compression.map(|millimetres| millimetres * 1e-3 / self.scale)
    }
}

/// The axis that a model looks along in its file.
#[derive(Clone, Copy, Debug, Eq, Param, PartialEq)]
#[non_exhaustive]
pub enum Forward {
    /// The model looks along +Z, as glTF asks.
    PlusZ,
    /// The model looks along -Z, backwards from what glTF asks.
    MinusZ,
    /// The model looks along +X, to the left of what glTF asks.
    PlusX,
    /// The model looks along -X, to the right of what glTF asks.
    MinusX,
}

impl Forward {
    /// The turn about the vertical, in degrees, that takes this axis to +Z.
    pub fn correction(self) -> f32 {
        match self {
            Self::PlusZ => 0.0,
            Self::MinusZ => 180.0,
            Self::PlusX => -90.0,
            Self::MinusX => 90.0,
        }
    }
}

/// Which shader moves a character's vertices. Both give the same picture.
#[derive(Clone, Copy, Debug, Eq, Param, PartialEq)]
#[non_exhaustive]
pub enum Skinning {
    /// Skins in the vertex shader, again for each pass that draws the character.
    Vertex,
    /// Skins in a compute shader, once for the shadows and the picture together.
    Compute,
}

/// The format in which a character's pose is sent to the GPU.
#[derive(Clone, Copy, Debug, Eq, Param, PartialEq)]
#[non_exhaustive]
pub enum Palette {
    /// Sends a 3 × 4 matrix, 48 bytes, for each bone.
    Matrices,
    /// Sends 16 bytes for each bone, accurate to about a tenth of a millimetre. A pose that is stretched or mirrored
    /// is sent as matrices.
    Packed,
}
