//! Clips, masks, layers, and the panes that explain a graph.

use eframe::egui::{Event, Key, vec2};
use feelwright_runtime::animation::{ClipSettings, Graph, Input, NodeKind, Retarget};

use super::assertions::{assert_above, assert_near, changed_pixels};
use super::designer::Designer;

const GRAPH: &str = "characters.mannequin.graph";

#[test]
fn a_clip_is_scrubbed_trimmed_and_marked() {
    let mut designer = Designer::new();
    let first_pose = designer.click("Clips").click("Clip Run").picture();
    let gait = designer
        .texts()
        .into_iter()
        .find(|text| text.contains("Its feet plant at"))
        .unwrap();
    assert!(gait.contains("plant at 4.0") || gait.contains("plant at 3.9"), "{gait}");

    // Scrubbing poses the model, and is no edit.
    let ruler = designer.rect("Clip ruler");
    let middle_pose = designer.click_at(ruler.center()).picture();
    assert_above(changed_pixels(&first_pose, &middle_pose), 200);
    designer.assert_unedited();

    // A seventh of the ruler is a tenth of a second.
    let tenth_of_a_second = vec2(ruler.width() / 7.0, 0.0);
    designer
        .click("Add an event")
        .click("Detect feet")
        .drag_by("Event 1", tenth_of_a_second);
    designer.drag_by("End of the trim", -tenth_of_a_second).click("Loop");

    let run: ClipSettings = designer.value(&format!("{GRAPH}.clips.Run"));
    assert_near(run.events[0].time, 0.45, 0.01);
    assert_near(run.trim.unwrap().1, 0.6, 0.01);
    assert!(!run.looped, "{run:?}");
    assert_eq!(run.feet.len(), 2);
    assert_near(run.feet[1].time - run.feet[0].time, 0.35, 0.02);
}

/// The fighter's live velocity to the left and ahead, in tenths of a metre a second.
fn live_velocity(designer: &Designer) -> [f32; 2] {
    ["left", "ahead"].map(|parameter| match designer.animator().get(parameter) {
        Some(Input::Float(value)) => (value * 10.0).round(),
        other => panic!("{parameter} is {other:?}"),
    })
}

/// The coordinates of every sample in the fighter's blend space, one after another.
fn sample_coordinates(designer: &Designer) -> Vec<f32> {
    match designer.value("characters.fighter.graph.states.Move.nodes.By velocity.kind") {
        NodeKind::Space2d { samples, .. } => samples.iter().flat_map(|sample| sample.at).collect(),
        other => panic!("the node is {other:?}"),
    }
}

#[test]
fn the_pad_moves_parameters_and_samples_and_places_them_by_their_speed() {
    let (mut designer, _folder) = Designer::on_fighter_graph();
    designer.double_click("State Move").click("Node By velocity");

    let between_samples = designer
        .center("Sample StrafeLeft")
        .lerp(designer.center("Sample Walk"), 0.5);
    designer.click_at(between_samples);
    assert_eq!(live_velocity(&designer), [7.0, 7.0]);
    designer.undo();
    assert_eq!(live_velocity(&designer), [0.0, 14.0]);

    let authored = sample_coordinates(&designer);
    designer.drag_by("Sample Run", vec2(60.0, 30.0));
    assert_above(sample_coordinates(&designer)[4], 0.5);

    designer.click("Place by measured speed");
    for (measured, authored) in sample_coordinates(&designer).into_iter().zip(authored) {
        assert_near(measured, authored, 0.1);
    }
}

#[test]
fn an_upper_body_attack_is_built_on_a_layer_with_a_tinted_mask() {
    let mut designer = Designer::new();
    designer.click("Add parameter").click("Trigger");
    designer.click("Layers of the graph").click("New layer");

    // Choosing bones tints them.
    let untinted = designer.click("Choose the bones that it moves").picture();
    let tinted = designer.click("Bone spine").click("Bone neck").picture();
    assert_above(changed_pixels(&untinted, &tinted), 200);

    // Give the layer a state that the trigger leads to.
    designer
        .click("Layers of the graph")
        .click("layer")
        .click("New state")
        .pick("attack");
    designer.drag_onto("Transition from Empty", "State Attack");
    designer.click("Add to conditions").click("trigger is fired");

    let graph: Graph = designer.value(GRAPH);
    let mask = graph.masks.get(&graph.layers.get("layer").unwrap().mask).unwrap();
    let branches: Vec<_> = mask
        .branches
        .iter()
        .map(|branch| (branch.bone.as_str(), branch.weight))
        .collect();
    assert_eq!(branches, [("spine", 1.0), ("neck", 0.0)]);

    designer.click("Fire trigger").scrub(0.035);
    let states: Vec<_> = designer.animator().playing().map(|layer| layer.state).collect();
    assert_eq!(states, ["Locomotion", "Attack"]);
}

#[test]
fn any_tick_says_why_and_the_log_and_the_lane_list_what_fired() {
    let (mut designer, _folder) = Designer::on_fighter_graph();
    designer
        .scrub(0.05)
        .click("Fire jump")
        .click("Fire roll")
        .key(Key::Period)
        .click("Why");
    designer.assert_sees("Roll: fired");
    designer.assert_sees("Jump: lost to Roll on priority");
    designer.assert_sees("Strike: attack has not been fired");

    designer.key(Key::T).scrub(0.3);
    designer.assert_sees("Roll from tick 31");
    designer.assert_sees("Move from tick 91");

    // Go to a line of the log, and step back from it.
    designer.click("Tick 91: Get up entered Move");
    for _ in 0..4 {
        designer.key(Key::Comma);
    }
    designer.assert_sees("Get up: 4 ticks until exit time");

    designer.choose("Choose the view", "Frame the scene");
    let plain = designer.event(Event::PointerGone).picture();
    for overlay in ["Skeleton", "Paths"] {
        assert_above(changed_pixels(&plain, &designer.toggle_overlay(overlay).picture()), 50);
        assert_eq!(
            changed_pixels(&plain, &designer.toggle_overlay(overlay).picture()),
            0,
            "{overlay}"
        );
    }
}

#[test]
fn compression_detail_and_clip_files_report_in_the_inspector() {
    let mut designer = Designer::new();
    designer.click("Use compression");
    designer.assert_sees("Worst error");
    designer.assert_sees("Full detail");
    designer
        .scroll_to("Slow beyond")
        .enter("Slow beyond", "1")
        .choose("Choose the view", "Put the game's viewer here, for level of detail");
    designer.assert_sees("15 Hz");

    // Make a clip file in which one bone has another name.
    let folder = tempfile::tempdir().unwrap();
    let clip_file = folder.path().join("more.glb");
    let mut bytes = feelwright_assets::MANNEQUIN.to_vec();
    let quote = bytes.windows(9).position(|window| window == b"\"thigh_l\"").unwrap();
    bytes[quote + 1..quote + 6].copy_from_slice(b"femur");
    std::fs::write(&clip_file, bytes).unwrap();

    designer.select("Graph").click("Add clip file");
    designer.enter("Path", &clip_file);

    // The skeletons differ, so the new entry is retargeted as a humanoid. By name, that bone has no match.
    let method: Retarget = designer.value("characters.mannequin.graph.clip_files.clips.retarget");
    assert_eq!(method, Retarget::Humanoid);
    designer.click("Retarget").click("By name");
    designer.assert_sees("1 unmatched");
    let clips = designer.project().clips("mannequin");
    assert!(clips.contains(&"clips/Walk"), "{clips:?}");

    designer.click("Match for femur_l").pick("thigh_l");
    designer.assert_sees("0 unmatched");
}
