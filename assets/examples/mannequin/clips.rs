//! The clips, and the numbers that give each gait its character.

use glam::dvec3;

use crate::gait::{Arm, Gait, Stance, Sway, SwingKey, Trunk};
use crate::paint::Figure;
use crate::pose::Pose;
use crate::stride::{Lane, Stride};
use crate::timeline::Timeline;
use crate::{aim, attack, hit, idle, jump, roll};

/// Intervals between keys in a cycle: 76 a second in the walk and 114 in the run. Every heel
/// strike and toe-off falls on a key.
const INTERVALS: u32 = 80;

/// Keys a second in a clip that plays once. Every authored posture falls on a key, and between
/// keys a planted foot sinks by under half a millimetre.
const KEY_RATE: f64 = 200.0;

/// The variants' names are the clips' names.
#[derive(Clone, Copy, Debug)]
pub enum Motion {
    Idle,
    Walk,
    Run,
    StrafeLeft,
    StrafeRight,
    Backpedal,
    Jump,
    Fall,
    Land,
    Attack,
    Aim,
    Hit,
    Roll,
}

pub struct Clip {
    pub name: String,
    /// Seconds, and the pose then.
    pub keys: Vec<(f64, Pose)>,
}

impl Motion {
    pub const ALL: [Self; 13] = [
        Self::Idle,
        Self::Walk,
        Self::Run,
        Self::StrafeLeft,
        Self::StrafeRight,
        Self::Backpedal,
        Self::Jump,
        Self::Fall,
        Self::Land,
        Self::Attack,
        Self::Aim,
        Self::Hit,
        Self::Roll,
    ];

    pub fn bake(self, figure: &Figure) -> Clip {
        let keys = match self {
            Self::Idle => bake_loop(idle::DURATION, |phase| idle::posture(phase).pose()),
            Self::Walk => bake_loop(WALK.duration, |phase| WALK.pose(phase)),
            Self::Run => bake_loop(RUN.duration, |phase| RUN.pose(phase)),
            Self::StrafeLeft => bake_loop(STRAFE.duration, |phase| STRAFE.pose(phase)),
            // Half a cycle on, so that the left foot still lands first.
            Self::StrafeRight => bake_loop(STRAFE.duration, |phase| STRAFE.pose((phase + 0.5).fract()).mirrored()),
            Self::Backpedal => bake_loop(BACKPEDAL.duration, |phase| BACKPEDAL.pose(phase)),
            Self::Jump => bake_timeline(&jump::take_off()),
            Self::Fall => bake_loop(jump::FALL_DURATION, |phase| jump::falling(phase).pose()),
            Self::Land => bake_timeline(&jump::landing()),
            Self::Attack => bake_timeline(&attack::timeline()),
            Self::Aim => bake_loop(idle::DURATION, aim::pose),
            Self::Hit => bake_timeline(&hit::timeline()),
            Self::Roll => roll::keys(figure, key_times(roll::DURATION)),
        };
        Clip {
            name: format!("{self:?}"),
            keys,
        }
    }
}

fn bake_loop(duration: f64, pose: impl Fn(f64) -> Pose) -> Vec<(f64, Pose)> {
    let phases = (0..=INTERVALS).map(|key| f64::from(key) / f64::from(INTERVALS));
    phases.map(|phase| (phase * duration, pose(phase.fract()))).collect()
}

fn key_times(duration: f64) -> impl Iterator<Item = f64> {
    (0..=(duration * KEY_RATE).round() as u32).map(|key| f64::from(key) / KEY_RATE)
}

fn bake_timeline(timeline: &Timeline) -> Vec<(f64, Pose)> {
    key_times(timeline.duration())
        .map(|time| (time, timeline.sample(time).pose()))
        .collect()
}

const fn sway(mean: f64, amplitude: f64, peak: f64) -> Sway {
    Sway { mean, amplitude, peak }
}

