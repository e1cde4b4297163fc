//! Blend trees, synced cycles and their events.

use crate::*;

fn set(animator: &mut Animator, parameter: &str, value: f32) {
    animator.set(parameter, Input::Float(value)).unwrap();
}

fn plane(spread: &str, samples: &str) -> Result<Machine, Vec<Finding>> {
    machine(&format!(
        r#"parameters: {{"x": Float(), "y": Float()}}, states: {{"s": (output: "plane", nodes: {{
            "a": (kind: Clip(clip: "idle")), "b": (kind: Clip(clip: "walk")), "c": (kind: Clip(clip: "jog")), "d": (kind: Clip(clip: "jog")),
            "plane": (kind: Space2d(x: "x", y: "y", spread: {spread}, samples: [{samples}])),
        }})}}"#
    ))
}

fn weights_at(animator: &mut Animator, [x, y]: [f32; 2]) -> [f32; 4] {
    set(animator, "x", x);
    set(animator, "y", y);
    ["a", "b", "c", "d"].map(|node| animator.node_weight(&path("states.s"), node, None))
}

#[test]
fn a_grid_is_bilinear_and_must_be_full() {
    let three = r#"(node: "d", at: (2, 1)), (node: "a", at: (0, 0)), (node: "b", at: (2, 0))"#;
    assert!(
        plane("Grid", three).unwrap_err()[0]
            .message
            .contains("no sample at (0, 1)")
    );
    let mut animator = Animator::new(&plane("Grid", &format!(r#"{three}, (node: "c", at: (0, 1))"#)).unwrap());
    assert_eq!(weights_at(&mut animator, [0.5, 0.5]), [0.375, 0.125, 0.375, 0.125]);
    near(place(&animator, 1.0)[0], 1.125);
}

#[test]
fn free_samples_have_all_the_weight_at_their_places_and_share_it_smoothly_between() {
    let places = [[0.0, 0.0], [1.0, 0.2], [-0.5, 2.0], [0.3, -1.0]];
    let samples = ["a", "b", "c", "d"]
        .iter()
        .zip(places)
        .map(|(node, [x, y])| format!(r#"(node: "{node}", at: ({x}, {y})),"#));
    let mut animator = Animator::new(&plane("Free", &samples.collect::<String>()).unwrap());
    (0..4).for_each(|sample| near(weights_at(&mut animator, places[sample])[sample], 1.0));
    let along: Vec<_> = (-300..300_i16)
        .map(|step| weights_at(&mut animator, [0.01, 0.007].map(|it| it * f32::from(step))))
        .collect();
    for pair in along.windows(2) {
        near(pair[0].iter().sum(), 1.0);
        assert!(
            pair[0]
                .iter()
                .zip(pair[1])
                .all(|(one, next)| *one >= 0.0 && (one - next).abs() < 0.03)
        );
    }
}

#[test]
fn speed_and_additive_nodes_nest_and_what_has_no_weight_stands_still() {
    let mut animator = animator(
        r#"parameters: {"rate": Float(value: 0.5), "more": Float()}, states: {"s": (output: "sum", nodes: {
            "walk": (kind: Clip(clip: "walk")), "jog": (kind: Clip(clip: "jog")),
            "slow": (kind: Speed(input: "walk", rate: 0.5, rate_by: "rate")),
            "sum": (kind: Additive(base: "slow", addition: "jog", weight_by: "more")),
        })}"#,
    );
    run(&mut animator, 60);
    near(place(&animator, 1.0)[1], 0.25);
    set(&mut animator, "more", 0.5);
    run(&mut animator, 24);
    near(place(&animator, 1.0)[0], 1.0);
    near(place(&animator, 1.0)[1], 0.35 + 0.5 * 0.5);
}

fn stepping(walk: &str, jog: &str) -> Animator {
    animator(&format!(r#"{LOCOMOTION}, clips: {{"walk": ({walk}), "jog": ({jog})}}"#))
}

const WALK_STEPS: &str = r#"events: [(name: "left", time: 0.25), (name: "right", time: 0.75)]"#;

#[test]
fn a_clip_with_no_weight_has_no_events_and_one_with_all_has_each_once() {
    for (speed, count) in [(0.0, 0), (1.0, 10)] {
        let mut animator = stepping(WALK_STEPS, "");
        set(&mut animator, "speed", speed);
        assert_eq!(events(&mut animator, 300, TICK).len(), count);
    }
}

#[test]
fn mixed_gaits_give_one_event_a_footfall_however_the_mix_wavers() {
    let mut animator = stepping(
        WALK_STEPS,
        r#"events: [(name: "left", time: 0.1), (name: "right", time: 0.7)]"#,
    );
    let heard: Vec<_> = (0..1080)
        .flat_map(|tick| {
            (
                set(&mut animator, "speed", if tick % 6 < 3 { 1.4 } else { 1.6 }),
                events(&mut animator, 1, TICK),
            )
                .1
        })
        .collect();
    assert_eq!(heard, ["left", "right"].repeat(20));
}

#[test]
fn foot_markers_make_gaits_land_together() {
    let mut animator = stepping(
        "feet: [(foot: Left, time: 0.2), (foot: Right, time: 0.6)]",
        "feet: [(foot: Right, time: 0.08), (foot: Left, time: 0.56)]",
    );
    let phases = |animator: &Animator| {
        [1.0, 2.0]
            .map(|speed| (animator.clone(), speed))
            .map(|(mut copy, speed)| (set(&mut copy, "speed", speed), place(&copy, 1.0)[1]).1)
    };
    phases(&animator)
        .into_iter()
        .zip([0.2, 0.7])
        .for_each(|(got, right)| near(got, right));
    set(&mut animator, "speed", 1.5);
    run(&mut animator, 27);
    phases(&animator)
        .into_iter()
        .zip([0.6, 0.1])
        .for_each(|(got, right)| near(got, right));
}

#[test]
fn an_event_comes_once_on_its_step_and_survives_a_long_step_a_loop_and_a_fade() {
    let marked = r#", clips: {"idle": (trim: Some((0, 1)), events: [(name: "e", time: 0.105)])}"#;
    let fresh = || {
        animator(
            &(two_states(
                r#"clip: "walk""#,
                r#"duration: 0.5, conditions: [On(parameter: "go")]"#,
                "exit_time: Some(99)",
            ) + marked),
        )
    };
    let (mut stepped, mut jumped, mut fading) = (fresh(), fresh(), fresh());
    for step in 1..=12 {
        let before = stepped.clone();
        assert_eq!(events(&mut stepped, 1, TICK).len(), usize::from(step == 7));
        (0..100).for_each(|_| _ = place(&stepped, 0.5));
        assert_eq!(
            events(&mut { before }, 1, TICK).len(),
            stepped.events().count(),
            "going back and on again is the same step"
        );
    }
    assert_eq!(
        [0.5, 0.7, 2.0].map(|seconds| events(&mut jumped, 1, seconds).len()),
        [1, 1, 2]
    );
    fading.set("go", Input::Bool(true)).unwrap();
    assert_eq!(events(&mut fading, 120, TICK), ["e"]);
}
