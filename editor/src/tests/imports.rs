//! Bringing in files that need converting, and many clip files at once.

use std::fs;
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};

use eframe::egui::Key;
use feelwright_import::Origin;
use serde_json::{Value, json};

use super::designer::Designer;
use crate::document::Project;

const EMPTY_SCENE: &str = "Scene(version: 1)";

/// A BVH file that turns the mannequin's head, in a clip of so many seconds.
fn write_nod(file: &Path, seconds: u32) {
    let text = format!(
        "HIERARCHY\nROOT head {{ OFFSET 0 0 0 CHANNELS 1 Xrotation End Site {{ OFFSET 0 1 0 }} }}\n\
         MOTION\nFrames: 2\nFrame Time: {seconds}\n0\n30\n"
    );
    fs::create_dir_all(file.parent().unwrap()).unwrap();
    fs::write(file, text).unwrap();
}

/// Writes the mannequin as Mixamo would give it: with one of its clips, or with none. The file is named as a VRM, so
/// that it is converted.
fn write_mannequin(folder: &Path, name: &str, clip: Option<&str>) -> PathBuf {
    let glb = feelwright_assets::MANNEQUIN;
    let json_end = 20 + u32::from_le_bytes(glb[12..16].try_into().unwrap()) as usize;
    let mut root: Value = serde_json::from_slice(&glb[20..json_end]).unwrap();
    let clips = root["animations"].as_array_mut().unwrap();
    clips.retain(|each| each["name"] == json!(clip));

    let text = root.to_string();
    let file_length = (20 + text.len() + glb.len() - json_end) as u32;
    let lengths = [file_length, text.len() as u32].map(u32::to_le_bytes).concat();
    let file = folder.join(format!("{name}.VRM"));
    fs::write(
        &file,
        [&glb[..8], &lengths, b"JSON", text.as_bytes(), &glb[json_end..]].concat(),
    )
    .unwrap();
    file
}

fn clip_duration(designer: &Designer, clip: &str) -> Option<f32> {
    let character = designer.project().scene().characters.names().next()?;
    let library = designer.project().clip_library(character)?;
    Some(library.rig.clips().get(clip)?.duration())
}

#[test]
fn a_model_and_its_clip_files_dropped_together_make_one_character_that_runs() {
    let art = tempfile::tempdir().unwrap();
    let files = [("Running", Some("Run")), ("英雄 1", None), ("Idle", Some("Idle"))];
    let files = files.map(|(name, clip)| write_mannequin(art.path(), name, clip));
    let (mut designer, folder) = Designer::on_text(EMPTY_SCENE);

    designer.drop_files(&files);

    designer.assert_no_problems();
    let characters = &designer.project().scene().characters;
    assert_eq!(characters.names().collect::<Vec<_>>(), ["英雄 1"]);
    let graph = &characters.get("英雄 1").unwrap().graph;
    assert_eq!(
        graph.clip_files.get("Running").unwrap().file.0,
        folder.path().join("models/Running.glb")
    );
    let nodes: Vec<_> = graph.states.get("Locomotion").unwrap().nodes.names().collect();
    assert_eq!(nodes, ["Idle", "Running", "By speed"]);
}

#[test]
fn clip_files_that_come_later_join_the_starter_graph_and_leave_an_edited_one_alone() {
    let art = tempfile::tempdir().unwrap();
    let write = |name, clip| write_mannequin(art.path(), name, clip);
    let (mut designer, _folder) = Designer::on_text(EMPTY_SCENE);
    let hero = |designer: &Designer| designer.project().scene().characters.get("Hero").unwrap().clone();
    designer.drop_file(&write("Hero", None));

    designer.drop_file(&write("Idle", Some("Idle")));
    designer.drop_file(&write("Walking", Some("Walk")));

    designer.assert_no_problems();
    assert_eq!(hero(&designer).graph.start, "Locomotion");
    assert!(
        hero(&designer)
            .controller
            .bindings
            .iter()
            .any(|binding| binding.parameter == "speed")
    );

    designer.click("State Fall").key(Key::Delete);
    let states = hero(&designer).graph.states;
    designer.drop_file(&write("Jump", Some("Jump")));

    assert_eq!(hero(&designer).graph.states, states);
    assert!(clip_duration(&designer, "Jump").is_some());
}

