//! Not losing work: to another program, to a crash, or to a save that fails.

use std::fs::read_to_string;
use std::path::Path;
use std::sync::Arc;

use eframe::egui::{Key, RawInput, ViewportCommand, ViewportEvent, ViewportId};
use feelwright_runtime::Command;
use serde_json::json;

use super::assertions::assert_contains;
use super::designer::Designer;
use super::move_path;
use crate::document::Project;
use crate::io::{paths, source};
use crate::ui::Action;

const SCENE: &str = "presets/scenes/basics.ron";
const WOOD: &str = "presets/materials/wood.ron";

fn wood_density(designer: &Designer) -> f32 {
    designer.value("materials.wood.density")
}

/// Edits a file as another program would.
fn replace_in(file: &Path, old: &str, new: &str) {
    let text = read_to_string(file).unwrap();
    assert_contains(&text, old);

    // The file is replaced in one move. Half of it would be a problem too, and not the one that a test waits for.
    let draft = file.with_extension("draft");
    std::fs::write(&draft, text.replace(old, new)).unwrap();
    move_path(&draft, file);
}

#[test]
fn presets_and_models_are_reloaded_and_a_broken_one_stays_as_it_was() {
    let (mut designer, folder) = Designer::saved();
    let wood = folder.path().join(WOOD);
    let crate_mass = |designer: &Designer| designer.frame().body("crate 1").unwrap().blueprint.mass().round();

    replace_in(&wood, "500.0", "1000.0");
    designer
        .wait_until(|designer| crate_mass(designer) == 216.0)
        .assert_unedited();

    // Neither a syntax error nor a misspelt field reaches the run.
    for [good, bad] in [["1000.0,", "1000.0 7"], ["density", "densty"]] {
        replace_in(&wood, good, bad);
        designer.wait_until(|designer| designer.sees("Problems (1)"));
        designer.assert_sees("wood.ron has changed on disk and cannot be used");
        designer.click("Problems (1)").assert_sees("wood.ron:3:");
        assert_eq!(crate_mass(&designer), 216.0);

        replace_in(&wood, bad, good);
        designer.wait_until(|designer| designer.problems().is_empty());
    }

    // Nor does a model that is cut short.
    let model_file = folder.path().join(source::MANNEQUIN);
    let drawn_model = |designer: &Designer| Arc::as_ptr(designer.frame().characters().next().unwrap().model);
    let original = drawn_model(&designer);
    std::fs::write(&model_file, &feelwright_assets::MANNEQUIN[..999]).unwrap();
    designer.wait_until(|designer| designer.sees("last good version"));
    assert_eq!(drawn_model(&designer), original);

    std::fs::write(&model_file, feelwright_assets::MANNEQUIN).unwrap();
    designer.wait_until(|designer| drawn_model(designer) != original && designer.problems().is_empty());
}

#[test]
fn a_file_that_is_changed_on_both_sides_asks_which_to_keep() {
    const QUESTION: &str = "wood.ron has been changed here and by";
    let (mut designer, folder) = Designer::saved();
    let wood = folder.path().join(WOOD);

    designer.select("wood").enter("Density", "600");
    replace_in(&wood, "500.0", "700.0");
    designer
        .wait_until(|designer| designer.sees(QUESTION))
        .frames(3)
        .click("Take all theirs")
        .click("Merge");
    assert_eq!(wood_density(&designer), 700.0);
    assert_eq!(wood_density(designer.undo()), 600.0);

    // A save asks too, without waiting for the watcher.
    replace_in(&wood, "700.0", "800.0");
    designer.shortcut(Key::S).assert_sees(QUESTION);
    assert_contains(&read_to_string(&wood).unwrap(), "800.0");

    designer.click("Merge").shortcut(Key::S);
    assert_contains(&read_to_string(&wood).unwrap(), "600.0");
    designer.assert_unedited();
}

