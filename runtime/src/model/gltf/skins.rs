//! Merges a glTF file's skins into one matrix palette, and binds each vertex to entries of it.

use std::ops::Range;

use feelwright_animation::{JointId, Matrix, Skin};
use feelwright_math::Affine;
use gltf::json::mesh::{Primitive, Semantic};
use gltf::json::{self, Index};

use super::importer::Importer;
use super::primitives::{find_attribute, read_attribute};
use super::{accessor, affine_part, all_finite, lookup};
use crate::model::Mesh;

/// A weight outside this range is ignored: zero, negative, not a number, or too extreme to normalise safely.
const USABLE_WEIGHTS: Range<f32> = 1e-12..1e12;
/// How far a vertex's weights may add up away from 1 without a warning. It leaves room for the rounding of weights
/// that are stored in 8 bits, whose step is 0.004.
const WEIGHT_SUM_TOLERANCE: f32 = 0.01;

/// The model's matrix palette while it is built. The joints of each of the file's skins come first, in a run of their
/// own, and then one entry for each rigid mesh.
#[derive(Default)]
pub struct Palette {
    skin: Skin,
    /// The run of entries of each of the file's skins.
    skin_entries: Vec<Range<u16>>,
    skin_joints: Vec<JointId>,
}

impl Palette {
    pub fn from_skins(importer: &mut Importer, node_joints: &[JointId]) -> Result<Self, String> {
        let mut palette = Self::default();
        for skin in &importer.root().skins {
            palette.add_skin(importer, skin, node_joints)?;
        }

        // Skins may share joints. A parent's id is lower than its children's, so sorting puts parents first.
        palette.skin_joints.sort();
        palette.skin_joints.dedup();
        Ok(palette)
    }

    /// The entries that hold the joints of one of the file's skins.
    pub fn entries_of(&self, skin: Index<json::Skin>) -> Result<Range<u16>, String> {
        lookup(&self.skin_entries, skin, "skin").cloned()
    }

    /// The joints that the file's skins list, each once, parents first.
    pub fn skin_joints(&self) -> &[JointId] {
        &self.skin_joints
    }

    pub fn into_skin(self) -> Skin {
        self.skin
    }

    /// Makes a whole mesh follow one joint. Its vertices are in that joint's space already.
    pub fn bind_rigid(&mut self, joint: JointId, mesh: &mut Mesh) -> Result<(), String> {
        let entry = self.add_entry(joint, Affine::IDENTITY.into())?;
        for vertex in &mut mesh.vertices {
            vertex.joints[0] = entry;
            vertex.weights[0] = 1.0;
        }
        Ok(())
    }

    fn add_skin(&mut self, importer: &mut Importer, skin: &json::Skin, node_joints: &[JointId]) -> Result<(), String> {
        let inverse_binds = match skin.inverse_bind_matrices {
            Some(index) => Some(accessor::read::<f32, 16>(importer, index)?),
            None => None,
        };

        // This skin's run starts where the last one ended.
        let start = self.skin_entries.last().map_or(0, |entries| entries.end);
        let mut end = start;
        for (index, node) in skin.joints.iter().enumerate() {
            let joint = *lookup(node_joints, *node, "node")?;
            let inverse_bind = match &inverse_binds {
                Some(matrices) => matrices.get(index).copied().map(affine_part),
                None => Some(Affine::IDENTITY.into()),
            };
            let inverse_bind = inverse_bind
                .filter(|matrix| all_finite(matrix.as_flattened()))
                .ok_or("the file is damaged: a skin lacks a usable bind matrix")?;
            end = self.add_entry(joint, inverse_bind)? + 1;
            self.skin_joints.push(joint);
        }

        if skin.joints.is_empty() {
            return Err("the file is damaged: a skin has no joints".to_owned());
        }
        self.skin_entries.push(start..end);
        Ok(())
    }

