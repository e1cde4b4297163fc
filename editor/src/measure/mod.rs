//! Experiments that the plots run on the real simulation, off the interface's thread.

mod bounce;
mod job;

pub use bounce::{Bounces, DROP, Pair, bounces};
pub use job::Job;
