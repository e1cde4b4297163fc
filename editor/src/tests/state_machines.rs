//! Transitions with several sources, a state's inspector, and the uses of a graph's parts.

use eframe::egui::Modifiers;
use feelwright_params::Param;
use feelwright_runtime::animation::Transition;

use super::assertions::assert_contains;
use super::designer::Designer;
use super::folding::{TANGLE, assert_sound, in_graph, states_under_triggers, tangle};
use crate::document::{Change, Edit, Project, Usable};

fn transition(project: &Project, name: &str) -> Option<Transition> {
    Transition::from_value(project.value(&in_graph(&format!("transitions.{name}")))?)
}

fn sources(project: &Project, name: &str) -> (String, String, Vec<String>) {
    let transition = transition(project, name).unwrap();
    (transition.source, transition.within, transition.also_from)
}

fn edit(project: &mut Project, edit: Edit) {
    project.apply(Change::new("Edit", edit)).unwrap();
}

#[test]
fn further_sources_follow_renames_deletions_and_copies() {
    let (mut project, _folder) = tangle();

    edit(
        &mut project,
        Edit::Rename(in_graph("states.D.states.Q"), "S".to_owned()),
    );
    assert_eq!(sources(&project, "bc").2, ["D/S"]);
    assert_eq!(transition(&project, "cq").unwrap().enter_at, "S");

    // A copy leaves only the copied states, so that the originals do not gain a transition.
    let copied = project.copy(&["states.C", "states.D"].map(in_graph));
    project.apply(project.plan_paste(&copied, None).0).unwrap();
    assert_eq!(sources(&project, "bc 2"), ("D 2".into(), "S".into(), vec![]));

    edit(&mut project, Edit::Delete(in_graph("states.B")));
    assert_eq!(sources(&project, "bc"), ("D".into(), "S".into(), vec![]));
    assert_sound(&project);

    edit(&mut project, Edit::Delete(in_graph("states.D.states.S")));
    assert_eq!(transition(&project, "bc"), None);
    assert_eq!(transition(&project, "cq"), None);
}

#[test]
fn like_transitions_are_joined_only_if_every_tie_stays() {
    let (mut project, _folder) = tangle();
    let pair = |names: [&str; 2]| names.map(|name| in_graph(&format!("transitions.{name}")));
    assert_contains(
        &project.plan_join(&pair(["ab", "cb"])).unwrap_err(),
        "differ in conditions",
    );

    // One comes before the transition from any state, and the other after it.
    let conditions = transition(&project, "ab").unwrap().conditions;
    edit(
        &mut project,
        Edit::set(in_graph("transitions.cb.conditions"), &conditions),
    );
    assert_contains(&project.plan_join(&pair(["ab", "cb"])).unwrap_err(), "would lose a tie");

    edit(&mut project, Edit::set(in_graph("transitions.any.priority"), &5_u32));
    let played = states_under_triggers(&project);
    project
        .apply(project.plan_join(&pair(["ab", "cb"])).unwrap().0)
        .unwrap();
    assert_eq!(sources(&project, "ab").2, ["C"]);
    assert_eq!(transition(&project, "cb"), None);
    assert!(states_under_triggers(&project) == played);
}

#[test]
fn sources_are_ticked_and_settings_are_copied_in_the_inspector() {
    let (mut designer, _folder) = Designer::beside_mannequin(TANGLE);
    designer.select("Graph").click("Transition cq").enter("Duration", "0.4");
    designer.click("Also from").click("Also from A").click("Also from");
    assert_eq!(sources(designer.project(), "cq").2, ["A"]);

    let before = transition(designer.project(), "ba").unwrap();
    designer.holding(Modifiers::COMMAND, |designer| designer.click("Transition ba"));
    designer
        .click("Copy the settings of cq")
        .assert_sees("they enter different states");
    let after = transition(designer.project(), "ba").unwrap();
    assert_eq!((after.duration, after.priority), (0.4, 1));
    assert_eq!(after.conditions, before.conditions);
    assert_eq!(transition(designer.undo().project(), "ba").unwrap(), before);

    designer.click("Copy its conditions too");
    assert_ne!(
        transition(designer.project(), "ba").unwrap().conditions,
        before.conditions
    );

    // A tick goes to every selected transition, and leaves each its other sources.
    designer.click("Also from").click("Also from D/P");
    assert_eq!(sources(designer.project(), "cq").2, ["A", "D/P"]);
    assert_eq!(sources(designer.project(), "ba").2, ["D/P"]);
}

