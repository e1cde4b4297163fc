//! The game's camera.

mod following;
mod level;
mod shake;
mod state;
mod turning;

use feelwright_runtime::{CameraView, Command, Settings, World};
use glam::{Quat, Vec3};

use crate::common::{sample_files, try_scene_among};
use crate::fixture::order;

const TICK_RATES: [u32; 3] = [30, 60, 120];

/// A hero who runs at 4 m/s and jumps 1.1 m, at the origin of a floor that ends at X = 100. `bodies` has more bodies, and
/// `more` has more fields of the scene.
fn try_level(camera: &str, bodies: &str, more: &str) -> Result<Settings, feelwright_runtime::Problems> {
    let fields = format!(
        r#"
        camera: ({camera}),
        bodies: {{"floor": (kind: Static, shape: Box(size: (200, 1, 200)), position: (0, -0.5, 0)), {bodies}}},
        characters: {{
            "hero": (from: "presets/characters/player.ron", controller: (top_speed: 4, jump_height: 1.1, time_to_top: 0)),
            "grunt": (from: "presets/characters/player.ron", waits: true),
        }},
        {more}"#
    );
    try_scene_among(sample_files(), &fields, &[])
}

/// A recording world on that level.
fn start(tick_rate: u32, camera: &str, bodies: &str) -> World {
    World::recording(&try_level(camera, bodies, &format!("tick_rate: {tick_rate}")).unwrap())
}

/// Steps for some seconds, and calls `observe` after each tick.
fn watch(world: &mut World, seconds: f32, mut observe: impl FnMut(&World)) {
    for _ in 0..(seconds / world.settings().tick_seconds()).round() as u32 {
        world.step();
        observe(world);
    }
}

fn wait(world: &mut World, seconds: f32) {
    watch(world, seconds, |_| {});
}

fn steer(world: &mut World, stick: [f32; 2]) {
    let character = "hero".to_owned();
    order(world, Command::Move { character, stick });
}

fn hold_jump(world: &mut World) {
    let hero = world.character("hero").unwrap().handle;
    world.press(hero, "Jump", true).unwrap();
}

fn view(world: &World) -> CameraView {
    world.camera(1.0).unwrap()
}

fn eye(world: &World) -> Vec3 {
    view(world).eye.into()
}

fn forward(world: &World) -> Vec3 {
    Quat::from_array(view(world).rotation) * Vec3::NEG_Z
}

/// How far the camera looks down, in degrees.
fn pitch(world: &World) -> f32 {
    -forward(world).y.asin().to_degrees()
}

/// The point that the camera looks at.
fn target(world: &World) -> Vec3 {
    eye(world) + forward(world) * view(world).distance
}

fn feet(world: &World) -> Vec3 {
    world.character("hero").unwrap().placement(1.0)[3].into()
}

#[track_caller]
fn assert_at(point: Vec3, expected: [f32; 3], tolerance: f32) {
    let is_near = point.distance(expected.into()) <= tolerance;
    assert!(is_near, "{point} is not {expected:?} ± {tolerance}");
}
