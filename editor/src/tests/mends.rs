//! A model that changes under a project: the scene plays on, and each break has a mend.

use std::path::{Path, PathBuf};

use eframe::egui::Key;
use feelwright_params::Span;
use feelwright_runtime::animation::{ClipEvent, Footfall, NodeKind};
use feelwright_runtime::{Event, Settings, World};
use serde_json::{Value, json};
use tempfile::TempDir;

use super::assertions::{assert_contains, assert_near};
use super::designer::{Designer, hash_of_run};
use super::move_path;
use crate::document::Project;

/// A character that names clips and bones in every way there is. `Cut` plays a part of the clip `Roll`.
const SCENE: &str = r#"Scene(
    version: 1,
    bodies: {"floor": (kind: Static, shape: Box(size: (20.0, 1.0, 20.0)), position: (0.0, -0.5, 0.0))},
    characters: {"hero": (
        model: "hero.glb",
        controller: (enabled: true, bindings: [(parameter: "speed", signal: Speed)]),
        ragdoll: (limbs: {"hips": (), "thigh_l": (), "thigh_r": ()}),
        graph: (
            parameters: {"speed": Float()},
            states: {
                "Move": (output: "walk", nodes: {"walk": (kind: Clip(clip: "Walk"))}),
                "Strike": (output: "attack", nodes: {"attack": (kind: Clip(clip: "Attack"))}),
            },
            masks: {"Upper": (branches: [(bone: "spine"), (bone: "thigh_l")])},
            clips: {
                // The stride.
                "Walk": (events: [(name: "step", time: 0.25)], feet: [(foot: Left, time: 0.0), (foot: Right, time: 0.525)]),
                "Attack": (events: [(name: "wind", time: 0.1), (name: "strike", time: 0.7)]),
                "Cut": (source: "Roll", trim: Some((0.8, 1.0)), root_motion: (z: true, bone: "root")),
            },
        ),
    )},
    crowds: {"walkers": (count: 2, character: "hero", clips: ["Walk", "Idle"])},
    effects: {"trail": (mount: Bone(character: "hero", bone: "hand_r"))},
    rules: {"dust": (when: Clip(character: "hero", event: "step", bones: ["foot_l", "foot_r"]))},
)"#;

const WALK_NODE: &str = "characters.hero.graph.states.Move.nodes.walk.kind";

/// The mannequin, as an artist might export it again.
struct Export(Value);

impl Export {
    fn new() -> Self {
        Self(serde_json::from_slice(Self::chunks().0).unwrap())
    }

    /// The mannequin's JSON, and all that follows it.
    fn chunks() -> (&'static [u8], &'static [u8]) {
        let glb = feelwright_assets::MANNEQUIN;
        let json_length = u32::from_le_bytes(glb[12..16].try_into().unwrap());
        glb[20..].split_at(json_length as usize)
    }

    fn list(&mut self, list: &str) -> &mut Vec<Value> {
        self.0[list].as_array_mut().unwrap()
    }

    fn named(&mut self, list: &str, name: &str) -> &mut Value {
        self.list(list).iter_mut().find(|item| item["name"] == name).unwrap()
    }

    fn rename_clip(mut self, old: &str, new: &str) -> Self {
        self.named("animations", old)["name"] = json!(new);
        self
    }

    fn remove_clip(mut self, name: &str) -> Self {
        self.list("animations").retain(|clip| clip["name"] != name);
        self
    }

    /// Gives a clip the keys of `Hit`, which lasts half a second.
    fn shorten_clip(mut self, name: &str) -> Self {
        let mut short = self.named("animations", "Hit").clone();
        short["name"] = json!(name);
        *self.named("animations", name) = short;
        self
    }

    fn rename_bones(mut self, rename: impl Fn(usize, &str) -> String) -> Self {
        for (index, node) in self.list("nodes").iter_mut().enumerate() {
            node["name"] = json!(rename(index, node["name"].as_str().unwrap()));
        }
        self
    }

