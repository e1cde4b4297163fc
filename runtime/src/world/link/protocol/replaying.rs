//! Doing to the editor's world what a game's journal says was done to the game's.

use crate::replay::{Command, JournalEntry};
use crate::world::World;

impl JournalEntry {
    /// Carries the entry out on a world that is at its tick. Returns false if the world's hash is not the game's, or if
    /// it refuses what the game's took.
    #[must_use]
    pub fn replay(&self, world: &mut World) -> bool {
        match self {
            Self::Hash(hash) => world.hash() == *hash,
            Self::Command(command) => world.command(command).is_ok(),
            Self::Steering(..) => self
                .to_command(world)
                .is_some_and(|command| world.command(&command).is_ok()),
            Self::Values(changes) => {
                let edited = world.authored().changed(changes);
                if let Ok(edited) = &edited {
                    world.apply(edited);
                }
                edited.is_ok()
            }
        }
    }

    /// The command that stands for the entry in a take, given a world that has not replayed it yet.
    pub fn to_command(&self, world: &World) -> Option<Command> {
        match self {
            Self::Hash(_) => None,
            Self::Command(command) => Some(command.clone()),
            Self::Steering(handle, steering) => Some(steering.to_command(world.character_of(*handle)?.name.to_owned())),
            Self::Values(changes) => {
                let authored = world.authored();
                let edited = authored.changed(changes).ok()?;
                let is_camera_edit = edited.as_camera_edit_of(authored).is_some();
                (!is_camera_edit).then(|| authored.reload_to(&edited).into())
            }
        }
    }
}
