//! Every item that a menu offers is ready to use.

use feelwright_params::{Declared, Kind, ParamPath, Value};
use feelwright_runtime::Scene;

use super::items_for;
use crate::analysis::TakeAnalyses;
use crate::document::{ItemKind, Project};
use crate::playback::Simulation;
use crate::ui::{FrameRequests, PanelContext, Preferences, Selection, ViewState};
use crate::util::Waker;

/// The menus that offer an item for each bone or clip are long, and their first and last few stand for the rest.
const ITEMS_FROM_EACH_END: usize = 7;

/// Finds one list of each kind of item, at any depth.
fn find_lists(path: &ParamPath, kind: &Kind, value: &Value, lists: &mut Vec<ParamPath>) {
    if let Kind::Named(entry_kind) = kind {
        let listed = ItemKind::listed_in(path);
        if listed != ItemKind::Field && lists.iter().all(|list| ItemKind::listed_in(list) != listed) {
            lists.push(path.clone());
        }
        for name in value.names() {
            find_lists(&path.child(name), entry_kind, value.child(name).unwrap(), lists);
        }
    }
    for field in kind.record_of(value).iter().flat_map(|record| &record.fields) {
        if let Some(inner) = value.child(field.name) {
            find_lists(&path.child(field.name), &field.kind, inner, lists);
        }
    }
}

/// Adds each offered item to a sample by itself. Returns the problems, and the labels of those that ask for a file.
fn add_each_item(sample: &str) -> (Vec<String>, Vec<String>) {
    let mut project = Project::sample(&format!("presets/scenes/{sample}.ron")).unwrap();
    let waker = Waker::new(|| {});
    let mut simulation = Simulation::new(project.settings(), &waker);
    simulation.settle();

    let mut lists = Vec::new();
    let scene = project.value(&[]).unwrap();
    find_lists(&ParamPath::default(), &Kind::Record(Scene::record), scene, &mut lists);
    assert!(lists.len() > 30, "{lists:?}");

    let mut problems = Vec::new();
    let mut asking = Vec::new();
    for list in lists {
        let context = PanelContext {
            project: &project,
            simulation: &simulation,
            analyses: &TakeAnalyses::default(),
            selection: &Selection::default(),
            preferences: &Preferences::default(),
            workspace: crate::ui::Workspace::Play,
            played_character: None,
            waker: &waker,
            view_state: &mut ViewState::default(),
            requests: FrameRequests::default(),
        };
        let mut items = items_for(&context, &list, [0.0; 2]);
        if items.len() > 2 * ITEMS_FROM_EACH_END {
            items.drain(ITEMS_FROM_EACH_END..items.len() - ITEMS_FROM_EACH_END);
        }

        for item in items {
            if item.missing_file().is_some() {
                asking.push(list.name().to_owned());
                continue;
            }
            project.apply(item.plan_add(&project, &list).0).unwrap();
            project.end_gesture();
            let messages = project.problems().map(|(_, problem)| &problem.message);
            problems.extend(messages.map(|message| format!("{sample}, {list}, {}: {message}", item.label)));
            project.undo().unwrap();
        }
    }
    asking.sort();
    asking.dedup();
    (problems, asking)
}

#[test]
fn a_new_item_of_any_kind_has_no_problem_or_asks_for_its_file() {
    let (mut problems, asking) = add_each_item("basics");
    problems.extend(add_each_item("fighter").0);

    assert_eq!(problems, [""; 0]);
    assert_eq!(asking, ["bodies", "clip_files", "props", "sounds"]);
}
