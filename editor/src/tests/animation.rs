//! Clips, masks, layers, and the panes that explain a graph.

use eframe::egui::{Key, vec2};
use feelwright_runtime::animation::{ClipSettings, Graph, Input, NodeKind};

use super::designer::{Designer, difference};

const GRAPH: &str = "characters.mannequin.graph";

#[test]
fn a_clip_is_scrubbed_trimmed_and_marked() {
    let mut designer = Designer::new();
    let standing = designer.click("Clips").click("Clip Run").picture();
    assert!(
        designer.sees("Its feet plant at 4.0") || designer.sees("Its feet plant at 3.9"),
        "{:?}",
        designer.texts()
    );
    let ruler = designer.rect("Clip ruler");
    assert!(
        difference(&standing, &designer.click_at(ruler.center()).picture()) > 200 && !designer.project().is_edited()
    );
    designer
        .click("Add an event")
        .click("Detect feet")
        .drag_by("Event 1", vec2(ruler.width() / 7.0, 0.0));
    designer
        .drag_by("End of the trim", vec2(-ruler.width() / 7.0, 0.0))
        .click("Loop");
    let run: ClipSettings = designer.value(&format!("{GRAPH}.clips.Run"));
    assert!(
        (run.events[0].time - 0.45).abs() < 0.01 && (run.trim.unwrap().1 - 0.6).abs() < 0.01 && !run.looped,
        "{run:?}"
    );
    assert!(
        run.feet.len() == 2 && ((run.feet[1].time - run.feet[0].time) - 0.35).abs() < 0.02,
        "{run:?}"
    );
}

#[test]
fn the_pad_moves_parameters_and_samples_and_places_them_by_their_speed() {
    let mut designer = Designer::on("fighter");
    designer.double_click("State Move").click("Node By velocity");
    let at = designer
        .rect("Sample StrafeLeft")
        .center()
        .lerp(designer.rect("Sample Walk").center(), 0.5);
    let values = |designer: &Designer| {
        ["left", "ahead"].map(|it| {
            if let Some(Input::Float(value)) = designer.animator().get(it) {
                (value * 10.0).round()
            } else {
                f32::NAN
            }
        })
    };
    assert_eq!(values(designer.click_at(at)), [7.0, 7.0]);
    assert_eq!(values(designer.shortcut(Key::Z)), [0.0, 14.0]);
    let places =
        |designer: &Designer| match designer.value("characters.fighter.graph.states.Move.nodes.By velocity.kind") {
            NodeKind::Space2d { samples, .. } => samples.iter().flat_map(|it| it.at).collect::<Vec<_>>(),
            other => panic!("{other:?}"),
        };
    let authored = places(&designer);
    assert!(places(designer.drag_by("Sample Run", vec2(60.0, 30.0)))[4] > 0.5);
    let measured = places(designer.click("Place by measured speed"));
    assert!(
        measured
            .iter()
            .zip(&authored)
            .all(|(measured, authored)| (measured - authored).abs() < 0.1),
        "{measured:?}"
    );
}

#[test]
fn an_upper_body_attack_is_built_on_a_layer_with_a_tinted_mask() {
    let mut designer = Designer::new();
    designer
        .click("Add parameter")
        .click("Trigger")
        .click("Layers of the graph")
        .click("New layer");
    let untinted = designer.click("Choose the bones that it moves").picture();
    assert!(difference(&untinted, &designer.click("Bone spine").click("Bone neck").picture()) > 200);
    designer
        .click("Layers of the graph")
        .click("layer")
        .click("New state")
        .pick("attack");
    designer.drag(
        designer.rect("Transition from Empty").center(),
        designer.rect("State Attack").center(),
    );
    designer.click("Add to conditions").click("trigger is fired");
    let graph: Graph = designer.value(GRAPH);
    assert_eq!(
        graph
            .masks
            .get(&graph.layers.get("layer").unwrap().mask)
            .unwrap()
            .branches
            .iter()
            .map(|it| (it.bone.as_str(), it.weight))
            .collect::<Vec<_>>(),
        [("spine", 1.0), ("neck", 0.0)]
    );
    designer.click("Fire trigger").scrub(0.035);
    assert_eq!(
        designer.animator().playing().map(|it| it.state).collect::<Vec<_>>(),
        ["Locomotion", "Attack"]
    );
}

#[test]
fn any_tick_says_why_and_the_log_and_the_lane_list_what_fired() {
    let mut designer = Designer::on("fighter");
    designer
        .scrub(0.05)
        .click("Fire jump")
        .click("Fire roll")
        .key(Key::Period)
        .click("Why");
    assert!(
        designer.sees("Roll: fired")
            && designer.sees("Jump: lost to Roll on priority")
            && designer.sees("Strike: attack has not been fired")
    );
    assert!(
        designer.scrub(0.3).sees("Roll from tick 31") && designer.sees("Move from tick 91"),
        "{:?}",
        designer.texts()
    );
    designer.click("Tick 91: Get up entered Move");
    (0..4).for_each(|_| _ = designer.key(Key::Comma));
    assert!(
        designer.sees("Get up: 4 ticks until exit time"),
        "{:?}",
        designer.texts()
    );
    let plain = designer.click("Frame the scene").picture();
    for overlay in ["Skeleton", "Paths"] {
        assert!(
            difference(&plain, &designer.click(overlay).picture()) > 50
                && difference(&plain, &designer.click(overlay).picture()) == 0
        );
    }
}

#[test]
fn compression_detail_and_clip_files_report_in_the_inspector() {
    let (mut designer, folder) = (Designer::new(), tempfile::tempdir().unwrap());
    assert!(designer.click("Use compression").sees("Worst error") && designer.sees("Full detail"));
    assert!(
        designer
            .enter("Slow beyond", "1")
            .click("Put the game's viewer here, for level of detail")
            .sees("15 Hz")
    );
    let mut renamed = feelwright_assets::MANNEQUIN.to_vec();
    let place = renamed.windows(9).position(|it| it == b"\"thigh_l\"").unwrap();
    renamed[place + 1..place + 6].copy_from_slice(b"femur");
    std::fs::write(folder.path().join("more.glb"), renamed).unwrap();
    designer
        .select("Graph")
        .click("Add clip file")
        .click("New clip file")
        .click("Choose…")
        .enter("Path", folder.path().join("more.glb"));
    assert!(designer.sees("1 unmatched") && designer.project().clips("mannequin").contains(&"clips/Walk"));
    assert!(designer.click("Match for femur_l").pick("thigh_l").sees("0 unmatched"));
}
