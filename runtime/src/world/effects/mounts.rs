//! Finding where an effect is, from the body or the bone that it is attached to.

use feelwright_animation::PoseScratch;
use feelwright_math::{Quat, Vec3};
use feelwright_particles::{BoneQuery, Effect, Mount};
use feelwright_physics as physics;

use super::playing::Anchor;
use crate::character::{CharacterHandle, RigidTransform};
use crate::world::bodies::BodyRegistry;
use crate::world::characters::Characters;
use crate::world::command_error::CommandError;

/// The parts of a world that effects can be mounted on.
pub(in crate::world) struct MountResolver<'a> {
    pub physics: &'a physics::World,
    pub bodies: &'a BodyRegistry,
    pub characters: &'a Characters,
    pub pose_scratch: &'a mut PoseScratch,
}

impl MountResolver<'_> {
    /// Where an effect's own settings put it in the world, or `None` if what it is mounted on has gone.
    pub(super) fn effect_transform(&mut self, effect: &Effect) -> Option<RigidTransform> {
        let mount = self.mount_transform(&effect.mount)?;
        Some(mount.compose(RigidTransform::from_degrees(effect.position, effect.rotation)))
    }

    /// Where a playing's own anchor puts it, or `None` if it has none or that has gone.
    pub(super) fn anchor_transform(&mut self, anchor: &Anchor) -> Option<RigidTransform> {
        match anchor {
            Anchor::Authored | Anchor::Free => None,
            Anchor::Body { body, offset } => {
                Some(RigidTransform::from(self.physics.body(*body)?.pose).compose(*offset))
            }
            Anchor::Bone {
                character,
                bone,
                offset,
            } => {
                let bone = self
                    .characters
                    .get(*character)?
                    .bone_transform(bone, self.pose_scratch)?;
                Some(bone.compose(*offset))
            }
        }
    }

    /// The anchor for a mount that a command gives.
    pub(super) fn anchor(&self, mount: &Mount, offset: RigidTransform) -> Result<Anchor, CommandError> {
        match mount {
            Mount::Body { body } => {
                let body = self.bodies.find(body)?;
                Ok(Anchor::Body { body, offset })
            }
            Mount::Bone { character, bone } => {
                let entry = self.characters.resolve(self.characters.find(character)?)?;
                entry.check_bone(bone).map_err(CommandError::not_found)?;
                Ok(Anchor::Bone {
                    character: entry.handle,
                    bone: bone.as_str().into(),
                    offset,
                })
            }
            // `Mount::World` is the only other mount.
            _ => Ok(Anchor::Free),
        }
    }

    /// The anchor that puts an effect on a copy's bone, if the effect is mounted on that copy's template.
    pub(super) fn anchor_on_copy(&self, effect: &Effect, copy: CharacterHandle) -> Option<Anchor> {
        let Mount::Bone { character, bone } = &effect.mount else {
            return None;
        };
        let entry = self.characters.get(copy)?;
        (*entry.name != **character && entry.answers_to(character)).then(|| Anchor::Bone {
            character: copy,
            bone: bone.as_str().into(),
            offset: RigidTransform::from_degrees(effect.position, effect.rotation),
        })
    }

    fn mount_transform(&mut self, mount: &Mount) -> Option<RigidTransform> {
        match mount {
            Mount::World => Some(RigidTransform::IDENTITY),
            Mount::Body { body } => {
                let status = self.physics.body(self.bodies.handle(body)?)?;
                Some(status.pose.into())
            }
            Mount::Bone { character, bone } => self
                .characters
                .named(character)?
                .bone_transform(bone, self.pose_scratch),
            // The particle crate has no other mount, but its enum is non-exhaustive.
            _ => None,
        }
    }
}

/// The bones of the character that one playing is on, for its blades to follow between ticks.
pub(super) struct MountedBones<'a> {
    pub effect: &'a Effect,
    pub anchor: &'a Anchor,
    pub characters: &'a Characters,
    pub pose_scratch: &'a mut PoseScratch,
}

impl BoneQuery for MountedBones<'_> {
    fn bone(&mut self, name: &str, blend: f32) -> Option<(Vec3, Quat)> {
        // Find the character, the bone that the playing is on, and its offset from that bone.
        let (entry, mount_bone, offset) = match (self.anchor, &self.effect.mount) {
            (
                Anchor::Bone {
                    character,
                    bone,
                    offset,
                },
                _,
            ) => (self.characters.get(*character)?, &**bone, *offset),
            (Anchor::Authored, Mount::Bone { character, bone }) => {
                let offset = RigidTransform::from_degrees(self.effect.position, self.effect.rotation);
                (self.characters.named(character)?, bone.as_str(), offset)
            }
            (Anchor::Authored | Anchor::Free | Anchor::Body { .. }, _) => return None,
        };

        let character = entry.item.asset.with_settings();
        let state = &entry.item.state;
        let transform = if name.is_empty() {
            state
                .bone_transform(character, mount_bone, blend, self.pose_scratch)?
                .compose(offset)
        } else {
            state.bone_transform(character, name, blend, self.pose_scratch)?
        };
        Some((transform.position, transform.rotation))
    }
}
