//! Sampling, root motion and clips from other skeletons.

use feelwright_params::Named;

use crate::*;

fn x_at(interpolation: Interpolation, times: &[f32], values: &[f32], time: f32) -> f32 {
    let (skeleton, joint) = one_joint();
    let channel = Channel::new(
        joint,
        Property::Translation,
        interpolation,
        times.to_vec(),
        values.iter().map(|x| [*x, 0.0, 0.0, 0.0]).collect(),
    );
    let (mut pose, mut joints) = (Pose::rest(&skeleton), Vec::new());
    Clip::new(vec![channel.unwrap()]).sample(time, &mut pose);
    pose.matrices(&skeleton, &mut joints);
    joints[0][3][0]
}

#[test]
fn the_right_key_is_found_however_unevenly_keys_are_spread() {
    let times: Vec<_> = (0..40_u8).map(|key| 0.5 + f32::from(key).powi(4) / 1e5).collect();
    let values: Vec<_> = (0..40_u8).map(f32::from).collect();
    for time in times
        .iter()
        .flat_map(|time| [time.next_down(), *time, time * 1.01])
        .chain([-1.0, 99.0])
    {
        assert_eq!(
            x_at(Interpolation::Step, &times, &values, time),
            times.partition_point(|key| *key <= time).saturating_sub(1) as f32
        );
    }
}

#[test]
fn catmull_rom_follows_a_parabola_between_its_keys() {
    near(
        x_at(
            Interpolation::CatmullRom,
            &[0.0, 1.0, 2.0, 3.0],
            &[0.0, 1.0, 4.0, 9.0],
            1.5,
        ),
        2.25,
    );
}

/// The root hangs under a parent that is turned and scaled, as exporters leave it.
fn walker(fields: &str, root_motion: &str) -> Animator {
    let mut skeleton = Skeleton::default();
    let top = skeleton.push("top", None, [0.0; 3], yaw(180.0), [0.5; 3]);
    let root = skeleton.push("root", Some(top), [0.0, 2.0, 0.0], yaw(0.0), [1.0; 3]);
    let slide = |to: [f32; 3]| {
        keys(
            root,
            Property::Translation,
            1.0,
            &[
                [0.0, 2.0, 0.0, 0.0],
                [-2.0 * to[0], 2.0 + 2.0 * to[1], -2.0 * to[2], 0.0],
            ],
        )
    };
    let clips = [
        (
            "turn",
            vec![keys(root, Property::Rotation, 0.51, &[yaw(0.0), yaw(90.0)])],
        ),
        ("north", vec![slide([0.0, 0.0, 1.0])]),
        (
            "east",
            vec![
                slide([1.0, 0.0, 0.0]),
                keys(root, Property::Rotation, 1.0, &[yaw(90.0); 2]),
            ],
        ),
        ("climb", vec![slide([1.0, 2.0, 3.0])]),
    ];
    let settings: String = clips
        .iter()
        .map(|(name, _)| format!(r#""{name}": (root_motion: ({root_motion})),"#))
        .collect();
    let rig = Arc::new(Rig::new(
        skeleton,
        clips
            .into_iter()
            .map(|(name, channels)| (name, Clip::new(channels)))
            .collect(),
    ));
    Animator::new(&machine_on(&rig, &format!("{fields}, clips: {{{settings}}}")).unwrap())
}

fn playing(clip: &str) -> String {
    format!(r#"states: {{"s": {}}}"#, state(&format!(r#"clip: "{clip}""#)))
}

/// The last step is cut short to end on the time.
fn travel(animator: &mut Animator, seconds: f32, rate: f32) -> RootMotionDelta {
    let steps = (0..(seconds * rate).ceil() as u16).map(|step| (seconds - f32::from(step) / rate).min(1.0 / rate));
    steps.fold(RootMotionDelta::default(), |sum, step| {
        sum.then((animator.step(step), animator.travel()).1)
    })
}

fn root(animator: &Animator) -> Matrix {
    animator.joints(1.0, &mut PoseScratch::default())[1]
}

const ALL: &str = "x: true, z: true, yaw: true";

#[test]
fn four_quarter_turns_are_a_whole_one_at_any_rate() {
    for rate in [30.0, 60.0, 144.0] {
        let degrees = travel(&mut walker(&playing("turn"), ALL), 2.04, rate).yaw.to_degrees();
        assert!((degrees - 360.0).abs() < 0.01, "{degrees}");
    }
}

#[test]
fn a_fade_between_clips_that_face_different_ways_goes_straight_ahead() {
    let [north, east] = ["north", "east"].map(|clip| state(&format!(r#"clip: "{clip}""#)));
    let fields = format!(
        r#"states: {{"a": {north}, "b": {east}}}, transitions: {{"t": (source: "a", target: "b", duration: 0.5, exit_time: Some(0))}}"#
    );
    travel(&mut walker(&fields, ALL), 0.5, 60.0)
        .offset
        .into_iter()
        .zip([0.0, 0.0, 0.5])
        .for_each(|(got, right)| near(got, right));
}

#[test]
fn loops_add_up_and_the_mesh_stays_on_the_character() {
    let mut animator = walker(&playing("north"), ALL);
    assert!((travel(&mut animator, 10.5, 60.0).offset[2] - 10.5).abs() < 1e-3);
    root(&animator)[3]
        .into_iter()
        .zip([0.0, 1.0, 0.0])
        .for_each(|(got, right)| near(got, right));
}

#[test]
fn an_axis_that_is_not_taken_stays_in_the_pose() {
    let mut animator = walker(&playing("climb"), "y: true");
    travel(&mut animator, 0.5, 60.0)
        .offset
        .into_iter()
        .zip([0.0, 1.0, 0.0])
        .for_each(|(got, right)| near(got, right));
    root(&animator)[3]
        .into_iter()
        .zip([0.5, 1.0, 1.5])
        .for_each(|(got, right)| near(got, right));
}

#[test]
fn bones_match_whatever_their_prefix_and_case_and_the_rest_are_listed() {
    let chain = |names: [&str; 4]| {
        let (mut skeleton, mut parent) = (Skeleton::default(), None);
        (
            names.map(|name| *parent.insert(skeleton.push(name, parent, [0.0, 1.0, 0.0], yaw(0.0), [1.0; 3]))),
            skeleton,
        )
    };
    let (_, ours) = chain(["DEF-hips", "DEF-spine", "DEF-left_arm", "DEF-hand"]);
    for prefix in ["mixamorig:", "Armature|", "Bip01 ", ""] {
        let (joints, theirs) = chain(
            ["Hips", "SPINE", "LeftArm", "Paw"]
                .map(|name| format!("{prefix}{name}"))
                .each_ref()
                .map(String::as_str),
        );
        let clip = Clip::new(
            joints
                .map(|joint| keys(joint, Property::Rotation, 1.0, &[yaw(10.0)]))
                .into(),
        );
        let rig = Rig::new(theirs, [("wave", clip)].into_iter().collect());
        let (clips, unmatched) = rig.clips_for(&ours, &Named::default()).unwrap();
        assert_eq!(
            (clips.get("wave").unwrap().joints().count(), unmatched),
            (3, vec![format!("{prefix}Paw")])
        );
        let given = [(format!("{prefix}Paw"), "DEF-hand".to_owned())].into_iter().collect();
        assert!(rig.clips_for(&ours, &given).unwrap().1.is_empty());
    }
}
