//! Cuts, the choice of character, and the camera's place in hashes, snapshots, takes and saves.

use feelwright_runtime::commands::{FollowCharacter, HitStop, OrbitCamera, PlaceCharacter, RemoveCharacter};
use feelwright_runtime::{CommandErrorKind, Frame, Snapshot};

use super::*;
use crate::common::{assert_mentions, assert_near, scene};
use crate::fixture::{assert_replays, refusal, set, spawn_grunt, through_file};

const EVERYTHING: &str = r#"
    shoulder: 0.4, depth_lag: 0.3, dead_zone: (1, 1, 1), look_ahead: (time: 0.4), hold_height: (enabled: true),
    recentring: (enabled: true, delay: 0.2), collision: (enabled: true), bounds: (enabled: true),
    zones: {"far": (position: (4, 0, 0), size: (4, 9, 9), distance: 12, yaw: 80)}"#;

const THINGS: &str = r#"
    "wall": (kind: Static, shape: Box(size: (20, 8, 1)), position: (0, 4, -3)),
    "crate": (shape: Box(size: (0.5, 0.5, 0.5)), position: (3, 0.25, 0.3)),
    "sleeper": (shape: Box(size: (0.5, 0.5, 0.5)), position: (-9, 0.25, 0))"#;

/// Runs, jumps and is put elsewhere. `meddle` is called twice on the way. Returns the hash of every tick.
fn play(world: &mut World, meddle: impl Fn(&mut World)) -> Vec<u64> {
    let mut hashes = Vec::new();
    steer(world, [1.0, 0.0]);
    for _ in 0..2 {
        watch(world, 0.8, |world| hashes.push(world.hash()));
        meddle(world);
        hold_jump(world);
    }
    order(world, PlaceCharacter::new("hero", [-5.0, 0.0, 0.0], 0.0));
    watch(world, 0.5, |world| hashes.push(world.hash()));
    hashes
}

fn orbit(world: &mut World) {
    order(world, OrbitCamera::new(50.0, 10.0));
}

#[test]
fn nothing_about_the_camera_changes_a_hash() {
    let plain = play(&mut start(60, "", THINGS), |_| {});
    let reloaded = try_level(EVERYTHING, THINGS, "").unwrap();

    assert_eq!(play(&mut start(60, EVERYTHING, THINGS), orbit), plain);
    assert_eq!(
        play(&mut start(60, "", THINGS), |world| set(world, "camera.distance", "3")),
        plain
    );
    assert_eq!(play(&mut start(60, "", THINGS), |world| world.apply(&reloaded)), plain);
}

#[test]
fn a_take_with_a_hot_reload_of_the_camera_replays_under_either_camera() {
    let mut world = start(60, "", THINGS);
    let first = world.settings().clone();
    let reloaded = try_level(EVERYTHING, THINGS, "").unwrap();
    set(&mut world, "physics.substeps", "6");
    play(&mut world, |world| world.apply(&reloaded));

    assert_eq!(world.settings().scene().camera, reloaded.scene().camera);
    assert_replays(&world, &first);
    assert_replays(&world, &reloaded);
}

#[test]
fn a_take_and_a_snapshot_repeat_the_camera() {
    let mut recorded = start(60, EVERYTHING, THINGS);
    let settings = recorded.settings().clone();
    play(&mut recorded, orbit);
    orbit(&mut recorded);
    wait(&mut recorded, 0.1);
    assert_replays(&recorded, &settings);

    let take = through_file(recorded.take().unwrap());
    let mut replayed = World::new(&settings);
    while replayed.tick() < recorded.tick() {
        take.cue(&mut replayed).unwrap();
        replayed.step();
    }
    assert_eq!(Frame::new(&replayed).camera(0.5), recorded.camera(0.5));
}

#[test]
fn snapshot_bytes_open_under_another_camera() {
    let mut world = start(60, EVERYTHING, "");
    steer(&mut world, [1.0, 0.0]);
    wait(&mut world, 1.0);

    let settings = try_level("distance: 3", "", "").unwrap();
    let mut other = World::new(&settings);
    other.restore(&Snapshot::from_bytes(&world.snapshot().to_bytes(), &settings).unwrap());
    other.step();

    assert_eq!(view(&other).distance, 3.0);
}

