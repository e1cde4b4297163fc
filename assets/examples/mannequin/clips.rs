//! The clips, and the numbers that give each gait its character.

use glam::dvec3;

use crate::gait::{Arm, Gait, Stance, Sway, SwingKey, Trunk};
use crate::idle;
use crate::pose::Pose;

/// Intervals between keys in a cycle: 76 a second in the walk and 114 in the run. Every heel
/// strike and toe-off falls on a key.
const INTERVALS: u32 = 80;

#[derive(Clone, Copy, Debug)]
pub enum Motion {
    Idle,
    Walk,
    Run,
}

pub struct Clip {
    pub name: &'static str,
    /// Seconds, and the pose then.
    pub keys: Vec<(f64, Pose)>,
}

impl Motion {
    pub const ALL: [Self; 3] = [Self::Idle, Self::Walk, Self::Run];

    pub fn bake(self) -> Clip {
        match self {
            Self::Idle => bake_loop("Idle", idle::DURATION, idle::pose),
            Self::Walk => bake_loop("Walk", WALK.duration, |phase| WALK.pose(phase)),
            Self::Run => bake_loop("Run", RUN.duration, |phase| RUN.pose(phase)),
        }
    }
}

fn bake_loop(name: &'static str, duration: f64, pose: impl Fn(f64) -> Pose) -> Clip {
    let phases = (0..=INTERVALS).map(|key| f64::from(key) / f64::from(INTERVALS));
    let keys = phases.map(|phase| (phase * duration, pose(phase.fract()))).collect();
    Clip { name, keys }
}

const fn sway(mean: f64, amplitude: f64, peak: f64) -> Sway {
    Sway { mean, amplitude, peak }
}

const fn key(phase: f64, thigh: f64, knee: f64, foot_pitch: f64, toe_bend: f64) -> SwingKey {
    SwingKey { phase, thigh, knee, foot_pitch, toe_bend }
}

pub const WALK: Gait = Gait {
    duration: 1.05,
    velocity: dvec3(0.0, 0.0, 1.4),
    stance: Stance {
        print: dvec3(0.074, 0.0, 0.329),
        toe_out: 6.0,
        strike_pitch: 20.0,
        flat: 0.11,
        heel_off: 0.335,
        toe_off: 0.6,
        push_pitch: 60.0,
        push_toe_bend: 36.0,
    },
    swing: &[key(0.71, 13.0, 63.0, 52.0, 8.0), key(0.85, 29.0, 40.0, 2.0, 3.0), key(0.95, 26.0, 11.0, -19.0, 4.0)],
    landing_match: 0.65,
    trunk: Trunk {
        bob: sway(-0.029, 0.019, 0.247),
        shift: sway(0.0, 0.018, 0.28),
        hips_pitch: 2.0,
        hips_yaw: sway(0.0, -6.0, 0.0),
        hips_roll: sway(0.0, 3.0, 0.15),
        lean: sway(2.0, 0.6, 0.1),
        chest_yaw: sway(0.0, 5.0, 0.0),
        chest_roll: sway(0.0, -1.2, 0.2),
        head_pitch: 1.5,
    },
    arm: Arm {
        reach: sway(0.0, 3.5, 0.5),
        swing: sway(-4.0, 17.0, 0.51),
        spread: sway(10.5, -0.5, 0.5),
        twist: sway(6.0, 4.0, 0.55),
        elbow: sway(23.0, 11.0, 0.58),
        wrist: sway(-2.0, 5.0, 0.66),
        pronation: 10.0,
    },
};

pub const RUN: Gait = Gait {
    duration: 0.7,
    velocity: dvec3(0.0, 0.0, 4.0),
    stance: Stance {
        print: dvec3(0.062, 0.0, 0.25),
        toe_out: 4.0,
        strike_pitch: 11.0,
        flat: 0.06,
        heel_off: 0.09,
        toe_off: 0.3,
        push_pitch: 60.0,
        push_toe_bend: 38.0,
    },
    swing: &[
        key(0.42, -23.0, 50.0, 100.0, 6.0),
        key(0.6, 7.0, 112.0, 115.0, 0.0),
        key(0.78, 47.0, 88.0, 36.0, 2.0),
        key(0.92, 39.0, 30.0, -9.0, 5.0),
    ],
    landing_match: 0.5,
    trunk: Trunk {
        bob: sway(-0.047, 0.029, 0.388),
        shift: sway(0.0, 0.01, 0.17),
        hips_pitch: 9.0,
        hips_yaw: sway(0.0, -7.0, 0.87),
        hips_roll: sway(0.0, 3.5, 0.13),
        lean: sway(12.0, 1.5, 0.17),
        chest_yaw: sway(0.0, 12.0, 0.86),
        chest_roll: sway(0.0, -1.5, 0.15),
        head_pitch: 4.0,
    },
    arm: Arm {
        reach: sway(0.0, 6.0, 0.36),
        swing: sway(-3.0, 37.0, 0.36),
        spread: sway(14.0, -3.0, 0.36),
        twist: sway(9.0, 7.0, 0.38),
        elbow: sway(96.0, 13.0, 0.42),
        wrist: sway(0.0, 6.0, 0.5),
        pronation: 5.0,
    },
};