#[test]
fn unsaved_work_outlives_a_crash_and_a_lost_device_but_not_a_discard() {
    const OFFER: &str = "Recover unsaved work?";
    let home = tempfile::tempdir().unwrap();
    let (_, folder) = Designer::saved();
    let start_editor = || Designer::with_home(Project::starter().unwrap(), Some(home.path()));
    let recovery_files =
        || paths::files_under(home.path(), |file| file.parent().unwrap().ends_with("recovery"), 2).unwrap();

    // One project has a folder, and the other is only in memory.
    for project in [Project::open(&folder.path().join(SCENE)), Project::sample(SCENE)] {
        let mut first = Designer::with_home(project.unwrap(), Some(home.path()));
        first.select("wood").enter("Density", "640");
        first.select("rubber").click("Extract to a preset…").click("Extract");
        let edited = first.project().scene().clone();

        // While that editor runs, its recovery file and its lock are not offered to another.
        first.wait_until(|_| recovery_files().len() > 1);
        start_editor().assert_does_not_see(OFFER);
        first.device_loss().report("removed".to_owned());
        first.frames(2);

        // An editor that starts again opens the project that was open last, if that is on the disk.
        let on_disk = (!first.project().is_untitled()).then(|| folder.path().join(SCENE));
        assert_eq!(first.device_loss().project_file(), on_disk);
        drop(first);

        // Later leaves the work for the next editor.
        assert_eq!(
            start_editor().click("Later").project().scene().materials.get("wood"),
            None
        );
        let mut second = start_editor();
        second.click("Recover").assert_edited();
        assert_eq!(*second.project().scene(), edited);
        assert_eq!(wood_density(second.undo()), 500.0);

        second.redo().shortcut(Key::Q).click("Discard");
        drop(second);
        start_editor().assert_does_not_see(OFFER);
    }
}

#[test]
fn a_save_that_fails_says_so_and_keeps_the_file_and_the_edit() {
    let (mut designer, folder) = Designer::saved();
    let wood = folder.path().join(WOOD);
    let text_before = read_to_string(&wood).unwrap();
    let mut permissions = wood.metadata().unwrap().permissions();
    permissions.set_readonly(true);
    std::fs::set_permissions(&wood, permissions).unwrap();

    designer.select("wood").enter("Density", "600").shortcut(Key::S);

    designer.assert_sees("read-only");
    designer.assert_edited();
    assert_eq!(read_to_string(&wood).unwrap(), text_before);
}

#[test]
fn a_path_in_the_wrong_case_loads_and_saves_to_the_real_file() {
    let (_, folder) = Designer::saved();
    let scene = folder.path().join(SCENE);
    replace_in(&scene, "../materials/wood.ron", r"..\\Materials\\WOOD.ron");
    let mut designer = Designer::playing(Project::open(&scene).unwrap());
    let files_before = paths::presets_under(folder.path()).unwrap();

    designer.select("wood").enter("Density", "600").shortcut(Key::S);

    designer.assert_no_problems();
    assert_eq!(paths::presets_under(folder.path()).unwrap(), files_before);
    assert_contains(&read_to_string(folder.path().join(WOOD)).unwrap(), "600.0");
}

/// A scene with nothing to simulate but the density of its wood.
const WOOD_SCENE: &str = r#"Scene(version: 1, materials: {"wood": (density: 500.0)})"#;

#[test]
fn closing_a_minimised_window_shows_it_and_asks() {
    let (mut designer, _folder) = Designer::on_text(WOOD_SCENE);
    designer.select("wood").enter("Density", "600");

    // A hidden window gets no frames, and only its logic runs.
    let mut input = RawInput::default();
    let window = input.viewports.entry(ViewportId::ROOT).or_default();
    window.minimized = Some(true);
    window.events.push(ViewportEvent::Close);
    let ctx = designer.harness.ctx.clone();
    let mut frame = eframe::Frame::_new_kittest();
    let output = ctx.run_logic(&input, |ctx| {
        eframe::App::logic(designer.harness.state_mut(), ctx, &mut frame);
    });

    let commands = &output.viewport_commands[&ViewportId::ROOT];
    assert!(commands.contains(&ViewportCommand::CancelClose), "{commands:?}");
    assert!(commands.contains(&ViewportCommand::Minimized(false)), "{commands:?}");
    designer.frames(2).assert_sees("Save your changes?");
}

