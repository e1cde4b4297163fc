//! Moving one joint of a pose in model space, together with every joint below it.

use feelwright_animation::{JointId, Matrix, Skeleton};
use feelwright_math::{Affine, Mat3, Quat, Vec3, atan2};

/// Two unit vectors whose dot product is within this of −1 are opposite, and no one arc joins them.
const OPPOSITE_TOLERANCE: f32 = 1e-6;

/// A joint that a modifier moves.
#[derive(Debug, PartialEq)]
pub(super) struct Bone {
    pub joint: JointId,
    /// The joint and all below it.
    subtree: Vec<JointId>,
}

impl Bone {
    pub fn new(skeleton: &Skeleton, joint: JointId) -> Self {
        Self {
            joint,
            subtree: subtree(skeleton, joint).collect(),
        }
    }

    pub fn position(&self, joints: &[Matrix]) -> Vec3 {
        position(joints, self.joint)
    }

    /// The map from the bone's own axes to the model's.
    pub fn axes(&self, joints: &[Matrix]) -> Mat3 {
        Affine::from(joints[self.joint.index()]).linear
    }

    /// Turns the bone about its joint, by a rotation along the model's axes.
    pub fn rotate(&self, joints: &mut [Matrix], rotation: Quat) {
        let pivot = self.position(joints);
        let linear = Mat3::from(rotation);
        let about_pivot = Affine {
            linear,
            translation: pivot - linear * pivot,
        };
        transform_joints(joints, self.subtree.iter().copied(), about_pivot);
    }
}

pub(super) fn position(joints: &[Matrix], joint: JointId) -> Vec3 {
    joints[joint.index()][3].into()
}

/// A joint, then its parent, and so on up to a root.
pub(super) fn path_to_root(skeleton: &Skeleton, joint: JointId) -> impl Iterator<Item = JointId> {
    std::iter::successors(Some(joint), |joint| skeleton.parent(*joint))
}

/// Whether `joint` is `top` or is below it.
pub(super) fn is_within(skeleton: &Skeleton, joint: JointId, top: JointId) -> bool {
    // Parents come before their children, so the walk can stop once it has passed `top`.
    path_to_root(skeleton, joint).find(|above| *above <= top) == Some(top)
}

/// A joint and every joint below it, parents first.
pub(crate) fn subtree(skeleton: &Skeleton, top: JointId) -> impl Iterator<Item = JointId> {
    let from_top = skeleton.joints().skip(top.index());
    from_top.filter(move |joint| is_within(skeleton, *joint, top))
}

/// Applies a transform of model space to some joints.
pub(crate) fn transform_joints(joints: &mut [Matrix], moved: impl Iterator<Item = JointId>, transform: Affine) {
    for joint in moved {
        let matrix = &mut joints[joint.index()];
        *matrix = (transform * Affine::from(*matrix)).into();
    }
}

/// The least rotation that takes one direction to another. It is the identity if either has no length.
pub(super) fn shortest_arc(from: Vec3, to: Vec3) -> Quat {
    let Some((from, to)) = from.normalized().zip(to.normalized()) else {
        return Quat::IDENTITY;
    };

    // The quaternion (a × b, 1 + a·b) turns by the angle between a and b, once it is normalised.
    let w = 1.0 + from.dot(to);
    if w < OPPOSITE_TOLERANCE {
        let v = from.perpendicular();
        return Quat { v, w: 0.0 }.normalized();
    }
    Quat { v: from.cross(to), w }.normalized()
}

/// The angle between two directions, from 0 to π.
pub(super) fn angle_between(one: Vec3, other: Vec3) -> f32 {
    atan2(one.cross(other).length(), one.dot(other))
}

/// The rotation by some radians along the shortest arc from one direction towards another.
pub(super) fn arc_towards(from: Vec3, to: Vec3, radians: f32) -> Quat {
    let axis = shortest_arc(from, to).v.normalized();
    axis.map_or(Quat::IDENTITY, |axis| Quat::from_axis_angle(axis, radians))
}

/// The angle about a unit axis from one direction to another, as they are seen along that axis.
pub(super) fn angle_about(axis: Vec3, from: Vec3, to: Vec3) -> f32 {
    atan2(from.cross(to).dot(axis), across(from, axis).dot(across(to, axis)))
}

/// The part of a vector that is at right angles to a unit axis.
pub(super) fn across(vector: Vec3, axis: Vec3) -> Vec3 {
    vector - axis * vector.dot(axis)
}
