//! A scene with one character that has a tail, and ways to measure its pose.

use feelwright_runtime::animation::PoseScratch;
use feelwright_runtime::{Command, Problems, Settings, World};
use glam::{Quat, Vec3};
use serde_json::{Value, json};

use crate::common::{sample_files, try_scene_among};
use crate::fixture::order;

pub const FLOOR: &str = r#""floor": (kind: Static, shape: Box(size: (200, 1, 200)), position: (0, -0.5, 0)),"#;

/// The length of each of the tail's three bones, in metres.
pub const TAIL_BONE: f32 = 0.2;

/// The mannequin, with the bones `tail_0` to `tail_2` straight back from its hips.
fn mannequin_with_tail() -> Vec<u8> {
    // A GLB has a header of 12 bytes, and then a JSON chunk and a binary one, each after a header of 8.
    let glb = feelwright_assets::MANNEQUIN;
    let json_length = u32::from_le_bytes(glb[12..16].try_into().unwrap()) as usize;
    let (json, binary_chunk) = glb[20..].split_at(json_length);
    let mut json: Value = serde_json::from_slice(json).unwrap();

    let nodes = json["nodes"].as_array_mut().unwrap();
    let mut parent = nodes.iter().position(|node| node["name"] == "hips").unwrap();
    for index in 0..3 {
        let child = nodes.len();
        nodes.push(json!({"name": format!("tail_{index}"), "translation": [0, 0, -TAIL_BONE], "children": []}));
        nodes[parent]["children"].as_array_mut().unwrap().push(child.into());
        parent = child;
    }

    let mut json = serde_json::to_vec(&json).unwrap();
    json.resize(json.len().next_multiple_of(4), b' ');
    let word = |number: usize| (number as u32).to_le_bytes();
    let file_length = 20 + json.len() + binary_chunk.len();
    let headers = [*b"glTF", word(2), word(file_length), word(json.len()), *b"JSON"];
    [headers.as_flattened(), &json, binary_chunk].concat()
}

/// A scene of some bodies, a `hero` with further fields, an `other` character, and further fields of its own.
pub fn try_stage(bodies: &str, hero: &str, more: &str) -> Result<Settings, Problems> {
    let mut files = sample_files();
    files.insert("tailed.glb", mannequin_with_tail());
    let fields = format!(
        r#"
        bodies: {{{bodies}}},
        characters: {{
            "hero": (from: "presets/characters/player.ron", model: "tailed.glb", {hero}),
            "other": (from: "presets/characters/player.ron", position: (2, 0, 3), waits: true),
        }},
        {more}"#
    );
    try_scene_among(files, &fields, &[])
}

/// A hero with further fields, on a floor.
pub fn on_floor(hero: &str) -> Settings {
    try_stage(FLOOR, hero, "").unwrap()
}

pub fn steer(world: &mut World, stick: [f32; 2]) {
    let character = "hero".to_owned();
    order(world, Command::Move { character, stick });
}

/// Where a character's bone is in the world, and how it is turned.
pub fn bone_of(world: &World, character: &str, bone: &str) -> (Vec3, Quat) {
    let character = world.character(character).unwrap();
    let pose = character.bone(bone, 1.0, &mut PoseScratch::default()).unwrap();
    (pose.position.into(), Quat::from_array(pose.rotation))
}

/// Where one of the hero's bones is in the world.
pub fn bone(world: &World, name: &str) -> Vec3 {
    bone_of(world, "hero", name).0
}

/// How far a foot's lower joint is off the ground under it, beyond its height in the rest pose. `side` is `l` or `r`.
pub fn sole_gap(world: &World, character: &str, side: &str) -> f32 {
    let view = world.character(character).unwrap();
    let skeleton = view.model.rig().skeleton();
    let gap_of = |stem: &str| {
        let name = format!("{stem}_{side}");
        let rest_height = skeleton.rest_matrices()[skeleton.find(&name).unwrap().index()][3][1];
        let (position, _) = bone_of(world, character, &name);
        let start = position + Vec3::Y * 0.4;
        let ground = world
            .physics()
            .cast_ray(start.into(), [0.0, -5.0, 0.0], &view.query_filter());
        ground.map_or(f32::MAX, |hit| {
            (position.y - hit.point[1]) * hit.normal[1] - rest_height
        })
    };
    gap_of("foot").min(gap_of("toe"))
}
