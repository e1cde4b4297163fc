//! A preset and a take of each kind, as version 1 stored them, and what they must do. The files never change.

use std::path::Path;

use feelwright_runtime::params::Memory;
use feelwright_runtime::{Frame, Loader, PresetKind, Settings, World};

fn files() -> Memory {
    let mut files = Memory::default();
    files.insert("mannequin.glb", feelwright_assets::MANNEQUIN);
    for entry in Path::new(env!("CARGO_MANIFEST_DIR"))
        .join("tests/version_1")
        .read_dir()
        .unwrap()
        .flatten()
    {
        files.insert(entry.file_name(), std::fs::read(entry.path()).unwrap());
    }
    files
}

/// The scene under its take, by tick.
fn frames() -> Vec<Frame> {
    let settings = Settings::load_from(files(), "scene.ron").unwrap();
    let (mut world, take) = (World::new(&settings), settings.scene().takes.get("all").unwrap());
    let tick = |_| {
        let frame = Frame::new(&world);
        take.cue(&mut world).unwrap();
        world.step();
        frame
    };
    (0..=take.end).map(tick).collect()
}

fn height(frame: &Frame, body: &str) -> f32 {
    frame.body(body).unwrap().status.pose.position[1]
}

#[track_caller]
fn near(value: f32, expected: f32, within: f32) {
    assert!((value - expected).abs() <= within, "{value} is not {expected}");
}

#[test]
fn every_kind_opens_with_no_problem() {
    for name in [
        "Scene",
        "Solver",
        "Material",
        "Effect",
        "Emitter",
        "Character",
        "Graph",
        "Take",
    ] {
        let mut loader = Loader::new(files());
        let preset = loader.open(format!("{}.ron", name.to_lowercase())).unwrap();
        assert_eq!(
            (Some(preset.kind), loader.check(&preset)),
            (PresetKind::named(name), Vec::new())
        );
    }
}

#[test]
fn its_bodies_do_what_they_did() {
    let frames = frames();
    near(height(&frames[30], "ball"), 4.0, 1e-3);
    near(
        frames[62..]
            .iter()
            .map(|it| height(it, "ball") - 0.25)
            .fold(0.0, f32::max),
        5.0 * 0.4 * 0.4,
        0.02,
    );
    near(height(&frames[180], "bob"), 3.0, 0.01);
    near(height(&frames[180], "tower 3"), 2.5, 0.01);
    near(
        frames.iter().map(|it| height(it, "lift")).fold(0.0, f32::max),
        2.5,
        0.01,
    );
    near(height(&frames[100], "crate"), 3.0, 0.1);
    near(height(&frames[180], "crate"), 0.5, 0.02);
    let probe = frames[100].body("probe").unwrap().status;
    near(probe.velocity[0], 3.0, 1e-3);
    near(probe.angular_velocity[0], 1.0, 1e-2);
    near(probe.angular_velocity[1], 90_f32.to_radians(), 1e-2);
    assert!(frames[101].body("probe").is_none() && frames[1].viewer() == Some([0.0, 2.0, 5.0]));
}

#[test]
fn its_character_and_its_effect_do_what_they_did() {
    let frames = frames();
    let hero = |tick: usize| frames[tick].character("hero").unwrap();
    near(hero(29).velocity[0], 3.0, 1e-2);
    near(
        (0..100).map(|tick| hero(tick).position[1]).fold(0.0, f32::max),
        1.5,
        0.02,
    );
    assert_eq!(
        [99, 102, 142].map(|tick| hero(tick).animator.state().unwrap()),
        ["Move", "Attack", "Hurt"]
    );
    assert!(!hero(160).limp && hero(161).limp);
    let burst = frames[60].streams().find(|it| it.name == "burst").unwrap().sprites;
    assert_eq!((burst.len(), frames[60].sprites().len()), (12, 12 + 15));
    near(burst[0].position[1], 3.0, 1e-3);
    assert!(frames[110].sprites().len() == 27 && frames[120].sprites().len() >= 27 + 12);
    assert_eq!(
        frames[0]
            .settings()
            .crowds()
            .map(|(_, it)| it.extras.len())
            .sum::<usize>(),
        9
    );
}
