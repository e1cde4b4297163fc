//! Times the animation of a thousand characters: a game's whole frame beside a peer, and a pose at a tick beside the
//! same arithmetic in plain glam.

mod game_loop;
mod peer;

use std::f32::consts::TAU;
use std::hint::black_box;
use std::sync::Arc;

use clips::{BLEND_WEIGHT, CHARACTERS, JOINT_OFFSET, JOINTS, head_start, parent_of};
use feelwright_runtime::Loader;
use feelwright_runtime::animation::{
    Animator, Channel, Clip, Graph, Interpolation, JointId, Machine, Pose, PoseScratch, Property, Rig, Skeleton,
};
use feelwright_runtime::params::Memory;
use glam::{Affine3A, Quat, Vec3};
use scenes::{Lcg, STEP_SECONDS};

use crate::Result;
use crate::timing::best_seconds;

const CLIP_SECONDS: f32 = 2.0;
const KEYS_PER_SECOND: f32 = 30.0;
/// The number of keys in each channel, counting both ends.
const KEYS: usize = (CLIP_SECONDS * KEYS_PER_SECOND) as usize + 1;
const REPEATS: usize = 200;

/// A clip's rotations, by joint and then by key.
type ClipKeys = Vec<Vec<Quat>>;

pub fn run() -> Result {
    game_loop::run()?;

    let keys = [0, 1].map(clip_keys);
    let skeleton = skeleton();
    let [first_clip, second_clip] = keys.each_ref().map(|keys| clip(&skeleton, keys));
    let rest_pose = Pose::rest(&skeleton);
    let lone_clip = first_clip.clone();

    let rig = Rig::new(skeleton, [("a", first_clip), ("b", second_clip)].into_iter().collect());
    let machine = Machine::new(&blend_graph("")?, &Arc::new(rig)).map_err(|findings| format!("{findings:?}"))?;

    let mut times: Vec<_> = (0..CHARACTERS).map(head_start).collect();

    time_blending(&machine, &keys, &mut times)?;
    time_sampling(&lone_clip, rest_pose, &mut times);
    Ok(())
}

/// Times a step, two samples, a blend and the conversion to model space, for every character.
fn time_blending(machine: &Machine, keys: &[ClipKeys; 2], times: &mut [f32]) -> Result {
    let mut animators = vec![Animator::new(machine); CHARACTERS];
    for (animator, &time) in animators.iter_mut().zip(times.iter()) {
        animator.step(time);
    }
    let mut scratch = PoseScratch::default();
    let mut matrices = Vec::new();

    // The comparison is fair only if both reach the same pose, so check the last joint of one character.
    let checked = 7;
    pose_with_glam(keys, times[checked], &mut matrices);
    let our_position = Vec3::from(animators[checked].joints(1.0, &mut scratch)[JOINTS - 1][3]);
    let distance = our_position.distance(matrices[JOINTS - 1].translation.into());
    if distance > 1e-4 {
        return Err(format!("the two poses are {distance} m apart").into());
    }

    let mut pose_ours = || {
        for animator in &mut animators {
            animator.step(STEP_SECONDS);
            black_box(animator.joints(1.0, &mut scratch));
        }
    };
    let mut pose_baseline = || {
        for time in times.iter_mut() {
            *time = (*time + STEP_SECONDS) % CLIP_SECONDS;
            pose_with_glam(keys, *time, black_box(&mut matrices));
        }
    };
    let [ours, glam] = best_seconds(REPEATS, [&mut pose_ours, &mut pose_baseline]).map(nanoseconds_per_joint);

    println!(
        "  a step and the pose at that tick, in model space: {ours:.1} ns a joint; glam {glam:.1} ns: {:.1} times as fast",
        glam / ours
    );
    Ok(())
}

