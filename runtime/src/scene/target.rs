//! What a run should measure.

use feelwright_params::{Named, Param};

/// A value that a metric must keep to. `feelwright check` fails when it is missed.
#[derive(Clone, Debug, Param, PartialEq)]
#[non_exhaustive]
pub struct Target {
    /// The metric to measure, as a path such as bodies.ball.rebound_height.
    pub metric: String,
    /// Whether the metric must equal the value, or may be below or above it.
    pub goal: Goal,
    /// The value to keep to, in the metric's unit.
    #[param(range = -1e9..=1e9)]
    pub value: f32,
    /// How far the metric may miss the value and still pass.
    #[param(default = 0.01, range = 0.0..=1e9)]
    pub tolerance: f32,
    /// The take to measure the metric on. With none, the scene runs with no input.
    #[param(names = Takes)]
    pub take: String,
    /// How long the scene runs when there is no take.
    #[param(default = 20.0, unit = "s", range = 0.0..=3600.0, slider = 1.0..=60.0)]
    pub duration: f32,
    /// The parameter that solving changes to meet the target, as a path such as materials.rubber.restitution.
    pub vary: String,
}

/// Which side of a target's value is good.
#[derive(Clone, Copy, Debug, Eq, Param, PartialEq)]
#[non_exhaustive]
pub enum Goal {
    /// The metric must equal the value.
    Exactly,
    /// The metric must be the value or less.
    AtMost,
    /// The metric must be the value or more.
    AtLeast,
}

impl Target {
    /// Whether a measured value meets the target, within its tolerance.
    pub fn is_met_by(&self, measured: f32) -> bool {
        match self.goal {
            Goal::Exactly => (measured - self.value).abs() <= self.tolerance,
            Goal::AtMost => measured <= self.value + self.tolerance,
            Goal::AtLeast => measured >= self.value - self.tolerance,
        }
    }
}

/// Where a scene's targets must hold, and what solving them together may change.
#[derive(Clone, Debug, Param, PartialEq)]
#[non_exhaustive]
pub struct Tuning {
    /// The tick rates at which every target must hold, besides the scene's own.
    #[param(unit = "Hz", range = 1.0..=2000.0)]
    pub tick_rates: Vec<u32>,
    /// The parameters that solving may change, by their paths, each with its bounds.
    pub vary: Named<Bounds>,
}

/// The values that solving may give a parameter.
#[derive(Clone, Debug, Param, PartialEq)]
#[non_exhaustive]
pub struct Bounds {
    /// The lowest value to try. With none, it is the lowest that the parameter can have.
    pub least: Option<f32>,
    /// The highest value to try. With none, it is the highest that the parameter can have.
    pub most: Option<f32>,
}
