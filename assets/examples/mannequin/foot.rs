//! Where a foot goes, and how its sole rolls over the ground without slipping.

use glam::{DQuat, DVec3, dvec3};

use crate::math::{pitch, yaw};
use crate::skeleton::{Joint, Side};

/// Metres. Seen from the side, the sole is flat between two arcs of this radius.
pub const ROCKER_RADIUS: f64 = 0.025;
/// Metres along Z from the ankle to the centre of the heel's arc.
pub const HEEL_ROCKER: f64 = -0.038;
/// Metres along Z from the ankle to the centre of the toe's arc.
pub const TOE_ROCKER: f64 = 0.185;

/// A target for a leg, in model space. Angles are in degrees, and positive pitch is toes down.
#[derive(Clone, Copy)]
pub struct FootPose {
    pub ankle: DVec3,
    pub heading: f64,
    pub pitch: f64,
    /// How far the toes are bent up from the line of the foot.
    pub toe_bend: f64,
}

impl FootPose {
    /// A foot on the ground, whose ankle is above `print` while it lies flat. With negative
    /// `foot_pitch` it rocks on the heel. With positive it hinges at the toe joint, and any pitch
    /// that `toe_bend` does not take up rocks it on to the tip.
    pub fn planted(print: DVec3, heading: f64, foot_pitch: f64, toe_bend: f64) -> Self {
        let ankle = Joint::Foot(Side::Left).rest().with_x(0.0);
        let ball = Joint::Toe(Side::Left).rest().with_x(0.0);
        let rock = |point: DVec3, rocker: f64, degrees: f64| {
            let centre = dvec3(0.0, ROCKER_RADIUS, rocker);
            centre + DVec3::Z * ROCKER_RADIUS * degrees.to_radians() + pitch(degrees) * (point - centre)
        };
        let rolled = if foot_pitch < 0.0 {
            rock(ankle, HEEL_ROCKER, foot_pitch)
        } else {
            rock(ball, TOE_ROCKER, foot_pitch - toe_bend) + pitch(foot_pitch) * (ankle - ball)
        };
        Self {
            ankle: print + yaw(heading) * rolled,
            heading,
            pitch: foot_pitch,
            toe_bend,
        }
    }

    pub fn rotation(&self) -> DQuat {
        yaw(self.heading) * pitch(self.pitch)
    }
}
