//! Hiding meshes by a setting, a command and a rule.

use feelwright_runtime::commands::{Raise, SetVisible, SpawnCharacter};
use feelwright_runtime::{CommandErrorKind, SaveGame, World};

use super::{doll, doll_files, doll_scene, files_of, hidden, problem_with, try_doll_scene};
use crate::common::{assert_mentions, step};
use crate::fixture::{assert_replays, order, refusal};

const SHEATHED: &str = r#"hidden_meshes: ["Sword"]"#;

const DRAW_RULE: &str = r#"rules: {"draw": (
    when: Raised(event: "draw", character: "doll"),
    then: [SetVisible(mesh: "Sword", visible: true), SetVisible(mesh: "Shield", visible: false)],
)}"#;

#[test]
fn commands_and_rules_hide_and_show_meshes_and_the_take_replays() {
    let settings = try_doll_scene(doll_files(), SHEATHED, DRAW_RULE).unwrap();
    let mut world = World::recording(&settings);
    assert_eq!(hidden(&world), ["Sword"]);

    step(&mut world, 3);
    order(&mut world, SetVisible::new("doll", "Teeth", false));
    assert_eq!(hidden(&world), ["Sword", "Teeth"]);
    let before_drawing = world.snapshot();

    let mut draw = Raise::new("draw");
    draw.character = "doll".to_owned();
    order(&mut world, draw);
    step(&mut world, 20);
    assert_eq!(hidden(&world), ["Shield", "Teeth"]);
    assert!(!world.character("doll").unwrap().is_hidden("Sword"));
    assert_replays(&world, &settings);

    world.restore(&before_drawing);
    assert_eq!(hidden(&world), ["Sword", "Teeth"]);
}

#[test]
fn only_a_change_from_the_settings_adds_to_the_hash() {
    let mut world = World::new(&doll_scene(SHEATHED));
    let untouched = World::new(&doll_scene("")).hash();
    assert_eq!(world.hash(), untouched);

    order(&mut world, SetVisible::new("doll", "Sword", true));
    assert_ne!(world.hash(), untouched);
    order(&mut world, SetVisible::new("doll", "Sword", false));
    assert_eq!(world.hash(), untouched);
}

#[test]
fn each_copy_hides_its_own_meshes() {
    let mut world = World::new(&doll_scene(SHEATHED));
    order(&mut world, SpawnCharacter::new("twin", "doll", [3.0, 0.0, 0.0], 0.0));

    order(&mut world, SetVisible::new("twin", "Sword", true));

    assert_eq!(world.character("twin").unwrap().hidden().count(), 0);
    assert_eq!(hidden(&world), ["Sword"]);
}

#[test]
fn a_save_game_keeps_what_is_hidden_and_reports_a_mesh_that_is_gone() {
    let settings = doll_scene(SHEATHED);
    let mut world = World::new(&settings);
    order(&mut world, SetVisible::new("doll", "Sword", true));
    order(&mut world, SetVisible::new("doll", "Shield", false));
    let save = SaveGame::parse(&world.save().text().unwrap()).unwrap();

    let (loaded, misfits) = World::from_save(&settings, &save).unwrap();
    assert_eq!(misfits, []);
    assert_eq!(hidden(&loaded), ["Shield"]);

    let mut patched = doll();
    patched["nodes"][5]["name"] = "Buckler".into();
    let patched = try_doll_scene(files_of(&patched, &patched), SHEATHED, "").unwrap();
    let (loaded, misfits) = World::from_save(&patched, &save).unwrap();
    assert_mentions(format!("{misfits:?}"), "`Shield`");
    assert_eq!(hidden(&loaded), [""; 0]);
}

#[test]
fn a_hot_reload_keeps_a_command_and_applies_the_edit() {
    let mut world = World::new(&doll_scene(""));
    order(&mut world, SetVisible::new("doll", "Shield", false));
    order(&mut world, SetVisible::new("doll", "Sword", false));

    world.apply(&doll_scene(r#"hidden_meshes: ["Sword", "Teeth"]"#));

    assert_eq!(hidden(&world), ["Shield", "Sword", "Teeth"]);
}

#[test]
fn a_wrong_name_is_refused_with_the_likely_one() {
    assert_mentions(problem_with(r#"hidden_meshes: ["Swrod"]"#), "did you mean `Sword`");

    let rule = DRAW_RULE.replace("Shield", "Sheild");
    let problems = try_doll_scene(doll_files(), "", &rule).unwrap_err();
    assert_mentions(problems, "did you mean `Shield`");

    let mut world = World::new(&doll_scene(""));
    let (kind, message) = refusal(&mut world, SetVisible::new("doll", "sword", false));
    assert_eq!(kind, CommandErrorKind::NotFound);
    assert_mentions(message, "did you mean `Sword`");
}
