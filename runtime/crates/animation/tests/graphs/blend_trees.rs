//! Blend spaces, and the other nodes of a blend tree.

use feelwright_animation::{Animator, Machine};
use feelwright_params::Finding;

use crate::support::*;

const PLANE_NODES: [&str; 4] = ["a", "b", "c", "d"];

/// A graph with a 2D blend space, whose samples may name the four [`PLANE_NODES`].
fn plane(spread: &str, samples: &str) -> Result<Machine, Vec<Finding>> {
    compile(&format!(
        r#"parameters: {{"x": Float(), "y": Float()}},
        states: {{"s": (output: "plane", nodes: {{
            "a": (kind: Clip(clip: "idle")),
            "b": (kind: Clip(clip: "walk")),
            "c": (kind: Clip(clip: "jog")),
            "d": (kind: Clip(clip: "jog")),
            "plane": (kind: Space2d(x: "x", y: "y", spread: {spread}, samples: [{samples}])),
        }})}}"#
    ))
}

/// Moves the parameters of a [`plane`] to a point, and gives the weight of each of its nodes.
fn weights_at(animator: &mut Animator, [x, y]: [f32; 2]) -> [f32; 4] {
    set_float(animator, "x", x);
    set_float(animator, "y", y);
    PLANE_NODES.map(|node| animator.node_weight(&path("states.s"), node, None))
}

#[test]
fn a_blend_space_mixes_its_neighbours_and_clamps_at_its_ends() {
    let mut animator = animator(LOCOMOTION);

    for (speed, expected) in [(-1.0, 0.0), (0.25, 0.25), (1.0, 1.0), (1.5, 1.5), (9.0, 2.0)] {
        set_float(&mut animator, "speed", speed);
        assert_near(shown_blend(&animator), expected);
    }
}

#[test]
fn weights_are_reported_by_node_and_by_wire() {
    let mut animator = animator(LOCOMOTION);
    let state = path("states.move");

    set_float(&mut animator, "speed", 1.25);

    let weights = ["idle", "walk", "jog", "line", "spare"].map(|node| animator.node_weight(&state, node, None));
    assert_eq!(weights, [0.0, 0.75, 0.25, 1.0, 0.0]);
    assert_eq!(animator.node_weight(&state, "walk", Some("line")), 0.75);
    assert_eq!(animator.node_weight(&state, "walk", Some("spare")), 0.0);
}

#[test]
fn a_grid_is_bilinear_and_must_be_full() {
    let three_corners = r#"(node: "d", at: (2, 1)), (node: "a", at: (0, 0)), (node: "b", at: (2, 0))"#;
    let findings = plane("Grid", three_corners).unwrap_err();
    assert_contains(&findings[0].message, "no sample at (0, 1)");

    let four_corners = format!(r#"{three_corners}, (node: "c", at: (0, 1))"#);
    let mut animator = Animator::new(&plane("Grid", &four_corners).unwrap());
    assert_eq!(weights_at(&mut animator, [0.5, 0.5]), [0.375, 0.125, 0.375, 0.125]);
    assert_near(shown_blend(&animator), 1.125);
}

#[test]
fn free_samples_have_all_the_weight_at_their_positions_and_share_it_smoothly_between() {
    let positions = [[0.0, 0.0], [1.0, 0.2], [-0.5, 2.0], [0.3, -1.0]];
    let sample = |(node, [x, y]): (&str, [f32; 2])| format!(r#"(node: "{node}", at: ({x}, {y})),"#);
    let samples: String = PLANE_NODES.into_iter().zip(positions).map(sample).collect();
    let mut animator = Animator::new(&plane("Free", &samples).unwrap());

    for (index, position) in positions.into_iter().enumerate() {
        assert_near(weights_at(&mut animator, position)[index], 1.0);
    }

    // Cross the plane in small steps, starting and ending well outside the samples.
    let mut along_line = Vec::new();
    for step in -300..300_i16 {
        along_line.push(weights_at(
            &mut animator,
            [0.01 * f32::from(step), 0.007 * f32::from(step)],
        ));
    }

    for pair in along_line.windows(2) {
        assert_near(pair[0].iter().sum(), 1.0);
        for (weight, next) in pair[0].into_iter().zip(pair[1]) {
            assert!(weight >= 0.0, "a weight is {weight}");
            assert!((weight - next).abs() < 0.03, "a weight jumps from {weight} to {next}");
        }
    }
}

#[test]
fn speed_and_additive_nodes_nest_and_what_has_no_weight_stands_still() {
    let mut animator = animator(
        r#"parameters: {"rate": Float(value: 0.5), "more": Float()},
        states: {"s": (output: "sum", nodes: {
            "walk": (kind: Clip(clip: "walk")),
            "jog": (kind: Clip(clip: "jog")),
            "slow": (kind: Speed(input: "walk", rate: 0.5, rate_by: "rate")),
            "sum": (kind: Additive(base: "slow", addition: "jog", weight_by: "more")),
        })}"#,
    );

    // The walk plays at a quarter of its speed.
    run(&mut animator, 60);
    assert_near(shown_playhead(&animator), 0.25);

    // The jog starts only now, so 0.4 s takes it halfway, and half of that movement is added.
    set_float(&mut animator, "more", 0.5);
    run(&mut animator, 24);
    assert_near(shown_blend(&animator), 1.0);
    assert_near(shown_playhead(&animator), 0.35 + 0.5 * 0.5);
}
