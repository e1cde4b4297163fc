//! Times Feelwright beside its peers. Given the names of parts, it runs only those.

mod animation;
mod clip_forms;
mod colliding_particles;
mod editor;
mod engine;
mod game;
mod gpu;
mod large_world;
mod link;
mod long_take;
mod particles;
mod peers;
mod physics;
mod posing;
mod quality;
mod samples;
mod threads;
mod timing;
mod walkers;

use std::error::Error;

type Result<T = ()> = std::result::Result<T, Box<dyn Error + Send + Sync>>;

/// A benchmark, which prints its own results.
struct Part {
    name: &'static str,
    run: fn() -> Result,
}

const fn part(name: &'static str, run: fn() -> Result) -> Part {
    Part { name, run }
}

const PARTS: &[Part] = &[
    part("peers", peers::run),
    part("phases", physics::phases),
    part("threads", threads::run),
    part("scaling", physics::scaling),
    part("sleep", physics::sleep),
    part("snapshot", physics::snapshot),
    part("distant", large_world::distant_bodies),
    part("spawning", large_world::add_and_remove),
    part("rays", large_world::rays),
    part("animation", animation::run),
    part("clip_forms", clip_forms::run),
    part("posing", posing::run),
    part("particles", particles::run),
    part("colliding_particles", colliding_particles::run),
    part("take", samples::take),
    part("commands", game::commands),
    part("link", link::run),
    part("long_take", long_take::run),
    part("loading", samples::loading),
    part("gpu", gpu::run),
    part("editor", editor::run),
];

fn main() -> Result {
    let wanted: Vec<_> = std::env::args().skip(1).collect();
    let names: Vec<_> = PARTS.iter().map(|part| part.name).collect();
    if let Some(unknown) = wanted.iter().find(|name| !names.contains(&name.as_str())) {
        return Err(format!("there is no `{unknown}`; the parts are {}", names.join(", ")).into());
    }

    // A part runs on one thread unless it asks for more.
    for part in PARTS {
        if wanted.is_empty() || wanted.iter().any(|name| name == part.name) {
            println!("\n{}", part.name);
            timing::with_threads(1, part.run)?;
        }
    }
    Ok(())
}

/// Returns a command for the Cargo that started this program, or else the one on the path.
fn cargo() -> std::process::Command {
    std::process::Command::new(std::env::var_os("CARGO").unwrap_or_else(|| "cargo".into()))
}
