//! Folding states into a sub-machine and unfolding one, which must not change what plays.

use eframe::egui::{Key, Modifiers};
use feelwright_params::{Param, ParamPath, Value};
use feelwright_runtime::animation::{Animator, Input, Machine};
use feelwright_runtime::{Settings, Take, World};
use tempfile::TempDir;

use super::assertions::{assert_above, assert_contains};
use super::designer::Designer;
use crate::document::{Change, Edit, Project};

/// Transitions of every sort, with many ties, and something of each kind that names a state from outside.
pub const TANGLE: &str = r#"Scene(
    version: 1,
    characters: {"hero": (
        model: "mannequin.glb",
        ragdoll: (get_up: (face_up: "C", face_down: "D")),
        graph: (
            parameters: {"x": Trigger(buffer: 0), "y": Trigger(buffer: 0), "z": Trigger(buffer: 0), "idle": Bool()},
            states: {
                "A": (position: (0, 0), output: "n", nodes: {"n": (kind: Clip(clip: "Idle"))}),
                "B": (position: (300, 0)),
                "C": (position: (0, 200)),
                "D": (
                    position: (300, 200),
                    states: {"P": (), "Q": (), "R": ()},
                    transitions: {
                        "pq": (source: "P", target: "Q", duration: 0, conditions: [Fired(parameter: "x")]),
                        "any": (from_any: true, target: "R", duration: 0, conditions: [Fired(parameter: "y")]),
                    },
                ),
            },
            transitions: {
                "ab": (source: "A", target: "B", duration: 0, conditions: [Fired(parameter: "x")]),
                "ac": (source: "A", target: "C", duration: 0, conditions: [Fired(parameter: "y")]),
                "bc": (source: "B", also_from: ["D/Q"], target: "C", duration: 0, conditions: [Fired(parameter: "x")]),
                "any": (from_any: true, target: "D", duration: 0, conditions: [Fired(parameter: "z")]),
                "ba": (source: "B", target: "A", duration: 0, conditions: [Fired(parameter: "y")]),
                "cq": (source: "C", target: "D", enter_at: "Q", duration: 0, priority: 1, conditions: [Fired(parameter: "x")]),
                "cb": (source: "C", target: "B", duration: 0, conditions: [Fired(parameter: "y")]),
                "ra": (source: "D", within: "R", target: "A", duration: 0, conditions: [Fired(parameter: "x")]),
                "db": (source: "D", target: "B", duration: 0, conditions: [Fired(parameter: "z"), Fired(parameter: "y")]),
            },
            clips: {"Idle": (events: [(name: "blink", time: 0.1), (name: "sigh", time: 0.2)])},
        ),
    )},
    rules: {
        "in C": (when: State(state: "C"), then: [Fire(parameter: "z")]),
        "blinks": (when: Clip(character: "hero", event: "blink"), then: [Fire(parameter: "y")]),
    },
    takes: {"run": (
        end: 30,
        pins: [(tick: 5, character: "hero", anchor: State(state: "D/Q"))],
        leniency: {"late": (tick: 5, character: "hero", button: "x", outcome: Enters(state: "C"))},
        commands: [(tick: 5, command: Fire(character: "hero", parameter: "x"))],
    )},
    targets: {"quick": (metric: "characters.hero.ticks_to.C", vary: "characters.hero.graph.transitions.ac.duration", take: "run")},
    variants: {"slow": (values: {"characters.hero.graph.transitions.ac.duration": "0.5"})},
)"#;

pub fn tangle() -> (Project, TempDir) {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("scene.ron"), TANGLE).unwrap();
    std::fs::write(folder.path().join("mannequin.glb"), feelwright_assets::MANNEQUIN).unwrap();
    let project = Project::open(folder.path()).unwrap();
    assert_sound(&project);
    (project, folder)
}

#[track_caller]
pub fn assert_sound(project: &Project) {
    let problems: Vec<_> = project.problems().map(|(_, problem)| problem.to_string()).collect();
    assert!(problems.is_empty(), "{problems:?}");
}

pub fn in_graph(path: &str) -> ParamPath {
    format!("characters.hero.graph.{path}").parse().unwrap()
}

fn text_at(project: &Project, path: &str) -> String {
    String::from_value(project.value(&path.parse::<ParamPath>().unwrap()).unwrap()).unwrap()
}

/// The own name of the leaf state after each of many ticks, in which every mix of the triggers is fired.
pub fn states_under_triggers(project: &Project) -> Vec<String> {
    let graph = &project.scene().characters.get("hero").unwrap().graph;
    let mut animator = Animator::new(&Machine::new(graph, project.model("hero").unwrap().rig()).unwrap());

    let mut seed = 1_u32;
    let mut states = Vec::new();
    for _ in 0..1000 {
        seed = seed.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
        for (bit, trigger) in (24..).zip(["x", "y", "z"]) {
            if seed >> bit & 1 == 1 {
                animator.set(trigger, Input::Trigger).unwrap();
            }
        }
        animator.step(1.0 / 60.0);
        states.push(own_name(animator.state().unwrap()));
    }
    states
}

fn own_name(state: &str) -> String {
    state.rsplit('/').next().unwrap().to_owned()
}