    /// Returns the index of the new entry. It is below `u16::MAX`, so that the end of a run fits in a `u16` too.
    fn add_entry(&mut self, joint: JointId, inverse_bind: Matrix) -> Result<u16, String> {
        let index = self.skin.push(joint, inverse_bind);
        match u16::try_from(index) {
            Ok(index) if index < u16::MAX => Ok(index),
            Ok(_) | Err(_) => Err("it has more than 65,535 joints and rigid meshes".to_owned()),
        }
    }
}

/// One pair of `JOINTS_n` and `WEIGHTS_n` attributes, which gives each vertex four influences.
struct InfluenceSet {
    joints: Vec<[u32; 4]>,
    weights: Vec<[f32; 4]>,
}

/// How strongly one joint moves one vertex.
struct Influence {
    /// An index into the joints of the mesh's own skin.
    joint: u32,
    weight: f32,
}

pub fn has_joints(primitive: &Primitive) -> bool {
    find_attribute(primitive, Semantic::Joints(0)).is_some()
}

/// Gives each vertex its strongest influences from all of the primitive's sets, with weights that add up to 1.
/// `entries` is the run of the palette that holds the mesh's skin.
pub fn bind_skinned(
    importer: &mut Importer,
    primitive: &Primitive,
    entries: &Range<u16>,
    mesh_name: &str,
    mesh: &mut Mesh,
) -> Result<(), String> {
    let sets = read_influence_sets(importer, primitive, mesh.vertices.len())?;

    let mut influences = Vec::new();
    let mut repaired_vertices = 0;
    let mut truncated_vertices = 0;
    for (index, vertex) in mesh.vertices.iter_mut().enumerate() {
        gather_influences(&sets, index, entries.len(), &mut influences);
        if (total_weight(&influences) - 1.0).abs() > WEIGHT_SUM_TOLERANCE {
            repaired_vertices += 1;
        }
        if influences.len() > vertex.joints.len() {
            truncated_vertices += 1;
            influences.truncate(vertex.joints.len());
        }

        // A vertex with no weight would collapse to the origin, so it follows the skin's first joint.
        if influences.is_empty() {
            influences.push(Influence { joint: 0, weight: 1.0 });
        }

        let total = total_weight(&influences);
        for (slot, influence) in influences.iter().enumerate() {
            vertex.joints[slot] = entries.start + influence.joint as u16;
            vertex.weights[slot] = influence.weight / total;
        }
    }
    mesh.skinned = true;

    if repaired_vertices > 0 {
        importer.warn(format!(
            "in mesh `{mesh_name}`, the weights of {repaired_vertices} vertices did not add up to 1 and were repaired"
        ));
    }
    if truncated_vertices > 0 {
        importer.warn(format!(
            "in mesh `{mesh_name}`, {truncated_vertices} vertices keep only their 8 strongest influences"
        ));
    }
    Ok(())
}

/// Reads the sets that are numbered from 0, up to the first that is missing.
fn read_influence_sets(
    importer: &mut Importer,
    primitive: &Primitive,
    vertex_count: usize,
) -> Result<Vec<InfluenceSet>, String> {
    let mut sets = Vec::new();
    loop {
        let set = sets.len() as u32;
        let Some(joints) = read_attribute(importer, primitive, Semantic::Joints(set), vertex_count)? else {
            return Ok(sets);
        };
        let weights = read_attribute(importer, primitive, Semantic::Weights(set), vertex_count)?;
        let weights = weights.ok_or("it has joints with no weights")?;
        sets.push(InfluenceSet { joints, weights });
    }
}

/// Replaces the contents of `influences` with the usable influences on one vertex, strongest first.
fn gather_influences(sets: &[InfluenceSet], vertex: usize, joint_count: usize, influences: &mut Vec<Influence>) {
    influences.clear();
    for set in sets {
        for (joint, weight) in set.joints[vertex].into_iter().zip(set.weights[vertex]) {
            if (joint as usize) < joint_count && USABLE_WEIGHTS.contains(&weight) {
                influences.push(Influence { joint, weight });
            }
        }
    }
    influences.sort_by(|first, second| second.weight.total_cmp(&first.weight));
}

fn total_weight(influences: &[Influence]) -> f32 {
    influences.iter().map(|influence| influence.weight).sum()
}
