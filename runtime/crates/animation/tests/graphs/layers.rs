//! Layers and masks, on a chain of hips, spine, chest and hand.

use crate::*;

fn body() -> Arc<Rig> {
    let (mut skeleton, mut parent) = (Skeleton::default(), None);
    let [hips, spine, chest, hand] = [("hips", 1.0), ("spine", 1.0), ("chest", 1.0), ("hand", 0.1)]
        .map(|(name, length)| *parent.insert(skeleton.push(name, parent, [0.0, length, 0.0], yaw(0.0), [1.0; 3])));
    let turn = |joint, from, to| keys(joint, Property::Rotation, 1.0, &[yaw(from), yaw(to)]);
    let clips = [
        ("twist", vec![turn(hips, 30.0, 30.0)]),
        ("aim", vec![turn(spine, 20.0, 20.0), turn(chest, 20.0, 20.0)]),
        ("nod", vec![turn(chest, 50.0, 110.0)]),
        ("wave", vec![turn(hips, 0.0, 120.0), turn(hand, 40.0, 40.0)]),
    ];
    Arc::new(Rig::new(
        skeleton,
        clips
            .into_iter()
            .map(|(name, channels)| (name, Clip::new(channels)))
            .collect(),
    ))
}

fn yaws(joints: &[Matrix]) -> Vec<f32> {
    joints
        .iter()
        .map(|joint| joint[2][0].atan2(joint[2][2]).to_degrees().round())
        .collect()
}

fn layered(layer: &str, clip: &str, feather: u32) -> Vec<f32> {
    let [base, over] = ["twist", clip].map(|clip| state(&format!(r#"clip: "{clip}""#)));
    let graph = format!(
        r#"states: {{"s": {base}}}, layers: {{"l": ({layer}, states: {{"s": {over}}})}}, clips: {{"aim": (reference: "twist")}},
        masks: {{"upper": (branches: [(bone: "spine", feather: {feather})])}}"#
    );
    let mut animator = Animator::new(&machine_on(&body(), &graph).unwrap());
    run(&mut animator, 30);
    yaws(animator.joints(1.0, &mut PoseScratch::default()))
}

#[test]
fn in_model_space_the_chest_keeps_its_aim_while_the_hips_twist() {
    assert_eq!(layered(r#"mask: "upper""#, "aim", 0), [30.0, 50.0, 70.0, 70.0]);
    assert_eq!(
        layered(r#"mask: "upper", space: Model"#, "aim", 0),
        [30.0, 20.0, 40.0, 40.0]
    );
}

#[test]
fn a_feather_and_a_weight_each_give_a_share() {
    assert_eq!(layered(r#"mask: "upper""#, "aim", 1), [30.0, 40.0, 60.0, 60.0]);
    assert_eq!(layered("weight: 0.5", "aim", 0), [15.0, 25.0, 35.0, 35.0]);
}

#[test]
fn an_additive_layer_adds_the_movement_since_its_reference() {
    for space in ["Local", "Model"] {
        assert_eq!(
            layered(&format!("additive: true, space: {space}"), "nod", 0),
            [30.0, 30.0, 60.0, 60.0]
        );
        assert_eq!(
            layered(&format!("additive: true, space: {space}"), "aim", 0),
            [0.0, 20.0, 40.0, 40.0]
        );
    }
}

#[test]
fn a_wrong_bone_is_named() {
    let findings = machine_on(&body(), r#"masks: {"m": (branches: [(bone: "Spine")])}"#).unwrap_err();
    assert!(findings[0].message.contains("did you mean `spine`"));
}

#[test]
fn far_away_the_pose_is_interpolated_from_fifteen_a_second_and_small_bones_rest() {
    let mut animator =
        Animator::new(&machine_on(&body(), &format!(r#"states: {{"s": {}}}"#, state(r#"clip: "wave""#))).unwrap());
    let (mut drawn, mut poser, level) = (
        DrawnPose::default(),
        PoseScratch::default(),
        Detail::default().at(100.0),
    );
    for tick in 1..=40_u8 {
        run(&mut animator, 1);
        let yaws = yaws(drawn.joints(&animator, 1.0, f64::from(tick) / 60.0 + 1e-9, level, &mut poser));
        assert!(tick < 8 || yaws == [2.0 * f32::from(tick - 4); 4], "{tick} {yaws:?}");
    }
    assert_eq!(
        yaws(drawn.joints(&animator, 1.0, 1.0, Detail::default().at(1.0), &mut poser)),
        [80.0, 80.0, 80.0, 120.0]
    );
}
