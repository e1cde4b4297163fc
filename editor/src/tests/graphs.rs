//! Characters and the node editor.

use eframe::egui::{Event, Key, vec2};
use feelwright_params::ParamPath;
use feelwright_runtime::animation::{Condition, Graph, NodeKind, State, Transition};

use super::assertions::{assert_above, assert_below, changed_pixels};
use super::designer::Designer;

const GRAPH: &str = "characters.mannequin.graph";

fn graph(designer: &Designer) -> Graph {
    designer.value(GRAPH)
}

fn transition(designer: &Designer, name: &str) -> Transition {
    designer.value(&format!("{GRAPH}.transitions.{name}"))
}

fn locomotion(designer: &Designer) -> State {
    designer.value(&format!("{GRAPH}.states.Locomotion"))
}

/// Drags a wire from a node's output to an input.
fn wire(designer: &mut Designer, source: &str, input: &str) {
    // The exact middle of a socket belongs to its node, so aim a little outside.
    let from = designer.center(&format!("Output of {source}")) + vec2(3.0, 0.0);
    let to = designer.center(input) - vec2(3.0, 0.0);
    designer.drag(from, to);
}

#[test]
fn a_model_that_is_dropped_or_opened_plays_a_guessed_graph() {
    let folder = tempfile::tempdir().unwrap();
    let model = folder.path().join("Hero one.glb");
    std::fs::write(&model, feelwright_assets::MANNEQUIN).unwrap();
    let mut designer = Designer::new();

    designer.drop_file(&model);
    assert_eq!(designer.selection().to_string(), "characters.Hero one");
    designer.assert_sees("States of Hero one");
    designer.assert_sees("State Locomotion");

    // It walks, and runs when it is told to.
    let state = ParamPath::new(["states", "Locomotion"]);
    assert_eq!(designer.animator().node_weight(&state, "Walk", None), 1.0);
    let walking = designer.picture();
    let running = designer.enter("Live speed", "4").picture();
    assert_above(changed_pixels(&walking, &running), 200);

    designer.click("File").click("Open…").enter("Path", &model);
    let characters: Vec<_> = designer.frame().characters().map(|character| character.name).collect();
    assert_eq!(characters, ["mannequin", "Hero one", "Hero one 2"]);
}

#[test]
fn a_state_and_a_transition_are_drawn_and_then_play() {
    let mut designer = Designer::new();
    let original = graph(&designer);

    // A new transition is a problem until it has a condition.
    designer
        .click("New state")
        .pick("run")
        .drag_by("State Run", vec2(60.0, 20.0));
    designer.drag_onto("Transition from Locomotion", "State Run");
    designer.assert_sees("Nothing says when this transition fires");
    designer.assert_sees("Problems (1)");
    designer
        .click("Add to conditions")
        .click("speed > 2")
        .enter("Conditions 1 value", "3");
    let conditions = transition(&designer, "Locomotion to Run").conditions;
    assert_eq!(
        conditions,
        [Condition::Above {
            parameter: "speed".into(),
            value: 3.0
        }]
    );

    // It fires only above its threshold.
    designer.enter("Live speed", "2.9").key(Key::Period);
    assert_eq!(designer.animator().state(), Some("Locomotion"));
    designer.enter("Live speed", "3.1").key(Key::Period);
    let under_way = designer.animator().playing().next().unwrap().transition;
    assert_eq!(under_way.map(|(path, _)| path.name()), Some("Locomotion to Run"));

    designer.click("State Run").key(Key::Delete);
    assert_eq!(graph(&designer), original, "the transition should go with its state");

    while designer.project().undo_label().is_some() {
        designer.undo();
    }
    designer.assert_unedited();
}

#[test]
fn a_blend_tree_is_wired_and_its_weights_follow_speed() {
    // While the Rest state plays, turn it into a blend of three clips.
    let mut designer = Designer::new();
    designer.click("Live rest").scrub(0.1).double_click("State Rest");
    designer.click("New node").click("Blend space 1D");
    designer.click("New node").pick("walk").click("New node").pick("run");
    for (number, clip) in (1..).zip(["Idle", "Walk", "Run"]) {
        wire(&mut designer, clip, &format!("Input {number} of Blend space 1D"));
    }
    wire(&mut designer, "Blend space 1D", "Input 1 of Output");
    designer.click("Node Blend space 1D").enter("Samples 2 at", "1");
    designer.assert_no_problems();
    assert_eq!(designer.animator().state(), Some("Rest"));

    designer.enter("Live speed", "0.25");
    designer.assert_sees("Idle weighs 75%");
    designer.assert_sees("Walk weighs 25%");
    designer.assert_sees("Run weighs 0%");

    let slow = designer.picture();
    designer.drag_by("Live speed", vec2(200.0, 0.0));
    designer.assert_sees("Run weighs 100%");
    assert_above(changed_pixels(&slow, &designer.picture()), 200);

    // Moving a live parameter can be undone, and can be kept in the preset.
    designer.undo().assert_sees("Idle weighs 75%");
    designer.click("Keep as the start value of speed");
    assert_eq!(designer.value::<f32>(&format!("{GRAPH}.parameters.speed.value")), 0.25);
}

