//! The named bodies of a world: every body apart from the capsules and limbs of characters.

mod commands;
mod system;

use std::sync::Arc;

use feelwright_math::{Digest, Hasher, Persist};
use feelwright_physics::{BodyHandle, BodyStatus};

pub(super) use self::system::BodySystem;
use super::body_view::BodyView;
use super::command_error::CommandError;
use super::registry::{Entry, Registry};
use crate::build::{BodyAsset, Overrides};
use crate::character::CharacterHandle;

/// A body in the physics world, with its name.
pub(crate) type BodyEntry = Entry<BodyHandle, Arc<NamedBody>>;

/// What a body was made from, and what commands have done to that.
#[derive(Clone, Debug, Persist)]
pub(crate) struct NamedBody {
    /// The body as the scene or its spawning command describes it.
    pub base: BodyAsset,
    pub overrides: Overrides,
    /// The character whose bone the body is attached to.
    pub holder: Option<CharacterHandle>,
    /// The body as it is simulated: `base` under the overrides, and kinematic if it has a holder.
    pub asset: BodyAsset,
}

impl NamedBody {
    fn new(asset: BodyAsset) -> Self {
        Self {
            base: asset.clone(),
            overrides: Overrides::default(),
            holder: None,
            asset,
        }
    }
}

impl BodyEntry {
    pub fn view(&self, status: BodyStatus) -> BodyView<'_> {
        let asset = &self.item.asset;
        BodyView {
            name: &self.name,
            handle: self.handle,
            blueprint: &asset.blueprint,
            model: asset.model.as_ref(),
            origin: asset.origin,
            status,
        }
    }
}

/// Finds a world's bodies by name or by handle.
///
/// It changes far less often than the world steps, so snapshots share it, and it is copied on write. A frame has a copy
/// of its own, or else the first spawn after each capture would pay for copying it.
#[derive(Clone, Debug, Default, Persist)]
pub(crate) struct BodyRegistry(Arc<Registry<BodyHandle, Arc<NamedBody>>>);

impl Digest for BodyRegistry {
    fn digest(&self, hasher: &mut Hasher) {
        // Names and assets are settings, which the hash leaves out.
        for entry in self.entries().iter() {
            entry.handle.digest(hasher);
        }
    }
}

impl BodyRegistry {
    /// The scene's bodies in its own order, and then those that commands have added.
    pub fn entries(&self) -> &Registry<BodyHandle, Arc<NamedBody>> {
        &self.0
    }

    /// Makes this a copy of `source` that shares only the entries, at a cost that mostly follows what has changed.
    pub fn mirror(&mut self, source: &Self) {
        self.entries_mut().mirror(source.entries());
    }

    pub fn name_of(&self, body: BodyHandle) -> Option<&str> {
        Some(&self.entries().get(body)?.name)
    }

    pub(super) fn handle(&self, name: &str) -> Option<BodyHandle> {
        self.entries().named(name).map(|entry| entry.handle)
    }

    /// The handle of the body that a command names.
    pub(super) fn find(&self, name: &str) -> Result<BodyHandle, CommandError> {
        self.find_entry(name).map(|entry| entry.handle)
    }

    pub(super) fn find_entry(&self, name: &str) -> Result<&BodyEntry, CommandError> {
        let entries = self.entries();
        entries
            .named(name)
            .ok_or_else(|| CommandError::unknown_name("body", name, entries.names()))
    }

    /// The body that a game's handle refers to.
    pub(super) fn resolve(&self, body: BodyHandle) -> Result<&BodyEntry, CommandError> {
        let entry = self.entries().get(body);
        entry.ok_or_else(|| CommandError::not_found("that body has already been removed"))
    }

    fn entries_mut(&mut self) -> &mut Registry<BodyHandle, Arc<NamedBody>> {
        Arc::make_mut(&mut self.0)
    }
}
