//! Hidden meshes, props and morph targets, on a small model that is made here.

mod morph_import;
mod morph_playback;
mod props;
mod visibility;

use base64::prelude::{BASE64_STANDARD, Engine};
use feelwright_runtime::animation::PoseScratch;
use feelwright_runtime::params::Memory;
use feelwright_runtime::{Problems, Settings, World};
use serde_json::{Value, json};

use crate::common::try_scene_among;

const FLOAT: u32 = 5126;
const UNSIGNED_INT: u32 = 5125;

// The indices of the doll's morph targets.
const FACE_SMILE: usize = 0;
const FACE_BLINK: usize = 1;
const FACE_POUT: usize = 4;
const TEETH_SMILE: usize = 5;

/// The buffers and the accessors of a glTF file that is being made. Each accessor has a buffer of its own.
#[derive(Default)]
struct Arrays {
    buffers: Vec<Value>,
    views: Vec<Value>,
    accessors: Vec<Value>,
}

impl Arrays {
    fn view(&mut self, words: impl Iterator<Item = [u8; 4]>) -> usize {
        let bytes: Vec<u8> = words.flatten().collect();
        let uri = format!(
            "data:application/octet-stream;base64,{}",
            BASE64_STANDARD.encode(&bytes)
        );
        let index = self.views.len();
        self.buffers.push(json!({"byteLength": bytes.len(), "uri": uri}));
        self.views.push(json!({"buffer": index, "byteLength": bytes.len()}));
        index
    }

    fn accessor(&mut self, accessor: Value) -> usize {
        self.accessors.push(accessor);
        self.accessors.len() - 1
    }

    fn scalars(&mut self, numbers: &[f32]) -> usize {
        let view = self.view(numbers.iter().map(|number| number.to_le_bytes()));
        self.accessor(json!({"bufferView": view, "count": numbers.len(), "type": "SCALAR", "componentType": FLOAT}))
    }

    fn vectors(&mut self, vectors: &[[f32; 3]]) -> usize {
        let view = self.view(vectors.as_flattened().iter().map(|number| number.to_le_bytes()));
        self.accessor(json!({"bufferView": view, "count": vectors.len(), "type": "VEC3", "componentType": FLOAT}))
    }

    /// Three vectors, of which all but one are zero.
    fn sparse_vectors(&mut self, index: u32, vector: [f32; 3]) -> usize {
        let indices = self.view([index.to_le_bytes()].into_iter());
        let values = self.view(vector.map(f32::to_le_bytes).into_iter());
        self.accessor(json!({"count": 3, "type": "VEC3", "componentType": FLOAT, "sparse": {
            "count": 1,
            "indices": {"bufferView": indices, "componentType": UNSIGNED_INT},
            "values": {"bufferView": values},
        }}))
    }
}

