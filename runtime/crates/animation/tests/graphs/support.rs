//! The rigs, graphs and assertions that the tests share.

use std::sync::Arc;

use feelwright_animation::{
    Animator, Channel, Clip, Graph, Input, Interpolation, JointId, Machine, PoseScratch, Property, Rig, Skeleton,
};
use feelwright_params::{Declared, Finding, Library, Memory, Param, ParamPath};

pub const TICK: f32 = 1.0 / 60.0;

/// One state with a 1D blend space of idle, walk and jog at speeds 0, 1 and 2. Its samples are out of order, and its
/// `spare` node, which has no wires, leads nowhere.
pub const LOCOMOTION: &str = r#"
    parameters: {"speed": Float()},
    states: {"move": (output: "line", nodes: {
        "idle": (kind: Clip(clip: "idle", sync: false)),
        "walk": (kind: Clip(clip: "walk")),
        "jog": (kind: Clip(clip: "jog")),
        "line": (kind: Space1d(
            parameter: "speed",
            samples: [(node: "jog", at: 2), (node: "idle", at: 0), (node: "walk", at: 1)],
        )),
        "spare": (kind: Blend()),
    })}"#;

pub fn one_joint_skeleton() -> (Skeleton, JointId) {
    let mut skeleton = Skeleton::default();
    let joint = skeleton.push("root", None, [0.0; 3], [0.0, 0.0, 0.0, 1.0], [1.0; 3]);
    (skeleton, joint)
}

/// A rig whose one joint shows what is playing. Each clip holds x at its own value, so x shows the blend weights, and
/// runs y from 0 to 1 over its duration, so y shows the playhead.
fn one_joint_rig() -> Arc<Rig> {
    let (skeleton, joint) = one_joint_skeleton();
    let channels = |x: f32, seconds: f32| {
        vec![linear_channel(
            joint,
            Property::Translation,
            seconds,
            &[[x, 0.0, 0.0, 0.0], [x, 1.0, 0.0, 0.0]],
        )]
    };
    rig(
        skeleton,
        [
            ("idle", channels(0.0, 3.0)),
            ("walk", channels(1.0, 1.0)),
            ("jog", channels(2.0, 0.8)),
        ],
    )
}

/// A rig with a clip for each name and its channels.
pub fn rig<'a>(skeleton: Skeleton, clips: impl IntoIterator<Item = (&'a str, Vec<Channel>)>) -> Arc<Rig> {
    let clips = clips.into_iter().map(|(name, channels)| (name, Clip::new(channels)));
    Arc::new(Rig::new(skeleton, clips.collect()))
}

/// A channel of linear keys, spread evenly over some seconds.
pub fn linear_channel(joint: JointId, property: Property, seconds: f32, values: &[[f32; 4]]) -> Channel {
    let intervals = (values.len() - 1).max(1);
    let times = (0..values.len())
        .map(|key| seconds * key as f32 / intervals as f32)
        .collect();
    Channel::new(joint, property, Interpolation::Linear, times, values.to_vec()).unwrap()
}

/// The quaternion of a turn about Y.
pub fn yaw(degrees: f32) -> [f32; 4] {
    let (sine, cosine) = (degrees.to_radians() / 2.0).sin_cos();
    [0.0, sine, 0.0, cosine]
}

/// Compiles a graph, given as the RON text of its fields, against a rig.
pub fn compile_on(rig: &Arc<Rig>, fields: &str) -> Result<Machine, Vec<Finding>> {
    let mut files = Memory::default();
    files.insert("graph.ron", format!("Graph({fields})").into_bytes());
    let loaded = Library::new(files).load("graph.ron".as_ref(), Graph::record()).unwrap();
    assert_eq!(loaded.problems, []);

    Machine::new(&Graph::from_value(&loaded.value).unwrap(), rig)
}

/// Compiles a graph against the one-joint rig.
pub fn compile(fields: &str) -> Result<Machine, Vec<Finding>> {
    compile_on(&one_joint_rig(), fields)
}

/// An animator for a graph on the one-joint rig.
pub fn animator(fields: &str) -> Animator {
    Animator::new(&compile(fields).unwrap())
}

/// The RON text of a state whose only node is a clip node with these fields.
pub fn state_with_clip_node(node_fields: &str) -> String {
    format!(r#"(output: "clip", nodes: {{"clip": (kind: Clip({node_fields}))}})"#)
}

/// The RON text of a state that loops one clip.
pub fn clip_state(clip: &str) -> String {
    state_with_clip_node(&format!(r#"clip: "{clip}""#))
}

/// The fields of a graph that only loops one clip.
pub fn one_clip_graph(clip: &str) -> String {
    format!(r#"states: {{"only": {}}}"#, clip_state(clip))
}

/// The fields of a graph that starts in the idle state `a`, and goes `there` to `state_b` and `back`. Those two
/// arguments are further fields for the transitions, which may test the bool `go` and the trigger `hit`.
pub fn two_state_graph(state_b: &str, there: &str, back: &str) -> String {
    let state_a = clip_state("idle");
    format!(
        r#"parameters: {{"go": Bool(), "hit": Trigger(buffer: 0.1)}},
        states: {{"a": {state_a}, "b": {state_b}}},
        transitions: {{"there": (source: "a", target: "b", {there}), "back": (source: "b", target: "a", {back})}}"#
    )
}

pub fn path(text: &str) -> ParamPath {
    text.parse().unwrap()
}

pub fn set_float(animator: &mut Animator, parameter: &str, value: f32) {
    animator.set(parameter, Input::Float(value)).unwrap();
}

pub fn run(animator: &mut Animator, ticks: u32) {
    for _ in 0..ticks {
        animator.step(TICK);
    }
}

/// The first joint's position, at a blend from 0 at the previous tick to 1 at this one.
pub fn position(animator: &Animator, blend: f32) -> [f32; 3] {
    animator.joints(blend, &mut PoseScratch::default())[0][3]
}

/// On the one-joint rig, the weighted mean of the clips that show, counting idle as 0, walk as 1 and jog as 2.
pub fn shown_blend(animator: &Animator) -> f32 {
    position(animator, 1.0)[0]
}

/// On the one-joint rig, how far through its cycle the clip that shows is.
pub fn shown_playhead(animator: &Animator) -> f32 {
    position(animator, 1.0)[1]
}

#[track_caller]
pub fn assert_near(actual: f32, expected: f32) {
    assert!((actual - expected).abs() < 1e-4, "expected {expected}, got {actual}");
}

#[track_caller]
pub fn assert_all_near<const N: usize>(actual: [f32; N], expected: [f32; N]) {
    for (actual, expected) in actual.into_iter().zip(expected) {
        assert_near(actual, expected);
    }
}

#[track_caller]
pub fn assert_contains(message: &str, words: &str) {
    assert!(message.contains(words), "expected {words:?} in {message:?}");
}
