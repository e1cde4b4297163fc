//! The physics scenes, and how any engine is timed on them.

mod run;

pub use run::{Engine, Run, SECONDS, STEPS};

pub const FRICTION: f32 = 0.6;
pub const DENSITY: f32 = 1000.0;

#[derive(Clone, Copy)]
pub enum Solid {
    Box {
        half: [f32; 3],
    },
    Sphere {
        radius: f32,
    },
    /// Along Y.
    Capsule {
        radius: f32,
        half: f32,
    },
}

#[derive(Clone, Copy)]
pub struct Piece {
    pub solid: Solid,
    pub position: [f32; 3],
    /// Turned a quarter about Z, so that its own Y points along the world's -X.
    pub is_lying: bool,
    pub is_static: bool,
}

/// A ball joint between a tip of each of two lying pieces. The first may be the world.
#[derive(Clone, Copy)]
pub struct Pin {
    pub pieces: (Option<usize>, usize),
    pub anchor: [f32; 3],
}

/// From the middle of a link to its tip.
pub const TIP: f32 = 0.25;

#[derive(Default)]
pub struct Scene {
    pub pieces: Vec<Piece>,
    pub pins: Vec<Pin>,
}

impl Scene {
    pub const NAMES: [&str; 3] = ["pyramid", "pile", "chains"];

    pub fn named(name: &str) -> Option<Self> {
        match name {
            "pyramid" => Some(Self::pyramid()),
            "pile" => Some(Self::pile(20, 20)),
            "chains" => Some(Self::chains()),
            _ => None,
        }
    }

    fn add(&mut self, solid: Solid, position: [f32; 3]) {
        self.pieces.push(Piece {
            solid,
            position,
            is_lying: false,
            is_static: false,
        });
    }

    fn wall(&mut self, half: [f32; 3], position: [f32; 3]) {
        self.pieces.push(Piece {
            solid: Solid::Box { half },
            position,
            is_lying: false,
            is_static: true,
        });
    }

    fn grounded() -> Self {
        let mut scene = Self::default();
        scene.wall([50.0, 1.0, 50.0], [0.0, -1.0, 0.0]);
        scene
    }

    pub fn pyramid() -> Self {
        let mut scene = Self::grounded();
        for (row, cube) in (0..50u8).flat_map(|row| (0..50 - row).map(move |cube| (f32::from(row), f32::from(cube)))) {
            scene.add(
                Solid::Box { half: [0.5; 3] },
                [cube - (49.0 - row) / 2.0, 0.5 + row, 0.0],
            );
        }
        scene
    }

    /// Ten layers of so many bodies each way, in a pit.
    pub fn pile(width: u16, depth: u16) -> Self {
        let (mut scene, mut seed) = (Self::grounded(), 1u32);
        let [x, z] = [width, depth].map(|count| f32::from(count) * 0.65 + 0.5);
        for side in [-1.0, 1.0] {
            scene.wall([0.5, 8.0, z + 1.0], [side * (x + 0.5), 8.0, 0.0]);
            scene.wall([x + 1.0, 8.0, 0.5], [0.0, 8.0, side * (z + 0.5)]);
        }
        let mut along = |place: u16, count: u16| {
            seed = seed.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
            (f32::from(place) - f32::from(count - 1) / 2.0) * 1.3 + (seed >> 8) as f32 / (1 << 24) as f32 * 0.2 - 0.1
        };
        let solids = [
            Solid::Box { half: [0.5; 3] },
            Solid::Sphere { radius: 0.5 },
            Solid::Capsule { radius: 0.3, half: 0.3 },
        ];
        for (place, solid) in (0..width * depth * 10).zip(solids.into_iter().cycle()) {
            scene.add(
                solid,
                [
                    along(place % width, width),
                    1.0 + 1.3 * f32::from(place / width / depth),
                    along(place / width % depth, depth),
                ],
            );
        }
        scene
    }

    pub fn chains() -> Self {
        let mut scene = Self::default();
        for (z, link) in (0..100u8).flat_map(|chain| (0..20u8).map(move |link| (f32::from(chain), link))) {
            let (x, place) = (f32::from(link) * 2.0 * TIP, scene.pieces.len());
            let solid = Solid::Capsule {
                radius: 0.1,
                half: 0.15,
            };
            scene.pieces.push(Piece {
                solid,
                position: [x + TIP, 0.0, z],
                is_lying: true,
                is_static: false,
            });
            scene.pins.push(Pin {
                pieces: ((link > 0).then(|| place - 1), place),
                anchor: [x, 0.0, z],
            });
        }
        scene
    }

    /// Columns of five cubes.
    pub fn columns(count: u16) -> Self {
        let mut scene = Self::grounded();
        for place in 0..count * 5 {
            let (column, level) = (place / 5, f32::from(place % 5));
            scene.add(
                Solid::Box { half: [0.5; 3] },
                [f32::from(column % 10) * 2.0, 0.5 + level, f32::from(column / 10) * 2.0],
            );
        }
        scene
    }
}
