//! Finding values of parameters that meet targets, by running the simulation again and again.
//!
//! One parameter is solved for one target by `line_search`, and anything more by `joint_search`. Both measure each
//! target at every tick rate that the scene has chosen, and aim a little inside a limit.

mod aim;
mod joint_search;
mod leaning;
mod line_search;
mod suggestions;

use aim::Aim;
use feelwright_params::{Param, ParamPath, Value};
use feelwright_runtime::{Loader, Scene, Settings, Target};
pub use leaning::USUAL_TICK_RATES;
pub use suggestions::{Suggestion, SuggestionQuery};

use super::TunableParam;
use super::metrics::{measure_at_rate, tick_rates};
use crate::util::text::capitalised;

/// More parameters than this would take too many runs to solve together.
const MAX_PARAMS: usize = 8;

/// Some targets, and the parameters that may change to meet them.
#[derive(Clone)]
pub struct SolveProblem {
    loader: Loader,
    settings: Settings,
    pub aims: Vec<Aim>,
    pub params: Vec<TunableParam>,
    tick_rates: Vec<u32>,
    /// Whether sentences name a parameter as the inspector does, and not by its path.
    pub uses_words: bool,
}

/// The search so far.
#[derive(Clone, Default)]
pub struct Solution {
    pub candidate_count: usize,
    /// The candidate that came nearest to the targets.
    pub best: Option<Candidate>,
    /// What the best values need in order to meet the targets, in sentences. It is worked out last.
    pub leans_on: Vec<String>,
    pub is_finished: bool,
}

/// A value for each parameter, and what was measured with those.
#[derive(Clone)]
pub struct Candidate {
    pub values: Vec<f32>,
    /// For each target, its metric at each tick rate, or why it has none.
    pub readings: Vec<Result<Vec<f32>, String>>,
}

/// How far a candidate is from its targets. The fields are compared in order.
#[derive(Clone, Copy, Default, PartialEq, PartialOrd)]
struct Miss {
    unmeasured: usize,
    missed: bool,
    /// The sum of the squares of how far each metric is from its aim, on the wrong side.
    shortfall: f32,
    /// The same on the right side, where values have changed more than they need to.
    excess: f32,
}

/// Tries candidates for a method of search, and keeps the best.
struct Search<'a> {
    problem: &'a SolveProblem,
    solution: Solution,
    max_candidates: usize,
    report: &'a mut dyn FnMut(&Solution),
    is_wanted: &'a dyn Fn() -> bool,
}

impl PartialEq for SolveProblem {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self.settings.scene(), other.settings.scene()) && self.aims == other.aims
    }
}

impl SolveProblem {
    /// The paths are those of the parameters to vary. Each keeps within the bounds that the scene's tuning gives it.
    pub fn new(loader: Loader, settings: &Settings, targets: &[Target], paths: &[&str]) -> Result<Self, String> {
        let scene = settings.scene();
        let aims: Vec<_> = targets
            .iter()
            .map(|target| Aim::new(target, settings))
            .collect::<Result<_, _>>()?;
        if aims.is_empty() {
            return Err("there is no target to solve for".to_owned());
        }

        let values = scene.without_takes().to_value();
        let mut params: Vec<TunableParam> = Vec::new();
        for path in paths.iter().filter(|path| !path.is_empty()) {
            if params.iter().all(|param| param.text != *path) {
                params.push(TunableParam::new(&values, path)?.within(scene.tuning.vary.get(path))?);
            }
        }
        if params.is_empty() {
            return Err("no parameter is chosen to vary".to_owned());
        }
        if params.len() > MAX_PARAMS {
            return Err(format!(
                "at most {MAX_PARAMS} parameters can be varied together, and not {}",
                params.len()
            ));
        }

        Ok(Self {
            loader,
            settings: settings.clone(),
            aims,
            params,
            tick_rates: tick_rates(scene),
            uses_words: false,
        })
    }

    /// Each parameter's field with its whole value, under some values of the parameters.
    pub fn fields_at(&self, values: &[f32]) -> Vec<(ParamPath, Value)> {
        TunableParam::fields_with(self.params.iter().zip(values.iter().copied()))
    }

    /// The settings with the parameters at some values, or why the scene cannot run then.
    pub fn settings_at(&self, values: &[f32]) -> Result<Settings, String> {
        with_fields(&self.loader, &self.settings, self.fields_at(values))
    }

    pub fn is_solved_by(&self, solution: &Solution) -> bool {
        solution.best.as_ref().is_some_and(|best| self.is_met_by(best))
    }

    fn is_met_by(&self, candidate: &Candidate) -> bool {
        let miss = self.miss(candidate);
        miss.unmeasured == 0 && !miss.missed
    }

