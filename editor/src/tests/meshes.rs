//! Hiding meshes, placing props and setting morph weights in the interface, and the height of a model.

use std::path::Path;

use eframe::egui::vec2;
use feelwright_runtime::animation::PoseScratch;
use feelwright_runtime::meshes::Prop;
use feelwright_runtime::{Command, RuleAction};
use tempfile::TempDir;

use super::assertions::{assert_above, changed_pixels};
use super::designer::Designer;
use crate::document::{Change, Edit, Project};
use crate::io::export;

const TORCH: &str = "characters.doll.props.torch";

/// A scene whose doll carries a torch, which a rule and a take both hide.
const WITH_TORCH: &str = r#"Scene(
    version: 1,
    characters: {"doll": (
        model: "doll.gltf",
        hidden_meshes: ["Hat"],
        props: {"torch": (model: "torch.gltf", bone: "Body")},
        morphs: {"grin": (target: "smile")},
    )},
    rules: {"douse": (when: Raised(event: "rain"), then: [SetVisible(mesh: "torch"), SetVisible(mesh: "Body")])},
    takes: {"take": (tick_rate: 60, end: 9, commands: [(tick: 1, command: SetVisible(character: "doll", mesh: "torch"))])},
)"#;

const BARE: &str = r#"Scene(version: 1, characters: {"doll": (model: "doll.gltf", scale: 1.5)})"#;

/// Writes a model of two triangles, each 1 m tall and with one morph target. The second stands on the first.
fn write_model(folder: &Path, name: &str, [lower, upper, target]: [&str; 3]) {
    let corners = [0.0_f32, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 1.0, 0.0];
    let json = serde_json::json!({
        "asset": {"version": "2.0"},
        "nodes": [{"name": lower, "mesh": 0}, {"name": upper, "mesh": 0, "translation": [0, 1, 0]}],
        "meshes": [{
            "primitives": [{"attributes": {"POSITION": 0}, "targets": [{"POSITION": 0}]}],
            "extras": {"targetNames": [target]},
        }],
        "accessors": [{"bufferView": 0, "count": 3, "type": "VEC3", "componentType": 5126}],
        "bufferViews": [{"buffer": 0, "byteLength": 36}],
        "buffers": [{"uri": format!("{name}.bin"), "byteLength": 36}],
    });
    std::fs::write(
        folder.join(format!("{name}.bin")),
        corners.map(f32::to_le_bytes).as_flattened(),
    )
    .unwrap();
    std::fs::write(folder.join(format!("{name}.gltf")), json.to_string()).unwrap();
}

fn project_folder(scene: &str) -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("scene.ron"), scene).unwrap();
    write_model(folder.path(), "doll", ["Body", "Hat", "smile"]);
    write_model(folder.path(), "torch", ["Handle", "Flame", "flicker"]);
    folder
}

fn designer_on(scene: &str) -> (Designer, TempDir) {
    let folder = project_folder(scene);
    let mut designer = Designer::paused(Project::open(folder.path()).unwrap());
    designer.select("doll");
    (designer, folder)
}

#[test]
fn the_checklist_hides_a_mesh_and_the_height_follows() {
    let (mut designer, _folder) = designer_on(BARE);
    designer.assert_sees("3.00");

    designer.scroll_to("Show Hat").click("Show Hat");

    assert_eq!(designer.value::<Vec<String>>("characters.doll.hidden_meshes"), ["Hat"]);
    assert!(designer.frame().character("doll").unwrap().is_hidden("Hat"));
    designer.assert_sees("1.50");

    designer.click("Show Hat");
    assert!(!designer.frame().character("doll").unwrap().is_hidden("Hat"));
}

#[test]
fn the_viewport_draws_a_figure_beside_the_character_on_request() {
    let (mut designer, _folder) = designer_on(BARE);
    let without = designer.picture();

    let with = designer.click("Beside a 1.8 m figure").picture();

    assert_above(changed_pixels(&without, &with), 300);
}

#[test]
fn a_new_prop_asks_for_its_model_while_the_scene_runs_on() {
    let (mut designer, _folder) = designer_on(BARE);

    designer.scroll_to("Add prop").click("Add prop").click("On Hat");

    assert_eq!(designer.value::<Prop>("characters.doll.props.prop").bone, "Hat");
    let problems = designer.problems().join("; ");
    assert!(problems.contains("The prop is left out"), "{problems}");
}