#[test]
fn the_camera_cuts_when_its_character_is_placed_and_not_when_it_gets_up() {
    let mut world = start(60, "lag: 1, height: 1", "");
    let cuts = view(&world).cuts;
    for limp in [true, false] {
        let character = "hero".to_owned();
        order(&mut world, Command::SetLimp { character, limp });
        wait(&mut world, 1.0);
    }
    assert_eq!(view(&world).cuts, cuts);

    order(&mut world, PlaceCharacter::new("hero", [30.0, 0.0, 0.0], 0.0));
    assert_eq!(view(&world).cuts, cuts + 1);
    assert_at(target(&world), [30.0, 1.0, 0.0], 0.02);
    assert_eq!(world.camera(0.0), world.camera(1.0));
}

#[test]
fn the_camera_cuts_when_its_character_respawns() {
    let mut world = World::new(&try_level("lag: 1, height: 1", "", "kill_height: -5").unwrap());
    order(&mut world, PlaceCharacter::new("hero", [150.0, 0.0, 0.0], 0.0));
    let cuts = view(&world).cuts;

    watch(&mut world, 2.0, |world| {
        for blend in [0.0, 1.0] {
            let drawn_x = world.character("hero").unwrap().placement(blend)[3][0];
            assert_near(world.camera(blend).unwrap().guides.followed[0], drawn_x, 1e-3);
        }
    });
    assert_eq!(view(&world).cuts, cuts + 1);
    assert_at(target(&world), [0.0, 1.0, 0.0], 0.02);
}

#[test]
fn a_loaded_game_cuts_to_its_character() {
    let mut world = start(60, "lag: 1, height: 1", "");
    steer(&mut world, [1.0, 0.0]);
    wait(&mut world, 1.0);
    let cuts = view(&world).cuts;

    world.load(&world.save()).unwrap();

    assert_ne!(view(&world).cuts, cuts);
    assert_at(target(&world) - feet(&world), [0.0, 1.0, 0.0], 0.02);
}

#[test]
fn a_command_chooses_the_character_and_the_camera_waits_while_it_is_gone() {
    let mut world = start(60, "height: 0", "");
    let grunt = spawn_grunt(&mut world, "other", 20.0);
    order(&mut world, FollowCharacter::new("other"));
    assert_eq!(view(&world).character, grunt);

    order(&mut world, RemoveCharacter::new("other"));
    wait(&mut world, 0.5);
    assert_at(target(&world), [20.0, 0.0, 0.0], 0.02);

    spawn_grunt(&mut world, "other", -20.0);
    world.step();
    assert_at(target(&world), [-20.0, 0.0, 0.0], 0.02);

    order(&mut world, FollowCharacter::new(""));
    assert_at(target(&world), [0.0; 3], 0.02);
    assert_replays(&world, &world.settings().clone());
}

#[test]
fn a_camera_that_names_a_template_follows_its_first_copy() {
    let mut world = start(60, r#"character: "grunt""#, "");
    assert_eq!(world.camera(1.0), None);

    let first = spawn_grunt(&mut world, "one", 5.0);
    spawn_grunt(&mut world, "two", 10.0);
    world.step();
    assert_eq!(view(&world).character, first);
}

#[test]
fn the_camera_stands_still_in_a_hit_stop() {
    let mut world = start(60, "", "");
    steer(&mut world, [1.0, 0.0]);
    wait(&mut world, 0.5);
    let before = view(&world).eye;

    order(&mut world, HitStop::new(0.1));
    watch(&mut world, 0.1, |world| {
        assert_eq!(world.camera(0.5).unwrap().eye, before)
    });
}

#[test]
fn bad_camera_commands_are_refused() {
    let mut world = start(60, "", "");
    let (kind, message) = refusal(&mut world, OrbitCamera::new(f32::NAN, 0.0));
    assert_eq!(kind, CommandErrorKind::InvalidValue);
    assert_mentions(message, "yaw");

    let (kind, message) = refusal(&mut world, FollowCharacter::new("herro"));
    assert_eq!(kind, CommandErrorKind::NotFound);
    assert_mentions(message, "`hero`");
}

#[test]
fn a_scene_with_no_character_has_no_camera() {
    let mut world = World::new(&scene(""));
    order(&mut world, OrbitCamera::new(10.0, 0.0));
    world.step();

    assert_eq!(world.camera(1.0), None);
}
