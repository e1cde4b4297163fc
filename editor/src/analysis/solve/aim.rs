//! What solving aims at for a target: its value, or for a limit a little inside that.

use feelwright_runtime::{Goal, Settings, Target};

use crate::analysis::metrics::{MetricId, tick_rates};

/// The aim is this share of a limit inside it, so that the next small edit does not break the target.
const MARGIN_SHARE: f32 = 0.05;

/// A limit's aim is reached by a metric that is beyond it by no more than this share of the margin.
const OVERSHOOT_SHARE: f32 = 0.2;

/// An exact aim is reached within this share of its target's tolerance.
const TOLERANCE_SHARE: f32 = 0.05;

#[derive(Clone, PartialEq)]
pub struct Aim {
    pub target: Target,
    pub metric_id: MetricId,
    /// How far inside a limit the aim is.
    margin: f32,
    /// How far from the aim a metric may be, on the good side, for the search to stop.
    pub(super) slack: f32,
}

impl Aim {
    pub(super) fn new(target: &Target, settings: &Settings) -> Result<Self, String> {
        let metric_id = MetricId::of(target, settings)?;
        let unit = metric_id.unit();

        // A count is exact, and needs no margin.
        let has_margin = target.goal != Goal::Exactly && !unit.is_empty();
        let margin = if has_margin {
            MARGIN_SHARE * target.value.abs()
        } else {
            0.0
        };
        let mut slack = (OVERSHOOT_SHARE * margin).max(TOLERANCE_SHARE * target.tolerance);

        // A figure in ticks moves in steps, which are largest at the lowest rate.
        if has_margin && unit == "ticks" {
            let rates = tick_rates(settings.scene());
            let lowest = rates.iter().copied().fold(rates[0], u32::min);
            slack = slack.max(rates[0] as f32 / lowest as f32);
        }

        Ok(Self {
            target: target.clone(),
            metric_id,
            margin,
            slack,
        })
    }

    /// How far above the aim a metric is, given its value at each tick rate. A limit goes by the worst of those.
    pub(super) fn error(&self, values: &[f32]) -> f32 {
        let least = values.iter().copied().fold(f32::INFINITY, f32::min);
        let most = values.iter().copied().fold(f32::NEG_INFINITY, f32::max);
        match self.target.goal {
            Goal::AtLeast => least - (self.target.value + self.margin),
            Goal::AtMost => most - (self.target.value - self.margin),
            _ => least.midpoint(most) - self.target.value,
        }
    }

    /// Whether an error is on a side of the aim that will not do. An exact aim has no good side.
    pub(super) fn falls_short(&self, error: f32) -> bool {
        match self.target.goal {
            Goal::AtLeast => error < 0.0,
            Goal::AtMost => error > 0.0,
            _ => error.abs() > self.slack,
        }
    }

    pub(super) fn is_limit(&self) -> bool {
        self.target.goal != Goal::Exactly
    }

    /// A change of the metric that counts as much as another target's scale does.
    pub(super) fn scale(&self) -> f32 {
        if self.target.value == 0.0 {
            1.0
        } else {
            self.target.value.abs()
        }
    }

    /// The metric's values, such as "7 ticks (8 ticks at 30 Hz, 6.5 ticks at 120 Hz)". The scene's own rate is the first.
    pub(super) fn written(&self, values: &[f32], tick_rates: &[u32]) -> String {
        let written = |value: f32| self.metric_id.written(value);
        let others = values.iter().zip(tick_rates).skip(1);
        let others: Vec<_> = others
            .map(|(value, rate)| format!("{} at {rate} Hz", written(*value)))
            .collect();
        if others.is_empty() {
            written(values[0])
        } else if values.iter().all(|value| written(*value) == written(values[0])) {
            format!("{} at every rate", written(values[0]))
        } else {
            format!("{} ({})", written(values[0]), others.join(", "))
        }
    }
}
