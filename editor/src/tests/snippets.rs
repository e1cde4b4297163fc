//! The loader snippet. The files in `snippets` are what it writes, and they are compiled here. The Bevy
//! plugin's tests compile the one for Bevy.

use feelwright_runtime::animation::Parameter;
use feelwright_runtime::{Character, PresetKind, Scene};

use super::assertions::assert_contains;
use super::designer::Designer;
use crate::io::snippet::{bevy_game, loader};

#[allow(dead_code)]
mod effect {
    include!("snippets/effect.rs");
}

#[allow(dead_code)]
mod playground {
    include!("snippets/playground.rs");
}

#[test]
fn the_editor_offers_a_loader_with_the_names_of_the_scene() {
    let mut designer = Designer::on("playground");

    designer.click("File").click("Loader snippet…");

    designer.assert_sees(include_str!("snippets/playground.rs"));
    designer.click("Copy the code").assert_sees("Copied the snippet");
}

#[test]
fn the_editor_offers_a_bevy_game() {
    let mut designer = Designer::on("playground");

    designer.click("File").click("Bevy snippet…");

    designer.assert_sees(include_str!("../../../engines/bevy/tests/plugin/snippet.rs"));
}

#[test]
fn a_name_stays_inside_its_string_in_a_bevy_game() {
    let mut character = Character::default();
    character.controller.enabled = true;
    let mut scene = Scene::default();
    scene.characters.insert("a\");\nevil();", character);

    let code = bevy_game("level #2.ron".as_ref(), &scene);

    assert_contains(&code, r#"Character::named("a\");\nevil();")"#);
    assert_contains(&code, r#"load(std::path::Path::new("level #2.ron"))"#);
}

#[test]
fn another_preset_gets_a_loader_for_its_type() {
    let code = loader("fire.ron".as_ref(), PresetKind::Effect, &Scene::default());

    assert_eq!(code, include_str!("snippets/effect.rs"));
}

#[test]
fn a_name_stays_inside_its_string() {
    let name = "a\");\nevil(); // {x} \\";
    let mut character = Character::default();
    character.graph.parameters.insert(name, Parameter::Bool { value: true });
    let mut scene = Scene::default();
    scene.characters.insert(name, character);

    let code = loader("a\".ron".as_ref(), PresetKind::Scene, &scene);

    assert_eq!(code.matches(r#""a\");\nevil(); // {x} \\".into()"#).count(), 2);
    assert_contains(&code, r#"load("export/a\".ron")"#);
    assert!(!code.contains("\nevil"), "{code}");
}
