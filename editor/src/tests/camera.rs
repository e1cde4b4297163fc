//! The game's camera in the editor: its view, its ghost, its zones and its preset.

use std::path::Path;

use eframe::egui::{Key, vec2};
use feelwright_render::Camera;
use feelwright_runtime::{CameraView, Command, PresetKind};
use glam::{Quat, Vec3};

use super::assertions::{assert_above, assert_below, assert_contains, assert_near, changed_pixels};
use super::designer::Designer;
use crate::document::Project;

fn game_camera(designer: &Designer) -> CameraView {
    let run = designer.simulation().shown();
    run.frame.camera(run.blend).unwrap()
}

/// How far the viewport's eye is from the game camera's.
fn distance_from_game_view(designer: &Designer) -> f32 {
    Vec3::from(designer.camera().eye()).distance(game_camera(designer).eye.into())
}

#[test]
fn a_drag_while_playing_turns_the_camera_and_the_stick_and_is_in_the_take() {
    let mut designer = Designer::playing(Project::starter().unwrap());
    let middle = designer.center("Scene view");
    designer
        .key(Key::P)
        .frames(5)
        .drag(middle, middle + vec2(200.0, 0.0))
        .frames(30);
    let yaw = game_camera(&designer).yaw;
    assert_below(yaw, -20.0);
    assert_below(distance_from_game_view(&designer), 1e-3);

    designer.key_down(Key::W).frames(30);
    let velocity = Vec3::from(designer.frame().characters().next().unwrap().velocity);
    assert_above(
        velocity
            .normalize()
            .dot(Quat::from_rotation_y(yaw.to_radians()) * Vec3::NEG_Z),
        0.999,
    );

    designer.key_up(Key::W).key(Key::Escape).frames(3);
    let mut commands = designer.simulation().take().unwrap().commands.iter();
    assert!(commands.any(|timed| matches!(timed.command, Command::OrbitCamera(_))));
    assert_near(game_camera(designer.frames(55)).yaw, yaw, 0.01);
}

#[test]
fn a_key_and_a_drag_free_the_view_without_leaving_the_take() {
    let mut designer = Designer::on("playground");
    assert_below(distance_from_game_view(&designer), 1e-3);

    // The free view has the game camera's frustum in it.
    let with_frustum = designer.key(Key::Num0).picture();
    assert_above(distance_from_game_view(&designer), 5.0);
    assert_above(
        changed_pixels(&with_frustum, &designer.toggle_overlay("Camera guides").picture()),
        500,
    );

    let middle = designer.choose("Choose the view", "Game view").center("Scene view");
    assert_below(distance_from_game_view(&designer), 1e-3);
    designer.drag(middle, middle + vec2(100.0, 0.0));
    assert_above(distance_from_game_view(&designer), 2.0);
    assert!(designer.simulation().take().is_some());
}

#[test]
fn an_edit_of_the_camera_pins_a_ghost_and_leaves_the_take_as_it_was_recorded() {
    let mut designer = Designer::on("playground");
    designer.scrub(0.2).select("Camera").enter("Distance", "12").frames(5);
    assert_eq!(game_camera(&designer).distance, 12.0);
    designer.assert_sees("8 → 12");
    designer.assert_sees("It plays exactly as it was recorded");

    // Flipping looks through the ghost's camera.
    assert_near(designer.key(Key::G).camera().distance, 8.0, 1e-4);

    designer.click("Metrics").frames(3);
    designer.assert_sees("The ghost's peak acceleration of camera is");
    designer.assert_sees("Its ghost");
}

#[test]
fn a_dead_zone_is_drawn_over_the_view() {
    let scene = r#"Scene(version: 1, camera: (dead_zone: (2, 1, 0)), characters: {"hero": (model: "mannequin.glb")})"#;
    let (mut designer, _folder) = Designer::beside_mannequin(scene);
    let guided = designer.choose("Choose the view", "Game view").picture();
    designer.assert_sees("Dead zone");

    assert_above(
        changed_pixels(&guided, &designer.toggle_overlay("Camera guides").picture()),
        500,
    );
    designer.assert_does_not_see("Dead zone");
}

/// Writes a camera preset into the project's folder, and adds it to the scene from the browser.
fn use_long_lens(designer: &mut Designer, folder: &Path) {
    std::fs::write(folder.join("long.ron"), "FollowCamera(version: 1, field_of_view: 20)").unwrap();
    designer
        .click("Project")
        .frames(3)
        .right_click("File long.ron")
        .click("Add to the scene");
    assert_eq!(designer.project().kind(), PresetKind::Scene);
}

