//! Metrics: numbers that say how a run feels, and the targets that hold them to a value.
//!
//! Each is measured on the first such event between a take's marks, unless it says otherwise.

mod attacks;
mod body;
mod camera;
mod character;
mod feet;
mod meter;
mod metric;
mod metric_id;
mod move_metric;
mod moves;
mod phrase;
mod reading;
mod target;

pub use attacks::AttackMetric;
pub use feet::RateFix;
pub use meter::Meter;
pub use metric::Metric;
pub use metric_id::{MetricId, unknown_mechanic_of};
pub use move_metric::MoveMetric;
pub use phrase::parse_target_phrase;
pub use reading::{Figure, Reading};
pub use target::{MissedTarget, at_tick_rate, check_target, inputs_for, measure, measure_at_rate, tick_rates};
