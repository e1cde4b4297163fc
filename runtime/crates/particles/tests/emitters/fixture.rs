//! Builds and plays the effects that the tests measure.

use feelwright_math::Vec3;
use feelwright_params::{Declared, Library, Memory, Param};
use feelwright_particles::{Effect, Instance, Sprite};

/// The length of a tick at 60 Hz.
pub const TICK: f32 = 1.0 / 60.0;

pub const NO_ROTATION: [f32; 4] = [0.0, 0.0, 0.0, 1.0];

/// An effect with one emitter, called "one", whose fields are given as RON.
pub fn effect(fields: &str) -> Effect {
    load(&format!(r#""one": ({fields})"#))
}

/// An effect with two emitters, called "one" and "two", whose fields are given as RON.
pub fn effect_of_two(first: &str, second: &str) -> Effect {
    load(&format!(r#""one": ({first}), "two": ({second})"#))
}

fn load(emitters: &str) -> Effect {
    let mut files = Memory::default();
    files.insert("effect.ron", format!("Effect(emitters: {{{emitters}}})").into_bytes());

    let mut library = Library::new(files);
    let loaded = library.load("effect.ron".as_ref(), Effect::record()).unwrap();
    assert_eq!(loaded.problems, []);
    Effect::from_value(&loaded.value).unwrap()
}

/// An instance that has played for a number of ticks without moving.
pub fn played(effect: &Effect, tick_rate: u32, ticks: u32) -> Instance {
    let mut instance = Instance::new(effect);
    for _ in 0..ticks {
        instance.step(1.0 / tick_rate as f32);
    }
    instance
}

/// An instance that has played for a number of ticks at 60 Hz, while moving along X.
pub fn played_moving(effect: &Effect, speed: f32, ticks: u16) -> Instance {
    let mut instance = Instance::new(effect);
    for tick in 1..=ticks {
        instance.move_to([speed * f32::from(tick) / 60.0, 0.0, 0.0], NO_ROTATION);
        instance.step(TICK);
    }
    instance
}

pub fn first_sprite(instance: &Instance) -> Sprite {
    instance.sprites().next().expect("the effect has no sprites")
}

pub fn length(vector: [f32; 3]) -> f32 {
    Vec3::from(vector).length()
}

#[track_caller]
pub fn assert_near(actual: f32, expected: f32, tolerance: f32) {
    assert!(
        (actual - expected).abs() < tolerance,
        "{actual} is not within {tolerance} of {expected}"
    );
}
