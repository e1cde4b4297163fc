//! Every time that a metric's event happened in a run, including the times at which it could not be measured.

use std::collections::BTreeMap;

use glam::Vec3;

use super::{Figure, MetricId, Reading};

/// One jump, stop, attack, bounce or press.
#[derive(Clone, Debug)]
pub struct Occurrence {
    /// The tick at which it began.
    pub tick: u64,
    pub outcome: Outcome,
    /// A few words that go with the value, or stand in for it: "short by 1.20 m".
    pub note: Option<String>,
    /// What the viewport draws for it.
    pub figures: Vec<Figure>,
}

/// Each reason is the end of a sentence about the metric's subject.
#[derive(Clone, Debug)]
pub enum Outcome {
    Measured(f32),
    /// It went wrong, as a jump that falls for ever does. That is worse than any value.
    Failed(String),
    /// It turned into something else, as a jump that a dash cuts does, and says nothing about the metric.
    Skipped(String),
}

impl Occurrence {
    /// A value with one figure.
    pub(super) fn measured(value: f32, tick: u64, ends: [Vec3; 2]) -> Self {
        Self {
            figures: vec![Figure { value, ends }],
            ..Self::new(tick, Outcome::Measured(value))
        }
    }

    /// An occurrence with nothing to draw.
    pub(super) fn new(tick: u64, outcome: Outcome) -> Self {
        Self {
            tick,
            outcome,
            note: None,
            figures: Vec::new(),
        }
    }

    pub(super) fn with_note(self, note: String) -> Self {
        Self {
            note: Some(note),
            ..self
        }
    }

    pub fn value(&self) -> Option<f32> {
        match self.outcome {
            Outcome::Measured(value) => Some(value),
            Outcome::Failed(_) | Outcome::Skipped(_) => None,
        }
    }

    /// Why it has no value, if it has none.
    pub fn reason(&self) -> Option<&str> {
        match &self.outcome {
            Outcome::Measured(_) => None,
            Outcome::Failed(reason) | Outcome::Skipped(reason) => Some(reason),
        }
    }

    pub fn has_failed(&self) -> bool {
        matches!(self.outcome, Outcome::Failed(_))
    }

    /// The reading of a metric that this occurrence decides.
    pub(super) fn reading(&self, metric_id: &MetricId) -> Option<Reading> {
        Some(Reading {
            metric_id: metric_id.clone(),
            value: self.value()?,
            tick: self.tick,
            figures: self.figures.clone(),
        })
    }
}

/// The occurrences of each metric, under its plain path, in the order in which they ended.
#[derive(Default)]
pub(super) struct OccurrenceLog {
    pub lists: BTreeMap<MetricId, Vec<Occurrence>>,
}

impl OccurrenceLog {
    pub fn add(&mut self, metric_id: MetricId, occurrence: Occurrence) {
        self.lists.entry(metric_id).or_default().push(occurrence);
    }

    pub fn skip(&mut self, metric_id: MetricId, tick: u64, reason: String) {
        self.add(metric_id, Occurrence::new(tick, Outcome::Skipped(reason)));
    }

    pub fn of(&self, metric_id: &MetricId) -> &[Occurrence] {
        self.lists.get(metric_id).map_or(&[], Vec::as_slice)
    }
}

/// Why something that was under way is not measured.
#[derive(Clone, Copy)]
pub(super) enum Interruption {
    /// Something happened at a tick, such as "a dash".
    By(&'static str, u64),
    EndOfRun,
}

impl Interruption {
    /// The reason in words, for something that began at a tick: "its jump at tick 120 is cut by a dash at tick 130".
    pub fn reason(self, noun: &str, start_tick: u64) -> String {
        match self {
            Self::By(cause, tick) => format!("its {noun} at tick {start_tick} is cut by {cause} at tick {tick}"),
            Self::EndOfRun => format!("its {noun} at tick {start_tick} is still under way at the end"),
        }
    }
}
