//! Experiments on the real simulation, for plots, metrics and targets. The editor runs them as background jobs.

mod appearance;
mod bounce;
pub mod comparison;
mod leniency;
mod material_pair;
pub mod metrics;
mod pinning;
mod reach;
mod slope;
mod solve;
mod solver_trials;
mod solver_verdict;
pub mod table;
mod take_analysis;
mod throw_arc;
mod tunable_param;

pub use bounce::{Bounces, DROP_HEIGHT, measure_bounces};
pub use leniency::{PressTiming, PressTimings, window_ticks};
pub use material_pair::{Engine, MaterialPair};
pub use pinning::{FittedTake, Miss, PinFitting, first_miss};
pub use reach::{Reach, ReachPath};
pub use slope::{Slopes, measure_slopes};
pub use solve::{Solution, SolveProblem, Suggestion, SuggestionQuery, USUAL_TICK_RATES};
pub use solver_trials::{SUBSTEPS, TRIAL_COUNT, Trial, TrialScene, is_among_trials, run_one_trial, run_trials};
pub use solver_verdict::Verdict;
pub use take_analysis::{TakeAnalyses, TakeAnalysis};
pub use throw_arc::{ArcEnd, ThrowArc, ThrowInputs};
pub use tunable_param::TunableParam;
