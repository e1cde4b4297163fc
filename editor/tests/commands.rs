//! The commands, run as a script runs them.

use std::path::Path;
use std::process::{Command, Stdio};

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
    let files = presets.chain(feelwright_assets::SOUNDS.iter().copied());
    for (path, bytes) in files.chain([("assets/mannequin.glb", feelwright_assets::MANNEQUIN)]) {
        let file = folder.path().join(path);
        std::fs::create_dir_all(file.parent().unwrap()).unwrap();
        std::fs::write(file, bytes).unwrap();
    }
    folder
}

#[test]
fn any_model_that_can_be_inspected_starts_a_project() {
    // One triangle, from (1, 0, 0) to (0, 1, 0) to (0, 0, 1).
    let one = "%00%00%80%3F";
    let zeros = "%00".repeat(12);
    let mut model = json!({
        "asset": {"version": "2.0"},
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
        "accessors": [{"bufferView": 0, "count": 3, "type": "VEC3", "componentType": 5126}],
        "bufferViews": [{"buffer": 0, "byteLength": 36}],
        "buffers": [{"byteLength": 36, "uri": format!("data:,{one}{zeros}{one}{zeros}{one}")}],
    });
    let odd_nodes = [
        json!([]),
        json!([{"mesh": 0, "name": ""}]),
        json!([{"mesh": 0, "name": "n".repeat(10_000)}]),
        json!([{"mesh": 0, "scale": [0, 0, 0]}]),
        json!([{"mesh": 0, "scale": [1e6, 1, 1]}]),
        json!([{"mesh": 0, "scale": [1e30, 1e30, 1e30]}]),
    ];

    for nodes in odd_nodes {
        let folder = tempfile::tempdir().unwrap();
        model["nodes"] = nodes;
        std::fs::write(folder.path().join("odd.gltf"), model.to_string()).unwrap();

        succeed(folder.path(), "inspect odd.gltf");
        succeed(folder.path(), "new project --model odd.gltf");
        succeed(folder.path(), "run project/scene.ron --steps 2");
    }
}

/// A BVH file that turns the mannequin's head, in a clip of so many seconds.
fn nod(seconds: u32) -> String {
    format!(
        "HIERARCHY\nROOT head {{ OFFSET 0 0 0 CHANNELS 1 Xrotation End Site {{ OFFSET 0 1 0 }} }}\n\
         MOTION\nFrames: 2\nFrame Time: {seconds}\n0\n30\n"
    )
}

#[test]
fn import_replaces_only_its_own_output() {
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    std::fs::write(folder.join("点头.BVH"), nod(1)).unwrap();
    std::fs::write(folder.join("a.glb"), "theirs").unwrap();

    assert_contains(&call(folder, "import 点头.BVH --out a.glb").stderr, "a.glb.bak");
    std::fs::write(folder.join("点头.BVH"), nod(2)).unwrap();
    assert_eq!(call(folder, "import 点头.BVH --out a.glb").stderr, "");

    assert_contains(&succeed(folder, "inspect a.glb"), "点头, 2.00 s");
    assert_contains(&succeed(folder, "inspect 点头.BVH"), "点头, 2.00 s");
    assert_eq!(std::fs::read(folder.join("a.glb.bak")).unwrap(), b"theirs");
    refuse(folder, "import a.glb --out ./a.glb", "is the file being converted");
    refuse(folder, "import a.glb --out scene.ron", "must end in .glb");
    refuse(folder, "import gone.fbx --out b.glb", "gone.fbx: cannot be read");
}

#[test]
fn a_new_project_takes_clip_files_and_its_export_has_their_latest_versions() {
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    std::fs::write(folder.join("Nod.bvh"), nod(1)).unwrap();
    std::fs::write(folder.join("bad.bvh"), "HIERARCHY\nBOOT").unwrap();
    refuse(
        folder,
        "new project --clips Nod.bvh --clips bad.bvh",
        "bad.bvh:2:1: `BOOT`",
    );
    assert!(!folder.join("project").exists());
    succeed(folder, "new project --clips Nod.bvh");

    std::fs::write(folder.join("Nod.bvh"), nod(2)).unwrap();
    assert_contains(&call(folder, "check project").stderr, "Nod.glb is out of date");
    succeed(folder, "export project/scene.ron --out game");

    std::fs::remove_file(folder.join("Nod.bvh")).unwrap();
    for each in ["project", "game"] {
        assert_contains(
            &succeed(folder, &format!("inspect {each}/models/Nod.glb")),
            "Nod, 2.00 s",
        );
        succeed(folder, &format!("run {each}/scene.ron --steps 2"));
    }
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
    assert_contains(&faster.stderr, "by tick 60");
}

