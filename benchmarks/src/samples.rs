//! Whole scenes.

use std::hint::black_box;

use feelwright_runtime::params::Memory;
use feelwright_runtime::{Loader, Problems, Settings, World};

use crate::Outcome;
use crate::timing::race;

/// A sample; or `own.ron`, which is a scene of the given fields.
pub fn load(file: &str, own: &str) -> Result<Settings, Problems> {
    let mut files = Memory::default();
    files.insert("assets/mannequin.glb", feelwright_assets::MANNEQUIN);
    feelwright_presets::FILES
        .iter()
        .for_each(|(path, text)| files.insert(path, text.as_bytes()));
    files.insert("own.ron", format!("Scene(version: 1, {own})").into_bytes());
    let mut loader = Loader::new(files);
    let preset = loader.open(file)?;
    loader.settings(&preset)
}

pub fn take() -> Outcome {
    let settings = load(feelwright_presets::PLAYGROUND, "")?;
    let take = settings
        .scene()
        .takes
        .values()
        .next()
        .ok_or("the playground has no take")?;
    let [seconds] = race(
        10,
        [&mut || {
            let mut world = World::new(&settings);
            for _ in 0..take.end {
                take.cue(&mut world).expect("the take fits its scene");
                world.step();
            }
        }],
    );
    let length = f64::from(take.end) / f64::from(take.tick_rate);
    println!(
        "  the playground's {length} s take: {:.1} ms, {:.0} times as fast as it plays",
        seconds * 1e3,
        length / seconds
    );
    Ok(())
}

pub fn loading() -> Outcome {
    for count in [1000, 10_000, 100_000] {
        let bodies: String = (0..count)
            .map(|it| format!("\"b{it}\": (position: ({it}, 0, 0), mass: Some(2)),\n"))
            .collect();
        let own = format!("bodies: {{{bodies}}}");
        let bytes = allocation_counter::measure(|| _ = black_box(load("own.ron", &own))).bytes_max;
        load("own.ron", &own)?;
        let [seconds] = race(3, [&mut || _ = black_box(load("own.ron", &own))]);
        println!(
            "  {count:6} bodies: {:.1} µs and {:.1} kB each",
            seconds * 1e6 / f64::from(count),
            bytes as f64 / 1e3 / f64::from(count)
        );
    }
    Ok(())
}