    fn write(&self, file: &Path) {
        let mut json = self.0.to_string().into_bytes();
        json.resize(json.len().next_multiple_of(4), b' ');
        let (_, rest) = Self::chunks();

        let mut glb = b"glTF".to_vec();
        for number in [2, 20 + json.len() + rest.len(), json.len()] {
            glb.extend((number as u32).to_le_bytes());
        }

        // The file is replaced in one move. Half of it would be a problem too, and not the one that a test waits for.
        let draft = file.with_extension("draft");
        std::fs::write(&draft, [&glb[..], b"JSON", &json, rest].concat()).unwrap();
        move_path(&draft, file);
    }
}

/// A project's folder.
struct Folder(TempDir);

impl Folder {
    fn new(scene: &str, model: &Export) -> Self {
        let folder = Self(tempfile::tempdir().unwrap());
        std::fs::write(folder.file("scene.ron"), scene).unwrap();
        model.write(&folder.file("hero.glb"));
        folder
    }

    fn file(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn open(&self) -> Designer {
        Designer::paused(Project::open(&self.file("scene.ron")).unwrap())
    }

    fn scene_text(&self) -> String {
        std::fs::read_to_string(self.file("scene.ron")).unwrap()
    }
}

/// Opens the scene on a model that is already changed, and shows the problems.
fn opened_with(model: &Export) -> (Designer, Folder) {
    let folder = Folder::new(SCENE, model);
    let mut designer = folder.open();
    show_problems(&mut designer);
    (designer, folder)
}

/// Overwrites the model while the scene is open, and shows the problems.
fn reloaded_with(model: &Export) -> (Designer, Folder) {
    let folder = Folder::new(SCENE, &Export::new());
    let mut designer = folder.open();
    designer.assert_no_problems();

    model.write(&folder.file("hero.glb"));
    designer.wait_until(|designer| !designer.problems().is_empty());
    show_problems(&mut designer);
    (designer, folder)
}

fn show_problems(designer: &mut Designer) {
    let tab = designer.frames(2).text_starting("Problems (");
    designer.click(&tab);
}

#[track_caller]
fn assert_all_plays(designer: &Designer) {
    let running = designer.frame().settings().scene();
    assert!(designer.has_body("floor"), "the floor has gone");
    assert_eq!(running.characters.get("hero").unwrap().graph.states.len(), 2);
    assert_eq!(running.crowds.len(), 1, "the crowd has gone");
    assert_eq!(running.effects.len(), 1, "the effect has gone");
    assert_eq!(running.rules.len(), 1, "the rule has gone");
}

fn walk_clip(designer: &Designer) -> String {
    match designer.value(WALK_NODE) {
        NodeKind::Clip { clip, .. } => clip,
        other => panic!("the node is {other:?}"),
    }
}

/// The ticks at which clips pass events, in the first three seconds.
fn event_ticks(settings: &Settings) -> Vec<u64> {
    let mut world = World::new(settings);
    let mut ticks = Vec::new();
    for _ in 0..180 {
        world.step();
        if world.events().iter().any(|event| matches!(event, Event::Clip(_))) {
            ticks.push(world.tick());
        }
    }
    ticks
}

#[test]
fn a_renamed_clip_and_a_late_event_play_on_and_are_mended_one_click_each() {
    let model = Export::new().rename_clip("Walk", "Stroll").shorten_clip("Attack");
    let (mut designer, folder) = reloaded_with(&model);

    assert_all_plays(&designer);
    designer.assert_sees("has no clip `Walk`. `Stroll` plays in its place");
    designer.assert_unedited();
    assert_eq!(designer.problems().len(), 2);

    // Outside the editor, the project is still refused.
    let refusal = Settings::load(folder.file("scene.ron")).unwrap_err().to_string();
    assert_contains(&refusal, "there is no clip `Walk`");
    assert_contains(&refusal, "the event `strike` is at 0.7 s");

    designer.click("Relink Walk to Stroll");
    assert_eq!(walk_clip(&designer), "Stroll");
    assert_eq!(
        designer.value::<Vec<String>>("crowds.walkers.clips"),
        ["Stroll", "Idle"]
    );

    designer.click("Move strike to 0.5 s").assert_no_problems();
    let events: Vec<ClipEvent> = designer.value("characters.hero.graph.clips.Attack.events");
    assert_eq!([events[0].time, events[1].time], [0.1, 0.5]);
    assert_eq!(folder.scene_text(), SCENE);

    // Each mend is one step, and the guess outlives an undo.
    designer.undo().undo().assert_unedited();
    designer.assert_sees("Relink Walk to Stroll");

    designer.redo().redo().shortcut(Key::S);
    let expected = SCENE
        .replace(r#""Walk""#, r#""Stroll""#)
        .replace("time: 0.7", "time: 0.5");
    assert_eq!(folder.scene_text(), expected);
}

#[test]
fn a_project_that_is_opened_broken_runs_as_it_will_once_all_is_mended() {
    let model = Export::new()
        .shorten_clip("Walk")
        .shorten_clip("Roll")
        .rename_clip("Walk", "Armature|Walking")
        .rename_clip("Roll", "roll_01")
        .rename_bones(|_, name| format!("DEF-{}", name.replace("_l", ".L").replace("thigh", "upper_leg")));
    let (mut designer, folder) = opened_with(&model);
    assert_all_plays(&designer);
    let placeholder_hash = hash_of_run(designer.project().settings());

    designer.click("Mend all").assert_no_problems();

    assert_eq!(hash_of_run(designer.project().settings()), placeholder_hash);
    assert_eq!(designer.project().steps().0, ["Mend all"]);
    designer.undo().assert_unedited();
    designer.redo().shortcut(Key::S);
    Settings::load(folder.file("scene.ron")).unwrap();
    assert_contains(&folder.scene_text(), r#""DEF-upper_leg.L": ()"#);
}

#[test]
fn a_removed_clip_holds_the_rest_pose_with_its_events_until_another_is_chosen() {
    let whole = Folder::new(SCENE, &Export::new());
    let expected_ticks = event_ticks(&Settings::load(whole.file("scene.ron")).unwrap());
    assert_eq!(expected_ticks.len(), 3);

    let (mut designer, _folder) = reloaded_with(&Export::new().remove_clip("Walk").remove_clip("Roll"));

    assert_all_plays(&designer);
    designer.assert_sees("The rest pose plays in its place");
    assert_eq!(event_ticks(designer.project().settings()), expected_ticks);

    designer.click("Relink Walk to another").click("Backpedal");
    assert_eq!(walk_clip(&designer), "Backpedal");
    designer.click("Stop using Roll").assert_no_problems();
}

#[test]
fn a_renamed_clip_is_told_by_its_motion_from_others_that_are_as_long() {
    let folder = Folder::new(&SCENE.replace(r#""Walk""#, r#""StrafeRight""#), &Export::new());
    let mut designer = folder.open();

    let model = Export::new()
        .rename_clip("StrafeLeft", "One")
        .rename_clip("StrafeRight", "Two");
    model.rename_clip("Backpedal", "Three").write(&folder.file("hero.glb"));

    designer.wait_until(|designer| !designer.problems().is_empty());
    assert_contains(&designer.problems()[0], "`Two` plays in its place");
}

#[test]
fn characters_that_share_a_preset_have_one_problem_and_one_mend() {
    let scene = r#"Scene(version: 1, characters: {"a": (from: "hero.ron"), "b": (from: "hero.ron")})"#;
    let hero = r#"Character(version: 1, model: "hero.glb", ragdoll: (limbs: {"hips": ()}))"#;
    let folder = Folder::new(
        scene,
        &Export::new().rename_bones(|_, name| name.replace("hips", "pelvis")),
    );
    std::fs::write(folder.file("hero.ron"), hero).unwrap();
    let mut designer = folder.open();
    show_problems(&mut designer);
    assert_eq!(designer.problems().len(), 1);

    designer
        .click("Relink hips to pelvis")
        .shortcut(Key::S)
        .assert_no_problems();

    let saved = std::fs::read_to_string(folder.file("hero.ron")).unwrap();
    assert_eq!(saved, hero.replace("hips", "pelvis"));
    assert_eq!(folder.scene_text(), scene);
}

#[test]
fn a_mend_during_a_take_pins_no_ghost_of_the_placeholder() {
    let scene = SCENE.replace("crowds:", r#"takes: {"take": (tick_rate: 60, end: 60)}, crowds:"#);
    let folder = Folder::new(&scene, &Export::new().remove_clip("Walk").remove_clip("CrouchWalk"));
    let mut designer = folder.open();
    show_problems(&mut designer);

    designer.click("Relink Walk to Idle");
    assert!(designer.simulation().ghost().is_none(), "the mend pinned a ghost");

    designer.select("hero").enter("Facing", "20");
    assert!(designer.simulation().ghost().is_some(), "the next edit pinned no ghost");
}

#[test]
fn a_clip_that_is_relinked_to_one_in_use_keeps_its_own_settings() {
    let (mut designer, _folder) = opened_with(&Export::new().remove_clip("Walk").remove_clip("CrouchWalk"));

    designer.click("Relink Walk to Idle").assert_no_problems();

    assert_eq!(walk_clip(&designer), "Walk");
    assert_eq!(
        designer.value::<String>("characters.hero.graph.clips.Walk.source"),
        "Idle"
    );
}

#[test]
fn foot_markers_and_a_trim_are_fitted_to_a_shortened_clip() {
    let model = Export::new().shorten_clip("Walk").shorten_clip("Roll");
    for (mut designer, _folder) in [opened_with(&model), reloaded_with(&model)] {
        assert_all_plays(&designer);

        designer.click("Fit the foot markers to Walk");
        designer.click("Start Cut at 0.3 s").assert_no_problems();

        let feet: Vec<Footfall> = designer.value("characters.hero.graph.clips.Walk.feet");
        assert_near(feet[1].time, 0.25, 0.002);
        let trim: Option<Span> = designer.value("characters.hero.graph.clips.Cut.trim");
        assert_eq!(trim, Some(Span(0.3, 0.5)));
    }
}

#[test]
fn bones_with_unrelated_names_are_found_by_their_place_in_the_last_rig() {
    let (mut designer, folder) = reloaded_with(&Export::new().rename_bones(|index, _| format!("j{index}")));
    assert_all_plays(&designer);
    assert_eq!(designer.problems().len(), 8);

    designer.click("Mend all").shortcut(Key::S).assert_no_problems();

    let mut expected = SCENE.to_owned();
    for (index, node) in Export::new().list("nodes").iter().enumerate() {
        expected = expected.replace(&node["name"].to_string(), &format!(r#""j{index}""#));
    }
    assert_eq!(folder.scene_text(), expected);
}

#[test]
fn the_last_rig_is_remembered_past_a_model_that_was_read_half_written() {
    let folder = Folder::new(SCENE, &Export::new());
    let mut designer = folder.open();
    std::fs::write(folder.file("hero.glb"), "").unwrap();
    designer.wait_until(|designer| designer.problems().len() == 1);

    let renamed = Export::new().rename_bones(|index, _| format!("j{index}"));
    renamed.write(&folder.file("hero.glb"));
    designer.wait_until(|designer| designer.problems().len() == 8);
    show_problems(&mut designer);
    designer.click("Mend all").shortcut(Key::S).assert_no_problems();

    assert_contains(&folder.scene_text(), r#"branches: [(bone: "j"#);
}

#[test]
fn what_names_a_bone_with_no_likely_match_is_left_out() {
    let (mut designer, folder) = opened_with(&Export::new().rename_bones(|index, name| match name {
        "thigh_l" | "foot_l" | "hand_r" | "root" => format!("j{index}"),
        _ => name.to_owned(),
    }));
    assert_all_plays(&designer);
    designer.assert_sees("Stop using thigh_l");

    designer.click("Mend all").shortcut(Key::S).assert_no_problems();

    let text = folder.scene_text();
    assert_contains(&text, r#"limbs: {"hips": (), "thigh_r": ()}"#);
    assert_contains(&text, r#"branches: [(bone: "spine")]"#);
    assert_contains(&text, r#"bones: ["foot_r"]"#);
}

#[test]
fn the_rest_pose_that_stands_in_for_a_clip_is_not_warned_of() {
    let (designer, _folder) = opened_with(&Export::new().remove_clip("Attack"));

    let warnings = designer.frame().settings().warnings();
    assert_contains(&warnings[0].message, "Rest pose (placeholder)");
    designer.assert_does_not_see(&warnings[0].message);
}

#[test]
fn the_mannequin_stands_in_for_an_unreadable_model_until_another_is_chosen() {
    let folder = Folder::new(SCENE, &Export::new());
    move_path(&folder.file("hero.glb"), &folder.file("knight.glb"));
    std::fs::write(folder.file("hero.glb"), "not a model").unwrap();
    let mut designer = folder.open();
    show_problems(&mut designer);

    assert_all_plays(&designer);
    assert_eq!(designer.problems().len(), 1);
    designer.assert_sees("The mannequin stands in for it");

    designer
        .click("Choose a model…")
        .enter("Path", folder.file("knight.glb"));
    designer.assert_no_problems();
}

#[test]
fn a_model_that_has_moved_is_found_whether_or_not_the_project_was_open() {
    let folder = Folder::new(SCENE, &Export::new());
    let mut was_open = folder.open();
    std::fs::create_dir(folder.file("art")).unwrap();
    move_path(&folder.file("hero.glb"), &folder.file("art/hero_v2.glb"));
    was_open.wait_until(|designer| designer.sees("Problems (1)"));

    for mut designer in [was_open, folder.open()] {
        show_problems(&mut designer);
        assert_all_plays(&designer);
        designer.click("Relink to hero_v2.glb").assert_no_problems();
        assert_eq!(designer.undo().problems().len(), 1);
    }
}

#[test]
fn a_missing_level_leaves_a_floor_to_stand_on() {
    let scene = SCENE.replace("Box(size: (20.0, 1.0, 20.0))", r#"Mesh(model: "level.glb")"#);
    let folder = Folder::new(&scene, &Export::new());
    let mut designer = folder.open();
    show_problems(&mut designer);

    designer.assert_sees("A flat floor stands in for it");
    designer.key(Key::Space).frames(40);
    assert_near(designer.frame().characters().next().unwrap().position[1], 0.0, 0.05);

    designer.click("Choose a model…").enter("Path", folder.file("hero.glb"));
    designer.assert_no_problems();
}

#[test]
fn a_clip_file_that_is_missing_or_changed_is_mended_like_a_model() {
    let scene = SCENE
        .replace("masks: {", r#"clip_files: {"pack": (file: "pack.glb")}, masks: {"#)
        .replace(r#"clip: "Attack""#, r#"clip: "pack/Hit""#);
    let folder = Folder::new(&scene, &Export::new());
    let mut designer = folder.open();
    show_problems(&mut designer);
    assert_all_plays(&designer);
    assert_eq!(designer.problems().len(), 1);

    Export::new().write(&folder.file("pack.glb"));
    designer.wait_until(|designer| designer.problems().is_empty());

    Export::new()
        .rename_clip("Hit", "Flinch")
        .write(&folder.file("pack.glb"));
    designer.wait_until(|designer| designer.sees("Relink pack/Hit to pack/Flinch"));
    designer.click("Relink pack/Hit to pack/Flinch").assert_no_problems();
}

#[test]
fn a_graph_that_is_unfinished_when_its_model_changes_plays_as_it_last_worked() {
    let folder = Folder::new(SCENE, &Export::new());
    let mut designer = folder.open();
    let unfinished = SCENE.replace(
        "masks: {",
        r#"transitions: {"Go": (source: "Move", target: "Strike")}, masks: {"#,
    );
    std::fs::write(folder.file("scene.ron"), unfinished).unwrap();
    designer.wait_until(|designer| designer.problems().len() == 1);

    Export::new()
        .rename_clip("Walk", "Stroll")
        .write(&folder.file("hero.glb"));

    designer.wait_until(|designer| designer.problems().len() == 2).frames(2);
    assert_all_plays(&designer);

    // With no earlier version to go by, the graph is left out, and the character stays.
    assert_eq!(folder.open().frame().characters().count(), 1);
}

#[test]
fn a_graph_that_is_open_alone_asks_for_its_model_and_is_not_fitted_to_the_mannequin() {
    let folder = Folder::new(SCENE, &Export::new().rename_clip("Walk", "Walking"));
    let graph = r#"Graph(version: 1, states: {"Move": (output: "a", nodes: {"a": (kind: Clip(clip: "Walking"))})})"#;
    std::fs::write(folder.file("graph.ron"), graph).unwrap();
    let mut designer = Designer::paused(Project::open(&folder.file("graph.ron")).unwrap());
    show_problems(&mut designer);

    designer.assert_does_not_see("Relink");
    designer.click("Choose a model…").enter("Path", folder.file("hero.glb"));

    designer.assert_no_problems();
}
