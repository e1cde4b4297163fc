//! Holding a pistol in both hands, level along +Z, over the idle's legs and breath.

use glam::dvec3;

use super::idle;
use crate::math::{cosine_wave, pitch, yaw};
use crate::posing::pose::Pose;
use crate::skeleton::Side;

/// The pose at a phase of the idle's cycle, from 0 to 1.
pub fn pose(phase: f64) -> Pose {
    // Lean into the sights, steady the head, and bring the shoulders up and forward.
    let mut posture = idle::posture(phase);
    posture.chest.pitch += 5.0;
    posture.head.pitch += 6.0;
    posture.head.yaw *= 0.2;
    for arm in &mut posture.arms {
        arm.shrug += 6.0;
        arm.reach += 12.0;
    }
    let mut pose = posture.to_pose();

    // The right wrist follows part of the hips' sway, and rises just after each breath.
    let sway = 0.6 * posture.hips_offset.x;
    let rise = 0.004 * cosine_wave(phase - 0.55);
    let right_wrist = dvec3(-0.04 + sway, 1.47 + rise, 0.53);
    pose.solve_arm(Side::Right, right_wrist, pitch(-90.0));

    // The left hand cups the right from below.
    let left_wrist = right_wrist + dvec3(0.075, -0.03, 0.005);
    pose.solve_arm(Side::Left, left_wrist, yaw(-6.0) * pitch(-84.0));
    pose
}
