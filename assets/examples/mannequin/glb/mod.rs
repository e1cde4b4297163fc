//! Encodes the figure and its clips as binary glTF.

mod buffer;

use glam::{DMat4, DQuat, DVec3};
use serde_json::{Value, json};

use crate::clips::Clip;
use crate::figure::Figure;
use crate::skeleton::Joint;
use buffer::{AccessorId, Buffer, Usage, pad_to_four_bytes};

/// The version of the GLB container.
const GLB_VERSION: usize = 2;
/// The size of a GLB file's header in bytes: the magic, the version and the total length.
const GLB_HEADER_SIZE: usize = 12;

/// The bytes of a `.glb` file with one mesh, one skin and an animation for each clip.
pub fn encode(figure: &Figure, clips: &[Clip]) -> Vec<u8> {
    let mut buffer = Buffer::default();
    let primitive = add_primitive(&mut buffer, figure);
    let inverse_bind_matrices = add_inverse_bind_matrices(&mut buffer);
    let mut animations = Vec::new();
    for clip in clips {
        animations.push(add_animation(&mut buffer, clip));
    }

    // The joints come first, so that a joint's index is also its node's.
    let mut nodes = Joint::ALL.map(joint_node).to_vec();
    let mesh_node = nodes.len();
    nodes.push(json!({ "name": "Mannequin", "mesh": 0, "skin": 0 }));

    let document = json!({
        "asset": { "version": "2.0", "generator": "feelwright-assets" },
        "scene": 0,
        "scenes": [{ "nodes": [Joint::Root.index(), mesh_node] }],
        "nodes": nodes,
        "meshes": [{ "name": "Mannequin", "primitives": [primitive] }],
        "materials": [{
            "name": "Mannequin",
            "pbrMetallicRoughness": { "metallicFactor": 0.0, "roughnessFactor": 0.5 },
        }],
        "skins": [{
            "skeleton": Joint::Root.index(),
            "joints": Joint::ALL.map(Joint::index),
            "inverseBindMatrices": inverse_bind_matrices.index(),
        }],
        "animations": animations,
        "accessors": buffer.accessors(),
        "bufferViews": buffer.views(),
        "buffers": [{ "byteLength": buffer.bytes().len() }],
    });
    container(&document, buffer.bytes())
}

/// Wraps the JSON and the binary buffer in a GLB header and two chunks.
fn container(document: &Value, binary: &[u8]) -> Vec<u8> {
    let mut text = document.to_string().into_bytes();
    pad_to_four_bytes(&mut text, b' ');

    let u32_bytes = |value: usize| (value as u32).to_le_bytes();
    let chunk = |kind: &[u8; 4], data: &[u8]| [&u32_bytes(data.len())[..], kind, data].concat();
    let chunks = [chunk(b"JSON", &text), chunk(b"BIN\0", binary)].concat();

    let total_length = GLB_HEADER_SIZE + chunks.len();
    [&b"glTF"[..], &u32_bytes(GLB_VERSION), &u32_bytes(total_length), &chunks].concat()
}

fn joint_node(joint: Joint) -> Value {
    let mut node = json!({ "name": joint.name(), "translation": joint.bind_offset().to_array() });

    // glTF does not allow an empty list of children.
    let children = Joint::ALL.into_iter().filter(|child| child.parent() == Some(joint));
    let child_nodes: Vec<_> = children.map(Joint::index).collect();
    if !child_nodes.is_empty() {
        node["children"] = json!(child_nodes);
    }
    node
}

fn add_inverse_bind_matrices(buffer: &mut Buffer) -> AccessorId {
    // No joint is rotated in the bind pose, so each matrix is only a translation.
    let matrices = Joint::ALL.map(|joint| DMat4::from_translation(-joint.bind_position()).to_cols_array());
    buffer.add(Usage::Other, matrices)
}

