//! Holding a pistol in both hands, level along +Z, over the idle's legs and breath.

use glam::dvec3;

use crate::idle;
use crate::math::{pitch, wave, yaw};
use crate::pose::Pose;
use crate::skeleton::Side;

pub fn pose(phase: f64) -> Pose {
    let mut posture = idle::posture(phase);
    posture.chest.pitch += 5.0;
    posture.head.pitch += 6.0;
    posture.head.yaw *= 0.2;
    for arm in &mut posture.arms {
        arm.shrug += 6.0;
        arm.reach += 12.0;
    }
    let mut pose = posture.pose();
    // The right wrist, in model space. It rises just after each breath.
    let grip = dvec3(-0.04 + 0.6 * posture.shift.x, 1.47 + 0.004 * wave(phase - 0.55), 0.53);
    pose.reach_arm(Side::Right, grip, pitch(-90.0));
    // The left hand cups the right from below.
    pose.reach_arm(Side::Left, grip + dvec3(0.075, -0.03, 0.005), yaw(-6.0) * pitch(-84.0));
    pose
}
