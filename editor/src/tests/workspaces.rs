//! The workspaces, the outliner's groups, and what stays in place.

use eframe::egui::{Key, Modifiers};

use super::assertions::assert_above;
use super::designer::Designer;
use crate::document::Project;
use crate::ui::{Pane, Workspace};

/// The tabs that are on the screen.
fn tabs(designer: &Designer) -> Vec<Pane> {
    let bar = designer.center("Maximise this tab").y;
    let texts = designer.texts();
    let is_in_bar =
        |title: String| texts.contains(&title) && designer.rects(&title).any(|rect| rect.y_range().contains(bar));
    Pane::TABS.into_iter().filter(|pane| is_in_bar(pane.title())).collect()
}

#[test]
fn each_workspace_has_only_its_own_tabs_and_every_tab_has_a_workspace() {
    let mut designer = Designer::on("playground");
    let mut seen = Vec::new();
    for workspace in Workspace::ALL {
        let shown = tabs(designer.click(&format!("{workspace:?} workspace")));
        assert_eq!(shown.len(), workspace.tabs().len(), "{workspace:?} has {shown:?}");
        seen.extend(shown);
    }
    assert_eq!(
        Vec::from_iter(Pane::TABS.iter().filter(|pane| !seen.contains(pane))),
        [&Pane::Viewport; 0]
    );
}

#[test]
fn the_workspace_follows_the_outliner_unless_it_suits_the_item_or_is_told_not_to() {
    let mut designer = Designer::on("playground");
    for (item, workspace) in [
        ("grenade", Workspace::Play),
        ("Graph", Workspace::Animation),
        ("mannequin", Workspace::Animation),
        ("embers", Workspace::Effects),
        ("grenade", Workspace::Physics),
        ("Controller", Workspace::Play),
    ] {
        assert_eq!(designer.select(item).workspace(), workspace, "for {item}");
    }

    designer.click("View").click("Workspace follows the selection");
    assert_eq!(designer.select("embers").workspace(), Workspace::Play);
    assert_eq!(designer.shortcut(Key::Num3).workspace(), Workspace::Physics);
}

#[test]
fn a_pane_is_maximised_and_the_tabs_are_folded_away() {
    let mut designer = Designer::on("playground");
    let docked = designer.rect("Scene view");
    assert_above(
        designer.click("Fold the tabs away").rect("Scene view").height(),
        docked.height() + 150.0,
    );
    assert_eq!(designer.click("Metrics").rect("Scene view"), docked);

    let tab = designer.center("Type a target");
    designer
        .move_pointer(tab)
        .key_with(Modifiers::SHIFT, Key::Space)
        .assert_does_not_see("Scene view");
    assert!(!designer.simulation().is_playing(), "Shift+Space also played the run");
    assert_eq!(designer.key(Key::P).rect("Scene view"), docked);
}

#[test]
fn no_tab_moves_and_the_picture_keeps_its_size_when_a_problem_or_a_ghost_appears() {
    let mut designer = Designer::on("playground");
    let places = |designer: &Designer| {
        ["Compare", "Table", "Profiler", "Scene view", "Top speed"].map(|label| designer.rect(label))
    };
    let before = places(&designer);

    designer.enter("Top speed", "5").assert_sees("The ghost");
    assert_eq!(places(&designer), before);
    assert_above(
        designer.rects("This run").next().unwrap().top(),
        designer.rect("Scene view").bottom(),
    );

    designer
        .select("grenade")
        .key(Key::Delete)
        .select("Controller")
        .assert_sees("Problems (");
    assert_eq!(places(&designer), before);
}

#[test]
fn an_empty_group_is_out_of_the_way_until_something_is_added_to_it() {
    let mut designer = Designer::playing(Project::starter().unwrap());
    designer.assert_does_not_see("Outline Sounds");
    designer.assert_does_not_see("Outline Layers");

    designer.click("Add").assert_sees("Outline Layers");
    designer.click("Add material").click("Mud").assert_sees("Outline mud");
    designer.assert_does_not_see("Outline Layers");
}

#[test]
fn undo_and_redo_show_what_they_change() {
    let mut designer = Designer::on("playground");
    designer
        .enter("Jump height", "2")
        .select("rubber")
        .enter("Restitution", "0.1")
        .select("embers");

    designer.undo().assert_sees("Undid: Restitution");
    assert_eq!(designer.selection().to_string(), "materials.rubber");
    assert_eq!(designer.workspace(), Workspace::Physics);
    assert_eq!(
        designer.undo().selection().to_string(),
        "characters.mannequin.controller"
    );
    assert_eq!(designer.redo().redo().selection().to_string(), "materials.rubber");

    designer.select("grenade").key(Key::Delete).select("embers");
    assert_eq!(designer.undo().selection().to_string(), "bodies.grenade");
}

#[test]
fn the_preferences_of_the_first_release_keep_their_layouts() {
    let home = tempfile::tempdir().unwrap();
    let tabs = r#"{"Tabs": [{"Pane": "Take"}, {"Pane": "Metrics"}, {"Pane": "Graph"}]}"#;
    let stored = format!(
        r#"{{"version": 1, "theme": "Light", "layouts": {{
            "Tuning": {{"Row": [[0.5, {{"Pane": "Viewport"}}], [0.5, {tabs}]]}}, "Particles": {{"Pane": "Viewport"}}}}}}"#
    );
    std::fs::write(home.path().join("preferences.json"), stored).unwrap();

    let designer = Designer::with_home(Project::starter().unwrap(), Some(home.path()));
    assert_eq!(
        Vec::from_iter(designer.preferences().layouts.keys()),
        [&Workspace::Play, &Workspace::Effects]
    );
    assert_above(
        designer.rect("Compare").left(),
        designer.rect("Scene view").right() - 1.0,
    );
}