#[test]
fn a_folder_of_clip_files_is_chosen_at_once_and_files_of_one_name_are_kept_apart() {
    let art = tempfile::tempdir().unwrap();
    write_nod(&art.path().join("Nod.bvh"), 1);
    write_nod(&art.path().join("Yes.BVH"), 2);
    let (mut designer, folder) = Designer::beside_mannequin(r#"Scene(characters: {"a": (model: "mannequin.glb")})"#);
    let theirs = folder.path().join("models/Nod.glb");
    fs::create_dir(theirs.parent().unwrap()).unwrap();
    fs::write(&theirs, "somebody else's").unwrap();

    designer
        .click("File")
        .click("Add clip files…")
        .enter("Path", art.path());

    assert_eq!(clip_duration(&designer, "Nod"), Some(1.0));
    assert_eq!(clip_duration(&designer, "Yes"), Some(2.0));
    assert_eq!(fs::read_to_string(theirs).unwrap(), "somebody else's");
}

#[test]
fn a_changed_source_is_imported_again_and_a_damaged_one_leaves_the_last_good_version() {
    let (mut designer, folder) = Designer::beside_mannequin(r#"Scene(characters: {"a": (model: "mannequin.glb")})"#);
    let source = folder.path().join("art/Nod.bvh");
    write_nod(&source, 1);
    designer.drop_file(&source).shortcut(Key::S);

    write_nod(&source, 2);
    designer.wait_until(|designer| clip_duration(designer, "Nod") == Some(2.0));

    fs::write(&source, "HIERARCHY\nROOT head {").unwrap();
    designer.wait_until(|designer| designer.problems().iter().any(|problem| problem.contains("cut short")));
    assert_eq!(clip_duration(&designer, "Nod"), Some(2.0));

    // A change is also found when it was made while the project was closed.
    drop(designer);
    write_nod(&source, 3);
    let mut designer = Designer::paused(Project::open(folder.path()).unwrap());
    designer.wait_until(|designer| clip_duration(designer, "Nod") == Some(3.0));
    designer.assert_no_problems();
}

#[test]
fn an_untitled_project_keeps_its_imports_in_memory_until_it_is_saved() {
    let art = tempfile::tempdir().unwrap();
    let folder = tempfile::tempdir().unwrap();
    let nod = art.path().join("Nod.bvh");
    write_nod(&nod, 1);
    let mut designer = Designer::paused(Project::open(&write_mannequin(art.path(), "Hero", None)).unwrap());
    designer.drop_file(&nod);
    write_nod(&nod, 2);
    designer.wait_until(|designer| clip_duration(designer, "Nod") == Some(2.0));
    assert_eq!(fs::read_dir(art.path()).unwrap().count(), 2);

    designer.shortcut(Key::S).enter("Path", folder.path());

    let saved = folder.path().join("models/Nod.glb");
    assert_eq!(Origin::read(&fs::read(&saved).unwrap(), &saved).unwrap().source(), nod);
    drop(designer);
    drop(art);
    let designer = Designer::paused(Project::open(folder.path()).unwrap());
    designer.assert_no_problems();
    assert_eq!(clip_duration(&designer, "Nod"), Some(2.0));
}

#[test]
fn a_cancelled_or_failed_import_writes_nothing() {
    let (mut designer, folder) = Designer::on_text(EMPTY_SCENE);
    let files = ["good.bvh", "bad.fbx"].map(|name| folder.path().join(name));
    write_nod(&files[0], 1);
    fs::write(&files[1], "Kaydara FBX Binary  \0").unwrap();

    let cancel_at_the_end = |_: &Path, share| {
        if share < 1.0 {
            ControlFlow::Continue(())
        } else {
            ControlFlow::Break(())
        }
    };
    let cancelled = designer.project().importer().import(&files[..1], &cancel_at_the_end);
    designer.drop_files(&files).assert_sees("bad.fbx: ");

    assert!(cancelled.is_err_and(|problem| problem.message.contains("cancelled")));
    assert!(!folder.path().join("models").exists());
}
