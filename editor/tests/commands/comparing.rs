//! The table that `check` prints, and the comparisons that `render` draws.

use std::fs::File;
use std::path::Path;

use serde_json::{Value, json};

use crate::{assert_contains, call, folder_with, listing, read, refuse, succeed, write};

/// A take pushes a puck off at 4 m/s. It slides v² / 2μg: 1.63 m, or 8.15 m on ice.
const PUCK: &str = r#"Scene(version: 1, materials: {"m": (kinetic_friction: 0.5, static_friction: 0.5)}, bodies: {
        "floor": (kind: Static, shape: Box(size: (40, 1, 40)), material: "m", position: (0, -0.5, 0)),
        "puck": (shape: Box(size: (1, 0.2, 1)), material: "m", position: (0, 0.1, 0)),
    }, takes: {
        "push": (end: 300, commands: [(tick: 6, command: SetVelocity(body: "puck", velocity: (4, 0, 0)))]),
        "stale": (end: 24, commands: [(tick: 4, command: SetVelocity(body: "gone", velocity: (4, 0, 0)))]),
    }, targets: {
        "short": (metric: "bodies.puck.distance_to_rest", goal: AtMost, value: 2, take: "push"),
        "still": (metric: "bodies.puck.distance_to_rest", value: 0, duration: 1),
    }, tuning: (tick_rates: [30]), variants: {
        "icy": (values: {"materials.m.kinetic_friction": "0.1"}),
    })"#;

fn check_json(folder: &Path) -> Value {
    serde_json::from_str(&call(folder, "check s.ron --json").stdout).unwrap()
}

#[test]
fn check_prints_each_take_and_target_under_each_variant_and_rate() {
    let folder = folder_with(PUCK);

    let text = succeed(folder.path(), "check s.ron");
    let report = check_json(folder.path());

    for part in [
        "icy at 30 Hz",
        "pass 1.6",
        "fail 8.1",
        "1 refused command",
        "With no take",
    ] {
        assert_contains(&text, part);
    }
    assert!(text.ends_with("\nNo problems in 1 preset\n"), "{text}");

    assert_eq!(report["version"], 1);
    assert_eq!(report["passed"], true);
    let table = &report["tables"][0];
    assert_eq!(
        table["columns"][3],
        json!({"variant": "icy", "tick_rate": 30, "must_pass": false})
    );
    assert_eq!(table["rows"][2]["cells"][0]["refused_commands"], 1);
    assert_eq!(table["rows"][3]["take"], Value::Null);
    for (column, status, friction) in [(0, "pass", 0.5), (1, "pass", 0.5), (2, "fail", 0.1), (3, "fail", 0.1)] {
        let cell = &table["rows"][1]["cells"][column];
        assert_eq!(cell["status"], status);
        let error = cell["value"].as_f64().unwrap() - 16.0 / (2.0 * friction * 9.81);
        assert!(error.abs() < 0.1, "{cell}");
    }
}

