//! Saying how far a long simulation has got.

use std::cell::Cell;
use std::time::{Duration, Instant};

/// Work that is over sooner than this says nothing. Longer work reports at this interval.
const REPORT_INTERVAL: Duration = Duration::from_secs(2);

/// Counts the ticks of a run.
pub struct TickProgress {
    total_ticks: u32,
    ticks_done: Cell<u32>,
    last_report: Cell<Instant>,
}

impl TickProgress {
    pub fn new(total_ticks: u32, start: Instant) -> Self {
        Self {
            total_ticks,
            ticks_done: Cell::new(0),
            last_report: Cell::new(start),
        }
    }

    /// Call this on arriving at each tick, from tick 0. Returns a report if one is due.
    pub fn arrive(&self, now: Instant) -> Option<String> {
        let tick = self.ticks_done.get();
        self.ticks_done.set(tick + 1);
        if now - self.last_report.get() < REPORT_INTERVAL {
            return None;
        }

        self.last_report.set(now);
        Some(format!("tick {tick} of {}", self.total_ticks))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_run_reports_at_intervals() {
        let start = Instant::now();
        let progress = TickProgress::new(5, start);

        let reports: Vec<_> = (0..=5)
            .filter_map(|tick| progress.arrive(start + REPORT_INTERVAL / 2 * tick))
            .collect();

        assert_eq!(reports, ["tick 2 of 5", "tick 4 of 5"]);
    }
}
