//! Linear skinning, as a player does it.

use glam::DVec3;

use crate::paint::SkinVertex;
use crate::pose::Pose;
use crate::skeleton::{Joint, PerJoint};

/// Where `pose` puts each vertex, in model space.
pub fn skin<'a>(pose: &Pose, vertices: impl IntoIterator<Item = &'a SkinVertex>) -> Vec<DVec3> {
    let joints = PerJoint(Joint::ALL.map(|joint| (pose.position(joint), pose.orientation(joint), joint.rest())));
    let place = |vertex: &SkinVertex| {
        let pulls = vertex.influences.iter().map(|&(joint, weight)| {
            let (position, orientation, rest) = joints[joint];
            (position + orientation * (vertex.position - rest)) * f64::from(weight)
        });
        pulls.sum::<DVec3>() / f64::from(u16::MAX)
    };
    vertices.into_iter().map(place).collect()
}

/// Metres from the ground up to the lowest of `points`.
pub fn clearance(points: &[DVec3]) -> f64 {
    points.iter().map(|point| point.y).fold(f64::MAX, f64::min)
}
