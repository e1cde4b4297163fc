//! Solving for targets, and checking them.

use crate::{BALL_AND_PUCK, assert_contains, folder_with, json_lines, refuse, succeed};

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