#[test]
fn handles_move_turn_and_scale_a_prop() {
    let (mut designer, _folder) = designer_on(WITH_TORCH);
    designer.scroll_to("torch").click("torch");

    designer.drag_by("Move the selection: y", vec2(0.0, -60.0));
    let [x, y, z] = designer.value::<Prop>(TORCH).offset;
    assert_above(y, 0.1);
    assert_eq!([x, z], [0.0; 2]);

    designer
        .click("Rotate things")
        .drag_by("Rotate the selection: y", vec2(60.0, 0.0));
    assert_above(designer.value::<Prop>(TORCH).rotation[1].abs(), 10.0);
    assert_eq!(designer.value::<Prop>(TORCH).offset, [x, y, z]);

    designer
        .click("Scale things")
        .drag_by("Scale the selection: all", vec2(60.0, 0.0));
    assert_above(designer.value::<Prop>(TORCH).scale, 1.2);
    designer.assert_no_problems();
}

#[test]
fn a_morph_is_added_for_a_target_and_its_weight_is_set() {
    let (mut designer, _folder) = designer_on(BARE);

    designer.scroll_to("Add morph").click("Add morph");
    designer.enter("Weight", "0.4");

    let doll = designer.frame().character("doll").unwrap();
    assert_eq!(doll.morph_weights(1.0, &mut PoseScratch::default()), [0.4; 2]);
    designer.assert_sees("In Hat");
    designer.assert_no_problems();
}

#[test]
fn a_saved_prop_is_reloaded() {
    let (mut designer, folder) = designer_on(WITH_TORCH);

    write_model(folder.path(), "torch", ["Handle", "Ember", "flicker"]);

    designer.wait_until(|designer| {
        let prop = designer.frame().character("doll").unwrap().props().next();
        prop.is_some_and(|prop| prop.model.mesh_names() == ["Handle", "Ember"])
    });
}

#[test]
fn rules_and_takes_follow_a_renamed_prop() {
    let folder = project_folder(WITH_TORCH);
    let mut project = Project::open(folder.path()).unwrap();

    let rename = Edit::Rename(TORCH.parse().unwrap(), "lamp".to_owned());
    project.apply(Change::new("Rename", rename)).unwrap();

    let action = &project.scene().rules.get("douse").unwrap().then[0];
    assert!(
        matches!(action, RuleAction::SetVisible(set) if set.mesh == "lamp"),
        "{action:?}"
    );
    let command = &project.scene().takes.get("take").unwrap().commands[0].command;
    assert!(
        matches!(command, Command::SetVisible(set) if set.mesh == "lamp"),
        "{command:?}"
    );
}

#[test]
fn a_model_that_has_lost_its_meshes_and_targets_still_runs_and_can_be_mended() {
    let folder = project_folder(&WITH_TORCH.replace(r#", bone: "Body""#, ""));
    write_model(folder.path(), "doll", ["Torso", "Cap", "frown"]);
    let mut project = Project::open(folder.path()).unwrap();
    assert_eq!(project.break_count(), 3);
    assert_eq!(project.ready_mends().count(), 3);

    project.mend_all().unwrap();

    assert_eq!(project.problems().count(), 0);
    assert_eq!(project.scene().rules.get("douse").unwrap().then.len(), 1);
}

#[test]
fn an_export_has_the_files_of_a_prop() {
    let folder = project_folder(WITH_TORCH);
    let mut loader = feelwright_runtime::Loader::new(feelwright_params::Disk);
    let preset = loader.open(folder.path().join("scene.ron")).unwrap();

    let bundle = export::bundle(&mut loader, &preset).unwrap();

    let mut exported = feelwright_runtime::Loader::new(bundle.files);
    let preset = exported.open("scene.ron").unwrap();
    let world = feelwright_runtime::World::new(&exported.settings(&preset).unwrap());
    let prop = world.character("doll").unwrap().props().next().unwrap();
    assert_eq!(prop.model.mesh_names(), ["Handle", "Flame"]);
}
