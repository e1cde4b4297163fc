//! Finding the value of a parameter that meets a target, by running the simulation again and again.
//!
//! The method is regula falsi (false position) on a bracket: two tried values whose metrics lie on either side of the
//! target. Until there is a bracket, it scans the parameter's usual range outwards from the present value, then
//! beyond that range, and last halves the gaps beside the best value so far.

use feelwright_params::Param;
use feelwright_runtime::{Goal, Loader, Scene, Settings, Target};

use super::TunableParam;
use super::metrics::{MetricId, inputs_for, measure};
use crate::util::text::capitalised;

// The constants below trade the number of runs against the chance of missing an answer. None is derived.

/// The search gives up after this many runs. Scanning takes up to 17, which leaves over 50 for narrowing.
const MAX_RUNS: usize = 70;

/// The search stops once the metric is within this share of the target's tolerance, which leaves a margin.
const GOOD_ENOUGH: f32 = 0.05;

/// A gap narrower than this share of the usual range is a step in the metric, and is not split further.
const MIN_BRACKET_SHARE: f32 = 2e-5;

/// With no bracket, the gaps beside the best value are halved down to a 200th of the usual range.
const REFINED_GAPS_PER_RANGE: f32 = 200.0;

/// The usual range is scanned in this many steps.
const SCAN_STEPS: u8 = 8;

/// Beyond the usual range, these multiples of its width are tried on either side.
const FAR_DISTANCES: [f32; 4] = [1.0, 4.0, 20.0, 100.0];

/// A target, and the parameter that may change to meet it.
#[derive(Clone)]
pub struct SolveProblem {
    loader: Loader,
    settings: Settings,
    pub target: Target,
    pub metric_id: MetricId,
    pub param: TunableParam,
}

/// The search so far.
#[derive(Clone, Default)]
pub struct Solution {
    /// Every run, in order of the parameter's value.
    pub attempts: Vec<Attempt>,
    pub best: Option<BestAttempt>,
    pub is_finished: bool,
}

/// One run of the simulation.
#[derive(Clone, Copy)]
pub struct Attempt {
    pub value: f32,
    /// `None` if the scene has problems at that value, or what the metric measures never happens.
    pub metric: Option<f32>,
}

/// The run that came nearest to the target.
#[derive(Clone, Copy)]
pub struct BestAttempt {
    pub value: f32,
    pub metric: f32,
}

/// How far a metric is from the target. The fields are compared in order, so breaking a bound is worse than any distance.
#[derive(PartialEq, PartialOrd)]
struct Miss {
    breaks_bound: bool,
    distance: f32,
}

impl PartialEq for SolveProblem {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self.settings.scene(), other.settings.scene()) && self.target == other.target
    }
}

impl SolveProblem {
    pub fn new(loader: Loader, settings: &Settings, target: &Target) -> Result<Self, String> {
        Ok(Self {
            metric_id: MetricId::of(target, settings)?,
            param: TunableParam::new(&settings.scene().without_takes().to_value(), &target.vary)?,
            loader,
            settings: settings.clone(),
            target: target.clone(),
        })
    }

    /// The settings with the parameter at a value. `None` if the scene has problems then.
    pub fn settings_at(&self, value: f32) -> Option<Settings> {
        let authored = self.settings.scene();
        let mut values = authored.without_takes().to_value();
        *values.get_mut(&self.param.path)? = self.param.with_number(value);

        let mut scene = Scene::from_value(&values)?;
        scene.copy_takes_from(authored);
        self.loader.clone().build(&scene).ok()
    }

    pub fn is_solved_by(&self, solution: &Solution) -> bool {
        solution.best.is_some_and(|best| self.target.is_met_by(best.metric))
    }

    /// What came of the search, as a sentence.
    pub fn verdict(&self, solution: &Solution) -> String {
        let metric = self.metric_id.metric;
        let Some(best) = solution.best else {
            return format!(
                "It cannot be reached: at every value that was tried, {}",
                metric.absence()
            );
        };

        let setting = format!("{} = {} {}", self.target.vary, best.value, self.param.unit());
        let outcome = format!("{} gives {}", setting.trim_end(), metric.written(best.metric));
        if self.is_solved_by(solution) {
            return outcome;
        }
        let goal = capitalised(&self.metric_id.goal(&self.target));
        format!("{goal} cannot be reached. The nearest: {outcome}")
    }

    /// Searches for the value. Of several answers, it finds one near the present value.
    ///
    /// It calls `report` after each run, and gives up when `is_wanted` returns false.
    pub fn solve(&self, report: &mut dyn FnMut(&Solution), is_wanted: &dyn Fn() -> bool) -> Solution {
        let mut solution = Solution::default();
        let mut value = self.param.current;

        while solution.attempts.len() < MAX_RUNS && is_wanted() {
            let settings = self.settings_at(value);
            let metric = settings
                .and_then(|settings| measure(&inputs_for(&self.target, &settings), &self.metric_id, is_wanted).ok());
            self.add_attempt(&mut solution, Attempt { value, metric });
            report(&solution);

            match self.next_value(&solution) {
                Some(next) if !self.is_good_enough(&solution) => value = next,
                Some(_) | None => break,
            }
        }

        solution.is_finished = is_wanted();
        solution
    }

