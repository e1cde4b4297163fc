//! Clip files that are retargeted by humanoid roles, the warnings for a poor match, and ragdolls fitted by those roles.

use feelwright_runtime::animation::PoseScratch;
use feelwright_runtime::{Character, LimbJoint, Loader, Problems, Settings};
use glam::Vec3;

use crate::common::{assert_below, assert_mentions, sample_files, try_scene_among, world_after};

/// The mannequin, with some of its bones under other names of the same length.
fn renamed_mannequin(renames: &[[&str; 2]]) -> Vec<u8> {
    let mut bytes = feelwright_assets::MANNEQUIN.to_vec();
    for names in renames {
        let [old, new] = names.map(|name| format!("{name:?}").into_bytes());
        let start = bytes.windows(old.len()).position(|window| window == old).unwrap();
        bytes[start..start + old.len()].copy_from_slice(&new);
    }
    bytes
}

/// Other names for the upper arms and the thighs.
const RENAMES: [[&str; 2]; 4] = [
    ["upper_arm_l", "LeftArm____"],
    ["upper_arm_r", "RightArm___"],
    ["thigh_l", "L_UpLeg"],
    ["thigh_r", "R_UpLeg"],
];

/// The mannequin, playing a clip. It has a clip file `pack`, with those names.
fn playing(clip: &str, entry_fields: &str, graph_fields: &str) -> Result<Settings, Problems> {
    let mut files = sample_files();
    files.insert("pack.glb", renamed_mannequin(&RENAMES));

    let graph = format!(
        r#"states: {{"only": (output: "c", nodes: {{"c": (kind: Clip(clip: "{clip}"))}})}},
        clip_files: {{"pack": (file: "pack.glb", {entry_fields})}}, {graph_fields}"#
    );
    try_scene_among(
        files,
        &format!(r#"characters: {{"hero": (model: "assets/mannequin.glb", graph: ({graph}))}}"#),
        &[],
    )
}

fn warnings(settings: &Settings) -> String {
    let messages: Vec<_> = settings
        .warnings()
        .iter()
        .map(|warning| warning.message.as_str())
        .collect();
    messages.join("\n")
}

#[test]
fn clips_from_a_rig_with_other_names_play_as_the_models_own() {
    for clip in ["Run", "Roll", "Uppercut"] {
        let [own, retargeted] = [clip.to_owned(), format!("pack/{clip}")].map(|clip| {
            let settings = playing(&clip, "retarget: Humanoid", "").unwrap();
            assert_eq!(warnings(&settings), "");
            let world = world_after(25, &settings);
            world
                .character("hero")
                .unwrap()
                .joints(1.0, &mut PoseScratch::default())
                .to_vec()
        });

        for (own, retargeted) in own.into_iter().zip(retargeted) {
            assert_below(Vec3::from(own[3]).distance(retargeted[3].into()), 1e-3, clip);
        }
    }
}

#[test]
fn a_poor_match_is_a_warning() {
    assert_mentions(
        warnings(&playing("pack/Run", "", "").unwrap()),
        "set `retarget` to `Humanoid`",
    );

    let footless = playing("pack/Run", r#"retarget: Humanoid, roles: {"left foot": ""}"#, "").unwrap();
    assert_mentions(warnings(&footless), "the file has no bone for these parts: left foot");
}

#[test]
fn a_bone_with_no_role_is_left_behind_until_it_is_matched_by_hand() {
    let left_behind = |fields: &str| {
        let settings = playing(
            "pack/Run",
            &format!(r#"retarget: Humanoid, roles: {{"left toes": ""}}, {fields}"#),
            "",
        )
        .unwrap();
        let mut files = sample_files();
        files.insert("pack.glb", renamed_mannequin(&RENAMES));
        let mut loader = Loader::new(files);
        let model = loader.model("assets/mannequin.glb").unwrap();
        let graph = &settings.scene().characters.get("hero").unwrap().graph;
        loader
            .repertoire(&model, graph, None)
            .unwrap()
            .unmatched
            .get("pack")
            .unwrap()
            .clone()
    };

    assert_eq!(left_behind(""), ["toe_l"]);
    assert_eq!(left_behind(r#"bones: {"toe_l": "toe_l"}"#), [""; 0]);
}

#[test]
fn roles_that_cannot_work_are_refused() {
    for (entry, graph, words) in [
        (
            r#"retarget: Humanoid, roles: {"hips": ""}"#,
            "",
            "the file is no humanoid",
        ),
        (
            "retarget: Humanoid",
            r#"roles: {"left thigh": ""}"#,
            "the model is no humanoid",
        ),
        (r#"roles: {"head": "haed"}"#, "", "`head`"),
        ("", r#"roles: {"lefthand": "hand_l"}"#, "`left hand`"),
    ] {
        assert_mentions(playing("pack/Run", entry, graph).unwrap_err(), words);
    }
}

#[test]
fn a_ragdoll_is_fitted_by_roles_and_not_by_misleading_names() {
    let mut files = sample_files();
    files.insert(
        "odd.glb",
        renamed_mannequin(&[["thigh_l", "LeftLeg"], ["shin_l", "Knee_L"]]),
    );
    let limbs = Character::default().fit_limbs(&Loader::new(files).model("odd.glb").unwrap());

    assert!(matches!(limbs.get("LeftLeg").unwrap().joint, LimbJoint::Ball { .. }));
    assert!(matches!(limbs.get("Knee_L").unwrap().joint, LimbJoint::Hinge { .. }));
}
