//! Presets through the asset server.

use std::sync::Arc;

use bevy::prelude::*;
use feelwright_bevy::prelude::*;
use feelwright_bevy::runtime::physics::Material;
use feelwright_bevy::runtime::{Take, physics};

use crate::game::{FLOOR, Game, RUNNER, assert_contains, assert_near};

const BALL: &str = r#"materials: {"rubber": (from: "stuff/rubber.ron")}, bodies: {"ball": (material: "rubber")}"#;

fn rubber(restitution: &str) -> String {
    format!("Material(\n    version: 1,\n    restitution: {restitution},\n)")
}

fn restitution(game: &Game) -> f32 {
    game.simulation().body("ball").unwrap().blueprint.material().restitution
}

fn error_of(game: &mut Game, file: &str) -> String {
    let _preset = game.load(file);
    game.wait_until(|game| !game.load_errors().is_empty());
    game.load_errors().remove(0)
}

#[test]
fn a_mistake_in_a_file_that_the_scene_uses_is_named_by_its_file_and_line() {
    let mut game = Game::new();
    game.write("scene.ron", format!("Scene(version: 1, {BALL})"));
    game.write("stuff/rubber.ron", rubber("7.0"));

    assert_contains(
        &error_of(&mut game, "scene.ron").replace('\\', "/"),
        "stuff/rubber.ron:3:",
    );
}

#[test]
fn a_file_that_is_missing_or_outside_the_assets_is_named() {
    for (model, cause) in [
        ("gone.glb", "there is no such file"),
        ("../hero.glb", "outside the assets folder"),
    ] {
        let mut game = Game::new();
        game.write(
            "scene.ron",
            format!(r#"Scene(version: 1, characters: {{"hero": (model: "{model}")}})"#),
        );

        let error = error_of(&mut game, "scene.ron");

        assert_contains(&error, "scene.ron:1:");
        assert_contains(&error, cause);
    }
}

#[test]
fn a_scene_that_was_saved_as_utf_16_loads() {
    let mut game = Game::new();
    let text = "\u{feff}Scene(\r\n    version: 1,\r\n    tick_rate: 30,\r\n)";
    game.write(
        "关卡 1.ron",
        text.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>(),
    );

    game.start("关卡 1.ron").frame(0.0);

    assert_near(
        game.world().resource::<Time<Fixed>>().timestep().as_secs_f32(),
        1.0 / 30.0,
        1e-6,
    );
}

#[test]
fn a_preset_of_another_kind_is_read_as_its_own_type() {
    let mut game = Game::new();
    let handle = game.load("presets/materials/ice.ron");

    game.wait_until(|game| game.world().resource::<Assets<Preset>>().contains(&handle));

    let preset = game.world().resource::<Assets<Preset>>().get(&handle).unwrap();
    assert!(preset.get::<Material>().unwrap().kinetic_friction < physics::Material::default().kinetic_friction);
    assert!(preset.get::<Take>().is_none() && preset.settings().is_none());
}

#[test]
fn saving_a_material_changes_the_running_world_and_parses_no_model_again() {
    let mut game = Game::headless(true, ());
    game.write("stuff/rubber.ron", rubber("0.5"));
    game.play(&format!(r#"{BALL}, characters: {{"hero": ({RUNNER})}}"#))
        .ticks(30);
    let ball = game.entities().body("ball").unwrap();
    let height = game.simulation().body("ball").unwrap().status.pose.position[1];
    let model = game.simulation().character("hero").unwrap().model.clone();

    game.write("stuff/rubber.ron", rubber("0.9"));
    game.wait_until(|game| restitution(game) == 0.9);

    assert_eq!(game.simulation().tick(), 30);
    assert_eq!(game.simulation().body("ball").unwrap().status.pose.position[1], height);
    assert_eq!(game.entities().body("ball"), Some(ball));
    assert!(Arc::ptr_eq(game.simulation().character("hero").unwrap().model, &model));
}

#[test]
fn a_file_that_is_broken_and_then_mended_leaves_the_world_running() {
    let mut game = Game::headless(true, ());
    game.write("stuff/rubber.ron", rubber("0.5"));
    game.play(BALL);

    game.write("stuff/rubber.ron", rubber("0,9 ("));
    game.wait_until(|game| !game.load_errors().is_empty()).ticks(5);
    assert_contains(&game.load_errors()[0], "rubber.ron:");
    assert_eq!(restitution(&game), 0.5);

    game.write("stuff/rubber.ron", rubber("0.9"));
    game.wait_until(|game| restitution(game) == 0.9);
    assert_eq!(game.simulation().tick(), 5);
}

#[test]
fn a_scene_that_never_loaded_starts_once_the_file_that_it_lacked_is_there() {
    let mut game = Game::headless(true, ());
    game.write("stuff/other.ron", "");
    game.write("scene.ron", format!("Scene(version: 1, {BALL})"));
    let scene = game.load("scene.ron");
    game.insert_resource(ActiveScene(scene));
    game.wait_until(|game| !game.load_errors().is_empty());

    game.write("stuff/rubber.ron", rubber("0.7"));

    game.wait_until(|game| game.world().contains_resource::<Simulation>());
    assert_eq!(restitution(&game), 0.7);
}

#[test]
fn another_active_scene_takes_the_place_of_the_first_and_the_player_comes_along() {
    let mut game = Game::new();
    let hero = game.spawn(Character::named("hero"));
    game.play(&format!(r#"bodies: {{{FLOOR}}}, characters: {{"hero": ({RUNNER})}}"#))
        .ticks(5);
    let floor = game.entities().body("floor").unwrap();

    let next = format!(r#"Scene(version: 1, characters: {{"hero": ({RUNNER}, position: (7.0, 0.0, 0.0))}})"#);
    game.write("next.ron", next);
    game.start("next.ron").wait_until(|game| game.simulation().tick() == 0);

    assert!(!game.exists(floor), "the first level's floor is still there");
    assert_eq!(game.entities().character("hero"), Some(hero));
    assert_eq!(game.position(hero).x, 7.0);

    game.world_mut().remove_resource::<ActiveScene>();
    game.ticks(2);
    assert!(!game.world().contains_resource::<Simulation>());
    assert!(game.world().get::<CharacterStatus>(hero).is_none());
}
