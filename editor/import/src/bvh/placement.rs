//! Finds a BVH file's unit and its vertical from its skeleton, since the format states neither.

use std::f32::consts::FRAC_PI_2;

use glam::{Affine3A, Quat, Vec3};

use super::hierarchy::Joint;
use super::motion::Motion;

/// The length of the bones from a toe to a fingertip, in metres, for a person who is about 1.75 m tall.
const TOE_TO_FINGERTIP: f32 = 2.5;

/// A figure stands along Z if it is this many times longer that way than along Y.
const STANDING_RATIO: f32 = 2.0;

/// The change from the file's space to metres with Y up.
pub struct Placement {
    metres_per_unit: f32,
    turn: Quat,
}

impl Placement {
    pub fn find(joints: &[Joint], motion: &Motion) -> Self {
        // The longest chain is the same in any pose, so every clip of one skeleton gets the same scale.
        let chain = longest_chain(joints);
        let metres_per_unit = if chain.is_normal() {
            TOE_TO_FINGERTIP / chain
        } else {
            1.0
        };

        // Either pose alone could mislead: some rest poses are folded up, and a clip may start lying down.
        let is_along_z = |size: Vec3| size.z > STANDING_RATIO * size.y;
        let rest_size = size_of_pose(joints, |joint| Affine3A::from_translation(joint.offset));
        let first_size = motion.frames().next().map_or(rest_size, |frame| {
            size_of_pose(joints, |joint| {
                Affine3A::from_rotation_translation(joint.rotation(frame), joint.translation(frame))
            })
        });

        // An animal on four legs is long in Z too, but it is taller than it is wide.
        let is_person_shaped = rest_size.x > rest_size.y;
        let turn = if is_along_z(rest_size) && is_along_z(first_size) && is_person_shaped {
            Quat::from_rotation_x(-FRAC_PI_2)
        } else {
            Quat::IDENTITY
        };
        Self { metres_per_unit, turn }
    }

    pub fn is_turned(&self) -> bool {
        self.turn != Quat::IDENTITY
    }

    /// Converts a joint's translation. Every joint's axes are turned with the world's.
    pub fn translation(&self, translation: Vec3) -> Vec3 {
        self.turn * translation * self.metres_per_unit
    }

    /// Converts a joint's rotation.
    pub fn rotation(&self, rotation: Quat) -> Quat {
        self.turn * rotation * self.turn.inverse()
    }
}

/// The greatest length of bone between any two joints, which is the diameter of the tree.
fn longest_chain(joints: &[Joint]) -> f32 {
    // Children come after their parents, so going backwards finishes each joint's reach before its parent needs it.
    let mut reaches = vec![0.0_f32; joints.len()];
    let mut longest = 0.0_f32;
    for (index, joint) in joints.iter().enumerate().rev() {
        if let Some(parent) = joint.parent {
            let through_joint = reaches[index] + joint.offset.length();
            longest = longest.max(reaches[parent] + through_joint);
            reaches[parent] = reaches[parent].max(through_joint);
        }
    }
    longest
}

/// The size of the box around all the joints, given each one's transform in its parent's space.
fn size_of_pose(joints: &[Joint], local_transform: impl Fn(&Joint) -> Affine3A) -> Vec3 {
    let mut transforms: Vec<Affine3A> = Vec::new();
    let mut min = Vec3::MAX;
    let mut max = Vec3::MIN;
    for joint in joints {
        let parent = joint.parent.map_or(Affine3A::IDENTITY, |parent| transforms[parent]);
        let transform = parent * local_transform(joint);
        min = min.min(transform.translation.into());
        max = max.max(transform.translation.into());
        transforms.push(transform);
    }
    max - min
}
