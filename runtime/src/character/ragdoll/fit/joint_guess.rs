//! Guessing what part of a body a bone is, from its name or that of its role. The limits are chosen by trial.

use feelwright_animation::{BodyPart, JointId, Skeleton};
use feelwright_math::Vec3;
use feelwright_params::Span;

use super::round_to_thousandths;
use crate::character::ragdoll::settings::LimbJoint;

const KNEE_WORDS: &[&str] = &["knee", "calf", "shin", "lowerleg", "leglower", "leg02"];
const ELBOW_WORDS: &[&str] = &["elbow", "forearm", "lowerarm", "armlower"];

/// How far a knee or an elbow bends, in degrees.
const HINGE_LIMIT: Span = Span(-5.0, 130.0);

/// The limits of a ball joint in degrees, for bones that have one of some words in their names.
struct BallLimits {
    words: &'static [&'static str],
    swing: f32,
    twist: f32,
}

/// The first entry that matches is used.
const BALL_LIMITS: &[BallLimits] = &[
    BallLimits {
        words: &["spine", "chest", "torso", "waist"],
        swing: 20.0,
        twist: 15.0,
    },
    BallLimits {
        words: &["head", "neck"],
        swing: 40.0,
        twist: 40.0,
    },
    BallLimits {
        words: &["foot", "ankle", "hand", "wrist"],
        swing: 30.0,
        twist: 15.0,
    },
    BallLimits {
        words: &["arm", "shoulder"],
        swing: 85.0,
        twist: 45.0,
    },
    BallLimits {
        words: &["leg", "thigh"],
        swing: 55.0,
        twist: 25.0,
    },
];

/// The limits for a bone that matches no entry.
const OTHER_BALL_LIMITS: BallLimits = BallLimits {
    words: &[],
    swing: 35.0,
    twist: 20.0,
};

/// A hinge for a knee or an elbow, and a ball joint for any other bone. `direction` is the way that the limb points,
/// and `forward` the way that the model looks.
pub(super) fn guess_joint(bone_name: &str, direction: Vec3, forward: Vec3) -> LimbJoint {
    let name: String = bone_name
        .to_lowercase()
        .chars()
        .filter(char::is_ascii_alphanumeric)
        .collect();

    // Knees bend backwards, and elbows forwards. Some rigs call the shin just the leg.
    let is_knee = contains_any(&name, KNEE_WORDS) || name.ends_with("leftleg") || name.ends_with("rightleg");
    if is_knee || contains_any(&name, ELBOW_WORDS) {
        let bend_direction = if is_knee { -forward } else { forward };
        if let Some(axis) = direction.cross(bend_direction).normalized() {
            return LimbJoint::Hinge {
                axis: axis.map(round_to_thousandths).into(),
                limit: HINGE_LIMIT,
            };
        }
    }

    let limits = BALL_LIMITS
        .iter()
        .find(|limits| contains_any(&name, limits.words))
        .unwrap_or(&OTHER_BALL_LIMITS);
    LimbJoint::Ball {
        axis: direction.map(round_to_thousandths).into(),
        swing: limits.swing,
        twist: limits.twist,
    }
}

/// Whether a part is one of the two long segments of an arm or a leg, which is a limb however little skin it has.
pub(super) fn is_long_bone(part: BodyPart) -> bool {
    let on_the_left = [
        BodyPart::LeftUpperArm,
        BodyPart::LeftForearm,
        BodyPart::LeftThigh,
        BodyPart::LeftShin,
    ];
    on_the_left.contains(&part) || on_the_left.contains(&part.opposite())
}

/// Whether a bone is a neck or a collarbone, which only connects a larger part to the trunk.
pub(super) fn is_connecting_bone(skeleton: &Skeleton, joint: JointId, role: Option<BodyPart>) -> bool {
    if let Some(role) = role {
        return [BodyPart::Neck, BodyPart::LeftShoulder, BodyPart::RightShoulder].contains(&role);
    }

    let is_called = |joint: JointId, words: &[&str]| contains_any(&skeleton.name(joint).to_lowercase(), words);
    if is_called(joint, &["clavicle", "neck", "collar"]) {
        return true;
    }

    // Some rigs call the collarbone a shoulder, and some the upper arm. A collarbone has the upper arm as its child.
    let is_upper_arm = |joint: JointId| is_called(joint, &["arm"]) && !is_called(joint, &["fore", "lower"]);
    let mut children = skeleton.joints().filter(|child| skeleton.parent(*child) == Some(joint));
    is_called(joint, &["shoulder"]) && children.any(is_upper_arm)
}

fn contains_any(name: &str, words: &[&str]) -> bool {
    words.iter().any(|word| name.contains(word))
}