/// Adds the mesh's data to `buffer`, and returns the primitive that refers to it.
fn add_primitive(buffer: &mut Buffer, figure: &Figure) -> Value {
    let vertices = || figure.vertices.iter();

    let positions = buffer.add(Usage::Attribute, vertices().map(|vertex| vertex.position.to_array()));
    let min = vertices().map(|vertex| vertex.position).fold(DVec3::MAX, DVec3::min);
    let max = vertices().map(|vertex| vertex.position).fold(DVec3::MIN, DVec3::max);
    buffer.set_bounds(positions, min.to_array(), max.to_array());

    let normals = buffer.add(Usage::Attribute, vertices().map(|vertex| vertex.normal.to_array()));
    let colours = buffer.add(
        Usage::NormalisedAttribute,
        vertices().map(|vertex| vertex.colour.linear_rgba()),
    );

    let joint_values = vertices().map(|vertex| vertex.influences.map(|influence| influence.joint.index() as u8));
    let weight_values = vertices().map(|vertex| vertex.influences.map(|influence| influence.weight));
    let joints = buffer.add(Usage::Attribute, joint_values);
    let weights = buffer.add(Usage::NormalisedAttribute, weight_values);

    let corners = figure.triangles.iter().flatten();
    let index_values = corners.map(|id| [u16::try_from(id.index()).expect("indices fit 16 bits")]);
    let indices = buffer.add(Usage::Indices, index_values);

    json!({
        "attributes": {
            "POSITION": positions.index(),
            "NORMAL": normals.index(),
            "COLOR_0": colours.index(),
            "JOINTS_0": joints.index(),
            "WEIGHTS_0": weights.index(),
        },
        "indices": indices.index(),
        "material": 0,
    })
}

/// One animated property of one joint.
struct Track {
    joint: Joint,
    /// glTF's name for the property.
    path: &'static str,
    values: AccessorId,
}

/// Adds a clip's keys to `buffer`, and returns the animation that refers to them.
fn add_animation(buffer: &mut Buffer, clip: &Clip) -> Value {
    // All of the tracks share one array of times.
    let times = buffer.add(Usage::Other, clip.keys.iter().map(|key| [key.time]));
    buffer.set_bounds(times, [0.0], [clip.duration()]);

    let mut samplers = Vec::new();
    let mut channels = Vec::new();
    for (sampler, track) in add_tracks(buffer, clip).into_iter().enumerate() {
        samplers.push(json!({ "input": times.index(), "output": track.values.index(), "interpolation": "LINEAR" }));
        channels.push(json!({ "sampler": sampler, "target": { "node": track.joint.index(), "path": track.path } }));
    }
    json!({ "name": clip.name, "samplers": samplers, "channels": channels })
}

fn add_tracks(buffer: &mut Buffer, clip: &Clip) -> Vec<Track> {
    // A pose has its hips in model space, but glTF wants them relative to their parent, the root.
    let hips_translations = clip.poses().map(|pose| (pose.hips - pose.root).to_array());
    let mut tracks = vec![Track {
        joint: Joint::Hips,
        path: "translation",
        values: buffer.add(Usage::Other, hips_translations),
    }];

    let has_root_motion = clip.poses().any(|pose| pose.root != DVec3::ZERO);
    if has_root_motion {
        tracks.push(Track {
            joint: Joint::Root,
            path: "translation",
            values: buffer.add(Usage::Other, clip.poses().map(|pose| pose.root.to_array())),
        });
    }

    // The root never turns.
    for joint in Joint::ALL.into_iter().filter(|&joint| joint != Joint::Root) {
        tracks.push(Track {
            joint,
            path: "rotation",
            values: buffer.add(Usage::Other, rotation_keys(clip, joint)),
        });
    }
    tracks
}

/// A joint's rotation at each key. Of the two quaternions for a rotation, each key takes the one nearer to the key
/// before, so that any viewer interpolates the short way.
fn rotation_keys(clip: &Clip, joint: Joint) -> Vec<[f64; 4]> {
    let mut keys = Vec::new();
    let mut previous = DQuat::IDENTITY;
    for pose in clip.poses() {
        let rotation = pose.rotations[joint];
        let nearer = rotation * rotation.dot(previous).signum();
        keys.push(nearer.to_array());
        previous = nearer;
    }
    keys
}
