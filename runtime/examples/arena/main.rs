//! A game with no window: waves of enemies, knockback, a power-up, death and respawn, a save, a load and a hot reload.
//! It then plays its take again, without any of the game's code, and ends on the same hash.
//!
//! `cargo run -p feelwright-runtime --example arena`

mod game;

use feelwright_runtime::params::Memory;
use feelwright_runtime::{Loader, Settings, Snapshot, Take, World};
use game::{Game, Result};

const SCENE: &str = "presets/scenes/arena.ron";

fn main() -> Result<()> {
    let (world, game) = play()?;
    println!(
        "Wave {}: {} kills, {} deaths and {} power-ups in {} ticks",
        game.wave,
        game.kills,
        game.deaths,
        game.power_ups,
        world.tick()
    );

    println!("The game ended on   {:016x}", world.hash());
    println!("Its replay ends on  {:016x}", replay(&world, &edited_settings()?)?);
    Ok(())
}

/// Plays a fight from start to end, and records it.
fn play() -> Result<(World, Game)> {
    let first_settings = settings(|text| text.to_owned())?;
    let mut world = World::recording(&first_settings);
    let mut game = Game::new(&world)?;
    play_for(&mut world, &mut game, 600)?;

    // The player saves, plays on for a while, and goes back to the save. The game's handles stay valid.
    let saved_world: Vec<u8> = world.snapshot().to_bytes();
    let saved_game = game.clone();
    play_for(&mut world, &mut game, 300)?;
    world.restore(&Snapshot::from_bytes(&saved_world, &first_settings)?);
    game = saved_game;
    play_for(&mut world, &mut game, 300)?;

    // The designer saves an edit. A game on disk would leave this to `HotReload`.
    world.apply(&edited_settings()?);
    play_for(&mut world, &mut game, 900)?;
    Ok((world, game))
}

fn play_for(world: &mut World, game: &mut Game, ticks: u32) -> Result<()> {
    for _ in 0..ticks {
        game.update(world)?;
        world.step();
    }
    Ok(())
}

/// Writes a world's take to a file, plays that file under some settings, and returns the hash at its end.
fn replay(recorded: &World, settings: &Settings) -> Result<u64> {
    let mut files = Memory::default();
    files.insert(
        "take.ron",
        recorded.take().ok_or("nothing was recorded")?.text()?.into_bytes(),
    );
    let take: Take = Loader::new(files).load("take.ron")?;

    let mut world = World::new(settings);
    while world.tick() < take.end.into() {
        take.cue(&mut world)?;
        world.step();
    }
    Ok(world.hash())
}

/// The scene after its designer has made the grunts faster.
fn edited_settings() -> Result<Settings> {
    settings(|text| text.replace("top_speed: 2.5", "top_speed: 3.5"))
}

/// Loads the scene from the samples, with an edit to its text.
fn settings(edit: impl Fn(&str) -> String) -> Result<Settings> {
    let mut files = Memory::default();
    files.insert("assets/mannequin.glb", feelwright_assets::MANNEQUIN);
    for &(path, text) in feelwright_presets::FILES {
        let text = if path == SCENE { edit(text) } else { text.to_owned() };
        files.insert(path, text.into_bytes());
    }
    Ok(Settings::load_from(files, SCENE)?)
}

#[test]
fn the_fight_replays_to_the_same_hash_on_the_files_from_before_and_after_the_reload() {
    let (world, game) = play().unwrap();

    let counts = [game.wave - 1, game.kills, game.deaths, game.power_ups];
    assert!(
        counts.iter().all(|count| *count > 0),
        "the fight lacks something: {counts:?}"
    );
    let grunt = world.settings().scene().characters.get("grunt").unwrap();
    assert_eq!(grunt.controller.top_speed, 3.5);

    for settings in [settings(|text| text.to_owned()), edited_settings()] {
        assert_eq!(replay(&world, &settings.unwrap()).unwrap(), world.hash());
    }
}
