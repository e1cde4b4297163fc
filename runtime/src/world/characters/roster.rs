//! Which characters are in a world: adding and removing them, by command or by an edit of the settings.

use std::collections::HashMap;
use std::sync::Arc;

use super::member::{CharacterEntry, Member};
use super::system::CharacterSystem;
use crate::build::{Overrides, Settings};
use crate::character::{Character, CharacterAsset, CharacterHandle, CharacterState, RootTransform};
use crate::replay::commands::SpawnCharacter;
use crate::world::command_error::{CommandError, CommandErrorKind};
use crate::world::event::Event;

/// The most characters that commands can bring a world up to.
const MAX_CHARACTERS: usize = 100_000;

impl CharacterSystem<'_> {
    /// Adds a copy of one of the scene's characters.
    pub fn spawn(&mut self, command: &SpawnCharacter) -> Result<(), CommandError> {
        let SpawnCharacter { name, like, .. } = command;
        let settings = self.settings;
        let asset = settings
            .character_asset(like)
            .ok_or_else(|| CommandError::unknown_name("character", like, settings.scene().characters.names()))?;

        if name.is_empty() {
            return Err(CommandError::invalid_value("a new character needs a name"));
        }
        if self.characters.named(name).is_some() {
            return Err(CommandError::name_taken(name));
        }
        if self.characters.members.len() >= MAX_CHARACTERS {
            let message = format!("a world can have at most {MAX_CHARACTERS} characters");
            return Err(CommandError::new(CommandErrorKind::LimitReached, message));
        }

        let member = self.new_member(like, asset, RootTransform::new(command.position, command.facing));
        let handle = self.add(
            name,
            Member {
                is_spawned: true,
                ..member
            },
        );
        self.report_added(handle);
        self.start_modifiers_of(handle);
        Ok(())
    }

    /// Takes a character out of the world. The bodies that it holds must be let go of first.
    pub fn remove(&mut self, handle: CharacterHandle) {
        if let Some(entry) = self.characters.members.remove(handle) {
            self.despawn(entry);
        }
    }

    /// Gives one character new overrides, and the asset that is built under them, if any of them fit.
    pub fn set_overrides(&mut self, handle: CharacterHandle, overrides: Overrides, asset: Option<CharacterAsset>) {
        self.change(handle, |member, context| {
            let asset = asset.map_or_else(|| Arc::clone(&member.base), Arc::new);
            member
                .state
                .apply_settings(member.asset.with_settings(), asset.with_settings(), None, context);
            member.overrides = overrides;
            member.asset = asset;
        });
        self.start_modifiers_of(handle);
    }

    /// Brings the characters in line with the settings. Each that is still wanted carries on, with its overrides.
    pub fn apply_settings(&mut self, old: Option<&Settings>) {
        let new = self.settings;
        let mut previous = std::mem::take(&mut self.characters.members);
        let old_names = old.map(|old| old_names_of_renamed(old, new)).unwrap_or_default();

        // The scene's own characters come first. One that a command removed stays away.
        for (name, asset) in new.characters().filter(|(_, asset)| !asset.settings().waits) {
            let old_name = old_names.get(name).copied().unwrap_or(name);
            let survivor = previous.named(old_name).filter(|entry| !entry.item.is_spawned);
            let is_name_taken = previous.named(name).is_some_and(|entry| entry.item.is_spawned);
            let old_asset = old.and_then(|old| old.character_asset(old_name));

            if is_name_taken {
                continue;
            } else if let Some(entry) = survivor
                .map(|entry| entry.handle)
                .and_then(|handle| previous.remove(handle))
            {
                self.carry_over(name.into(), name.into(), entry);
            } else if old_asset.is_none_or(|old_asset| old_asset.settings().waits) {
                let member = self.new_member(name, asset, RootTransform::authored(asset.settings()));
                let handle = self.add(name, member);
                if old.is_some() {
                    self.report_added(handle);
                }
            }
        }

        // Copies follow their templates. What else is left has been deleted from the scene, or now waits.
        let new_names: HashMap<&str, &str> = old_names.iter().map(|(new, old)| (*old, *new)).collect();
        for entry in previous.into_entries() {
            if entry.item.is_spawned {
                let renamed = new_names.get(&*entry.item.like);
                let like = renamed.map_or_else(|| Arc::clone(&entry.item.like), |name| Arc::from(*name));
                self.carry_over(Arc::clone(&entry.name), like, entry);
            } else {
                self.despawn(entry);
            }
        }
        self.start_modifiers();
    }

    /// Registers a character again, under the scene's present settings. One whose template has gone stays as it was.
    fn carry_over(&mut self, name: Arc<str>, like: Arc<str>, entry: CharacterEntry) {
        let settings = self.settings;
        let base = settings.character_asset(&like);
        let edited_base = base.filter(|base| !Arc::ptr_eq(base, &entry.item.base));
        let member = Member { like, ..entry.item };
        self.characters.members.push(name, entry.handle, member);

        let Some(base) = edited_base else { return };
        self.change(entry.handle, |member, context| {
            let overridden = member
                .overrides
                .build_what_fits(|overrides| settings.overridden_character(base, overrides));
            let asset = overridden.map_or_else(|| Arc::clone(base), Arc::new);

            // A copy was placed by its command, so moving the template does not move it.
            let new_place = new_place(member.asset.settings(), asset.settings()).filter(|_| !member.is_spawned);
            member
                .state
                .apply_settings(member.asset.with_settings(), asset.with_settings(), new_place, context);
            member.base = Arc::clone(base);
            member.asset = asset;
        });
    }

    fn new_member(&mut self, like: &str, asset: &Arc<CharacterAsset>, root: RootTransform) -> Member {
        Member {
            like: like.into(),
            is_spawned: false,
            base: Arc::clone(asset),
            overrides: Overrides::default(),
            asset: Arc::clone(asset),
            state: CharacterState::new(asset.with_settings(), root, &mut self.context),
        }
    }

    fn add(&mut self, name: &str, member: Member) -> CharacterHandle {
        let handle = CharacterHandle(self.characters.handle_count);
        self.characters.handle_count += 1;
        self.characters
            .owners
            .extend(member.state.bodies().map(|body| (body, handle)));
        self.characters.members.push(name.into(), handle, member);
        handle
    }

    fn report_added(&mut self, handle: CharacterHandle) {
        if let Some(entry) = self.characters.get(handle) {
            self.pending_events.push(Event::CharacterAdded(entry.change()));
        }
    }

    fn despawn(&mut self, entry: CharacterEntry) {
        self.pending_events.push(Event::CharacterRemoved(entry.change()));
        for body in entry.item.state.bodies() {
            self.characters.owners.remove(&body);
            self.removed_bodies.remember(body, &entry.name, &entry.item.like);
        }
        entry.item.state.despawn(self.context.physics);
    }
}

/// Where an edit puts a character, if it changes where the character starts.
fn new_place(old: &Character, new: &Character) -> Option<RootTransform> {
    (old.position != new.position || old.facing != new.facing).then(|| RootTransform::authored(new))
}

/// The old name of each character that an edit has only renamed, by its new name. Such a character has the same
/// settings and the same position in the scene's list, and neither of its names is in the other scene.
fn old_names_of_renamed<'a>(old: &'a Settings, new: &'a Settings) -> HashMap<&'a str, &'a str> {
    let [old, new] = [old, new].map(|settings| &settings.scene().characters);
    let mut old_names = HashMap::new();
    for ((old_name, before), (new_name, after)) in old.iter().zip(new.iter()) {
        if new.get(old_name).is_none() && old.get(new_name).is_none() && before == after {
            old_names.insert(new_name, old_name);
        }
    }
    old_names
}
