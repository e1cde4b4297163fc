//! Getting up from lying on the back, with the hips over the origin and the head towards -Z.
//!
//! The figure sits up on to its right hand and plants its left foot. It lifts its hips between the two, draws its right
//! foot back to where it will stand, and rises over that foot as the left follows.

use glam::dvec3;

use super::idle;
use crate::posing::pose::ArmAngles;
use crate::posing::posture::{FootPlacement, Posture, arm, yaw_pitch_roll};
use crate::posing::support::{HandSupport, KneeSupport, SupportedPosture};
use crate::posing::timeline::Timeline;
use crate::spline::key;

/// The time at which the left foot is planted and the hips start to lift, in seconds.
pub const SEATED_TIME: f64 = 0.48;
/// The time at which the right foot lands and the right hand starts to leave the ground, in seconds.
pub const SQUAT_TIME: f64 = 0.82;
/// The time at which the left foot leaves the ground, in seconds.
pub const STEP_TIME: f64 = 1.2;
/// The time at which the left foot lands again, in seconds.
pub const STEP_END_TIME: f64 = 1.44;

/// The left hand lies beside the hip.
const LEFT_PALM: HandSupport = HandSupport::on_ground(0.34, 0.02, 10.0, dvec3(1.0, -0.15, -0.3));
/// The right hand lies further out and further back, where it can prop the figure up.
const RIGHT_PALM: HandSupport = HandSupport::on_ground(0.435, -0.15, 40.0, dvec3(0.7, -0.1, -0.7));