    /// Searches for the values. Of several answers, it finds one near the present values.
    ///
    /// It calls `report` after each candidate, and gives up when `is_wanted` returns false.
    pub fn solve(&self, report: &mut dyn FnMut(&Solution), is_wanted: &dyn Fn() -> bool) -> Solution {
        let mut search = Search {
            problem: self,
            solution: Solution::default(),
            max_candidates: line_search::MAX_CANDIDATES,
            report,
            is_wanted,
        };
        if self.aims.len() == 1 && self.params.len() == 1 {
            line_search::run(&mut search);
        } else {
            search.max_candidates = joint_search::CANDIDATES_PER_PARAM * (self.params.len() + 1);
            joint_search::run(&mut search);
        }

        let mut solution = search.solution;
        if let Some(best) = solution.best.as_ref().filter(|best| self.is_met_by(best)) {
            solution.leans_on = leaning::describe(self, best, is_wanted);
        }
        solution.is_finished = is_wanted();
        solution
    }

    /// What came of the search, as a sentence.
    pub fn verdict(&self, solution: &Solution) -> String {
        let Some(best) = &solution.best else {
            return "Nothing was tried".to_owned();
        };
        if let Some(Err(absence)) = best.readings.iter().find(|reading| reading.is_err()) {
            return format!("It cannot be reached: no value that was tried can be measured. At the first, {absence}");
        }
        if self.is_met_by(best) {
            return self.describe(best);
        }

        // A search for several targets follows slopes, so it cannot tell that no answer exists.
        let failure = match &self.aims[..] {
            [aim] => format!("{} cannot be reached", capitalised(&aim.metric_id.goal(&aim.target))),
            _ => format!(
                "None of {} tries meets these targets together",
                solution.candidate_count
            ),
        };
        format!("{failure}. The nearest: {}", self.describe(best))
    }

    /// A candidate's values and what they give, such as "materials.rubber.restitution = 0.8 gives 1.20 m".
    pub fn describe(&self, candidate: &Candidate) -> String {
        let settings = self.params.iter().zip(&candidate.values);
        let settings: Vec<_> = settings
            .map(|(param, value)| format!("{} = {}", self.name_of(param), param.written(*value)))
            .collect();

        let mut outcomes = Vec::new();
        for (aim, reading) in self.aims.iter().zip(&candidate.readings) {
            let figures = reading
                .as_ref()
                .map_or("nothing".to_owned(), |values| aim.written(values, &self.tick_rates));
            outcomes.push(if self.aims.len() == 1 {
                figures
            } else {
                format!("{} {figures}", aim.metric_id.label().to_lowercase())
            });
        }
        let verb = if settings.len() == 1 { "gives" } else { "give" };
        format!("{} {verb} {}", settings.join(" and "), outcomes.join("; "))
    }

    fn name_of<'a>(&self, param: &'a TunableParam) -> &'a str {
        if self.uses_words { &param.words } else { &param.text }
    }

    fn measure(&self, values: &[f32], is_wanted: &dyn Fn() -> bool) -> Candidate {
        let settings = self.settings_at(values);
        let at_every_rate = |aim: &Aim| {
            let settings = settings.as_ref().map_err(String::clone)?;
            let at_rate = |rate: &u32| measure_at_rate(&aim.target, &aim.metric_id, settings, *rate, is_wanted);
            self.tick_rates.iter().map(at_rate).collect()
        };
        Candidate {
            values: values.to_vec(),
            readings: self.aims.iter().map(at_every_rate).collect(),
        }
    }

    fn miss(&self, candidate: &Candidate) -> Miss {
        let mut miss = Miss::default();
        for (aim, reading) in self.aims.iter().zip(&candidate.readings) {
            let Ok(values) = reading else {
                miss.unmeasured += 1;
                continue;
            };
            miss.missed |= !values.iter().all(|value| aim.target.is_met_by(*value));
            let error = aim.error(values);
            let squared = (error / aim.scale()).powi(2);
            if aim.falls_short(error) {
                miss.shortfall += squared;
            } else {
                miss.excess += squared;
            }
        }
        miss
    }
}

impl Search<'_> {
    /// Measures the targets under some values. It is `None` once the search must end.
    fn try_values(&mut self, values: &[f32]) -> Option<Candidate> {
        if self.solution.candidate_count >= self.max_candidates {
            return None;
        }
        let problem = self.problem;
        let candidate = problem.measure(values, self.is_wanted);
        if !(self.is_wanted)() {
            return None;
        }

        self.solution.candidate_count += 1;
        let best = &mut self.solution.best;
        if best
            .as_ref()
            .is_none_or(|best| problem.miss(&candidate) < problem.miss(best))
        {
            *best = Some(candidate.clone());
        }
        (self.report)(&self.solution);
        Some(candidate)
    }
}

/// Some settings with other values in some fields, or why the scene cannot run then.
fn with_fields(loader: &Loader, settings: &Settings, fields: Vec<(ParamPath, Value)>) -> Result<Settings, String> {
    let authored = settings.scene();
    let mut values = authored.without_takes().to_value();
    for (path, value) in fields {
        *values
            .get_mut(&path)
            .ok_or_else(|| format!("there is nothing at `{path}`"))? = value;
    }

    let mut scene = Scene::from_value(&values).ok_or("a value is of the wrong kind")?;
    scene.copy_takes_from(authored);
    loader.clone().build(&scene).map_err(|findings| {
        let cause = findings.first().map(ToString::to_string).unwrap_or_default();
        format!("the scene cannot run: {cause}")
    })
}
