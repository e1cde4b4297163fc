//! A clip's windows and footfalls, and which of them a range of cycles passes.

use std::ops::Range;

use super::{BakedClip, swapped_if};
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
    /// The cycles at which this opening of the window ends, in the direction of play.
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
    if looped { cycles - cycles.floor() } else { cycles }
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
        let lowest = played.start.min(played.end).max(played.start - MAX_LOOPS);
        let highest = played.start.max(played.end).min(played.start.floor() + MAX_LOOPS);
        let loops = if looped {
            lowest.floor() as i64..=highest.floor() as i64
        } else {
            0..=0
        };

        // Playing backwards is playing forwards with every number of cycles negated.
        let sign = if played.end < played.start { -1.0 } else { 1.0 };
        let from = sign * played.start;
        let to = sign * played.end;

        for whole_loops in loops {
            for (index, window) in (0..).zip(&self.windows) {
                let [one, other] =
                    [window.fractions.start, window.fractions.end].map(|end| sign * (whole_loops as f64 + end));
                let start = one.min(other);
                let end = one.max(other);
                let inside = from.max(start)..to.min(end);

                let stands_inside = from == to && window.is_under_way_at(played.start, looped);
                if inside.end - inside.start > TOLERANCE || stands_inside {
                    visit(Overlap {
                        window: index,
                        cycles: sign * inside.start..sign * inside.end,
                        window_end: sign * end,
                        opens: from <= start + TOLERANCE,
                        closes: to >= end - TOLERANCE,
                    });
                }
            }
        }
    }

    /// The feet that land in a range of cycles. If that runs backwards, a foot lands where the other one's marker is.
    pub(crate) fn footfalls_in(&self, played: &Range<f64>, looped: bool) -> impl Iterator<Item = Foot> {
        let start = played.start.min(played.end);
        let end = played.start.max(played.end);
        let is_backwards = played.end < played.start;
        let feet = [Foot::Left, Foot::Right].into_iter().cycle();
        self.footfalls.iter().zip(feet).filter_map(move |(&cycles, foot)| {
            // The last footfall may be counted in the next loop.
            let fraction = if cycles > 1.0 { cycles - 1.0 } else { cycles };
            let is_passed = if looped {
                (end - fraction).ceil() > (start - fraction).ceil()
            } else {
                (start..end).contains(&fraction)
            };
            is_passed.then_some(swapped_if(is_backwards, foot))
        })
    }
}
