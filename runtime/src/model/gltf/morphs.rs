//! Converts a glTF file's morph targets, and the channels that animate their weights.
//!
//! A model is of use without its morph targets, so any that are damaged or too many are skipped with a warning.

use std::collections::BTreeMap;
use std::sync::Arc;

use feelwright_animation::{Clip, JointId, MorphChannel};
use feelwright_params::Named;
use gltf::json::mesh::Primitive;
use gltf::json::validation::Checked;
use gltf::json::{self, Accessor, Animation, Index, Node, animation};
use serde_json::Value;

use super::clips::interpolation_of;
use super::importer::{Importer, WORD_BYTES};
use super::meshes::ConvertedMesh;
use super::skeleton::{Hierarchy, node_name};
use super::{accessor, all_finite, lookup};
use crate::model::{MeshMorph, MorphDelta};

/// The most morph targets that a model keeps, counting those of each of its nodes. Every pose has a weight for each.
const MAX_TARGETS: usize = 4096;

/// What a channel takes for each of its targets besides the keyframes, in words, rounded up.
const WORDS_PER_ANIMATED_TARGET: usize = 48;

/// A node whose mesh has morph targets.
pub struct MorphedNode {
    joint: JointId,
    name: Arc<str>,
    target_names: Arc<[String]>,
}

/// For each of a file's meshes, the names of its morph targets. glTF has no place for them, so exporters put them in
/// the `extras` of the mesh, or of its first primitive.
pub fn target_names(root: &Value) -> Vec<Vec<String>> {
    let names_of = |mesh: &Value| {
        let of_mesh = mesh["extras"]["targetNames"].as_array();
        let names = of_mesh.or(mesh["primitives"][0]["extras"]["targetNames"].as_array());
        let names = names.into_iter().flatten();
        names.map(|name| name.as_str().unwrap_or_default().to_owned()).collect()
    };
    root["meshes"].as_array().into_iter().flatten().map(names_of).collect()
}

/// Adds the morph targets of every node to the skeleton, and their deltas to the meshes. Returns the nodes that now
/// have targets, by index. `given_names` is from [`target_names`].
pub fn convert_targets(
    importer: &mut Importer,
    given_names: &[Vec<String>],
    hierarchy: &mut Hierarchy,
    meshes: &mut [ConvertedMesh],
) -> BTreeMap<usize, MorphedNode> {
    let root = importer.root();
    let target_counts: Vec<_> = root.meshes.iter().map(count_targets).collect();
    let mut morphed_nodes = BTreeMap::new();

    for (node_index, node) in root.nodes.iter().enumerate() {
        let Some(mesh_index) = node.mesh.map(|index| index.value()) else {
            continue;
        };
        let Some(&count) = target_counts.get(mesh_index).filter(|count| **count > 0) else {
            continue;
        };
        let name = node_name(node, node_index);
        let first_target = hierarchy.skeleton.morph_targets().len();

        // The meshes are in the order of their nodes. A node that is outside the scene has none.
        let start = meshes.partition_point(|converted| converted.node_index < node_index);
        let end = meshes.partition_point(|converted| converted.node_index <= node_index);
        let own_meshes = &mut meshes[start..end];

        // Read everything before changing anything, so that a node has all of its targets or none.
        let read = importer.attempt(|importer| {
            if first_target + count > MAX_TARGETS {
                return Err(format!("a model can have at most {MAX_TARGETS}"));
            }
            let given_names = given_names.get(mesh_index).map_or(&[][..], Vec::as_slice);
            let morphs = own_meshes.iter().map(|mesh| read_morphs(importer, mesh, first_target));
            Ok(NodeTargets {
                morphs: morphs.collect::<Result<_, _>>()?,
                names: unique_names(importer, given_names, count, &name)?,
                weights: default_weights(node, &root.meshes[mesh_index], count)?,
            })
        });
        let targets = match read {
            Ok(targets) => targets,
            Err(cause) => {
                importer.warn(format!("the morph targets of mesh `{name}` are skipped: {cause}"));
                continue;
            }
        };

        let joint = hierarchy.node_joints[node_index];
        for (target_name, weight) in targets.names.iter().zip(targets.weights) {
            hierarchy.skeleton.push_morph_target(target_name, joint, weight);
        }
        for (converted, morphs) in own_meshes.iter_mut().zip(targets.morphs) {
            converted.mesh.morphs = morphs;
        }
        let morphed = MorphedNode {
            joint,
            name: name.into(),
            target_names: targets.names.into(),
        };
        morphed_nodes.insert(node_index, morphed);
    }
    morphed_nodes
}

/// The morph targets of one node, as they were read.
struct NodeTargets {
    names: Vec<String>,
    weights: Vec<f32>,
    /// The deltas of each of the node's meshes.
    morphs: Vec<Vec<MeshMorph>>,
}

/// glTF asks that all primitives of a mesh have as many targets, but some exporters give none to one that never moves.
fn count_targets(mesh: &json::Mesh) -> usize {
    let count = |primitive: &Primitive| primitive.targets.as_ref().map_or(0, Vec::len);
    mesh.primitives.iter().map(count).max().unwrap_or(0)
}

