//! A game that takes only a particle effect, loads it from bytes, and draws the sprites itself.
//!
//! `cargo run -p feelwright-runtime --example particles`

use feelwright_runtime::params::Memory;
use feelwright_runtime::particles::Instance;
use feelwright_runtime::{Loader, Problems};

// The picture is a grid of characters, 5 m wide. A character is about twice as tall as it is wide.
const ROWS: usize = 20;
const COLUMNS: usize = 60;
const ROWS_PER_METRE: f32 = 6.0;
const COLUMNS_PER_METRE: f32 = 12.0;

fn main() -> Result<(), Problems> {
    let fountain = play_fountain()?;
    println!("{}", draw(&fountain));
    Ok(())
}

/// Loads the fountain effect, and plays it for two seconds.
fn play_fountain() -> Result<Instance, Problems> {
    // A game's files would come from `include_bytes!`, or from its own `Source`.
    let mut files = Memory::default();
    for (path, text) in feelwright_presets::FILES {
        files.insert(path, text.as_bytes());
    }

    let effect = Loader::new(files).load("presets/effects/fountain.ron")?;
    let mut instance = Instance::new(&effect);
    for _ in 0..120 {
        instance.step(1.0 / 60.0);
    }
    Ok(instance)
}

/// Draws the particles as text, seen from the front.
fn draw(instance: &Instance) -> String {
    let mut picture = [[' '; COLUMNS]; ROWS];
    for sprite in instance.sprites() {
        // A sprite also has a size, a colour, an angle and a velocity, for a vertex buffer.
        let [x, y, _] = sprite.position;
        let rows_up = ((y * ROWS_PER_METRE) as usize).min(ROWS - 1);
        let column = ((x * COLUMNS_PER_METRE + COLUMNS as f32 / 2.0) as usize).min(COLUMNS - 1);
        picture[ROWS - 1 - rows_up][column] = '.';
    }
    picture.map(String::from_iter).join("\n")
}

#[test]
fn the_water_rises() {
    let picture = draw(&play_fountain().unwrap());

    let wet_rows = picture.lines().filter(|row| row.contains('.')).count();

    assert!(wet_rows > 5, "only {wet_rows} rows have water in them");
}
