//! Finding the parameters that matter most to a metric, by nudging them and measuring it again.
//!
//! A subject has hundreds of parameters, and few matter. So whole groups are nudged at once, and only a group that
//! changes the metric is halved and looked into.

use feelwright_params::{Param, ParamPath};
use feelwright_runtime::{Loader, Settings, Target};

use super::with_fields;
use crate::analysis::TunableParam;
use crate::analysis::metrics::{MetricId, inputs_for, measure};

/// Each parameter is moved by this share of its usual range.
const NUDGE_SHARE: f32 = 0.1;

/// If none of them matters then, as when the metric is a count, each is moved by this share. Such moves would undo one
/// another in a group, so they are made one at a time.
const WIDE_NUDGE_SHARE: f32 = 0.5;

const MAX_RUNS: usize = 200;
const MAX_SUGGESTIONS: usize = 6;

/// A change of the metric that is below this share of the largest is not worth suggesting.
const MIN_EFFECT_SHARE: f32 = 0.02;

/// A target whose parameters are asked for.
#[derive(Clone)]
pub struct SuggestionQuery {
    loader: Loader,
    settings: Settings,
    pub target: Target,
    pub metric_id: MetricId,
}

/// What a nudge of one parameter does to the metric.
#[derive(Clone)]
pub struct Suggestion {
    pub param: TunableParam,
    nudged: f32,
    /// The metric as it is, if it has a value.
    before: Option<f32>,
    after: f32,
}

impl PartialEq for SuggestionQuery {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self.settings.scene(), other.settings.scene()) && self.target == other.target
    }
}

impl Suggestion {
    fn effect(&self) -> f32 {
        self.before.map_or(1.0, |before| (self.after - before).abs())
    }

    /// The nudge and its effect: "5 m/s → 6 m/s takes it from 3.10 m to 3.72 m".
    pub fn describe(&self, metric_id: &MetricId) -> String {
        let [from, to] = [self.param.current, self.nudged].map(|value| self.param.written(value));
        let after = metric_id.written(self.after);
        match self.before {
            Some(before) => format!("{from} → {to} takes it from {} to {after}", metric_id.written(before)),
            None => format!("{from} → {to} gives it a value, {after}"),
        }
    }
}

impl SuggestionQuery {
    pub fn new(loader: Loader, settings: &Settings, target: &Target) -> Result<Self, String> {
        Ok(Self {
            metric_id: MetricId::of(target, settings)?,
            loader,
            settings: settings.clone(),
            target: target.clone(),
        })
    }

    /// The parameters that change the metric most, the strongest first, or why there are none.
    pub fn answer(&self, is_wanted: &dyn Fn() -> bool) -> Result<Vec<Suggestion>, String> {
        let present = self.measure_nudged(&[], 0.0, is_wanted);
        let params = self.candidates();
        let all_together = vec![&params[..]];
        let one_by_one = params.chunks(1).rev().collect();
        for (groups, share) in [(all_together, NUDGE_SHARE), (one_by_one, WIDE_NUDGE_SHARE)] {
            let suggestions = self.search(groups, present.as_ref().ok().copied(), share, is_wanted);
            if !suggestions.is_empty() {
                return Ok(suggestions);
            }
        }

        let subject = &self.metric_id.subject;
        Err(match present {
            Ok(_) => format!("no nudge of one parameter of {subject} changes the metric"),
            Err(absence) => format!("the metric has no value to start from, since {absence}"),
        })
    }

    /// The parameters that change the metric from `present` when they are moved by a share of their usual ranges. The
    /// last group is tried first.
    fn search(
        &self,
        mut groups: Vec<&[TunableParam]>,
        present: Option<f32>,
        share: f32,
        is_wanted: &dyn Fn() -> bool,
    ) -> Vec<Suggestion> {
        let mut suggestions = Vec::new();
        for _ in 0..MAX_RUNS {
            let Some(group) = groups.pop().filter(|_| is_wanted()) else {
                break;
            };
            let metric = self.measure_nudged(group, share, is_wanted).ok();
            match group {
                _ if metric == present => {}
                [param] => {
                    // A nudge that loses the metric, or that has no room, is made the other way.
                    let downwards = || Some((-share, self.measure_nudged(group, -share, is_wanted).ok()?));
                    if let Some((share, value)) = metric.map(|value| (share, value)).or_else(downwards) {
                        suggestions.push(Suggestion {
                            param: param.clone(),
                            nudged: nudge(param, share),
                            before: present,
                            after: value,
                        });
                    }
                }
                _ => {
                    let (first, second) = group.split_at(group.len() / 2);
                    groups.extend([second, first]);
                }
            }
        }

        suggestions.sort_by(|one, other| other.effect().total_cmp(&one.effect()));
        let least_effect = suggestions.first().map_or(0.0, Suggestion::effect) * MIN_EFFECT_SHARE;
        suggestions.retain(|suggestion| suggestion.effect() > least_effect);
        suggestions.truncate(MAX_SUGGESTIONS);
        suggestions
    }

    /// The numbers that are likely to bear on the metric, the likeliest first.
    fn candidates(&self) -> Vec<TunableParam> {
        let owners = self.metric_id.parameter_owners(self.settings.scene());
        let rank = |path: &ParamPath| owners.iter().position(|owner| path.starts_with(owner));

        let values = self.settings.scene().without_takes().to_value();
        let mut paths = TunableParam::all(&values);
        paths.retain(|text| text.parse().is_ok_and(|path| rank(&path).is_some()));
        let mut params: Vec<_> = paths
            .iter()
            .filter_map(|text| TunableParam::new(&values, text).ok())
            .collect();
        params.retain(|param| !param.is_placement());
        params.sort_by_key(|param| rank(&param.path));
        params
    }

    fn measure_nudged(&self, params: &[TunableParam], share: f32, is_wanted: &dyn Fn() -> bool) -> Result<f32, String> {
        let fields = TunableParam::fields_with(params.iter().map(|param| (param, nudge(param, share))));
        let settings = with_fields(&self.loader, &self.settings, fields)?;
        measure(&inputs_for(&self.target, &settings), &self.metric_id, is_wanted)
    }
}

/// A parameter's value after a nudge. One that is at its limit goes the other way.
fn nudge(param: &TunableParam, share: f32) -> f32 {
    let nudged = param.nudged(param.current, share);
    if nudged == param.current {
        param.nudged(param.current, -share)
    } else {
        nudged
    }
}
