//! The target for a leg's IK, and how the sole rolls over the ground without slipping.
//!
//! Seen from the side, the sole is flat between two circular arcs: the heel rocker and the toe rocker.

use glam::{DQuat, DVec3, dvec3};

use crate::math::{pitch, yaw};
use crate::skeleton::{Joint, Side};

/// The radius of both rockers, in metres.
pub const ROCKER_RADIUS: f64 = 0.025;
/// The offset along Z from the ankle to the centre of the heel rocker, in metres.
pub const HEEL_ROCKER_Z: f64 = -0.038;
/// The offset along Z from the ankle to the centre of the toe rocker, in metres.
pub const TOE_ROCKER_Z: f64 = 0.185;

/// The IK target for a leg, in model space and in degrees.
#[derive(Clone, Copy)]
pub struct FootTarget {
    pub ankle: DVec3,
    /// How far the foot points to the left of +Z.
    pub heading: f64,
    /// How far the foot points down from the horizontal.
    pub pitch: f64,
    /// How far the toes are bent up from the line of the foot.
    pub toe_bend: f64,
}

impl FootTarget {
    /// A foot on the ground, whose ankle is above `footprint` while it lies flat.
    ///
    /// With a negative `foot_pitch` it rocks on the heel. With a positive one it hinges at the toe joint, and any pitch
    /// that `toe_bend` does not take up rocks it on to the tip.
    pub fn planted(footprint: DVec3, heading: f64, foot_pitch: f64, toe_bend: f64) -> Self {
        // Work in the side view of a flat foot, with the footprint at the origin.
        let flat_ankle = Joint::Foot(Side::Left).bind_position().with_x(0.0);
        let flat_toe_joint = Joint::Toe(Side::Left).bind_position().with_x(0.0);
        let ankle = if foot_pitch < 0.0 {
            roll_on_rocker(flat_ankle, HEEL_ROCKER_Z, foot_pitch)
        } else {
            let toe_joint = roll_on_rocker(flat_toe_joint, TOE_ROCKER_Z, foot_pitch - toe_bend);
            toe_joint + pitch(foot_pitch) * (flat_ankle - flat_toe_joint)
        };

        Self {
            ankle: footprint + yaw(heading) * ankle,
            heading,
            pitch: foot_pitch,
            toe_bend,
        }
    }

    /// The foot's orientation in model space.
    pub fn orientation(&self) -> DQuat {
        yaw(self.heading) * pitch(self.pitch)
    }
}

/// Where a point of the foot goes when a rocker rolls forward by an angle, as a wheel does.
fn roll_on_rocker(point: DVec3, rocker_z: f64, degrees: f64) -> DVec3 {
    // Without slipping, the centre advances by the length of the arc that has passed over the ground.
    let centre = dvec3(0.0, ROCKER_RADIUS, rocker_z);
    let advance = DVec3::Z * ROCKER_RADIUS * degrees.to_radians();
    centre + advance + pitch(degrees) * (point - centre)
}
