//! Graphs played on a rig of one joint, whose x shows what is being mixed.

mod clips;
mod layers;
mod machines;
mod trees;

use std::sync::Arc;

use feelwright_animation::*;
use feelwright_params::{Declared, Finding, Library, Memory, Param};

const TICK: f32 = 1.0 / 60.0;

fn one_joint() -> (Skeleton, JointId) {
    let mut skeleton = Skeleton::default();
    let joint = skeleton.push("root", None, [0.0; 3], [0.0, 0.0, 0.0, 1.0], [1.0; 3]);
    (skeleton, joint)
}

/// Each clip holds x at a value, and runs y from 0 to 1 over its duration, so y shows the phase.
fn rig() -> Arc<Rig> {
    let (skeleton, joint) = one_joint();
    let clip = |x: f32, duration: f32| {
        let values = vec![[x, 0.0, 0.0, 0.0], [x, 1.0, 0.0, 0.0]];
        let channel = Channel::new(
            joint,
            Property::Translation,
            Interpolation::Linear,
            vec![0.0, duration],
            values,
        );
        Clip::new(vec![channel.unwrap()])
    };
    let clips = [
        ("idle", clip(0.0, 3.0)),
        ("walk", clip(1.0, 1.0)),
        ("jog", clip(2.0, 0.8)),
    ];
    Arc::new(Rig::new(skeleton, clips.into_iter().collect()))
}

fn machine(fields: &str) -> Result<Machine, Vec<Finding>> {
    machine_on(&rig(), fields)
}

fn path(text: &str) -> feelwright_params::ParamPath {
    text.parse().unwrap()
}

/// Linear keys, spread evenly over some seconds.
fn keys(joint: JointId, property: Property, seconds: f32, values: &[[f32; 4]]) -> Channel {
    let times = (0..values.len())
        .map(|key| seconds * key as f32 / (values.len() - 1).max(1) as f32)
        .collect();
    Channel::new(joint, property, Interpolation::Linear, times, values.to_vec()).unwrap()
}

fn yaw(degrees: f32) -> [f32; 4] {
    let (sine, cosine) = (degrees.to_radians() / 2.0).sin_cos();
    [0.0, sine, 0.0, cosine]
}

/// The names of the events of some steps.
fn events(animator: &mut Animator, steps: u32, seconds: f32) -> Vec<String> {
    (0..steps)
        .flat_map(|_| {
            (
                animator.step(seconds),
                animator.events().map(|it| it.name.to_owned()).collect::<Vec<_>>(),
            )
                .1
        })
        .collect()
}

fn machine_on(rig: &Arc<Rig>, fields: &str) -> Result<Machine, Vec<Finding>> {
    let mut files = Memory::default();
    files.insert("graph.ron", format!("Graph({fields})").into_bytes());
    let loaded = Library::new(files).load("graph.ron".as_ref(), Graph::record()).unwrap();
    assert_eq!(loaded.problems, []);
    Machine::new(&Graph::from_value(&loaded.value).unwrap(), rig)
}

fn animator(fields: &str) -> Animator {
    Animator::new(&machine(fields).unwrap())
}

