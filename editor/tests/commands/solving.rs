//! Solving for targets, and checking them.

use tempfile::TempDir;

use crate::{BALL_AND_PUCK, assert_contains, call, folder_with, json_lines, read, refuse, succeed, write};

const CONTROLLER: &str = "characters.hero.controller";

/// The editor's gap jump, with its press pinned to the ledge and its leniency measured.
fn gap_jump() -> TempDir {
    let notes = r#"end: 240,
        pins: [(tick: 100, character: "hero", anchor: Place(position: (7.8, 0.0, 0.0), on_ground: true))],
        leniency: {"gap": (tick: 100, character: "hero", outcome: LandsOn(body: "far"))},"#;
    let folder = folder_with(&include_str!("../../src/tests/gap_jump.ron").replace("end: 240,", notes));
    write(folder.path(), "mannequin.glb", feelwright_assets::MANNEQUIN);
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
            // The aim is 5% inside a limit.
            (9.81_f64 * 5.7).sqrt(),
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
fn several_parameters_are_solved_together_within_their_bounds() {
    // With the restitution held to 0.7, the ball must also start higher: 0.7² (y - 0.5) = 1.47.
    let folder = folder_with(BALL_AND_PUCK);
    let line = "solve s.ron --json --vary materials.m.restitution=0.7..0.7 --vary bodies.ball.position.y=..9 \
                --vary bodies.puck.velocity.x=1..20 \
                --target bodies.ball.rebound_height=1.47 --target bodies.puck.distance_to_rest>=8";
    let answer = &json_lines(&succeed(folder.path(), line))[0];

    assert_eq!(answer["values"]["materials.m.restitution"], 0.7);
    let height = answer["values"]["bodies.ball.position.y"].as_f64().unwrap();
    assert!((height - 3.5).abs() < 0.03, "the ball starts at {height}");
    let distance = answer["metrics"]["bodies.puck.distance_to_rest"].as_f64().unwrap();
    assert!((8.4..9.5).contains(&distance), "the puck slides {distance}");
}

#[test]
fn bounds_that_are_empty_or_malformed_or_too_tight_are_named() {
    let folder = folder_with(BALL_AND_PUCK);
    for (bounds, message) in [
        ("0.9..0.2", "no value that is at least 0.9 and at most 0.2"),
        ("0,2..0,9", "write its bounds like"),
        ("0.2..0.6", "The nearest: materials.m.restitution = 0.6"),
    ] {
        let line =
            format!("solve s.ron --vary materials.m.restitution={bounds} --target bodies.ball.rebound_height=1.28");
        refuse(folder.path(), &line, message);
    }
}

#[test]
fn a_window_is_solved_to_hold_at_three_tick_rates_and_says_what_it_leans_on() {
    let folder = gap_jump();
    let target = "--target characters.hero.leniency.gap>=14";
    let line = format!("solve s.ron --vary {CONTROLLER}.coyote_time {target} --tick-rates 30,120 --json");
    let answer = &json_lines(&succeed(folder.path(), &line))[0];
    assert_contains(&answer["leans_on"].to_string(), "It leans on coyote time: without that");

    // `check` measures the answer again, at each rate by itself.
    let coyote_time = &answer["values"][format!("{CONTROLLER}.coyote_time")];
    let scene = read(folder.path(), "s.ron");
    for (tick_rate, ticks) in [(30, 7), (60, 14), (120, 28)] {
        let fields = format!(
            r#"tick_rate: {tick_rate},
            targets: {{"window": (metric: "characters.hero.leniency.gap", goal: AtLeast, value: {ticks}, take: "leap")}},"#
        );
        let unsolved = scene.replace("version: 1,", &fields);
        write(folder.path(), "s.ron", &unsolved);
        refuse(folder.path(), "check s.ron", "should be at least");
        write(
            folder.path(),
            "s.ron",
            unsolved.replace("coyote_time: 0.0", &format!("coyote_time: {coyote_time}")),
        );
        succeed(folder.path(), "check s.ron");
    }
}

#[test]
fn the_parameters_that_matter_are_suggested_and_no_others() {
    let listing = succeed(
        gap_jump().path(),
        "solve s.ron --suggest --target characters.hero.jump_distance=4",
    );
    assert_contains(&listing, &format!("{CONTROLLER}.top_speed: 5 m/s"));
    assert_contains(&listing, &format!("{CONTROLLER}.time_to_apex"));
    assert!(!listing.contains("turn_rate"), "{listing}");
}

#[test]
fn run_follows_a_takes_pins_and_records_them_again() {
    let folder = gap_jump();
    let scene = read(folder.path(), "s.ron");
    let take = &scene[scene.find(r#""leap": "#).unwrap() + 8..scene.rfind("},").unwrap()];
    write(folder.path(), "t.ron", format!("Take{take}"));

    let line = format!("run s.ron --take t.ron --record again.ron --json --set {CONTROLLER}.top_speed=7.5");
    let ticks = json_lines(&succeed(folder.path(), &line));
    let jumps = ticks
        .iter()
        .find(|tick| tick["events"].to_string().contains(r#""jump""#));
    let x = jumps.unwrap()["characters"]["hero"]["position"][0].as_f64().unwrap();
    assert!((7.8..8.0).contains(&x), "it jumps at {x}");
    assert_contains(&read(folder.path(), "again.ron"), "anchor: Place(");
}

#[test]
fn a_mistyped_name_in_a_pin_or_a_leniency_is_named() {
    let folder = gap_jump();
    let scene = read(folder.path(), "s.ron").replace(r#"body: "far""#, r#"body: "farr""#);
    write(
        folder.path(),
        "s.ron",
        scene.replace("Place(position", r#"Place(body: "neer", position"#),
    );

    let warnings = call(folder.path(), "check s.ron").stderr;
    assert_contains(&warnings, "`near`");
    assert_contains(&warnings, "`far`");
    let line = format!("solve s.ron --vary {CONTROLLER}.coyote_time --target characters.hero.leniency.gap>=6");
    refuse(folder.path(), &line, "`farr`");
}
