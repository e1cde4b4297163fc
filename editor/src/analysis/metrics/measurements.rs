//! All that was measured in a run: the value at each metric's path, or else why there is none.

use super::occurrence::OccurrenceLog;
use super::{Metric, MetricId, Occurrence, RateFix, Reading, Summary};

#[derive(Default)]
pub struct Measurements {
    /// The value at each plain path that has one.
    pub readings: Vec<Reading>,
    /// The changes of play rate that would stop feet from sliding.
    pub rate_fixes: Vec<RateFix>,
    /// Each list is in order of tick.
    pub(super) log: OccurrenceLog,
}

impl Measurements {
    pub fn reading(&self, metric_id: &MetricId) -> Option<&Reading> {
        self.readings.iter().find(|reading| reading.metric_id == *metric_id)
    }

    /// A metric's occurrences, whatever the suffix of its path.
    pub fn occurrences(&self, metric_id: &MetricId) -> &[Occurrence] {
        self.log.of(&metric_id.with_summary(None))
    }

    /// The metrics whose event happened, whether or not it could be measured.
    pub fn attempted(&self) -> impl Iterator<Item = &MetricId> {
        self.log.lists.keys()
    }

    /// The value at a path, or why it has none, as the end of a sentence about its subject.
    pub fn value(&self, metric_id: &MetricId) -> Result<f32, String> {
        let values = || self.occurrences(metric_id).iter().filter_map(Occurrence::value);
        let value = match metric_id.summary {
            None => self.reading(metric_id).map(|reading| reading.value),
            Some(Summary::Count) => Some(values().count() as f32),
            Some(Summary::Mean) => values()
                .reduce(|sum, value| sum + value)
                .map(|sum| sum / values().count() as f32),
            Some(Summary::Worst | Summary::Least | Summary::Most) => {
                self.deciding(metric_id).and_then(Occurrence::value)
            }
        };
        value.ok_or_else(|| self.absence(metric_id))
    }

    /// The one occurrence that gives a path its value, or that leaves it with none.
    pub fn deciding(&self, metric_id: &MetricId) -> Option<&Occurrence> {
        let all = self.occurrences(metric_id);
        let failed = || all.iter().find(|occurrence| occurrence.has_failed());
        let measured = || all.iter().filter_map(|each| Some((each.value()?, each)));

        // Of several that are equal, the earliest decides.
        let extreme = |end: Summary| {
            let sign = if end == Summary::Least { 1.0 } else { -1.0 };
            let (_, extreme) = measured().min_by(|(one, _), (other, _)| (sign * one).total_cmp(&(sign * other)))?;
            Some(extreme)
        };

        if measured().next().is_none() {
            return failed().or(all.first());
        }
        match metric_id.summary {
            None => {
                let tick = self.reading(metric_id)?.tick;
                measured().map(|(_, each)| each).find(|each| each.tick == tick)
            }
            Some(Summary::Worst) => failed().or_else(|| extreme(metric_id.metric.worst_end()?)),
            Some(end @ (Summary::Least | Summary::Most)) => extreme(end),
            Some(Summary::Mean | Summary::Count) => None,
        }
    }

    fn absence(&self, metric_id: &MetricId) -> String {
        if let Some(reason) = self.deciding(metric_id).and_then(Occurrence::reason) {
            return reason.to_owned();
        }

        // A press that did nothing is the likeliest reason why a state or a move never came.
        let absence = metric_id.metric.absence();
        let needs_press = matches!(
            metric_id.metric,
            Metric::TicksTo | Metric::Attack(_) | Metric::JumpHeight | Metric::AirTime | Metric::JumpDistance
        );
        let lost = self.log.of(&MetricId::new(Metric::LostPresses, &metric_id.subject));
        match lost.first().filter(|_| needs_press) {
            Some(press) => format!("{absence}, and its press at tick {} is lost", press.tick),
            None => absence.to_owned(),
        }
    }

    /// Where a path's value comes from, to follow it in a message: ", at tick 120". It is empty if that says nothing.
    pub(super) fn provenance(&self, metric_id: &MetricId) -> String {
        /// A message names no more lost presses than this.
        const MAX_NAMED: usize = 6;

        if metric_id.metric == Metric::LostPresses {
            let lost = self.occurrences(metric_id);
            let describe = |press: &Occurrence| {
                let note = press.note.as_deref().unwrap_or_default();
                format!("at tick {} ({note})", press.tick)
            };
            let mut named: Vec<_> = lost.iter().take(MAX_NAMED).map(describe).collect();
            if lost.len() > MAX_NAMED {
                named.push(format!("and {} more", lost.len() - MAX_NAMED));
            }
            return named.iter().flat_map(|press| [", ", press]).collect();
        }

        match self.deciding(metric_id).filter(|_| metric_id.summary.is_some()) {
            Some(occurrence) => format!(", at tick {}", occurrence.tick),
            None => String::new(),
        }
    }
}
