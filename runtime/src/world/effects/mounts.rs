//! Finding where an effect is, from the body or the bone that it is attached to.

use feelwright_animation::PoseScratch;
use feelwright_math::Quat;
use feelwright_particles::{Effect, Mount};
use feelwright_physics as physics;

use crate::build::Settings;
use crate::character::RigidTransform;
use crate::world::body_registry::BodyRegistry;
use crate::world::characters::Characters;

/// The parts of a world that effects can be mounted on.
pub(in crate::world) struct MountResolver<'a> {
    pub settings: &'a Settings,
    pub physics: &'a physics::World,
    pub bodies: &'a BodyRegistry,
    pub characters: &'a Characters,
    pub pose_scratch: &'a mut PoseScratch,
}

impl MountResolver<'_> {
    /// Where an effect's own settings put it in the world, or `None` if what it is mounted on has gone.
    pub(super) fn effect_transform(&mut self, effect: &Effect) -> Option<RigidTransform> {
        let mount = self.mount_transform(&effect.mount)?;
        Some(RigidTransform {
            position: mount.transform_point(effect.position.into()),
            rotation: mount.rotation * Quat::from_degrees(effect.rotation),
        })
    }

    fn mount_transform(&mut self, mount: &Mount) -> Option<RigidTransform> {
        match mount {
            Mount::World => Some(RigidTransform::IDENTITY),
            Mount::Body { body } => {
                let status = self.physics.body(self.bodies.handle(body)?)?;
                Some(status.pose.into())
            }
            Mount::Bone { character, bone } => {
                let index = self.settings.scene().character_index(character)?;
                self.characters
                    .bone_transform(self.settings, index, bone, self.pose_scratch)
            }
            // The particle crate has no other mount, but its enum is non-exhaustive.
            _ => None,
        }
    }
}
