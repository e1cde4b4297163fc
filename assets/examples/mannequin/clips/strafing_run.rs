//! Running sideways and backwards while facing +Z. Both keep the forward run's speed and footfalls, so they blend
//! with it.

use glam::{DVec3, dvec3};

use super::forward_gait::{ForwardGait, Stance, SwingKey};
use super::gait_cycle::{ArmCycle, TrunkCycle, limb_phase, oscillation};
use super::locomotion::RUN;
use crate::math::{cosine_wave, pitch, roll, yaw};
use crate::posing::foot::FootTarget;
use crate::posing::pose::Pose;
use crate::skeleton::{Joint, Side};

/// How far the hips turn from the travel back towards the front in the sideways run, in degrees.
const HIPS_OPENING: f64 = 26.0;
/// How much lower the hips are than in the forward run, in metres. Opened hips leave the legs less reach.
const HIPS_DROP: f64 = 0.03;

/// The arms of the sideways run. They swing less than the forward run's, since they swing across the travel.
const SIDEWAYS_ARM: ArmCycle = ArmCycle {
    reach: oscillation(0.0, 4.0, 0.36),
    swing: oscillation(2.0, 20.0, 0.36),
    spread: oscillation(20.0, -3.0, 0.36),
    twist: oscillation(14.0, 6.0, 0.38),
    elbow: oscillation(92.0, 9.0, 0.42),
    wrist: oscillation(0.0, 5.0, 0.5),
    pronation: 5.0,
};

/// The backward run, with time reversed: played forwards it is an upright run with a low heel.
pub const REVERSED_RUN: ForwardGait = ForwardGait {
    duration: 0.6,
    velocity: dvec3(0.0, 0.0, 4.0),
    stance: Stance {
        footprint: dvec3(0.085, 0.0, 0.24),
        toe_out: 5.0,
        strike_pitch: 6.0,
        foot_flat: 0.05,
        heel_off: 0.08,
        toe_off: 0.3,
        push_pitch: 48.0,
        push_toe_bend: 36.0,
    },
    swing: &[
        SwingKey {
            phase: 0.42,
            thigh: -17.0,
            knee: 48.0,
            foot_pitch: 78.0,
            toe_bend: 8.0,
        },
        SwingKey {
            phase: 0.6,
            thigh: 8.0,
            knee: 88.0,
            foot_pitch: 80.0,
            toe_bend: 0.0,
        },
        SwingKey {
            phase: 0.78,
            thigh: 38.0,
            knee: 70.0,
            foot_pitch: 30.0,
            toe_bend: 2.0,
        },
        SwingKey {
            phase: 0.92,
            thigh: 36.0,
            knee: 32.0,
            foot_pitch: -3.0,
            toe_bend: 4.0,
        },
    ],
    landing_speed_share: 0.5,
    trunk: TrunkCycle {
        bob: oscillation(-0.052, 0.022, 0.39),
        sway: oscillation(0.0, 0.01, 0.17),
        hips_pitch: 4.0,
        hips_yaw: oscillation(0.0, -5.0, 0.87),
        hips_roll: oscillation(0.0, 2.5, 0.13),
        lean: oscillation(0.0, 1.2, 0.17),
        chest_yaw: oscillation(0.0, 8.0, 0.86),
        chest_roll: oscillation(0.0, -1.2, 0.15),
        head_pitch: 3.0,
    },
    arm: ArmCycle {
        reach: oscillation(0.0, 4.0, 0.4),
        swing: oscillation(-4.0, 24.0, 0.4),
        spread: oscillation(17.0, -2.0, 0.4),
        twist: oscillation(10.0, 5.0, 0.38),
        elbow: oscillation(86.0, 10.0, 0.35),
        wrist: oscillation(0.0, 5.0, 0.28),
        pronation: 5.0,
    },
};

/// The pose at a phase of the run towards +X. The legs run forwards along X, and the spine twists back to the front.
pub fn leftward(phase: f64) -> Pose {
    let to_travel = yaw(90.0);
    let running = RUN.trunk.hips_pose(phase);
    let hips_offset = to_travel * (running.hips - Joint::Hips.bind_position()) - DVec3::Y * HIPS_DROP;
    let hips_rotation = yaw(90.0 - HIPS_OPENING) * running.rotations[Joint::Hips];
    let mut pose = Pose::new(hips_offset, hips_rotation);

    // The chest leans into the travel, and counters the hips' swing as it does in the forward run.
    let counter_swing = 6.0 * cosine_wave(phase - 0.86);
    let nod = 1.2 * cosine_wave(2.0 * (phase - 0.17));
    let chest = roll(-8.0) * yaw(22.0 + counter_swing) * pitch(6.0 + nod);
    let head = roll(-2.0) * yaw(3.0 + 0.12 * counter_swing) * pitch(3.0 + 0.4 * nod);
    pose.set_chest_and_head(chest, head);

    for side in Side::BOTH {
        let forward_foot = RUN.foot(side, phase);
        let foot = FootTarget {
            ankle: to_travel * forward_foot.ankle,
            heading: 90.0 + forward_foot.heading,
            ..forward_foot
        };
        pose.solve_leg_with_knee(side, &foot, 82.0 + 5.0 * side.sign());
        pose.set_arm(side, &SIDEWAYS_ARM.angles(limb_phase(side, phase)));
    }
    pose
}

/// The pose at a phase of the run towards -Z. Each foot lands on its toes, where a forward run's would leave.
pub fn backward(phase: f64) -> Pose {
    REVERSED_RUN.pose((REVERSED_RUN.stance.toe_off - phase).rem_euclid(1.0))
}
