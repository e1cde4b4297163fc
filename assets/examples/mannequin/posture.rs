//! A pose as the numbers that are authored and interpolated, in metres and degrees.

use glam::{DQuat, DVec3};

use crate::foot::FootPose;
use crate::math::{pitch, roll, yaw};
use crate::pose::{ArmPose, Pose};
use crate::skeleton::Side;

/// An orientation in model space.
#[derive(Clone, Copy)]
pub struct Turn {
    pub yaw: f64,
    pub pitch: f64,
    pub roll: f64,
}

pub const fn turn(yaw: f64, pitch: f64, roll: f64) -> Turn {
    Turn { yaw, pitch, roll }
}

impl Turn {
    fn rotation(self) -> DQuat {
        yaw(self.yaw) * pitch(self.pitch) * roll(self.roll)
    }
}

/// An arm with a level shoulder and a relaxed hand.
pub const fn arm(swing: f64, spread: f64, twist: f64, elbow: f64) -> ArmPose {
    ArmPose {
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

/// A foot in the terms of [`FootPose::planted`]. The height of `print` is the sole's clearance.
#[derive(Clone, Copy)]
pub struct Footing {
    pub print: DVec3,
    pub heading: f64,
    pub pitch: f64,
    /// The share of `pitch` that the toe joint takes. At 1 the toes lie flat.
    pub toe_share: f64,
}

impl Footing {
    pub const fn flat(print: DVec3, heading: f64) -> Self {
        Self {
            print,
            heading,
            pitch: 0.0,
            toe_share: 1.0,
        }
    }

    /// With the heel raised.
    pub const fn on_toes(self, pitch: f64) -> Self {
        Self { pitch, ..self }
    }
}

/// Pairs are left, then right.
#[derive(Clone, Copy)]
pub struct Posture {
    /// Of the hips from the bind pose.
    pub shift: DVec3,
    pub hips: Turn,
    pub chest: Turn,
    pub head: Turn,
    pub arms: [ArmPose; 2],
    pub feet: [Footing; 2],
}

impl Posture {
    /// The legs are left as they are bound.
    pub fn upper_body(&self) -> Pose {
        let mut pose = Pose::new(self.shift, self.hips.rotation());
        pose.turn_upper_body(self.chest.rotation(), self.head.rotation());
        for (side, arm) in Side::BOTH.into_iter().zip(&self.arms) {
            pose.place_arm(side, arm);
        }
        pose
    }

    pub fn pose(&self) -> Pose {
        let mut pose = self.upper_body();
        for (side, foot) in Side::BOTH.into_iter().zip(self.feet) {
            pose.place_leg(
                side,
                &FootPose::planted(foot.print, foot.heading, foot.pitch, foot.pitch * foot.toe_share),
            );
        }
        pose
    }

    /// Every number, in a fixed order.
    pub fn channels(&mut self) -> Vec<&mut f64> {
        let Self {
            shift,
            hips,
            chest,
            head,
            arms,
            feet,
        } = self;
        let mut channels = vec![&mut shift.x, &mut shift.y, &mut shift.z];
        for Turn { yaw, pitch, roll } in [hips, chest, head] {
            channels.extend([yaw, pitch, roll]);
        }
        for ArmPose {
            shrug,
            reach,
            swing,
            spread,
            twist,
            elbow,
            pronation,
            wrist,
        } in arms
        {
            channels.extend([shrug, reach, swing, spread, twist, elbow, pronation, wrist]);
        }
        for Footing {
            print,
            heading,
            pitch,
            toe_share,
        } in feet
        {
            channels.extend([&mut print.x, &mut print.y, &mut print.z, heading, pitch, toe_share]);
        }
        channels
    }
}