const fn key(phase: f64, thigh: f64, knee: f64, foot_pitch: f64, toe_bend: f64) -> SwingKey {
    SwingKey {
        phase,
        thigh,
        knee,
        foot_pitch,
        toe_bend,
    }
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
    swing: &[
        key(0.71, 13.0, 63.0, 52.0, 8.0),
        key(0.85, 29.0, 40.0, 2.0, 3.0),
        key(0.95, 26.0, 11.0, -19.0, 4.0),
    ],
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

/// Towards +X. The hips turn into the travel while the chest stays to the front, and the right leg
/// crosses ahead of the left.
pub const STRAFE: Stride = Stride {
    duration: 0.85,
    velocity: dvec3(1.4, 0.0, 0.0),
    lanes: [
        Lane {
            centre: dvec3(-0.035, 0.0, -0.115),
            heading: 64.0,
            knee_heading: 68.0,
            detour: dvec3(0.0, 0.0, -0.025),
        },
        Lane {
            centre: dvec3(-0.1, 0.0, 0.085),
            heading: 52.0,
            knee_heading: 52.0,
            detour: dvec3(0.0, 0.0, 0.03),
        },
    ],
    foot_pitch: &[(0.0, -12.0), (0.1, 0.0), (0.3, 0.0), (0.65, 44.0), (1.0, -12.0)],
    lift: 0.045,
    trunk: Trunk {
        bob: sway(-0.047, 0.019, 0.27),
        shift: sway(0.0, 0.0, 0.0),
        hips_pitch: 3.0,
        hips_yaw: sway(52.0, -9.0, 0.02),
        hips_roll: sway(0.0, 2.0, 0.15),
        lean: sway(4.0, 0.6, 0.1),
        chest_yaw: sway(14.0, 2.0, 0.0),
        chest_roll: sway(-2.0, -1.0, 0.2),
        head_pitch: 1.5,
    },
    arm: Arm {
        reach: sway(0.0, 2.0, 0.5),
        swing: sway(-2.0, 9.0, 0.51),
        spread: sway(15.0, 1.5, 0.5),
        twist: sway(8.0, 4.0, 0.55),
        elbow: sway(34.0, 7.0, 0.58),
        wrist: sway(-2.0, 4.0, 0.66),
        pronation: 10.0,
    },
};

/// Each foot lands on its toes and leaves from its heel.
pub const BACKPEDAL: Stride = Stride {
    duration: 0.85,
    velocity: dvec3(0.0, 0.0, -1.4),
    lanes: [
        Lane {
            centre: dvec3(0.1, 0.0, -0.06),
            heading: 6.0,
            knee_heading: 3.0,
            detour: dvec3(0.01, 0.0, 0.0),
        },
        Lane {
            centre: dvec3(-0.1, 0.0, -0.06),
            heading: -6.0,
            knee_heading: -3.0,
            detour: dvec3(-0.01, 0.0, 0.0),
        },
    ],
    foot_pitch: &[(0.0, 36.0), (0.26, 0.0), (0.44, 0.0), (0.64, -16.0), (1.0, 36.0)],
    lift: 0.05,
    trunk: Trunk {
        bob: sway(-0.04, 0.018, 0.3),
        shift: sway(0.0, 0.018, 0.3),
        hips_pitch: 6.0,
        hips_yaw: sway(0.0, 6.0, 0.04),
        hips_roll: sway(0.0, 2.0, 0.2),
        lean: sway(6.0, 0.7, 0.15),
        chest_yaw: sway(0.0, -4.0, 0.04),
        chest_roll: sway(0.0, -1.0, 0.25),
        head_pitch: 1.5,
    },
    arm: Arm {
        reach: sway(0.0, 3.0, 0.03),
        swing: sway(0.0, 13.0, 0.04),
        spread: sway(12.5, -0.5, 0.03),
        twist: sway(8.0, 4.0, 0.08),
        elbow: sway(38.0, 9.0, 0.11),
        wrist: sway(-2.0, 4.0, 0.19),
        pronation: 10.0,
    },
};