fn read(folder: &Path, file: &str) -> String {
    std::fs::read_to_string(folder.join(file)).unwrap()
}

fn write(folder: &Path, file: &str, contents: impl AsRef<[u8]>) {
    let file = folder.join(file);
    std::fs::create_dir_all(file.parent().unwrap()).unwrap();
    std::fs::write(file, contents).unwrap();
}

/// The names in a folder, hidden ones too, in order.
fn listing(folder: &Path) -> Vec<String> {
    let entries = std::fs::read_dir(folder).unwrap();
    let mut names: Vec<_> = entries
        .map(|entry| entry.unwrap().file_name().into_string().unwrap())
        .collect();
    names.sort();
    names
}

/// A pipe whose reader has gone.
fn closed_pipe() -> Stdio {
    let (_, writer) = std::io::pipe().unwrap();
    writer.into()
}

const EMPTY_SCENE: &str = "Scene(version: 1)";

#[test]
fn an_export_sets_aside_only_what_no_export_wrote() {
    const EXPORT: &str = "export s.ron --out out";
    let folder = folder_with(EMPTY_SCENE);
    let folder = folder.path();
    write(folder, "out/s.ron", "another project");

    assert_contains(&call(folder, EXPORT).stderr, "s.ron.bak");
    assert_eq!(read(folder, "out/s.ron.bak"), "another project");

    write(folder, "s.ron", BALL_AND_PUCK);
    assert_eq!(call(folder, EXPORT).stderr, "");
    assert_eq!(read(folder, "out/s.ron"), BALL_AND_PUCK);

    write(folder, "out/s.ron", "tuned since");
    assert_contains(&call(folder, EXPORT).stderr, "s.ron.2.bak");
    assert_eq!(read(folder, "out/s.ron.2.bak"), "tuned since");
}

#[test]
fn an_export_that_meets_a_read_only_file_changes_nothing() {
    const SCENE: &str = r#"Scene(version: 1, materials: {"m": (from: "z.ron")})"#;
    let folder = folder_with(SCENE);
    let folder = folder.path();
    write(folder, "z.ron", "Material(version: 1)");
    succeed(folder, "export s.ron --out out");
    let listing_before = listing(&folder.join("out"));

    let material = folder.join("out/z.ron");
    let mut permissions = material.metadata().unwrap().permissions();
    permissions.set_readonly(true);
    std::fs::set_permissions(material, permissions).unwrap();
    write(folder, "s.ron", format!("{SCENE} // edited"));
    write(folder, "z.ron", "Material(version: 1) // edited");
    refuse(folder, "export s.ron --out out", "read-only");

    assert_eq!(read(folder, "out/s.ron"), SCENE);
    assert_eq!(listing(&folder.join("out")), listing_before);
}

#[test]
fn export_and_new_copy_every_image_that_a_model_names_and_report_a_missing_one() {
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    let model = json!({
        "asset": {"version": "2.0"},
        "nodes": [{"name": "root"}],
        "images": [{"uri": "maps/bumpy%20skin.png"}, {"uri": "gone.png"}],
    });
    write(folder, "art/m.gltf", model.to_string());
    write(folder, "art/maps/bumpy skin.png", "bumps");

    for (line, made) in [
        ("new project --model art/m.gltf", "project"),
        ("export project/scene.ron --out out", "out"),
    ] {
        let outcome = call(folder, line);
        assert_eq!(outcome.status, 0, "{}", outcome.stderr);
        assert_contains(&outcome.stderr, "gone.png");
        assert_eq!(read(&folder.join(made), "models/m/maps/bumpy skin.png"), "bumps");
    }
}

