//! The commands, run as a script runs them.

use std::path::Path;
use std::process::Command;

use serde_json::Value;

struct Outcome {
    status: i32,
    out: String,
    messages: String,
}

/// The words of `line` are the arguments.
fn call(folder: &Path, line: &str) -> Outcome {
    let output = Command::new(env!("CARGO_BIN_EXE_feelwright"))
        .args(line.split(' '))
        .current_dir(folder)
        .output()
        .unwrap();
    let [out, messages] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    Outcome {
        status: output.status.code().unwrap(),
        out,
        messages,
    }
}

#[track_caller]
fn succeed(folder: &Path, line: &str) -> String {
    let Outcome { status, out, messages } = call(folder, line);
    assert_eq!(status, 0, "{messages}");
    out
}

fn lines(json: &str) -> Vec<Value> {
    json.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

/// A folder with the samples in it.
fn samples() -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    let presets = feelwright_presets::FILES
        .iter()
        .map(|(path, text)| (*path, text.as_bytes()));
    for (path, bytes) in presets.chain([("assets/mannequin.glb", feelwright_assets::MANNEQUIN)]) {
        std::fs::create_dir_all(folder.path().join(path).parent().unwrap()).unwrap();
        std::fs::write(folder.path().join(path), bytes).unwrap();
    }
    folder
}

#[test]
fn a_new_project_checks_and_its_export_runs_to_the_same_hash_elsewhere() {
    let (folder, elsewhere) = (samples(), tempfile::tempdir().unwrap());
    for (project, model) in [("plain", ""), ("own", " --model assets/mannequin.glb")] {
        succeed(folder.path(), &format!("new {project}{model}"));
        succeed(folder.path(), &format!("check {project}"));
        let original = succeed(folder.path(), &format!("run {project}/scene.ron --steps 90 --json"));
        assert_eq!(lines(&original)[90]["characters"]["mannequin"]["state"], "Locomotion");
        succeed(folder.path(), &format!("export {project}/scene.ron --out out"));
        std::fs::rename(folder.path().join("out"), elsewhere.path().join(project)).unwrap();
        std::fs::remove_dir_all(folder.path().join(project)).unwrap();
        assert_eq!(
            succeed(elsewhere.path(), &format!("run {project}/scene.ron --steps 90 --json")),
            original
        );
    }
}

#[test]
fn new_never_replaces_a_scene() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("scene.ron"), "mine").unwrap();
    assert!(call(folder.path(), "new .").messages.contains("already exists"));
    assert_eq!(
        std::fs::read_to_string(folder.path().join("scene.ron")).unwrap(),
        "mine"
    );
}

#[test]
fn the_samples_check_and_the_explosion_is_one_burst() {
    let folder = samples();
    succeed(folder.path(), "check presets");
    let ticks = lines(&succeed(
        folder.path(),
        "run presets/scenes/explosion.ron --steps 601 --every 300 --json",
    ));
    assert_eq!(
        ticks.iter().map(|it| it["tick"].as_u64().unwrap()).collect::<Vec<_>>(),
        [0, 300, 600, 601]
    );
    let effect = ticks[3]["emitters"].as_object().unwrap().values().next().unwrap();
    assert!(effect["spawned"] == 200 && effect["state"] == "dormant");
}

