//! Unsaved work that outlives a crash.

mod format;
mod writer;

pub use writer::{OrphanedWork, RecoveryWriter};
