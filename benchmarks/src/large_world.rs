//! Times what should not depend on the size of a world: walking, adding and removing bodies, and casting rays.

use std::hint::black_box;

use feelwright_runtime::physics::{self, Blueprint, Body, BodyKind, Filter, Material, Shape, Solver};
use feelwright_runtime::{Command, World};
use scenes::STEP_SECONDS;

use crate::Result;
use crate::samples::load_generated;
use crate::timing::{best_seconds, repeat};

/// Enough steps for a field of cubes to fall asleep.
const SETTLING_STEPS: usize = 90;
/// The number of cubes in a row of a field, and the metres between them.
const ROW_LENGTH: u16 = 100;
const SPACING: f32 = 2.0;

/// Where a cube of a field stands.
fn field_position(index: u16) -> [f32; 3] {
    let x = f32::from(index % ROW_LENGTH) * SPACING;
    let z = f32::from(index / ROW_LENGTH) * SPACING;
    [x, 0.5, z]
}

/// Compares a tick of 50 walking characters with the same tick when 5,000 boxes stand far away.
pub fn distant_bodies() -> Result {
    const TICKS_PER_SAMPLE: usize = 10;

    let mut worlds = [
        walking_characters(0, "Static")?,
        walking_characters(5000, "Static")?,
        walking_characters(5000, "Dynamic")?,
    ];
    let [mut alone, mut with_static, mut with_sleeping] = worlds
        .each_mut()
        .map(|world| move || repeat(TICKS_PER_SAMPLE, || world.step()));
    let seconds = best_seconds(50, [&mut alone, &mut with_static, &mut with_sleeping]);

    let [alone, with_static, with_sleeping] = seconds.map(|seconds| seconds / TICKS_PER_SAMPLE as f64 * 1e6);
    println!("  50 characters: {alone:.1} µs a tick");
    for (kind, time) in [("static", with_static), ("sleeping", with_sleeping)] {
        println!(
            "  with 5,000 {kind} boxes: {time:.1} µs, {:.2} times as long",
            time / alone
        );
    }
    Ok(())
}

/// A world in which 50 characters walk away from a field of boxes.
fn walking_characters(box_count: u16, box_kind: &str) -> Result<World> {
    let names: Vec<_> = (0..50).map(|index| format!("c{index}")).collect();
    let mut characters = String::new();
    for (index, name) in names.iter().enumerate() {
        let [x, z] = [300 + index % 10 * 3, index / 10 * 3];
        characters += &format!(r#""{name}": (from: "presets/characters/player.ron", position: ({x}, 0, {z})),"#);
    }

    let mut bodies =
        r#""floor": (kind: Static, shape: Box(size: (2000, 1, 2000)), position: (0, -0.5, 0)),"#.to_owned();
    for index in 0..box_count {
        let [x, y, z] = field_position(index);
        bodies += &format!(r#""b{index}": (kind: {box_kind}, position: ({x}, {y}, {z})),"#);
    }

    let settings = load_generated(&format!("characters: {{{characters}}}, bodies: {{{bodies}}}"))?;
    let mut world = World::new(&settings);
    for name in names {
        world.command(&Command::Move {
            character: name,
            stick: [0.5, 0.0],
        })?;
    }
    repeat(SETTLING_STEPS, || world.step());
    Ok(world)
}

/// Compares adding a body to a field and removing it, with the steps after each, among 10 cubes and among 10,000.
pub fn add_and_remove() -> Result {
    const CYCLES_PER_SAMPLE: usize = 100;

    // It lands on the first cube, so that there is a contact to make and to end.
    let mut dropped = Body::default();
    dropped.position = [0.0, 1.5, 0.0];
    let dropped = &Blueprint::new(&dropped, &Material::default())?;

    for (name, kind) in [("static", BodyKind::Static), ("sleeping", BodyKind::Dynamic)] {
        let mut worlds = [field(10, kind)?, field(10_000, kind)?];
        let [mut among_few, mut among_many] = worlds.each_mut().map(|world| {
            move || {
                for _ in 0..CYCLES_PER_SAMPLE {
                    let body = world.add(dropped);
                    world.step(STEP_SECONDS);
                    world.remove(body);
                    world.step(STEP_SECONDS);
                }
            }
        });
        let seconds = best_seconds(50, [&mut among_few, &mut among_many]);

        let [few, many] = seconds.map(|seconds| seconds / CYCLES_PER_SAMPLE as f64 * 1e6);
        println!(
            "  among 10 {name} cubes {few:.1} µs, among 10,000 {many:.1} µs: {:.2} times as long",
            many / few
        );
    }
    Ok(())
}

/// Compares ray casts among 1,000 cubes with the same casts among 10,000.
pub fn rays() -> Result {
    const RAY_COUNT: u16 = 1000;

    // Each ray slants down on to one of the cubes that both fields have.
    let worlds = [field(1000, BodyKind::Static)?, field(10_000, BodyKind::Static)?];
    let filter = &Filter::default();
    let [mut among_few, mut among_many] = worlds.each_ref().map(|world| {
        move || {
            for [x, y, z] in (0..RAY_COUNT).map(field_position) {
                black_box(world.cast_ray([x - 3.0, y + 3.0, z], [6.0, -6.0, 0.0], filter));
            }
        }
    });
    let seconds = best_seconds(50, [&mut among_few, &mut among_many]);

    let [few, many] = seconds.map(|seconds| seconds / f64::from(RAY_COUNT) * 1e6);
    println!(
        "  among 1,000 cubes {few:.2} µs a ray, among 10,000 {many:.2} µs: {:.2} times as long",
        many / few
    );
    Ok(())
}

/// A floor with a field of cubes that have come to rest on it.
fn field(cube_count: u16, kind: BodyKind) -> Result<physics::World> {
    let mut world = physics::World::new(Solver::default());
    let material = Material::default();

    let mut floor = Body::default();
    floor.kind = BodyKind::Static;
    floor.shape = Shape::Box {
        size: [500.0, 1.0, 500.0],
    };
    floor.position = [0.0, -0.5, 0.0];
    world.add(&Blueprint::new(&floor, &material)?);

    let mut cube = Body::default();
    cube.kind = kind;
    for index in 0..cube_count {
        cube.position = field_position(index);
        world.add(&Blueprint::new(&cube, &material)?);
    }
    repeat(SETTLING_STEPS, || world.step(STEP_SECONDS));
    Ok(world)
}
