//! Times whole scenes: replaying a take, and loading.

use std::hint::black_box;

use feelwright_runtime::params::Memory;
use feelwright_runtime::{Problems, Settings, World};

use crate::Result;
use crate::timing::best_seconds;

/// The path at which a generated scene lies among the samples.
const GENERATED_SCENE: &str = "own.ron";

/// The samples' files. They are in memory, so that no disk is timed.
pub fn sample_files() -> Memory {
    let mut files = Memory::default();
    files.insert("assets/mannequin.glb", feelwright_assets::MANNEQUIN);
    for (path, text) in feelwright_presets::FILES {
        files.insert(path, text.as_bytes());
    }
    files
}

/// Loads one of the samples.
pub fn load_sample(path: &str) -> std::result::Result<Settings, Problems> {
    Settings::load_from(sample_files(), path)
}

/// Loads a scene that has the given RON fields. It may refer to the samples' files.
pub fn load_generated(scene_fields: &str) -> std::result::Result<Settings, Problems> {
    load_among(sample_files(), scene_fields)
}

/// Loads a scene that has the given RON fields, and may refer to some files.
pub fn load_among(mut files: Memory, scene_fields: &str) -> std::result::Result<Settings, Problems> {
    files.insert(
        GENERATED_SCENE,
        format!("Scene(version: 1, {scene_fields})").into_bytes(),
    );
    Settings::load_from(files, GENERATED_SCENE)
}

/// Times a replay of the playground's take, from a new world.
pub fn take() -> Result {
    let settings = load_sample(feelwright_presets::PLAYGROUND)?;
    let take = settings
        .scene()
        .takes
        .values()
        .next()
        .ok_or("the playground has no take")?;

    let mut replay = || {
        let mut world = World::new(&settings);
        for _ in 0..take.end {
            take.cue(&mut world).expect("the take fits its scene");
            world.step();
        }
    };
    let [seconds] = best_seconds(10, [&mut replay]);

    let length = f64::from(take.end) / f64::from(take.tick_rate);
    println!(
        "  the playground's {length} s take: {:.1} ms, {:.0} times as fast as it plays",
        seconds * 1e3,
        length / seconds
    );
    Ok(())
}

/// Measures the time and the peak memory of loading ever larger scenes, for each body.
pub fn loading() -> Result {
    for count in [1000, 10_000, 100_000] {
        let bodies: String = (0..count)
            .map(|index| format!("\"b{index}\": (position: ({index}, 0, 0), mass: Some(2)),\n"))
            .collect();
        let fields = format!("bodies: {{{bodies}}}");
        let mut load_and_drop = || drop(black_box(load_generated(&fields)));

        // The measured loads ignore errors, so one more checks that the scene is sound.
        let peak_bytes = allocation_counter::measure(load_and_drop).bytes_max;
        load_generated(&fields)?;
        let [seconds] = best_seconds(3, [&mut load_and_drop]);

        println!(
            "  {count:6} bodies: {:.1} µs and {:.1} kB each",
            seconds * 1e6 / f64::from(count),
            peak_bytes as f64 / 1e3 / f64::from(count)
        );
    }
    Ok(())
}
