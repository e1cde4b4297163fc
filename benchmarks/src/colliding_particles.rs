//! Times particles that collide with a scene, beside the same particles on a plane, and beside bare ray casts.

use std::hint::black_box;

use feelwright_runtime::World;
use feelwright_runtime::physics::Filter;

use crate::Result;
use crate::samples::load_generated;
use crate::timing::{best_seconds, repeat, with_threads};

/// The number of ticks before timing starts. They outlast the longest life, so births and deaths are in balance.
const WARM_UP_TICKS: usize = 200;
const TICKS_PER_SAMPLE: usize = 5;
const REPEATS: usize = 20;

/// Returns a world in which about 20,000 particles rain on a floor with 100 boxes. They are too lively to come to rest.
fn rain(collision: &str) -> Result<World> {
    let mut bodies = r#""floor": (kind: Static, shape: Box(size: (60, 1, 60)), position: (0, -0.5, 0))"#.to_owned();
    for index in 0..100 {
        let x = index % 10 * 2 - 9;
        let z = index / 10 * 2 - 9;
        let body = format!("kind: Static, shape: Box(size: (1, 1, 1)), position: ({x}, 0.5, {z})");
        bodies += &format!(r#", "box {index}": ({body})"#);
    }
    let emitter = format!(
        "rate: 10000, cap: 22000, lifetime: (1, 3), shape: Box(size: (20, 0, 20)), offset: (0, 3, 0), spread: 180,
        size: (0.02, 0.02), gravity: (0, -9.81, 0), {collision}"
    );
    let effects = format!(r#""rain": (emitters: {{"drops": ({emitter})}})"#);

    let settings = load_generated(&format!(
        "particle_budget: 22000, bodies: {{{bodies}}}, effects: {{{effects}}}"
    ))?;
    let mut world = World::new(&settings);
    repeat(WARM_UP_TICKS, || world.step());
    Ok(world)
}

pub fn run() -> Result {
    let mut colliding = rain("collision: Scene(restitution: 0.8)")?;
    let mut on_plane = rain("bounce: Plane(restitution: 0.8)")?;

    // The baseline is the least that collision could cost: one ray along each particle's path, and no response.
    let still = rain("collision: Scene(restitution: 0.8)")?;
    let sprites: Vec<_> = still.sprites().collect();
    let seconds_per_tick = still.settings().tick_seconds();
    let cast_rays = || {
        for sprite in &sprites {
            let travel = sprite.velocity.map(|speed| speed * seconds_per_tick);
            black_box(still.physics().cast_ray(sprite.position, travel, &Filter::default()));
        }
    };

    for threads in [1, 2] {
        let mut step_colliding = || repeat(TICKS_PER_SAMPLE, || colliding.step());
        let mut step_on_plane = || repeat(TICKS_PER_SAMPLE, || on_plane.step());
        let mut step_rays = || repeat(TICKS_PER_SAMPLE, cast_rays);
        let seconds = with_threads(threads, || {
            best_seconds(REPEATS, [&mut step_colliding, &mut step_on_plane, &mut step_rays])
        });

        let [ours, plane, rays] = seconds.map(|seconds| seconds / TICKS_PER_SAMPLE as f64 * 1e3);
        println!(
            "  {} alive, threads {threads}: {ours:.2} ms a tick; a bare ray for each on one, {rays:.2} ms: \
             {:.2} times; on a plane, {plane:.2} ms",
            sprites.len(),
            ours / rays
        );
    }
    Ok(())
}
