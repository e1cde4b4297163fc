//! Writing a take while a world runs.

use super::command::Command;
use super::take::{Take, TimedCommand};

/// Records a world's commands and hashes. The default one is switched off, and ignores all that it is told.
#[derive(Debug, Default)]
pub(crate) struct Recorder {
    take: Option<Take>,
}

impl Recorder {
    /// A recorder that adds to an empty take.
    pub fn recording(take: Take) -> Self {
        Self { take: Some(take) }
    }

    pub fn take(&self) -> Option<&Take> {
        self.take.as_ref()
    }

    /// How many commands have been recorded. A snapshot keeps this, to rewind to.
    pub fn command_count(&self) -> usize {
        self.take.as_ref().map_or(0, |take| take.commands.len())
    }

    /// Adds a command to the take. Making one allocates, so it is only asked for when there is a take.
    pub fn record_command(&mut self, tick: u64, make_command: impl FnOnce() -> Command) {
        if let Some(take) = &mut self.take {
            take.commands.push(TimedCommand::new(tick as u32, make_command()));
        }
    }

    /// Extends the take to a tick that the world has just reached. Hashing is slow, so it is only asked for when due.
    pub fn record_tick(&mut self, tick: u64, hash_world: impl FnOnce() -> u64) {
        let Some(take) = &mut self.take else { return };
        take.end = tick as u32;
        if take.has_hash_at(tick) {
            take.hashes.push(format!("{:016x}", hash_world()));
        }
    }

    /// Forgets all that was recorded after a snapshot, given the snapshot's tick and its count of commands.
    pub fn rewind(&mut self, tick: u64, command_count: usize) {
        let Some(take) = &mut self.take else { return };
        take.end = tick as u32;
        take.commands.truncate(command_count);

        // The first hash is that of tick 0.
        let hash_count = (take.end / take.hash_every) as usize + 1;
        take.hashes.truncate(hash_count);
    }
}
