//! Plays the presets and the takes in `version_1`, which never change, and checks that they still do what they did.

#[path = "../common/mod.rs"]
mod common;
mod game;
mod scene;

use std::path::Path;

use feelwright_runtime::params::Memory;
use feelwright_runtime::{Loader, PresetKind};

fn version_1_files() -> Memory {
    let mut files = Memory::default();
    files.insert("mannequin.glb", feelwright_assets::MANNEQUIN);
    files.insert("thud.wav", &include_bytes!("../../../assets/sounds/thud.wav")[..]);
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/version_1");
    for entry in folder.read_dir().unwrap().flatten() {
        files.insert(entry.file_name(), std::fs::read(entry.path()).unwrap());
    }
    files
}

#[test]
fn every_kind_of_preset_opens_with_no_problem() {
    for &kind in PresetKind::ALL.iter() {
        let name = kind.record().name;
        let mut loader = Loader::new(version_1_files());
        let preset = loader.open(format!("{}.ron", name.to_lowercase())).unwrap();

        assert_eq!(preset.kind, kind);
        assert_eq!(loader.check(&preset), Vec::new(), "in the {name}");
    }
}
