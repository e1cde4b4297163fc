//! Holding one body and dragging it about, as the editor does with the pointer.

use feelwright_math::Digest;
use feelwright_physics::{self as physics, BodyHandle, JointHandle};

use super::command_error::{CommandError, finite};
use crate::character::RigidTransform;

/// The joint that pulls the grabbed body, while one is grabbed.
#[derive(Clone, Copy, Debug, Default, Digest)]
pub(super) struct Grab {
    joint: Option<JointHandle>,
}

impl Grab {
    /// Takes hold of a body at a point in its own space, and lets go of any other. `name` is for the error.
    pub fn grab(
        &mut self,
        physics: &mut physics::World,
        body: BodyHandle,
        name: &str,
        offset: [f32; 3],
    ) -> Result<(), CommandError> {
        let offset = finite(offset)?;
        let not_dynamic = || CommandError::not_applicable(format!("`{name}` is not dynamic, so it cannot be grabbed"));
        let pose = physics.body(body).ok_or_else(not_dynamic)?.pose;
        let point = RigidTransform::from(pose).transform_point(offset.into());

        // The old body is let go only once the new one is held, so that a refused grab changes nothing.
        let joint = physics.grab(body, point.into()).ok_or_else(not_dynamic)?;
        self.release(physics);
        self.joint = Some(joint);
        Ok(())
    }

    /// Pulls the held point towards a point in the world.
    pub fn drag(&self, physics: &mut physics::World, target: [f32; 3]) -> Result<(), CommandError> {
        let joint = self
            .joint
            .ok_or_else(|| CommandError::not_applicable("nothing is being held"))?;
        physics.drag(joint, finite(target)?);
        Ok(())
    }

    pub fn release(&mut self, physics: &mut physics::World) {
        if let Some(joint) = self.joint.take() {
            physics.remove_joint(joint);
        }
    }
}
