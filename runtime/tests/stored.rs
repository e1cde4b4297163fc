//! Plays the presets and the take in `version_1`, which never change, and checks that they still do what they did.

mod common;

use std::path::Path;

use common::{assert_near, max};
use feelwright_runtime::params::Memory;
use feelwright_runtime::{Frame, Loader, PresetKind, Settings, World};

fn version_1_files() -> Memory {
    let mut files = Memory::default();
    files.insert("mannequin.glb", feelwright_assets::MANNEQUIN);
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/version_1");
    for entry in folder.read_dir().unwrap().flatten() {
        files.insert(entry.file_name(), std::fs::read(entry.path()).unwrap());
    }
    files
}

/// Plays the scene's take, and returns the frame of each tick.
fn play_take() -> Vec<Frame> {
    let settings = Settings::load_from(version_1_files(), "scene.ron").unwrap();
    let take = settings.scene().takes.get("all").unwrap();
    let mut world = World::new(&settings);

    let mut frames = Vec::new();
    for _ in 0..=take.end {
        frames.push(Frame::new(&world));
        take.cue(&mut world).unwrap();
        world.step();
    }
    frames
}

fn height(frame: &Frame, body: &str) -> f32 {
    frame.body(body).unwrap().status.pose.position[1]
}

fn peak_height(frames: &[Frame], body: &str) -> f32 {
    max(frames.iter().map(|frame| height(frame, body)))
}

#[test]
fn every_kind_of_preset_opens_with_no_problem() {
    let kinds = [
        "Scene",
        "Solver",
        "Material",
        "Effect",
        "Emitter",
        "Character",
        "Graph",
        "Take",
    ];

    for kind in kinds {
        let mut loader = Loader::new(version_1_files());
        let preset = loader.open(format!("{}.ron", kind.to_lowercase())).unwrap();

        assert_eq!(Some(preset.kind), PresetKind::named(kind));
        assert_eq!(loader.check(&preset), Vec::new(), "in the {kind}");
    }
}

#[test]
fn the_stored_bodies_do_what_they_did() {
    let frames = play_take();

    // The ball falls 5 m, and rebounds to the square of its restitution times that.
    let ball_radius = 0.25;
    assert_near(height(&frames[30], "ball"), 4.0, 1e-3);
    assert_near(peak_height(&frames[62..], "ball") - ball_radius, 5.0 * 0.4 * 0.4, 0.02);

    // The joint holds, the heap stands and the lift makes its whole journey.
    assert_near(height(&frames[180], "bob"), 3.0, 0.01);
    assert_near(height(&frames[180], "tower 3"), 2.5, 0.01);
    assert_near(peak_height(&frames, "lift"), 2.5, 0.01);

    // The take grabs the crate, raises it and lets it go.
    assert_near(height(&frames[100], "crate"), 3.0, 0.1);
    assert_near(height(&frames[180], "crate"), 0.5, 0.02);

    // The take spawns the probe, pushes it and removes it.
    let probe = frames[100].body("probe").unwrap().status;
    assert_near(probe.velocity[0], 3.0, 1e-3);
    assert_near(probe.angular_velocity[0], 1.0, 1e-2);
    assert_near(probe.angular_velocity[1], 90_f32.to_radians(), 1e-2);
    assert!(frames[101].body("probe").is_none(), "the probe was not removed");

    assert_eq!(frames[1].viewer(), Some([0.0, 2.0, 5.0]));
}

#[test]
fn the_stored_character_does_what_it_did() {
    let frames = play_take();
    let hero_at = |tick: usize| frames[tick].character("hero").unwrap();

    assert_near(hero_at(29).velocity[0], 3.0, 1e-2);
    let jump_height = max((0..100).map(|tick| hero_at(tick).position[1]));
    assert_near(jump_height, 1.5, 0.02);

    let states = [99, 102, 142].map(|tick| hero_at(tick).animator.state().unwrap());
    assert_eq!(states, ["Move", "Attack", "Hurt"]);
    assert_eq!([160, 161].map(|tick| hero_at(tick).limp), [false, true]);
}

#[test]
fn the_stored_effect_and_crowd_do_what_they_did() {
    let frames = play_take();

    let burst = frames[60].streams().find(|emitter| emitter.name == "burst").unwrap();
    assert_eq!(burst.sprites.len(), 12);
    assert_near(burst.sprites[0].position[1], 3.0, 1e-3);

    // The other emitter adds 15 particles. Later, the attack triggers a rule that plays the burst again.
    assert_eq!(frames[60].sprites().len(), 12 + 15);
    assert_eq!(frames[110].sprites().len(), 12 + 15);
    let after_replay = frames[120].sprites().len();
    assert!(after_replay >= 12 + 15 + 12, "there are only {after_replay} particles");

    let crowds = frames[0].settings().crowds();
    let figures: usize = crowds.map(|(_name, crowd)| crowd.extras.len()).sum();
    assert_eq!(figures, 9);
}
