//! Saving, opening, extracting and exporting.

use std::fs::read_to_string;

use eframe::egui::Key;
use feelwright_runtime::particles::Emitter;
use feelwright_runtime::physics::Material;
use feelwright_runtime::{Loader, PresetKind, Settings, animation::Graph};

use super::designer::{Designer, hash};

const SCENE: &str = "presets/scenes/basics.ron";

/// The sample, saved in a folder.
pub fn saved() -> (Designer, tempfile::TempDir) {
    let (mut designer, folder) = (Designer::new(), tempfile::tempdir().unwrap());
    designer.shortcut(Key::S).enter("Path", folder.path());
    (designer, folder)
}

#[test]
fn edits_across_files_are_undone_redone_saved_and_reopened() {
    let (mut designer, folder) = saved();
    let files = ["materials/wood", "effects/fire", "graphs/locomotion", "scenes/basics"];
    let texts = || files.map(|file| read_to_string(folder.path().join(format!("presets/{file}.ron"))).unwrap());
    let before = texts();
    designer
        .select("wood")
        .enter("Density", "321")
        .select("flames")
        .enter("Rate", "77");
    designer
        .select("Graph")
        .click("Transition Stop")
        .enter("Duration", "0.9")
        .select("ball")
        .enter("Position y", "3.5");
    let edited = designer.project().scene().clone();
    (0..4).for_each(|_| _ = designer.shortcut(Key::Z));
    assert!(!designer.project().is_edited());
    (0..4).for_each(|_| _ = designer.shortcut(Key::Y));
    assert!(designer.shortcut(Key::S).sees("Saved 4 files"));
    for (before, after) in before.iter().zip(texts()) {
        let differing = before
            .lines()
            .zip(after.lines())
            .filter(|(before, after)| before != after)
            .count();
        assert_eq!(
            (differing, after.lines().count()),
            (1, before.lines().count()),
            "{after}"
        );
    }
    designer.click("File").click("Open a sample ⏵").click("Explosion");
    assert_ne!(*designer.project().scene(), edited);
    assert_eq!(
        *designer
            .shortcut(Key::O)
            .enter("Path", folder.path().join(SCENE))
            .project()
            .scene(),
        edited
    );
    assert!(
        designer
            .shortcut(Key::O)
            .enter("Path", folder.path())
            .project()
            .file()
            .ends_with(feelwright_presets::PLAYGROUND)
    );
}

#[test]
fn a_material_an_emitter_and_a_graph_are_extracted_opened_alone_and_exported() {
    let (mut designer, folder) = saved();
    let (out, before) = (folder.path().join("out"), hash(designer.project().settings()));
    designer
        .key(Key::Home)
        .click("File")
        .click("Add a character…")
        .enter("Path", folder.path().join("assets/mannequin.glb"));
    designer
        .click("Edit graph")
        .click("Extract to a preset…")
        .enter("File name", "moves");
    for name in ["rubber", "embers"] {
        designer.select(name).click("Extract to a preset…").click("Extract");
    }
    designer
        .shortcut(Key::S)
        .select("mannequin 2")
        .click("Edit graph")
        .click("Open moves.ron");
    assert_eq!(
        (designer.project().kind(), designer.animator().state()),
        (PresetKind::Graph, Some("Locomotion"))
    );
    designer
        .key(Key::Space)
        .shortcut(Key::E)
        .enter("Path", &out)
        .click("Back to basics.ron")
        .key(Key::Space);
    designer.select("mannequin 2").key(Key::Delete);
    assert_eq!(
        hash(designer.project().settings()),
        before,
        "extracting changes nothing that runs"
    );

    designer
        .select("rubber")
        .click("Open rubber.ron")
        .key(Key::Space)
        .enter("Static friction", "0.25");
    assert!(designer.project().kind() == PresetKind::Material && !designer.sees("Outline crate 1"));
    designer
        .shortcut(Key::E)
        .enter("Path", &out)
        .click("Back to basics.ron")
        .key(Key::Space);
    assert_eq!(designer.value::<f32>("materials.rubber.static_friction"), 0.25);
    designer
        .select("embers")
        .click("Export this preset…")
        .enter("Path", &out);

    let mut loader = Loader::new(feelwright_params::Disk);
    assert_eq!(
        loader.load::<Material>(out.join("rubber.ron")),
        Ok(designer.value("materials.rubber"))
    );
    assert_eq!(
        loader.load::<Emitter>(out.join("embers.ron")),
        Ok(designer.value("effects.fire.emitters.embers"))
    );
    assert!(
        loader
            .load::<Graph>(out.join("moves.ron"))
            .unwrap()
            .preview_model
            .0
            .is_file()
    );
    designer
        .shortcut(Key::O)
        .enter("Path", out.join("embers.ron"))
        .click("Discard")
        .frames(20);
    assert!(designer.project().kind() == PresetKind::Emitter && !designer.frame().sprites().is_empty());
}

