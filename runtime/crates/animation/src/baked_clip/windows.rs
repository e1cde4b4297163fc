//! A clip's windows and footfalls, and which of them a range of cycles passes.

use std::ops::Range;

use super::BakedClip;
use crate::{ClipValue, Foot};

/// Cycles that differ by less than this count as equal. Ticks that add up to a window's start miss it by rounding, and
/// must not open it for a sliver of the tick before.
const TOLERANCE: f64 = 1e-6;

/// A step passes the windows of at most this many loops.
const MAX_LOOPS: f64 = 4.0;

/// A window, cut to the clip's trim.
#[derive(Debug)]
pub(crate) struct BakedWindow {
    pub name: String,
    /// The part of a cycle for which it is open, within 0 to 1.
    pub(super) fractions: Range<f64>,
    pub values: Vec<ClipValue>,
}

/// The part of a range of cycles that is inside one window.
pub(crate) struct Overlap {
    /// An index into the clip's windows.
    pub window: u32,
    pub cycles: Range<f64>,
    /// The cycles at which this opening of the window ends.
    pub window_end: f64,
    pub opens: bool,
    pub closes: bool,
}

impl BakedWindow {
    /// Whether the window is open for what is played next, once the clip has played so many cycles.
    pub fn is_open_at(&self, cycles: f64, looped: bool) -> bool {
        self.fractions.contains(&fraction_of(cycles + TOLERANCE, looped))
    }

    /// Whether the window has opened and has not closed, once the clip has played so many cycles.
    pub fn is_under_way_at(&self, cycles: f64, looped: bool) -> bool {
        self.is_open_at(cycles, looped)
            && fraction_of(cycles + TOLERANCE, looped) > self.fractions.start + 2.0 * TOLERANCE
    }

    /// How many more cycles it is until the window next opens, if it ever does.
    pub fn cycles_until_open(&self, cycles: f64, looped: bool) -> Option<f64> {
        let wait = self.fractions.start - fraction_of(cycles + TOLERANCE, looped);
        if wait >= 0.0 {
            Some(wait)
        } else {
            looped.then_some(wait + 1.0)
        }
    }
}

fn fraction_of(cycles: f64, looped: bool) -> f64 {
    if looped { cycles.fract() } else { cycles }
}

impl BakedClip {
    pub(crate) fn windows(&self) -> &[BakedWindow] {
        &self.windows
    }

    pub(crate) fn has_footfalls(&self) -> bool {
        !self.footfalls.is_empty()
    }

    pub(crate) fn has_markers(&self) -> bool {
        !self.windows.is_empty() || self.has_footfalls()
    }

    /// Calls `visit` for each opening of a window that a range of cycles overlaps, or stands still in.
    pub(crate) fn visit_windows_in(&self, played: &Range<f64>, looped: bool, mut visit: impl FnMut(Overlap)) {
        let first_loop = if looped { played.start.floor() } else { 0.0 };
        let last_loop = if looped {
            played.end.floor().min(first_loop + MAX_LOOPS)
        } else {
            0.0
        };

        for whole_loops in first_loop as u64..=last_loop as u64 {
            for (index, window) in (0..).zip(&self.windows) {
                let start = whole_loops as f64 + window.fractions.start;
                let end = whole_loops as f64 + window.fractions.end;
                let cycles = played.start.max(start)..played.end.min(end);

                let stands_inside = played.is_empty() && window.is_under_way_at(played.start, looped);
                if cycles.end - cycles.start > TOLERANCE || stands_inside {
                    visit(Overlap {
                        window: index,
                        cycles,
                        window_end: end,
                        opens: played.start <= start + TOLERANCE,
                        closes: played.end >= end - TOLERANCE,
                    });
                }
            }
        }
    }

    /// The feet that land in a range of cycles.
    pub(crate) fn footfalls_in(&self, played: &Range<f64>, looped: bool) -> impl Iterator<Item = Foot> {
        let Range { start, end } = *played;
        let feet = [Foot::Left, Foot::Right].into_iter().cycle();
        self.footfalls.iter().zip(feet).filter_map(move |(&cycles, foot)| {
            // The last footfall may be counted in the next loop.
            let fraction = if cycles > 1.0 { cycles - 1.0 } else { cycles };
            let is_passed = if looped {
                (end - fraction).ceil() > (start - fraction).ceil()
            } else {
                (start..end).contains(&fraction)
            };
            is_passed.then_some(foot)
        })
    }
}
