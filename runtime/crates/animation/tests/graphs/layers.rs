//! Layers, masks and level of detail, on a chain of hips, spine, chest and hand.

use std::sync::Arc;

use feelwright_animation::{Animator, Detail, DrawnPose, Matrix, PoseScratch, Property, Rig, Skeleton};

use crate::support::*;

/// Every clip turns joints about Y, so angles simply add up along the chain. The hand is short enough to be a small
/// bone.
fn body() -> Arc<Rig> {
    let mut skeleton = Skeleton::default();
    let mut add_joint = |name, parent, length| skeleton.push(name, parent, [0.0, length, 0.0], yaw(0.0), [1.0; 3]);
    let hips = add_joint("hips", None, 1.0);
    let spine = add_joint("spine", Some(hips), 1.0);
    let chest = add_joint("chest", Some(spine), 1.0);
    let hand = add_joint("hand", Some(chest), 0.1);

    let turn = |joint, from, to| linear_channel(joint, Property::Rotation, 1.0, &[yaw(from), yaw(to)]);
    let clips = [
        ("twist", vec![turn(hips, 30.0, 30.0)]),
        ("aim", vec![turn(spine, 20.0, 20.0), turn(chest, 20.0, 20.0)]),
        ("nod", vec![turn(chest, 50.0, 110.0)]),
        ("wave", vec![turn(hips, 0.0, 120.0), turn(hand, 40.0, 40.0)]),
    ];
    rig(skeleton, clips)
}

/// Each joint's turn in model space, in whole degrees.
fn yaws(joints: &[Matrix]) -> Vec<f32> {
    joints
        .iter()
        .map(|joint| joint[2][0].atan2(joint[2][2]).to_degrees().round())
        .collect()
}

/// The yaws after half a second of a layer that plays `clip` over the twist. The mask `upper` starts at the spine.
fn layered_yaws(layer_fields: &str, clip: &str, feather: u32) -> Vec<f32> {
    let base = one_clip_graph("twist");
    let overlay = clip_state(clip);
    let graph = format!(
        r#"{base},
        layers: {{"over": ({layer_fields}, states: {{"only": {overlay}}})}},
        clips: {{"aim": (reference: "twist")}},
        masks: {{"upper": (branches: [(bone: "spine", feather: {feather})])}}"#
    );

    let mut animator = Animator::new(&compile_on(&body(), &graph).unwrap());
    run(&mut animator, 30);
    yaws(animator.joints(1.0, &mut PoseScratch::default()))
}

#[test]
fn in_model_space_the_chest_keeps_its_aim_while_the_hips_twist() {
    let in_local_space = layered_yaws(r#"mask: "upper""#, "aim", 0);
    let in_model_space = layered_yaws(r#"mask: "upper", space: Model"#, "aim", 0);

    assert_eq!(in_local_space, [30.0, 50.0, 70.0, 70.0]);
    assert_eq!(in_model_space, [30.0, 20.0, 40.0, 40.0]);
}

#[test]
fn a_feather_and_a_weight_each_give_a_share() {
    let feathered = layered_yaws(r#"mask: "upper""#, "aim", 1);
    let at_half_weight = layered_yaws("weight: 0.5", "aim", 0);

    assert_eq!(feathered, [30.0, 40.0, 60.0, 60.0]);
    assert_eq!(at_half_weight, [15.0, 25.0, 35.0, 35.0]);
}

#[test]
fn an_additive_layer_adds_the_movement_since_its_reference() {
    for space in ["Local", "Model"] {
        let layer = format!("additive: true, space: {space}");

        // The nod is measured from its own first frame. The aim is measured from the twist, which it therefore cancels.
        assert_eq!(layered_yaws(&layer, "nod", 0), [30.0, 30.0, 60.0, 60.0], "{space}");
        assert_eq!(layered_yaws(&layer, "aim", 0), [0.0, 20.0, 40.0, 40.0], "{space}");
    }
}

#[test]
fn a_wrong_bone_is_named() {
    let findings = compile_on(&body(), r#"masks: {"m": (branches: [(bone: "Spine")])}"#).unwrap_err();

    assert_contains(&findings[0].message, "did you mean `spine`");
}

#[test]
fn far_away_the_pose_is_interpolated_from_fifteen_a_second_and_small_bones_rest() {
    let mut animator = Animator::new(&compile_on(&body(), &one_clip_graph("wave")).unwrap());
    let mut drawn = DrawnPose::default();
    let mut scratch = PoseScratch::default();
    let far = Detail::default().at(100.0);
    let near = Detail::default().at(1.0);

    for tick in 1..=40_u8 {
        run(&mut animator, 1);
        // The small addition keeps rounding from putting a frame in the interval before its own.
        let time = f64::from(tick) / 60.0 + 1e-9;
        let shown = yaws(drawn.joints(&animator, 1.0, time, far, &mut scratch));

        // Once the cache is full, the hips turn their 2° a tick, four ticks late, and the hand adds nothing.
        if tick >= 8 {
            assert_eq!(shown, [2.0 * f32::from(tick - 4); 4], "at tick {tick}");
        }
    }

    let shown = yaws(drawn.joints(&animator, 1.0, 1.0, near, &mut scratch));
    assert_eq!(shown, [80.0, 80.0, 80.0, 120.0]);
}
