//! Keeping the physics world's bodies in line with the registry, and with edits of the settings.

use std::sync::Arc;

use feelwright_params::ParamPath;
use feelwright_physics::{self as physics, BodyHandle};

use super::{BodyEntry, BodyRegistry, NamedBody};
use crate::build::{BodyAsset, Origin, Overrides, Settings};
use crate::world::event::{BodyChange, Event};
use crate::world::pending_events::PendingEvents;
use crate::world::removed_bodies::RemovedBodies;

/// A world's named bodies, with the other parts of the world that they act on.
pub(in crate::world) struct BodySystem<'a> {
    pub bodies: &'a mut BodyRegistry,
    pub settings: &'a Settings,
    pub physics: &'a mut physics::World,
    pub pending_events: &'a mut PendingEvents,
    pub removed_bodies: &'a mut RemovedBodies,
}

impl BodySystem<'_> {
    /// Takes a body out of the world, with its joints. A handle that is not in the registry is left alone.
    pub fn remove(&mut self, body: BodyHandle) {
        // Looking first saves copying a registry that is shared.
        if self.bodies.entries().get(body).is_some()
            && let Some(entry) = self.bodies.entries_mut().remove(body)
        {
            self.despawn(&entry);
        }
    }

    /// Brings the bodies in line with the settings. A body that kept its name keeps its handle and its overrides.
    pub fn apply_settings(&mut self, old: Option<&Settings>) {
        let new = self.settings;
        if old.is_some_and(|old| new.shares_bodies_with(old)) {
            return;
        }

        // The pairs that the old bodies kept from colliding are cleared while those bodies still exist.
        self.set_all_pairs_ignored(false);

        // The registry is filled again from empty, to keep the scene's order. First drop the bodies that have gone.
        let previous = std::mem::take(self.bodies);
        for entry in previous.entries().iter().filter(|entry| !survives(entry, old, new)) {
            self.despawn(entry);
        }

        // Add or update the scene's bodies. One that a command removed stays away, unless it has itself been edited.
        for (name, asset) in new.bodies().iter() {
            let old_asset = old.and_then(|old| old.bodies().get(name));
            if let Some(survivor) = previous.entries().named(name).filter(|entry| survives(entry, old, new)) {
                // A spawned body that took the name of a removed one is carried over below.
                if survivor.item.base.origin != Origin::Spawned {
                    self.carry_over(survivor, asset.clone());
                }
            } else if old_asset.is_none_or(|old_asset| is_edited_alone(old_asset, asset)) {
                let handle = self.add(name, asset.clone());
                if old.is_some() {
                    self.report_added(name, handle);
                }
            }
        }

        // Spawned bodies pick up edited materials. One whose material or layer has gone stays as it was.
        for entry in previous.entries().iter() {
            let base = &entry.item.base;
            if base.origin == Origin::Spawned && survives(entry, old, new) {
                let rebuilt = BodyAsset::spawned(new.scene(), base.blueprint.body());
                self.carry_over(entry, rebuilt.unwrap_or_else(|_| base.clone()));
            }
        }

        self.set_all_pairs_ignored(true);
    }

    pub(super) fn add(&mut self, name: &str, asset: BodyAsset) -> BodyHandle {
        let handle = self.physics.add(&asset.blueprint);
        self.bodies
            .entries_mut()
            .push(name.into(), handle, Arc::new(NamedBody::new(asset)));
        handle
    }

    pub(super) fn report_added(&mut self, name: &str, handle: BodyHandle) {
        let name = name.to_owned();
        self.pending_events.push(Event::BodyAdded(BodyChange { name, handle }));
    }

    /// Turns collisions off, or on again, between a body and those that it `ignores`.
    pub fn set_pairs_ignored(&mut self, body: BodyHandle, ignored: bool) {
        let Some(entry) = self.bodies.entries().get(body) else {
            return;
        };
        for other_name in &entry.item.asset.blueprint.body().ignores {
            // A command may have removed the other body.
            if let Some(other) = self.bodies.handle(other_name) {
                self.physics.set_ignored([body, other], ignored);
            }
        }
    }

    /// Works out the asset that a body is simulated with. Overrides that no longer fit it are left out.
    pub(super) fn refresh_asset(&self, body: &mut NamedBody) {
        let settings = self.settings;
        let overridden = body
            .overrides
            .build_what_fits(|overrides| settings.overridden_body(&body.base, overrides));
        body.asset = overridden.unwrap_or_else(|| body.base.clone());

        if body.holder.is_some() {
            let kinematic = Overrides::default().with(ParamPath::new(["kind"]), "Kinematic");
            if let Ok(asset) = settings.overridden_body(&body.asset, &kinematic) {
                body.asset = asset;
            }
        }
    }

    fn carry_over(&mut self, entry: &BodyEntry, base: BodyAsset) {
        let mut body = NamedBody {
            base,
            ..NamedBody::clone(&entry.item)
        };
        self.refresh_asset(&mut body);
        self.physics.replace(entry.handle, &body.asset.blueprint);
        self.bodies
            .entries_mut()
            .push(Arc::clone(&entry.name), entry.handle, Arc::new(body));
    }

    fn despawn(&mut self, entry: &BodyEntry) {
        self.physics.remove(entry.handle);
        self.removed_bodies.remember(entry.handle, &entry.name, &entry.name);
        self.pending_events.push(Event::BodyRemoved(BodyChange {
            name: entry.name.to_string(),
            handle: entry.handle,
        }));
    }

    fn set_all_pairs_ignored(&mut self, ignored: bool) {
        for entry in self.bodies.clone().entries().iter() {
            self.set_pairs_ignored(entry.handle, ignored);
        }
    }
}

/// Whether a body's own values were edited. An edit to its heap or to its material is not about that one body.
fn is_edited_alone(old: &BodyAsset, new: &BodyAsset) -> bool {
    new.origin == Origin::Authored && old.blueprint.body() != new.blueprint.body()
}

/// Whether a body belongs in a world with new settings.
///
/// A body of the scene stays if the scene still has it. One that a command added stays unless the scene has just
/// gained a body of its name.
fn survives(entry: &BodyEntry, old: Option<&Settings>, new: &Settings) -> bool {
    let is_in_scene = new.bodies().get(&entry.name).is_some();
    match entry.item.base.origin {
        Origin::Authored | Origin::Heap(_) => is_in_scene,
        Origin::Spawned => !is_in_scene || old.is_some_and(|old| old.bodies().get(&entry.name).is_some()),
    }
}
