//! Commands, the takes that store them, and the recorder that writes a take.
//!
//! A take holds what was done to a world and never the world's state. The simulation is deterministic, so giving the
//! same commands at the same ticks repeats the run. `world/playback.rs` does that.

mod command;
pub mod commands;
mod recorder;
mod take;

pub use command::Command;
pub(crate) use recorder::Recorder;
pub use take::{Take, TimedCommand};
