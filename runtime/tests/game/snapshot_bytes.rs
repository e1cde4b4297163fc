//! A snapshot goes to bytes and back, and the run goes on bit for bit.

use std::path::Path;

use feelwright_runtime::commands::{Launch, Restore, StopPlaying};
use feelwright_runtime::params::Memory;
use feelwright_runtime::{Command, SaveErrorKind, Settings, Snapshot, World};
use xxhash_rust::xxh3::xxh3_64;

use crate::busy::{busy_arena, busy_world, play_busily};
use crate::common::{assert_mentions, sample, step, try_load, world_after};
use crate::fixture::{assert_replays, events_over, order, set, spawn_grunt};

/// Tells the second process which folder to read from and write to.
const FOLDER_VARIABLE: &str = "FEELWRIGHT_TEST_SNAPSHOT_FOLDER";

/// Where the checksum is, after the magic bytes.
const CHECKSUM: std::ops::Range<usize> = 20..28;

fn restored(bytes: &[u8], settings: &Settings) -> World {
    let mut world = World::new(settings);
    world.restore(&Snapshot::from_bytes(bytes, settings).unwrap());
    world
}

/// Checks that a world and its copy by way of bytes stay the same, with the same events.
#[track_caller]
fn assert_goes_on_alike(world: &mut World, settings: &Settings, what: &str, prod: impl Fn(&mut World)) {
    let bytes = world.snapshot().to_bytes();
    let mut copy = restored(&bytes, settings);
    assert_eq!(copy.hash(), world.hash(), "{what}, as it is read");
    assert!(copy.snapshot().to_bytes() == bytes, "{what} is written differently");

    prod(world);
    prod(&mut copy);
    assert_eq!(events_over(&mut copy, 30), events_over(world, 30), "{what}");
    assert_eq!(copy.hash(), world.hash(), "{what}, 30 ticks on");
}

/// Goes on with a busy world, by names and by commands that build things again. Returns all that it then did.
fn go_on(world: &mut World) -> String {
    let mut report = format!("{:016x}", world.hash());
    spawn_grunt(world, "late", 20.0);
    report += &format!("{:?}", events_over(world, 20));

    order(world, StopPlaying::new("torch"));
    order(world, Restore::new("physics"));
    order(world, Restore::new("characters.hero"));
    order(world, Launch::new("fallen", [0.0, 3.0, 0.0]));
    report += &format!("{:?}", events_over(world, 100));
    report + &format!("{:016x}", world.hash())
}

#[test]
fn another_process_goes_on_bit_for_bit() {
    // The second process runs this same test.
    if let Some(folder) = std::env::var_os(FOLDER_VARIABLE) {
        let folder = Path::new(&folder);
        let mut world = restored(&std::fs::read(folder.join("snapshot")).unwrap(), &busy_arena(&[]));
        std::fs::write(folder.join("report"), go_on(&mut world)).unwrap();
        return;
    }

    let mut world = busy_world();
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("snapshot"), world.snapshot().to_bytes()).unwrap();
    let second = std::process::Command::new(std::env::current_exe().unwrap())
        .args(["--exact", "snapshot_bytes::another_process_goes_on_bit_for_bit"])
        .env(FOLDER_VARIABLE, folder.path())
        .output()
        .unwrap();
    assert!(second.status.success(), "{}", String::from_utf8_lossy(&second.stdout));

    let report = std::fs::read_to_string(folder.path().join("report")).unwrap();
    assert_mentions(&report, "\"won\"");
    assert_eq!(report, go_on(&mut world));
}

#[test]
fn handles_name_the_same_things() {
    let world = busy_world();
    let copy = restored(&world.snapshot().to_bytes(), &busy_arena(&[]));

    for character in world.characters() {
        assert_eq!(copy.character_of(character.handle).unwrap().name, character.name);
        for body in character.bodies() {
            assert_eq!(copy.owner_of(body).unwrap().name, character.name);
        }
    }
    for body in world.bodies() {
        assert_eq!(copy.body_name(body.handle), Some(body.name));
    }
}

#[test]
fn the_samples_go_on_bit_for_bit() {
    let names = [
        "arena",
        "bullets",
        "chains",
        "explosion",
        "fighter",
        "playground",
        "rules",
        "side_view",
    ];
    for name in names {
        let settings = sample(name, &[]);
        let mut world = world_after(20, &settings);
        let first = world.characters().next().map(|first| first.name.to_owned());
        if let Some(character) = first {
            // Not every character has a ragdoll.
            _ = world.command(&Command::SetLimp { character, limp: true });
        }
        step(&mut world, 20);
        assert_goes_on_alike(&mut world, &sample(name, &[]), name, |_| {});
    }
}

#[test]
fn sleeping_bodies_wake_alike() {
    let settings = busy_arena(&[]);
    let mut world = world_after(300, &settings);
    assert!(world.body("pile 1").unwrap().status.asleep, "the pile is still awake");

    assert_goes_on_alike(&mut world, &settings, "the pile", |world| {
        step(world, 5);
        let body = "pile 1".to_owned();
        let velocity = [0.0, 3.0, 1.0];
        order(world, Command::SetVelocity { body, velocity });
    });
}

