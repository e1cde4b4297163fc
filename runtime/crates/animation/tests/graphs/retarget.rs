//! Retargeting between humanoids.

use feelwright_animation::{BodyPart, Clip, Figure, Pose, Property, Retarget, Retargeting, Rig};
use feelwright_math::{Affine, Quat, Vec3};
use feelwright_params::Named;

use crate::figures::{Build, PLAIN, UNREAL, positions};
use crate::support::{assert_contains, linear_channel, one_joint_skeleton, rig};

const TIMES: [f32; 4] = [0.0, 0.3, 0.5, 1.0];

const UNLIKE: Build = Build {
    naming: UNREAL,
    size: 100.0,
    legs: 0.6,
    droop: 50.0,
    facing: 180.0,
    axes: Some(2),
};

fn pair(source: &Rig, target: &Rig) -> Retargeting {
    let figure = |rig: &Rig| Figure::new(rig, rig.humanoid()).unwrap();
    Retargeting::new(figure(source), figure(target))
}

fn retargeted(source: &Rig, target: &Rig) -> Clip {
    let (clips, _) = pair(source, target).bake(source.clips(), &Named::default()).unwrap();
    clips.into_values().next().unwrap()
}

fn still(build: Build) -> Rig {
    Rig::new(build.skeleton().0, Named::default())
}

fn first_clip(rig: &Rig) -> &Clip {
    rig.clips().values().next().unwrap()
}

#[test]
fn the_same_skeleton_or_one_with_scrambled_axes_changes_nothing() {
    for build in [PLAIN, UNLIKE] {
        let source = build.dancer();
        for axes in [build.axes, Some(3), Some(4)] {
            let target = still(Build { axes, ..build });
            let result = retargeted(&source, &target);

            for time in TIMES {
                let was = positions(source.skeleton(), first_clip(&source), time);
                for (is, was) in positions(target.skeleton(), &result, time).into_iter().zip(was) {
                    assert!(
                        (is - was).length() < 2e-4 * build.size,
                        "{is:?} is not {was:?} at {time} s"
                    );
                }
            }
        }
    }
}

#[test]
fn an_unlike_figure_points_its_limbs_alike_and_travels_by_its_legs() {
    use BodyPart::*;
    let source = PLAIN.dancer();
    let target = still(UNLIKE);
    let result = retargeted(&source, &target);
    let turned = |vector: Vec3| Quat::from_degrees([0.0, 180.0, 0.0]).rotate(vector);
    let at = |rig: &Rig, clip, time, part| {
        positions(rig.skeleton(), clip, time)[rig.humanoid().joint(part).unwrap().index()]
    };

    for time in TIMES {
        for part in [LeftForearm, LeftHand, RightForearm, RightHand, LeftShin, RightFoot] {
            let direction = |rig, clip| {
                (at(rig, clip, time, part) - at(rig, clip, time, part.parent().unwrap()))
                    .normalized()
                    .unwrap()
            };
            let cosine = turned(direction(&source, first_clip(&source))).dot(direction(&target, &result));
            assert!(cosine > 0.9999, "{part:?} is off by a cosine of {cosine} at {time} s");
        }
    }

    // It starts on the ground, and its root goes 60 times as far as the source's.
    assert!((at(&target, &result, 0.0, LeftFoot).y - 10.0).abs() < 0.01);
    let root = positions(target.skeleton(), &result, 1.0)[0];
    assert!((root - Vec3::from([-18.0, 0.0, -60.0])).length() < 0.01, "{root:?}");

    let error = pair(&source, &target).error(first_clip(&source), &result);
    assert!(error.limb_angle < 0.5, "{error:?}");
}

#[test]
fn the_error_of_a_clip_that_does_not_follow_is_measured() {
    let source = PLAIN.dancer();
    let standing = Clip::new(Vec::new());
    let drooping = pair(&source, &still(Build { droop: 50.0, ..PLAIN }));

    // Half of the segments are arms, which are 50° off.
    let error = drooping.error(&standing, &standing);
    assert!((error.limb_angle - 25.0).abs() < 0.01, "{error:?}");

    let root = source.skeleton().find("root").unwrap();
    let gliding = Clip::new(vec![linear_channel(
        root,
        Property::Translation,
        1.0,
        &[[0.0; 4], [0.25, 0.0, 0.0, 0.0]],
    )]);
    let error = drooping.error(&gliding, &standing);
    assert!((error.foot_slide.unwrap() - 0.25).abs() < 1e-4, "{error:?}");
}

