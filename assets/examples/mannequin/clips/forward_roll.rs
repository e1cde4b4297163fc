//! A forward roll that travels along +Z, with root motion.
//!
//! The feet are planted until the dive and from the touchdown. In between, the figure tumbles: the legs tuck, and the
//! hips take their height from the skinned mesh, which rests on the ground.

use glam::{DVec3, dvec3};

use super::{PoseKey, idle};
use crate::figure::Figure;
use crate::figure::skinning::{ground_clearance, skin};
use crate::math::{pitch, roll, smoothstep};
use crate::posing::pose::{ArmAngles, Pose};
use crate::posing::posture::{FootPlacement, Posture, arm, yaw_pitch_roll};
use crate::posing::timeline::Timeline;
use crate::skeleton::{Joint::*, Side};
use crate::spline::key;

/// The length of the clip, in seconds.
pub const DURATION: f64 = 1.1;
/// The time at which the toes leave the ground, in seconds.
pub const DIVE_TIME: f64 = 0.26;
/// The time at which the legs are fully tucked, in seconds.
const TUCK_TIME: f64 = 0.58;
/// The time at which the feet are down again, in seconds.
pub const TOUCHDOWN_TIME: f64 = 0.74;
/// How far the roll travels, in metres.
const DISTANCE: f64 = 2.4;

/// This many passes spread a corner in the hips' height over about a twentieth of a second.
const SMOOTHING_PASSES: u32 = 20;

/// Bakes a key at each of `times`.
pub fn bake(figure: &Figure, times: impl Iterator<Item = f64>) -> Vec<PoseKey> {
    let timeline = timeline();
    let [start, dive, touchdown] = [0.0, DIVE_TIME, TOUCHDOWN_TIME].map(|time| timeline.sample(time).to_pose());

    let mut keys = Vec::new();
    for time in times {
        let posture = timeline.sample(time);
        let mut pose = if is_tumbling(time) {
            // Ignore the authored feet and height: tuck the legs, and set the lowest point of the skin on the ground.
            let mut pose = posture.to_upper_body_pose();
            tuck_legs(&mut pose, time, &dive, &touchdown);
            pose.hips.y -= ground_clearance(&skin(&pose, &figure.vertices));
            pose
        } else {
            posture.to_pose()
        };

        // The root follows the hips over the ground, so that a game can extract the travel as root motion.
        pose.root.z = pose.hips.z - start.hips.z;
        keys.push(PoseKey { time, pose });
    }

    smooth_hips_height(&mut keys);
    keys
}

fn is_tumbling(time: f64) -> bool {
    DIVE_TIME < time && time < TOUCHDOWN_TIME
}

/// Folds the legs from how they left the ground, through the tuck, to how they meet it again.
fn tuck_legs(pose: &mut Pose, time: f64, dive: &Pose, touchdown: &Pose) {
    let folding = smoothstep(DIVE_TIME, TUCK_TIME, time);
    let opening = smoothstep(TUCK_TIME, TOUCHDOWN_TIME, time);
    for side in Side::BOTH {
        let tucked = [
            (Thigh(side), pitch(-98.0) * roll(5.0)),
            (Shin(side), pitch(118.0)),
            (Foot(side), pitch(12.0)),
            (Toe(side), pitch(0.0)),
        ];
        for (joint, left_rotation) in tucked {
            let folded = dive.rotations[joint].lerp(side.rotation(left_rotation), folding);
            pose.rotations[joint] = folded.lerp(touchdown.rotations[joint], opening);
        }
    }
}

/// Rounds off the corners in the hips' height, which arise wherever the contact passes from one part of the body to the
/// next. Keys are only ever raised, so nothing sinks into the ground.
fn smooth_hips_height(keys: &mut [PoseKey]) {
    for _ in 0..SMOOTHING_PASSES {
        for index in 1..keys.len() - 1 {
            if is_tumbling(keys[index].time) {
                let mean_of_neighbours = (keys[index - 1].pose.hips.y + keys[index + 1].pose.hips.y) / 2.0;
                let hips = &mut keys[index].pose.hips;
                hips.y = hips.y.max(mean_of_neighbours);
            }
        }
    }
}

