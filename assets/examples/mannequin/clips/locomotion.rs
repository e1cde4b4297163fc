//! The numbers that give each gait its character, in metres, seconds and degrees.
//!
//! `oscillation` takes a mean, an amplitude and the phase of the peak.

use glam::dvec3;

use super::directional_gait::{DirectionalGait, FootPath};
use super::forward_gait::{ForwardGait, Stance, SwingKey};
use super::gait_cycle::{ArmCycle, TrunkCycle, oscillation};
use crate::spline::key;

/// A walk. Each foot is down for more than half of the cycle, so one is always on the ground.
pub const WALK: ForwardGait = ForwardGait {
    duration: 1.05,
    velocity: dvec3(0.0, 0.0, 1.4),
    stance: Stance {
        footprint: dvec3(0.074, 0.0, 0.329),
        toe_out: 6.0,
        strike_pitch: 20.0,
        foot_flat: 0.11,
        heel_off: 0.335,
        toe_off: 0.6,
        push_pitch: 60.0,
        push_toe_bend: 36.0,
    },
    swing: &[
        SwingKey {
            phase: 0.71,
            thigh: 13.0,
            knee: 63.0,
            foot_pitch: 52.0,
            toe_bend: 8.0,
        },
        SwingKey {
            phase: 0.85,
            thigh: 29.0,
            knee: 40.0,
            foot_pitch: 2.0,
            toe_bend: 3.0,
        },
        SwingKey {
            phase: 0.95,
            thigh: 26.0,
            knee: 11.0,
            foot_pitch: -19.0,
            toe_bend: 4.0,
        },
    ],
    landing_speed_share: 0.65,
    trunk: TrunkCycle {
        bob: oscillation(-0.029, 0.019, 0.247),
        sway: oscillation(0.0, 0.018, 0.28),
        hips_pitch: 2.0,
        hips_yaw: oscillation(0.0, -6.0, 0.0),
        hips_roll: oscillation(0.0, 3.0, 0.15),
        lean: oscillation(2.0, 0.6, 0.1),
        chest_yaw: oscillation(0.0, 5.0, 0.0),
        chest_roll: oscillation(0.0, -1.2, 0.2),
        head_pitch: 1.5,
    },
    arm: ArmCycle {
        reach: oscillation(0.0, 3.5, 0.5),
        swing: oscillation(-4.0, 17.0, 0.51),
        spread: oscillation(10.5, -0.5, 0.5),
        twist: oscillation(6.0, 4.0, 0.55),
        elbow: oscillation(23.0, 11.0, 0.58),
        wrist: oscillation(-2.0, 5.0, 0.66),
        pronation: 10.0,
    },
};

/// A run. Each foot is down for less than half of the cycle, which leaves a flight phase after each step.
pub const RUN: ForwardGait = ForwardGait {
    duration: 0.7,
    velocity: dvec3(0.0, 0.0, 4.0),
    stance: Stance {
        footprint: dvec3(0.062, 0.0, 0.25),
        toe_out: 4.0,
        strike_pitch: 11.0,
        foot_flat: 0.06,
        heel_off: 0.09,
        toe_off: 0.3,
        push_pitch: 60.0,
        push_toe_bend: 38.0,
    },
    swing: &[
        SwingKey {
            phase: 0.42,
            thigh: -23.0,
            knee: 50.0,
            foot_pitch: 100.0,
            toe_bend: 6.0,
        },
        SwingKey {
            phase: 0.6,
            thigh: 7.0,
            knee: 112.0,
            foot_pitch: 115.0,
            toe_bend: 0.0,
        },
        SwingKey {
            phase: 0.78,
            thigh: 47.0,
            knee: 88.0,
            foot_pitch: 36.0,
            toe_bend: 2.0,
        },
        SwingKey {
            phase: 0.92,
            thigh: 39.0,
            knee: 30.0,
            foot_pitch: -9.0,
            toe_bend: 5.0,
        },
    ],
    landing_speed_share: 0.5,
    trunk: TrunkCycle {
        bob: oscillation(-0.047, 0.029, 0.388),
        sway: oscillation(0.0, 0.01, 0.17),
        hips_pitch: 9.0,
        hips_yaw: oscillation(0.0, -7.0, 0.87),
        hips_roll: oscillation(0.0, 3.5, 0.13),
        lean: oscillation(12.0, 1.5, 0.17),
        chest_yaw: oscillation(0.0, 12.0, 0.86),
        chest_roll: oscillation(0.0, -1.5, 0.15),
        head_pitch: 4.0,
    },
    arm: ArmCycle {
        reach: oscillation(0.0, 6.0, 0.36),
        swing: oscillation(-3.0, 37.0, 0.36),
        spread: oscillation(14.0, -3.0, 0.36),
        twist: oscillation(9.0, 7.0, 0.38),
        elbow: oscillation(96.0, 13.0, 0.42),
        wrist: oscillation(0.0, 6.0, 0.5),
        pronation: 5.0,
    },
};

