//! The joints, their hierarchy and their bind pose.
//!
//! No joint is rotated in the bind pose: every joint's axes are those of model space.

use std::ops::{Index, IndexMut};

use glam::{DQuat, DVec3, dvec3};

use crate::math::{pitch, roll};

/// A side of the figure. Limbs are authored for the left, and mirrored for the right.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Side {
    Left,
    Right,
}

impl Side {
    pub const BOTH: [Self; 2] = [Self::Left, Self::Right];

    /// The side that a point in the bind pose is on. The centre line counts as the left.
    pub fn of(point: DVec3) -> Self {
        if point.x < 0.0 { Self::Right } else { Self::Left }
    }

    /// The sign of x on this side.
    pub fn sign(self) -> f64 {
        match self {
            Self::Left => 1.0,
            Self::Right => -1.0,
        }
    }

    /// Converts a point between the left side and this one, by mirroring it if this is the right.
    pub fn point(self, left: DVec3) -> DVec3 {
        left.with_x(left.x * self.sign())
    }

    /// Converts a rotation between the left side and this one, by mirroring it if this is the right.
    pub fn rotation(self, left: DQuat) -> DQuat {
        DQuat::from_xyzw(left.x, left.y * self.sign(), left.z * self.sign(), left.w)
    }
}

/// A joint of the skeleton, named after the bone that starts there: `Shin` is at the knee, and `Foot` at the ankle.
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

/// The angle between the arm and the vertical in the bind pose, an A-pose, in degrees.
const BIND_ARM_SPREAD: f64 = 40.0;
/// The elbow's bend in the bind pose, in degrees. A bent bind pose halves the volume that a running elbow loses to
/// linear blend skinning.
pub const BIND_ELBOW_BEND: f64 = 25.0;
/// The distance from the shoulder to the elbow, in metres.
pub const UPPER_ARM_LENGTH: f64 = 0.295;
/// The distance from the elbow to the wrist, in metres.
pub const FOREARM_LENGTH: f64 = 0.255;

/// The rotation from a hanging left arm (along -Y, thumb at +Z, palm at -X) to the upper arm in the bind pose.
pub fn upper_arm_frame() -> DQuat {
    roll(BIND_ARM_SPREAD)
}

/// The rotation from a hanging left arm to the forearm and the hand in the bind pose.
pub fn forearm_frame() -> DQuat {
    upper_arm_frame() * pitch(-BIND_ELBOW_BEND)
}

impl Joint {
    /// Every joint, parents first, in the order of the file's nodes and of the skin's joints.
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

    /// The index in [`Self::ALL`], which is also the index of the joint's glTF node.
    pub fn index(self) -> usize {
        Self::ALL
            .iter()
            .position(|&joint| joint == self)
            .expect("every joint is listed")
    }

    pub fn parent(self) -> Option<Self> {
        match self {
            Root => None,
            Hips => Some(Root),
            Spine | Thigh(_) => Some(Hips),
            Chest => Some(Spine),
            Neck | Shoulder(_) => Some(Chest),
            Head => Some(Neck),
            UpperArm(side) => Some(Shoulder(side)),
            Forearm(side) => Some(UpperArm(side)),
            Hand(side) => Some(Forearm(side)),
            Shin(side) => Some(Thigh(side)),
            Foot(side) => Some(Shin(side)),
            Toe(side) => Some(Foot(side)),
        }
    }

    /// The same joint on the other side, or itself on the centre line.
    pub fn opposite(self) -> Self {
        let mirrored = Right.point(self.bind_position());
        Self::ALL
            .into_iter()
            .find(|joint| joint.bind_position() == mirrored)
            .expect("the skeleton is symmetric")
    }

    /// The name of the joint's glTF node.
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
    pub fn bind_position(self) -> DVec3 {
        let arm_bone = |side: Side, frame: DQuat, length| side.point(frame * DVec3::NEG_Y * length);
        match self {
            Root => DVec3::ZERO,
            Hips => dvec3(0.0, 0.97, 0.0),
            Spine => dvec3(0.0, 1.08, -0.005),
            Chest => dvec3(0.0, 1.23, -0.01),
            Neck => dvec3(0.0, 1.51, -0.025),
            Head => dvec3(0.0, 1.615, -0.005),
            Shoulder(side) => side.point(dvec3(0.03, 1.46, 0.0)),
            UpperArm(side) => side.point(dvec3(0.185, 1.44, -0.015)),
            Forearm(side) => UpperArm(side).bind_position() + arm_bone(side, upper_arm_frame(), UPPER_ARM_LENGTH),
            Hand(side) => Forearm(side).bind_position() + arm_bone(side, forearm_frame(), FOREARM_LENGTH),
            Thigh(side) => side.point(dvec3(0.09, 0.93, 0.0)),
            Shin(side) => side.point(dvec3(0.105, 0.505, 0.0)),
            Foot(side) => side.point(dvec3(0.12, 0.08, 0.0)),
            Toe(side) => side.point(dvec3(0.12, 0.022, 0.135)),
        }
    }

    /// The bind position relative to the parent.
    pub fn bind_offset(self) -> DVec3 {
        self.bind_position() - self.parent().map_or(DVec3::ZERO, Self::bind_position)
    }
}

/// One value for each joint, in the order of [`Joint::ALL`].
#[derive(Clone, Copy, Default)]
pub struct PerJoint<T>(pub [T; Joint::ALL.len()]);

impl<T> PerJoint<T> {
    pub fn from_fn(value_of: impl FnMut(Joint) -> T) -> Self {
        Self(Joint::ALL.map(value_of))
    }
}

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
