//! Walks in any direction, by carrying each foot from one footprint to the next.
//!
//! Phases are fractions of a cycle from the left foot's landing, and the right lands half a cycle
//! later. Lengths are in metres and angles in degrees.

use glam::DVec3;

use crate::foot::FootPose;
use crate::gait::{Arm, Trunk};
use crate::math::{ease, monotone, ramp, square};
use crate::pose::Pose;
use crate::skeleton::Side;

/// The phase at which the left foot leaves the ground. It is the walk's, so that a blend of the two
/// keeps its feet down.
pub const LIFT_OFF: f64 = 0.6;

/// The line that one foot follows, in model space.
pub struct Lane {
    /// Where the footprint is halfway through the stance.
    pub centre: DVec3,
    pub heading: f64,
    pub knee_heading: f64,
    /// How far the foot swings out of the lane to pass the other leg.
    pub detour: DVec3,
}

pub struct Stride {
    /// Seconds.
    pub duration: f64,
    /// The velocity over the ground at which the feet plant, in metres a second.
    pub velocity: DVec3,
    /// Left, then right.
    pub lanes: [Lane; 2],
    /// Phases from a foot's landing, and how far its toes point down then.
    pub foot_pitch: &'static [(f64, f64)],
    /// The sole's greatest clearance.
    pub lift: f64,
    pub trunk: Trunk,
    pub arm: Arm,
}

impl Stride {
    pub fn pose(&self, phase: f64) -> Pose {
        let mut pose = self.trunk.pose(phase);
        for ((side, delay), lane) in Side::BOTH.into_iter().zip([0.0, 0.5]).zip(&self.lanes) {
            let phase = (phase + delay).fract();
            pose.place_turned_leg(side, &self.foot(lane, phase), lane.knee_heading);
            pose.place_arm(side, &self.arm.pose(phase));
        }
        pose
    }

    fn foot(&self, lane: &Lane, phase: f64) -> FootPose {
        let swing = ramp(LIFT_OFF, 1.0, phase);
        let arc = square(4.0 * swing * (1.0 - swing));
        let strides = LIFT_OFF / 2.0 - phase + ease(0.0, 1.0, swing);
        let print = lane.centre + self.velocity * (strides * self.duration) + lane.detour.with_y(self.lift) * arc;
        let pitch = monotone(self.foot_pitch, phase);
        // The toes lie flat on the ground and straighten in the air.
        FootPose::planted(print, lane.heading, pitch, pitch.max(0.0) * (1.0 - 0.7 * arc))
    }
}
