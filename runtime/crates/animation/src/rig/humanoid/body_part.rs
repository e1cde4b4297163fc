//! The roles that the bones of a humanoid can have.

/// A bone's role in a humanoid.
#[derive(Clone, Copy, Debug, Eq, Ord, PartialEq, PartialOrd)]
#[doc(alias = "HumanBone")]
#[non_exhaustive]
pub enum BodyPart {
    /// The pelvis, from which the legs and the spine hang.
    Hips,
    /// The first bone above the hips.
    Spine,
    /// The bone that the arms hang from.
    Chest,
    /// The first bone above the chest.
    Neck,
    /// The skull.
    Head,
    /// The left collarbone.
    LeftShoulder,
    /// The left upper arm.
    LeftUpperArm,
    /// The left forearm.
    LeftForearm,
    /// The left hand, from the wrist.
    LeftHand,
    /// The right collarbone.
    RightShoulder,
    /// The right upper arm.
    RightUpperArm,
    /// The right forearm.
    RightForearm,
    /// The right hand, from the wrist.
    RightHand,
    /// The left thigh.
    LeftThigh,
    /// The left shin.
    LeftShin,
    /// The left foot, from the ankle.
    LeftFoot,
    /// The left toes, from the ball of the foot.
    LeftToes,
    /// The right thigh.
    RightThigh,
    /// The right shin.
    RightShin,
    /// The right foot, from the ankle.
    RightFoot,
    /// The right toes, from the ball of the foot.
    RightToes,
}

use BodyPart::*;

/// The four parts of a limb, from the trunk outwards.
type LimbParts = [BodyPart; 4];

/// The left arm, and then the right.
pub(crate) const ARMS: [LimbParts; 2] = [
    [LeftShoulder, LeftUpperArm, LeftForearm, LeftHand],
    [RightShoulder, RightUpperArm, RightForearm, RightHand],
];

/// The left leg, and then the right.
pub(crate) const LEGS: [LimbParts; 2] = [
    [LeftThigh, LeftShin, LeftFoot, LeftToes],
    [RightThigh, RightShin, RightFoot, RightToes],
];

impl BodyPart {
    pub(crate) const COUNT: usize = 21;

    /// Every part, each after the one that it hangs from.
    pub const ALL: &[Self] = &[
        Hips,
        Spine,
        Chest,
        Neck,
        Head,
        LeftShoulder,
        LeftUpperArm,
        LeftForearm,
        LeftHand,
        RightShoulder,
        RightUpperArm,
        RightForearm,
        RightHand,
        LeftThigh,
        LeftShin,
        LeftFoot,
        LeftToes,
        RightThigh,
        RightShin,
        RightFoot,
        RightToes,
    ];

    /// The part's name in a preset, such as `left thigh`.
    pub fn name(self) -> &'static str {
        match self {
            Hips => "hips",
            Spine => "spine",
            Chest => "chest",
            Neck => "neck",
            Head => "head",
            LeftShoulder => "left shoulder",
            LeftUpperArm => "left upper arm",
            LeftForearm => "left forearm",
            LeftHand => "left hand",
            RightShoulder => "right shoulder",
            RightUpperArm => "right upper arm",
            RightForearm => "right forearm",
            RightHand => "right hand",
            LeftThigh => "left thigh",
            LeftShin => "left shin",
            LeftFoot => "left foot",
            LeftToes => "left toes",
            RightThigh => "right thigh",
            RightShin => "right shin",
            RightFoot => "right foot",
            RightToes => "right toes",
        }
    }

    /// The part that this one hangs from.
    pub fn parent(self) -> Option<Self> {
        Some(match self {
            Hips => return None,
            Spine | LeftThigh | RightThigh => Hips,
            Chest => Spine,
            Neck | LeftShoulder | RightShoulder => Chest,
            Head => Neck,
            LeftUpperArm => LeftShoulder,
            LeftForearm => LeftUpperArm,
            LeftHand => LeftForearm,
            LeftShin => LeftThigh,
            LeftFoot => LeftShin,
            LeftToes => LeftFoot,
            RightUpperArm => RightShoulder,
            RightForearm => RightUpperArm,
            RightHand => RightForearm,
            RightShin => RightThigh,
            RightFoot => RightShin,
            RightToes => RightFoot,
        })
    }

    /// The same part on the other side. A part of the trunk is its own opposite.
    pub fn opposite(self) -> Self {
        for [left, right] in [ARMS, LEGS] {
            for (left, right) in left.into_iter().zip(right) {
                if self == left {
                    return right;
                } else if self == right {
                    return left;
                }
            }
        }
        self
    }
}
