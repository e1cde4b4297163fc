//! Attaching bodies to characters' bones, which changes both the body and the character.

use feelwright_physics::BodyHandle;

use super::World;
use super::command_error::CommandError;
use crate::character::{Attachment, CharacterHandle, RigidTransform};
use crate::replay::commands::AttachBody;

impl World {
    /// Attaches a body to a bone, taking it from any character that holds it.
    pub(super) fn attach_body(&mut self, command: &AttachBody) -> Result<(), CommandError> {
        let body = self.state.bodies.find(&command.body)?;
        let holder = self.state.characters.find(&command.character)?;
        let offset = RigidTransform::from_degrees(command.offset, command.rotation);
        self.attach(body, holder, &command.bone, offset)
    }

    pub(super) fn attach(
        &mut self,
        body: BodyHandle,
        holder: CharacterHandle,
        bone: &str,
        offset: RigidTransform,
    ) -> Result<(), CommandError> {
        let checked = self.state.characters.resolve(holder)?.check_bone(bone);
        checked.map_err(CommandError::not_found)?;

        self.detach_body(body);
        self.body_system().set_holder(body, Some(holder));
        let attachment = Attachment {
            body,
            bone: bone.into(),
            offset,
        };
        self.character_system().attach(holder, attachment);
        Ok(())
    }

    /// Lets go of a body, if it is held.
    pub(super) fn detach_body(&mut self, body: BodyHandle) {
        if let Some(holder) = self
            .state
            .bodies
            .entries()
            .get(body)
            .and_then(|entry| entry.item.holder)
        {
            self.character_system().detach(holder, body);
            self.body_system().set_holder(body, None);
        }
    }

    /// Removes a character, which drops what it holds.
    pub(super) fn remove_character(&mut self, handle: CharacterHandle) -> Result<(), CommandError> {
        let attachments = self.state.characters.resolve(handle)?.item.state.attachments();
        let held: Vec<_> = attachments.iter().map(|attachment| attachment.body).collect();
        for body in held {
            self.detach_body(body);
        }
        self.character_system().remove(handle);
        Ok(())
    }

    /// The bodies that characters hold, each with its holder.
    pub(super) fn held_bodies(&self) -> Vec<(BodyHandle, CharacterHandle)> {
        let mut held = Vec::new();
        for entry in self.state.characters.iter() {
            let attachments = entry.item.state.attachments().iter();
            held.extend(attachments.map(|attachment| (attachment.body, entry.handle)));
        }
        held
    }
}
