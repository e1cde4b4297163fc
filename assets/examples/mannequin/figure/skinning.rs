//! Linear blend skinning, as a glTF viewer does it. The roll and the tests use it to see where the surface goes.

use glam::{DQuat, DVec3};

use super::SkinnedVertex;
use crate::posing::pose::Pose;
use crate::skeleton::PerJoint;

/// Carries points from the bind pose to a posed joint.
struct JointTransform {
    bind_position: DVec3,
    position: DVec3,
    orientation: DQuat,
}

impl JointTransform {
    fn apply(&self, point: DVec3) -> DVec3 {
        self.position + self.orientation * (point - self.bind_position)
    }
}

/// The position that `pose` gives each vertex, in model space.
pub fn skin<'a>(pose: &Pose, vertices: impl IntoIterator<Item = &'a SkinnedVertex>) -> Vec<DVec3> {
    let transforms = PerJoint::from_fn(|joint| JointTransform {
        bind_position: joint.bind_position(),
        position: pose.position(joint),
        orientation: pose.orientation(joint),
    });

    let skin_vertex = |vertex: &SkinnedVertex| {
        let mut weighted_sum = DVec3::ZERO;
        for influence in vertex.influences {
            weighted_sum += transforms[influence.joint].apply(vertex.position) * f64::from(influence.weight);
        }
        weighted_sum / f64::from(u16::MAX)
    };
    vertices.into_iter().map(skin_vertex).collect()
}

/// The height of the lowest of `points` above the ground, in metres.
pub fn ground_clearance(points: &[DVec3]) -> f64 {
    points.iter().map(|point| point.y).fold(f64::MAX, f64::min)
}
