//! Poses a walk in any direction, by carrying each foot from one footprint to the next.
//!
//! Phases are fractions of a cycle from the left foot's landing, and the right lands half a cycle later. Lengths are in
//! metres and angles in degrees.

use glam::DVec3;

use super::gait_cycle::{ArmCycle, TrunkCycle, limb_phase};
use crate::math::{linear_step, smoothstep, square};
use crate::posing::foot::FootTarget;
use crate::posing::pose::Pose;
use crate::skeleton::Side;
use crate::spline::{Key, monotone_cubic};

/// The phase at which the left foot leaves the ground. It is the same as the forward walk's, so that a blend of the two
/// keeps its feet down.
pub const LIFT_OFF_PHASE: f64 = 0.6;
/// The share of their bend that the toes lose at the top of the swing. Chosen by trial.
const TOE_STRAIGHTENING: f64 = 0.7;

/// The line that one foot follows, in model space.
pub struct FootPath {
    /// Where the footprint is halfway through the stance.
    pub centre: DVec3,
    /// How far the foot points to the left of +Z.
    pub heading: f64,
    /// How far the knee points to the left of +Z.
    pub knee_heading: f64,
    /// How far the foot swings away from the line to pass the other leg.
    pub detour: DVec3,
}

/// A gait that travels in the direction of its `velocity`.
pub struct DirectionalGait {
    /// The length of the cycle, in seconds.
    pub duration: f64,
    /// The velocity over the ground at which the feet do not slide, in metres a second.
    pub velocity: DVec3,
    /// The left foot's path, then the right's.
    pub foot_paths: [FootPath; 2],
    /// How far a foot points down, keyed by the phase from its own landing.
    pub foot_pitch: &'static [Key<f64>],
    /// The sole's greatest clearance from the ground.
    pub step_height: f64,
    pub trunk: TrunkCycle,
    pub arm: ArmCycle,
}

impl DirectionalGait {
    pub fn pose(&self, phase: f64) -> Pose {
        let mut pose = self.trunk.pose(phase);
        for (side, path) in Side::BOTH.into_iter().zip(&self.foot_paths) {
            let phase = limb_phase(side, phase);
            pose.solve_leg_with_knee(side, &self.foot(path, phase), path.knee_heading);
            pose.set_arm(side, &self.arm.angles(phase));
        }
        pose
    }

    fn foot(&self, path: &FootPath, phase: f64) -> FootTarget {
        // The footprint moves backwards with the ground all the time, and gains one whole stride during the swing.
        let swing_progress = linear_step(LIFT_OFF_PHASE, 1.0, phase);
        let strides_ahead = LIFT_OFF_PHASE / 2.0 - phase + smoothstep(0.0, 1.0, swing_progress);
        let on_ground = path.centre + self.velocity * (strides_ahead * self.duration);

        // The lift is a bump that is 1 in mid-swing, and has no height or slope at either end.
        let lift = square(4.0 * swing_progress * (1.0 - swing_progress));
        let footprint = on_ground + path.detour.with_y(self.step_height) * lift;

        // The toes lie flat on the ground and straighten in the air.
        let pitch = monotone_cubic(self.foot_pitch, phase);
        let toe_bend = pitch.max(0.0) * (1.0 - TOE_STRAIGHTENING * lift);
        FootTarget::planted(footprint, path.heading, pitch, toe_bend)
    }
}
