//! The commands, run as a script runs them.

mod camera;
mod checking;
mod comparing;
mod exporting;
mod projects;
mod rendering;
mod running;
mod solving;

use std::path::Path;
use std::process::Command;

use serde_json::Value;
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

const EMPTY_SCENE: &str = "Scene(version: 1)";