fn state(clip: &str) -> String {
    format!(r#"(output: "clip", nodes: {{"clip": (kind: Clip({clip}))}})"#)
}

fn place(animator: &Animator, blend: f32) -> [f32; 3] {
    animator.joints(blend, &mut PoseScratch::default())[0][3]
}

fn run(animator: &mut Animator, ticks: u32) {
    (0..ticks).for_each(|_| animator.step(TICK));
}

#[track_caller]
fn near(got: f32, wanted: f32) {
    assert!((got - wanted).abs() < 1e-4, "{got} is not {wanted}");
}

const LOCOMOTION: &str = r#"
    parameters: {"speed": Float()},
    states: {"move": (output: "line", nodes: {
        "idle": (kind: Clip(clip: "idle", sync: false)),
        "walk": (kind: Clip(clip: "walk")),
        "jog": (kind: Clip(clip: "jog")),
        "line": (kind: Space1d(parameter: "speed", samples: [(node: "jog", at: 2), (node: "idle", at: 0), (node: "walk", at: 1)])),
        "spare": (kind: Blend()),
    })}"#;

fn two_states(second: &str, there: &str, back: &str) -> String {
    format!(
        r#"parameters: {{"go": Bool(), "hit": Trigger(buffer: 0.1)}},
        states: {{"a": {}, "b": {}}},
        transitions: {{"there": (source: "a", target: "b", {there}), "back": (source: "b", target: "a", {back})}}"#,
        state(r#"clip: "idle""#),
        state(second),
    )
}

#[test]
fn a_blend_space_mixes_its_neighbours_and_clamps_at_its_ends() {
    let mut animator = animator(LOCOMOTION);
    for (speed, x) in [(-1.0, 0.0), (0.25, 0.25), (1.0, 1.0), (1.5, 1.5), (9.0, 2.0)] {
        animator.set("speed", Input::Float(speed)).unwrap();
        near(place(&animator, 1.0)[0], x);
    }
    animator.set("speed", Input::Float(1.25)).unwrap();
    let weights =
        ["idle", "walk", "jog", "line", "spare"].map(|node| animator.node_weight(&path("states.move"), node, None));
    assert_eq!(weights, [0.0, 0.75, 0.25, 1.0, 0.0]);
    assert_eq!(animator.node_weight(&path("states.move"), "walk", Some("line")), 0.75);
    assert_eq!(animator.node_weight(&path("states.move"), "walk", Some("spare")), 0.0);
}

#[test]
fn synced_cycles_stay_in_phase() {
    let mut animator = animator(LOCOMOTION);
    animator.set("speed", Input::Float(1.5)).unwrap();
    run(&mut animator, 27);
    for alone in [1.0, 2.0] {
        animator.set("speed", Input::Float(alone)).unwrap();
        near(place(&animator, 1.0)[1], 0.5);
    }
    animator.set("speed", Input::Float(0.0)).unwrap();
    // The idle is not synced, so it has waited for some weight.
    near(place(&animator, 1.0)[1], 0.0);
    run(&mut animator, 27);
    near(place(&animator, 1.0)[1], 0.15);
}

#[test]
fn poses_are_interpolated_between_ticks() {
    let mut animator = animator(&format!(r#"states: {{"a": {}}}"#, state(r#"clip: "walk""#)));
    run(&mut animator, 10);
    near(place(&animator, 0.0)[1], 9.0 * TICK);
    near(place(&animator, 0.25)[1], 9.25 * TICK);
}

#[test]
fn a_one_shot_holds_its_last_pose() {
    let mut animator = animator(&format!(
        r#"states: {{"a": {}}}"#,
        state(r#"clip: "walk", looped: false"#)
    ));
    run(&mut animator, 95);
    near(place(&animator, 1.0)[1], 1.0);
}

#[test]
fn interrupted_fades_never_jump() {
    let (on, off) = (
        r#"conditions: [On(parameter: "go")]"#,
        r#"conditions: [Off(parameter: "go")]"#,
    );
    let fields = two_states(
        r#"clip: "walk""#,
        &format!("duration: 0.5, {on}"),
        &format!("duration: 0.5, {off}"),
    );
    let (mut animator, mut last, mut highest) = (animator(&fields), 0.0, 0.0_f32);
    for tick in 0..84 {
        animator.set("go", Input::Bool(tick < 54 && tick / 6 % 2 == 0)).unwrap();
        animator.step(TICK);
        let x = place(&animator, 1.0)[0];
        near(
            animator.state_weight(&path("states.a")) + animator.state_weight(&path("states.b")),
            1.0,
        );
        near(animator.state_weight(&path("states.b")), x);
        assert!(
            (0.0..=1.0).contains(&x) && (x - last).abs() < 3.0 * TICK / 0.5,
            "x went from {last} to {x}"
        );
        (last, highest) = (x, highest.max(x));
    }
    assert!(highest > 0.3);
    assert_eq!((last, animator.state(), fading(&animator)), (0.0, Some("a"), None));
}

#[test]
fn a_trigger_waits_for_its_buffer_and_is_used_once() {
    let fields = two_states(
        r#"clip: "walk""#,
        r#"conditions: [Fired(parameter: "hit")]"#,
        "exit_time: 0.5",
    );
    for (early, fires_again) in [(3, true), (12, false)] {
        let mut animator = animator(&fields);
        animator.set("hit", Input::Trigger).unwrap();
        run(&mut animator, 30 - early);
        assert_eq!((animator.state(), animator.get("hit")), (Some("b"), None));
        animator.set("hit", Input::Trigger).unwrap();
        run(&mut animator, early);
        assert_eq!(animator.state(), Some("b"));
        run(&mut animator, 1);
        assert_eq!(fading(&animator), Some("back"));
        run(&mut animator, 1);
        assert_eq!(animator.state() == Some("b"), fires_again);
    }
}

#[test]
fn an_edit_keeps_the_playhead_and_the_parameters() {
    let mut animator = animator(LOCOMOTION);
    animator.set("speed", Input::Float(1.0)).unwrap();
    run(&mut animator, 20);
    let edited = LOCOMOTION
        .replace(r#"(node: "idle", at: 0), "#, "")
        .replace(r#""idle": ("#, r#""other": ("#);
    animator.apply(&machine(&edited).unwrap());
    assert_eq!(animator.get("speed"), Some(Input::Float(1.0)));
    near(place(&animator, 1.0)[1], 20.0 * TICK);
    animator.apply(&machine("").unwrap());
    run(&mut animator, 1);
    assert_eq!((animator.state(), place(&animator, 0.5)), (None, [0.0; 3]));
}

#[test]
fn mistakes_are_named_with_their_paths() {
    let cases = [
        (
            LOCOMOTION.replace(r#"clip: "walk""#, r#"clip: "wlak""#),
            "states.move.nodes.walk.kind.clip",
            "`walk`?",
        ),
        (
            LOCOMOTION.replace(r#"node: "jog""#, r#"node: "line""#),
            "states.move.nodes.line.kind.samples",
            "itself",
        ),
        (
            LOCOMOTION.replace("at: 2", "at: 1"),
            "states.move.nodes.line.kind.samples",
            "two samples",
        ),
        (
            LOCOMOTION.replace(r#"output: "line""#, r#"output: """#),
            "states.move.output",
            "nothing is wired",
        ),
        (
            LOCOMOTION.replace("Float()", "Trigger()"),
            "states.move.nodes.line.kind.parameter",
            "float",
        ),
        (
            two_states(r#"clip: "walk""#, "exit_time: 1", ""),
            "transitions.back.conditions",
            "exit time",
        ),
    ];
    for (fields, path, words) in cases {
        let findings = machine(&fields).unwrap_err();
        assert!(
            matches!(&findings[..], [it] if it.path.to_string() == path && it.message.contains(words)),
            "{findings:?}"
        );
    }
    let mut animator = animator(LOCOMOTION);
    assert!(
        animator
            .set("sped", Input::Float(1.0))
            .unwrap_err()
            .contains("`speed`?")
    );
    assert!(
        animator.set("speed", Input::Bool(true)).is_err() && animator.set("speed", Input::Float(f32::NAN)).is_err()
    );
}

#[test]
fn a_tree_that_doubles_at_every_node_is_refused() {
    let blend = |n: u32| {
        format!(
            r#""{n}": (kind: Blend(parameter: "p", first: "{0}", second: "{0}")),"#,
            n + 1
        )
    };
    let nodes = (0..40).map(blend).collect::<String>() + r#""40": (kind: Clip(clip: "walk"))"#;
    let fields =
        format!(r#"parameters: {{"p": Float(value: 0.5)}}, states: {{"a": (output: "0", nodes: {{{nodes}}})}}"#);
    assert!(machine(&fields).unwrap_err()[0].message.contains("4096 clips"));
}

#[test]
fn cubic_rotations_are_normalised() {
    let (skeleton, joint) = one_joint();
    let (half, flat) = (std::f32::consts::FRAC_1_SQRT_2, [0.0; 4]);
    let values = vec![flat, [0.0, 0.0, 0.0, 1.0], flat, flat, [0.0, half, 0.0, half], flat];
    let channel = Channel::new(joint, Property::Rotation, Interpolation::Cubic, vec![0.0, 1.0], values).unwrap();
    let (mut pose, mut matrices) = (Pose::rest(&skeleton), Vec::new());
    Clip::new(vec![channel]).sample(0.5, &mut pose);
    pose.matrices(&skeleton, &mut matrices);
    near(matrices[0][0][0], half);
    near(matrices[0][0][2], -half);
}

/// The transition that the base layer is in the middle of.
fn fading(animator: &Animator) -> Option<&str> {
    animator.playing().next()?.transition.map(|(path, _)| path.name())
}
