//! The joints and where they rest.

use std::ops::{Index, IndexMut};

use glam::{DQuat, DVec3, dvec3};

use crate::math::{pitch, roll};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Side {
    Left,
    Right,
}

impl Side {
    pub const BOTH: [Self; 2] = [Self::Left, Self::Right];

    /// The sign of x on this side.
    pub fn sign(self) -> f64 {
        match self {
            Self::Left => 1.0,
            Self::Right => -1.0,
        }
    }

    /// Carries a point authored for the left to this side.
    pub fn point(self, left: DVec3) -> DVec3 {
        left.with_x(left.x * self.sign())
    }

    /// Carries a rotation authored for the left to this side.
    pub fn rotation(self, left: DQuat) -> DQuat {
        DQuat::from_xyzw(left.x, left.y * self.sign(), left.z * self.sign(), left.w)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Joint {
    Root,
    Hips,
    Spine,
    Chest,
    Neck,
    Head,
    Shoulder(Side),
    UpperArm(Side),
    Forearm(Side),
    Hand(Side),
    Thigh(Side),
    Shin(Side),
    Foot(Side),
    Toe(Side),
}

use Joint::*;
use Side::*;

/// Degrees between the arm and the vertical in the A-pose.
const REST_ARM_SPREAD: f64 = 40.0;
/// Degrees. A bent bind pose halves the volume that a running elbow loses to linear skinning.
pub const REST_ELBOW_BEND: f64 = 25.0;
pub const UPPER_ARM_LENGTH: f64 = 0.295;
pub const FOREARM_LENGTH: f64 = 0.255;

/// From a hanging left arm (along -Y, thumb at +Z, palm at -X) to the resting upper arm.
pub fn upper_arm_frame() -> DQuat {
    roll(REST_ARM_SPREAD)
}

/// From a hanging left arm to the resting forearm and hand.
pub fn forearm_frame() -> DQuat {
    upper_arm_frame() * pitch(-REST_ELBOW_BEND)
}

impl Joint {
    /// Parents first, in the order of the file's nodes and of the skin's joints.
    pub const ALL: [Self; 22] = [
        Root,
        Hips,
        Spine,
        Chest,
        Neck,
        Head,
        Shoulder(Left),
        UpperArm(Left),
        Forearm(Left),
        Hand(Left),
        Thigh(Left),
        Shin(Left),
        Foot(Left),
        Toe(Left),
        Shoulder(Right),
        UpperArm(Right),
        Forearm(Right),
        Hand(Right),
        Thigh(Right),
        Shin(Right),
        Foot(Right),
        Toe(Right),
    ];

    pub fn index(self) -> usize {
        Self::ALL
            .iter()
            .position(|&joint| joint == self)
            .expect("every joint is listed")
    }

    pub fn parent(self) -> Option<Self> {
        Some(match self {
            Root => return None,
            Hips => Root,
            Spine | Thigh(_) => Hips,
            Chest => Spine,
            Neck | Shoulder(_) => Chest,
            Head => Neck,
            UpperArm(side) => Shoulder(side),
            Forearm(side) => UpperArm(side),
            Hand(side) => Forearm(side),
            Shin(side) => Thigh(side),
            Foot(side) => Shin(side),
            Toe(side) => Foot(side),
        })
    }

    /// The same joint on the other side, or itself on the centre line.
    pub fn opposite(self) -> Self {
        let mirrored = Right.point(self.rest());
        Self::ALL
            .into_iter()
            .find(|joint| joint.rest() == mirrored)
            .expect("the skeleton is symmetric")
    }

    pub fn name(self) -> String {
        let sided = |stem, side| match side {
            Left => format!("{stem}_l"),
            Right => format!("{stem}_r"),
        };
        match self {
            Root => "root".into(),
            Hips => "hips".into(),
            Spine => "spine".into(),
            Chest => "chest".into(),
            Neck => "neck".into(),
            Head => "head".into(),
            Shoulder(side) => sided("shoulder", side),
            UpperArm(side) => sided("upper_arm", side),
            Forearm(side) => sided("forearm", side),
            Hand(side) => sided("hand", side),
            Thigh(side) => sided("thigh", side),
            Shin(side) => sided("shin", side),
            Foot(side) => sided("foot", side),
            Toe(side) => sided("toe", side),
        }
    }

    /// The bind position in model space.
    pub fn rest(self) -> DVec3 {
        let along = |side: Side, frame: DQuat, length| side.point(frame * DVec3::NEG_Y * length);
        match self {
            Root => DVec3::ZERO,
            Hips => dvec3(0.0, 0.97, 0.0),
            Spine => dvec3(0.0, 1.08, -0.005),
            Chest => dvec3(0.0, 1.23, -0.01),
            Neck => dvec3(0.0, 1.51, -0.025),
            Head => dvec3(0.0, 1.615, -0.005),
            Shoulder(side) => side.point(dvec3(0.03, 1.46, 0.0)),
            UpperArm(side) => side.point(dvec3(0.185, 1.44, -0.015)),
            Forearm(side) => UpperArm(side).rest() + along(side, upper_arm_frame(), UPPER_ARM_LENGTH),
            Hand(side) => Forearm(side).rest() + along(side, forearm_frame(), FOREARM_LENGTH),
            Thigh(side) => side.point(dvec3(0.09, 0.93, 0.0)),
            Shin(side) => side.point(dvec3(0.105, 0.505, 0.0)),
            Foot(side) => side.point(dvec3(0.12, 0.08, 0.0)),
            Toe(side) => side.point(dvec3(0.12, 0.022, 0.135)),
        }
    }

    /// The bind position relative to the parent.
    pub fn offset(self) -> DVec3 {
        self.rest() - self.parent().map_or(DVec3::ZERO, Self::rest)
    }
}

/// One value for each joint.
#[derive(Clone, Copy, Default)]
pub struct PerJoint<T>(pub [T; Joint::ALL.len()]);

impl<T> Index<Joint> for PerJoint<T> {
    type Output = T;

    fn index(&self, joint: Joint) -> &T {
        &self.0[joint.index()]
    }
}

impl<T> IndexMut<Joint> for PerJoint<T> {
    fn index_mut(&mut self, joint: Joint) -> &mut T {
        &mut self.0[joint.index()]
    }
}
