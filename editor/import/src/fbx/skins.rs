//! Converts FBX skin deformers to glTF skins, and their weights to vertex attributes.

use std::collections::{HashMap, HashSet};

use glam::Mat4;
use serde_json::{Value, json};

use super::nodes::{self, Hierarchy};
use super::to_mat4;
use crate::context::Context;
use crate::glb::{Glb, Shape, Skin};

/// The most joints that move one vertex in the runtime.
const MAX_INFLUENCES: usize = 8;
/// glTF stores influences in sets of this many.
const SET_SIZE: usize = 4;
/// Two bind matrices whose numbers differ by less than this are the same.
const BIND_TOLERANCE: f32 = 1e-5;

/// The file's skins. FBX has one for each mesh, but meshes that were bound in the same pose can share one, and then
/// a game computes each bone's matrix only once.
#[derive(Default)]
pub struct Skins(Vec<SharedSkin>);

#[derive(Default)]
struct SharedSkin {
    skin: Skin,
    /// The place among the skin's joints of each node that is one.
    slots: HashMap<usize, u16>,
}

/// A node that moves a mesh, and the matrix from the mesh's space to the node's.
struct BoundJoint {
    node: usize,
    inverse_bind: Mat4,
}

/// The joints that move one vertex, strongest first. The weights add up to 1, and those of unused places are 0.
#[derive(Clone, Copy, Default)]
struct Influences {
    joints: [u16; MAX_INFLUENCES],
    weights: [f32; MAX_INFLUENCES],
}

/// How one mesh follows a skin.
pub struct Binding {
    /// The skin's index in the GLB.
    pub skin: usize,
    /// For each of the mesh's control points.
    influences: Vec<Influences>,
}

impl Skins {
    /// Binds the mesh of a node to a skin. Returns `None` for a rigid mesh.
    pub fn bind(
        &mut self,
        context: &mut Context,
        hierarchy: &Hierarchy,
        node_index: usize,
        mesh: &ufbx::Mesh,
    ) -> Result<Option<Binding>, String> {
        let Some(deformer) = mesh.skin_deformers.into_iter().find(|skin| !skin.weights.is_empty()) else {
            return Ok(None);
        };
        let node = hierarchy.nodes()[node_index];
        let name = nodes::name_of(node);
        if mesh.skin_deformers.len() > 1 {
            context.warn(format!("mesh `{name}` has several skins, and keeps only the first"));
        }
        if deformer.max_weights_per_vertex > MAX_INFLUENCES {
            context.warn(format!(
                "in mesh `{name}`, vertices keep only their 8 strongest influences"
            ));
        }

        let mut joints = Vec::new();
        for cluster in &deformer.clusters {
            let bone = cluster.bone_node.as_deref().and_then(|bone| hierarchy.index_of(bone));
            joints.push(BoundJoint {
                node: bone.ok_or_else(|| format!("the file is damaged: mesh `{name}` is bound to a missing bone"))?,
                inverse_bind: to_mat4(&cluster.geometry_to_bone),
            });
        }

        // In FBX, a vertex with no weights follows the mesh's own node. In glTF, that node must then be a joint.
        let is_loose = |point: usize| weights_of(deformer, point).is_empty();
        if (0..mesh.num_vertices).any(is_loose) {
            joints.push(BoundJoint {
                node: node_index,
                inverse_bind: to_mat4(&node.geometry_to_node),
            });
        }

        let skin = self.skin_for(&joints);
        let slots: Result<Vec<_>, _> = joints.iter().map(|joint| self.0[skin].slot_for(joint)).collect();
        let slots = slots?;
        let influences = (0..mesh.num_vertices).map(|point| Influences::new(weights_of(deformer, point), &slots));
        Ok(Some(Binding {
            skin,
            influences: influences.collect(),
        }))
    }

    /// The index of a skin that agrees with the bind pose of some joints, which is a new one if none does.
    fn skin_for(&mut self, joints: &[BoundJoint]) -> usize {
        let agrees = |shared: &SharedSkin| joints.iter().all(|joint| shared.agrees_with(joint));
        self.0.iter().position(agrees).unwrap_or_else(|| {
            self.0.push(SharedSkin::default());
            self.0.len() - 1
        })
    }