#[test]
fn nodes_move_and_a_wire_or_a_node_is_deleted_and_undone_while_playing() {
    let mut designer = Designer::new();
    let original = graph(&designer);

    // Only looking at a tree moves nothing.
    designer.double_click("State Locomotion").frames(3).assert_unedited();
    designer.drag_by("Node Idle", vec2(-30.0, 0.0));
    assert_below(locomotion(&designer).nodes.get("Idle").unwrap().position[0], -520.0);

    let middle_of_wire = designer
        .center("Output of By speed")
        .lerp(designer.center("Input 1 of Output"), 0.5);
    designer.click_at(middle_of_wire).key(Key::Delete);
    assert_eq!(locomotion(&designer).output, "");

    designer.undo().key(Key::Space).click("Node Idle").key(Key::Delete);
    designer.assert_does_not_see("Node Idle");
    designer.assert_sees("Unfinished parts play as they last worked");

    designer.click("States of mannequin").undo().undo();
    assert_eq!(graph(&designer), original);
    designer.assert_unedited();
}

#[test]
fn several_states_are_selected_moved_copied_with_their_transitions_and_deleted() {
    let mut designer = Designer::new();
    let original = graph(&designer);

    // Drag a box around both states, and move them by one.
    let around = designer
        .rect("State Locomotion")
        .union(designer.rect("State Rest"))
        .expand(14.0);
    designer
        .drag(around.right_bottom(), around.left_top())
        .drag_by("State Rest", vec2(0.0, 30.0));
    let moved = graph(&designer);
    for state in moved.states.values() {
        assert_above(state.position[1], 25.0);
    }

    designer.event(Event::Copy).event(Event::Paste(String::new())).frames(3);
    let copy = transition(&designer, "Stop 2");
    assert_eq!(copy.source, "Locomotion 2");
    assert_eq!(copy.target, "Rest 2");

    designer.click("Arrange");
    let arranged = graph(&designer).states;
    let position = |name| arranged.get(name).unwrap().position;
    assert_eq!(position("Locomotion"), [0.0, 0.0]);
    assert_eq!(position("Rest"), [266.0, 0.0]);
    for copy in ["State Locomotion 2", "State Rest 2"] {
        for other in ["State Locomotion", "State Rest"] {
            assert!(
                !designer.rect(copy).intersects(designer.rect(other)),
                "{copy} covers {other}"
            );
        }
    }

    // The copies are still selected.
    designer.undo().key(Key::Delete);
    assert_eq!(graph(&designer), moved);
    designer.undo().undo().undo();
    assert_eq!(graph(&designer), original);
}

#[test]
fn several_nodes_are_edited_at_once_and_duplicated_with_their_wires() {
    let mut designer = Designer::new();
    designer.double_click("State Locomotion");
    let around = designer.rect("Node Walk").union(designer.rect("Node Run")).expand(5.0);
    let corner = around.left_bottom() + vec2(-8.0, 8.0);

    designer.drag(corner, around.center_top()).enter("Speed", "1.5");
    let mut speeds = Vec::new();
    for node in locomotion(&designer).nodes.values() {
        if let NodeKind::Clip { speed, .. } = node.kind {
            speeds.push(speed);
        }
    }
    assert_eq!(speeds, [1.0, 1.5, 1.5]);

    // Take in the blend node too. Its copy is wired to the copies, and to the clip that was not copied.
    let far_corner = designer
        .center("Node By speed")
        .min(around.right_top() + vec2(150.0, 0.0));
    designer.drag(corner, far_corner).shortcut(Key::D);
    let tree = locomotion(&designer);
    assert_eq!(
        tree.nodes.get("By speed 2").unwrap().kind.inputs(),
        ["Idle", "Walk 2", "Run 2"]
    );
}

#[test]
fn a_clip_is_dragged_in_an_arrow_is_reconnected_and_a_comment_is_kept() {
    let mut designer = Designer::new();
    let empty_spot = designer.center("State Rest") + vec2(-130.0, 40.0);
    designer.click("Drag in").enter("Search clips", "roll");
    designer.drag(designer.center("Clip Roll"), empty_spot);

    designer.click("Transition Stop");
    designer
        .drag_onto("End of the arrow", "State Roll")
        .drag_onto("Start of the arrow", "Any state");
    let stop = transition(&designer, "Stop");
    assert_eq!(stop.target, "Roll");
    assert!(stop.from_any, "{stop:?}");
    designer.assert_no_problems();

    designer
        .click("New state")
        .click("Comment")
        .enter("Text", "Mind the gap");
    designer.assert_sees("Comment: Mind the gap");
}

#[test]
fn a_rename_inside_a_nested_machine_is_followed_there_and_around_it_only() {
    let (mut designer, _folder) = Designer::on_fighter_graph();
    let text_at =
        |designer: &Designer, path: &str| designer.value::<String>(&format!("characters.fighter.graph.{path}"));

    // Give an inner state the name of an outer one.
    designer
        .double_click("State Air")
        .click("State Land")
        .enter("Name", "Move");
    assert_eq!(text_at(&designer, "states.Air.transitions.Touch down.target"), "Move");
    assert_eq!(text_at(&designer, "transitions.Recover.within"), "Move");

    // Renaming the outer one leaves the inner machine alone.
    designer
        .click("States of fighter")
        .click("State Move")
        .enter("Name", "Walk");
    assert_eq!(text_at(&designer, "states.Air.transitions.Touch down.target"), "Move");
    assert_eq!(text_at(&designer, "start"), "Walk");
    designer.assert_no_problems();
}