pub fn timeline() -> Timeline<SupportedPosture> {
    let standing = idle::posture(0.0);
    let [left_planted, right_planted] = standing.feet;
    let left_ahead = FootPlacement::flat(dvec3(0.17, 0.0, 0.33), 12.0);
    let propping = RIGHT_PALM.with_elbow(dvec3(0.1, 0.0, -1.0));
    let propping_arm = ArmAngles {
        shrug: -10.0,
        ..arm(24.0, 34.0, 0.0, 36.0)
    };
    let supported = |posture, hands| SupportedPosture {
        posture,
        hands,
        knee: KneeSupport::NONE,
    };
    let on_right_hand = |posture| supported(posture, [LEFT_PALM.released(), propping]);
    let on_feet = |posture| {
        supported(
            posture,
            [
                LEFT_PALM.released(),
                propping.moved_by(dvec3(0.0, 0.36, 0.1)).released(),
            ],
        )
    };

    // The figure lies on its heels, with the left knee a little bent.
    let supine = Posture {
        hips_offset: dvec3(0.0, -0.858, 0.0),
        hips: yaw_pitch_roll(0.0, -88.0, 0.0),
        chest: yaw_pitch_roll(0.0, -88.0, 0.0),
        head: yaw_pitch_roll(0.0, -103.5, 0.0),
        arms: [arm(10.0, 20.0, 10.0, 40.0), arm(-20.0, 30.0, 0.0, 40.0)],
        feet: [
            FootPlacement::in_air(dvec3(0.19, 0.0, 0.93), 8.0, -52.0),
            FootPlacement::in_air(dvec3(-0.17, 0.0, 0.97), -8.0, -60.0),
        ],
    };

    // The chin tucks, the trunk curls up on to the right elbow, and the left knee draws in.
    let curl = Posture {
        hips_offset: dvec3(0.0, -0.85, 0.0),
        hips: yaw_pitch_roll(0.0, -72.0, 0.0),
        chest: yaw_pitch_roll(-18.0, -46.0, 18.0),
        head: yaw_pitch_roll(-6.0, -16.0, 4.0),
        arms: [arm(34.0, 18.0, 16.0, 46.0), supine.arms[1]],
        feet: [
            FootPlacement::in_air(dvec3(0.18, 0.04, 0.68), 10.0, -24.0),
            supine.feet[1],
        ],
    };

    // The right arm straightens, and the left reaches forward as a counterweight.
    let seated = Posture {
        hips_offset: dvec3(-0.01, -0.842, -0.01),
        hips: yaw_pitch_roll(-6.0, -40.0, 6.0),
        chest: yaw_pitch_roll(-24.0, -6.0, 18.0),
        head: yaw_pitch_roll(-6.0, 10.0, 4.0),
        arms: [arm(66.0, 30.0, 20.0, 40.0), supine.arms[1]],
        feet: [left_ahead, FootPlacement::in_air(dvec3(-0.17, 0.03, 0.7), -18.0, -24.0)],
    };

    // The hips lift between the hand and the left foot, which frees the right leg to fold under them.
    let lift = Posture {
        hips_offset: dvec3(-0.05, -0.7, -0.11),
        hips: yaw_pitch_roll(-12.0, -18.0, 16.0),
        chest: yaw_pitch_roll(-30.0, 16.0, 39.0),
        head: yaw_pitch_roll(-8.0, 14.0, 12.0),
        arms: [arm(70.0, 38.0, 16.0, 38.0), propping_arm],
        feet: [
            left_ahead,
            FootPlacement::flat(dvec3(-0.16, 0.05, 0.3), -28.0).on_toes(8.0),
        ],
    };
    let squat = Posture {
        hips_offset: dvec3(-0.075, -0.653, -0.2),
        hips: yaw_pitch_roll(-16.0, 8.0, 16.0),
        chest: yaw_pitch_roll(-31.0, 38.0, 44.0),
        head: yaw_pitch_roll(-8.0, 20.0, 12.0),
        arms: [arm(80.0, 40.0, 14.0, 36.0), propping_arm],
        feet: [left_ahead, right_planted.on_toes(14.0)],
    };

    // The hand pushes off, and the chest swings forward over the feet.
    let drive = Posture {
        hips_offset: dvec3(-0.04, -0.42, -0.1),
        hips: yaw_pitch_roll(-12.0, 30.0, 3.0),
        chest: yaw_pitch_roll(-12.0, 46.0, 6.0),
        head: yaw_pitch_roll(-3.0, 18.0, 2.0),
        arms: [arm(64.0, 32.0, 12.0, 48.0), arm(34.0, 26.0, 8.0, 40.0)],
        feet: [left_ahead, right_planted.on_toes(6.0)],
    };

    // The weight settles on the right foot, and the left steps back beside it.
    let rising = Posture {
        hips_offset: dvec3(-0.055, -0.16, -0.01),
        hips: yaw_pitch_roll(-9.0, 16.0, 0.0),
        chest: yaw_pitch_roll(-5.0, 23.0, 0.0),
        head: yaw_pitch_roll(-1.0, 9.0, 0.0),
        arms: [arm(22.0, 18.0, 12.0, 46.0), arm(24.0, 18.0, 10.0, 44.0)],
        feet: [left_ahead, right_planted],
    };
    let step = Posture {
        hips_offset: dvec3(-0.05, -0.065, 0.008),
        hips: yaw_pitch_roll(-6.0, 7.0, 1.0),
        chest: yaw_pitch_roll(-3.0, 11.0, 0.0),
        head: yaw_pitch_roll(0.0, 6.0, 0.0),
        arms: [arm(10.0, 15.0, 10.0, 38.0), arm(10.0, 15.0, 10.0, 35.0)],
        feet: [
            FootPlacement::flat(dvec3(0.15, 0.045, 0.18), 9.0).on_toes(10.0),
            right_planted,
        ],
    };
    let settle = Posture {
        hips_offset: dvec3(-0.024, -0.026, 0.018),
        hips: yaw_pitch_roll(-4.0, 2.0, 0.0),
        chest: yaw_pitch_roll(-1.0, 3.0, 0.0),
        head: yaw_pitch_roll(0.0, 3.0, 0.0),
        arms: [arm(1.0, 13.0, 9.0, 28.0), arm(0.0, 13.0, 9.0, 25.0)],
        feet: [left_planted.on_toes(8.0), right_planted],
    };

    Timeline::new(vec![
        key(0.0, supported(supine, [LEFT_PALM, RIGHT_PALM])),
        key(
            0.25,
            supported(
                curl,
                [LEFT_PALM.released(), RIGHT_PALM.with_elbow(dvec3(0.2, -0.3, -1.0))],
            ),
        ),
        key(SEATED_TIME, on_right_hand(seated)),
        key(0.65, on_right_hand(lift)),
        key(SQUAT_TIME, on_right_hand(squat)),
        key(1.02, on_feet(drive)),
        key(STEP_TIME, on_feet(rising)),
        key(1.32, on_feet(step)),
        key(STEP_END_TIME, on_feet(settle)),
        key(1.6, on_feet(standing)),
    ])
}