    /// Writes the skins. A skin is how glTF says which nodes are bones, so bones that move no vertex join the first.
    pub fn write(mut self, glb: &mut Glb, hierarchy: &Hierarchy) -> Result<(), String> {
        let bound: HashSet<_> = self.0.iter().flat_map(|shared| shared.slots.keys().copied()).collect();
        for (node, bone) in hierarchy.nodes().iter().enumerate() {
            if hierarchy.is_bone(node) && !bound.contains(&node) {
                let inverse_bind = to_mat4(&ufbx::matrix_invert(&bone.node_to_world));
                let first = self.skin_for(&[]);
                self.0[first].slot_for(&BoundJoint { node, inverse_bind })?;
            }
        }

        for shared in &self.0 {
            glb.add_skin(&shared.skin)?;
        }
        Ok(())
    }
}

impl SharedSkin {
    fn agrees_with(&self, joint: &BoundJoint) -> bool {
        let known = self.slots.get(&joint.node);
        let known = known.map(|slot| self.skin.inverse_binds[usize::from(*slot)]);
        known.is_none_or(|known| known.abs_diff_eq(joint.inverse_bind, BIND_TOLERANCE))
    }

    /// A joint's place in the skin, which it joins if need be.
    fn slot_for(&mut self, joint: &BoundJoint) -> Result<u16, String> {
        if let Some(slot) = self.slots.get(&joint.node) {
            return Ok(*slot);
        }

        let slot = u16::try_from(self.skin.joints.len()).map_err(|_| "it has more than 65,535 joints")?;
        self.slots.insert(joint.node, slot);
        self.skin.joints.push(joint.node);
        self.skin.inverse_binds.push(joint.inverse_bind);
        Ok(slot)
    }
}

/// The strongest weights on a control point. `ufbx` has sorted them, and removed those that are not positive.
fn weights_of(deformer: &ufbx::SkinDeformer, control_point: usize) -> &[ufbx::SkinWeight] {
    let Some(vertex) = deformer.vertices.get(control_point) else {
        return &[];
    };
    let all: &[ufbx::SkinWeight] = &deformer.weights;
    let count = (vertex.num_weights as usize).min(MAX_INFLUENCES);
    &all[vertex.weight_begin as usize..][..count]
}

impl Influences {
    /// `slots` has the place in the skin of each of the deformer's clusters, and then that of the mesh's own node.
    fn new(weights: &[ufbx::SkinWeight], slots: &[u16]) -> Self {
        let mut influences = Self::default();
        if weights.is_empty() {
            influences.joints[0] = slots[slots.len() - 1];
            influences.weights[0] = 1.0;
        }

        // FBX weights need not add up to 1.
        let total: f64 = weights.iter().map(|influence| influence.weight).sum();
        for (place, influence) in weights.iter().enumerate() {
            influences.joints[place] = slots[influence.cluster_index as usize];
            influences.weights[place] = (influence.weight / total) as f32;
        }
        influences
    }
}

impl Binding {
    /// Adds `JOINTS_n` and `WEIGHTS_n` to the attributes of a primitive, whose vertices are at these control points.
    pub fn write(&self, glb: &mut Glb, control_points: &[u32], attributes: &mut Value) -> Result<(), String> {
        for set in 0..MAX_INFLUENCES / SET_SIZE {
            let mut joints = Vec::new();
            let mut weights = Vec::new();
            for point in control_points {
                let influences = &self.influences[*point as usize];
                joints.push(influences.joints.as_chunks::<SET_SIZE>().0[set]);
                weights.extend(influences.weights.as_chunks::<SET_SIZE>().0[set]);
            }

            if weights.iter().any(|weight| *weight != 0.0) {
                attributes[format!("JOINTS_{set}")] = json!(glb.add_joint_indices(&joints));
                attributes[format!("WEIGHTS_{set}")] = json!(glb.add_floats(&weights, Shape::Vec4)?);
            }
        }
        Ok(())
    }
}
