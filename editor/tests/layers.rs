//! The editor's folders import each other one way only, as `src/lib.rs` lists them.

use std::path::{Path, PathBuf};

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
        } else {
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
