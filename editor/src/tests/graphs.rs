//! Characters and the node editor.

use eframe::egui::{Key, vec2};
use feelwright_params::ParamPath;
use feelwright_runtime::animation::{Condition, Graph, NodeKind, State};

use super::designer::{Designer, difference};

const GRAPH: &str = "characters.mannequin.graph";

fn wire(designer: &mut Designer, source: &str, inlet: &str) {
    // The exact middle of a socket belongs to its node.
    let from = designer.rect(&format!("Output of {source}")).center() + vec2(3.0, 0.0);
    designer.drag(from, designer.rect(inlet).center() - vec2(3.0, 0.0));
}

#[test]
fn a_model_that_is_dropped_or_opened_plays_a_guessed_graph() {
    let folder = tempfile::tempdir().unwrap();
    let model = folder.path().join("Hero one.glb");
    std::fs::write(&model, feelwright_assets::MANNEQUIN).unwrap();
    let mut designer = Designer::new();
    designer.drop_file(&model);
    assert_eq!(designer.selection().to_string(), "characters.Hero one");
    assert!(designer.sees("States of Hero one") && designer.sees("State Locomotion"));
    assert_eq!(
        designer
            .animator()
            .node_weight(&ParamPath::new(["states", "Locomotion"]), "Walk", None),
        1.0
    );
    let walking = designer.picture();
    assert!(difference(&walking, &designer.enter("Live speed", "4").picture()) > 200);
    designer.click("File").click("Open…").enter("Path", &model);
    assert_eq!(
        designer.frame().characters().map(|it| it.name).collect::<Vec<_>>(),
        ["mannequin", "Hero one", "Hero one 2"]
    );
}

#[test]
fn a_state_and_a_transition_are_drawn_and_then_play() {
    let mut designer = Designer::new();
    let original: Graph = designer.value(GRAPH);
    designer
        .click("New state")
        .pick("run")
        .drag_by("State Run", vec2(60.0, 20.0));
    let (from, to) = (
        designer.rect("Transition from Locomotion").center(),
        designer.rect("State Run").center(),
    );
    designer.drag(from, to);
    assert!(designer.sees("Nothing says when this transition fires") && designer.sees("Problems (1)"));
    designer
        .click("Add to conditions")
        .click("speed > 2")
        .enter("Conditions 1 value", "3");
    let conditions: Vec<Condition> = designer.value(&format!("{GRAPH}.transitions.Locomotion to Run.conditions"));
    assert_eq!(
        conditions,
        [Condition::Above {
            parameter: "speed".into(),
            value: 3.0
        }]
    );
    assert_eq!(
        designer.enter("Live speed", "2.9").key(Key::Period).animator().state(),
        Some("Locomotion")
    );
    designer.enter("Live speed", "3.1").key(Key::Period);
    assert_eq!(
        designer
            .animator()
            .playing()
            .next()
            .unwrap()
            .transition
            .map(|(path, _)| path.name()),
        Some("Locomotion to Run")
    );
    designer.click("State Run").key(Key::Delete);
    assert_eq!(designer.value::<Graph>(GRAPH), original, "its transition went with it");
    while designer.project().undo_label().is_some() {
        designer.shortcut(Key::Z);
    }
    assert!(!designer.project().is_edited());
}

#[test]
fn a_blend_tree_is_wired_and_its_weights_follow_speed() {
    let mut designer = Designer::new();
    designer.click("Live rest").scrub(0.1).double_click("State Rest");
    designer
        .click("New node")
        .click("Blend space 1D")
        .click("New node")
        .pick("walk")
        .click("New node")
        .pick("run");
    for (place, clip) in ["Idle", "Walk", "Run"].into_iter().enumerate() {
        wire(&mut designer, clip, &format!("Input {} of Blend space 1D", place + 1));
    }
    wire(&mut designer, "Blend space 1D", "Input 1 of Output");
    designer.click("Node Blend space 1D").enter("Samples 2 at", "1");
    assert_eq!(
        (designer.problems(), designer.animator().state()),
        (Vec::new(), Some("Rest"))
    );
    designer.enter("Live speed", "0.25");
    assert!(designer.sees("Idle weighs 75%") && designer.sees("Walk weighs 25%") && designer.sees("Run weighs 0%"));
    let slow = designer.picture();
    designer.drag_by("Live speed", vec2(200.0, 0.0));
    assert!(designer.sees("Run weighs 100%") && difference(&slow, &designer.picture()) > 200);
    assert!(designer.shortcut(Key::Z).sees("Idle weighs 75%"));
    designer.click("Keep as the start value of speed");
    assert_eq!(designer.value::<f32>(&format!("{GRAPH}.parameters.speed.value")), 0.25);
}

#[test]
fn nodes_move_and_a_wire_or_a_node_is_deleted_and_undone_while_playing() {
    let mut designer = Designer::new();
    let original: Graph = designer.value(GRAPH);
    let tree = format!("{GRAPH}.states.Locomotion");
    designer.double_click("State Locomotion");
    assert!(!designer.frames(3).project().is_edited(), "looking moves nothing");
    designer.drag_by("Node Idle", vec2(-30.0, 0.0));
    assert!(designer.value::<[f32; 2]>(&format!("{tree}.nodes.Idle.position"))[0] < -520.0);
    let ends = [
        designer.rect("Output of By speed").center(),
        designer.rect("Input 1 of Output").center(),
    ];
    designer.click_at(ends[0].lerp(ends[1], 0.5)).key(Key::Delete);
    assert_eq!(designer.value::<String>(&format!("{tree}.output")), "");
    designer
        .shortcut(Key::Z)
        .key(Key::Space)
        .click("Node Idle")
        .key(Key::Delete);
    assert!(!designer.sees("Node Idle") && designer.sees("Unfinished parts play as they last worked"));
    designer.click("States of mannequin").shortcut(Key::Z).shortcut(Key::Z);
    assert_eq!(designer.value::<Graph>(GRAPH), original);
    assert!(!designer.project().is_edited());
}

