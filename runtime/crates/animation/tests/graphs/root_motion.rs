//! Root motion: what moves the character, and what stays in the pose.

use feelwright_animation::{Animator, PoseScratch, Property, RootMotionDelta, Skeleton};

use crate::support::*;

const ON_THE_GROUND: &str = "x: true, z: true, yaw: true";

/// An animator for a graph whose clips all extract root motion with the same settings.
fn walker(graph_fields: &str, root_motion_fields: &str) -> Animator {
    // The root hangs under a parent that is turned and scaled, as exporters leave it.
    let mut skeleton = Skeleton::default();
    let top = skeleton.push("top", None, [0.0; 3], yaw(180.0), [0.5; 3]);
    let root = skeleton.push("root", Some(top), [0.0, 2.0, 0.0], yaw(0.0), [1.0; 3]);

    // A slide is given in model space, so its keys have to undo that parent.
    let slide = |[x, y, z]: [f32; 3]| {
        let keys = [[0.0, 2.0, 0.0, 0.0], [-2.0 * x, 2.0 + 2.0 * y, -2.0 * z, 0.0]];
        linear_channel(root, Property::Translation, 1.0, &keys)
    };
    let turn = |seconds, from, to| linear_channel(root, Property::Rotation, seconds, &[yaw(from), yaw(to)]);
    let clips = [
        ("turn", vec![turn(0.51, 0.0, 90.0)]),
        ("north", vec![slide([0.0, 0.0, 1.0])]),
        ("east", vec![slide([1.0, 0.0, 0.0]), turn(1.0, 90.0, 90.0)]),
        ("climb", vec![slide([1.0, 2.0, 3.0])]),
    ];

    let settings: String = clips
        .iter()
        .map(|(name, _)| format!(r#""{name}": (root_motion: ({root_motion_fields})),"#))
        .collect();
    let graph = format!("{graph_fields}, clips: {{{settings}}}");
    Animator::new(&compile_on(&rig(skeleton, clips), &graph).unwrap())
}

/// Plays for some seconds and adds up the root motion. The last step is cut short to end on time.
fn total_root_motion(animator: &mut Animator, seconds: f32, tick_rate: f32) -> RootMotionDelta {
    let mut total = RootMotionDelta::default();
    for step in 0..(seconds * tick_rate).ceil() as u16 {
        let remaining = seconds - f32::from(step) / tick_rate;
        animator.step(remaining.min(1.0 / tick_rate));
        total = total.then(animator.travel());
    }
    total
}

/// Where the pose leaves the root joint, in model space.
fn root_position(animator: &Animator) -> [f32; 3] {
    animator.joints(1.0, &mut PoseScratch::default())[1][3]
}

#[test]
fn four_quarter_turns_are_a_whole_one_at_any_rate() {
    for tick_rate in [30.0, 60.0, 144.0] {
        let mut animator = walker(&one_clip_graph("turn"), ON_THE_GROUND);

        let degrees = total_root_motion(&mut animator, 2.04, tick_rate).yaw.to_degrees();

        assert!((degrees - 360.0).abs() < 0.01, "turned {degrees}° at {tick_rate} Hz");
    }
}

#[test]
fn a_fade_between_clips_that_face_different_ways_goes_straight_ahead() {
    let [north, east] = ["north", "east"].map(clip_state);
    let graph = format!(
        r#"states: {{"a": {north}, "b": {east}}},
        transitions: {{"t": (source: "a", target: "b", duration: 0.5, exit_time: Some(0))}}"#
    );
    let mut animator = walker(&graph, ON_THE_GROUND);

    let total = total_root_motion(&mut animator, 0.5, 60.0);

    assert_all_near(total.offset, [0.0, 0.0, 0.5]);
}

#[test]
fn loops_add_up_and_the_mesh_stays_on_the_character() {
    let mut animator = walker(&one_clip_graph("north"), ON_THE_GROUND);

    let distance = total_root_motion(&mut animator, 10.5, 60.0).offset[2];

    assert!((distance - 10.5).abs() < 1e-3, "moved {distance}");
    assert_all_near(root_position(&animator), [0.0, 1.0, 0.0]);
}

#[test]
fn a_clip_that_plays_in_place_moves_neither_the_mesh_nor_the_character() {
    let mut animator = walker(&one_clip_graph("north"), "z: true, in_place: true");

    let total = total_root_motion(&mut animator, 1.5, 60.0);

    assert_eq!(total, RootMotionDelta::default());
    assert_all_near(root_position(&animator), [0.0, 1.0, 0.0]);
}

#[test]
fn an_axis_that_is_not_extracted_stays_in_the_pose() {
    let mut animator = walker(&one_clip_graph("climb"), "y: true");

    let total = total_root_motion(&mut animator, 0.5, 60.0);

    assert_all_near(total.offset, [0.0, 1.0, 0.0]);
    assert_all_near(root_position(&animator), [0.5, 1.0, 1.5]);
}
