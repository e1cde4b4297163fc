//! A pose as the numbers that are authored and interpolated, in metres and degrees.

use glam::{DQuat, DVec3};

use super::foot::FootTarget;
use super::pose::{ArmAngles, Pose};
use super::timeline::Channels;
use crate::math::{pitch, roll, yaw};
use crate::skeleton::Side;

/// An orientation in model space. Unlike a quaternion, it can count whole turns, as a forward roll needs.
#[derive(Clone, Copy)]
pub struct EulerAngles {
    pub yaw: f64,
    pub pitch: f64,
    pub roll: f64,
}

pub const fn yaw_pitch_roll(yaw: f64, pitch: f64, roll: f64) -> EulerAngles {
    EulerAngles { yaw, pitch, roll }
}

impl EulerAngles {
    fn to_quat(self) -> DQuat {
        yaw(self.yaw) * pitch(self.pitch) * roll(self.roll)
    }

    fn channels(&mut self) -> [&mut f64; 3] {
        let Self { yaw, pitch, roll } = self;
        [yaw, pitch, roll]
    }
}

/// An arm with a level shoulder and a relaxed hand. [`ArmAngles`] describes the four angles.
pub const fn arm(swing: f64, spread: f64, twist: f64, elbow: f64) -> ArmAngles {
    ArmAngles {
        shrug: 0.0,
        reach: 0.0,
        swing,
        spread,
        twist,
        elbow,
        pronation: 14.0,
        wrist: 0.0,
    }
}

fn arm_channels(angles: &mut ArmAngles) -> [&mut f64; 8] {
    let ArmAngles {
        shrug,
        reach,
        swing,
        spread,
        twist,
        elbow,
        pronation,
        wrist,
    } = angles;
    [shrug, reach, swing, spread, twist, elbow, pronation, wrist]
}

/// A foot, placed by its footprint rather than its ankle, so that it does not slide as its pitch is interpolated.
#[derive(Clone, Copy)]
pub struct FootPlacement {
    /// The point under the ankle while the foot lies flat. Its height is the sole's clearance from the ground.
    pub footprint: DVec3,
    /// How far the foot points to the left of +Z.
    pub heading: f64,
    /// How far the foot points down from the horizontal.
    pub pitch: f64,
    /// The share of `pitch` that the toe joint takes. At 1 the toes lie flat.
    pub toe_share: f64,
}

impl FootPlacement {
    pub const fn flat(footprint: DVec3, heading: f64) -> Self {
        Self {
            footprint,
            heading,
            pitch: 0.0,
            toe_share: 1.0,
        }
    }

    /// A foot with no ground under it, whose toes stay straight.
    pub const fn in_air(footprint: DVec3, heading: f64, pitch: f64) -> Self {
        Self {
            footprint,
            heading,
            pitch,
            toe_share: 0.0,
        }
    }

    /// The same foot with its heel raised.
    pub const fn on_toes(self, pitch: f64) -> Self {
        Self { pitch, ..self }
    }

    pub fn to_target(self) -> FootTarget {
        let toe_bend = self.pitch * self.toe_share;
        FootTarget::planted(self.footprint, self.heading, self.pitch, toe_bend)
    }

    fn channels(&mut self) -> [&mut f64; 6] {
        let Self {
            footprint: DVec3 { x, y, z },
            heading,
            pitch,
            toe_share,
        } = self;
        [x, y, z, heading, pitch, toe_share]
    }
}

/// The controls that pose the whole figure.
#[derive(Clone, Copy)]
pub struct Posture {
    /// How far the hips have moved from the bind pose.
    pub hips_offset: DVec3,
    pub hips: EulerAngles,
    pub chest: EulerAngles,
    pub head: EulerAngles,
    /// The left arm, then the right.
    pub arms: [ArmAngles; 2],
    /// The left foot, then the right.
    pub feet: [FootPlacement; 2],
}

impl Posture {
    /// Poses everything but the legs, which keep their bind rotations.
    pub fn to_upper_body_pose(self) -> Pose {
        let mut pose = Pose::new(self.hips_offset, self.hips.to_quat());
        pose.set_chest_and_head(self.chest.to_quat(), self.head.to_quat());
        for (side, arm) in Side::BOTH.into_iter().zip(&self.arms) {
            pose.set_arm(side, arm);
        }
        pose
    }

    pub fn to_pose(self) -> Pose {
        let mut pose = self.to_upper_body_pose();
        for (side, foot) in Side::BOTH.into_iter().zip(self.feet) {
            pose.solve_leg(side, &foot.to_target());
        }
        pose
    }
}

impl Channels for Posture {
    fn channels(&mut self) -> Vec<&mut f64> {
        // Destructuring, here and in each part, makes a forgotten field a compile error.
        let Self {
            hips_offset,
            hips,
            chest,
            head,
            arms,
            feet,
        } = self;

        let mut channels = vec![&mut hips_offset.x, &mut hips_offset.y, &mut hips_offset.z];
        for angles in [hips, chest, head] {
            channels.extend(angles.channels());
        }
        for arm in arms {
            channels.extend(arm_channels(arm));
        }
        for foot in feet {
            channels.extend(foot.channels());
        }
        channels
    }
}
