//! A measured value of a metric.

use glam::Vec3;

use super::{Metric, MetricId};

#[derive(Clone, Debug)]
pub struct Reading {
    pub metric_id: MetricId,
    pub value: f32,
    /// The tick at which what was measured began.
    pub tick: u64,
    /// What the viewport draws for it.
    pub figures: Vec<Figure>,
}

/// A dimension line in the world: a value, and the two points that it lies between. The points may be the same.
#[derive(Clone, Copy, Debug)]
pub struct Figure {
    pub value: f32,
    pub ends: [Vec3; 2],
}

impl Reading {
    /// A reading with one figure.
    pub(in crate::analysis) fn new(metric: Metric, subject: &str, value: f32, tick: u64, ends: [Vec3; 2]) -> Self {
        Self {
            metric_id: MetricId::new(metric, subject),
            value,
            tick,
            figures: vec![Figure { value, ends }],
        }
    }
}
