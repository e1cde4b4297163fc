//! Experiments on the real simulation, for plots, metrics and targets. The editor runs them off the interface's thread.

mod bounce;
mod material_pair;
pub mod metrics;
mod slope;
mod solve;
mod solver_trials;
mod take_analysis;
mod tunable_param;

pub use bounce::{Bounces, DROP, bounces};
pub use material_pair::{Engine, MaterialPair};
pub use slope::{Slopes, slopes};
pub use solve::{Solution, SolveProblem};
pub use solver_trials::{ITERATIONS, SUBSTEPS, Trial, Trials, trials};
pub use take_analysis::{TakeAnalyses, TakeAnalysis};
pub use tunable_param::TunableParam;
