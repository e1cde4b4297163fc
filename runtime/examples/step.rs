//! Loads an exported scene and plays three seconds of it, as a game loop would.
//!
//! `cargo run -p feelwright-runtime --example step -- export/scene.ron`

use feelwright_runtime::{Event, FixedStep, Settings, World};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let settings = Settings::load(std::env::args().nth(1).ok_or("give the path of an exported scene")?)?;
    let (mut world, mut clock) = (World::new(&settings), FixedStep::new(&settings));

    // A display at 144 Hz. The world still steps at the scene's own tick rate.
    for _frame in 0..3 * 144 {
        for _ in 0..clock.advance(1.0 / 144.0) {
            world.step();
            for event in world.events() {
                if let Event::ContactBegin(touch) = event {
                    let [one, other] = touch.bodies.map(|body| world.body_name(body).unwrap_or_default());
                    println!("tick {}: {one} hit {other} with {:.1} N s", world.tick(), touch.impulse);
                }
            }
        }
    }

    for body in world.bodies() {
        println!(
            "draw {} at {:.2?}",
            body.name,
            body.status.pose_at(clock.blend()).position
        );
    }
    for character in world.characters() {
        println!(
            "{} is in {}",
            character.name,
            character.animator.state().unwrap_or("no state")
        );
    }
    println!(
        "{} particles, tick {}, hash {:016x}",
        world.sprites().count(),
        world.tick(),
        world.hash()
    );
    Ok(())
}
