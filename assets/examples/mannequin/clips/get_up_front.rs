//! Getting up from lying face down, with the hips over the origin and the head towards +Z.
//!
//! The figure pushes up on to its hands and knees, brings its left foot through to where it will stand, and rises over
//! that foot as the right follows.

use glam::dvec3;

use super::idle;
use crate::posing::hand::HandPlacement;
use crate::posing::pose::ArmAngles;
use crate::posing::posture::{FootPlacement, Posture, arm, yaw_pitch_roll};
use crate::posing::support::{HandSupport, KneeSupport, SupportedPosture};
use crate::posing::timeline::Timeline;
use crate::spline::key;

/// The time at which the left foot and the left hand leave the ground, in seconds.
pub const ALL_FOURS_TIME: f64 = 0.46;
/// The time at which the right hand leaves the ground, in seconds.
pub const SWING_TIME: f64 = 0.63;
/// The time at which the left foot lands and the right knee starts to lift, in seconds.
pub const KNEEL_TIME: f64 = 0.84;
/// The time at which the right foot leaves the ground, in seconds.
pub const STEP_TIME: f64 = 1.04;
/// The time at which the right foot lands, in seconds.
pub const STEP_END_TIME: f64 = 1.36;

/// A palm on the ground, beside where the ribs lay, with its elbow back.
const PALM: HandSupport = HandSupport::on_ground(0.29, 0.23, 8.0, dvec3(0.5, 0.1, -1.0));
/// The left palm on top of the left knee, with its elbow out.
const PALM_ON_KNEE: HandSupport = HandSupport {
    placement: HandPlacement {
        wrist: dvec3(0.165, 0.605, 0.035),
        heading: -20.0,
        elevation: -6.0,
        elbow_direction: dvec3(1.0, 0.2, -0.6),
    },
    weight: 1.0,
};
/// The right knee under an upright thigh.
const KNEELING: KneeSupport = KneeSupport::at_height(0.046);

/// A foot with its toes tucked under, ready to push.
const fn tucked_foot(x: f64, z: f64) -> FootPlacement {
    FootPlacement {
        footprint: dvec3(x, 0.0, z),
        heading: 0.0,
        pitch: 80.0,
        toe_share: 0.7,
    }
}