/// The own name of each character's state after each tick of a take.
fn states_in_take(settings: &Settings, take: &Take) -> Vec<String> {
    let mut world = World::new(settings);
    let mut states = Vec::new();
    for tick in 0..take.end {
        for timed in take.commands.iter().filter(|timed| timed.tick == tick) {
            world.command(&timed.command).unwrap();
        }
        world.step();
        for name in settings.scene().characters.names() {
            states.push(own_name(world.character(name).unwrap().animator.state().unwrap()));
        }
    }
    states
}

#[test]
fn every_choice_of_states_folds_and_unfolds_without_changing_what_plays() {
    let (mut project, _folder) = tangle();
    let played = states_under_triggers(&project);
    assert_eq!(
        std::collections::BTreeSet::from_iter(&played).len(),
        6,
        "every leaf is visited"
    );

    let mut raised = 0;
    for (machine, names) in [("", &["A", "B", "C", "D"][..]), ("states.D.", &["P", "Q", "R"])] {
        for choice in 1..1 << names.len() {
            let chosen = names.iter().enumerate().filter(|(bit, _)| choice >> bit & 1 == 1);
            let states: Vec<_> = chosen
                .map(|(_, name)| in_graph(&format!("{machine}states.{name}")))
                .collect();

            let fold = project.plan_fold(&states).unwrap();
            raised += fold.raised.len();
            project.apply(fold.change).unwrap();
            assert_sound(&project);
            assert!(states_under_triggers(&project) == played, "folded {states:?}");

            project
                .apply(project.plan_unfold(&fold.to_select[0]).unwrap().change)
                .unwrap();
            assert_sound(&project);
            assert!(states_under_triggers(&project) == played, "unfolded {states:?}");

            project.undo().unwrap();
            project.undo().unwrap();
            assert!(!project.is_edited());
        }
    }
    assert_above(raised, 0);

    // This machine has an Any state of its own, and is both left and entered as a whole.
    project
        .apply(project.plan_unfold(&in_graph("states.D")).unwrap().change)
        .unwrap();
    assert_sound(&project);
    assert!(states_under_triggers(&project) == played);
    assert_eq!(text_at(&project, "characters.hero.ragdoll.get_up.face_down"), "P");
}

#[test]
fn all_that_names_a_folded_state_follows_it_and_then_follows_a_rename() {
    let (mut project, _folder) = tangle();
    let played = states_under_triggers(&project);

    let states = ["states.A", "states.C", "states.D"].map(in_graph);
    project.apply(project.plan_fold(&states).unwrap().change).unwrap();
    let rename = Edit::Rename(in_graph("states.Machine"), "M".to_owned());
    project.apply(Change::new("Rename", rename)).unwrap();

    assert_sound(&project);
    assert!(states_under_triggers(&project) == played);
    let duration = "characters.hero.graph.states.M.transitions.ac.duration";
    assert_eq!(text_at(&project, "characters.hero.ragdoll.get_up.face_up"), "M/C");
    assert_eq!(
        text_at(&project, "targets.quick.metric"),
        "characters.hero.ticks_to.M/C"
    );
    assert_eq!(text_at(&project, "targets.quick.vary"), duration);
    assert_eq!(text_at(&project, "takes.run.leniency.late.outcome.state"), "M/C");
    let scene = project.scene();
    assert!(scene.variants.get("slow").unwrap().values.get(duration).is_some());
    let anchor = scene.takes.get("run").unwrap().pins[0].anchor.to_value();
    assert_eq!(anchor.child("state"), Some(&Value::Text("M/D/Q".to_owned())));
}

#[test]
fn the_duel_plays_the_same_once_folded_and_its_base_preset_is_left_alone() {
    let mut project = Project::sample("presets/scenes/fighter.ron").unwrap();
    let take = project.scene().takes.get("duel").unwrap().clone();
    let played = states_in_take(project.settings(), &take);
    let state = |name| ParamPath::new(["characters", "rival", "graph", "states", name]);
    let base_text = |project: &Project| {
        project
            .texts()
            .find(|text| text.contains("each feature"))
            .map(str::to_owned)
    };
    let base_before = base_text(&project).unwrap();

    let states = ["Combo", "Stagger", "Rise from back", "Rise from front"].map(state);
    project.apply(project.plan_fold(&states).unwrap().change).unwrap();

    assert_sound(&project);
    assert!(
        played.iter().any(|state| state.starts_with("Rise")),
        "the take has a get-up"
    );
    assert!(states_in_take(project.settings(), &take) == played);
    assert_eq!(base_text(&project).unwrap(), base_before);
    assert_contains(&text_at(&project, "targets.quick jab.metric"), "Machine/Combo/Jab");

    // States of two presets cannot go into one machine.
    let refusal = project.plan_fold(&["Machine", "Air"].map(state)).err().unwrap();
    assert_contains(&refusal, "`Air` is in fighter.ron");
}

#[test]
fn a_selection_is_folded_from_the_keyboard_and_unfolded_from_its_menu() {
    let (mut designer, _folder) = Designer::beside_mannequin(TANGLE);
    designer.select("Graph").click("State A");
    designer.holding(Modifiers::COMMAND, |designer| designer.click("State B"));

    designer.shortcut(Key::G).assert_sees("Raised the priority of ab");
    assert_eq!(*designer.selection(), in_graph("states.Machine"));
    designer.assert_does_not_see("State B");

    designer.right_click("State Machine").click("Unfold the sub-machine");
    designer.assert_sees("State B");
    designer.assert_no_problems();
    designer.undo().undo().assert_unedited();
}
