//! Props and morph settings, as they are authored.

use feelwright_params::{FileRef, Param};

/// The furthest from 0 that a morph setting's weight goes. It is the end of that field's legal range.
pub(super) const MAX_MORPH_WEIGHT: f32 = 10.0;

/// A model that is carried on a bone, such as a sword or a hat. It is only drawn, and collides with nothing.
#[derive(Clone, Debug, Param, PartialEq)]
#[doc(alias = "Socket")]
#[non_exhaustive]
pub struct Prop {
    /// The glTF file, .glb or .gltf, that holds the prop. It is drawn in its rest pose.
    pub model: FileRef,
    /// The bone that the prop rides on. With none, it rides on the character's origin.
    #[param(names = Bones)]
    pub bone: String,
    /// Where the prop's origin is, measured from the bone along the bone's axes.
    #[param(unit = "m", range = -100.0..=100.0)]
    pub offset: [f32; 3],
    /// Turns the prop about the bone's X, then Y, then Z.
    #[param(unit = "°", range = -1e5..=1e5)]
    pub rotation: [f32; 3],
    /// Metres for each of the prop's units. The scales of the character and of the bone do not count.
    #[param(default = 1.0, unit = "×", range = 1e-6..=1e6)]
    pub scale: f32,
    /// Hides the prop until a rule or a command shows it.
    pub hidden: bool,
}

/// Sets the weight of a morph target, to a fixed number or from a parameter of the graph.
#[derive(Clone, Debug, Param, PartialEq)]
#[doc(alias = "BlendShape")]
#[non_exhaustive]
pub struct Morph {
    /// The morph target to set, in every mesh that has a target of this name.
    #[param(names = MorphTargets)]
    pub target: String,
    /// How far the mesh takes the target's shape: not at all at 0, and fully at 1.
    #[param(default = 1.0, range = -10.0..=10.0, slider = 0.0..=1.0)]
    pub weight: f32,
    /// A float or a bool of the graph that multiplies the weight. With none, the weight is fixed.
    #[param(names = Parameters)]
    pub weight_by: String,
    /// What becomes of the weight that the clips give to the target.
    pub mode: MorphMode,
}

/// How a morph setting is combined with the clips.
#[derive(Clone, Copy, Debug, Eq, Param, PartialEq)]
#[non_exhaustive]
pub enum MorphMode {
    /// The setting takes the place of the clips' weight.
    Replace,
    /// The setting is added to the clips' weight.
    Add,
}
