//! Walks a scene's walkers with Feelwright's controller. That is a part of the runtime, so the scene becomes a preset.

use feelwright_runtime::params::Memory;
use feelwright_runtime::{CharacterHandle, Settings, World};
use scenes::glam::{EulerRot, Vec2, Vec3};
use scenes::{Scene, Shape, WALK_SPEED, WALKER_HALF_LENGTH, WALKER_RADIUS, WALKER_STEP_HEIGHT, Walkers, terrain};

use crate::Result;
use crate::samples::{load_among, sample_files};

/// A world with a character for each walker. A step is the world's whole tick.
pub struct FeelwrightWalkers {
    world: World,
    handles: Vec<CharacterHandle>,
}

impl FeelwrightWalkers {
    pub fn new(settings: &Settings) -> Self {
        let world = World::new(settings);
        let handles = world.characters().map(|character| character.handle).collect();
        Self { world, handles }
    }
}

impl Walkers for FeelwrightWalkers {
    fn walk(&mut self, directions: &[Vec2]) {
        for (handle, direction) in self.handles.iter().zip(directions) {
            self.world
                .steer(*handle, direction.to_array())
                .expect("no walker is removed");
        }
        self.world.step();
    }

    fn feet(&self, walker: usize) -> Vec3 {
        let character = self.world.character_of(self.handles[walker]);
        character.expect("no walker is removed").position.into()
    }
}

/// Builds the settings of a scene of static boxes and walkers on the terrain. Each walker is the character of a preset.
pub fn settings(scene: &Scene, character_preset: &str) -> Result<Settings> {
    let mut bodies = r#""terrain": (kind: Static, shape: Mesh(model: "terrain.gltf")),"#.to_owned();
    for (index, body) in scene.bodies.iter().enumerate() {
        let Shape::Box { half_extents } = body.shape else {
            return Err("walkers walk among boxes only".into());
        };
        let size = tuple(Vec3::from(half_extents) * 2.0);
        let position = tuple(body.pose.position);
        let (yaw, ..) = body.pose.rotation.to_euler(EulerRot::YXZ);
        let rotation = tuple(Vec3::Y * yaw.to_degrees());
        bodies += &format!(
            r#""b{index}": (kind: Static, shape: Box(size: {size}), position: {position}, rotation: {rotation}),"#
        );
    }

    let height = 2.0 * (WALKER_HALF_LENGTH + WALKER_RADIUS);
    let controller = format!(
        "(enabled: true, top_speed: {WALK_SPEED}, radius: {WALKER_RADIUS}, height: {height}, step_height: {WALKER_STEP_HEIGHT})"
    );
    let mut characters = String::new();
    for (index, feet) in scene.walkers.iter().enumerate() {
        let position = tuple(*feet);
        characters +=
            &format!(r#""c{index}": (from: "{character_preset}", position: {position}, controller: {controller}),"#);
    }

    let mut files = sample_files();
    files.insert(
        BARE_CHARACTER,
        r#"Character(version: 1, model: "assets/mannequin.glb")"#.as_bytes(),
    );
    add_terrain_model(&mut files);
    Ok(load_among(
        files,
        &format!("bodies: {{{bodies}}}, characters: {{{characters}}}"),
    )?)
}

/// The preset of a character with no graph, so that a tick has little to do but to run its controller.
pub const BARE_CHARACTER: &str = "bare.ron";

fn tuple(vector: Vec3) -> String {
    format!("({}, {}, {})", vector.x, vector.y, vector.z)
}

fn add_terrain_model(files: &mut Memory) {
    const FLOAT: u32 = 5126;
    const UNSIGNED_INT: u32 = 5125;

    let vertices = terrain::vertices();
    let triangles = terrain::triangles();
    let mut buffer: Vec<u8> = vertices
        .iter()
        .flatten()
        .flat_map(|number| number.to_le_bytes())
        .collect();
    let vertex_bytes = buffer.len();
    buffer.extend(triangles.iter().flatten().flat_map(|index| index.to_le_bytes()));

    let points = || vertices.iter().copied().map(Vec3::from);
    let min = points().fold(Vec3::MAX, Vec3::min).to_array();
    let max = points().fold(Vec3::MIN, Vec3::max).to_array();
    let model = serde_json::json!({
        "asset": {"version": "2.0"},
        "scenes": [{"nodes": [0]}],
        "nodes": [{"mesh": 0}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "indices": 1}]}],
        "accessors": [
            {"bufferView": 0, "componentType": FLOAT, "type": "VEC3", "count": vertices.len(), "min": min, "max": max},
            {"bufferView": 1, "componentType": UNSIGNED_INT, "type": "SCALAR", "count": 3 * triangles.len()},
        ],
        "bufferViews": [
            {"buffer": 0, "byteLength": vertex_bytes},
            {"buffer": 0, "byteOffset": vertex_bytes, "byteLength": buffer.len() - vertex_bytes},
        ],
        "buffers": [{"uri": "terrain.bin", "byteLength": buffer.len()}],
    });
    files.insert("terrain.gltf", model.to_string().into_bytes());
    files.insert("terrain.bin", buffer);
}
