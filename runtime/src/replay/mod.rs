//! Commands, the takes that store them, the recorder that writes a take, and save games.
//!
//! A take holds what was done to a world and never the world's state. The simulation is deterministic, so giving the
//! same commands at the same ticks repeats the run. `world/playback.rs` does that.

mod command;
pub mod commands;
#[cfg(feature = "link")]
mod journal;
mod leniency;
mod pin;
mod recorder;
mod save_game;
mod steering;
mod take;
mod tracks;

pub use command::Command;
#[cfg(feature = "link")]
pub(crate) use journal::{Journal, MAX_JOURNAL_ENTRIES};
#[cfg(feature = "link")]
pub use journal::{JournalEntry, ValueChange};
pub use leniency::{Leniency, Outcome, Platform, Victim};
pub use pin::{Anchor, Pin, Place, StateEntry, WindowOpening};
pub(crate) use recorder::Recorder;
pub use save_game::SaveGame;
pub(crate) use save_game::{SavedAttachment, SavedBody, SavedCharacter, SavedMechanic, SavedOverride};
pub(crate) use steering::Steering;
pub use take::{Bookmark, Take, TimedCommand};
