//! Encodes the figure and its clips as binary glTF.

use glam::{DMat4, DQuat, DVec3};
use serde_json::{Value, json};

use crate::clips::Clip;
use crate::paint::Figure;
use crate::skeleton::Joint;

/// A number type that an accessor can hold.
trait Component: Copy {
    /// glTF's `componentType`.
    const CODE: u32;

    fn write(self, bytes: &mut Vec<u8>);
}

impl Component for u8 {
    const CODE: u32 = 5121;

    fn write(self, bytes: &mut Vec<u8>) {
        bytes.push(self);
    }
}

impl Component for u16 {
    const CODE: u32 = 5123;

    fn write(self, bytes: &mut Vec<u8>) {
        bytes.extend(self.to_le_bytes());
    }
}

impl Component for f64 {
    const CODE: u32 = 5126;

    fn write(self, bytes: &mut Vec<u8>) {
        // Adding zero clears the sign of a negative zero, which `min` and `max` leave to the
        // platform.
        bytes.extend((self as f32 + 0.0).to_le_bytes());
    }
}

#[derive(Clone, Copy)]
enum Usage {
    Attribute,
    NormalisedAttribute,
    Indices,
    Data,
}

#[derive(Clone, Copy)]
struct AccessorId(usize);

#[derive(Default)]
struct Buffer {
    bytes: Vec<u8>,
    views: Vec<Value>,
    accessors: Vec<Value>,
}

impl Buffer {
    fn add<T: Component, const N: usize>(
        &mut self,
        usage: Usage,
        elements: impl IntoIterator<Item = [T; N]>,
    ) -> AccessorId {
        let offset = self.bytes.len();
        for component in elements.into_iter().flatten() {
            component.write(&mut self.bytes);
        }
        let length = self.bytes.len() - offset;
        pad(&mut self.bytes, 0);
        let (kind, size) = (
            match N {
                1 => "SCALAR",
                3 => "VEC3",
                4 => "VEC4",
                16 => "MAT4",
                _ => unreachable!("no accessor has {N} components"),
            },
            N * size_of::<T>().min(size_of::<f32>()),
        );
        let mut view = json!({ "buffer": 0, "byteOffset": offset, "byteLength": length });
        let mut accessor = json!({
            "bufferView": self.views.len(),
            "componentType": T::CODE,
            "count": length / size,
            "type": kind,
        });
        match usage {
            Usage::Attribute | Usage::NormalisedAttribute => view["target"] = json!(34962),
            Usage::Indices => view["target"] = json!(34963),
            Usage::Data => {}
        }
        if let Usage::NormalisedAttribute = usage {
            accessor["normalized"] = json!(true);
        }
        self.views.push(view);
        self.accessors.push(accessor);
        AccessorId(self.accessors.len() - 1)
    }

    /// glTF requires bounds on positions and on key times.
    fn bound<const N: usize>(&mut self, id: AccessorId, min: [f64; N], max: [f64; N]) {
        self.accessors[id.0]["min"] = json!(min.map(|x| x as f32).as_slice());
        self.accessors[id.0]["max"] = json!(max.map(|x| x as f32).as_slice());
    }
}

fn pad(bytes: &mut Vec<u8>, filler: u8) {
    bytes.resize(bytes.len().next_multiple_of(4), filler);
}

fn primitive(buffer: &mut Buffer, figure: &Figure) -> Value {
    let vertices = || figure.vertices.iter();
    let positions = || vertices().map(|v| v.position);
    let position = buffer.add(Usage::Attribute, positions().map(|p| p.to_array()));
    let min = positions().fold(DVec3::MAX, DVec3::min);
    let max = positions().fold(DVec3::MIN, DVec3::max);
    buffer.bound(position, min.to_array(), max.to_array());
    let normal = buffer.add(Usage::Attribute, vertices().map(|v| v.normal.to_array()));
    let colour = buffer.add(Usage::NormalisedAttribute, vertices().map(|v| v.tone.colour()));
    let joints = vertices().map(|v| v.influences.map(|(joint, _)| joint.index() as u8));
    let joints = buffer.add(Usage::Attribute, joints);
    let weights = vertices().map(|v| v.influences.map(|(_, weight)| weight));
    let weights = buffer.add(Usage::NormalisedAttribute, weights);
    let corners = figure.triangles.iter().flatten();
    let indices = corners.map(|id| [u16::try_from(id.index()).expect("indices fit 16 bits")]);
    json!({
        "attributes": {
            "POSITION": position.0,
            "NORMAL": normal.0,
            "COLOR_0": colour.0,
            "JOINTS_0": joints.0,
            "WEIGHTS_0": weights.0,
        },
        "indices": buffer.add(Usage::Indices, indices).0,
        "material": 0,
    })
}

