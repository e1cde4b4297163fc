//! Hot reload in a running game.
#![cfg(feature = "watch")]

mod common;

use std::time::Duration;

use common::{assert_above, assert_mentions, step};
use feelwright_runtime::{HotReload, Loader, Problems, World};
use glam::Vec3;

/// Steps the world until the watcher has reloaded something, for at least 30 seconds before giving up.
fn wait_for_reload(reload: &HotReload, world: &mut World) -> Result<(), Problems> {
    for _ in 0..3000 {
        if reload.update(world)? {
            return Ok(());
        }
        world.step();
        std::thread::sleep(Duration::from_millis(10));
    }
    panic!("nothing was loaded");
}

/// Lets the emitter spawn for two ticks, and returns the speed of the fastest particle, rounded.
fn step_and_measure_top_speed(world: &mut World) -> f32 {
    step(world, 2);
    let speeds = world.sprites().map(|sprite| Vec3::from(sprite.velocity).length());
    speeds.fold(0.0, f32::max).round()
}

/// An emitter whose particles keep the speed at which they spawn.
fn emitter_text(speed: f32) -> String {
    format!("Emitter(\n version: 1, rate: 60.0, gravity: (0, 0, 0), drag: 0,\n speed: ({speed}, {speed}),\n)")
}

fn scene_text(emitter_file: &str) -> String {
    format!(r#"Scene(version: 1, effects: {{"jet": (emitters: {{"jet": (from: "{emitter_file}")}})}})"#)
}

#[test]
fn a_running_emitter_takes_a_saved_speed_and_keeps_it_when_the_file_is_cut_short() {
    // The scene names the emitter in the wrong letter case, which the watcher must follow as the loader does.
    let folder = tempfile::tempdir().unwrap();
    let save = |file: &str, text: &str| std::fs::write(folder.path().join(file), text).unwrap();
    save("jet.ron", &emitter_text(2.0));
    save("scene.ron", &scene_text("JET.ron"));
    let (settings, reload) = HotReload::load(folder.path().join("scene.ron")).unwrap();
    let mut world = World::new(&settings);
    assert_eq!(step_and_measure_top_speed(&mut world), 2.0);

    // A good save applies without restarting the world.
    save("jet.ron", &emitter_text(5.0));
    wait_for_reload(&reload, &mut world).unwrap();
    assert_eq!(step_and_measure_top_speed(&mut world), 5.0);
    assert_above(world.tick(), 4, "the tick");

    // A truncated file is reported with its line, and the last good version stays.
    save("jet.ron", &emitter_text(9.0)[..70]);
    let problems = wait_for_reload(&reload, &mut world).unwrap_err();
    assert_mentions(problems.to_string().to_lowercase(), "jet.ron:3:");
    assert_eq!(step_and_measure_top_speed(&mut world), 5.0);

    // A missing file is watched for, even in a folder that does not exist yet.
    save("scene.ron", &scene_text("new/jet.ron"));
    assert_mentions(wait_for_reload(&reload, &mut world).unwrap_err(), "no such file");
    std::fs::create_dir(folder.path().join("new")).unwrap();
    save("new/jet.ron", &emitter_text(12.0));
    wait_for_reload(&reload, &mut world).unwrap();
    assert_eq!(step_and_measure_top_speed(&mut world), 12.0);
}

/// An engine fetches and watches these files, and Bevy logs an error for an empty path.
#[test]
fn a_field_with_no_file_chosen_is_not_among_the_files_that_were_read() {
    let mut loader = Loader::new(common::sample_files());
    let preset = loader.open(feelwright_presets::PLAYGROUND).unwrap();
    loader.settings(&preset).unwrap();
    assert!(loader.model("").is_err());

    let files = loader.files();
    assert!(files.contains(&"assets/mannequin.glb".into()));
    assert!(files.iter().all(|file| file.file_name().is_some()), "{files:?}");
}

#[cfg(windows)]
#[test]
fn a_file_that_a_scanner_holds_for_a_moment_is_loaded() {
    use std::os::windows::fs::OpenOptionsExt;

    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("scene.ron");
    std::fs::write(&file, "Scene(version: 1, tick_rate: 50)").unwrap();
    let scanner = std::fs::File::options().read(true).share_mode(0).open(&file).unwrap();
    assert!(std::fs::read(&file).is_err());
    std::thread::spawn(move || {
        std::thread::sleep(Duration::from_millis(100));
        drop(scanner);
    });

    let (settings, _) = HotReload::load(&file).unwrap();

    assert_eq!(settings.scene().tick_rate, 50);
}
