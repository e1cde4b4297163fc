//! A forward roll that travels along +Z.
//!
//! The feet are planted until the dive and from the touchdown. In between the legs tuck and the
//! hips take their height from the mesh, which rests on the ground.

use glam::{DVec3, dvec3};

use crate::idle;
use crate::math::{ease, pitch, roll};
use crate::paint::Figure;
use crate::pose::Pose;
use crate::posture::{Footing, Posture, arm, turn};
use crate::skeleton::{Joint::*, Side};
use crate::skin::{clearance, skin};
use crate::timeline::Timeline;

/// Seconds.
pub const DURATION: f64 = 1.1;
/// Metres.
pub const DISTANCE: f64 = 2.4;
/// Seconds at which the toes leave the ground.
pub const DIVE: f64 = 0.26;
/// Seconds at which the feet are down again.
pub const TOUCHDOWN: f64 = 0.74;

/// Enough to spread a corner in the hips' height over about a twentieth of a second.
const SMOOTHING_PASSES: u32 = 20;

fn timeline() -> Timeline {
    let start = idle::posture(0.0);
    let travel = DVec3::Z * DISTANCE;
    let landed = start.feet.map(|foot| Footing {
        print: foot.print + travel,
        ..foot
    });
    let mut end = Posture {
        shift: start.shift + travel,
        feet: landed,
        ..start
    };
    for part in [&mut end.hips, &mut end.chest, &mut end.head] {
        part.pitch += 360.0;
    }
    let key = |[drop, forward]: [f64; 2], pitches: [f64; 3], arm, feet| {
        let [hips, chest, head] = pitches.map(|degrees| turn(0.0, degrees, 0.0));
        Posture {
            shift: dvec3(0.0, -drop, forward),
            hips,
            chest,
            head,
            arms: [arm; 2],
            feet,
        }
    };
    let on_toes = |degrees| start.feet.map(|foot| foot.on_toes(degrees));
    // Only the ground decides the drop between the dive and the touchdown.
    Timeline(vec![
        (0.0, start),
        (
            0.15,
            key(
                [0.25, 0.17],
                [36.0, 56.0, 36.0],
                arm(48.0, 16.0, 12.0, 52.0),
                on_toes(10.0),
            ),
        ),
        (
            DIVE,
            key(
                [0.21, 0.62],
                [78.0, 104.0, 104.0],
                arm(124.0, 16.0, 16.0, 36.0),
                on_toes(52.0),
            ),
        ),
        (
            0.36,
            key(
                [0.3, 1.03],
                [120.0, 166.0, 208.0],
                arm(98.0, 34.0, 8.0, 124.0),
                on_toes(52.0),
            ),
        ),
        (
            0.45,
            key([0.4, 1.39], [172.0, 234.0, 288.0], arm(62.0, 30.0, 8.0, 122.0), landed),
        ),
        (
            0.55,
            key([0.6, 1.72], [242.0, 304.0, 352.0], arm(56.0, 30.0, 20.0, 92.0), landed),
        ),
        (
            0.65,
            key([0.72, 1.95], [305.0, 360.0, 388.0], arm(62.0, 26.0, 18.0, 62.0), landed),
        ),
        (
            TOUCHDOWN,
            key([0.7, 2.1], [350.0, 394.0, 392.0], arm(92.0, 20.0, 14.0, 36.0), landed),
        ),
        (
            0.87,
            key([0.42, 2.29], [386.0, 404.0, 382.0], arm(62.0, 18.0, 12.0, 40.0), landed),
        ),
        (DURATION, end),
    ])
}

/// Folds the legs from how they left the ground, through the tuck, to how they meet it.
fn tuck(pose: &mut Pose, time: f64, dive: &Pose, touchdown: &Pose) {
    let (folding, opening) = (ease(DIVE, 0.58, time), ease(0.58, TOUCHDOWN, time));
    for side in Side::BOTH {
        let tucked = [
            (Thigh(side), pitch(-98.0) * roll(5.0)),
            (Shin(side), pitch(118.0)),
            (Foot(side), pitch(12.0)),
            (Toe(side), pitch(0.0)),
        ];
        for (joint, left) in tucked {
            let folded = dive.rotations[joint].lerp(side.rotation(left), folding);
            pose.rotations[joint] = folded.lerp(touchdown.rotations[joint], opening);
        }
    }
}

pub fn keys(figure: &Figure, times: impl Iterator<Item = f64>) -> Vec<(f64, Pose)> {
    let timeline = timeline();
    let [start, dive, touchdown] = [0.0, DIVE, TOUCHDOWN].map(|time| timeline.sample(time).pose());
    let tumbling = |time| DIVE < time && time < TOUCHDOWN;
    let key = |time| {
        let posture = timeline.sample(time);
        let mut pose = if tumbling(time) {
            posture.upper_body()
        } else {
            posture.pose()
        };
        if tumbling(time) {
            tuck(&mut pose, time, &dive, &touchdown);
            pose.hips.y -= clearance(&skin(&pose, &figure.vertices));
        }
        pose.root.z = pose.hips.z - start.hips.z;
        (time, pose)
    };
    let mut keys: Vec<_> = times.map(key).collect();

    // The height has a corner wherever the contact passes from one part of the body to the next.
    // Blurring only upwards rounds the corners without sinking anything.
    for _ in 0..SMOOTHING_PASSES {
        for i in 1..keys.len() - 1 {
            if tumbling(keys[i].0) {
                let between = (keys[i - 1].1.hips.y + keys[i + 1].1.hips.y) / 2.0;
                keys[i].1.hips.y = keys[i].1.hips.y.max(between);
            }
        }
    }
    keys
}