/// The angle in degrees by which a clip has turned a bone from its rest pose, in model space, at its end.
fn turn_of(rig: &Rig, clip: &Clip, bone: &str) -> f32 {
    let index = rig.skeleton().find(bone).unwrap().index();
    let mut pose = Pose::rest(rig.skeleton());
    clip.sample(clip.duration(), &mut pose);
    let mut matrices = Vec::new();
    pose.matrices(rig.skeleton(), &mut matrices);

    let [posed, rest] = [matrices[index], rig.skeleton().rest_matrices()[index]]
        .map(|matrix| Affine::from(matrix).to_transform().rotation);
    (posed * rest.inverse()).logarithm().length().to_degrees()
}

#[test]
fn a_longer_spine_and_a_twist_bone_take_their_shares() {
    let (skeleton, _) = PLAIN.skeleton();
    let turn = |bone: &str, degrees: f32| {
        let keys = [0.0, degrees].map(|degrees| Quat::from_degrees([degrees, 0.0, 0.0]).into());
        linear_channel(
            skeleton.find(&format!("mixamorig:{bone}")).unwrap(),
            Property::Rotation,
            1.0,
            &keys,
        )
    };
    let target = still(Build {
        naming: UNREAL,
        axes: Some(5),
        ..PLAIN
    });

    let bow = rig(
        skeleton.clone(),
        [(
            "bow",
            ["Spine", "Spine1", "Spine2"].map(|bone| turn(bone, 20.0)).to_vec(),
        )],
    );
    let result = retargeted(&bow, &target);
    for bone in 1..=5 {
        let degrees = turn_of(&target, &result, &format!("spine_0{bone}"));
        assert!(
            (degrees - 12.0 * bone as f32).abs() < 0.1,
            "spine {bone} has turned {degrees}°"
        );
    }

    let wring = rig(skeleton.clone(), [("wring", vec![turn("RightHand", 80.0)])]);
    let degrees = turn_of(&target, &retargeted(&wring, &target), "twist");
    assert!((degrees - 40.0).abs() < 0.1, "the twist bone has turned {degrees}°");
}

#[test]
fn only_a_copy_or_a_thing_that_is_no_person_is_matched_by_name() {
    let plain = PLAIN.skeleton().0;
    let suited = |target: Build| Retarget::suited_to(&plain, &target.skeleton().0);

    assert_eq!(suited(Build { size: 2.0, ..PLAIN }), Retarget::ByName);
    assert_eq!(suited(Build { axes: Some(1), ..PLAIN }), Retarget::Humanoid);
    assert_eq!(suited(Build { droop: 45.0, ..PLAIN }), Retarget::Humanoid);
    assert_eq!(
        suited(Build {
            naming: UNREAL,
            ..PLAIN
        }),
        Retarget::Humanoid
    );
    assert_eq!(Retarget::suited_to(&one_joint_skeleton().0, &plain), Retarget::ByName);
}

#[test]
fn a_figure_on_all_fours_is_no_person() {
    // The same skeleton, tipped forwards.
    let (upright, _) = PLAIN.skeleton();
    let rest = upright.rest_matrices();
    let mut tipped = feelwright_animation::Skeleton::default();
    for joint in upright.joints() {
        let origin = upright
            .parent(joint)
            .map_or(Vec3::ZERO, |parent| rest[parent.index()][3].into());
        let pitch = if upright.parent(joint).is_none() { 80.0 } else { 0.0 };
        let offset = Vec3::from(rest[joint.index()][3]) - origin;
        tipped.push(
            upright.name(joint),
            upright.parent(joint),
            offset.into(),
            Quat::from_degrees([pitch, 0.0, 0.0]).into(),
            [1.0; 3],
        );
    }

    assert_eq!(Retarget::suited_to(&tipped, &UNLIKE.skeleton().0), Retarget::ByName);
    let animal = Rig::new(tipped, Named::default());
    assert!(!pair(&animal, &still(PLAIN)).source().is_upright());
}

#[test]
fn a_clip_that_would_take_too_long_to_bake_is_refused() {
    use feelwright_animation::{Channel, Interpolation};
    let (skeleton, parts) = PLAIN.skeleton();
    let spline = Channel::new(
        parts[0].1,
        Property::Scale,
        Interpolation::CatmullRom,
        vec![0.0, 1e6],
        vec![[1.0; 4]; 2],
    )
    .unwrap();
    let source = rig(skeleton, [("long", vec![spline])]);

    let refusal = pair(&source, &still(UNLIKE))
        .bake(source.clips(), &Named::default())
        .unwrap_err();
    assert_contains(&refusal, "split the file");
}
