//! Waiting and walking in a crouch that stays under a ceiling 1.2 m high.

use glam::dvec3;

use super::directional_gait::{DirectionalGait, FootPath};
use super::gait_cycle::{ArmCycle, TrunkCycle, oscillation};
use crate::math::cosine_wave;
use crate::posing::pose::{ArmAngles, Pose};
use crate::posing::posture::{FootPlacement, Posture, arm, yaw_pitch_roll};
use crate::spline::key;

/// The length of the waiting cycle, in seconds.
pub const IDLE_DURATION: f64 = 2.4;

/// How far the hips are behind the origin, in metres. It centres the leaning figure in its capsule.
const HIPS_SETBACK: f64 = 0.23;

/// The gait of [`walk`], with its hips over the origin.
pub const WALK: DirectionalGait = DirectionalGait {
    duration: 0.8,
    velocity: dvec3(0.0, 0.0, 1.5),
    foot_paths: [
        FootPath {
            centre: dvec3(0.135, 0.0, 0.14),
            heading: 10.0,
            knee_heading: 12.0,
            detour: dvec3(0.025, 0.0, 0.0),
        },
        FootPath {
            centre: dvec3(-0.135, 0.0, 0.14),
            heading: -10.0,
            knee_heading: -12.0,
            detour: dvec3(-0.025, 0.0, 0.0),
        },
    ],
    foot_pitch: &[
        key(0.0, -14.0),
        key(0.1, 0.0),
        key(0.24, 0.0),
        key(0.66, 52.0),
        key(1.0, -14.0),
    ],
    step_height: 0.04,
    trunk: TrunkCycle {
        bob: oscillation(-0.43, 0.012, 0.28),
        sway: oscillation(0.0, 0.018, 0.28),
        hips_pitch: 34.0,
        hips_yaw: oscillation(0.0, -7.0, 0.0),
        hips_roll: oscillation(0.0, 2.0, 0.15),
        lean: oscillation(60.0, 1.2, 0.1),
        chest_yaw: oscillation(0.0, 5.0, 0.0),
        chest_roll: oscillation(0.0, -1.5, 0.2),
        head_pitch: 20.0,
    },
    arm: ArmCycle {
        reach: oscillation(4.0, 3.0, 0.5),
        swing: oscillation(30.0, 14.0, 0.51),
        spread: oscillation(29.0, -1.0, 0.5),
        twist: oscillation(8.0, 4.0, 0.55),
        elbow: oscillation(82.0, 8.0, 0.58),
        wrist: oscillation(-2.0, 5.0, 0.66),
        pronation: 20.0,
    },
};

/// The pose at a phase of the walk.
pub fn walk(phase: f64) -> Pose {
    let mut pose = WALK.pose(phase);
    pose.hips.z -= HIPS_SETBACK;
    pose
}

/// The posture at a phase of the waiting cycle. The left foot is flat and ahead, and the right is on its toes.
pub fn idle(phase: f64) -> Posture {
    let breath = |lag: f64| cosine_wave(phase - 0.45 - lag);
    let weight_shift = |lag: f64| cosine_wave(phase - 0.25 - lag);

    // The elbows are outside the knees, and the hands are ready in front.
    let ready_arm = |mean_swing: f64| ArmAngles {
        shrug: -1.0 + 1.3 * breath(0.03),
        reach: 5.0,
        wrist: -4.0 + breath(0.24),
        ..arm(mean_swing - breath(0.08), 31.0, 16.0, 76.0 + 1.5 * breath(0.16))
    };

    Posture {
        hips_offset: dvec3(0.008 * weight_shift(0.0), -0.5 + 0.003 * breath(0.0), -HIPS_SETBACK),
        hips: yaw_pitch_roll(-8.0 + 0.8 * weight_shift(0.05), 26.0, 0.6 * weight_shift(0.0)),
        chest: yaw_pitch_roll(-3.0, 50.0 - 1.2 * breath(0.0), -0.5 * weight_shift(0.06)),
        head: yaw_pitch_roll(2.5 * weight_shift(0.15), 14.0 - 0.6 * breath(0.1), 0.0),
        arms: [ready_arm(36.0), ready_arm(26.0)],
        feet: [
            FootPlacement::flat(dvec3(0.16, 0.0, 0.01), 12.0),
            FootPlacement::flat(dvec3(-0.16, 0.0, -0.27), -20.0).on_toes(34.0),
        ],
    }
}
