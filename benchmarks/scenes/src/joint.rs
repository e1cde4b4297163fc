//! A scene's joints, and how far an engine lets one be violated.

use glam::{Quat, Vec3};

use crate::{Pose, Scene};

/// A joint between two bodies, which are given by their indices among the scene's. They do not collide.
#[derive(Clone, Copy)]
pub struct Joint {
    /// `None` is the world.
    pub parent: Option<usize>,
    pub child: usize,
    /// Where the joint is at the start, in world space.
    pub anchor: Vec3,
    /// The unit axis of its twist at the start, in world space.
    pub axis: Vec3,
    pub kind: JointKind,
}

/// Angles are in radians, and are measured from the start.
#[derive(Clone, Copy)]
pub enum JointKind {
    /// A ball joint with no limits.
    Ball,
    /// A ball joint that may swing and twist by so much each way.
    Cone {
        swing: f32,
        twist: f32,
    },
    Hinge {
        low: f32,
        high: f32,
    },
}

impl Joint {
    /// The joint's frame in the parent and in the child, for an engine that twists about `twist_axis` of a frame.
    pub fn local_frames(&self, scene: &Scene, twist_axis: Vec3) -> [Pose; 2] {
        let frame = Pose {
            position: self.anchor,
            rotation: Quat::from_rotation_arc(twist_axis, self.axis),
        };
        let parent = self.parent.map(|index| scene.bodies[index].pose).unwrap_or_default();
        [parent.to_local(frame), scene.bodies[self.child].pose.to_local(frame)]
    }

    /// The metres by which the joint has opened, and the radians by which it is beyond a limit.
    pub(crate) fn errors(&self, scene: &Scene, poses: &[Pose]) -> (f32, f32) {
        let [in_parent, in_child] = self.local_frames(scene, Vec3::X);
        let parent = self.parent.map(|index| poses[index]).unwrap_or_default();
        let relative = parent
            .to_world(in_parent)
            .to_local(poses[self.child].to_world(in_child));

        // This is the swing-twist decomposition about X.
        let rotation = relative.rotation;
        let swung = (rotation * Vec3::X).angle_between(Vec3::X);
        let twisted = 2.0 * (rotation.x * rotation.w.signum()).atan2(rotation.w.abs());
        let excess = match self.kind {
            JointKind::Ball => 0.0,
            JointKind::Cone { swing, twist } => (swung - swing).max(twisted.abs() - twist),
            JointKind::Hinge { low, high } => swung.max(low - twisted).max(twisted - high),
        };
        (relative.position.length(), excess.max(0.0))
    }
}
