//! Finding which bone is which part of a body.

use feelwright_animation::{BodyPart, Humanoid, Skeleton};
use feelwright_params::Named;

use crate::figures::{Build, MIXAMO, Naming, PLAIN, UNREAL};
use crate::support::{assert_contains, one_joint_skeleton};

const RIGIFY: Naming = Naming {
    trunk: &[
        "DEF-spine",
        "DEF-spine.001",
        "DEF-spine.002",
        "DEF-spine.003",
        "DEF-spine.004",
        "DEF-spine.006",
    ],
    arm: ["DEF-shoulder.#", "DEF-upper_arm.#", "DEF-forearm.#", "DEF-hand.#"],
    leg: ["DEF-thigh.#", "DEF-shin.#", "DEF-foot.#", "DEF-toe.#"],
    sides: ["L", "R"],
};

const VROID: Naming = Naming {
    trunk: &[
        "J_Bip_C_Hips",
        "J_Bip_C_Spine",
        "J_Bip_C_UpperChest",
        "J_Bip_C_Neck",
        "J_Bip_C_Head",
    ],
    arm: [
        "J_Bip_#_Shoulder",
        "J_Bip_#_UpperArm",
        "J_Bip_#_LowerArm",
        "J_Bip_#_Hand",
    ],
    leg: [
        "J_Bip_#_UpperLeg",
        "J_Bip_#_LowerLeg",
        "J_Bip_#_Foot",
        "J_Bip_#_ToeBase",
    ],
    sides: ["L", "R"],
};

/// The thigh is called the leg, which in Mixamo's rig is the shin.
const SPELT_OUT: Naming = Naming {
    trunk: &["Hips", "Spine", "Chest", "Neck", "Head"],
    arm: ["# shoulder", "# arm", "# elbow", "# wrist"],
    leg: ["# leg", "# knee", "# ankle", "# toe"],
    sides: ["Left", "Right"],
};

const BIPED: Naming = Naming {
    trunk: &[
        "Bip01 Pelvis",
        "Bip01 Spine",
        "Bip01 Spine1",
        "Bip01 Neck",
        "Bip01 Head",
    ],
    arm: [
        "Bip01 # Clavicle",
        "Bip01 # UpperArm",
        "Bip01 # Forearm",
        "Bip01 # Hand",
    ],
    leg: ["Bip01 # Thigh", "Bip01 # Calf", "Bip01 # Foot", "Bip01 # Toe0"],
    sides: ["L", "R"],
};

/// Each bone is named after the joint that it starts at.
const BY_JOINTS: Naming = Naming {
    trunk: &["pelvis", "spine1", "spine3", "neck", "head"],
    arm: ["#_collar", "#_shoulder", "#_elbow", "#_wrist"],
    leg: ["#_hip", "#_knee", "#_ankle", "#_foot"],
    sides: ["left", "right"],
};

const MEANINGLESS: Naming = Naming {
    trunk: &["骨1", "骨2", "骨3", "骨4", "骨5"],
    arm: ["a#", "b#", "c#", "d#"],
    leg: ["e#", "f#", "g#", "h#"],
    sides: ["1", "2"],
};

const SWAPPED: Naming = Naming {
    sides: ["r", "l"],
    ..UNREAL
};

#[test]
fn every_part_is_found_whatever_the_names_and_the_facing() {
    let facings = [
        (0.0, [0.0, 0.0, 1.0]),
        (90.0, [1.0, 0.0, 0.0]),
        (180.0, [0.0, 0.0, -1.0]),
        (270.0, [-1.0, 0.0, 0.0]),
    ];
    for naming in [
        MIXAMO,
        UNREAL,
        RIGIFY,
        VROID,
        SPELT_OUT,
        BIPED,
        BY_JOINTS,
        MEANINGLESS,
        SWAPPED,
    ] {
        for (facing, forward) in facings {
            let (skeleton, parts) = Build {
                naming,
                facing,
                droop: 45.0,
                axes: Some(1),
                ..PLAIN
            }
            .skeleton();
            let humanoid = Humanoid::guess(&skeleton);

            for (part, joint) in parts {
                let found = humanoid.joint(part).map(|joint| skeleton.name(joint));
                assert_eq!(found, Some(skeleton.name(joint)), "{part:?}, facing {facing}°");
            }
            assert_eq!(humanoid.forward(&skeleton), Some(forward));
        }
    }
}

#[test]
fn what_is_no_humanoid_has_no_roles() {
    assert_eq!(Humanoid::guess(&one_joint_skeleton().0), Humanoid::default());
    assert_eq!(Humanoid::guess(&Skeleton::default()), Humanoid::default());
}

#[test]
fn a_correction_moves_a_role_or_names_its_mistake() {
    let (skeleton, _) = Build {
        naming: UNREAL,
        ..PLAIN
    }
    .skeleton();
    let correct = |part: &str, bone: &str| {
        Humanoid::guess(&skeleton).corrected(&skeleton, &Named::from_iter([(part, bone.to_owned())]))
    };

    let moved = correct("head", "neck_01").unwrap();
    assert_eq!(moved.joint(BodyPart::Head), skeleton.find("neck_01").ok());
    assert_eq!(moved.joint(BodyPart::Neck), None);
    assert_eq!(correct("left toes", "").unwrap().joint(BodyPart::LeftToes), None);

    assert_contains(&correct("left thihg", "head").unwrap_err(), "`left thigh`");
    assert_contains(&correct("head", "haed").unwrap_err(), "`head`");
}
