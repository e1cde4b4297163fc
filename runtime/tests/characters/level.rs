//! Levels that are built from boxes, as bodies or as a triangle mesh.

use feelwright_runtime::World;
use glam::{EulerRot, Quat, Vec3};

use crate::common::{sample_files, try_scene_among};
use crate::game::{Game, HERO};

/// The corners of a box's faces. Bit 0 of a corner chooses its side along X, bit 1 along Y and bit 2 along Z.
const FACES: [[u8; 4]; 6] = [
    [0, 4, 6, 2],
    [1, 3, 7, 5],
    [0, 1, 5, 4],
    [2, 6, 7, 3],
    [0, 2, 3, 1],
    [4, 5, 7, 6],
];

/// A box in a level.
#[derive(Clone, Copy, Debug)]
pub struct Block {
    pub size: Vec3,
    pub position: Vec3,
    /// Degrees about the X axis, which are applied first.
    pub pitch: f32,
    /// Degrees about the Y axis.
    pub yaw: f32,
}

impl Block {
    pub fn new(size: [f32; 3], position: [f32; 3]) -> Self {
        Self {
            size: size.into(),
            position: position.into(),
            pitch: 0.0,
            yaw: 0.0,
        }
    }

    /// A floor whose top is at a height of 0.
    pub fn floor() -> Self {
        Self::new([60.0, 0.2, 60.0], [0.0, -0.1, 0.0])
    }

    /// Two walls that meet at `z = 2` with some degrees between them, and open towards -Z.
    pub fn corner(degrees: f32) -> [Self; 2] {
        [degrees / 2.0, -degrees / 2.0].map(|yaw| Self {
            yaw,
            ..Self::new([0.05, 3.0, 40.0], [0.0, 1.5, 2.0])
        })
    }

    fn corners(&self) -> [Vec3; 8] {
        let rotation = Quat::from_euler(EulerRot::YXZ, self.yaw.to_radians(), self.pitch.to_radians(), 0.0);
        std::array::from_fn(|corner| {
            let side = Vec3::from([1, 2, 4].map(|bit| if corner & bit == 0 { -0.5 } else { 0.5 }));
            self.position + rotation * (side * self.size)
        })
    }

    /// The RON of a shape that fills the box.
    fn shape(&self) -> String {
        format!("Hull(points: {:?})", self.corners().map(tuple))
    }
}

/// RON writes a vector as Rust prints a tuple.
pub fn tuple(vector: Vec3) -> (f32, f32, f32) {
    vector.into()
}

/// The bodies and the characters of a scene.
#[derive(Default)]
pub struct Level {
    bodies: Vec<String>,
    mesh_vertices: Vec<Vec3>,
    /// The RON of the characters that come before the hero.
    bystanders: String,
}

impl Level {
    /// Adds static blocks, each as a body or all as the level's mesh.
    pub fn with_static(mut self, blocks: &[Block], is_mesh: bool) -> Self {
        for block in blocks {
            if is_mesh {
                let corners = block.corners();
                let indices = FACES.iter().flat_map(|&[a, b, c, d]| [a, b, c, a, c, d]);
                self.mesh_vertices
                    .extend(indices.map(|index| corners[usize::from(index)]));
            } else {
                let name = self.bodies.len();
                self.bodies
                    .push(format!(r#""{name}": (kind: Static, shape: {})"#, block.shape()));
            }
        }
        self
    }

    /// Adds a kinematic body that is made of blocks, and turns about Y at some degrees a second.
    pub fn with_moving(self, name: &str, blocks: &[Block], velocity: Vec3, spin: f32) -> Self {
        let parts: Vec<_> = blocks
            .iter()
            .map(|block| format!("(shape: {})", block.shape()))
            .collect();
        self.with_body(&format!(
            "{name:?}: (kind: Kinematic, shape: Compound(parts: [{}]), position: (0, 0, 0), velocity: {:?}, \
             angular_velocity: (0, {spin:?}, 0))",
            parts.join(", "),
            tuple(velocity),
        ))
    }

    /// Adds a body, given as RON with its name.
    pub fn with_body(mut self, body: &str) -> Self {
        self.bodies.push(body.to_owned());
        self
    }

    /// Adds a character like the hero, whom nobody steers.
    pub fn with_bystander(mut self, name: &str, position: Vec3) -> Self {
        let position = tuple(position);
        self.bystanders += &format!(r#"{name:?}: (from: "presets/characters/player.ron", position: {position:?}),"#);
        self
    }

    /// Starts a game with the hero at the origin. Each override is a `PATH=VALUE`.
    pub fn start(mut self, tick_rate: u32, overrides: &[&str]) -> Game {
        let mut files = sample_files();
        if !self.mesh_vertices.is_empty() {
            let coordinates = self.mesh_vertices.iter().flat_map(Vec3::to_array);
            files.insert("level.bin", coordinates.flat_map(f32::to_le_bytes).collect::<Vec<_>>());
            files.insert("level.gltf", self.mesh_gltf().into_bytes());
            self = self.with_body(r#""mesh": (kind: Static, shape: Mesh(model: "level.gltf"))"#);
        }

        let fields = format!(
            r#"tick_rate: {tick_rate}, bodies: {{{}}},
            characters: {{{} "{HERO}": (from: "presets/characters/player.ron")}}"#,
            self.bodies.join(", "),
            self.bystanders
        );
        let settings = try_scene_among(files, &fields, overrides).unwrap();
        Game {
            world: World::new(&settings),
        }
    }

    fn mesh_gltf(&self) -> String {
        let vertices = &self.mesh_vertices;
        let bytes = size_of_val(vertices.as_slice());
        let min = vertices.iter().copied().fold(Vec3::MAX, Vec3::min).to_array();
        let max = vertices.iter().copied().fold(Vec3::MIN, Vec3::max).to_array();
        let gltf = serde_json::json!({
            "asset": {"version": "2.0"},
            "scenes": [{"nodes": [0]}],
            "nodes": [{"mesh": 0}],
            "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
            "accessors": [
                {"bufferView": 0, "componentType": 5126, "type": "VEC3", "count": vertices.len(), "min": min, "max": max},
            ],
            "bufferViews": [{"buffer": 0, "byteLength": bytes}],
            "buffers": [{"uri": "level.bin", "byteLength": bytes}],
        });
        gltf.to_string()
    }
}