fn animation(buffer: &mut Buffer, clip: &Clip) -> Value {
    let times = buffer.add(Usage::Data, clip.keys.iter().map(|&(time, _)| [time]));
    buffer.bound(times, [0.0], [clip.keys[clip.keys.len() - 1].0]);
    let poses = || clip.keys.iter().map(|(_, pose)| pose);
    let hips = buffer.add(Usage::Data, poses().map(|pose| (pose.hips - pose.root).to_array()));
    let mut tracks = vec![(Joint::Hips, "translation", hips)];
    if poses().any(|pose| pose.root != DVec3::ZERO) {
        tracks.push((
            Joint::Root,
            "translation",
            buffer.add(Usage::Data, poses().map(|pose| pose.root.to_array())),
        ));
    }
    for joint in Joint::ALL.into_iter().filter(|&joint| joint != Joint::Root) {
        // Each key takes the sign nearer the last, so that any player interpolates the short way.
        let rotations = poses()
            .map(|pose| pose.rotations[joint])
            .scan(DQuat::IDENTITY, |last, q| {
                *last = q * q.dot(*last).signum();
                Some(last.to_array())
            });
        tracks.push((joint, "rotation", buffer.add(Usage::Data, rotations)));
    }
    let (samplers, channels): (Vec<_>, Vec<_>) = tracks
        .into_iter()
        .enumerate()
        .map(|(sampler, (joint, path, values))| {
            (
                json!({ "input": times.0, "output": values.0, "interpolation": "LINEAR" }),
                json!({ "sampler": sampler, "target": { "node": joint.index(), "path": path } }),
            )
        })
        .unzip();
    json!({ "name": clip.name, "samplers": samplers, "channels": channels })
}

fn node(joint: Joint) -> Value {
    let mut node = json!({ "name": joint.name(), "translation": joint.offset().to_array() });
    let children = Joint::ALL.into_iter().filter(|child| child.parent() == Some(joint));
    let children: Vec<_> = children.map(Joint::index).collect();
    if !children.is_empty() {
        node["children"] = json!(children);
    }
    node
}

pub fn encode(figure: &Figure, clips: &[Clip]) -> Vec<u8> {
    let mut buffer = Buffer::default();
    let primitive = primitive(&mut buffer, figure);
    let unbind = Joint::ALL.map(|joint| DMat4::from_translation(-joint.rest()).to_cols_array());
    let unbind = buffer.add(Usage::Data, unbind);
    let animations: Vec<_> = clips.iter().map(|clip| animation(&mut buffer, clip)).collect();
    let mut nodes = Joint::ALL.map(node).to_vec();
    nodes.push(json!({ "name": "Mannequin", "mesh": 0, "skin": 0 }));

    let mut document = json!({
        "asset": { "version": "2.0", "generator": "feelwright-assets" },
        "scene": 0,
        "scenes": [{ "nodes": [Joint::Root.index(), nodes.len() - 1] }],
        "nodes": nodes,
        "meshes": [{ "name": "Mannequin", "primitives": [primitive] }],
        "materials": [{
            "name": "Mannequin",
            "pbrMetallicRoughness": { "metallicFactor": 0.0, "roughnessFactor": 0.5 },
        }],
        "skins": [{
            "skeleton": Joint::Root.index(),
            "joints": Joint::ALL.map(Joint::index),
            "inverseBindMatrices": unbind.0,
        }],
        "animations": animations,
        "accessors": buffer.accessors,
        "bufferViews": buffer.views,
        "buffers": [{ "byteLength": buffer.bytes.len() }],
    })
    .to_string()
    .into_bytes();
    pad(&mut document, b' ');

    let word = |value: usize| (value as u32).to_le_bytes();
    let chunk = |kind: &[u8; 4], data: &[u8]| [&word(data.len())[..], kind, data].concat();
    let chunks = [chunk(b"JSON", &document), chunk(b"BIN\0", &buffer.bytes)].concat();
    [&b"glTF"[..], &word(2), &word(12 + chunks.len()), &chunks].concat()
}
