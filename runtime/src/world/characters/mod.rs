//! A world's characters, taken together. The `character` folder has what each one does by itself.

mod commands;
mod early_moves;
mod knockdown;
mod member;
mod posing;
mod respawning;
mod roster;
mod system;
mod targets;

use std::collections::HashMap;

use feelwright_math::{DecodeError, Decoder, Digest, Encoder, Hasher, Persist, layout};
use feelwright_physics::{BodyHandle, JointHandle};

pub(super) use self::early_moves::EarlyMoves;
pub(super) use self::member::{CharacterEntry, Member};
pub(super) use self::system::CharacterSystem;
use super::command_error::CommandError;
use super::registry::Registry;
use crate::character::{CharacterHandle, CharacterView};

/// Every character that is in a world: the scene's own in its order, and then the copies that commands have added.
#[derive(Debug, Default)]
pub(crate) struct Characters {
    members: Registry<CharacterHandle, Member>,
    /// The character that each capsule and limb belongs to. It is only looked up, so it cannot affect a result.
    owners: HashMap<BodyHandle, CharacterHandle>,
    /// How many handles have been given out. None is given out twice.
    handle_count: u64,
}

impl Digest for Characters {
    /// Names, handles and overrides only say how the characters are found and what settings they have.
    fn digest(&self, hasher: &mut Hasher) {
        (self.members.len() as u64).digest(hasher);
        for entry in self.members.iter() {
            entry.item.state.digest(hasher);
        }
    }
}

impl Persist for Characters {
    const LAYOUT: u64 = layout("Characters", &[Registry::<CharacterHandle, Member>::LAYOUT]);

    fn encode(&self, encoder: &mut Encoder) {
        // The owners follow from the members.
        let Self {
            members,
            owners: _,
            handle_count,
        } = self;
        members.encode(encoder);
        handle_count.encode(encoder);
    }

    fn decode(decoder: &mut Decoder) -> Result<Self, DecodeError> {
        let members: Registry<CharacterHandle, Member> = decoder.read()?;
        let mut owners = HashMap::new();
        for entry in members.iter() {
            owners.extend(entry.item.state.bodies().map(|body| (body, entry.handle)));
        }
        Ok(Self {
            members,
            owners,
            handle_count: decoder.read()?,
        })
    }
}

impl Clone for Characters {
    fn clone(&self) -> Self {
        let mut copy = Self::default();
        copy.clone_from(self);
        copy
    }

    fn clone_from(&mut self, source: &Self) {
        let Self {
            members,
            owners,
            handle_count,
        } = self;
        members.clone_from(&source.members);
        owners.clone_from(&source.owners);
        *handle_count = source.handle_count;
    }
}

impl Characters {
    pub fn view(&self, name: &str, viewer: Option<[f32; 3]>) -> Option<CharacterView<'_>> {
        Some(self.members.named(name)?.view(viewer))
    }

    pub fn views(&self, viewer: Option<[f32; 3]>) -> impl Iterator<Item = CharacterView<'_>> {
        self.members.iter().map(move |entry| entry.view(viewer))
    }

    /// The physics joints of every ragdoll.
    pub fn ragdoll_joints(&self) -> impl Iterator<Item = JointHandle> {
        self.members.iter().flat_map(|entry| entry.item.state.ragdoll_joints())
    }

    pub fn get(&self, handle: CharacterHandle) -> Option<&CharacterEntry> {
        self.members.get(handle)
    }

    pub(super) fn get_mut(&mut self, handle: CharacterHandle) -> Option<&mut CharacterEntry> {
        self.members.get_mut(handle)
    }

    pub fn iter(&self) -> impl Iterator<Item = &CharacterEntry> {
        self.members.iter()
    }

    pub(super) fn named(&self, name: &str) -> Option<&CharacterEntry> {
        self.members.named(name)
    }

    /// The character whose capsule or limb a body is.
    pub(super) fn owner_of(&self, body: BodyHandle) -> Option<&CharacterEntry> {
        self.members.get(*self.owners.get(&body)?)
    }

    /// The handle of the character that a command names.
    pub(super) fn find(&self, name: &str) -> Result<CharacterHandle, CommandError> {
        let entry = self.members.named(name);
        let entry = entry.ok_or_else(|| CommandError::unknown_name("character", name, self.members.names()))?;
        Ok(entry.handle)
    }

    /// The character that a game's handle refers to.
    pub(super) fn resolve(&self, handle: CharacterHandle) -> Result<&CharacterEntry, CommandError> {
        self.members.get(handle).ok_or_else(has_been_removed)
    }

    fn resolve_mut(&mut self, handle: CharacterHandle) -> Result<&mut CharacterEntry, CommandError> {
        self.members.get_mut(handle).ok_or_else(has_been_removed)
    }
}

fn has_been_removed() -> CommandError {
    CommandError::not_found("that character has been removed")
}
