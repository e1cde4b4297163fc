//! The commands, run as a script runs them.

use std::path::Path;
use std::process::Command;

use serde_json::{Value, json};
use tempfile::TempDir;

struct Outcome {
    status: i32,
    stdout: String,
    stderr: String,
}

/// Runs the program in a folder. The words of `line` are its arguments.
fn call(folder: &Path, line: &str) -> Outcome {
    let mut command = Command::new(env!("CARGO_BIN_EXE_feelwright"));
    let output = command.args(line.split(' ')).current_dir(folder).output().unwrap();
    Outcome {
        status: output.status.code().unwrap(),
        stdout: String::from_utf8(output.stdout).unwrap(),
        stderr: String::from_utf8(output.stderr).unwrap(),
    }
}

/// Runs a command that must succeed, and returns its output.
#[track_caller]
fn succeed(folder: &Path, line: &str) -> String {
    let outcome = call(folder, line);
    assert_eq!(outcome.status, 0, "{line}: {}", outcome.stderr);
    outcome.stdout
}

/// Runs a command that must refuse its input with a message.
#[track_caller]
fn refuse(folder: &Path, line: &str, message: &str) -> Outcome {
    let outcome = call(folder, line);
    assert_eq!(outcome.status, 1, "{line}: {}", outcome.stderr);
    assert_contains(&outcome.stderr, message);
    outcome
}

#[track_caller]
fn assert_contains(text: &str, part: &str) {
    assert!(text.contains(part), "`{part}` is not in:\n{text}");
}

fn json_lines(text: &str) -> Vec<Value> {
    text.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

/// A folder with the samples in it.
fn samples() -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    let presets = feelwright_presets::FILES
        .iter()
        .map(|(path, text)| (*path, text.as_bytes()));
    for (path, bytes) in presets.chain([("assets/mannequin.glb", feelwright_assets::MANNEQUIN)]) {
        let file = folder.path().join(path);
        std::fs::create_dir_all(file.parent().unwrap()).unwrap();
        std::fs::write(file, bytes).unwrap();
    }
    folder
}

#[test]
fn a_new_project_checks_and_its_export_runs_to_the_same_hash_elsewhere() {
    let folder = samples();
    let elsewhere = tempfile::tempdir().unwrap();

    for (project, options) in [("plain", ""), ("own", " --model assets/mannequin.glb")] {
        let run = format!("run {project}/scene.ron --steps 90 --json");
        succeed(folder.path(), &format!("new {project}{options}"));
        succeed(folder.path(), &format!("check {project}"));
        let original = succeed(folder.path(), &run);
        assert_eq!(
            json_lines(&original)[90]["characters"]["mannequin"]["state"],
            "Locomotion"
        );

        // Move the export away, and delete the project that it came from.
        succeed(folder.path(), &format!("export {project}/scene.ron --out out"));
        std::fs::rename(folder.path().join("out"), elsewhere.path().join(project)).unwrap();
        std::fs::remove_dir_all(folder.path().join(project)).unwrap();
        assert_eq!(succeed(elsewhere.path(), &run), original);
    }
}

#[test]
fn new_never_replaces_a_scene() {
    let folder = tempfile::tempdir().unwrap();
    let scene = folder.path().join("scene.ron");
    std::fs::write(&scene, "mine").unwrap();

    refuse(folder.path(), "new .", "already exists");

    assert_eq!(std::fs::read_to_string(&scene).unwrap(), "mine");
}

#[test]
fn the_samples_check_and_the_explosion_is_one_burst() {
    let folder = samples();
    succeed(folder.path(), "check presets");

    let reports = json_lines(&succeed(
        folder.path(),
        "run presets/scenes/explosion.ron --steps 601 --every 300 --json",
    ));

    let ticks: Vec<_> = reports.iter().map(|report| report["tick"].as_u64().unwrap()).collect();
    assert_eq!(ticks, [0, 300, 600, 601]);
    let effect = &reports[3]["emitters"]["blast"];
    assert_eq!(effect["spawned"], 200);
    assert_eq!(effect["state"], "dormant");
}

#[test]
fn set_overrides_a_value_and_a_wrong_call_differs_from_bad_input() {
    const RUN: &str = "run presets/scenes/basics.ron --steps 60 --every 60 --json";
    let folder = samples();
    let final_height = |options: &str| {
        let reports = json_lines(&succeed(folder.path(), &format!("{RUN}{options}")));
        reports[1]["bodies"]["ball"]["position"][1].as_f64().unwrap()
    };

    let lively = final_height("");
    let dead = final_height(" --set materials.rubber.restitution=0");
    assert!(lively > 1.0, "the ball is at {lively}");
    assert!(dead < 0.3, "the ball is at {dead}");

    let misspelt = format!("{RUN} --set materials.rubber.restitutoin=0");
    assert_eq!(
        refuse(folder.path(), &misspelt, "did you mean `restitution`").stdout,
        ""
    );
    assert_eq!(call(folder.path(), "run").status, 2);
}

#[test]
fn check_names_the_place_of_a_problem() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(
        folder.path().join("a.ron"),
        "Material(\n  version: 1,\n  restitution: 2.0,\n)",
    )
    .unwrap();

    let outcome = call(folder.path(), "check a.ron");

    assert_eq!(outcome.status, 1);
    assert!(outcome.stderr.starts_with("a.ron:3:16: "), "{}", outcome.stderr);
}

