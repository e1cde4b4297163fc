//! Checks that the legs keep clear of each other.

use super::{CLIPS, FIGURE};
use crate::body::Body;
use crate::skeleton::{Joint::*, Side};
use crate::skin::skin;

/// Metres above the ground in the bind pose. Higher up, the thighs merge into the pelvis.
const CROTCH: f64 = 0.74;

#[test]
fn the_legs_do_not_pass_through_each_other() {
    let body = Body::new();
    let left_leg: Vec<_> = FIGURE
        .vertices
        .iter()
        .filter(|v| v.position.x > 0.0 && v.position.y < CROTCH)
        .collect();
    let [thigh, shin, foot] = [Thigh, Shin, Foot].map(|joint| joint(Side::Right));
    let bones = [
        (thigh, shin.rest().y..CROTCH),
        (shin, foot.rest().y..shin.rest().y),
        (foot, 0.0..foot.rest().y),
    ];
    for clip in &*CLIPS {
        for (time, pose) in &clip.keys {
            let points = skin(pose, left_leg.iter().copied());
            for (bone, heights) in &bones {
                // The body's distance field is of the bind pose, so the points are carried back there.
                let (origin, unturn) = (pose.position(*bone), pose.orientation(*bone).inverse());
                let bound = points.iter().map(|&point| bone.rest() + unturn * (point - origin));
                let beside = bound.filter(|point| point.x < 0.0 && heights.contains(&point.y));
                let gap = beside.map(|point| body.distance(point)).fold(f64::MAX, f64::min);
                assert!(
                    gap > 0.0,
                    "{} at {time} s: the left leg is {} m inside {bone:?}",
                    clip.name,
                    -gap
                );
            }
        }
    }
}