/// Times the sampling of one clip as it plays forwards, and at random times.
fn time_sampling(clip: &Clip, rest_pose: Pose, times: &mut [f32]) {
    let mut seeking_pose = rest_pose.clone();
    let mut playing_pose = rest_pose;
    let mut random = Lcg::new(1);

    let mut play = || {
        for time in times.iter_mut() {
            *time = (*time + STEP_SECONDS) % CLIP_SECONDS;
            clip.sample(*time, black_box(&mut playing_pose));
        }
    };
    let mut seek = || {
        for _ in 0..CHARACTERS {
            clip.sample(random.next_unit() * CLIP_SECONDS, black_box(&mut seeking_pose));
        }
    };
    let [playing, seeking] = best_seconds(REPEATS, [&mut play, &mut seek]).map(nanoseconds_per_joint);

    println!(
        "  one clip: playing {playing:.1} ns a joint, at random times {seeking:.1} ns: {:.2} times",
        seeking / playing
    );
}

fn nanoseconds_per_joint(seconds: f64) -> f64 {
    seconds * 1e9 / (CHARACTERS * JOINTS) as f64
}

/// The baseline: samples two clips, blends them and converts to model space, a joint at a time.
fn pose_with_glam(keys: &[ClipKeys; 2], time: f32, matrices: &mut Vec<Affine3A>) {
    let key = ((time * KEYS_PER_SECOND) as usize).min(KEYS - 2);
    let fraction = (time * KEYS_PER_SECOND).fract();

    matrices.clear();
    for joint in 0..JOINTS {
        let [first, second] = keys
            .each_ref()
            .map(|clip| clip[joint][key].slerp(clip[joint][key + 1], fraction));
        let local = Affine3A::from_rotation_translation(first.lerp(second, BLEND_WEIGHT), JOINT_OFFSET.into());
        matrices.push(parent_of(joint).map_or(local, |parent| matrices[parent] * local));
    }
}

fn skeleton() -> Skeleton {
    let mut skeleton = Skeleton::default();
    let mut ids: Vec<JointId> = Vec::new();
    for joint in 0..JOINTS {
        let parent = parent_of(joint).map(|parent| ids[parent]);
        ids.push(skeleton.push("", parent, JOINT_OFFSET, Quat::IDENTITY.into(), [1.0; 3]));
    }
    skeleton
}

/// Makes up a looping clip, in which each joint swings to and fro twice about an axis of its own.
fn clip_keys(clip: usize) -> ClipKeys {
    let joint_keys = |joint: usize| {
        let seed = (joint * 7 + clip * 3) as f32;
        let axis = Vec3::new(seed.sin(), seed.cos(), 0.5).normalize();
        let rotation_at = |key: usize| {
            let phase = key as f32 / (KEYS - 1) as f32 * TAU;
            Quat::from_axis_angle(axis, (phase * 2.0 + seed).sin() * 0.7)
        };
        (0..KEYS).map(rotation_at).collect()
    };
    (0..JOINTS).map(joint_keys).collect()
}

/// Returns a clip with a rotation channel for each joint.
fn clip(skeleton: &Skeleton, keys: &ClipKeys) -> Clip {
    let channels = skeleton.joints().zip(keys).map(|(joint, rotations)| {
        let times = (0..KEYS).map(|key| key as f32 / KEYS_PER_SECOND).collect();
        let values = rotations.iter().map(|rotation| rotation.to_array()).collect();
        Channel::new(joint, Property::Rotation, Interpolation::Linear, times, values).expect("the keys are sound")
    });
    Clip::new(channels.collect())
}

/// Returns a graph with one state, which blends the clips `a` and `b`. Both have the same settings.
fn blend_graph(clip_settings: &str) -> Result<Graph> {
    let nodes = r#""a": (kind: Clip(clip: "a")), "b": (kind: Clip(clip: "b")),
        "mix": (kind: Space1d(parameter: "mix", samples: [(node: "a", at: 0), (node: "b", at: 1)]))"#;
    let parameters = format!(r#"{{"mix": Float(value: {BLEND_WEIGHT})}}"#);
    let states = format!(r#"{{"s": (output: "mix", nodes: {{{nodes}}})}}"#);
    let clips = format!(r#"{{"a": ({clip_settings}), "b": ({clip_settings})}}"#);
    let text = format!("Graph(version: 1, parameters: {parameters}, states: {states}, clips: {clips})");

    let mut files = Memory::default();
    files.insert("graph.ron", text.into_bytes());
    Ok(Loader::new(files).load("graph.ron")?)
}
