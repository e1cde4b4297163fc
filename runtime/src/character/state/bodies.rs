//! Keeping a character's capsule and limbs in the physics world in line with its state and its settings.

use std::sync::Arc;

use feelwright_physics::{self as physics, BodyHandle, Filter, Lookahead};

use super::CharacterState;
use crate::character::asset::CharacterRef;
use crate::character::context::StepContext;
use crate::character::controller::ControllerState;
use crate::character::ragdoll::RagdollState;
use crate::character::respawn::Respawn;
use crate::character::rigid_transform::RigidTransform;
use crate::character::root_transform::RootTransform;
use crate::character::settings::Character;
use crate::character::tick_pair::TickPair;

impl CharacterState {
    /// Its capsule and its limbs, as far as they are in the physics world.
    pub fn bodies(&self) -> impl Iterator<Item = BodyHandle> {
        self.controller
            .iter()
            .map(ControllerState::body)
            .chain(self.ragdoll.bodies())
    }

    /// Takes all of its bodies out of the physics world.
    pub fn despawn(mut self, physics: &mut physics::World) {
        self.despawn_controller(physics);
        self.ragdoll.despawn(physics);
    }

    /// Switches to edited settings. The character stays where it has got to, unless the edit gave it a `new_place`.
    pub fn apply_settings(
        &mut self,
        old: CharacterRef,
        new: CharacterRef,
        new_place: Option<RootTransform>,
        context: &mut StepContext,
    ) {
        // Work out what the edit leaves intact.
        let was_placed = new_place.is_some();
        let has_same_model = Arc::ptr_eq(old.asset.model(), new.asset.model());
        let keeps_pose = !was_placed && has_same_model && old.settings.scale == new.settings.scale;
        let keeps_limbs = keeps_pose
            && old.settings.ragdoll == new.settings.ragdoll
            && old.asset.ragdoll().has_same_bodies(new.asset.ragdoll());

        // Edited limbs take over the pose of the old ones, so read that pose before the animator changes.
        let inherited_pose = if keeps_pose && !keeps_limbs && self.ragdoll.is_spawned() {
            self.limb_transforms(old, new.asset.ragdoll(), &mut context.scratch.pose)
        } else {
            Vec::new()
        };

        self.animator.apply(new.asset.machine());
        self.visibility.apply_settings(new.asset);
        self.modifiers.apply_settings(old, new);
        if let Some(root) = new_place {
            self.root = TickPair::steady(root);
            self.teleports.increment();
            self.modifiers.restart();
            self.respawn = Respawn::starting_at(root);
        }

        // Remove or replace the bodies that no longer fit. Whatever is then missing is added at the end.
        let capsules = old.asset.capsule().zip(new.asset.capsule());
        let has_same_capsule = capsules.is_some_and(|(old, new)| old.has_same_bodies(new));
        if was_placed || new.asset.capsule().is_none() {
            self.despawn_controller(context.physics);
        } else if !has_same_capsule && let Some((controller, capsule)) = self.controller.zip(new.asset.capsule()) {
            controller.reshape(context.physics, capsule, self.root.current.position);
        }

        let needs_limbs = self.ragdoll.is_limp() || new.settings.ragdoll.active.enabled;
        if needs_limbs && !inherited_pose.is_empty() {
            self.spawn_ragdoll(new, context, &inherited_pose);
        } else if !keeps_limbs {
            self.ragdoll.despawn(context.physics);
            self.ragdoll = RagdollState::default();
        }

        self.add_missing_bodies(new, context);
        if was_placed {
            self.teleport_attachments(new, context);
        }
    }

    /// Adds the active ragdoll and the capsule, if the character should have them and does not.
    pub(super) fn add_missing_bodies(&mut self, character: CharacterRef, context: &mut StepContext) {
        // An active ragdoll waits until the character has finished getting up.
        let is_active = character.settings.ragdoll.active.enabled && character.asset.has_ragdoll();
        if is_active && !self.ragdoll.affects_pose() {
            let transforms = self.limb_transforms(character, character.asset.ragdoll(), &mut context.scratch.pose);
            self.spawn_ragdoll(character, context, &transforms);
        }

        // The capsule comes second, since a ragdoll that carries the character takes its place.
        if let Some(capsule) = character.asset.capsule()
            && self.controller.is_none()
            && !self.ragdoll.carries_character()
        {
            let filter = &mut context.scratch.filter;
            self.fill_query_filter(character.settings, filter);
            self.controller = Some(ControllerState::spawn(
                context.physics,
                capsule,
                filter,
                self.root.current.position,
            ));
            self.ignore_own_bodies(context.physics);
        }
    }

    /// Puts the limbs in the physics world, in place of any that are there.
    pub(super) fn spawn_ragdoll(
        &mut self,
        character: CharacterRef,
        context: &mut StepContext,
        transforms: &[TickPair<RigidTransform>],
    ) {
        let asset = character.asset.ragdoll();
        self.ragdoll.spawn(
            context.physics,
            asset,
            &character.settings.ragdoll,
            transforms,
            context.seconds,
        );

        // The ragdoll and the controller cannot both decide where the character goes.
        if self.ragdoll.carries_character() {
            self.despawn_controller(context.physics);
        }
        self.ignore_own_bodies(context.physics);
    }

    /// Sets a filter to find what the character collides with, apart from its own bodies and those that it holds.
    pub fn fill_query_filter(&self, character: &Character, filter: &mut Filter) {
        // Cloning a mask may allocate, and most characters have the same one.
        if filter.mask != character.controller.mask {
            filter.mask = character.controller.mask.clone();
        }
        filter.lookahead = Lookahead::default();
        filter.except.clear();
        filter.except.extend(self.bodies());
        filter.except.extend(self.attachments.iter().map(|held| held.body));
    }

    pub(super) fn despawn_controller(&mut self, physics: &mut physics::World) {
        if let Some(controller) = self.controller.take() {
            physics.remove(controller.body());
        }
    }

    /// Stops the capsule from colliding with the limbs inside it, and both from colliding with what is held.
    fn ignore_own_bodies(&self, physics: &mut physics::World) {
        if let Some(controller) = &self.controller {
            for limb in self.ragdoll.bodies() {
                physics.set_ignored([controller.body(), limb], true);
            }
        }
        for attachment in self.attachments.iter() {
            self.set_ignored_by_own_bodies(physics, attachment.body, true);
        }
    }
}