#[test]
fn a_state_lists_its_clip_and_its_transitions_as_they_are_tried() {
    let (mut designer, _folder) = Designer::beside_mannequin(TANGLE);
    let listed = |designer: &Designer, start: &str| -> Vec<String> {
        let mut labels = designer.texts();
        labels.retain(|label| label.starts_with(start) && !label.contains(','));
        labels.sort_by_key(|label| designer.center(label).y as i32);
        labels.iter().map(|label| label[start.len()..].to_owned()).collect()
    };

    designer.select("Graph").click("State A").choose("Clip", "Walk");
    assert_eq!(
        designer.value::<String>("characters.hero.graph.states.A.nodes.n.kind.clip"),
        "Walk"
    );
    assert_eq!(listed(&designer, "In by "), ["ba", "ra"]);

    // The order is the one in which the animator gives its verdicts.
    designer
        .enter("Out by any, priority", "3")
        .key(eframe::egui::Key::ArrowRight);
    let verdicts = designer.animator().verdicts();
    let tried: Vec<_> = verdicts.iter().map(|verdict| verdict.transition.name()).collect();
    assert_eq!(tried, ["any", "ab", "ac"]);
    assert_eq!(listed(&designer, "Out by "), tried);

    designer.click("Out by ac");
    assert_eq!(*designer.selection(), in_graph("transitions.ac"));

    // An inner state is also left by the outer machine's transitions, which win ties.
    let routes = designer.project().transitions_out_of(&in_graph("states.D.states.Q"));
    assert_eq!(
        Vec::from_iter(routes.iter().map(|route| route.path.name())),
        ["bc", "db", "any"]
    );
}

#[test]
fn every_use_of_a_parameter_a_clip_and_an_event_is_found() {
    let (mut designer, _folder) = Designer::beside_mannequin(TANGLE);
    let uses = |used| -> Vec<String> {
        let fields = designer.project().uses_of(used).into_iter();
        fields
            .map(|field| field.to_string().replace("characters.hero.graph.", ""))
            .collect()
    };
    let (x, z, clip) = (
        in_graph("parameters.x"),
        in_graph("parameters.z"),
        in_graph("clips.Idle"),
    );

    let of_z = [
        "transitions.any.conditions",
        "transitions.db.conditions",
        "rules.in C.then",
    ];
    assert_eq!(uses(Usable::Item(&z)), of_z);
    assert_eq!(uses(Usable::Item(&x)).last().unwrap(), "takes.run");
    assert_eq!(uses(Usable::Item(&clip)), ["states.A.nodes.n.kind.clip"]);
    assert_eq!(
        uses(Usable::Event {
            clip: &clip,
            name: "blink"
        }),
        ["rules.blinks.when.event"]
    );
    assert!(
        uses(Usable::Event {
            clip: &clip,
            name: "sigh"
        })
        .is_empty()
    );

    designer
        .select("Graph")
        .click("Clips")
        .right_click("Clip Idle")
        .click("Used by A › n");
    assert_eq!(*designer.selection(), in_graph("states.A.nodes.n"));
    designer.select("Graph").click("idle").assert_sees("Not used");
    designer.select("Graph").click("z").click("Used by in C");
    assert_eq!(designer.selection().to_string(), "rules.in C");
}