#[test]
fn render_writes_a_picture_that_overlays_change() {
    const RENDER: &str = "render presets/scenes/basics.ron --out a.png --steps 60 --width 320 --height 200";
    let folder = samples();
    let render = |options: &str| {
        succeed(folder.path(), &format!("{RENDER}{options}"));
        image::open(folder.path().join("a.png")).unwrap().into_rgba8()
    };

    let plain = render("");
    let overlaid = render(" --overlay colliders --overlay lifetime");

    assert_eq!(plain.dimensions(), (320, 200));
    let changed = plain
        .pixels()
        .zip(overlaid.pixels())
        .filter(|(one, other)| one != other)
        .count();
    assert!(changed > 500, "the overlays change {changed} pixels");
}

#[test]
fn inspect_lists_and_poses_a_model() {
    let folder = samples();
    let inspect = |options: &str| {
        let output = succeed(folder.path(), &format!("inspect assets/mannequin.glb --json{options}"));
        json_lines(&output).remove(0)
    };

    let contents = inspect("");
    assert_eq!(contents["clips"][1]["name"], "Walk");
    assert_eq!(contents["warnings"], json!([]));

    let pose = inspect(" --clip 1 --time 0");
    let height = pose["skinned_bounds"][1][1].as_f64().unwrap();
    assert!((1.6..1.9).contains(&height), "it is {height} m tall");
    assert_ne!(pose["nodes"], inspect(" --clip 1 --time 0.3")["nodes"]);

    refuse(
        folder.path(),
        "inspect assets/mannequin.glb --clip 999",
        "there is no clip 999",
    );
}

/// A ball that falls 2 m, a puck that slides, and a target that the ball misses.
const BALL_AND_PUCK: &str = r#"Scene(version: 1, materials: {"m": (restitution: 0.5, kinetic_friction: 0.5)}, bodies: {
        "floor": (kind: Static, shape: Box(size: (99.0, 1.0, 99.0)), material: "m", position: (0.0, -0.5, 0.0)),
        "ball": (shape: Sphere(radius: 0.5), material: "m", position: (0.0, 2.5, 9.0)),
        "puck": (shape: Box(size: (1.0, 0.2, 1.0)), material: "m", position: (0.0, 0.1, 0.0), velocity: (9.0, 0.0, 0.0)),
    }, targets: {
        "lively": (metric: "bodies.ball.rebound_height", value: 1.28),
    })"#;

/// A folder with a scene in it, as `s.ron`.
fn folder_with(scene: &str) -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("s.ron"), scene).unwrap();
    folder
}

#[test]
fn solving_finds_what_mechanics_says() {
    // A ball rebounds to e² h, and a puck slides for v² / 2μg.
    let folder = folder_with(BALL_AND_PUCK);
    let cases = [
        ("materials.m.restitution", "bodies.ball.rebound_height=1.28", 0.8),
        ("bodies.ball.position.y", "bodies.ball.rebound_height=2", 8.5),
        (
            "bodies.puck.velocity.x",
            "bodies.puck.distance_to_rest<=6",
            (9.81_f64 * 6.0).sqrt(),
        ),
    ];

    for (vary, target, expected) in cases {
        let output = succeed(
            folder.path(),
            &format!("solve s.ron --vary {vary} --target {target} --json"),
        );
        let found = json_lines(&output)[0]["values"][vary].as_f64().unwrap();
        assert!(
            (found / expected - 1.0).abs() < 0.01,
            "{vary} is {found}, and not {expected}"
        );
    }
}

#[test]
fn solving_says_what_is_out_of_reach_or_misspelt() {
    let folder = folder_with(BALL_AND_PUCK);
    let cases = [
        (
            "materials.m.restitution",
            "bodies.ball.rebound_height=9",
            "cannot be reached. The nearest",
        ),
        (
            "materials.m.restitushun",
            "bodies.ball.rebound_height=1",
            "`restitution`",
        ),
        ("materials.m.restitution", "bodies.bal.rebound_height=1", "`ball`"),
    ];

    for (vary, target, message) in cases {
        refuse(
            folder.path(),
            &format!("solve s.ron --vary {vary} --target {target}"),
            message,
        );
    }
}

#[test]
fn check_fails_until_a_target_is_met() {
    let missed = refuse(
        folder_with(BALL_AND_PUCK).path(),
        "check s.ron",
        "should be 1.28 m, but is 0.50 m",
    );
    assert_contains(&missed.stderr, "s.ron:6:");

    let mended = BALL_AND_PUCK.replace("restitution: 0.5", "restitution: 0.8");
    succeed(folder_with(&mended).path(), "check s.ron");
}

#[test]
fn a_recording_never_replaces_a_scene() {
    refuse(
        folder_with(BALL_AND_PUCK).path(),
        "run s.ron --record s.ron",
        "is not a take",
    );
}

#[test]
fn a_take_runs_for_its_length_and_says_when_it_is_under_other_values() {
    const RUN: &str = "run presets/scenes/playground.ron --every 1000 --json --take";
    let folder = samples();

    let original = call(
        folder.path(),
        &format!("{RUN} presets/takes/playground.ron --record again.ron"),
    );
    assert_eq!(original.stderr, "");
    assert_eq!(json_lines(&original.stdout)[1]["tick"], 750);
    for event in ["\"jump\"", "\"land\"", "\"knocked\""] {
        assert_contains(&original.stdout, event);
    }
    assert_eq!(succeed(folder.path(), &format!("{RUN} again.ron")), original.stdout);

    let faster = call(
        folder.path(),
        &format!("{RUN} again.ron --set characters.mannequin.controller.top_speed=5"),
    );
    assert_eq!(faster.status, 0);
    assert_contains(&faster.stderr, "other presets");
    assert_contains(&faster.stderr, "by tick 50");
}