#[test]
fn a_miss_under_a_variant_fails_check_only_if_the_variant_must_pass() {
    let folder = folder_with(&PUCK.replace(r#""icy": ("#, r#""icy": (must_pass: true, "#));

    let outcome = refuse(
        folder.path(),
        "check s.ron",
        "the target `short` is missed under the variant `icy`",
    );

    assert_contains(&outcome.stdout, "FAIL 8.1");
    assert_contains(&outcome.stderr, "1 problem in 1 preset");
    assert_eq!(check_json(folder.path())["problems"][0]["line"], 8);
}

#[test]
fn a_miss_at_a_chosen_rate_fails_check() {
    let folder = folder_with(PUCK);
    let at_own_rate = &check_json(folder.path())["tables"][0]["rows"][1]["cells"][0]["value"];

    let exact = format!("value: {at_own_rate}, tolerance: 0.0001");
    write(folder.path(), "s.ron", PUCK.replace("goal: AtMost, value: 2", &exact));

    refuse(folder.path(), "check s.ron", "but at 30 Hz is");
}

#[test]
fn a_variant_that_cannot_be_built_is_one_problem_with_its_place() {
    let folder = folder_with(&PUCK.replace("materials.m.", "materials.n."));

    let outcome = refuse(folder.path(), "check s.ron", "the variant `icy` cannot set");

    assert!(
        outcome.stderr.lines().any(|line| line.starts_with("s.ron:11:")),
        "{}",
        outcome.stderr
    );
    assert_contains(&outcome.stderr, "1 problem in 1 preset");
}

#[test]
fn a_take_that_would_play_for_days_is_skipped_with_a_warning() {
    let folder = folder_with(&PUCK.replace("end: 24", "end: 90000000"));

    let outcome = call(folder.path(), "check s.ron");

    assert_eq!(outcome.status, 0, "{}", outcome.stderr);
    assert_contains(&outcome.stderr, "the take `stale` was not played");
    assert_contains(&outcome.stdout, "pass 1.6");
}

#[test]
fn a_ghost_shows_where_the_other_values_put_the_body() {
    let folder = folder_with(PUCK);
    let folder = folder.path();
    write(
        folder,
        "t.ron",
        r#"Take(version: 1, end: 60, commands: [(tick: 0, command: SetVelocity(body: "puck", velocity: (4, 0, 0)))])"#,
    );

    // The legend is in the top half.
    let lower_half = |options: &str| {
        succeed(
            folder,
            &format!("render s.ron --take t.ron --steps 40 --width 320 --height 240 --out a.png{options}"),
        );
        let pixels = image::open(folder.join("a.png")).unwrap().into_rgba8().into_raw();
        pixels[pixels.len() / 2..].to_vec()
    };
    let by_variant = lower_half(" --ghost-variant icy");

    assert!(by_variant != lower_half(""), "the ghost changes nothing");
    assert!(
        by_variant == lower_half(" --ghost-set materials.m.kinetic_friction=0.1"),
        "the ghosts differ"
    );
    refuse(folder, "render s.ron --out a.png --ghost-variant ice", "`icy`");
    refuse(
        folder,
        "render s.ron --out a.png --ghost-set gravty=1",
        "--ghost-set gravty=1",
    );
}

#[test]
fn a_gif_lasts_from_mark_to_mark_and_replaces_only_its_own_kind() {
    const RENDER: &str = "render s.ron --ghost-variant icy --width 96 --height 64 --out";
    let folder = folder_with(&PUCK.replace("end: 300", "start: 12, end: 48"));
    let folder = folder.path();

    succeed(folder, &format!("{RENDER} a.gif"));
    succeed(folder, &format!("{RENDER} a.gif --variant icy"));

    let decoder = gif::DecodeOptions::new()
        .read_info(File::open(folder.join("a.gif")).unwrap())
        .unwrap();
    assert_eq!([decoder.width(), decoder.height()], [96, 64]);
    assert_eq!(decoder.into_iter().map(|frame| frame.unwrap().delay).sum::<u16>(), 60);
    assert_eq!(listing(folder), ["a.gif", "s.ron"]);

    // One that another program has changed is kept, and what is no picture is left alone.
    let mut changed = std::fs::read(folder.join("a.gif")).unwrap();
    changed[20] ^= 1;
    write(folder, "a.gif", changed);
    assert_contains(&call(folder, &format!("{RENDER} a.gif")).stderr, "a.gif.bak");
    write(folder, "notes.gif", "Notes");
    refuse(folder, &format!("{RENDER} notes.gif"), "is not a picture");
    assert_eq!(read(folder, "notes.gif"), "Notes");
}

#[test]
fn a_gif_that_is_too_long_too_large_or_of_nothing_is_refused() {
    let folder = folder_with(PUCK);
    let folder = folder.path();
    write(folder, "empty.ron", crate::EMPTY_SCENE);

    refuse(folder, "render s.ron --out a.gif --steps 1801", "at most 30 s");
    refuse(
        folder,
        "render s.ron --out a.gif --width 4000 --height 4000",
        "1920 × 1080",
    );
    refuse(folder, "render s.ron --out a.gif --steps 0", "at least one tick");
    refuse(folder, "render empty.ron --out a.gif", "has no take");

    assert_eq!(listing(folder), ["empty.ron", "s.ron"]);
}

#[test]
fn the_json_gives_a_count_no_unit_and_lists_unknown_names() {
    let scene = PUCK
        .replace(r#"distance_to_rest", value: 0"#, r#"rebound_height.count", value: 0"#)
        .replace(
            "end: 24,",
            r#"end: 24, pins: [(tick: 4, character: "nobody", anchor: Landing)],"#,
        );
    let folder = folder_with(&scene);

    let report = check_json(folder.path());

    let rows = &report["tables"][0]["rows"];
    assert_eq!([&rows[1]["unit"], &rows[3]["unit"]], ["m", ""]);
    assert_contains(&rows[2]["cells"][0]["unknown_names"].to_string(), "nobody");
}
