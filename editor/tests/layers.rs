//! The editor's folders import each other one way only, as `src/lib.rs` lists them, and the features that only the
//! editor needs stay out of games.

use std::path::{Path, PathBuf};
use std::process::Command;

/// Each may import only those before it.
const LAYERS: [&str; 9] = [
    "util", "io", "document", "playback", "analysis", "cli", "ui", "panels", "shell",
];

/// The first layer that may use egui.
const FIRST_WITH_EGUI: &str = "ui";

fn source_files(folder: &Path) -> Vec<PathBuf> {
    let mut files = Vec::new();
    for entry in std::fs::read_dir(folder).unwrap() {
        let path = entry.unwrap().path();
        if path.is_dir() {
            files.extend(source_files(&path));
        } else if path.extension().is_some_and(|extension| extension == "rs") {
            files.push(path);
        }
    }
    files
}

/// Each line of code in a layer that has one of some words in it, as `file: line`.
fn lines_mentioning(layer: &str, words: &[String]) -> Vec<String> {
    let mut found = Vec::new();
    for file in source_files(&Path::new(env!("CARGO_MANIFEST_DIR")).join("src").join(layer)) {
        let text = std::fs::read_to_string(&file).unwrap();
        let code = text.lines().filter(|line| !line.trim_start().starts_with("//"));
        for line in code.filter(|line| words.iter().any(|word| line.contains(word))) {
            found.push(format!("{}: {line}", file.display()));
        }
    }
    found
}

#[test]
fn no_layer_imports_a_later_one() {
    for (index, layer) in LAYERS.iter().enumerate() {
        let mut forbidden: Vec<_> = LAYERS[index + 1..]
            .iter()
            .map(|later| format!("crate::{later}"))
            .collect();

        // A group of imports at the crate's root would hide its members from this search.
        forbidden.push("crate::{".to_owned());

        assert_eq!(lines_mentioning(layer, &forbidden), [""; 0]);
    }
}

#[test]
fn the_layers_before_the_interface_know_nothing_of_egui() {
    let forbidden = ["egui", "eframe"].map(str::to_owned);

    for layer in LAYERS.iter().take_while(|layer| **layer != FIRST_WITH_EGUI) {
        assert_eq!(lines_mentioning(layer, &forbidden), [""; 0]);
    }
}

#[test]
fn a_game_inherits_no_feature_that_changes_its_own_results() {
    let arguments = "tree --offline --edges normal --prefix none --format {p}:{f} \
                     --package feelwright-runtime --package feelwright-render";

    let output = Command::new(env!("CARGO")).args(arguments.split(' ')).output().unwrap();

    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    let tree = String::from_utf8(output.stdout).unwrap();
    for (package, feature) in [("serde_json v1", "preserve_order"), ("glam v", "libm")] {
        let line = tree.lines().find(|line| line.starts_with(package)).unwrap();
        assert!(!line.contains(feature), "{line}");
    }
}