/// Presets refer to targets by name, but a name may be missing or repeated. The index makes it unique in its mesh.
fn unique_names(importer: &mut Importer, given: &[String], count: usize, mesh: &str) -> Result<Vec<String>, String> {
    let mut names = Named::default();
    for index in 0..count {
        let mut name = match given.get(index) {
            Some(name) if !name.is_empty() => name.clone(),
            Some(_) | None => format!("{mesh} {index}"),
        };
        while names.get(&name).is_some() {
            name = format!("{name} {index}");
        }

        // The skeleton has one copy of the name, and the channels share another.
        importer.reserve_words(2 * name.len() / WORD_BYTES)?;
        names.insert(name, ());
    }
    Ok(names.names().map(str::to_owned).collect())
}

/// A node's own weights override those of its mesh. A weight that neither gives is 0.
fn default_weights(node: &Node, mesh: &json::Mesh, count: usize) -> Result<Vec<f32>, String> {
    let given = node.weights.iter().chain(&mesh.weights).next();
    let mut weights: Vec<_> = given.into_iter().flatten().take(count).copied().collect();
    if !all_finite(&weights) {
        return Err("a default weight is not finite".to_owned());
    }
    weights.resize(count, 0.0);
    Ok(weights)
}

/// Reads the deltas of each target of one mesh, and keeps those that are not zero.
fn read_morphs(importer: &mut Importer, mesh: &ConvertedMesh, first_target: usize) -> Result<Vec<MeshMorph>, String> {
    let vertex_count = mesh.mesh.vertices.len();
    let mut morphs = Vec::new();

    for (index, target) in mesh.primitive.targets.iter().flatten().enumerate() {
        let positions = read_deltas(importer, target.positions, vertex_count)?;
        let normals = read_deltas(importer, target.normals, vertex_count)?;
        let all_deltas = (0..positions.len().max(normals.len())).map(|vertex| MorphDelta {
            vertex: vertex as u32,
            position: positions.get(vertex).copied().unwrap_or_default(),
            normal: normals.get(vertex).copied().unwrap_or_default(),
        });

        let deltas = all_deltas.filter(|delta| delta.position != [0.0; 3] || delta.normal != [0.0; 3]);
        let delta_count = deltas.clone().count();
        if delta_count > 0 {
            importer.reserve_words(delta_count * size_of::<MorphDelta>() / WORD_BYTES)?;
            morphs.push(MeshMorph {
                target: first_target + index,
                deltas: deltas.collect(),
            });
        }
    }
    Ok(morphs)
}

/// Reads a delta for each vertex, or none at all if the target lacks the attribute.
fn read_deltas(
    importer: &mut Importer,
    attribute: Option<Index<Accessor>>,
    vertex_count: usize,
) -> Result<Vec<[f32; 3]>, String> {
    let Some(attribute) = attribute else {
        return Ok(Vec::new());
    };

    let mut deltas = accessor::read::<f32, 3>(importer, attribute)?;
    if deltas.len() < vertex_count {
        return Err("a target has fewer values than the mesh has vertices".to_owned());
    }
    deltas.truncate(vertex_count);
    if !all_finite(deltas.as_flattened()) {
        return Err("a target holds a number that is not finite".to_owned());
    }
    Ok(deltas)
}

/// Adds to each clip its channels for morph weights. `clips` has one clip for each of the file's animations, in order.
pub fn convert_channels(importer: &mut Importer, nodes: &BTreeMap<usize, MorphedNode>, clips: &mut Named<Clip>) {
    let clip_names: Vec<_> = clips.names().map(str::to_owned).collect();
    let is_for_weights =
        |channel: &&animation::Channel| channel.target.path == Checked::Valid(animation::Property::MorphTargetWeights);

    for (clip_name, animation) in clip_names.iter().zip(&importer.root().animations) {
        let mut channels = Vec::new();
        for channel in animation.channels.iter().filter(is_for_weights) {
            let Some(node) = nodes.get(&channel.target.node.value()) else {
                importer.warn("channels that animate the morph targets of a node that has none are skipped".to_owned());
                continue;
            };
            match importer.attempt(|importer| read_channel(importer, animation, channel, node)) {
                Ok(converted) => channels.push(converted),
                Err(cause) => importer.warn(format!(
                    "in clip `{clip_name}`, the channel for the morph targets of `{}` is skipped: {cause}",
                    node.name
                )),
            }
        }

        if let Some(clip) = clips.get_mut(clip_name) {
            *clip = clip.clone().with_morph_channels(channels);
        }
    }
}

fn read_channel(
    importer: &mut Importer,
    animation: &Animation,
    channel: &animation::Channel,
    node: &MorphedNode,
) -> Result<MorphChannel, String> {
    let sampler = lookup(&animation.samplers, channel.sampler, "sampler")?;
    let times = accessor::read::<f32, 1>(importer, sampler.input)?.into_flattened();
    let weights = accessor::read::<f32, 1>(importer, sampler.output)?.into_flattened();

    // Every four targets have their own copy of the times, and an index into those.
    let target_count = node.target_names.len();
    importer.reserve_words(times.len().saturating_mul(2 * target_count.div_ceil(4)))?;
    importer.reserve_words(target_count * WORDS_PER_ANIMATED_TARGET)?;

    MorphChannel::new(
        node.joint,
        Arc::clone(&node.name),
        Arc::clone(&node.target_names),
        interpolation_of(sampler)?,
        &times,
        &weights,
    )
}