/// A ball over a mesh, and a character, in a folder.
fn level_in(folder: &str, model: &[u8]) -> Settings {
    let scene = r#"Scene(
        bodies: {
            "hill": (kind: Static, shape: Mesh(model: "model.glb", scale: 4)),
            "ball": (shape: Sphere(radius: 0.5), position: (0, 7.8, 0)),
        },
        characters: {"statue": (model: "model.glb", position: (9, 0, 0))},
    )"#;
    let mut files = Memory::default();
    files.insert(format!("{folder}/scene.ron"), scene.as_bytes());
    files.insert(format!("{folder}/model.glb"), model.to_vec());
    try_load(files, &format!("{folder}/scene.ron"), &[]).unwrap()
}

#[test]
fn meshes_and_models_are_found_again_in_another_folder() {
    let mut world = World::new(&level_in("here", feelwright_assets::MANNEQUIN));
    set(&mut world, "bodies.hill.kind", "Kinematic");
    set(&mut world, "characters.statue.scale", "2");
    let events = events_over(&mut world, 30);
    assert_mentions(format!("{events:?}"), "ContactBegin");

    let mut copy = restored(
        &world.snapshot().to_bytes(),
        &level_in("there", feelwright_assets::MANNEQUIN),
    );
    step(&mut world, 30);
    step(&mut copy, 30);
    assert_eq!(copy.hash(), world.hash());
}

#[test]
fn a_template_that_was_overridden_back_to_its_own_value_goes_on_alike() {
    let mut world = busy_world();
    set(&mut world, "characters.grunt.controller.jump_height", "1.1");
    step(&mut world, 10);
    assert_goes_on_alike(&mut world, &busy_arena(&[]), "the world", |world| {
        order(world, Restore::new("characters.grunt"));
    });
}

#[test]
fn a_recording_world_goes_back_to_its_own_bytes() {
    let settings = busy_arena(&[]);
    let mut world = World::recording(&settings);
    play_busily(&mut world);
    let bytes = world.snapshot().to_bytes();
    go_on(&mut world);

    world.restore(&Snapshot::from_bytes(&bytes, &settings).unwrap());
    step(&mut world, 20);
    assert_replays(&world, &settings);
}

#[test]
fn damaged_bytes_are_refused() {
    let settings = busy_arena(&[]);
    let bytes = busy_world().snapshot().to_bytes();
    let kind = |bytes: &[u8]| Snapshot::from_bytes(bytes, &settings).unwrap_err().kind();

    for position in (0..64).chain((64..bytes.len()).step_by(97)) {
        let mut flipped = bytes.clone();
        flipped[position] ^= 1 << (position % 8);
        assert_eq!(kind(&flipped), SaveErrorKind::Damaged, "with byte {position} changed");
        assert_eq!(kind(&bytes[..position]), SaveErrorKind::Damaged, "cut at {position}");
    }
}

/// The bytes with one of them changed, and a checksum to match.
fn rewritten(bytes: &[u8], position: usize) -> Vec<u8> {
    let mut bytes = bytes.to_vec();
    bytes[position] ^= 1;
    let checksum = xxh3_64(&bytes[CHECKSUM.end..]);
    bytes[CHECKSUM].copy_from_slice(&checksum.to_le_bytes());
    bytes
}

#[test]
fn another_release_or_layout_is_refused() {
    let settings = busy_arena(&[]);
    let bytes = busy_world().snapshot().to_bytes();
    let release = CHECKSUM.end + size_of::<u32>();
    let layout = release + env!("CARGO_PKG_VERSION").len();

    for (position, words) in [(release, "is from release"), (layout, "other fields")] {
        let error = Snapshot::from_bytes(&rewritten(&bytes, position), &settings).unwrap_err();
        assert_eq!(error.kind(), SaveErrorKind::OtherRelease);
        assert_mentions(error, words);
    }
}

#[test]
fn another_scene_or_model_is_refused() {
    let bytes = busy_world().snapshot().to_bytes();
    for other in [sample("basics", &[]), busy_arena(&["physics.substeps=7"])] {
        let error = Snapshot::from_bytes(&bytes, &other).unwrap_err();
        assert_eq!(error.kind(), SaveErrorKind::OtherScene);
    }

    // The model has another name for one of its bones.
    let mut edited = feelwright_assets::MANNEQUIN.to_vec();
    let name = edited.windows(6).position(|bytes| bytes == b"hand_r").unwrap();
    edited[name] = b'b';
    let world = World::new(&level_in("here", feelwright_assets::MANNEQUIN));
    let error = Snapshot::from_bytes(&world.snapshot().to_bytes(), &level_in("here", &edited)).unwrap_err();
    assert_eq!(error.kind(), SaveErrorKind::OtherScene);
}
