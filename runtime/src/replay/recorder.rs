//! Writing a take, and the live link's journal, while a world runs.

use super::command::Command;
#[cfg(feature = "link")]
use super::journal::{Journal, JournalEntry, MAX_JOURNAL_ENTRIES};
use super::take::{Take, TimedCommand};

/// Records a world's commands and hashes. The default one is switched off, and ignores all that it is told.
#[derive(Debug, Default)]
pub(crate) struct Recorder {
    take: Option<Take>,
    #[cfg(feature = "link")]
    pub journal: Option<Journal>,
}

impl Recorder {
    /// A recorder that adds to an empty take.
    pub fn recording(take: Take) -> Self {
        Self {
            take: Some(take),
            #[cfg(feature = "link")]
            journal: None,
        }
    }

    pub fn take(&self) -> Option<&Take> {
        self.take.as_ref()
    }

    /// How many commands have been recorded. A snapshot keeps this, to rewind to.
    pub fn command_count(&self) -> usize {
        self.take.as_ref().map_or(0, |take| take.commands.len())
    }

    /// Records a command. Making one allocates, so it is only asked for when there is a take or a journal.
    pub fn record_command(&mut self, tick: u64, make_command: impl FnOnce() -> Command) {
        #[cfg(feature = "link")]
        if self.journal.is_some() {
            let command = make_command();
            self.add_to_take(tick, || command.clone());
            self.add_to_journal(tick, || JournalEntry::Command(command));
            return;
        }
        self.add_to_take(tick, make_command);
    }

    #[cfg(feature = "link")]
    pub fn add_to_journal(&mut self, tick: u64, make_entry: impl FnOnce() -> JournalEntry) {
        self.journal
            .take_if(|journal| journal.entries.len() >= MAX_JOURNAL_ENTRIES);
        if let Some(journal) = &mut self.journal {
            journal.entries.push((tick, make_entry()));
        }
    }

    pub fn add_to_take(&mut self, tick: u64, make_command: impl FnOnce() -> Command) {
        if let Some(take) = &mut self.take {
            take.commands.push(TimedCommand::new(tick as u32, make_command()));
        }
    }

    /// Extends the take to a tick that the world has just reached. Hashing is slow, so it is only asked for when due.
    pub fn record_tick(&mut self, tick: u64, hash_world: impl Fn() -> u64) {
        #[cfg(feature = "link")]
        if self.journal.as_ref().is_some_and(|journal| journal.has_hashes) {
            self.add_to_journal(tick, || JournalEntry::Hash(hash_world()));
        }

        let Some(take) = &mut self.take else { return };
        take.end = tick as u32;
        if take.has_hash_at(tick) {
            take.hashes.push(format!("{:016x}", hash_world()));
        }
    }

    /// Forgets all that was recorded after a snapshot, given the snapshot's tick and its count of commands.
    pub fn rewind(&mut self, tick: u64, command_count: usize) {
        // The snapshot may be of another run, so a journal cannot go on.
        #[cfg(feature = "link")]
        self.journal.take();

        let Some(take) = &mut self.take else { return };
        take.end = tick as u32;
        take.commands.truncate(command_count);

        // The first hash is that of tick 0.
        let hash_count = (take.end / take.hash_every) as usize + 1;
        take.hashes.truncate(hash_count);
    }
}