#[test]
fn zones_stay_in_the_scene_when_the_camera_is_extracted_and_when_another_is_used() {
    let scene = r#"Scene(version: 1, camera: (distance: 5), characters: {"hero": (model: "mannequin.glb")})"#;
    let (mut designer, folder) = Designer::beside_mannequin(scene);
    let read = |file: &str| std::fs::read_to_string(folder.path().join(file)).unwrap();
    designer.click("Add camera zone").click("Wide view");
    assert_eq!(game_camera(&designer).distance, 10.0);

    designer
        .select("Camera")
        .click("Extract to a preset…")
        .click("Extract")
        .shortcut(Key::S);
    let extracted = read("camera.ron");
    assert!(
        extracted.contains("distance: 5") && !extracted.contains("wide"),
        "{extracted}"
    );

    designer.click("Open camera.ron");
    assert_eq!(designer.project().kind(), PresetKind::Camera);
    assert_eq!(game_camera(&designer).distance, 5.0);
    designer.assert_no_problems();

    use_long_lens(designer.click("Back to scene.ron"), folder.path());
    designer.shortcut(Key::S);
    assert_eq!(game_camera(&designer).field_of_view, 20.0);
    assert_eq!(game_camera(&designer).distance, 10.0);
    assert_eq!(read("camera.ron"), extracted);
}

#[test]
fn a_camera_preset_can_be_used_in_a_scene_that_says_nothing_of_its_camera() {
    let (mut designer, folder) = Designer::on_text("Scene(version: 1)");
    use_long_lens(&mut designer, folder.path());

    assert_eq!(designer.value::<f32>("camera.field_of_view"), 20.0);
}

/// The camera names the second of two characters, and has a zone around that one.
const TWO_PLAYERS: &str = r#"Scene(version: 1,
    camera: (distance: 5, character: "two", zones: {"nook": (position: (20, 1, 0), size: (2, 4, 2), field_of_view: 60)}),
    bodies: {"floor": (kind: Static, shape: Box(size: (99, 1, 99)), position: (0, -0.5, 0))},
    characters: {
        "one": (model: "mannequin.glb", controller: (enabled: true)),
        "two": (model: "mannequin.glb", controller: (enabled: true), position: (20, 0, 0)),
    },
)"#;

fn followed(designer: &Designer) -> String {
    let character = designer.frame().character_of(game_camera(designer).character);
    character.unwrap().name.to_owned()
}

#[test]
fn the_camera_goes_to_whoever_is_played_and_the_take_repeats_that() {
    let (mut designer, _folder) = Designer::beside_mannequin(TWO_PLAYERS);
    assert_eq!(followed(&designer), "two");

    designer.select("one").key(Key::P).frames(30);
    assert_eq!(followed(&designer), "one");
    assert_eq!(followed(designer.key(Key::Escape).frames(10)), "one");
}

#[test]
fn deleting_the_cameras_character_is_a_problem_that_leaves_its_framing_alone() {
    let (mut designer, _folder) = Designer::beside_mannequin(TWO_PLAYERS);
    designer.select("two").key(Key::Delete).frames(3);

    assert_contains(&designer.problems().concat(), "`two`");
    assert_eq!(game_camera(&designer).distance, 5.0);
}

#[test]
fn a_zone_is_moved_and_scaled_by_its_handles() {
    let (mut designer, _folder) = Designer::beside_mannequin(TWO_PLAYERS);
    designer.select("nook").key(Key::F).assert_sees("Camera zones");

    designer.key(Key::R).drag_by("Scale the selection: x", vec2(40.0, 0.0));
    assert_above(designer.value::<[f32; 3]>("camera.zones.nook.size")[0], 2.1);
    assert_eq!(game_camera(&designer).field_of_view, 60.0);

    designer.key(Key::W).drag_by("Move the selection: y", vec2(0.0, -120.0));
    assert_above(designer.value::<[f32; 3]>("camera.zones.nook.position")[1], 2.1);
    assert_eq!(game_camera(&designer).field_of_view, 36.0);
    designer.assert_no_problems();
}

#[test]
fn a_camera_of_the_first_release_shows_what_it_did() {
    for camera in ["distance: 9, height: 2", "distance: 9, side_view: true"] {
        let scene =
            format!(r#"Scene(version: 1, camera: ({camera}), characters: {{"hero": (model: "mannequin.glb")}})"#);
        let (designer, _folder) = Designer::beside_mannequin(&scene);
        let expected = Camera::following(&designer.project().scene().camera, [0.0; 3]);
        let shown = Camera::from(game_camera(&designer));

        assert_below(Vec3::from(shown.eye()).distance(expected.eye().into()), 1e-3);
        assert_below(Vec3::from(shown.target).distance(expected.target.into()), 1e-3);
        assert_eq!(shown.field_of_view, expected.field_of_view);
    }
}

#[test]
fn the_renderer_takes_a_rolled_view_from_any_pitch() {
    let (designer, _folder) =
        Designer::beside_mannequin(r#"Scene(version: 1, characters: {"hero": (model: "mannequin.glb")})"#);
    let mut view = game_camera(&designer);
    for pitch in [0.0_f32, 50.0, 89.999, 90.0, 93.0] {
        let rotation = Quat::from_euler(glam::EulerRot::YXZ, 1.0, -pitch.to_radians(), 0.2);
        view.rotation = rotation.to_array();

        let ahead_and_right = Vec3::from(view.eye) + rotation * Vec3::new(1.0, 0.0, -5.0);
        let [x, y] = Camera::from(view).project(ahead_and_right.into(), 1.0).unwrap();
        assert_near(x, 0.2 / 18.0_f32.to_radians().tan(), 1e-3);
        assert_near(y, 0.0, 1e-3);
    }
}