/// A sprint. Beside the run, it leans further, lifts its knees higher and spends less time on the ground.
pub const SPRINT: ForwardGait = ForwardGait {
    duration: 0.55,
    velocity: dvec3(0.0, 0.0, 7.0),
    stance: Stance {
        footprint: dvec3(0.06, 0.0, 0.25),
        toe_out: 3.0,
        strike_pitch: 3.0,
        foot_flat: 0.04,
        heel_off: 0.05,
        toe_off: 0.225,
        push_pitch: 62.0,
        push_toe_bend: 38.0,
    },
    swing: &[
        SwingKey {
            phase: 0.35,
            thigh: -28.0,
            knee: 52.0,
            foot_pitch: 110.0,
            toe_bend: 6.0,
        },
        SwingKey {
            phase: 0.55,
            thigh: 14.0,
            knee: 128.0,
            foot_pitch: 128.0,
            toe_bend: 0.0,
        },
        SwingKey {
            phase: 0.74,
            thigh: 66.0,
            knee: 102.0,
            foot_pitch: 36.0,
            toe_bend: 2.0,
        },
        SwingKey {
            phase: 0.9,
            thigh: 50.0,
            knee: 38.0,
            foot_pitch: -8.0,
            toe_bend: 5.0,
        },
    ],
    landing_speed_share: 0.5,
    trunk: TrunkCycle {
        bob: oscillation(-0.056, 0.026, 0.355),
        sway: oscillation(0.0, 0.007, 0.13),
        hips_pitch: 15.0,
        hips_yaw: oscillation(0.0, -9.0, 0.82),
        hips_roll: oscillation(0.0, 3.5, 0.1),
        lean: oscillation(23.0, 1.8, 0.13),
        chest_yaw: oscillation(0.0, 15.0, 0.8),
        chest_roll: oscillation(0.0, -1.5, 0.12),
        head_pitch: 8.0,
    },
    arm: ArmCycle {
        reach: oscillation(0.0, 8.0, 0.29),
        swing: oscillation(10.0, 58.0, 0.29),
        spread: oscillation(14.0, -3.0, 0.29),
        twist: oscillation(7.0, 6.0, 0.31),
        elbow: oscillation(88.0, 20.0, 0.34),
        wrist: oscillation(0.0, 7.0, 0.42),
        pronation: 5.0,
    },
};

/// A sidestep towards +X. The hips turn into the travel while the chest stays to the front, and the right leg crosses
/// ahead of the left.
pub const STRAFE: DirectionalGait = DirectionalGait {
    duration: 0.85,
    velocity: dvec3(1.4, 0.0, 0.0),
    foot_paths: [
        FootPath {
            centre: dvec3(-0.035, 0.0, -0.115),
            heading: 64.0,
            knee_heading: 68.0,
            detour: dvec3(0.0, 0.0, -0.025),
        },
        FootPath {
            centre: dvec3(-0.1, 0.0, 0.085),
            heading: 52.0,
            knee_heading: 52.0,
            detour: dvec3(0.0, 0.0, 0.03),
        },
    ],
    foot_pitch: &[
        key(0.0, -12.0),
        key(0.1, 0.0),
        key(0.3, 0.0),
        key(0.65, 44.0),
        key(1.0, -12.0),
    ],
    step_height: 0.045,
    trunk: TrunkCycle {
        bob: oscillation(-0.047, 0.019, 0.27),
        sway: oscillation(0.0, 0.0, 0.0),
        hips_pitch: 3.0,
        hips_yaw: oscillation(52.0, -9.0, 0.02),
        hips_roll: oscillation(0.0, 2.0, 0.15),
        lean: oscillation(4.0, 0.6, 0.1),
        chest_yaw: oscillation(14.0, 2.0, 0.0),
        chest_roll: oscillation(-2.0, -1.0, 0.2),
        head_pitch: 1.5,
    },
    arm: ArmCycle {
        reach: oscillation(0.0, 2.0, 0.5),
        swing: oscillation(-2.0, 9.0, 0.51),
        spread: oscillation(15.0, 1.5, 0.5),
        twist: oscillation(8.0, 4.0, 0.55),
        elbow: oscillation(34.0, 7.0, 0.58),
        wrist: oscillation(-2.0, 4.0, 0.66),
        pronation: 10.0,
    },
};

/// A backward walk. Each foot lands on its toes and leaves from its heel.
pub const BACKPEDAL: DirectionalGait = DirectionalGait {
    duration: 0.85,
    velocity: dvec3(0.0, 0.0, -1.4),
    foot_paths: [
        FootPath {
            centre: dvec3(0.1, 0.0, -0.06),
            heading: 6.0,
            knee_heading: 3.0,
            detour: dvec3(0.01, 0.0, 0.0),
        },
        FootPath {
            centre: dvec3(-0.1, 0.0, -0.06),
            heading: -6.0,
            knee_heading: -3.0,
            detour: dvec3(-0.01, 0.0, 0.0),
        },
    ],
    foot_pitch: &[
        key(0.0, 36.0),
        key(0.26, 0.0),
        key(0.44, 0.0),
        key(0.64, -16.0),
        key(1.0, 36.0),
    ],
    step_height: 0.05,
    trunk: TrunkCycle {
        bob: oscillation(-0.04, 0.018, 0.3),
        sway: oscillation(0.0, 0.018, 0.3),
        hips_pitch: 6.0,
        hips_yaw: oscillation(0.0, 6.0, 0.04),
        hips_roll: oscillation(0.0, 2.0, 0.2),
        lean: oscillation(6.0, 0.7, 0.15),
        chest_yaw: oscillation(0.0, -4.0, 0.04),
        chest_roll: oscillation(0.0, -1.0, 0.25),
        head_pitch: 1.5,
    },
    arm: ArmCycle {
        reach: oscillation(0.0, 3.0, 0.03),
        swing: oscillation(0.0, 13.0, 0.04),
        spread: oscillation(12.5, -0.5, 0.03),
        twist: oscillation(8.0, 4.0, 0.08),
        elbow: oscillation(38.0, 9.0, 0.11),
        wrist: oscillation(-2.0, 4.0, 0.19),
        pronation: 10.0,
    },
};