/// A posture above the legs in which nothing yaws or rolls, and both arms are alike.
struct SymmetricPosture {
    /// How far the hips are below the bind pose, in metres. While the figure tumbles, the ground decides this instead.
    hips_drop: f64,
    /// How far the hips have moved along +Z, in metres.
    travel: f64,
    /// The pitch of the hips, the chest and the head, in degrees. Each counts up through one whole turn.
    pitches: [f64; 3],
    arm: ArmAngles,
}

impl SymmetricPosture {
    fn with_feet(self, feet: [FootPlacement; 2]) -> Posture {
        let [hips, chest, head] = self.pitches.map(|degrees| yaw_pitch_roll(0.0, degrees, 0.0));
        Posture {
            hips_offset: dvec3(0.0, -self.hips_drop, self.travel),
            hips,
            chest,
            head,
            arms: [self.arm; 2],
            feet,
        }
    }
}

/// The same posture, a roll's length further on and one whole turn over.
fn after_roll(mut posture: Posture) -> Posture {
    let travel = DVec3::Z * DISTANCE;
    posture.hips_offset += travel;
    for foot in &mut posture.feet {
        foot.footprint += travel;
    }
    for angles in [&mut posture.hips, &mut posture.chest, &mut posture.head] {
        angles.pitch += 360.0;
    }
    posture
}

fn timeline() -> Timeline {
    let start = idle::posture(0.0);
    let end = after_roll(start);
    let on_toes = |degrees| start.feet.map(|foot| foot.on_toes(degrees));

    // The figure crouches and springs forward, reaching for the ground.
    let crouch = SymmetricPosture {
        hips_drop: 0.25,
        travel: 0.17,
        pitches: [36.0, 56.0, 36.0],
        arm: arm(48.0, 16.0, 12.0, 52.0),
    };
    let dive = SymmetricPosture {
        hips_drop: 0.21,
        travel: 0.62,
        pitches: [78.0, 104.0, 104.0],
        arm: arm(124.0, 16.0, 16.0, 36.0),
    };

    // It tucks its chin, and tumbles over its shoulders and its back.
    let head_down = SymmetricPosture {
        hips_drop: 0.3,
        travel: 1.03,
        pitches: [120.0, 166.0, 208.0],
        arm: arm(98.0, 34.0, 8.0, 124.0),
    };
    let upside_down = SymmetricPosture {
        hips_drop: 0.4,
        travel: 1.39,
        pitches: [172.0, 234.0, 288.0],
        arm: arm(62.0, 30.0, 8.0, 122.0),
    };
    let on_back = SymmetricPosture {
        hips_drop: 0.6,
        travel: 1.72,
        pitches: [242.0, 304.0, 352.0],
        arm: arm(56.0, 30.0, 20.0, 92.0),
    };
    let seated = SymmetricPosture {
        hips_drop: 0.72,
        travel: 1.95,
        pitches: [305.0, 360.0, 388.0],
        arm: arm(62.0, 26.0, 18.0, 62.0),
    };

    // It arrives on its feet with its arms forward for balance, and stands up.
    let squat = SymmetricPosture {
        hips_drop: 0.7,
        travel: 2.1,
        pitches: [350.0, 394.0, 392.0],
        arm: arm(92.0, 20.0, 14.0, 36.0),
    };
    let rising = SymmetricPosture {
        hips_drop: 0.42,
        travel: 2.29,
        pitches: [386.0, 404.0, 382.0],
        arm: arm(62.0, 18.0, 12.0, 40.0),
    };

    Timeline::new(vec![
        key(0.0, start),
        key(0.15, crouch.with_feet(on_toes(10.0))),
        key(DIVE_TIME, dive.with_feet(on_toes(52.0))),
        key(0.36, head_down.with_feet(on_toes(52.0))),
        key(0.45, upside_down.with_feet(end.feet)),
        key(0.55, on_back.with_feet(end.feet)),
        key(0.65, seated.with_feet(end.feet)),
        key(TOUCHDOWN_TIME, squat.with_feet(end.feet)),
        key(0.87, rising.with_feet(end.feet)),
        key(DURATION, end),
    ])
}