#[test]
fn a_missing_sprite_is_reported_and_keeps_a_relative_path() {
    let folder = folder_with(r#"Emitter(version: 1, picture: Image(file: "gone.png"))"#);

    let outcome = call(folder.path(), "export s.ron --out out");

    assert_contains(&outcome.stderr, "gone.png");
    assert_contains(&read(folder.path(), "out/s.ron"), r#"file: "gone.png""#);
}

/// Other systems cannot hold the two sources.
#[cfg(target_os = "linux")]
#[test]
fn presets_that_differ_only_in_case_are_exported_apart() {
    let folder = folder_with(r#"Scene(version: 1, materials: {"a": (from: "Ice.ron"), "b": (from: "ice.ron")})"#);
    write(folder.path(), "Ice.ron", "Material(version: 1, restitution: 0.1)");
    write(folder.path(), "ice.ron", "Material(version: 1, restitution: 0.9)");

    succeed(folder.path(), "export s.ron --out out");

    assert_contains(&read(folder.path(), "out/Ice.ron"), "0.1");
    assert_contains(&read(folder.path(), "out/presets/ice.ron"), "0.9");
}

/// A take of `s.ron`, which removes the ball at tick 3.
const SHORT_TAKE: &str =
    r#"Take(version: 1, scene: "s.ron", end: 6, commands: [(tick: 3, command: Remove(body: "ball"))])"#;

#[test]
fn a_recording_keeps_the_old_take_if_it_would_lose_a_command_or_a_comment() {
    let commented = format!("{SHORT_TAKE} // the best one");
    let cases = [
        (SHORT_TAKE, "--steps 6", true),
        (SHORT_TAKE, "--take t.ron --steps 2", true),
        (&commented, "--take t.ron", true),
        (SHORT_TAKE, "--take t.ron", false),
    ];

    for (take, options, is_kept) in cases {
        let folder = folder_with(BALL_AND_PUCK);
        write(folder.path(), "t.ron", take);

        let outcome = call(folder.path(), &format!("run s.ron {options} --record t.ron"));

        assert_eq!(outcome.status, 0, "{}", outcome.stderr);
        assert_eq!(
            outcome.stderr.contains("t.ron.bak"),
            is_kept,
            "{options}: {}",
            outcome.stderr
        );
        let backup = std::fs::read_to_string(folder.path().join("t.ron.bak")).ok();
        assert_eq!(backup.as_deref(), is_kept.then_some(take));
    }
}

#[test]
fn a_recording_is_whole_although_nobody_reads_the_reports() {
    let folder = folder_with(BALL_AND_PUCK);
    let mut command = Command::new(env!("CARGO_BIN_EXE_feelwright"));
    command.args("run s.ron --json --steps 90 --record t.ron".split(' '));

    let status = command.current_dir(&folder).stdout(closed_pipe()).status().unwrap();

    assert_eq!(status.code(), Some(0));
    assert_contains(&read(folder.path(), "t.ron"), "end: 90");
}

#[test]
fn render_sets_aside_only_a_picture_that_it_did_not_write() {
    const RENDER: &str = "render s.ron --height 8 --out";
    let folder = folder_with(EMPTY_SCENE);
    let folder = folder.path();
    image::RgbaImage::new(4, 4).save(folder.join("a.png")).unwrap();
    let painted = std::fs::read(folder.join("a.png")).unwrap();

    assert_contains(&call(folder, &format!("{RENDER} a.png --width 8")).stderr, "a.png.bak");
    succeed(folder, &format!("{RENDER} a.png --width 9"));
    refuse(folder, &format!("{RENDER} s.ron"), "is not a picture");

    assert_eq!(listing(folder), ["a.png", "a.png.bak", "s.ron"]);
    assert_eq!(std::fs::read(folder.join("a.png.bak")).unwrap(), painted);
}

#[test]
fn a_closed_standard_error_changes_no_exit_status() {
    let folder = folder_with("Graph(version: 1)");
    write(folder.path(), "e.ron", EMPTY_SCENE);
    write(folder.path(), "t.ron", SHORT_TAKE);

    for (line, expected) in [("run gone.ron", 1), ("run e.ron --take t.ron", 0), ("run", 2)] {
        let mut command = Command::new(env!("CARGO_BIN_EXE_feelwright"));
        command.args(line.split(' ')).current_dir(&folder).stderr(closed_pipe());
        assert_eq!(command.output().unwrap().status.code(), Some(expected), "{line}");
    }
}

#[test]
fn a_take_runs_on_the_scene_that_it_names() {
    let folder = folder_with(BALL_AND_PUCK);
    let folder = folder.path();
    write(folder, "t.ron", SHORT_TAKE);

    assert_eq!(
        succeed(folder, "run t.ron --json"),
        succeed(folder, "run s.ron --take t.ron --json")
    );
    refuse(folder, "run t.ron --take t.ron", "name a scene");

    write(folder, "far/away/t.ron", SHORT_TAKE);
    refuse(folder, "run far/away/t.ron", "names no scene that is here");
}

#[test]
fn a_graph_alone_is_checked_on_its_preview_model_or_else_says_that_it_was_not() {
    let graph = |fields: &str| {
        format!(
            r#"Graph(version: 1, {fields} start: "a", states: {{"a": (output: "n", nodes: {{"n": (kind: Clip(clip: "Wlak"))}})}})"#
        )
    };
    let folder = samples();
    let folder = folder.path();

    write(folder, "g.ron", graph(""));
    let outcome = call(folder, "check g.ron");
    assert_eq!(outcome.status, 0, "{}", outcome.stderr);
    assert_contains(&outcome.stderr, "clips and bones were not checked");

    write(folder, "g.ron", graph(r#"preview_model: "assets/mannequin.glb","#));
    refuse(folder, "check g.ron", "did you mean `Walk`");
}

#[test]
fn run_reports_a_copy_with_its_events_and_on_request_its_joints() {
    let folder = tempfile::tempdir().unwrap();
    succeed(folder.path(), "new .");
    let commands = r#"[
        (command: SpawnCharacter(name: "copy", like: "mannequin", position: (5, 0, 0), facing: 90)),
        (command: Launch(character: "copy", velocity: (0, 8, 0))),
    ]"#;
    std::fs::write(
        folder.path().join("t.ron"),
        format!("Take(end: 1, commands: {commands})"),
    )
    .unwrap();

    let lines = json_lines(&succeed(folder.path(), "run scene.ron --take t.ron --json --joints"));

    let copy = &lines[1]["characters"]["copy"];
    assert_eq!(copy["like"], "mannequin");
    assert_eq!(copy["facing"], 90.0);
    assert!(copy["velocity"][1].as_f64().unwrap() > 7.0, "{copy}");
    let foot_x = copy["joints"]["foot_l"][0].as_f64().unwrap();
    assert!((foot_x - 5.0).abs() < 0.5, "the foot is at x = {foot_x}");
    let kinds: Vec<_> = lines[1]["events"]
        .as_array()
        .unwrap()
        .iter()
        .map(|event| &event["kind"])
        .collect();
    assert_eq!(kinds, ["character_added", "launched"]);
}

/// A hero who sets off along X at 4 m/s, beside a wall from X = 2 to X = 6, with a target for a metric. At the end
/// the player turns the camera, and the hero is teleported.
fn camera_scene(tick_rate: u32, camera: &str, target: &str) -> TempDir {
    let folder = folder_with(&format!(
        r#"Scene(version: 1, tick_rate: {tick_rate}, camera: (yaw: 0, pitch: 0, {camera}),
            bodies: {{
                "floor": (kind: Static, shape: Box(size: (99, 1, 99)), position: (0, -0.5, 0)),
                "wall": (kind: Static, shape: Box(size: (4, 4, 0.01)), position: (4, 2, 1)),
            }},
            characters: {{"hero": (model: "mannequin.glb", controller: (enabled: true, top_speed: 4, time_to_top: 0))}},
            takes: {{"run": (tick_rate: 30, end: 90, commands: [
                (tick: 15, command: Move(character: "hero", stick: (1, 0))),
                (tick: 84, command: OrbitCamera(yaw: 20)),
                (tick: 87, command: PlaceCharacter(character: "hero", position: (30, 0, 0))),
            ])}},
            targets: {{"it": (take: "run", {target})}},
        )"#
    ));
    std::fs::write(folder.path().join("mannequin.glb"), feelwright_assets::MANNEQUIN).unwrap();
    folder
}

#[test]
fn check_measures_the_camera_alike_at_three_tick_rates() {
    // A still camera with a square lens of 90° sees 7 m to each side, which the hero leaves 2.25 s into the 3 s.
    let still = "field_of_view: 90, aspect_ratio: 1, bounds: (enabled: true, min: (0, 1, 0), max: (0, 1, 0))";
    let cases = [
        (
            still,
            r#"metric: "camera.time_off_screen", value: 0.75, tolerance: 0.04"#,
        ),
        ("lag: 0", r#"metric: "camera.time_hidden", value: 1.0, tolerance: 0.04"#),
        // A lag turns a step in speed into an acceleration of the step over the lag, which then dies away.
        (
            "lag: 0.5",
            r#"metric: "camera.peak_acceleration", value: 7.55, tolerance: 0.1"#,
        ),
    ];
    for tick_rate in [30, 60, 120] {
        for (camera, target) in cases {
            succeed(camera_scene(tick_rate, camera, target).path(), "check s.ron");
        }
    }

    let missed = camera_scene(60, "", r#"metric: "camera.time_hidden", goal: AtMost, value: 0.1"#);
    refuse(
        missed.path(),
        "check s.ron",
        "`camera.time_hidden` should be at most 0.1 s",
    );
    let misspelt = camera_scene(60, "", r#"metric: "camera.time_hiden""#);
    refuse(misspelt.path(), "check s.ron", "`time_hidden`");
}

#[test]
fn solve_finds_the_lag_for_an_acceleration() {
    let folder = camera_scene(60, "", r#"metric: "camera.time_hidden""#);
    let output = succeed(
        folder.path(),
        "solve s.ron --vary camera.lag --target camera.peak_acceleration=7.5 --json",
    );

    let lag = json_lines(&output)[0]["values"]["camera.lag"].as_f64().unwrap();
    assert!((lag - 0.5).abs() < 0.02, "the lag is {lag}");
}

#[test]
fn render_draws_the_games_view() {
    const RENDER: &str = "render s.ron --out a.png --width 64 --height 64 --game-view";
    let picture_at = |distance: &str| {
        let folder = camera_scene(60, distance, r#"metric: "camera.time_hidden""#);
        succeed(folder.path(), RENDER);
        image::open(folder.path().join("a.png")).unwrap().into_rgba8()
    };

    assert!(picture_at("distance: 3") != picture_at("distance: 9"));
    refuse(folder_with(EMPTY_SCENE).path(), RENDER, "no character to follow");
}

#[test]
fn sounds_are_exported_reported_and_checked() {
    let folder = samples();
    let scene = r#"Scene(
        version: 1,
        bodies: {"floor": (kind: Static, shape: Box(size: (9, 1, 9))), "ball": (position: (0, 2, 0))},
        sounds: {"thud": (file: "../assets/sounds/thud.wav", pitch: (1.5, 1.5), volume: (0.5, 0.5))},
        rules: {"land": (when: Contact(body: "ball"), then: [PlaySound(sound: "thud"), Rumble(duration: 0.5)])},
    )"#;
    std::fs::write(folder.path().join("presets/drop.ron"), scene).unwrap();

    succeed(folder.path(), "export presets/drop.ron --out game");
    let lines = json_lines(&succeed(
        folder.path(),
        "run game/drop.ron --steps 60 --every 60 --json",
    ));

    let events = lines[1]["events"].as_array().unwrap();
    let first_of = |kind: &str| events.iter().find(|event| event["kind"] == kind).unwrap();
    let sound = first_of("sound");
    let exported = folder.path().join("game/sounds/thud.wav");
    assert_eq!(
        Path::new(sound["file"].as_str().unwrap()).file_name(),
        exported.file_name()
    );
    assert_eq!(sound["point"], first_of("contact_begin")["point"]);
    assert_eq!([&sound["pitch"], &sound["volume"]], [1.5, 0.5]);
    assert_eq!(first_of("rumble")["duration"], 0.5);
    assert_eq!(call(folder.path(), "check game").stderr, "");

    let bytes = std::fs::read(&exported).unwrap();
    std::fs::write(&exported, &bytes[..100]).unwrap();
    assert_contains(&call(folder.path(), "check game").stderr, "thud.wav cannot be decoded");
    std::fs::remove_file(&exported).unwrap();
    assert_contains(&call(folder.path(), "check game").stderr, "thud.wav cannot be read");
}
