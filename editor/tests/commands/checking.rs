//! What `check` finds.

use std::path::Path;

use crate::{assert_contains, call, json_lines, refuse, samples, succeed, write};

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
