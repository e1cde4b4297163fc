//! The game's camera, as `check`, `solve` and `render` use it.

use tempfile::TempDir;

use crate::{EMPTY_SCENE, folder_with, json_lines, refuse, succeed};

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
