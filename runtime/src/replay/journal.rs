//! A running list of what is done to a world, for the live link.
//!
//! Unlike a take, a journal can begin at any tick, since the link keeps a snapshot to go with it.

use feelwright_math::Persist;

use super::command::Command;
use super::steering::Steering;
use crate::character::CharacterHandle;

/// A journal that nobody empties is given up at this length, so that it cannot fill the memory.
pub(crate) const MAX_JOURNAL_ENTRIES: usize = 1 << 20;

/// A new value for one parameter of a scene.
#[derive(Clone, Debug, PartialEq, Persist)]
pub struct ValueChange {
    /// The names that lead to the parameter.
    pub path: Vec<String>,
    /// The value, as it would be written in a file.
    pub text: String,
}

/// One line of a journal.
#[derive(Clone, Debug, PartialEq, Persist)]
pub enum JournalEntry {
    /// The world's hash on arriving at the tick.
    Hash(u64),
    /// A command that the world carried out.
    Command(Command),
    /// A switch to edited settings.
    Values(Vec<ValueChange>),
    /// A command of those that a game gives to each character in every tick. By handle, it has no name to copy.
    Steering(CharacterHandle, Steering),
}

#[derive(Debug)]
pub(crate) struct Journal {
    /// Tells this journal from any that the same link has begun before.
    pub serial: u32,
    /// The entries with their ticks, in order.
    pub entries: Vec<(u64, JournalEntry)>,
    /// Whether to note the hash of every tick, which is slow.
    pub has_hashes: bool,
}
