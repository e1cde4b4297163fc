//! Solving for one parameter and one target.
//!
//! The method is regula falsi (false position) on a bracket: two tried values whose metrics lie on either side of the
//! aim. Until there is a bracket, it scans the parameter's usual range outwards from the present value, then
//! beyond that range, and last halves the gaps beside the best value so far.

use super::{Aim, Search};
use crate::analysis::TunableParam;

// The constants below trade the number of runs against the chance of missing an answer. None is derived.

/// The search gives up after this many values. Scanning takes up to 17, which leaves over 50 for narrowing.
pub(super) const MAX_CANDIDATES: usize = 70;

/// A gap narrower than this share of the usual range is a step in the metric, and is not split further.
const MIN_BRACKET_SHARE: f32 = 2e-5;

/// With no bracket, the gaps beside the best value are halved down to a 200th of the usual range.
const REFINED_GAPS_PER_RANGE: f32 = 200.0;

/// The usual range is scanned in this many steps.
const SCAN_STEPS: u8 = 8;

/// Beyond the usual range, these multiples of its width are tried on either side.
const FAR_DISTANCES: [f32; 4] = [1.0, 4.0, 20.0, 100.0];

/// One value that has been tried.
#[derive(Clone, Copy)]
struct Sample {
    value: f32,
    /// How far the metric is above the aim. It is `None` if the metric has no value there.
    error: Option<f32>,
}

struct LineSearch<'a> {
    param: &'a TunableParam,
    aim: &'a Aim,
    /// In order of their values.
    samples: Vec<Sample>,
}

pub(super) fn run(search: &mut Search) {
    let problem = search.problem;
    let mut line = LineSearch {
        param: &problem.params[0],
        aim: &problem.aims[0],
        samples: Vec::new(),
    };

    let mut value = line.param.start();
    while let Some(candidate) = search.try_values(&[value]) {
        let error = candidate.readings[0].as_ref().ok().map(|values| line.aim.error(values));
        let index = line.samples.partition_point(|earlier| earlier.value < value);
        line.samples.insert(index, Sample { value, error });
        if error.is_some_and(|error| line.is_good_enough(error)) {
            return;
        }

        let best = search.solution.best.as_ref().map_or(value, |best| best.values[0]);
        let Some(next) = line.next_value(best) else { return };
        value = next;
    }
}

impl LineSearch<'_> {
    fn is_good_enough(&self, error: f32) -> bool {
        // A limit that the present value keeps with its margin needs no change.
        !self.aim.falls_short(error) && (error.abs() <= self.aim.slack || self.samples.len() == 1)
    }

    /// The value to try next, if any is left.
    fn next_value(&self, best: f32) -> Option<f32> {
        // Of several brackets, narrow the one nearest to the present value.
        let in_brackets = self.gaps().filter_map(|gap| self.false_position(gap));
        let in_bracket = in_brackets.min_by(|a, b| {
            self.distance_from_current(*a)
                .total_cmp(&self.distance_from_current(*b))
        });
        let mut errors = self.samples.iter().filter_map(|sample| sample.error);
        if in_bracket.is_some() || errors.any(|error| !self.aim.falls_short(error)) {
            return in_bracket;
        }

        let scanned = self.scan_values().into_iter().find_map(|value| self.untried(value));
        scanned.or_else(|| self.beside(best))
    }

    /// The pairs of neighbouring samples that are far enough apart to try a value between.
    fn gaps(&self) -> impl Iterator<Item = [Sample; 2]> {
        let min_width = self.param.usual_width() * MIN_BRACKET_SHARE;
        let neighbours = self.samples.windows(2).map(|pair| [pair[0], pair[1]]);
        neighbours.filter(move |[low, high]| high.value - low.value > min_width)
    }

    /// Where the line between two samples meets the aim, if they bracket it: x = a + (b - a) f(a) / (f(a) - f(b)).
    fn false_position(&self, [low, high]: [Sample; 2]) -> Option<f32> {
        let low_error = low.error?;
        let high_error = high.error?;
        let is_bracket = low_error * high_error < 0.0;
        if !is_bracket {
            return None;
        }

        // Every third run is kept well off the ends, or a curved metric would be crept up on from one side.
        let share = low_error / (low_error - high_error);
        let share = if self.samples.len().is_multiple_of(3) {
            share.clamp(0.3, 0.7)
        } else {
            share.clamp(0.01, 0.99)
        };
        let estimate = low.value + (high.value - low.value) * share;
        self.untried(estimate)
            .or_else(|| self.untried(low.value.midpoint(high.value)))
    }

    /// Values to look for a bracket at: across the usual range, nearest to the present value first, and then beyond it.
    fn scan_values(&self) -> Vec<f32> {
        let usual = self.param.usual_range();
        let width = self.param.usual_width();
        let at_step = |step: u8| usual.start() + width * f32::from(step) / f32::from(SCAN_STEPS);
        let mut values: Vec<_> = (0..=SCAN_STEPS).map(at_step).collect();
        values.sort_by(|a, b| {
            self.distance_from_current(*a)
                .total_cmp(&self.distance_from_current(*b))
        });

        for widths in FAR_DISTANCES {
            values.extend([usual.end() + width * widths, usual.start() - width * widths]);
        }
        values
    }

    /// The middle of a gap next to the best value, in which the metric may have a peak that reaches the aim.
    fn beside(&self, best: f32) -> Option<f32> {
        let is_worth_splitting = |[low, high]: &[Sample; 2]| {
            let touches_best = low.value == best || high.value == best;
            let is_wide = high.value - low.value > self.param.usual_width() / REFINED_GAPS_PER_RANGE;
            touches_best && is_wide && low.error != high.error
        };
        let mut gaps = self.gaps().filter(is_worth_splitting);
        gaps.find_map(|[low, high]| self.untried(low.value.midpoint(high.value)))
    }

    /// The nearest value that the parameter can be set to, unless that has been tried.
    fn untried(&self, wanted: f32) -> Option<f32> {
        let value = self.param.nearest_legal(wanted);
        self.samples.iter().all(|sample| sample.value != value).then_some(value)
    }

    fn distance_from_current(&self, value: f32) -> f32 {
        (value - self.param.current).abs()
    }
}
