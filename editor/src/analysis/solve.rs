//! Finding the value of a parameter that meets a target, by running the simulation again and again.

use feelwright_params::Param;
use feelwright_runtime::{Goal, Loader, Scene, Settings, Target};

use super::TunableParam;
use super::metrics::{MetricId, inputs_for, measure};

use crate::util::text::capitalised;

const MOST_TRIES: usize = 70;

#[derive(Clone)]
pub struct SolveProblem {
    loader: Loader,
    settings: Settings,
    pub target: Target,
    pub metric_id: MetricId,
    pub param: TunableParam,
}

impl PartialEq for SolveProblem {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self.settings.scene(), other.settings.scene()) && self.target == other.target
    }
}

#[derive(Clone, Default)]
pub struct Solution {
    /// Each value that was tried, in order of size, with the metric that it gave.
    pub tries: Vec<(f32, Option<f32>)>,
    /// The nearest so far.
    pub best: Option<(f32, f32)>,
    pub is_finished: bool,
}

impl SolveProblem {
    pub fn new(loader: Loader, settings: &Settings, target: &Target) -> Result<Self, String> {
        let (metric_id, param) = (
            MetricId::of(target, settings)?,
            TunableParam::new(&settings.scene().to_value(), &target.vary)?,
        );
        Ok(Self {
            loader,
            settings: settings.clone(),
            target: target.clone(),
            metric_id,
            param,
        })
    }

    /// `None` if the scene has problems with its knob at that value.
    pub fn settings_at(&self, value: f32) -> Option<Settings> {
        let mut scene = self.settings.scene().to_value();
        *scene.get_mut(&self.param.path)? = self.param.set_to(value);
        self.loader.clone().build(&Scene::from_value(&scene)?).ok()
    }

    pub fn is_solved_by(&self, solution: &Solution) -> bool {
        solution.best.is_some_and(|(_, metric)| self.target.is_met_by(metric))
    }

    /// What came of it, as a sentence.
    pub fn verdict(&self, solution: &Solution) -> String {
        let Some((value, metric)) = solution.best else {
            return format!(
                "It cannot be reached: at every value that was tried, {}",
                self.metric_id.metric.absence()
            );
        };
        let setting = format!("{} = {value} {}", self.target.vary, self.param.unit());
        let outcome = format!("{} gives {}", setting.trim_end(), self.metric_id.metric.written(metric));
        if self.is_solved_by(solution) {
            outcome
        } else {
            format!(
                "{} cannot be reached. The nearest: {outcome}",
                capitalised(&self.metric_id.goal(&self.target))
            )
        }
    }

    /// How far a metric is from what is wanted. Being on the wrong side of a bound is worse than any distance.
    fn miss(&self, metric: f32) -> (bool, f32) {
        let off = metric - self.target.value;
        (
            self.target.goal == Goal::AtMost && off > 0.0 || self.target.goal == Goal::AtLeast && off < 0.0,
            off.abs(),
        )
    }

    /// Calls `tried` after each run, and gives up when it is no longer `wanted`. Of several answers, it finds one near
    /// the present value.
    pub fn solve(&self, tried: &mut dyn FnMut(&Solution), wanted: &dyn Fn() -> bool) -> Solution {
        let (mut solution, mut next) = (Solution::default(), Some(self.param.now));
        while let Some(value) = next.filter(|_| solution.tries.len() < MOST_TRIES && wanted()) {
            let metric = self
                .settings_at(value)
                .and_then(|it| measure(&inputs_for(&self.target, &it), &self.metric_id, wanted));
            solution
                .tries
                .insert(solution.tries.partition_point(|(own, _)| *own < value), (value, metric));
            if let Some(metric) =
                metric.filter(|it| solution.best.is_none_or(|(_, best)| self.miss(*it) < self.miss(best)))
            {
                solution.best = Some((value, metric));
            }
            tried(&solution);
            let is_bound = self.target.goal != Goal::Exactly;
            let is_good = |(is_wrong, off): (bool, f32)| {
                !is_wrong && (off <= self.target.tolerance * 0.05 || is_bound && solution.tries.len() == 1)
            };
            next = self
                .next(&solution)
                .filter(|_| !solution.best.is_some_and(|(_, it)| is_good(self.miss(it))));
        }
        Solution {
            is_finished: wanted(),
            ..solution
        }
    }

    /// Between two tries on either side of the target; or else further afield; or else around the best.
    fn next(&self, solution: &Solution) -> Option<f32> {
        let (Solution { tries, best, .. }, now, usual) = (solution, self.param.now, self.param.usual());
        let span = usual.end() - usual.start();
        let untried =
            |wanted: f32| Some(self.param.nearest(wanted)).filter(|it| tries.iter().all(|(own, _)| own != it));
        let gaps = || {
            tries
                .windows(2)
                .map(|it| (it[0], it[1]))
                .filter(|(low, high)| high.0 - low.0 > span * 2e-5)
        };
        let crossing = |((low, below), (high, above)): ((f32, Option<f32>), (f32, Option<f32>))| {
            let [below, above] = [below? - self.target.value, above? - self.target.value];
            // Kept off the ends, or a curved metric would be crept up on from one side.
            let share = (below / (below - above)).clamp(
                if tries.len() % 3 == 0 { 0.3 } else { 0.01 },
                if tries.len() % 3 == 0 { 0.7 } else { 0.99 },
            );
            (below * above < 0.0)
                .then(|| untried(low + (high - low) * share).or_else(|| untried(low.midpoint(high))))?
        };
        let crossings = gaps()
            .filter_map(crossing)
            .min_by(|one, other| (one - now).abs().total_cmp(&(other - now).abs()));
        if crossings.is_some() || self.is_solved_by(solution) {
            return crossings;
        }
        let mut near: Vec<_> = (0..=8_u8)
            .map(|step| usual.start() + span * f32::from(step) / 8.0)
            .collect();
        near.sort_by(|one, other| (one - now).abs().total_cmp(&(other - now).abs()));
        let far = [1.0, 4.0, 20.0, 100.0]
            .into_iter()
            .flat_map(|times| [usual.end() + span * times, usual.start() - span * times]);
        let beside_best = gaps().filter(|(low, high)| {
            best.is_some_and(|(best, _)| [low.0, high.0].contains(&best))
                && high.0 - low.0 > span / 200.0
                && low.1 != high.1
        });
        let around = beside_best.filter_map(|(low, high)| untried(low.0.midpoint(high.0)));
        near.into_iter().chain(far).filter_map(untried).chain(around).next()
    }
}
