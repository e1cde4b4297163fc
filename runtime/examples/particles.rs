//! A game that takes only a particle effect, loads it from bytes, and draws the sprites itself.
//!
//! `cargo run -p feelwright-runtime --example particles`

use feelwright_runtime::params::Memory;
use feelwright_runtime::particles::Instance;
use feelwright_runtime::{Loader, Problems};

fn fountain() -> Result<Instance, Problems> {
    // Yours would come from `include_bytes!`, or from your own `Source`.
    let mut files = Memory::default();
    feelwright_presets::FILES
        .iter()
        .for_each(|(path, text)| files.insert(path, text.as_bytes()));

    let mut instance = Instance::new(&Loader::new(files).load("presets/effects/fountain.ron")?);
    (0..120).for_each(|_| instance.step(1.0 / 60.0));
    Ok(instance)
}

/// A sprite also has its size, colour, angle and velocity, for a vertex buffer.
fn draw(instance: &Instance) -> String {
    let mut rows = [[' '; 60]; 20];
    for [x, y, _] in instance.sprites().map(|sprite| sprite.position) {
        rows[19 - ((y * 6.0) as usize).min(19)][((x * 12.0 + 30.0) as usize).min(59)] = '.';
    }
    rows.map(String::from_iter).join("\n")
}

fn main() -> Result<(), Problems> {
    println!("{}", draw(&fountain()?));
    Ok(())
}

#[test]
fn the_water_rises() {
    assert!(
        draw(&fountain().unwrap())
            .lines()
            .filter(|row| row.contains('.'))
            .count()
            > 5
    );
}
