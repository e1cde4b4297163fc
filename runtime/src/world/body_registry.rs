//! The named bodies of a world: adding them, removing them, and finding them by name or by handle.

use std::collections::HashMap;
use std::sync::Arc;

use feelwright_math::{Digest, Hasher};
use feelwright_params::{Declared, Named, Param};
use feelwright_physics::{self as physics, Body, BodyHandle, BodyStatus};

use super::body_view::BodyView;
use super::command_error::CommandError;
use super::removed_bodies::RemovedBodies;
use crate::build::{BodyAsset, Origin, Settings};
use crate::scene::Scene;

/// A body in the physics world, and what it was made from.
#[derive(Clone, Debug)]
pub(crate) struct BodyEntry {
    pub handle: BodyHandle,
    pub asset: BodyAsset,
}

impl BodyEntry {
    pub fn view<'a>(&'a self, name: &'a str, status: BodyStatus) -> BodyView<'a> {
        BodyView {
            name,
            handle: self.handle,
            blueprint: &self.asset.blueprint,
            model: self.asset.model.as_ref(),
            origin: self.asset.origin,
            status,
        }
    }

    /// Whether the body belongs in a world with new settings.
    ///
    /// A body of the scene stays if the scene still has it. One that a command added stays unless the scene now has
    /// a body of its name.
    fn survives(&self, name: &str, new: &Settings) -> bool {
        let is_in_scene = new.bodies().get(name).is_some();
        match self.asset.origin {
            Origin::Authored | Origin::Heap(_) => is_in_scene,
            Origin::Spawned => !is_in_scene,
        }
    }
}

/// Every body of a world, apart from the capsules and limbs of characters.
///
/// It changes far less often than the world steps, so snapshots and frames share it, and it is copied on write.
#[derive(Clone, Debug, Default)]
pub(crate) struct BodyRegistry(Arc<Tables>);

#[derive(Clone, Debug, Default)]
struct Tables {
    entries: Named<BodyEntry>,
    /// Each body's position in `entries`. It is only looked up and never iterated, so it cannot affect a result.
    index_of_handle: HashMap<BodyHandle, usize>,
}

impl Digest for BodyRegistry {
    fn digest(&self, hasher: &mut Hasher) {
        // Names and assets are settings, which the hash leaves out.
        for entry in self.entries().values() {
            entry.handle.digest(hasher);
        }
    }
}

impl BodyRegistry {
    /// The scene's bodies in its own order, and then those that commands have added.
    pub fn entries(&self) -> &Named<BodyEntry> {
        &self.0.entries
    }

    pub fn name_of(&self, body: BodyHandle) -> Option<&str> {
        let index = *self.0.index_of_handle.get(&body)?;
        let (name, _) = self.entries().at(index)?;
        Some(name)
    }

    pub(super) fn handle(&self, name: &str) -> Option<BodyHandle> {
        self.entries().get(name).map(|entry| entry.handle)
    }

    /// The handle of the body that a command names.
    pub(super) fn find(&self, name: &str) -> Result<BodyHandle, CommandError> {
        self.handle(name)
            .ok_or_else(|| CommandError::unknown_name("body", name, self.entries()))
    }

    /// Adds a body that is not in the scene.
    pub(super) fn spawn(
        &mut self,
        physics: &mut physics::World,
        scene: &Scene,
        name: &str,
        body: &Body,
    ) -> Result<(), CommandError> {
        // A command is not checked when the scene is built, so make the same checks here.
        if self.handle(name).is_some() {
            return Err(CommandError::new(format!("the name `{name}` is taken")));
        }
        for ignored in &body.ignores {
            self.find(ignored)?;
        }
        if let Some(finding) = Body::record().validate(body.to_value()).pop() {
            return Err(CommandError::new(finding.message));
        }
        let asset = BodyAsset::spawned(scene, body).map_err(|finding| CommandError::new(finding.message))?;

        self.add_or_update(physics, name, asset, None);
        self.set_pairs_ignored(physics, name, body, true);
        Ok(())
    }

    /// Takes a body out of the world, with its joints. A handle that is not in the registry is left alone.
    pub(super) fn remove(&mut self, physics: &mut physics::World, removed: &mut RemovedBodies, body: BodyHandle) {
        let Some(name) = self.name_of(body) else { return };
        removed.remember(body, name);
        physics.remove(body);

        // The later entries all move up, so both tables are built again.
        let old = std::mem::take(self);
        for (name, entry) in old.entries().iter() {
            if entry.handle != body {
                self.insert(name, entry.clone());
            }
        }
    }

    /// Brings the bodies in line with new settings. A body that kept its name keeps its handle.
    pub(super) fn apply_settings(&mut self, physics: &mut physics::World, old: Option<&Settings>, new: &Settings) {
        // The registry is filled again from empty, to keep the scene's order. First drop the bodies that have gone.
        let previous = std::mem::take(self);
        for (name, entry) in previous.entries().iter() {
            if !entry.survives(name, new) {
                physics.remove(entry.handle);
            }
        }

        // Add or update the scene's bodies. One that a command removed stays away, unless it has been edited.
        for (name, asset) in new.bodies().iter() {
            let survivor = previous.entries().get(name).filter(|entry| entry.survives(name, new));
            let old_asset = old.and_then(|old| old.bodies().get(name));
            let is_new_or_edited = old_asset.is_none_or(|old_asset| old_asset.blueprint != asset.blueprint);
            if survivor.is_some() || is_new_or_edited {
                self.add_or_update(physics, name, asset.clone(), survivor.map(|entry| entry.handle));
            }
        }

        // Spawned bodies pick up edited materials. One whose material or layer has gone stays as it was.
        for (name, entry) in previous.entries().iter() {
            if entry.asset.origin == Origin::Spawned && entry.survives(name, new) {
                let rebuilt = BodyAsset::spawned(new.scene(), entry.asset.blueprint.body());
                let asset = rebuilt.unwrap_or_else(|_| entry.asset.clone());
                self.add_or_update(physics, name, asset, Some(entry.handle));
            }
        }
    }

    /// Turns collisions off, or on again, between each of a scene's bodies and those that it `ignores`.
    pub(super) fn set_scene_pairs_ignored(&self, physics: &mut physics::World, settings: &Settings, ignored: bool) {
        for (name, asset) in settings.bodies().iter() {
            self.set_pairs_ignored(physics, name, asset.blueprint.body(), ignored);
        }
    }

    fn set_pairs_ignored(&self, physics: &mut physics::World, name: &str, body: &Body, ignored: bool) {
        for other_name in &body.ignores {
            // A command may have removed either body.
            if let Some((own, other)) = self.handle(name).zip(self.handle(other_name)) {
                physics.set_ignored([own, other], ignored);
            }
        }
    }

    /// Registers a body. It takes over an existing one in the physics world if it can, and is added otherwise.
    fn add_or_update(
        &mut self,
        physics: &mut physics::World,
        name: &str,
        asset: BodyAsset,
        existing: Option<BodyHandle>,
    ) {
        if let Some(handle) = existing
            && physics.replace(handle, &asset.blueprint)
        {
            self.insert(name, BodyEntry { handle, asset });
        } else {
            let handle = physics.add(&asset.blueprint);
            self.insert(name, BodyEntry { handle, asset });
        }
    }

    fn insert(&mut self, name: &str, entry: BodyEntry) {
        let tables = Arc::make_mut(&mut self.0);
        tables.index_of_handle.insert(entry.handle, tables.entries.len());
        tables.entries.insert(name, entry);
    }
}
