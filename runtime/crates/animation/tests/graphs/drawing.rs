//! What a game asks for in each frame: the drawn pose, the morph weights and the skinning palette.

use std::sync::Arc;

use feelwright_animation::{
    Animator, Clip, DrawnPose, Input, Interpolation, Level, MorphChannel, PoseScratch, Property, Rig, Skeleton, Skin,
};

use crate::support::*;

/// Blends the clips of [`swaying_rig`], whose travel is root motion.
const BLEND: &str = r#"
    parameters: {"mix": Float(value: 0.25)},
    clips: {"a": (root_motion: (z: true)), "b": (root_motion: (z: true))},
    states: {"only": (output: "blend", nodes: {
        "a": (kind: Clip(clip: "a")),
        "b": (kind: Clip(clip: "b")),
        "blend": (kind: Space1d(parameter: "mix", samples: [(node: "a", at: 0), (node: "b", at: 1)])),
    })}"#;

/// An arm that ends in a small bone. Over a second, clip `a` turns each joint by `degrees` and takes the one morph
/// weight to 1. Clip `b` does both twice as far.
fn swaying_rig(degrees: f32) -> Arc<Rig> {
    let (mut skeleton, root) = one_joint_skeleton();
    let arm = skeleton.push("arm", Some(root), [1.0, 0.0, 0.0], yaw(0.0), [1.0; 3]);
    skeleton.push("finger", Some(arm), [0.01, 0.0, 0.0], yaw(0.0), [1.0; 3]);
    skeleton.push_morph_target("smile", root, 0.0);

    let clip = |size: f32| {
        let turn = |joint| linear_channel(joint, Property::Rotation, 1.0, &[yaw(0.0), yaw(degrees * size)]);
        let mut channels: Vec<_> = skeleton.joints().map(turn).collect();
        channels.push(linear_channel(
            root,
            Property::Translation,
            1.0,
            &[[0.0; 4], [0.0, 0.0, size, 0.0]],
        ));

        let targets = ["smile".to_owned()].into();
        let smile = MorphChannel::new(
            root,
            "root".into(),
            targets,
            Interpolation::Linear,
            &[0.0, 1.0],
            &[0.0, size],
        );
        Clip::new(channels).with_morph_channels(vec![smile.unwrap()])
    };
    let clips = [("a", clip(1.0)), ("b", clip(2.0))].into_iter().collect();
    Arc::new(Rig::new(skeleton, clips))
}

#[test]
fn kept_samples_give_the_animators_own_pose_at_any_frame_rate() {
    let mut animator = Animator::new(&compile_on(&swaying_rig(40.0), BLEND).unwrap());
    let mut drawn = DrawnPose::default();
    let mut scratch = PoseScratch::default();

    // The weight keeps changing, and sometimes leaves one clip out. A tick has from none to four frames.
    for tick in 0..90_u8 {
        animator.set("mix", Input::Float(f32::from(tick % 7) / 6.0)).unwrap();
        animator.step(TICK);

        for blend in [0.4, 0.0, 0.7, 1.0].into_iter().take(usize::from(tick % 5)) {
            let shown = drawn
                .joints(&animator, blend, 0.0, Level::default(), &mut scratch)
                .to_vec();
            assert_eq!(shown, animator.joints(blend, &mut scratch), "at {blend} of tick {tick}");
        }
    }
}

#[test]
fn samples_are_not_kept_for_another_graph_or_level_of_detail() {
    let [one, other] = [40.0, 80.0].map(|degrees| {
        let mut animator = Animator::new(&compile_on(&swaying_rig(degrees), BLEND).unwrap());
        animator.step(0.5);
        animator
    });
    let mut drawn = DrawnPose::default();
    let mut scratch = PoseScratch::default();
    let mut coarse = Level::default();
    coarse.fewer_joints = true;

    // Each of these frames samples the clips at the same times.
    for (animator, level) in [(&one, Level::default()), (&other, Level::default()), (&other, coarse)] {
        let shown = drawn.joints(animator, 0.4, 0.0, level, &mut scratch).to_vec();
        assert_eq!(
            shown,
            DrawnPose::default().joints(animator, 0.4, 0.0, level, &mut scratch)
        );
    }
}

#[test]
fn morph_weights_are_blended_between_clips_and_ticks() {
    let mut animator = Animator::new(&compile_on(&swaying_rig(40.0), BLEND).unwrap());
    animator.step(0.5);

    // A quarter of the second clip makes the weight grow by 1.25 in a second.
    assert_near(
        animator.morph_weights(0.4, &mut PoseScratch::default())[0],
        0.4 * 0.5 * 1.25,
    );
}

#[test]
fn a_written_palette_is_the_same_as_the_listed_one() {
    let mut skeleton = Skeleton::default();
    let mut parent = None;
    for index in 0..19_u8 {
        let rotation = [0.1, 0.2, 0.03 * f32::from(index), 1.0];
        parent = Some(skeleton.push("", parent, [0.1, 0.2, 0.3], rotation, [1.0, 1.1, 0.9]));
    }
    let joints = skeleton.rest_matrices();

    // The skin lists the joints backwards, and the pose lacks the last of them.
    let mut skin = Skin::default();
    let mut palette = vec![joints[0]; 12];
    for (joint, inverse_bind) in skeleton.joints().rev().zip(&joints) {
        skin.push(joint, *inverse_bind);
        skin.write_palette(&joints[..18], &mut palette);

        assert_eq!(palette, skin.palette(&joints[..18]).collect::<Vec<_>>());
    }
}
