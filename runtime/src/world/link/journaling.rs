//! What the live link notes of a world, and reads of it.

use crate::build::{PlayedValues, Settings};
use crate::replay::{Journal, JournalEntry};
use crate::world::{Snapshot, World};

impl World {
    /// The settings that the world was given last, without its overrides.
    pub(super) fn authored(&self) -> &Settings {
        &self.source.authored
    }

    pub(super) fn journal(&self) -> Option<&Journal> {
        self.recorder.journal.as_ref()
    }

    pub(super) fn journal_mut(&mut self) -> Option<&mut Journal> {
        self.recorder.journal.as_mut()
    }

    pub(super) fn set_journal(&mut self, journal: Journal) {
        self.recorder.journal = Some(journal);
    }

    /// Notes a switch to edited settings that is about to be made.
    pub(in crate::world) fn journal_edit(&mut self, edited: &Settings) {
        let authored = &self.source.authored;
        self.recorder.add_to_journal(self.state.ticks.total(), || {
            let [before, after] = [authored, edited].map(|settings| PlayedValues::of(settings.scene()));
            JournalEntry::Values(before.changes_to(&after))
        });
    }
}

impl Snapshot {
    pub(super) fn hash(&self) -> u64 {
        self.state.hash_with(&self.physics)
    }

    pub(super) fn authored(&self) -> &Settings {
        &self.source.authored
    }
}
