//! Which entity stands for which name in the world.

use bevy::ecs::entity::EntityHashMap;
use bevy::platform::collections::HashMap;
use bevy::prelude::*;

/// Who spawned an entity.
#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub enum Owner {
    Game,
    Plugin,
}

/// The entities of one kind. Names are kept, and not handles, because a loaded save game has new handles.
#[derive(Debug, Default)]
pub struct Roster {
    by_name: HashMap<String, (Entity, Owner)>,
    by_entity: EntityHashMap<String>,
    /// The number in the last name that was made up.
    last_number: u64,
}

impl Roster {
    pub fn entity(&self, name: &str) -> Option<Entity> {
        self.by_name.get(name).map(|(entity, _)| *entity)
    }

    pub fn insert(&mut self, name: &str, entity: Entity, owner: Owner) {
        self.by_name.insert(name.to_owned(), (entity, owner));
        self.by_entity.insert(entity, name.to_owned());
    }

    /// Gives a name to an entity of the game's. One that the plugin had made for it is despawned.
    pub fn claim(&mut self, commands: &mut Commands, name: &str, entity: Entity) -> Result<(), String> {
        match self.by_name.get(name).copied() {
            Some((other, Owner::Game)) => return Err(format!("{other} stands for `{name}` already")),
            Some((other, Owner::Plugin)) => {
                self.by_entity.remove(&other);
                commands.entity(other).try_despawn();
            }
            None => {}
        }
        self.insert(name, entity, Owner::Game);
        Ok(())
    }

    /// Takes an entity out, and returns the name that it had.
    pub fn remove(&mut self, entity: Entity) -> Option<String> {
        let name = self.by_entity.remove(&entity)?;
        self.by_name.remove(&name);
        Some(name)
    }

    /// Takes out the entities of some names. They are in order, so that the same run despawns them in the same order.
    pub fn remove_where(&mut self, is_gone: impl Fn(&str) -> bool) -> Vec<(Entity, Owner)> {
        let gone = self.by_name.extract_if(|name, _| is_gone(name));
        let mut removed: Vec<_> = gone.map(|(_, entry)| entry).collect();
        removed.sort_by_key(|(entity, _)| *entity);
        for (entity, _) in &removed {
            self.by_entity.remove(entity);
        }
        removed
    }

    /// A name of the form `stem 3` that is not taken.
    pub fn new_name(&mut self, stem: &str, is_taken: impl Fn(&str) -> bool) -> String {
        loop {
            self.last_number += 1;
            let name = format!("{stem} {}", self.last_number);
            if !is_taken(&name) && !self.by_name.contains_key(&name) {
                return name;
            }
        }
    }
}
