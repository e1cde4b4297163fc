//! Times the commands that a game gives at run time, in a world whose frame is captured after every tick.

use feelwright_runtime::commands::{RemoveCharacter, Set, SpawnCharacter};
use feelwright_runtime::physics::{Body, Shape};
use feelwright_runtime::{Command, Frame, Settings, World};

use crate::Result;
use crate::samples::load_generated;
use crate::timing::elapsed_seconds;

const CHARACTER_COUNT: usize = 200;
const ROUNDS: usize = 300;

/// A world as a game runs it.
struct Game {
    world: World,
    frame: Frame,
}

impl Game {
    /// A crowd of spawned characters on a floor, far from some static boxes.
    fn new(box_count: usize) -> Result<Self> {
        let mut world = World::new(&arena(box_count, 0)?);
        for index in 0..CHARACTER_COUNT {
            world.spawn_character(SpawnCharacter::new(format!("c{index}"), "grunt", place(index), 0.0))?;
        }
        let frame = Frame::new(&world);
        Ok(Self { world, frame })
    }

    /// Times a command, and then lets a tick pass.
    fn time(&mut self, command: &Command) -> Result<f64> {
        let mut result = Ok(());
        let seconds = elapsed_seconds(|| result = self.world.command(command));
        result?;

        self.world.step();
        self.frame.capture(&self.world);
        Ok(seconds)
    }
}

/// Gives each command once a tick, among 10 boxes and among 10,000, and prints the mean of its times.
pub fn commands() -> Result {
    let mut bullet = Body::default();
    bullet.shape = Shape::Sphere { radius: 0.05 };
    bullet.position = [-5.0, 1.0, 0.0];
    let spawn_bullet = Command::Spawn {
        name: "bullet".into(),
        body: Box::new(bullet),
    };
    let commands: [(&str, Command); 6] = [
        (
            "SpawnCharacter",
            SpawnCharacter::new("new", "grunt", [-9.0, 0.0, 0.0], 0.0).into(),
        ),
        (
            "Set, for one character",
            Set::new("characters.new.controller.top_speed", "6").into(),
        ),
        ("RemoveCharacter", RemoveCharacter::new("new").into()),
        ("Spawn", spawn_bullet),
        ("Remove", Command::Remove { body: "bullet".into() }),
        ("Set, for the scene", Set::new("particle_budget", "500").into()),
    ];

    let mut games = [Game::new(10)?, Game::new(10_000)?];
    let mut totals = [[0.0; 2]; 6];
    for round in 0..ROUNDS {
        // The world that goes second finds the code in the cache, so the two take turns at going first.
        let order = if round % 2 == 0 { [0, 1] } else { [1, 0] };
        for ((_, command), totals) in commands.iter().zip(&mut totals) {
            for index in order {
                totals[index] += games[index].time(command)?;
            }
        }
    }
    for ((name, _), totals) in commands.iter().zip(totals) {
        let [few, many] = totals.map(|seconds| seconds / ROUNDS as f64 * 1e6);
        println!("  {name}: {few:.1} µs among 10 boxes, {many:.1} µs among 10,000");
    }

    // The baseline adds a character without a command.
    let mut world = World::new(&arena(10, CHARACTER_COUNT)?);
    let mut rebuilt = Ok(());
    let seconds = elapsed_seconds(|| rebuilt = arena(10, CHARACTER_COUNT + 1).map(|settings| world.apply(&settings)));
    println!(
        "  Loading the scene again with one more character: {:.1} ms",
        seconds * 1e3
    );
    rebuilt
}

fn place(index: usize) -> [f32; 3] {
    [(index % 20) as f32 * 2.0, 0.0, (index / 20) as f32 * 2.0]
}

/// A floor, a template, some boxes far away, and some characters of the scene's own.
pub fn arena(box_count: usize, character_count: usize) -> Result<Settings> {
    let mut bodies = r#""floor": (kind: Static, shape: Box(size: (200, 1, 200)), position: (0, -0.5, 0)),"#.to_owned();
    for index in 0..box_count {
        let [x, z] = [300 + index % 100 * 2, index / 100 * 2];
        bodies += &format!(r#""b{index}": (kind: Static, position: ({x}, 0.5, {z})),"#);
    }

    let mut characters = r#""grunt": (from: "presets/characters/player.ron", waits: true),"#.to_owned();
    for index in 0..character_count {
        let [x, y, z] = place(index);
        characters += &format!(r#""c{index}": (from: "presets/characters/player.ron", position: ({x}, {y}, {z})),"#);
    }
    let fields = format!("bodies: {{{bodies}}}, characters: {{{characters}}}");
    Ok(load_generated(&fields)?)
}
