//! A body that a character holds, such as a sword in its hand.

use std::sync::Arc;

use feelwright_math::{Digest, Hasher, Persist, Vec3};
use feelwright_physics::{self as physics, BodyHandle};

use super::rigid_transform::RigidTransform;

/// A kinematic body that follows a bone.
#[derive(Clone, Debug, Persist)]
pub(crate) struct Attachment {
    pub body: BodyHandle,
    /// An empty name means the character's origin.
    pub bone: Arc<str>,
    /// The body's pose in the bone's space.
    pub offset: RigidTransform,
}

impl Digest for Attachment {
    fn digest(&self, hasher: &mut Hasher) {
        self.body.digest(hasher);
        self.bone.digest(hasher);
        self.offset.digest(hasher);
    }
}

impl Attachment {
    /// Puts the body on its bone at once, at rest.
    pub(super) fn teleport(&self, physics: &mut physics::World, bone: RigidTransform) {
        physics.set_pose(self.body, bone.compose(self.offset).into());
        physics.set_velocity(self.body, [0.0; 3]);
        physics.set_angular_velocity(self.body, [0.0; 3]);
    }

    /// Gives the body the velocities that take it to its bone in the coming physics step, so that it strikes what is
    /// in its way, and flies on if it is let go.
    pub(super) fn chase(&self, physics: &mut physics::World, bone: RigidTransform, seconds: f32) {
        let Some((status, centre)) = physics.body(self.body).zip(physics.centre_of_mass(self.body)) else {
            return;
        };
        let from = RigidTransform::from(status.pose);
        let to = bone.compose(self.offset);
        let turn = to.rotation * from.rotation.inverse();

        // A body's velocity is that of its centre of mass, which turns about its origin.
        let centre = Vec3::from(centre);
        let displacement = to.position + turn.rotate(centre - from.position) - centre;
        physics.set_velocity(self.body, (displacement * (1.0 / seconds)).into());
        physics.set_angular_velocity(self.body, (turn.logarithm() * (1.0 / seconds)).into());
    }
}
