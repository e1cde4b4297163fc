//! Simulating and recording with `run`.

use std::process::{Command, Stdio};

use crate::{
    BALL_AND_PUCK, EMPTY_SCENE, assert_contains, call, folder_with, json_lines, read, refuse, samples, succeed, write,
};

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

/// A pipe whose reader has gone.
fn closed_pipe() -> Stdio {
    let (_, writer) = std::io::pipe().unwrap();
    writer.into()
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

#[test]
fn a_run_takes_a_variants_values_and_then_those_of_set() {
    let variants = r#"variants: {
        "lively": (values: {"materials.m.restitution": "0.9"}),
        "old": (values: {"materials.gone.restitution": "0.9"}),
    }, targets: {"#;
    let folder = folder_with(&BALL_AND_PUCK.replace("targets: {", variants));
    let run = |options: &str| succeed(folder.path(), &format!("run s.ron --steps 70 --json{options}"));

    assert_eq!(run(" --variant lively"), run(" --set materials.m.restitution=0.9"));
    assert_ne!(run(" --variant lively"), run(""));
    assert_eq!(run(" --variant lively --set materials.m.restitution=0.5"), run(""));
    refuse(folder.path(), "run s.ron --variant livly", "did you mean `lively`");
    refuse(
        folder.path(),
        "run s.ron --variant old",
        "cannot set `materials.gone.restitution`",
    );
}
