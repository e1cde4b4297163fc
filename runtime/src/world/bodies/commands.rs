//! The commands that add a body, place it, or change what it is made from.

use std::sync::Arc;

use feelwright_math::Quat;
use feelwright_physics::{Body, BodyHandle, BodyKind, Pose};

use super::NamedBody;
use super::system::BodySystem;
use crate::build::{BodyAsset, Overrides};
use crate::character::CharacterHandle;
use crate::replay::commands::PlaceBody;
use crate::world::command_error::{CommandError, in_range};

impl BodySystem<'_> {
    /// Adds a body that is not in the scene.
    pub fn spawn(&mut self, name: &str, body: &Body) -> Result<(), CommandError> {
        // A command is not checked when the scene is built, so make the same checks here.
        for ignored in &body.ignores {
            self.bodies.find(ignored)?;
        }

        let handle = self.add_spawned(name, body)?;
        self.set_pairs_ignored(handle, true);
        self.report_added(name, handle);
        Ok(())
    }

    /// Adds a body that is not in the scene, but does not report it or keep it from colliding with what it ignores.
    pub fn add_spawned(&mut self, name: &str, body: &Body) -> Result<BodyHandle, CommandError> {
        if self.bodies.handle(name).is_some() {
            return Err(CommandError::name_taken(name));
        }
        let asset = BodyAsset::spawned(self.settings.scene(), in_range(body)?)
            .map_err(|finding| CommandError::invalid_value(finding.message))?;
        Ok(self.add(name, asset))
    }

    pub fn place(&mut self, command: &PlaceBody) -> Result<(), CommandError> {
        let entry = self.bodies.find_entry(&command.body)?;
        if entry.item.holder.is_some() {
            let message = format!("`{}` is attached to a bone; detach it first", entry.name);
            return Err(CommandError::not_applicable(message));
        }

        let body = entry.handle;
        let mut pose = Pose::at(command.position);
        if let Some(degrees) = command.rotation {
            pose.rotation = Quat::from_degrees(degrees).into();
        } else if let Some(status) = self.physics.body(body) {
            pose.rotation = status.pose.rotation;
        }

        self.physics.set_pose(body, pose);
        if !command.keeps_velocity {
            self.physics.set_velocity(body, [0.0; 3]);
            self.physics.set_angular_velocity(body, [0.0; 3]);
        }
        Ok(())
    }

    /// Gives one body new overrides.
    pub fn set_overrides(&mut self, body: BodyHandle, overrides: Overrides) {
        self.rebuild(body, |named| named.overrides = overrides);
    }

    /// Makes a body kinematic for a character to hold, or gives it its own kind again.
    pub fn set_holder(&mut self, body: BodyHandle, holder: Option<CharacterHandle>) {
        self.rebuild(body, |named| named.holder = holder);
    }

    /// Changes what a body is made from. It stays where it is.
    fn rebuild(&mut self, body: BodyHandle, change: impl FnOnce(&mut NamedBody)) {
        let Some((entry, status)) = self.bodies.entries().get(body).zip(self.physics.body(body)) else {
            return;
        };
        let old = entry.item.asset.blueprint.clone();
        let mut named = NamedBody::clone(&entry.item);
        change(&mut named);
        self.refresh_asset(&mut named);

        // The physics world starts a body again if its kind or its authored motion changes. Only a kinematic body's
        // velocities are meant to change then, since it keeps to them.
        let [before, after] = [&old, &named.asset.blueprint].map(|blueprint| blueprint.body());
        let has_new_motion = before.velocity != after.velocity || before.angular_velocity != after.angular_velocity;
        self.physics.replace(body, &named.asset.blueprint);
        if has_new_motion || before.kind != after.kind {
            self.physics.set_pose(body, status.pose);
            if !has_new_motion || after.kind != BodyKind::Kinematic {
                self.physics.set_velocity(body, status.velocity);
                self.physics.set_angular_velocity(body, status.angular_velocity);
            }
        }

        let has_new_ignores = before.ignores != after.ignores;
        if has_new_ignores {
            self.set_pairs_ignored(body, false);
        }
        if let Some(entry) = self.bodies.entries_mut().get_mut(body) {
            entry.item = Arc::new(named);
        }
        if has_new_ignores {
            self.set_pairs_ignored(body, true);
        }
    }
}
