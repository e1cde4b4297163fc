//! A thousand characters, beside the same sums in plain glam.

use std::hint::black_box;
use std::sync::Arc;

use feelwright_runtime::animation::{
    Animator, Channel, Clip, Interpolation, Machine, Pose, Poser, Property, Rig, Skeleton,
};
use feelwright_runtime::params::Memory;
use feelwright_runtime::{Loader, animation};
use glam::{Affine3A, Quat, Vec3};
use scenes::SECONDS;

use crate::Outcome;
use crate::timing::race;

const CHARACTERS: usize = 1000;
const JOINTS: usize = 64;
/// Two seconds, at thirty a second.
const KEYS: usize = 61;
const BONE: Vec3 = Vec3::new(0.0, 0.1, 0.02);
const MIX: f32 = 0.4;

/// Limbs of five joints, each off an earlier one.
fn parent(joint: usize) -> Option<usize> {
    joint
        .checked_sub(1)
        .map(|before| if before % 5 == 0 { before / 2 } else { before })
}

fn key(clip: usize, joint: usize, key: usize) -> Quat {
    let (seed, cycle) = (
        (joint * 7 + clip * 3) as f32,
        key as f32 / (KEYS - 1) as f32 * std::f32::consts::TAU,
    );
    Quat::from_axis_angle(
        Vec3::new(seed.sin(), seed.cos(), 0.5).normalize(),
        (cycle * 2.0 + seed).sin() * 0.7,
    )
}

/// `keys` is by clip, then by joint.
fn plain(keys: &[Vec<Vec<Quat>>; 2], time: f32, matrices: &mut Vec<Affine3A>) {
    let (last, amount) = (((time * 30.0) as usize).min(KEYS - 2), (time * 30.0).fract());
    matrices.clear();
    for joint in 0..JOINTS {
        let [one, other] = keys
            .each_ref()
            .map(|clip| clip[joint][last].slerp(clip[joint][last + 1], amount));
        let local = Affine3A::from_rotation_translation(one.lerp(other, MIX), BONE);
        matrices.push(parent(joint).map_or(local, |parent| matrices[parent] * local));
    }
}

fn graph() -> Result<animation::Graph, feelwright_runtime::Problems> {
    let nodes = r#""a": (kind: Clip(clip: "a")), "b": (kind: Clip(clip: "b")),
        "mix": (kind: Space1d(parameter: "mix", samples: [(node: "a", at: 0), (node: "b", at: 1)]))"#;
    let text = format!(
        r#"Graph(version: 1, parameters: {{"mix": Float(value: {MIX})}}, states: {{"s": (output: "mix", nodes: {{{nodes}}})}})"#
    );
    let mut files = Memory::default();
    files.insert("graph.ron", text.into_bytes());
    Loader::new(files).load("graph.ron")
}

pub fn characters() -> Outcome {
    let keys = [0, 1].map(|clip| {
        (0..JOINTS)
            .map(|joint| (0..KEYS).map(|it| key(clip, joint, it)).collect::<Vec<_>>())
            .collect::<Vec<_>>()
    });
    let (mut skeleton, mut joints) = (Skeleton::default(), Vec::new());
    for joint in 0..JOINTS {
        joints.push(skeleton.push(
            "",
            parent(joint).map(|it| joints[it]),
            BONE.into(),
            Quat::IDENTITY.into(),
            [1.0; 3],
        ));
    }
    let channel = |(joint, keys): (&_, &Vec<Quat>)| {
        let times = (0..KEYS).map(|key| key as f32 / 30.0).collect();
        Channel::new(
            *joint,
            Property::Rotation,
            Interpolation::Linear,
            times,
            keys.iter().map(|it| it.to_array()).collect(),
        )
        .expect("the keys are sound")
    };
    let [a, b] = keys
        .each_ref()
        .map(|keys| Clip::new(joints.iter().zip(keys).map(channel).collect()));
    let (mut pose, clip) = (Pose::rest(&skeleton), a.clone());
    let machine = Machine::new(
        &graph()?,
        &Arc::new(Rig::new(skeleton, [("a", a), ("b", b)].into_iter().collect())),
    )
    .map_err(|it| format!("{it:?}"))?;
    let mut times: Vec<_> = (0..CHARACTERS).map(|it| (it as f32 * 0.618).fract() * 2.0).collect();
    let (mut animators, mut poser, mut matrices) =
        (vec![Animator::new(&machine); CHARACTERS], Poser::default(), Vec::new());
    animators
        .iter_mut()
        .zip(&times)
        .for_each(|(animator, time)| animator.step(*time));
    plain(&keys, times[7], &mut matrices);
    let apart = Vec3::from(animators[7].joints(1.0, &mut poser)[JOINTS - 1][3])
        .distance(matrices[JOINTS - 1].translation.into());
    if apart > 1e-4 {
        return Err(format!("the two poses are {apart} m apart").into());
    }
    let each = |seconds: f64| seconds * 1e9 / (CHARACTERS * JOINTS) as f64;
    let mut ours = || {
        for animator in &mut animators {
            animator.step(SECONDS);
            black_box(animator.joints(1.0, &mut poser));
        }
    };
    let mut glam = || {
        for time in &mut times {
            *time = (*time + SECONDS) % 2.0;
            plain(&keys, *time, black_box(&mut matrices));
        }
    };
    let [ours, glam] = race(200, [&mut ours, &mut glam]).map(each);
    println!(
        "  a step, two clips, a blend and model space: {ours:.1} ns a joint; glam {glam:.1} ns: {:.1} times as fast",
        glam / ours
    );
    let (mut seed, mut other) = (1u32, pose.clone());
    let mut playing = || {
        for time in &mut times {
            *time = (*time + SECONDS) % 2.0;
            clip.sample(*time, black_box(&mut pose));
        }
    };
    let mut seeking = || {
        for _ in 0..CHARACTERS {
            seed = seed.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
            clip.sample((seed >> 8) as f32 / (1 << 23) as f32, black_box(&mut other));
        }
    };
    let [playing, seeking] = race(200, [&mut playing, &mut seeking]).map(each);
    println!(
        "  one clip: playing {playing:.1} ns a joint, at random times {seeking:.1} ns: {:.2} times",
        seeking / playing
    );
    Ok(())
}
