//! Starting a character's controller and the camera from a ready one.

use eframe::egui::Key;
use feelwright_runtime::{Character, Controller, FollowCamera, Settings};

use super::designer::{Designer, hash_of_run};
use crate::document::{Project, ReadyController};
use crate::io::source;

/// A character of half the mannequin's size, and a camera that has a zone.
const SMALL_HERO: &str = r#"Scene(
    version: 1,
    camera: (zones: {"cave": (distance: Some(3.0))}),
    characters: {"hero": (
        model: "mannequin.glb",
        scale: 0.5,
        position: (0.0, 2.0, 0.0),
        controller: (radius: 0.15, height: 0.9, bindings: [(parameter: "speed", signal: Speed)]),
        graph: (parameters: {"speed": Float()}),
    )},
)"#;

fn start_from(designer: &mut Designer, ready: ReadyController) {
    designer.click("A ready controller…").click(ready.label());
}

#[test]
fn each_replaces_the_last_with_the_values_of_its_samples() {
    let mut designer = Designer::paused(Project::starter().unwrap());
    let own: Controller = designer.value("characters.mannequin.controller");
    designer.select("Controller");

    let files = ["precise_2d", "floaty_3d", "heavy_action", "top_down"];
    for (ready, file) in ReadyController::ALL.into_iter().zip(files) {
        start_from(&mut designer, ready);

        let mut controller = source::sample::<Character>(&format!("characters/{file}.ron")).controller;
        controller.bindings.clone_from(&own.bindings);
        let mut camera: FollowCamera = source::sample(&format!("cameras/{file}.ron"));
        camera.character = "mannequin".to_owned();
        designer.assert_no_problems();
        assert_eq!(
            designer.value::<Controller>("characters.mannequin.controller"),
            controller
        );
        assert_eq!(designer.project().scene().camera, camera);
    }
}

#[test]
fn one_undo_takes_back_the_controller_and_the_camera() {
    let mut designer = Designer::paused(Project::starter().unwrap());
    let before = designer.project().scene().clone();

    start_from(designer.select("Controller"), ReadyController::Precise2d);
    assert_eq!(designer.project().steps(), (vec!["Start mannequin from Precise 2D"], 1));
    designer.undo();

    assert_eq!(*designer.project().scene(), before);
}

#[test]
fn it_is_fitted_to_the_character_and_saved_with_the_scene() {
    let (mut designer, _folder) = Designer::beside_mannequin(SMALL_HERO);

    start_from(designer.select("hero").select("Controller"), ReadyController::Floaty3d);
    designer.shortcut(Key::S).assert_no_problems();

    let saved = Settings::load(designer.project().file()).unwrap();
    let controller = &saved.scene().characters.get("hero").unwrap().controller;
    assert_eq!([controller.radius, controller.height], [0.15, 0.9]);
    assert_eq!([controller.crouch.height, controller.ledge.hand_height], [0.6, 0.95]);
    assert_eq!(controller.jump_height, 2.3);
    assert_eq!(controller.bindings.len(), 1);
    assert_eq!(saved.scene().camera.height, 0.9);
    assert_eq!(saved.scene().camera.zones.names().collect::<Vec<_>>(), ["cave"]);
    assert_eq!(hash_of_run(&saved), hash_of_run(designer.project().settings()));
}
