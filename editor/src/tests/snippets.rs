//! The loader snippet. Those beside this file are what it writes, and are compiled here.

use feelwright_runtime::animation::Parameter;
use feelwright_runtime::{Character, PresetKind, Scene};

use super::designer::Designer;
use crate::io::snippet::loader;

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
    assert!(
        designer
            .click("File")
            .click("Loader snippet…")
            .sees(include_str!("snippets/playground.rs"))
    );
    assert!(designer.click("Copy the code").sees("Copied the snippet"));
    assert_eq!(
        loader("fire.ron".as_ref(), PresetKind::Effect, &Scene::default()),
        include_str!("snippets/effect.rs")
    );
}

#[test]
fn a_name_stays_inside_its_string() {
    let (mut scene, mut character, name) = (Scene::default(), Character::default(), "a\");\nevil(); // {x} \\");
    character.graph.parameters.insert(name, Parameter::Bool { value: true });
    scene.characters.insert(name, character);
    let code = loader("a\".ron".as_ref(), PresetKind::Scene, &scene);
    assert_eq!(code.matches(r#""a\");\nevil(); // {x} \\".into()"#).count(), 2);
    assert!(code.contains(r#"load("export/a\".ron")"#) && !code.contains("\nevil"));
}