/// A doll of four triangles: a `Face` with five morph targets, `Teeth` with one, a `Sword` and a `Shield`. Its `hand`
/// is at (1, 1, 0), is turned a quarter about Y, and has a scale of 0.01. Each clip lasts a second.
///
/// | Clip | Does |
/// | --- | --- |
/// | `Wave` | Raises the hand by 1 m |
/// | `Smile` | Takes the face's `smile` from 0 to 1 and its `pout` from 0 to 0.5, and holds its `blink` at 0 |
/// | `Blink` | Holds the face's `blink` at 1, and its other targets at 0 |
fn doll() -> Value {
    let mut arrays = Arrays::default();
    let positions = arrays.vectors(&[[0.0; 3], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0]]);
    let normals = arrays.vectors(&[[0.0, 0.0, 1.0]; 3]);
    let widened = arrays.vectors(&[[0.0; 3], [0.5, 0.0, 0.0], [0.0; 3]]);
    let tilted = arrays.vectors(&[[0.0; 3], [1.0, 0.0, 0.0], [0.0; 3]]);
    let lowered = arrays.sparse_vectors(2, [0.0, -0.25, 0.0]);

    let times = arrays.scalars(&[0.0, 1.0]);
    let raising = arrays.vectors(&[[1.0, 1.0, 0.0], [1.0, 2.0, 0.0]]);
    let smiling = arrays.scalars(&[0.0, 0.0, 0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 0.5]);
    let blinking = arrays.scalars(&[0.0, 1.0, 0.0, 0.0, 0.0].repeat(2));
    let clip = |name: &str, node: usize, path: &str, output: usize| {
        json!({
            "name": name,
            "channels": [{"sampler": 0, "target": {"node": node, "path": path}}],
            "samplers": [{"input": times, "output": output}],
        })
    };

    let attributes = json!({"POSITION": positions, "NORMAL": normals});
    let smile = json!({"POSITION": widened, "NORMAL": tilted});
    let blink = json!({"POSITION": lowered});
    let half = std::f32::consts::FRAC_1_SQRT_2;
    json!({
        "asset": {"version": "2.0"},
        "nodes": [
            {"name": "root", "children": [1, 2, 3, 4, 5]},
            {"name": "hand", "translation": [1, 1, 0], "rotation": [0, half, 0, half], "scale": [0.01, 0.01, 0.01]},
            {"name": "Face", "mesh": 0},
            {"name": "Teeth", "mesh": 1},
            {"name": "Sword", "mesh": 2, "translation": [0, 2, 0]},
            {"name": "Shield", "mesh": 2},
        ],
        "meshes": [
            {
                "primitives": [{"attributes": attributes, "targets": [smile, blink, blink, blink, blink]}],
                "weights": [0, 0.25, 0, 0, 0],
                "extras": {"targetNames": ["smile", "blink", "", "blink", "pout"]},
            },
            {"primitives": [{"attributes": attributes, "targets": [smile], "extras": {"targetNames": ["smile"]}}]},
            {"primitives": [{"attributes": attributes}]},
        ],
        "animations": [
            clip("Wave", 1, "translation", raising),
            clip("Smile", 2, "weights", smiling),
            clip("Blink", 2, "weights", blinking),
        ],
        "accessors": arrays.accessors,
        "bufferViews": arrays.views,
        "buffers": arrays.buffers,
    })
}

/// The doll as `doll.gltf`, and again as `other.gltf`.
fn doll_files() -> Memory {
    files_of(&doll(), &doll())
}

fn files_of(doll: &Value, other: &Value) -> Memory {
    let mut files = Memory::default();
    files.insert("doll.gltf", doll.to_string().into_bytes());
    files.insert("other.gltf", other.to_string().into_bytes());
    files
}

/// A scene with one character, `doll`, that has some more fields. `more` has further fields of the scene.
fn try_doll_scene(files: Memory, fields: &str, more: &str) -> Result<Settings, Problems> {
    let scene = format!(r#"characters: {{"doll": (model: "doll.gltf", {fields})}}, {more}"#);
    try_scene_among(files, &scene, &[])
}

fn doll_scene(fields: &str) -> Settings {
    try_doll_scene(doll_files(), fields, "").unwrap()
}

/// Why a doll with some more fields is refused.
fn problem_with(fields: &str) -> String {
    try_doll_scene(doll_files(), fields, "").unwrap_err().to_string()
}

/// The RON text of a state that plays a clip once.
fn playing(clip: &str) -> String {
    format!(r#"(output: "clip", nodes: {{"clip": (kind: Clip(clip: "{clip}", looped: false))}})"#)
}

fn hidden(world: &World) -> Vec<&str> {
    let mut names: Vec<_> = world.character("doll").unwrap().hidden().collect();
    names.sort_unstable();
    names
}

fn morph_weight(world: &World, target: usize) -> f32 {
    let doll = world.character("doll").unwrap();
    doll.morph_weights(1.0, &mut PoseScratch::default())[target]
}
