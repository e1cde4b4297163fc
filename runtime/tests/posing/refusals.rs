//! Modifiers that do not fit their character or their scene.

use crate::common::{assert_mentions, sample_files, try_scene_among};
use crate::stage::{FLOOR, try_stage};

#[test]
fn each_fault_is_named() {
    for (hero, words) in [
        (r#"foot_ik: (enabled: true, weight_by: "sped")"#, "`speed`"),
        (r#"look_at: {"a": (weight_by: "jump")}"#, "needs a float or a bool"),
        (r#"look_at: {"a": (bone: "hed")}"#, "`head`"),
        (
            r#"look_at: {"a": (bone: "hips", bone_count: 9)}"#,
            "share the turn of `hips`",
        ),
        (r#"look_at: {"a": (target: Body(body: "flor"))}"#, "`floor`"),
        (r#"look_at: {"a": (target: Bone(character: "othr"))}"#, "`other`"),
        (r#"look_at: {"a": (target: Bone(bone: "nek"))}"#, "`neck`"),
        (
            r#"look_at: {"a": (target: Bone(character: "other", bone: "tail_0"))}"#,
            "tail_0",
        ),
        (r#"two_bone_ik: {"a": ()}"#, "no bone is chosen"),
        (r#"two_bone_ik: {"a": (bone: "root")}"#, "has no bone above it"),
        (
            r#"two_bone_ik: {"a": (bone: "hand_l", upper_bone: "thigh_l")}"#,
            "not below `thigh_l`",
        ),
        (
            r#"two_bone_ik: {"a": (bone: "hand_l")}, look_at: {"a": ()}"#,
            "is called `a`",
        ),
        (r#"spring_bones: {"a": ()}"#, "no bone is chosen"),
        (
            r#"spring_bones: {"a": (bone: "tail_2", tip: Some((0, 0, 0)))}"#,
            "no length",
        ),
        (
            r#"spring_bones: {"a": (bone: "tail_0"), "b": (bone: "tail_1")}"#,
            "already swings",
        ),
        (r#"spring_colliders: {"a": (bone: "chst")}"#, "`chest`"),
    ] {
        let problems = try_stage(FLOOR, hero, "").err();
        assert_mentions(problems.unwrap_or_else(|| panic!("{hero} is accepted")), words);
    }
}

#[test]
fn a_model_without_legs_or_a_head_is_told_so() {
    let stick = r#"{"asset": {"version": "2.0"}, "scenes": [{"nodes": [0]}],
        "nodes": [{"name": "base", "children": [1]}, {"name": "top", "translation": [0, 1, 0]}]}"#;
    for (fields, words) in [
        ("foot_ik: (enabled: true)", "foot IK needs two legs"),
        (r#"look_at: {"a": ()}"#, "no head was found"),
    ] {
        let mut files = sample_files();
        files.insert("stick.gltf", stick.as_bytes());
        let scene = format!(r#"characters: {{"c": (model: "stick.gltf", {fields})}}"#);
        assert_mentions(try_scene_among(files, &scene, &[]).unwrap_err(), words);
    }
}
