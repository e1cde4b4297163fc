//! Checkpoints, and respawning the characters that fall below the scene's kill height.

use feelwright_physics as physics;

use super::Characters;
use super::member::Member;
use super::system::{CharacterSystem, change_entry};
use crate::character::MoveKind;

impl CharacterSystem<'_> {
    /// Gives a new place to respawn at to each character whose capsule has entered a checkpoint in this tick.
    pub fn reach_checkpoints(&mut self) {
        for index in 0..self.context.physics.events().len() {
            let physics::Event::SensorEnter(contact) = self.context.physics.events()[index] else {
                continue;
            };
            let [sensor, visitor] = contact.bodies;
            let is_checkpoint = self
                .context
                .physics
                .authored(sensor)
                .is_some_and(|(body, _)| body.checkpoint);
            let owner = self.characters.owners.get(&visitor).filter(|_| is_checkpoint);
            let Some(entry) = owner.and_then(|&owner| self.characters.members.get_mut(owner)) else {
                continue;
            };

            let Member { asset, state, .. } = &mut entry.item;
            let is_capsule = state
                .controller()
                .is_some_and(|controller| controller.body() == visitor);
            if is_capsule && state.reach_checkpoint(asset.with_settings(), sensor, &mut self.context) {
                let speed = state.locomotion().velocity.length();
                self.events.push_move_event(&entry.name, MoveKind::Checkpoint, speed);
            }
        }
    }

    /// Respawns each character that is below the kill height. Returns whether there was any.
    pub fn respawn_fallen(&mut self) -> bool {
        let Some(kill_height) = self.settings.scene().kill_height else {
            return false;
        };

        let Characters { members, owners, .. } = self.characters;
        let mut has_respawned = false;
        for entry in members.iter_mut() {
            let Member { asset, state, .. } = &entry.item;
            if !state.has_fallen_below(asset.with_settings(), kill_height) {
                continue;
            }

            let speed = state.locomotion().velocity.length();
            self.events.push_move_event(&entry.name, MoveKind::Respawn, speed);
            change_entry(
                entry,
                owners,
                self.removed_bodies,
                &mut self.context,
                |member, context| {
                    member.state.respawn(member.asset.with_settings(), context);
                },
            );
            has_respawned = true;
        }
        has_respawned
    }
}
