//! Helpers that the runtime's integration tests share.

#![allow(
    dead_code,
    reason = "each test binary compiles this module, and uses only a part of it"
)]

use std::fmt::{Debug, Display};

use feelwright_runtime::params::Memory;
use feelwright_runtime::{Loader, Problems, Settings, World};

/// The name of the file in which [`try_scene_among`] puts its scene.
pub const SCENE_FILE: &str = "test.ron";

/// The sample presets, the mannequin and the sounds, at the paths by which the presets refer to them.
pub fn sample_files() -> Memory {
    let mut files = Memory::default();
    files.insert("assets/mannequin.glb", feelwright_assets::MANNEQUIN);
    for (path, bytes) in feelwright_assets::SOUNDS {
        files.insert(path, *bytes);
    }
    for (path, text) in feelwright_presets::FILES {
        files.insert(path, text.as_bytes());
    }
    files
}

/// Loads a scene. Each override is a `PATH=VALUE`, as `feelwright run --set` takes.
pub fn try_load(files: Memory, file: &str, overrides: &[&str]) -> Result<Settings, Problems> {
    let mut loader = Loader::new(files);
    let mut preset = loader.open(file)?;
    for assignment in overrides {
        preset.assign(assignment).unwrap();
    }
    loader.settings(&preset)
}

/// Loads a sample scene by its name, with some values overridden.
pub fn sample(name: &str, overrides: &[&str]) -> Settings {
    try_load(sample_files(), &format!("presets/scenes/{name}.ron"), overrides).unwrap()
}

/// Loads a scene from the RON of its fields. The scene may refer to any of `files`.
pub fn try_scene_among(mut files: Memory, fields: &str, overrides: &[&str]) -> Result<Settings, Problems> {
    files.insert(SCENE_FILE, format!("Scene(version: 1, {fields})").into_bytes());
    try_load(files, SCENE_FILE, overrides)
}

/// Loads a scene from the RON of its fields. The scene may refer to the sample files.
pub fn try_scene(fields: &str) -> Result<Settings, Problems> {
    try_scene_among(sample_files(), fields, &[])
}

/// Like [`try_scene`], for a scene that must load.
pub fn scene(fields: &str) -> Settings {
    try_scene(fields).unwrap()
}

/// Steps a world for some ticks.
pub fn step(world: &mut World, ticks: u32) {
    for _ in 0..ticks {
        world.step();
    }
}

/// A new world that has been stepped for some ticks.
pub fn world_after(ticks: u32, settings: &Settings) -> World {
    let mut world = World::new(settings);
    step(&mut world, ticks);
    world
}

/// The position of the body with this name.
pub fn body_position(world: &World, body: &str) -> [f32; 3] {
    world.body(body).unwrap().status.pose.position
}

/// The largest of some values.
pub fn max(values: impl IntoIterator<Item = f32>) -> f32 {
    values.into_iter().fold(f32::MIN, f32::max)
}

/// Asserts that a value is within a tolerance of another.
#[track_caller]
pub fn assert_near(value: f32, expected: f32, tolerance: f32) {
    assert!(
        (value - expected).abs() <= tolerance,
        "{value} is not {expected} ± {tolerance}"
    );
}

/// Asserts that a value is strictly below a limit. `what` names the value in the failure.
#[track_caller]
pub fn assert_below<T: PartialOrd + Debug>(value: T, limit: T, what: &str) {
    assert!(value < limit, "{what} is {value:?}, and should be below {limit:?}");
}

/// Asserts that a value is strictly above a limit. `what` names the value in the failure.
#[track_caller]
pub fn assert_above<T: PartialOrd + Debug>(value: T, limit: T, what: &str) {
    assert!(value > limit, "{what} is {value:?}, and should be above {limit:?}");
}

/// Asserts that a message or an error has some words in it.
#[track_caller]
pub fn assert_mentions(message: impl Display, words: &str) {
    let message = message.to_string();
    assert!(message.contains(words), "{words:?} is not in {message:?}");
}
