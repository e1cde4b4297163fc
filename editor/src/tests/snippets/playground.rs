use feelwright_runtime::{Command, Event, FixedStep, Settings, World};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let settings = Settings::load("export/playground.ron")?;
    let (mut world, mut clock) = (World::new(&settings), FixedStep::new(&settings));

    // What this scene can be told. Send each when your game calls for it.
    let commands: &[Command] = &[
        Command::Move { character: "mannequin".into(), stick: [0.0, 1.0] },
        Command::SetButton { character: "mannequin".into(), button: feelwright_runtime::Button::Jump, down: true },
        Command::SetFloat { character: "dummy".into(), parameter: "speed".into(), value: 0.0 },
        Command::SetBool { character: "dummy".into(), parameter: "rest".into(), value: false },
        Command::PlayEffect { effect: "dust".into(), position: None, strength: 1.0 },
        Command::PlayEffect { effect: "sparks".into(), position: None, strength: 1.0 },
        Command::PlayEffect { effect: "blast".into(), position: None, strength: 1.0 },
    ];
    commands.iter().try_for_each(|command| world.command(command))?;

    // Three seconds of frames. Give the clock your own frame times.
    for _frame in 0..180 {
        for _ in 0..clock.advance(1.0 / 60.0) {
            world.step();
            for event in world.events() {
                match event {
                    Event::Clip(cue) if cue.name == "footstep" => println!("{}: {}", cue.character, cue.name),
                    Event::Clip(cue) if cue.name == "land" => println!("{}: {}", cue.character, cue.name),
                    Event::Clip(cue) if cue.name == "strike" => println!("{}: {}", cue.character, cue.name),
                    Event::Jump(jump) => println!("{} jumped", jump.character),
                    Event::Land(landing) => println!("{} landed", landing.character),
                    _ => {}
                }
            }
        }
    }
    for character in world.characters() {
        println!("{} is at {:.2?}", character.name, character.placement(clock.blend())[3]);
    }
    Ok(())
}
