//! A ragdoll on a model that was made in other units, and is scaled back by a parent node.

use std::ops::Range;

use feelwright_runtime::animation::PoseScratch;
use feelwright_runtime::params::FileRef;
use feelwright_runtime::{Character, Loader, Scene, World};
use serde_json::{Value, json};

use crate::common::{assert_near, sample_files};
use crate::game::{Game, HERO, pose_distance};

const ENLARGEMENT: f32 = 10.0;
/// A GLB's JSON follows the file's header, of 12 bytes, and its own chunk's header.
const JSON_START: usize = 12 + CHUNK_HEADER_BYTES;
const CHUNK_HEADER_BYTES: usize = 8;
const FLOAT_BYTES: usize = 4;

/// A GLB that has been taken apart for editing.
struct Glb {
    json: Value,
    /// The binary chunk, with its header.
    binary_chunk: Vec<u8>,
}

impl Glb {
    fn parse(bytes: &[u8]) -> Self {
        let json_length = u32::from_le_bytes(bytes[12..16].try_into().unwrap()) as usize;
        let (json, binary_chunk) = bytes[JSON_START..].split_at(json_length);
        Self {
            json: serde_json::from_slice(json).unwrap(),
            binary_chunk: binary_chunk.to_vec(),
        }
    }

    fn to_bytes(&self) -> Vec<u8> {
        // A chunk's length must be a multiple of 4.
        let mut json = serde_json::to_vec(&self.json).unwrap();
        json.resize(json.len().next_multiple_of(4), b' ');

        let word = |number: usize| (number as u32).to_le_bytes();
        let file_length = JSON_START + json.len() + self.binary_chunk.len();
        let headers = [*b"glTF", word(2), word(file_length), word(json.len()), *b"JSON"];
        [headers.as_flattened(), &json, &self.binary_chunk].concat()
    }

    /// Enlarges some components of every element of an accessor, whose elements have `width` floats each.
    fn enlarge_accessor(&mut self, index: usize, width: usize, components: Range<usize>) {
        let accessor = &self.json["accessors"][index];
        let view = &self.json["bufferViews"][number_or_zero(&accessor["bufferView"])];
        let start = CHUNK_HEADER_BYTES + number_or_zero(&view["byteOffset"]) + number_or_zero(&accessor["byteOffset"]);
        let stride = number_or_zero(&view["byteStride"]).max(FLOAT_BYTES * width);

        for element in 0..number_or_zero(&accessor["count"]) {
            for component in components.clone() {
                let offset = start + element * stride + component * FLOAT_BYTES;
                let bytes = self.binary_chunk[offset..].first_chunk_mut().unwrap();
                *bytes = (f32::from_le_bytes(*bytes) * ENLARGEMENT).to_le_bytes();
            }
        }
    }
}

fn number_or_zero(value: &Value) -> usize {
    value.as_u64().unwrap_or(0) as usize
}

/// The mannequin, made 18 units tall and put under a node that scales it by 0.1.
fn enlarged_mannequin() -> Vec<u8> {
    let mut glb = Glb::parse(feelwright_assets::MANNEQUIN);

    // Enlarge every length: the translations of the inverse bind matrices, the vertices, and the nodes' translations.
    let inverse_binds = number_or_zero(&glb.json["skins"][0]["inverseBindMatrices"]);
    glb.enlarge_accessor(inverse_binds, 16, 12..15);
    let primitives = glb.json["meshes"][0]["primitives"].as_array().unwrap().clone();
    for primitive in primitives {
        glb.enlarge_accessor(number_or_zero(&primitive["attributes"]["POSITION"]), 3, 0..3);
    }
    for node in glb.json["nodes"].as_array_mut().unwrap() {
        if let Some(Value::Array(translation)) = node.get_mut("translation") {
            for component in translation {
                *component = json!(component.as_f64().unwrap() * f64::from(ENLARGEMENT));
            }
        }
    }

    // Scale it all back under a new root.
    let old_roots = glb.json["scenes"][0]["nodes"].take();
    let nodes = glb.json["nodes"].as_array_mut().unwrap();
    let new_root = nodes.len();
    nodes.push(json!({"name": "Armature", "scale": [0.1, 0.1, 0.1], "children": old_roots}));
    glb.json["scenes"][0]["nodes"] = json!([new_root]);

    // The clips are still in the old units, and the test needs none.
    glb.json["animations"] = json!([]);
    glb.to_bytes()
}

#[test]
fn a_rig_under_a_scaled_parent_keeps_its_size_and_its_pose() {
    let mut files = sample_files();
    files.insert("enlarged.glb", enlarged_mannequin());
    let mut loader = Loader::new(files);

    let mut character = Character::default();
    character.model = FileRef("enlarged.glb".into());
    character.ragdoll.limbs = character.fit_limbs(&loader.model("enlarged.glb").unwrap());
    let limb_count = character.ragdoll.limbs.len();
    assert!(limb_count >= 11, "only {limb_count} limbs were fitted");

    // Without gravity, a ragdoll that starts in the right pose stays in it.
    let mut scene = Scene::default();
    scene.physics.gravity = [0.0; 3];
    scene.characters.insert(HERO, character);
    let mut game = Game {
        world: World::new(&loader.build(&scene).unwrap()),
    };
    let animated_pose = game.joint_positions();

    game.go_limp().step(1);

    assert_near(pose_distance(&animated_pose, &game.joint_positions()), 0.0, 1e-3);
    let hero = game.hero();
    let mut scratch = PoseScratch::default();
    let [min, max] = hero.model.bounds(hero.joints(1.0, &mut scratch), |_| true).unwrap();
    assert_near(max[1] - min[1], 1.8, 0.03);
}