#[test]
fn a_recovered_file_is_reloaded() {
    let home = tempfile::tempdir().unwrap();
    let (_, folder) = Designer::on_text(WOOD_SCENE);
    let start_editor = || Designer::with_home(Project::open(folder.path()).unwrap(), Some(home.path()));
    start_editor().select("wood").enter("Density", "640");
    let mut designer = start_editor();
    designer.click("Recover").shortcut(Key::S);

    replace_in(&folder.path().join("scene.ron"), "640.0", "700.0");

    designer.wait_until(|designer| wood_density(designer) == 700.0);
}

/// Windows does not let a folder be renamed while one inside it is watched.
#[cfg(unix)]
#[test]
fn a_project_is_reloaded_after_its_folder_is_swapped() {
    let root = tempfile::tempdir().unwrap();
    let scene_in = |project: &str| root.path().join(project).join("scenes/scene.ron");
    for (project, density) in [("project", "500.0"), ("next", "700.0")] {
        std::fs::create_dir_all(scene_in(project).parent().unwrap()).unwrap();
        std::fs::write(scene_in(project), WOOD_SCENE.replace("500.0", density)).unwrap();
    }
    let mut designer = Designer::playing(Project::open(&scene_in("project")).unwrap());

    // A first reload shows that the watch has begun.
    replace_in(&scene_in("project"), "500.0", "600.0");
    designer.wait_until(|designer| wood_density(designer) == 600.0);

    move_path(&root.path().join("project"), &root.path().join("last"));
    move_path(&root.path().join("next"), &root.path().join("project"));
    designer.wait_until(|designer| wood_density(designer) == 700.0);

    replace_in(&scene_in("project"), "700.0", "800.0");
    designer.wait_until(|designer| wood_density(designer) == 800.0);
}

#[test]
fn a_model_is_reloaded_when_its_missing_image_appears() {
    let folder = tempfile::tempdir().unwrap();
    let model = json!({
        "asset": {"version": "2.0"},
        "nodes": [{"name": "root"}],
        "materials": [{"pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}}],
        "textures": [{"source": 0}],
        "images": [{"uri": "skin.png"}],
    });
    std::fs::write(folder.path().join("m.gltf"), model.to_string()).unwrap();
    let mut designer = Designer::paused(Project::open(&folder.path().join("m.gltf")).unwrap());
    let image_count = |designer: &Designer| designer.project().model("m").unwrap().images().len();
    assert_eq!(image_count(&designer), 0);

    image::RgbaImage::new(1, 1)
        .save(folder.path().join("skin.png"))
        .unwrap();

    designer.wait_until(|designer| image_count(designer) == 1);
}

#[test]
fn a_panic_of_the_simulation_is_shown_and_the_run_restarts_with_its_edits_and_commands() {
    let (mut designer, _folder) = Designer::on_text(r#"Scene(version: 1, materials: {"wood": ()}, bodies: {"a": ()})"#);
    designer.select("wood").enter("Density", "600").key(Key::ArrowRight);
    let removal = Command::Remove { body: "a".to_owned() };
    designer.harness.state_mut().request(Action::WorldCommand(removal));
    designer.frames(2).key(Key::ArrowRight);

    designer.harness.state_mut().panic_in_simulation();

    designer.frames(2).assert_sees("a test asked for it");
    assert_eq!(designer.click("Close").tick(), 0);
    assert_eq!(wood_density(&designer), 600.0);
    assert!(designer.has_body("a"), "the run did not start again");
    designer.key(Key::ArrowRight).key(Key::ArrowRight);
    assert!(!designer.has_body("a"), "the command was lost");
}
