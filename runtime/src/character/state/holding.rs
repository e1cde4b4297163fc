//! Keeping the bodies that a character holds on its bones.

use feelwright_physics::{self as physics, BodyHandle};

use super::CharacterState;
use crate::character::asset::CharacterRef;
use crate::character::attachment::Attachment;
use crate::character::context::StepContext;

impl CharacterState {
    pub fn attachments(&self) -> &[Attachment] {
        &self.attachments
    }

    /// Takes hold of a kinematic body, which jumps to its bone and does not collide with the character.
    pub fn attach(&mut self, character: CharacterRef, attachment: Attachment, context: &mut StepContext) {
        if let Some(bone) = self.bone_transform(character, &attachment.bone, 1.0, &mut context.scratch.pose) {
            attachment.teleport(context.physics, bone);
        }
        self.set_ignored_by_own_bodies(context.physics, attachment.body, true);
        self.attachments.push(attachment);
    }

    pub fn detach(&mut self, physics: &mut physics::World, body: BodyHandle) {
        self.attachments.retain(|attachment| attachment.body != body);
        self.set_ignored_by_own_bodies(physics, body, false);
    }

    /// Sets each held body going towards its bone. One whose bone has gone, with a new model, follows the origin.
    pub(super) fn move_attachments(&mut self, character: CharacterRef, context: &mut StepContext) {
        self.attachments
            .retain(|attachment| context.physics.body(attachment.body).is_some());

        for attachment in self.attachments.iter() {
            let bone = self.bone_transform(character, &attachment.bone, 1.0, &mut context.scratch.pose);
            let bone = bone.unwrap_or_else(|| self.origin_transform(character.settings, 1.0));
            attachment.chase(context.physics, bone, context.seconds);
        }
    }

    pub(super) fn teleport_attachments(&self, character: CharacterRef, context: &mut StepContext) {
        for attachment in self.attachments.iter() {
            if let Some(bone) = self.bone_transform(character, &attachment.bone, 1.0, &mut context.scratch.pose) {
                attachment.teleport(context.physics, bone);
            }
        }
    }

    pub(super) fn set_ignored_by_own_bodies(&self, physics: &mut physics::World, body: BodyHandle, ignored: bool) {
        for own in self.bodies() {
            physics.set_ignored([own, body], ignored);
        }
    }
}