#[test]
fn several_states_are_selected_moved_copied_with_their_transitions_and_deleted() {
    let mut designer = Designer::new();
    let original: Graph = designer.value(GRAPH);
    let around = designer
        .rect("State Locomotion")
        .union(designer.rect("State Rest"))
        .expand(14.0);
    designer
        .drag(around.right_bottom(), around.left_top())
        .drag_by("State Rest", vec2(0.0, 30.0));
    let moved: Graph = designer.value(GRAPH);
    assert!(moved.states.values().all(|state| state.position[1] > 25.0));
    designer
        .event(eframe::egui::Event::Copy)
        .event(eframe::egui::Event::Paste(String::new()))
        .frames(3);
    assert_eq!(
        designer.value::<String>(&format!("{GRAPH}.transitions.Stop 2.source")),
        "Locomotion 2"
    );
    assert_eq!(
        designer.value::<String>(&format!("{GRAPH}.transitions.Stop 2.target")),
        "Rest 2"
    );
    let arranged: Graph = designer.click("Arrange").value(GRAPH);
    assert_eq!(
        arranged.states.values().map(|it| it.position[0]).collect::<Vec<_>>(),
        [0.0, 300.0, 600.0, 600.0]
    );
    designer.shortcut(Key::Z).key(Key::Delete);
    assert_eq!(designer.value::<Graph>(GRAPH), moved);
    assert_eq!(
        designer
            .shortcut(Key::Z)
            .shortcut(Key::Z)
            .shortcut(Key::Z)
            .value::<Graph>(GRAPH),
        original
    );
}

#[test]
fn several_nodes_are_edited_at_once_and_duplicated_with_their_wires() {
    let mut designer = Designer::new();
    designer.double_click("State Locomotion");
    let around = designer.rect("Node Walk").union(designer.rect("Node Run")).expand(5.0);
    designer
        .drag(around.left_bottom() + vec2(-8.0, 8.0), around.center_top())
        .enter("Speed", "1.5");
    let tree = |designer: &Designer| designer.value::<State>(&format!("{GRAPH}.states.Locomotion"));
    let speeds = tree(&designer)
        .nodes
        .values()
        .filter_map(|it| {
            if let NodeKind::Clip { speed, .. } = it.kind {
                Some(speed)
            } else {
                None
            }
        })
        .collect::<Vec<_>>();
    assert_eq!(speeds, [1.0, 1.5, 1.5]);
    designer
        .drag(
            around.left_bottom() + vec2(-8.0, 8.0),
            designer
                .rect("Node By speed")
                .center()
                .min(around.right_top() + vec2(150.0, 0.0)),
        )
        .shortcut(Key::D);
    assert_eq!(
        tree(&designer).nodes.get("By speed 2").unwrap().kind.inputs(),
        ["Idle", "Walk 2", "Run 2"]
    );
}

#[test]
fn a_clip_is_dragged_in_an_arrow_is_reconnected_and_a_comment_is_kept() {
    let mut designer = Designer::new();
    let below = designer.rect("State Rest").center() + vec2(-130.0, 40.0);
    designer.click("Drag in").enter("Search clips", "roll");
    designer
        .drag(designer.rect("Clip Roll").center(), below)
        .click("Transition Stop");
    designer.drag(
        designer.rect("End of the arrow").center(),
        designer.rect("State Roll").center(),
    );
    designer.drag(
        designer.rect("Start of the arrow").center(),
        designer.rect("Any state").center(),
    );
    assert_eq!(
        designer.value::<String>(&format!("{GRAPH}.transitions.Stop.target")),
        "Roll"
    );
    assert!(designer.value::<bool>(&format!("{GRAPH}.transitions.Stop.from_any")) && designer.problems().is_empty());
    assert!(
        designer
            .click("New state")
            .click("Comment")
            .enter("Text", "Mind the gap")
            .sees("Comment: Mind the gap")
    );
}

#[test]
fn a_rename_inside_a_nested_machine_is_followed_there_and_around_it_only() {
    let mut designer = Designer::on("fighter");
    designer
        .double_click("State Air")
        .click("State Land")
        .enter("Name", "Move");
    let graph: Graph = designer.value("characters.fighter.graph");
    assert_eq!(
        graph
            .states
            .get("Air")
            .unwrap()
            .transitions
            .get("Touch down")
            .unwrap()
            .target,
        "Move"
    );
    assert_eq!(graph.transitions.get("Recover").unwrap().within, "Move");
    designer
        .click("States of fighter")
        .click("State Move")
        .enter("Name", "Walk");
    let graph: Graph = designer.value("characters.fighter.graph");
    assert_eq!(
        graph
            .states
            .get("Air")
            .unwrap()
            .transitions
            .get("Touch down")
            .unwrap()
            .target,
        "Move"
    );
    assert!(graph.start == "Walk" && designer.problems().is_empty());
}