#[test]
fn set_overrides_a_value_and_a_wrong_call_differs_from_bad_input() {
    let (folder, run) = (samples(), "run presets/scenes/basics.ron --steps 60 --every 60 --json");
    let height = |more: &str| {
        lines(&succeed(folder.path(), &format!("{run}{more}")))[1]["bodies"]["ball"]["position"][1]
            .as_f64()
            .unwrap()
    };
    assert!(height("") > 1.0 && height(" --set materials.rubber.restitution=0") < 0.3);
    let misspelt = call(folder.path(), &format!("{run} --set materials.rubber.restitutoin=0"));
    assert!(
        misspelt.status == 1 && misspelt.out.is_empty() && misspelt.messages.contains("did you mean `restitution`")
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
    assert!(
        outcome.status == 1 && outcome.messages.starts_with("a.ron:3:16: "),
        "{}",
        outcome.messages
    );
}

#[test]
fn render_writes_a_picture_that_overlays_change() {
    let folder = samples();
    let [plain, overlaid] = ["", " --overlay colliders --overlay lifetime"].map(|more| {
        succeed(
            folder.path(),
            &format!("render presets/scenes/basics.ron --out a.png --steps 60 --width 320 --height 200{more}"),
        );
        image::open(folder.path().join("a.png")).unwrap().into_rgba8()
    });
    assert_eq!(plain.dimensions(), (320, 200));
    assert!(
        plain
            .pixels()
            .zip(overlaid.pixels())
            .filter(|(one, other)| one != other)
            .count()
            > 500
    );
}

#[test]
fn inspect_lists_and_poses_a_model() {
    let folder = samples();
    let listed = &lines(&succeed(folder.path(), "inspect assets/mannequin.glb --json"))[0];
    assert!(listed["clips"][1]["name"] == "Walk" && listed["warnings"] == serde_json::json!([]));
    let pose = |time: f32| {
        lines(&succeed(
            folder.path(),
            &format!("inspect assets/mannequin.glb --clip 1 --time {time} --json"),
        ))
        .remove(0)
    };
    assert!((1.6..1.9).contains(&pose(0.0)["skinned_bounds"][1][1].as_f64().unwrap()));
    assert_ne!(pose(0.0)["nodes"], pose(0.3)["nodes"]);
    assert!(
        call(folder.path(), "inspect assets/mannequin.glb --clip 999")
            .messages
            .contains("there is no clip 999")
    );
}

#[test]
fn solving_finds_what_mechanics_says_and_check_guards_it() {
    let folder = tempfile::tempdir().unwrap();
    let scene = r#"Scene(version: 1, materials: {"m": (restitution: 0.5, kinetic_friction: 0.5)}, bodies: {
        "floor": (kind: Static, shape: Box(size: (99.0, 1.0, 99.0)), material: "m", position: (0.0, -0.5, 0.0)),
        "ball": (shape: Sphere(radius: 0.5), material: "m", position: (0.0, 2.5, 9.0)),
        "puck": (shape: Box(size: (1.0, 0.2, 1.0)), material: "m", position: (0.0, 0.1, 0.0), velocity: (9.0, 0.0, 0.0)),
    }, targets: {
        "lively": (metric: "bodies.ball.rebound_height", value: 1.28),
    })"#;
    std::fs::write(folder.path().join("s.ron"), scene).unwrap();
    for (vary, target, value) in [
        ("materials.m.restitution", "bodies.ball.rebound_height=1.28", 0.8),
        ("bodies.ball.position.y", "bodies.ball.rebound_height=2", 8.5),
        (
            "bodies.puck.velocity.x",
            "bodies.puck.distance_to_rest<=6",
            (9.81_f64 * 6.0).sqrt(),
        ),
    ] {
        let found = &lines(&succeed(
            folder.path(),
            &format!("solve s.ron --vary {vary} --target {target} --json"),
        ))[0];
        assert!(
            (found["values"][vary].as_f64().unwrap() / value - 1.0).abs() < 0.01,
            "{found}"
        );
    }
    for (line, message) in [
        (
            "solve s.ron --vary materials.m.restitution --target bodies.ball.rebound_height=9",
            "cannot be reached. The nearest",
        ),
        (
            "solve s.ron --vary materials.m.restitushun --target bodies.ball.rebound_height=1",
            "`restitution`",
        ),
        (
            "solve s.ron --vary materials.m.restitution --target bodies.bal.rebound_height=1",
            "`ball`",
        ),
        ("check s.ron", "s.ron:6:"),
        ("check s.ron", "should be 1.28 m, but is 0.50 m"),
        ("run s.ron --record s.ron", "is not a take"),
    ] {
        let Outcome { status, messages, .. } = call(folder.path(), line);
        assert!(status == 1 && messages.contains(message), "{line}: {messages}");
    }
    std::fs::write(
        folder.path().join("s.ron"),
        scene.replace("restitution: 0.5", "restitution: 0.8"),
    )
    .unwrap();
    succeed(folder.path(), "check s.ron");
}

#[test]
fn a_take_runs_for_its_length_and_says_when_it_is_under_other_values() {
    let (folder, run) = (
        samples(),
        "run presets/scenes/playground.ron --every 1000 --json --take",
    );
    let same = call(
        folder.path(),
        &format!("{run} presets/takes/playground.ron --record again.ron"),
    );
    assert_eq!((&*same.messages, &lines(&same.out)[1]["tick"]), ("", &750.into()));
    assert!(
        ["\"jump\"", "\"land\"", "\"knocked\""]
            .iter()
            .all(|it| same.out.contains(it))
    );
    assert_eq!(succeed(folder.path(), &format!("{run} again.ron")), same.out);
    let other = call(
        folder.path(),
        &format!("{run} again.ron --set characters.mannequin.controller.top_speed=5"),
    );
    assert!(other.status == 0 && other.messages.contains("other presets") && other.messages.contains("by tick 50"));
}
