//! Writing a world's plain state as a save game.

use feelwright_physics as physics;

use crate::build::{Origin, Overrides};
use crate::character::{Attachment, SavedMotion};
use crate::replay::commands::Raise;
use crate::replay::{SaveGame, SavedAttachment, SavedBody, SavedCharacter, SavedOverride};
use crate::world::World;
use crate::world::characters::CharacterEntry;

impl World {
    /// The world's plain state, which opens in every later release and in an edited scene. A world that is loaded from
    /// it goes on much as this one does, but not bit for bit. For that, see [`Snapshot::to_bytes`].
    ///
    /// [`Snapshot::to_bytes`]: crate::Snapshot::to_bytes
    pub fn save(&self) -> SaveGame {
        let state = &self.state;
        let narrow = |ticks: u64| u32::try_from(ticks).unwrap_or(u32::MAX);

        // After a load that went forward in time, the platforms' clock is ahead of the count of ticks.
        let tick = state.ticks.total().max(state.ticks.simulated());
        SaveGame {
            release: env!("CARGO_PKG_VERSION").to_owned(),
            tick_rate: self.settings.scene().tick_rate,
            tick: narrow(tick),
            held_ticks: narrow(tick - state.ticks.simulated()),
            hit_stop: state.hit_stop.remaining_ticks() as f32 * self.settings.tick_seconds(),
            viewer: state.viewer,
            overrides: save_overrides(&self.source.overrides),
            removed_bodies: self.removed_scene_bodies(),
            bodies: self.save_bodies(),
            removed_characters: self.removed_scene_characters(),
            characters: state
                .characters
                .iter()
                .map(|entry| self.save_character(entry))
                .collect(),
            mechanics: state.mechanics.save(),
            raised: self.save_raised_events(),
        }
    }

    /// The scene's bodies that are not in the world. A spawned one may have taken the name of one.
    fn removed_scene_bodies(&self) -> Vec<String> {
        let is_removed = |name: &&str| {
            let entry = self.state.bodies.entries().named(name);
            entry.is_none_or(|entry| entry.item.base.origin == Origin::Spawned)
        };
        let names = self.settings.bodies().names();
        names.filter(is_removed).map(str::to_owned).collect()
    }

    fn removed_scene_characters(&self) -> Vec<String> {
        let mut removed = Vec::new();
        for (name, asset) in self.settings.characters() {
            let entry = self.state.characters.named(name);
            if !asset.settings().waits && entry.is_none_or(|entry| entry.item.is_spawned) {
                removed.push(name.to_owned());
            }
        }
        removed
    }

    fn save_bodies(&self) -> Vec<SavedBody> {
        // A world that never steps shows how each body starts.
        let mut starts = physics::World::new(physics::Solver::default());

        let mut saved = Vec::new();
        for entry in self.state.bodies.entries().iter() {
            let body = &entry.item;
            let start = starts.add(&body.base.blueprint);
            let Some((status, start)) = self.physics.body(entry.handle).zip(starts.body(start)) else {
                continue;
            };

            // A body that nothing has touched is left out, so that it follows later edits of the level.
            let motion = SavedMotion::of(&status);
            let is_spawned = body.base.origin == Origin::Spawned;
            if is_spawned || !body.overrides.is_empty() || motion != SavedMotion::of(&start) {
                saved.push(SavedBody {
                    name: entry.name.to_string(),
                    spawned: is_spawned.then(|| Box::new(body.base.blueprint.body().clone())),
                    overrides: save_overrides(&body.overrides),
                    motion,
                });
            }
        }
        saved
    }

    fn save_character(&self, entry: &CharacterEntry) -> SavedCharacter {
        let member = &entry.item;
        let save_attachment = |attachment: &Attachment| {
            Some(SavedAttachment {
                body: self.state.bodies.name_of(attachment.body)?.to_owned(),
                bone: attachment.bone.to_string(),
                offset: attachment.offset.position.into(),
                rotation: attachment.offset.rotation.into(),
            })
        };

        SavedCharacter {
            name: entry.name.to_string(),
            like: if member.is_spawned { &member.like } else { "" }.to_owned(),
            overrides: save_overrides(&member.overrides),
            activity: member.state.save(member.asset.with_settings(), &self.physics),
            attachments: member.state.attachments().iter().filter_map(save_attachment).collect(),
        }
    }

    fn save_raised_events(&self) -> Vec<Raise> {
        let mut saved = Vec::new();
        for raised in self.state.pending_events.raised() {
            // A character that has been removed since cannot raise it again.
            let source = self.state.characters.named(&raised.character);
            saved.push(Raise {
                event: raised.name.clone(),
                character: source.map(|source| source.name.to_string()).unwrap_or_default(),
                position: Some(raised.position.map(|metres| metres.clamp(-1e6, 1e6))),
                strength: raised.strength,
            });
        }
        saved
    }
}

fn save_overrides(overrides: &Overrides) -> Vec<SavedOverride> {
    let saved = overrides.as_slice().iter().map(|each| SavedOverride {
        path: each.path.to_string(),
        value: each.value.clone(),
    });
    saved.collect()
}
