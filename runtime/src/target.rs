//! What a run should measure.

use feelwright_params::Param;

/// A value that a metric must keep to. `feelwright check` fails when it is missed.
#[derive(Clone, Debug, Param, PartialEq)]
#[non_exhaustive]
pub struct Target {
    /// What is measured, as a path such as bodies.ball.rebound_height.
    pub metric: String,
    /// Which side of the value is good.
    pub goal: Goal,
    /// In the metric's unit.
    #[param(range = -1e9..=1e9)]
    pub value: f32,
    /// How far off it may be.
    #[param(default = 0.01, range = 0.0..=1e9)]
    pub tolerance: f32,
    /// The take to measure it on. With none, the scene is left to itself.
    #[param(names = Takes)]
    pub take: String,
    /// How long it is left for, then.
    #[param(default = 20.0, unit = "s", range = 0.0..=3600.0, slider = 1.0..=60.0)]
    pub duration: f32,
    /// The parameter that is changed to meet it, as a path such as materials.rubber.restitution.
    pub vary: String,
}

/// Which side of a target's value is good.
#[derive(Clone, Copy, Debug, Eq, Param, PartialEq)]
#[non_exhaustive]
pub enum Goal {
    /// Neither: it must be that.
    Exactly,
    /// That or less.
    AtMost,
    /// That or more.
    AtLeast,
}

impl Target {
    /// Whether a measured value keeps to it.
    pub fn is_met_by(&self, measured: f32) -> bool {
        match self.goal {
            Goal::Exactly => (measured - self.value).abs() <= self.tolerance,
            Goal::AtMost => measured <= self.value + self.tolerance,
            Goal::AtLeast => measured >= self.value - self.tolerance,
        }
    }
}
