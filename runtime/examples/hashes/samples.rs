//! Loads scenes from memory, and plays their takes.

use std::fmt::Write;

use feelwright_runtime::params::Memory;
use feelwright_runtime::{Settings, World};

pub type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

/// How long a scene is played if it has no take.
const TICKS_WITHOUT_TAKE: u32 = 150;

/// Plays each sample, and returns a line for each with the hash that it ends with.
pub fn play_all() -> Result<String> {
    let files = sample_files();
    let scenes = files.iter().filter(|(path, _)| path.starts_with("presets/scenes"));

    let mut report = String::new();
    for (path, _) in scenes {
        let world = play(&Settings::load_from(files.clone(), path)?)?;
        let name = path.file_stem().unwrap_or_default().display();
        writeln!(report, "{name}: hash {:016x} at tick {}", world.hash(), world.tick())?;
    }
    Ok(report)
}

/// A game would embed its exported folder in the same way, or download it.
fn sample_files() -> Memory {
    let mut files = Memory::default();
    files.insert("assets/mannequin.glb", feelwright_assets::MANNEQUIN);
    for (path, bytes) in feelwright_assets::SOUNDS {
        files.insert(path, *bytes);
    }
    for (path, text) in feelwright_presets::FILES {
        files.insert(path, text.as_bytes());
    }
    files.insert("presets/scenes/the_rest.ron", include_str!("the_rest.ron").as_bytes());
    files
}

/// Plays a scene's first take to its end.
fn play(settings: &Settings) -> Result<World> {
    let take = settings.scene().takes.values().next();
    let mut world = World::new(settings);
    for _ in 0..take.map_or(TICKS_WITHOUT_TAKE, |take| take.end) {
        if let Some(take) = take {
            take.cue(&mut world)?;
        }
        world.step();
    }
    Ok(world)
}
