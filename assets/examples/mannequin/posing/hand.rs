//! The target for an arm's IK when its palm rests on something.

use glam::{DQuat, DVec3};

use super::pose::Pose;
use crate::math::{pitch, yaw};
use crate::skeleton::{Joint, Side, forearm_frame};

/// A left hand with its thumb inwards, in model space. It is mirrored for the right.
#[derive(Clone, Copy)]
pub struct HandPlacement {
    pub wrist: DVec3,
    /// How far the fingers point outwards from +Z, in degrees.
    pub heading: f64,
    /// How far the fingers point up from level, in degrees. The palm faces down at 0, and forward at 90.
    pub elevation: f64,
    /// The way that the elbow points, as nearly as it can.
    pub elbow_direction: DVec3,
}

impl HandPlacement {
    /// Poses one arm. The trunk and the shoulder must be posed already.
    pub fn apply(&self, pose: &mut Pose, side: Side) {
        let orientation = side.rotation(yaw(self.heading) * pitch(-90.0 - self.elevation) * yaw(-90.0));
        pose.solve_arm_with_pole(side, side.point(self.wrist), orientation, self.elbow_direction);

        // The forearm takes half of the hand's twist, so that the wrist does not wring the skin. The twist is the part
        // of the hand's rotation that is about the forearm's axis.
        let hand = pose.rotations[Joint::Hand(side)];
        let axis = side.point(forearm_frame() * DVec3::NEG_Y);
        let twist = DQuat::from_vec4(hand.xyz().project_onto(axis).extend(hand.w)).normalize();
        let half_twist = DQuat::IDENTITY.lerp(twist, 0.5);
        pose.rotations[Joint::Forearm(side)] *= half_twist;
        pose.rotations[Joint::Hand(side)] = half_twist.inverse() * hand;
    }
}
