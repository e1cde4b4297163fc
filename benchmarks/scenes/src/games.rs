//! The scenes that have meshes, queries, characters, and bodies that come and go.

use std::f32::consts::TAU;

use glam::{Quat, Vec2, Vec3, vec3};

use crate::{Cast, Lcg, STEP_SECONDS, Scene, Shape, terrain};

pub const WALKER_RADIUS: f32 = 0.3;
/// Half of the distance between the centres of a walker's caps.
pub const WALKER_HALF_LENGTH: f32 = 0.6;
/// The highest step that a walker climbs.
pub const WALKER_STEP_HEIGHT: f32 = 0.3;
/// A walker's speed, in metres a second.
pub const WALK_SPEED: f32 = 4.0;

/// The shape of the bodies that come and go.
pub const DEBRIS: Shape = Shape::Sphere { radius: 0.1 };

/// The crates among which debris falls stand in a square grid with so many on a side.
const CRATES_PER_SIDE: u16 = 100;
const CRATE_SPACING: f32 = 3.0;

/// Casts and bodies start at least this far inside the terrain's edge.
const TERRAIN_BORDER: f32 = 25.0;

fn on_terrain() -> Scene {
    Scene {
        has_terrain: true,
        ..Scene::default()
    }
}

/// A random point at some height above the terrain.
fn scattered(random: &mut Lcg, clearance: f32) -> Vec3 {
    let x = random.between(TERRAIN_BORDER, terrain::LENGTH as f32 - TERRAIN_BORDER);
    let z = random.between(TERRAIN_BORDER, terrain::WIDTH as f32 - TERRAIN_BORDER);
    terrain::above(x, z, clearance)
}

fn tumbled(random: &mut Lcg) -> Quat {
    Quat::from_rotation_y(random.between(0.0, TAU)) * Quat::from_rotation_x(random.between(0.0, TAU))
}

/// Returns 2,000 cubes, spheres and capsules, which are dropped on the upper half of the terrain.
pub fn rolling_bodies() -> Scene {
    let mut scene = on_terrain();
    let mut random = Lcg::new(3);
    for (index, shape) in (0..2000_u16).zip(Shape::MIXED.into_iter().cycle()) {
        let x = TERRAIN_BORDER + f32::from(index / 40) * 3.5;
        let z = TERRAIN_BORDER + f32::from(index % 40) * 5.0;
        let position = terrain::above(x, z, random.between(1.5, 4.0));
        scene.add(shape, position, tumbled(&mut random), false);
    }
    scene
}

/// Returns 10,000 static bodies on the terrain, with 10,000 rays of 50 m and 1,000 sweeps of 5 m among them. The rays
/// start at the height of an eye, and the sweeps just above the ground. Both are nearly level.
pub fn queries() -> Scene {
    let mut scene = on_terrain();
    let mut random = Lcg::new(4);
    for shape in Shape::MIXED.into_iter().cycle().take(10_000) {
        let clearance = random.between(0.3, 2.0);
        scene.add(shape, scattered(&mut random, clearance), tumbled(&mut random), true);
    }

    let mut cast = |clearance: f32, length: f32| {
        let (sine, cosine) = random.between(0.0, TAU).sin_cos();
        let direction = vec3(cosine, random.between(-0.3, 0.1), sine).normalize();
        Cast {
            origin: scattered(&mut random, clearance),
            travel: direction * length,
        }
    };
    scene.rays = (0..10_000).map(|_| cast(1.6, 50.0)).collect();
    scene.sweeps = (0..1000).map(|_| cast(1.2, 5.0)).collect();
    scene
}

/// Returns 5,000 boxes in a grid on the terrain, and 500 walkers between them. Some boxes are low enough to step on.
pub fn walkers() -> Scene {
    const SPACING: f32 = 3.5;

    let mut scene = on_terrain();
    let mut random = Lcg::new(5);
    for index in 0..5000_u16 {
        let x = TERRAIN_BORDER + f32::from(index / 50) * SPACING;
        let z = TERRAIN_BORDER + f32::from(index % 50) * SPACING;
        let half_extents = [0.5, random.between(0.2, 1.0), 0.5];
        let rotation = Quat::from_rotation_y(random.between(0.0, TAU));
        scene.add(Shape::Box { half_extents }, terrain::above(x, z, 0.0), rotation, true);

        if index % 10 == 3 {
            scene
                .walkers
                .push(terrain::above(x + SPACING / 2.0, z + SPACING / 2.0, 0.2));
        }
    }
    scene
}

/// The unit direction, along X and Z, in which a walker wants to go in a step. Each walks a circle of its own.
pub(crate) fn walk_direction(walker: usize, step: usize) -> Vec2 {
    let turn_rate = 0.5 + 0.1 * (walker % 7) as f32;
    Vec2::from_angle(walker as f32 + turn_rate * step as f32 * STEP_SECONDS)
}

/// Returns 10,000 crates that rest on a floor, and may sleep.
pub fn churn() -> Scene {
    let mut scene = Scene::with_ground(2.0 * f32::from(CRATES_PER_SIDE + 1) * CRATE_SPACING);
    scene.allows_sleep = true;
    for index in 0..CRATES_PER_SIDE * CRATES_PER_SIDE {
        let [x, z] = [index / CRATES_PER_SIDE, index % CRATES_PER_SIDE].map(|cell| f32::from(cell) * CRATE_SPACING);
        scene.add_dynamic(Shape::UNIT_CUBE, [x, 0.5, z]);
    }
    scene
}

/// A place for debris: in an aisle between the crates, and low enough to land within a quarter of a second.
pub(crate) fn debris_position(random: &mut Lcg) -> Vec3 {
    let aisle = random.between(0.0, CRATES_PER_SIDE.into()).floor();
    let x = (aisle + 0.5) * CRATE_SPACING + random.between(-0.5, 0.5);
    let z = random.between(0.0, f32::from(CRATES_PER_SIDE) * CRATE_SPACING);
    vec3(x, 0.4, z)
}
