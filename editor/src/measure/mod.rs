//! Experiments that the plots run on the real simulation, off the interface's thread.

mod bounce;
mod job;
mod pair;
mod slope;
mod tradeoff;

pub use bounce::{Bounces, DROP, bounces};
pub use job::{Job, Progress};
pub use pair::Pair;
pub use slope::{Slopes, slopes};
pub use tradeoff::{ITERATIONS, SUBSTEPS, Trial, Trials, trials};
