//! The morph targets (blend shapes) of a skeleton's meshes. Only their names and their weights are known here.

use crate::JointId;

/// A shape that a mesh can be blended towards, such as a smile.
#[derive(Clone, Debug)]
#[doc(alias = "BlendShape", alias = "ShapeKey")]
#[non_exhaustive]
pub struct MorphTarget {
    /// The target's name. Several meshes, such as a head and its teeth, may each have a target of one name.
    pub name: String,
    /// The joint that holds the target's mesh.
    pub joint: JointId,
    /// The weight that the target has while nothing animates it.
    pub rest_weight: f32,
}
