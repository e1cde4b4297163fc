//! The periodic motion of the trunk and the arms, which both kinds of gait share.
//!
//! A phase is a fraction of the cycle, counted from the left foot's landing. The cycle is one stride, or two steps: the
//! right foot lands at phase 0.5. Lengths are in metres and angles in degrees.

use glam::dvec3;

use crate::math::{cosine_wave, pitch, roll, yaw};
use crate::posing::pose::{ArmAngles, Pose};
use crate::skeleton::Side;

/// The share of the chest's yaw that the head follows. A head that is perfectly still looks gimballed. Chosen by trial.
const HEAD_YAW_SHARE: f64 = 0.12;
/// The share of the chest's nodding that the head follows. Chosen by trial.
const HEAD_PITCH_SHARE: f64 = 0.4;

/// Converts the phase of the cycle to a phase that is counted from the landing of the foot on `side`.
pub fn limb_phase(side: Side, phase: f64) -> f64 {
    let offset = match side {
        Side::Left => 0.0,
        Side::Right => 0.5,
    };
    (phase + offset).fract()
}

/// A value that swings sinusoidally about its mean.
#[derive(Clone, Copy)]
pub struct Oscillation {
    mean: f64,
    amplitude: f64,
    /// The phase at which the value is `mean + amplitude`.
    peak_phase: f64,
}

pub const fn oscillation(mean: f64, amplitude: f64, peak_phase: f64) -> Oscillation {
    Oscillation {
        mean,
        amplitude,
        peak_phase,
    }
}

impl Oscillation {
    /// The value at `phase` if it swings once a cycle.
    fn per_stride(self, phase: f64) -> f64 {
        self.mean + self.amplitude * cosine_wave(phase - self.peak_phase)
    }

    /// The value at `phase` if it swings twice a cycle.
    fn per_step(self, phase: f64) -> f64 {
        self.mean + self.amplitude * cosine_wave(2.0 * (phase - self.peak_phase))
    }
}

/// The motion of the hips, the chest and the head. `bob` and `lean` swing once a step, and the others once a stride.
pub struct TrunkCycle {
    /// The hips' height above the bind pose.
    pub bob: Oscillation,
    /// The hips' shift to the left.
    pub sway: Oscillation,
    pub hips_pitch: f64,
    pub hips_yaw: Oscillation,
    pub hips_roll: Oscillation,
    /// The chest's forward lean.
    pub lean: Oscillation,
    pub chest_yaw: Oscillation,
    pub chest_roll: Oscillation,
    pub head_pitch: f64,
}

impl TrunkCycle {
    /// Poses only the hips.
    pub fn hips_pose(&self, phase: f64) -> Pose {
        let offset = dvec3(self.sway.per_stride(phase), self.bob.per_step(phase), 0.0);
        let rotation =
            yaw(self.hips_yaw.per_stride(phase)) * roll(self.hips_roll.per_stride(phase)) * pitch(self.hips_pitch);
        Pose::new(offset, rotation)
    }

    /// Poses the hips, the spine and the head. The limbs keep their bind rotations.
    pub fn pose(&self, phase: f64) -> Pose {
        let chest_yaw = self.chest_yaw.per_stride(phase);
        let lean = self.lean.per_step(phase);
        let chest = pitch(lean) * yaw(chest_yaw) * roll(self.chest_roll.per_stride(phase));

        let head_pitch = self.head_pitch + HEAD_PITCH_SHARE * (lean - self.lean.mean);
        let head = yaw(HEAD_YAW_SHARE * chest_yaw) * pitch(head_pitch);

        let mut pose = self.hips_pose(phase);
        pose.set_chest_and_head(chest, head);
        pose
    }
}

/// The motion of an arm, once a stride. [`ArmAngles`] describes each field.
pub struct ArmCycle {
    pub reach: Oscillation,
    pub swing: Oscillation,
    pub spread: Oscillation,
    pub twist: Oscillation,
    pub elbow: Oscillation,
    pub wrist: Oscillation,
    pub pronation: f64,
}

impl ArmCycle {
    /// The arm's angles at its side's [`limb_phase`].
    pub fn angles(&self, phase: f64) -> ArmAngles {
        ArmAngles {
            shrug: -3.0,
            reach: self.reach.per_stride(phase),
            swing: self.swing.per_stride(phase),
            spread: self.spread.per_stride(phase),
            twist: self.twist.per_stride(phase),
            elbow: self.elbow.per_stride(phase),
            pronation: self.pronation,
            wrist: self.wrist.per_stride(phase),
        }
    }
}
