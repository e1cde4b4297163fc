//! Saving, opening, extracting and exporting.

use std::fs::read_to_string;

use eframe::egui::Key;
use feelwright_params::Disk;
use feelwright_runtime::animation::Graph;
use feelwright_runtime::particles::Emitter;
use feelwright_runtime::physics::Material;
use feelwright_runtime::{Loader, PresetKind, Settings};

use super::assertions::{assert_above, assert_contains};
use super::designer::{Designer, hash_of_run};
use crate::io::paths;
use crate::io::table::Table;
use crate::ui::Action;

const SCENE: &str = "presets/scenes/basics.ron";

#[test]
fn edits_across_files_are_undone_redone_saved_and_reopened() {
    let (mut designer, folder) = Designer::saved();
    let files = ["materials/wood", "effects/fire", "graphs/locomotion", "scenes/basics"];
    let read_files = || files.map(|file| read_to_string(folder.path().join(format!("presets/{file}.ron"))).unwrap());
    let texts_before = read_files();

    // Make one edit in each file.
    designer.select("wood").enter("Density", "321");
    designer.select("flames").enter("Rate", "77");
    designer
        .select("Graph")
        .click("Transition Stop")
        .enter("Duration", "0.9");
    designer.select("ball").enter("Position y", "3.5");
    let edited = designer.project().scene().clone();

    designer.undo().undo().undo().undo().assert_unedited();
    designer.redo().redo().redo().redo();
    designer.shortcut(Key::S).assert_sees("Saved 4 files");

    // Saving changes only the edited line of each.
    for (before, after) in texts_before.iter().zip(read_files()) {
        let changed_lines = before
            .lines()
            .zip(after.lines())
            .filter(|(old, new)| old != new)
            .count();
        assert_eq!(changed_lines, 1, "{after}");
        assert_eq!(after.lines().count(), before.lines().count(), "{after}");
    }

    designer.click("File").click("Open a sample ⏵").click("Explosion");
    assert_ne!(*designer.project().scene(), edited);
    designer.shortcut(Key::O).enter("Path", folder.path().join(SCENE));
    assert_eq!(*designer.project().scene(), edited);

    // A folder opens on its main scene.
    designer.shortcut(Key::O).enter("Path", folder.path());
    let opened = designer.project().file();
    assert!(opened.ends_with(feelwright_presets::PLAYGROUND), "{opened:?}");
}

#[test]
fn a_material_an_emitter_and_a_graph_are_extracted_opened_alone_and_exported() {
    let (mut designer, folder) = Designer::saved();
    let out = folder.path().join("out");
    let hash_before = hash_of_run(designer.project().settings());

    // Extract a new character's graph, a material and an emitter.
    designer.key(Key::Home).click("File").click("Add a character…");
    designer.enter("Path", folder.path().join("assets/mannequin.glb"));
    designer
        .click("Edit graph")
        .click("Extract to a preset…")
        .enter("File name", "moves");
    for name in ["rubber", "embers"] {
        designer.select(name).click("Extract to a preset…").click("Extract");
    }

    // The graph plays by itself, and is exported from there.
    designer
        .shortcut(Key::S)
        .select("mannequin 2")
        .click("Edit graph")
        .click("Open moves.ron");
    assert_eq!(designer.project().kind(), PresetKind::Graph);
    assert_eq!(designer.animator().state(), Some("Locomotion"));
    designer.key(Key::Space).shortcut(Key::E).enter("Path", &out);
    designer.click("Back to basics.ron").key(Key::Space);

    designer.select("mannequin 2").key(Key::Delete);
    assert_eq!(
        hash_of_run(designer.project().settings()),
        hash_before,
        "extracting changes nothing that runs"
    );

    // An edit to the material by itself reaches the scene.
    designer
        .select("rubber")
        .click("Open rubber.ron")
        .key(Key::Space)
        .enter("Static friction", "0.25");
    assert_eq!(designer.project().kind(), PresetKind::Material);
    designer.assert_does_not_see("Outline crate 1");
    designer.shortcut(Key::E).enter("Path", &out);
    designer.click("Back to basics.ron").key(Key::Space);
    assert_eq!(designer.value::<f32>("materials.rubber.static_friction"), 0.25);
    designer
        .select("embers")
        .click("Export this preset…")
        .enter("Path", &out);

    // A game can load all three.
    let mut loader = Loader::new(Disk);
    assert_eq!(
        loader.load::<Material>(out.join("rubber.ron")),
        Ok(designer.value("materials.rubber"))
    );
    assert_eq!(
        loader.load::<Emitter>(out.join("embers.ron")),
        Ok(designer.value("effects.fire.emitters.embers"))
    );
    let preview_model = loader.load::<Graph>(out.join("moves.ron")).unwrap().preview_model.0;
    assert!(preview_model.is_file(), "{preview_model:?} was not exported");

    designer
        .shortcut(Key::O)
        .enter("Path", out.join("embers.ron"))
        .click("Discard")
        .frames(20);
    assert_eq!(designer.project().kind(), PresetKind::Emitter);
    assert_above(designer.frame().sprites().len(), 0);
}

