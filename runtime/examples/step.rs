//! Loads an exported scene and plays three seconds of it, as a game loop would.
//!
//! `cargo run -p feelwright-runtime --example step -- export/scene.ron`

use std::error::Error;

use feelwright_runtime::{Event, FixedStep, Settings, World};

/// The frame rate of an imagined display. The world still steps at the scene's own tick rate.
const FRAME_RATE: u32 = 144;
const SECONDS_TO_PLAY: u32 = 3;

fn main() -> Result<(), Box<dyn Error>> {
    let path = std::env::args().nth(1).ok_or("give the path of an exported scene")?;
    let settings = Settings::load(path)?;
    let mut world = World::new(&settings);
    let mut clock = FixedStep::new(&settings);

    for _frame in 0..SECONDS_TO_PLAY * FRAME_RATE {
        // The clock turns a frame's duration into a whole number of ticks, which is often zero.
        let ticks = clock.advance(1.0 / f64::from(FRAME_RATE));
        for _ in 0..ticks {
            world.step();
            // The next step replaces the events, so read them after every tick.
            print_impacts(&world);
        }
    }

    print_scene(&world, clock.blend());
    Ok(())
}

/// Prints each contact that began in the last tick. A game would play a sound here.
fn print_impacts(world: &World) {
    let tick = world.tick();
    for event in world.events() {
        if let Event::ContactBegin(contact) = event {
            let [first, second] = contact.bodies.map(|body| world.body_name(body).unwrap_or_default());
            println!("tick {tick}: {first} hit {second} with {:.1} N s", contact.impulse);
        }
    }
}

/// Prints what a game would draw. `blend` says how far the frame lies between the last two ticks, from 0 to 1.
fn print_scene(world: &World, blend: f32) {
    for body in world.bodies() {
        let pose = body.status.pose_at(blend);
        println!("draw {} at {:.2?}", body.name, pose.position);
    }
    for character in world.characters() {
        let state = character.animator.state().unwrap_or("no state");
        println!("{} is in {state}", character.name);
    }

    let particles = world.sprites().count();
    println!(
        "{particles} particles, tick {}, hash {:016x}",
        world.tick(),
        world.hash()
    );
}