pub fn timeline() -> Timeline<SupportedPosture> {
    let standing = idle::posture(0.0);
    let [left_planted, right_planted] = standing.feet;
    let left_tucked = tucked_foot(0.12, -1.045);
    let right_tucked = tucked_foot(-0.12, -1.045);
    let pressing_arm = ArmAngles {
        reach: 14.0,
        ..arm(70.0, 20.0, 10.0, 40.0)
    };

    // The figure lies on its left cheek. Yaw and roll together lay the head down on its side.
    let prone = SupportedPosture {
        posture: Posture {
            hips_offset: dvec3(0.0, -0.858, 0.0),
            hips: yaw_pitch_roll(0.0, 88.0, 0.0),
            chest: yaw_pitch_roll(0.0, 89.0, 0.0),
            head: yaw_pitch_roll(-86.0, 36.0, -108.0),
            arms: [arm(0.0, 30.0, 0.0, 120.0); 2],
            feet: [left_tucked, right_tucked],
        },
        hands: [PALM.with_elbow(dvec3(0.6, 0.7, -0.6)); 2],
        knee: KneeSupport::at_height(0.073),
    };

    // The head leads, and the arms press the chest up before the hips follow.
    let press = SupportedPosture {
        posture: Posture {
            hips_offset: dvec3(0.0, -0.77, -0.03),
            hips: yaw_pitch_roll(0.0, 68.0, 0.0),
            chest: yaw_pitch_roll(0.0, 62.0, 0.0),
            head: yaw_pitch_roll(-10.0, 52.0, -10.0),
            ..prone.posture
        },
        hands: [PALM; 2],
        knee: KneeSupport::at_height(0.061),
    };
    let all_fours = SupportedPosture {
        posture: Posture {
            hips_offset: dvec3(-0.02, -0.52, -0.24),
            hips: yaw_pitch_roll(0.0, 74.0, 0.0),
            chest: yaw_pitch_roll(0.0, 82.0, 0.0),
            head: yaw_pitch_roll(0.0, 62.0, 0.0),
            arms: [pressing_arm; 2],
            ..prone.posture
        },
        hands: [PALM; 2],
        knee: KneeSupport::at_height(0.051),
    };

    // The weight goes on to the right hand and knee, and the left hip lifts so that its knee clears the ground.
    let swing = SupportedPosture {
        posture: Posture {
            hips_offset: dvec3(-0.055, -0.47, -0.31),
            hips: yaw_pitch_roll(22.0, 66.0, 28.0),
            chest: yaw_pitch_roll(24.0, 80.0, 28.0),
            head: yaw_pitch_roll(0.0, 54.0, 0.0),
            arms: [arm(50.0, 32.0, 10.0, 54.0), pressing_arm],
            feet: [
                FootPlacement::in_air(dvec3(0.22, 0.04, -0.64), 14.0, 72.0),
                right_tucked,
            ],
        },
        hands: [
            PALM.moved_by(dvec3(0.05, 0.24, -0.02))
                .with_elbow(dvec3(0.8, 0.2, -0.8)),
            PALM,
        ],
        knee: KNEELING,
    };

    // The left foot lands, and the chest leans out over it with the left hand on the knee.
    let right_hand_free = PALM.moved_by(dvec3(0.0, 0.3, 0.0)).released();
    let kneel = SupportedPosture {
        posture: Posture {
            hips_offset: dvec3(-0.01, -0.47, -0.31),
            hips: yaw_pitch_roll(-4.0, 28.0, 5.0),
            chest: yaw_pitch_roll(0.0, 44.0, 4.0),
            head: yaw_pitch_roll(0.0, 24.0, 0.0),
            arms: [arm(16.0, 30.0, 14.0, 70.0), arm(46.0, 18.0, 10.0, 40.0)],
            feet: [left_planted, right_tucked],
        },
        hands: [PALM_ON_KNEE, right_hand_free],
        knee: KNEELING,
    };

    // Both legs drive, and the left hand pushes on the knee as it moves forward.
    let pushing = PALM_ON_KNEE.moved_by(dvec3(0.01, -0.005, 0.105));
    let drive = SupportedPosture {
        posture: Posture {
            hips_offset: dvec3(0.03, -0.3, -0.19),
            hips: yaw_pitch_roll(-9.0, 32.0, 0.0),
            chest: yaw_pitch_roll(2.0, 42.0, 0.0),
            head: yaw_pitch_roll(0.0, 16.0, 0.0),
            arms: [arm(12.0, 26.0, 10.0, 56.0), arm(44.0, 16.0, 12.0, 56.0)],
            ..kneel.posture
        },
        hands: [pushing, right_hand_free],
        knee: KNEELING.released(),
    };

    // From here on, only the feet carry the figure. The right one comes up beside the left.
    let on_feet = |posture| SupportedPosture {
        posture,
        hands: [pushing.moved_by(dvec3(0.08, 0.2, 0.0)).released(), right_hand_free],
        ..drive
    };
    let step = Posture {
        hips_offset: dvec3(0.05, -0.11, -0.05),
        hips: yaw_pitch_roll(-6.0, 16.0, 0.0),
        chest: yaw_pitch_roll(1.0, 21.0, 0.0),
        head: yaw_pitch_roll(0.0, 9.0, 0.0),
        arms: [arm(4.0, 18.0, 10.0, 40.0), arm(22.0, 15.0, 10.0, 46.0)],
        feet: [
            left_planted,
            FootPlacement::flat(dvec3(-0.135, 0.07, -0.48), -6.0).on_toes(44.0),
        ],
    };
    let settle = Posture {
        hips_offset: dvec3(0.022, -0.028, 0.014),
        hips: yaw_pitch_roll(-3.0, 3.0, 0.0),
        chest: yaw_pitch_roll(-1.0, 5.0, 0.0),
        head: yaw_pitch_roll(0.0, 4.0, 0.0),
        arms: [arm(2.0, 13.0, 9.0, 28.0), arm(-2.0, 13.0, 9.0, 26.0)],
        feet: [left_planted, right_planted.on_toes(4.0)],
    };

    Timeline::new(vec![
        key(0.0, prone),
        key(0.24, press),
        key(ALL_FOURS_TIME, all_fours),
        key(SWING_TIME, swing),
        key(KNEEL_TIME, kneel),
        key(STEP_TIME, drive),
        key(1.2, on_feet(step)),
        key(STEP_END_TIME, on_feet(settle)),
        key(1.5, on_feet(standing)),
    ])
}