    fn add_attempt(&self, solution: &mut Solution, attempt: Attempt) {
        let index = solution
            .attempts
            .partition_point(|earlier| earlier.value < attempt.value);
        solution.attempts.insert(index, attempt);

        if let Some(metric) = attempt.metric
            && solution
                .best
                .is_none_or(|best| self.miss(metric) < self.miss(best.metric))
        {
            solution.best = Some(BestAttempt {
                value: attempt.value,
                metric,
            });
        }
    }

    fn miss(&self, metric: f32) -> Miss {
        let excess = metric - self.target.value;
        let goal = self.target.goal;
        Miss {
            breaks_bound: (goal == Goal::AtMost && excess > 0.0) || (goal == Goal::AtLeast && excess < 0.0),
            distance: excess.abs(),
        }
    }

    fn is_good_enough(&self, solution: &Solution) -> bool {
        let Some(best) = solution.best else { return false };
        let miss = self.miss(best.metric);

        // A bound that the present value already keeps needs no change.
        let is_bound_kept_as_is = self.target.goal != Goal::Exactly && solution.attempts.len() == 1;
        !miss.breaks_bound && (miss.distance <= self.target.tolerance * GOOD_ENOUGH || is_bound_kept_as_is)
    }

    /// The value to try next, if any is left.
    fn next_value(&self, solution: &Solution) -> Option<f32> {
        // Of several brackets, narrow the one nearest to the present value.
        let in_brackets = self.gaps(solution).filter_map(|gap| self.false_position(solution, gap));
        let in_bracket = in_brackets.min_by(|a, b| {
            self.distance_from_current(*a)
                .total_cmp(&self.distance_from_current(*b))
        });
        if in_bracket.is_some() || self.is_solved_by(solution) {
            return in_bracket;
        }

        let scanned = self
            .scan_values()
            .into_iter()
            .find_map(|value| self.untried(solution, value));
        scanned.or_else(|| self.beside_best(solution))
    }

    /// The pairs of neighbouring attempts that are far enough apart to try a value between.
    fn gaps(&self, solution: &Solution) -> impl Iterator<Item = [Attempt; 2]> {
        let min_width = self.usual_width() * MIN_BRACKET_SHARE;
        let neighbours = solution.attempts.windows(2).map(|pair| [pair[0], pair[1]]);
        neighbours.filter(move |[low, high]| high.value - low.value > min_width)
    }

    /// Where the line between two attempts meets the target, if they bracket it: x = a + (b - a) f(a) / (f(a) - f(b)).
    fn false_position(&self, solution: &Solution, [low, high]: [Attempt; 2]) -> Option<f32> {
        let low_error = low.metric? - self.target.value;
        let high_error = high.metric? - self.target.value;
        let is_bracket = low_error * high_error < 0.0;
        if !is_bracket {
            return None;
        }

        // Every third run is kept well off the ends, or a curved metric would be crept up on from one side.
        let share = low_error / (low_error - high_error);
        let share = if solution.attempts.len().is_multiple_of(3) {
            share.clamp(0.3, 0.7)
        } else {
            share.clamp(0.01, 0.99)
        };

        let estimate = low.value + (high.value - low.value) * share;
        self.untried(solution, estimate)
            .or_else(|| self.untried(solution, low.value.midpoint(high.value)))
    }

    /// Values to look for a bracket at: across the usual range, nearest to the present value first, and then beyond it.
    fn scan_values(&self) -> Vec<f32> {
        let usual = self.param.usual_range();
        let width = self.usual_width();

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

    /// The middle of a gap next to the best attempt, in which the metric may have a peak that reaches the target.
    fn beside_best(&self, solution: &Solution) -> Option<f32> {
        let best = solution.best?;
        let is_worth_splitting = |[low, high]: &[Attempt; 2]| {
            let touches_best = low.value == best.value || high.value == best.value;
            let is_wide = high.value - low.value > self.usual_width() / REFINED_GAPS_PER_RANGE;
            touches_best && is_wide && low.metric != high.metric
        };
        let mut gaps = self.gaps(solution).filter(is_worth_splitting);
        gaps.find_map(|[low, high]| self.untried(solution, low.value.midpoint(high.value)))
    }

    /// The nearest value that the parameter can be set to, unless that has been tried.
    fn untried(&self, solution: &Solution, wanted: f32) -> Option<f32> {
        let value = self.param.nearest_legal(wanted);
        solution
            .attempts
            .iter()
            .all(|attempt| attempt.value != value)
            .then_some(value)
    }

    fn usual_width(&self) -> f32 {
        let usual = self.param.usual_range();
        usual.end() - usual.start()
    }

    fn distance_from_current(&self, value: f32) -> f32 {
        (value - self.param.current).abs()
    }
}
