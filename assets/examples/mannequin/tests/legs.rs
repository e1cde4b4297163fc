//! Checks that the legs keep clear of each other.

use std::ops::Range;

use glam::DVec3;

use super::{CLIPS, FIGURE};
use crate::clips::PoseKey;
use crate::figure::body::Body;
use crate::figure::skinning::skin;
use crate::posing::pose::Pose;
use crate::skeleton::{Joint, Side};

/// The height in the bind pose above which the thighs merge into the pelvis, in metres.
const CROTCH_HEIGHT: f64 = 0.74;

/// A part of the right leg that moves as one bone.
struct Segment {
    joint: Joint,
    /// The heights that it spans in the bind pose.
    heights: Range<f64>,
}

impl Segment {
    /// The least signed distance from any of `points` to the segment's surface, in `pose`.
    fn distance_to(&self, points: &[DVec3], pose: &Pose, body: &Body) -> f64 {
        // The body's distance field describes the bind pose, so carry the points back there with the bone.
        let origin = pose.position(self.joint);
        let inverse_orientation = pose.orientation(self.joint).inverse();
        points
            .iter()
            .map(|&point| self.joint.bind_position() + inverse_orientation * (point - origin))
            .filter(|point| point.x < 0.0 && self.heights.contains(&point.y))
            .map(|point| body.distance(point))
            .fold(f64::MAX, f64::min)
    }
}

fn right_leg() -> [Segment; 3] {
    let knee_height = Joint::Shin(Side::Right).bind_position().y;
    let ankle_height = Joint::Foot(Side::Right).bind_position().y;
    [
        Segment {
            joint: Joint::Thigh(Side::Right),
            heights: knee_height..CROTCH_HEIGHT,
        },
        Segment {
            joint: Joint::Shin(Side::Right),
            heights: ankle_height..knee_height,
        },
        Segment {
            joint: Joint::Foot(Side::Right),
            heights: 0.0..ankle_height,
        },
    ]
}

#[test]
fn the_legs_do_not_pass_through_each_other() {
    let body = Body::new();
    let left_leg: Vec<_> = FIGURE
        .vertices
        .iter()
        .filter(|vertex| vertex.position.x > 0.0 && vertex.position.y < CROTCH_HEIGHT)
        .collect();

    for clip in &*CLIPS {
        for PoseKey { time, pose } in &clip.keys {
            let points = skin(pose, left_leg.iter().copied());
            for segment in right_leg() {
                let gap = segment.distance_to(&points, pose, &body);
                assert!(
                    gap > 0.0,
                    "{} at {time} s: the left leg is {} m inside {:?}",
                    clip.name,
                    -gap,
                    segment.joint
                );
            }
        }
    }
}
