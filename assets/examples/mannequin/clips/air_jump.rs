//! A tucked front flip, for a jump in the air. The game supplies the height.

use glam::{DVec3, dvec3};

use super::jump;
use crate::math::{pitch, smoothstep};
use crate::posing::pose::Pose;
use crate::posing::posture::{FootPlacement, Posture, arm, yaw_pitch_roll};
use crate::posing::timeline::Timeline;
use crate::spline::key;

/// The length of the clip, in seconds.
pub const DURATION: f64 = 0.55;
/// The point that the figure turns about: roughly its centre of mass while it is tucked.
const PIVOT: DVec3 = dvec3(0.0, 1.05, 0.08);

/// The pose at a time. The flip leads from the first frame of the falling loop back to that frame.
pub fn pose(time: f64) -> Pose {
    // The spin is fastest in the middle, where the tuck is tightest, as angular momentum would have it.
    let turn = pitch(360.0 * smoothstep(0.0, DURATION, time));
    tuck().sample(time).to_pose().turned_about(PIVOT, turn)
}

/// The figure tucks and opens again, as seen by someone who turns with it.
fn tuck() -> Timeline {
    let falling = jump::falling(0.0);

    // The back rounds, the chin drops, and the hands go to the shins.
    let tucked = Posture {
        hips_offset: dvec3(0.0, 0.0, -0.08),
        hips: yaw_pitch_roll(0.0, -4.0, 0.0),
        chest: yaw_pitch_roll(0.0, 42.0, 0.0),
        head: yaw_pitch_roll(0.0, 68.0, 0.0),
        arms: [arm(44.0, 24.0, 30.0, 52.0); 2],
        feet: [
            FootPlacement::in_air(dvec3(0.12, 0.5, 0.04), 6.0, 42.0),
            FootPlacement::in_air(dvec3(-0.12, 0.48, 0.02), -6.0, 46.0),
        ],
    };

    // The legs reach for the ground and the arms fly out, which stops the spin.
    let opening = Posture {
        hips_offset: dvec3(0.0, 0.0, -0.02),
        hips: yaw_pitch_roll(-3.0, 0.0, 0.0),
        chest: yaw_pitch_roll(2.0, 18.0, 0.0),
        head: yaw_pitch_roll(0.0, 30.0, 0.0),
        arms: [arm(22.0, 60.0, 0.0, 36.0), arm(34.0, 60.0, 0.0, 36.0)],
        feet: [
            FootPlacement::in_air(dvec3(0.14, 0.24, 0.1), 7.0, 26.0),
            FootPlacement::in_air(dvec3(-0.14, 0.17, -0.08), -10.0, 42.0),
        ],
    };

    Timeline::new(vec![
        key(0.0, falling),
        key(0.15, tucked),
        key(0.32, tucked),
        key(0.45, opening),
        key(DURATION, falling),
    ])
}
