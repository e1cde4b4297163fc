//! Experiments on the real simulation, for plots, metrics and targets. The editor runs them off the interface's thread.

mod bounce;
mod job;
mod knob;
pub mod metrics;
mod pair;
mod slope;
mod solve;
mod survey;
mod tradeoff;

pub use bounce::{Bounces, DROP, bounces};
pub use job::{Job, Progress, beside};
pub use knob::Knob;
pub use pair::{Engine, Pair};
pub use slope::{Slopes, slopes};
pub use solve::{Puzzle, Solution};
pub use survey::{Survey, Surveys};
pub use tradeoff::{ITERATIONS, SUBSTEPS, Trial, Trials, trials};
