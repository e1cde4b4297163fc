//! The bodies and joints of each scene. Lengths are in metres.

use crate::Lcg;

/// The coefficient of friction of every body.
pub const FRICTION: f32 = 0.6;
/// The density of every body, in kilograms per cubic metre.
pub const DENSITY: f32 = 1000.0;
/// The distance from the middle of a chain's link to either of its tips.
pub const LINK_HALF_LENGTH: f32 = 0.25;

const UNIT_CUBE: Shape = Shape::Box { half_extents: [0.5; 3] };

#[derive(Clone, Copy)]
pub enum Shape {
    Box {
        half_extents: [f32; 3],
    },
    Sphere {
        radius: f32,
    },
    /// A capsule along Y, whose caps have their centres `half_length` to each side of its own.
    Capsule {
        radius: f32,
        half_length: f32,
    },
}

#[derive(Clone, Copy)]
pub struct Body {
    pub shape: Shape,
    pub position: [f32; 3],
    /// Whether the body is turned a quarter about Z, so that its own Y points along the world's -X.
    pub is_lying: bool,
    pub is_static: bool,
}

/// A ball joint between the tips of two lying links, which are given by their indices among the scene's bodies.
#[derive(Clone, Copy)]
pub struct BallJoint {
    /// The link that is held by the tip on its own -Y, or `None` for the world.
    pub parent: Option<usize>,
    /// The link that is held by the tip on its own +Y.
    pub child: usize,
    /// Where the joint is at the start, in world space.
    pub anchor: [f32; 3],
}

#[derive(Default)]
pub struct Scene {
    pub bodies: Vec<Body>,
    pub joints: Vec<BallJoint>,
}

impl Scene {
    /// The scenes on which the engines are compared.
    pub const NAMES: [&str; 3] = ["pyramid", "pile", "chains"];

    pub fn named(name: &str) -> Option<Self> {
        match name {
            "pyramid" => Some(Self::pyramid()),
            "pile" => Some(Self::pile(20, 20)),
            "chains" => Some(Self::chains()),
            _ => None,
        }
    }

    /// Returns a flat pyramid of cubes, 50 rows high. The last body is the top cube.
    pub fn pyramid() -> Self {
        const ROWS: u8 = 50;

        let mut scene = Self::with_ground();
        for row in 0..ROWS {
            let cube_count = ROWS - row;
            for cube in 0..cube_count {
                let x = f32::from(cube) - f32::from(cube_count - 1) / 2.0;
                scene.add_dynamic(UNIT_CUBE, [x, 0.5 + f32::from(row), 0.0]);
            }
        }
        scene
    }

    /// Returns ten layers of cubes, spheres and capsules, each `width` by `depth` bodies, which fall into a pit.
    pub fn pile(width: u16, depth: u16) -> Self {
        const LAYERS: u16 = 10;
        const SPACING: f32 = 1.3;
        const JITTER: f32 = 0.1;
        const SHAPES: [Shape; 3] = [
            UNIT_CUBE,
            Shape::Sphere { radius: 0.5 },
            Shape::Capsule {
                radius: 0.3,
                half_length: 0.3,
            },
        ];

        // The pit's walls stand half a metre clear of the grid.
        let mut scene = Self::with_ground();
        let [half_x, half_z] = [width, depth].map(|count| f32::from(count) * (SPACING / 2.0) + 0.5);
        for side in [-1.0, 1.0] {
            scene.add_static_box([0.5, 8.0, half_z + 1.0], [side * (half_x + 0.5), 8.0, 0.0]);
            scene.add_static_box([half_x + 1.0, 8.0, 0.5], [0.0, 8.0, side * (half_z + 0.5)]);
        }

        // Each body is a little off its place in the grid, so that the columns topple.
        let mut random = Lcg::new(1);
        let mut jittered = |cell: u16, count: u16| {
            let centre = (f32::from(cell) - f32::from(count - 1) / 2.0) * SPACING;
            centre + random.next_unit() * (2.0 * JITTER) - JITTER
        };
        for (index, shape) in (0..width * depth * LAYERS).zip(SHAPES.into_iter().cycle()) {
            let x = jittered(index % width, width);
            let y = 1.0 + SPACING * f32::from(index / width / depth);
            let z = jittered(index / width % depth, depth);
            scene.add_dynamic(shape, [x, y, z]);
        }
        scene
    }

    /// Returns 100 chains of 20 links. Each starts level, and swings down from a fixed end.
    pub fn chains() -> Self {
        const CHAINS: u8 = 100;
        const LINKS: u8 = 20;

        let mut scene = Self::default();
        for chain in 0..CHAINS {
            let z = f32::from(chain);
            let mut parent = None;
            for link in 0..LINKS {
                let x = f32::from(link) * 2.0 * LINK_HALF_LENGTH;
                let child = scene.bodies.len();
                scene.bodies.push(Body {
                    shape: Shape::Capsule {
                        radius: 0.1,
                        half_length: 0.15,
                    },
                    position: [x + LINK_HALF_LENGTH, 0.0, z],
                    is_lying: true,
                    is_static: false,
                });
                scene.joints.push(BallJoint {
                    parent,
                    child,
                    anchor: [x, 0.0, z],
                });
                parent = Some(child);
            }
        }
        scene
    }

    /// Returns `count` columns of five cubes, in rows of ten. They do not touch each other.
    pub fn columns(count: u16) -> Self {
        let mut scene = Self::with_ground();
        for column in 0..count {
            let x = f32::from(column % 10) * 2.0;
            let z = f32::from(column / 10) * 2.0;
            for level in 0..5_u8 {
                scene.add_dynamic(UNIT_CUBE, [x, 0.5 + f32::from(level), z]);
            }
        }
        scene
    }

    /// Returns a scene with only a floor, whose top is at height zero.
    fn with_ground() -> Self {
        let mut scene = Self::default();
        scene.add_static_box([50.0, 1.0, 50.0], [0.0, -1.0, 0.0]);
        scene
    }

    fn add_dynamic(&mut self, shape: Shape, position: [f32; 3]) {
        self.bodies.push(Body {
            shape,
            position,
            is_lying: false,
            is_static: false,
        });
    }

    fn add_static_box(&mut self, half_extents: [f32; 3], position: [f32; 3]) {
        self.bodies.push(Body {
            shape: Shape::Box { half_extents },
            position,
            is_lying: false,
            is_static: true,
        });
    }
}
