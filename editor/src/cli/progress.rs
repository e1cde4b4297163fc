//! Saying how far a long simulation or import has got.

use std::cell::Cell;
use std::ops::ControlFlow;
use std::path::Path;
use std::time::{Duration, Instant};

use super::messages;
use crate::io::paths;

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

/// Says how far a long import has got. It never cancels: an interrupt does that, since nothing is written until the end.
pub fn import_monitor() -> impl Fn(&Path, f32) -> ControlFlow<()> {
    share_monitor("importing")
}

/// The same for any work on a file. `doing` names the work, as "importing" does.
pub fn share_monitor(doing: &'static str) -> impl Fn(&Path, f32) -> ControlFlow<()> {
    let last_report = Cell::new(Instant::now());
    move |file, share| {
        if last_report.get().elapsed() >= REPORT_INTERVAL {
            last_report.set(Instant::now());
            messages::say(format_args!(
                "{doing} {}: {:.0}%",
                paths::file_name(file),
                share * 100.0
            ));
        }
        ControlFlow::Continue(())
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