#[test]
fn an_exported_scene_runs_as_the_editor_does() {
    let folder = tempfile::tempdir().unwrap();
    let mut designer = Designer::new();
    designer.select("rubber").enter("Density", "900");

    designer.click("File").click("Export…").enter("Path", folder.path());

    designer.assert_sees("Exported 6 files");
    let exported = Settings::load(folder.path().join("basics.ron")).unwrap();
    assert_eq!(hash_of_run(&exported), hash_of_run(designer.project().settings()));
}

#[test]
fn an_unfinished_graph_saves_and_reopens_but_is_not_exported() {
    let (mut designer, folder) = Designer::saved();
    designer
        .click("Transition Stop")
        .click("Remove conditions 1")
        .shortcut(Key::S);
    let unfinished = designer.project().scene().clone();

    designer
        .shortcut(Key::O)
        .enter("Path", folder.path().join(SCENE))
        .key(Key::Space);
    assert_eq!(*designer.project().scene(), unfinished);
    assert_eq!(designer.problems().len(), 1);

    // A click on the problem selects what it is about.
    let problem = designer.text_starting("locomotion.ron:");
    assert_eq!(designer.click(&problem).selection().name(), "Stop");

    let out = folder.path().join("out");
    designer
        .shortcut(Key::E)
        .enter("Path", &out)
        .assert_sees("Nothing can be exported");
    assert!(!out.exists(), "the export made its folder");
}

#[test]
fn a_bad_file_is_explained_and_the_open_document_stays() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(
        folder.path().join("cut.ron"),
        "Scene(\n    version: 1,\n    bodies: {\"a\": (]",
    )
    .unwrap();
    std::fs::write(folder.path().join("cut.glb"), &feelwright_assets::MANNEQUIN[..5000]).unwrap();
    let mut designer = Designer::new();
    designer.select("rubber").enter("Density", "900");
    let scene = designer.project().scene().clone();

    for (file, message) in [
        ("cut.ron", "cut.ron:3:20: "),
        ("cut.glb", "cut.glb: "),
        ("gone.ron", "gone.ron: "),
    ] {
        designer.drop_file(&folder.path().join(file)).assert_sees(message);
        designer.click("Close");
        assert_eq!(*designer.project().scene(), scene);
    }
}

#[test]
fn leaving_unsaved_edits_asks_first() {
    let (mut designer, folder) = Designer::saved();
    designer.select("rubber").enter("Density", "900");

    designer.shortcut(Key::Q).assert_sees("Save your changes?");
    designer.click("Cancel").assert_edited();

    designer.drop_file(&folder.path().join(SCENE)).click("Save first");
    assert_eq!(designer.value::<f32>("materials.rubber.density"), 900.0);
    designer.assert_unedited();
}

#[test]
fn an_export_asks_before_it_replaces_what_no_export_wrote() {
    const QUESTION: &str = "Replace files that no export wrote?";
    let (mut designer, folder) = Designer::on_text("Scene(version: 1)");
    let out = folder.path().join("out");
    std::fs::create_dir(&out).unwrap();
    std::fs::write(out.join("scene.ron"), "theirs").unwrap();

    designer.shortcut(Key::E).enter("Path", &out).assert_sees(QUESTION);
    designer.click("Cancel");
    assert_eq!(read_to_string(out.join("scene.ron")).unwrap(), "theirs");

    designer.shortcut(Key::E).enter("Path", &out).click("Replace");
    designer.frames(1).assert_sees("kept as scene.ron.bak");
    assert_eq!(read_to_string(out.join("scene.ron.bak")).unwrap(), "theirs");
    designer
        .shortcut(Key::E)
        .enter("Path", &out)
        .assert_does_not_see(QUESTION);
}

#[test]
fn extracted_presets_get_names_that_differ_on_every_system() {
    let (mut designer, folder) =
        Designer::on_text(r#"Scene(version: 1, materials: {"Ice": (), "ice": (), "aux": (), "tar": ()})"#);

    for name in ["Ice", "ice", "aux"] {
        designer.select(name).click("Extract to a preset…").click("Extract");
    }
    designer
        .select("tar")
        .click("Extract to a preset…")
        .enter("File name", "ICE");
    designer.assert_sees("already exists");
    designer
        .click("Close")
        .click("Extract to a preset…")
        .enter("File name", "x:y?");
    designer.shortcut(Key::S);

    let files = paths::presets_under(folder.path()).unwrap();
    let names: Vec<_> = files.iter().map(|file| paths::file_name(file)).collect();
    assert_eq!(names, ["Ice.ron", "aux_.ron", "ice 2.ron", "scene.ron", "x_y_.ron"]);
}

#[test]
fn a_table_sets_aside_a_file_that_it_did_not_write() {
    let (mut designer, folder) = Designer::on_text("Scene(version: 1)");
    let file = folder.path().join("plot.csv");
    std::fs::write(&file, "theirs").unwrap();

    for heading in ["first", "second"] {
        let table = Table {
            name: String::new(),
            headings: vec![heading.to_owned()],
            rows: Vec::new(),
        };
        designer.harness.state_mut().request(Action::ExportTable(table));
        designer.frames(2).enter("Path", &file);
    }

    assert_contains(&read_to_string(&file).unwrap(), "second");
    assert_eq!(read_to_string(folder.path().join("plot.csv.bak")).unwrap(), "theirs");
    assert!(
        !folder.path().join("plot.csv.2.bak").exists(),
        "its own table was set aside"
    );
}
