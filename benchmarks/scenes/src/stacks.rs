//! The scenes that load a solver and little else: stacks, a pile and chains.

use std::f32::consts::FRAC_PI_2;

use glam::{Quat, vec3};

use crate::{Joint, JointKind, Lcg, Scene, Shape};

/// The side of the floor.
const GROUND_SIDE: f32 = 100.0;

impl Scene {
    /// Returns a flat pyramid of cubes, 50 rows high. The last body is the top cube.
    pub fn pyramid() -> Self {
        const ROWS: u8 = 50;

        let mut scene = Self::with_ground(GROUND_SIDE);
        for row in 0..ROWS {
            let cube_count = ROWS - row;
            for cube in 0..cube_count {
                let x = f32::from(cube) - f32::from(cube_count - 1) / 2.0;
                scene.add_dynamic(Shape::UNIT_CUBE, [x, 0.5 + f32::from(row), 0.0]);
            }
        }
        scene
    }

    /// Returns ten layers of cubes, spheres and capsules, each `width` by `depth` bodies, which fall into a pit.
    pub fn pile(width: u16, depth: u16) -> Self {
        const LAYERS: u16 = 10;
        const SPACING: f32 = 1.3;
        const JITTER: f32 = 0.1;

        // The pit's walls stand half a metre clear of the grid.
        let mut scene = Self::with_ground(GROUND_SIDE);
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
        for (index, shape) in (0..width * depth * LAYERS).zip(Shape::MIXED.into_iter().cycle()) {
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
        const LINK_LENGTH: f32 = 0.5;
        const LINK: Shape = Shape::Capsule {
            radius: 0.1,
            half_length: 0.15,
        };

        let mut scene = Self::default();
        let lying = Quat::from_rotation_z(FRAC_PI_2);
        for chain in 0..CHAINS {
            let z = f32::from(chain);
            let mut parent = None;
            for link in 0..LINKS {
                let x = f32::from(link) * LINK_LENGTH;
                let child = scene.add(LINK, vec3(x + LINK_LENGTH / 2.0, 0.0, z), lying, false);
                scene.joints.push(Joint {
                    parent,
                    child,
                    anchor: vec3(x, 0.0, z),
                    axis: vec3(1.0, 0.0, 0.0),
                    kind: JointKind::Ball,
                });
                parent = Some(child);
            }
        }
        scene
    }

    /// Returns `count` columns of five cubes, in rows of ten. They do not touch each other.
    pub fn columns(count: u16) -> Self {
        let mut scene = Self::with_ground(GROUND_SIDE);
        for column in 0..count {
            let x = f32::from(column % 10) * 2.0;
            let z = f32::from(column / 10) * 2.0;
            for level in 0..5_u8 {
                scene.add_dynamic(Shape::UNIT_CUBE, [x, 0.5 + f32::from(level), z]);
            }
        }
        scene
    }
}