#[test]
fn an_exported_scene_runs_as_the_editor_does() {
    let (mut designer, folder) = (Designer::new(), tempfile::tempdir().unwrap());
    designer
        .select("rubber")
        .enter("Density", "900")
        .click("File")
        .click("Export…")
        .enter("Path", folder.path());
    assert!(designer.sees("Exported 6 files"));
    assert_eq!(
        hash(&Settings::load(folder.path().join("basics.ron")).unwrap()),
        hash(designer.project().settings())
    );
}

#[test]
fn an_unfinished_graph_saves_and_reopens_but_is_not_exported() {
    let (mut designer, folder) = saved();
    designer
        .click("Transition Stop")
        .click("Remove conditions 1")
        .shortcut(Key::S);
    let unfinished = designer.project().scene().clone();
    designer
        .shortcut(Key::O)
        .enter("Path", folder.path().join(SCENE))
        .key(Key::Space);
    assert!(*designer.project().scene() == unfinished && designer.problems().len() == 1);
    let listed = designer
        .texts()
        .into_iter()
        .find(|text| text.starts_with("locomotion.ron:"))
        .unwrap();
    assert_eq!(designer.click(&listed).selection().name(), "Stop");
    assert!(
        designer
            .shortcut(Key::E)
            .enter("Path", folder.path().join("out"))
            .sees("Nothing can be exported")
    );
    assert!(!folder.path().join("out").exists());
}

#[test]
fn a_bad_file_is_explained_and_the_open_document_stays() {
    let (mut designer, folder) = (Designer::new(), tempfile::tempdir().unwrap());
    let scene = designer
        .select("rubber")
        .enter("Density", "900")
        .project()
        .scene()
        .clone();
    std::fs::write(
        folder.path().join("cut.ron"),
        "Scene(\n    version: 1,\n    bodies: {\"a\": (]",
    )
    .unwrap();
    std::fs::write(folder.path().join("cut.glb"), &feelwright_assets::MANNEQUIN[..5000]).unwrap();
    for (file, message) in [
        ("cut.ron", "cut.ron:3:20: "),
        ("cut.glb", "cut.glb: "),
        ("gone.ron", "gone.ron: "),
    ] {
        assert!(
            designer.drop_file(&folder.path().join(file)).sees(message),
            "{:#?}",
            designer.texts()
        );
        assert_eq!(*designer.click("Close").project().scene(), scene);
    }
}

#[test]
fn leaving_unsaved_edits_asks_first() {
    let (mut designer, folder) = saved();
    designer.select("rubber").enter("Density", "900");
    assert!(designer.shortcut(Key::Q).sees("Save your changes?") && designer.click("Cancel").project().is_edited());
    designer.drop_file(&folder.path().join(SCENE)).click("Save first");
    assert!(designer.value::<f32>("materials.rubber.density") == 900.0 && !designer.project().is_edited());
}
