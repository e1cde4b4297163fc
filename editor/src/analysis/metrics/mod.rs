//! Metrics: numbers that say how a run feels, and the targets that hold them to a value.
//!
//! Every occurrence between a take's marks is logged. A plain path means the first, unless its metric says otherwise,
//! and a suffix such as `.worst` covers them all.

mod attacks;
mod body;
mod camera;
mod character;
mod feet;
mod flight;
mod jumps;
mod ledges;
mod lost_presses;
mod measurements;
mod meter;
mod metric;
mod metric_id;
mod move_metric;
mod moves;
mod occurrence;
mod phrase;
mod reading;
mod summary;
mod target;

pub use attacks::AttackMetric;
pub use body::bounce_speed;
pub use feet::RateFix;
pub use measurements::Measurements;
pub use meter::Meter;
pub use metric::Metric;
pub use metric_id::{MetricId, unknown_mechanic_of};
pub use move_metric::MoveMetric;
pub use occurrence::Occurrence;
use occurrence::Outcome;
pub use phrase::parse_target_phrase;
pub use reading::{Figure, Reading};
pub use summary::Summary;
pub use target::{
    Measured, at_tick_rate, check_target, inputs_for, measure, measure_at_rate, measure_at_rate_in_detail, tick_rates,
};
