//! Sampling clips, and retargeting them to other skeletons.

use std::f32::consts::FRAC_1_SQRT_2;

use feelwright_animation::{Channel, Clip, Interpolation, Matrix, Pose, Property, Skeleton};
use feelwright_params::Named;

use crate::support::*;

/// The matrix of a single joint that has one channel, at a time.
fn sample(property: Property, interpolation: Interpolation, times: &[f32], values: Vec<[f32; 4]>, time: f32) -> Matrix {
    let (skeleton, joint) = one_joint_skeleton();
    let channel = Channel::new(joint, property, interpolation, times.to_vec(), values).unwrap();

    let mut pose = Pose::rest(&skeleton);
    Clip::new(vec![channel]).sample(time, &mut pose);

    let mut matrices = Vec::new();
    pose.matrices(&skeleton, &mut matrices);
    matrices[0]
}

/// Samples a curve of single numbers, as the x of a translation.
fn sample_curve(interpolation: Interpolation, times: &[f32], values: &[f32], time: f32) -> f32 {
    let translations = values.iter().map(|x| [*x, 0.0, 0.0, 0.0]).collect();
    sample(Property::Translation, interpolation, times, translations, time)[3][0]
}

/// A skeleton in which each joint is the child of the one before.
fn chain(prefix: &str, names: [&str; 4]) -> Skeleton {
    let mut skeleton = Skeleton::default();
    let mut parent = None;
    for name in names {
        parent = Some(skeleton.push(format!("{prefix}{name}"), parent, [0.0, 1.0, 0.0], yaw(0.0), [1.0; 3]));
    }
    skeleton
}

#[test]
fn the_right_key_is_found_however_unevenly_keys_are_spread() {
    // The keys crowd together at the start, and each one's value is its index.
    let times: Vec<_> = (0..40_u8).map(|key| 0.5 + f32::from(key).powi(4) / 1e5).collect();
    let values: Vec<_> = (0..40_u8).map(f32::from).collect();
    let around_keys = times.iter().flat_map(|time| [time.next_down(), *time, time * 1.01]);

    for time in around_keys.chain([-1.0, 99.0]) {
        let found = sample_curve(Interpolation::Step, &times, &values, time);

        let expected = times.partition_point(|key_time| *key_time <= time).saturating_sub(1);
        assert_eq!(found, expected as f32, "at {time} s");
    }
}

#[test]
fn joints_that_are_sampled_together_each_find_their_own_keys() {
    // Keys on shared frames give the clip one timeline. Shifting each joint's keys gives each track its own.
    for shift in [0.0, 1e-4] {
        let mut skeleton = Skeleton::default();
        let mut channels = Vec::new();
        let mut key_times = Vec::new();
        for index in 0..45_u8 {
            // Channels start and end apart, and each has two keys at one time. A key's value is its index.
            let frames = (index % 4..100 - index % 7).step_by(usize::from(1 + index % 3));
            let mut times: Vec<_> = frames
                .map(|frame| f32::from(frame) / 30.0 + f32::from(index) * shift)
                .collect();
            times.insert(5, times[5]);
            let values = (0..times.len()).map(|key| [key as f32, 0.0, 0.0, 0.0]).collect();

            let joint = skeleton.push("", None, [0.0; 3], yaw(0.0), [1.0; 3]);
            let channel = Channel::new(
                joint,
                Property::Translation,
                Interpolation::Linear,
                times.clone(),
                values,
            );
            channels.push(channel.unwrap());
            key_times.push(times);
        }
        let clip = Clip::new(channels);

        for time in (-2..210_i16).map(|half_frame| f32::from(half_frame) / 60.0) {
            let mut pose = Pose::rest(&skeleton);
            let mut matrices = Vec::new();
            clip.sample(time, &mut pose);
            pose.matrices(&skeleton, &mut matrices);

            for (matrix, times) in matrices.iter().zip(&key_times) {
                // Each pair of keys adds the share of it that has been played.
                let played = |pair: &[f32]| {
                    if time >= pair[1] {
                        1.0
                    } else {
                        ((time - pair[0]) / (pair[1] - pair[0])).max(0.0)
                    }
                };
                assert_near(matrix[3][0], times.windows(2).map(played).sum());
            }
        }
    }
}

#[test]
fn catmull_rom_follows_a_parabola_between_its_keys() {
    let times = [0.0, 1.0, 2.0, 3.0];
    let squares = [0.0, 1.0, 4.0, 9.0];

    let value = sample_curve(Interpolation::CatmullRom, &times, &squares, 1.5);

    assert_near(value, 2.25);
}

#[test]
fn cubic_rotations_are_normalised() {
    let flat = [0.0; 4];
    let identity = [0.0, 0.0, 0.0, 1.0];
    let quarter_turn = [0.0, FRAC_1_SQRT_2, 0.0, FRAC_1_SQRT_2];
    let values = vec![flat, identity, flat, flat, quarter_turn, flat];

    let [x_axis, ..] = sample(Property::Rotation, Interpolation::Cubic, &[0.0, 1.0], values, 0.5);

    // Halfway, the X axis has turned by 45° and still has unit length.
    assert_near(x_axis[0], FRAC_1_SQRT_2);
    assert_near(x_axis[2], -FRAC_1_SQRT_2);
}

#[test]
fn bones_match_whatever_their_prefix_and_case_and_the_rest_are_listed() {
    let target = chain("DEF-", ["hips", "spine", "left_arm", "hand"]);

    for prefix in ["mixamorig:", "Armature|", "Bip01 ", ""] {
        let source = chain(prefix, ["Hips", "SPINE", "LeftArm", "Paw"]);
        let channels = source
            .joints()
            .map(|joint| linear_channel(joint, Property::Rotation, 1.0, &[yaw(10.0)]))
            .collect();
        let source_rig = rig(source, [("wave", channels)]);
        let paw = format!("{prefix}Paw");

        // By name alone, every bone but the paw finds its match.
        let (clips, unmatched) = source_rig.clips_for(&target, &Named::default()).unwrap();
        assert_eq!(
            clips.get("wave").unwrap().joints().count(),
            3,
            "with the prefix {prefix:?}"
        );
        assert_eq!(unmatched, [paw.as_str()]);

        // The paw can be matched by hand.
        let by_hand = [(paw, "DEF-hand".to_owned())].into_iter().collect();
        let (_, unmatched) = source_rig.clips_for(&target, &by_hand).unwrap();
        assert!(unmatched.is_empty(), "{unmatched:?}");
    }
}
