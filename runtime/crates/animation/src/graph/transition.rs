//! Transitions and their conditions.

use std::fmt;

use feelwright_params::Param;

/// A way from one state to another.
#[derive(Clone, Debug, Param, PartialEq)]
#[non_exhaustive]
pub struct Transition {
    /// The state that it leaves.
    #[param(names = States)]
    pub source: String,
    /// Leave any state but its target, whatever `source` says.
    pub from_any: bool,
    /// If the source is a state machine, only leave it from this one of its states.
    #[param(names = InnerStates)]
    pub within: String,
    /// The state that it enters.
    #[param(names = States)]
    pub target: String,
    /// How long the fade takes. Lower it for a snappier response.
    #[param(default = 0.2, unit = "s", range = 0.0..=60.0, slider = 0.0..=1.0)]
    pub duration: f32,
    /// How the pose gets from one to the other.
    pub fade: Fade,
    /// Wait until the source has played this much: 1 is once through.
    #[param(unit = "cycles", range = 0.0..=1000.0, slider = 0.0..=2.0)]
    pub exit_time: Option<f32>,
    /// Of two that could fire, the higher does; then the one further out; then the earlier in its list.
    #[param(range = 0.0..=1e6, slider = 0.0..=10.0)]
    pub priority: u32,
    /// Let another transition fire before this one's fade is over.
    #[param(default = true)]
    pub interruptible: bool,
    /// Enter the target's synced cycles where the source's have got to, so that the feet carry on.
    pub keep_phase: bool,
    /// It fires when all of these hold.
    pub conditions: Vec<Condition>,
}

/// A test of a parameter.
#[derive(Clone, Debug, Param, PartialEq)]
#[non_exhaustive]
pub enum Condition {
    /// A number is greater than a value.
    Above {
        /// A float parameter.
        #[param(names = Parameters)]
        parameter: String,
        /// What it must exceed.
        value: f32,
    },
    /// A number is less than a value.
    Below {
        /// A float parameter.
        #[param(names = Parameters)]
        parameter: String,
        /// What it must stay under.
        value: f32,
    },
    /// A bool is on.
    On {
        /// A bool parameter.
        #[param(names = Parameters)]
        parameter: String,
    },
    /// A bool is off.
    Off {
        /// A bool parameter.
        #[param(names = Parameters)]
        parameter: String,
    },
    /// A trigger has been fired.
    Fired {
        /// A trigger parameter.
        #[param(names = Parameters)]
        parameter: String,
    },
}

/// How the pose gets from one state to another.
#[derive(Clone, Copy, Debug, Eq, Param, PartialEq)]
#[non_exhaustive]
pub enum Fade {
    /// At an even pace.
    Linear,
    /// Slowly at both ends.
    Smooth,
    /// Slowly at first.
    EaseIn,
    /// Quickly at first, for a fast response.
    EaseOut,
    /// The target takes over at once, and the difference dies away with the momentum that it had.
    Inertial,
}

impl Fade {
    /// The target's share of the pose, some of the way through.
    pub(crate) fn share(self, progress: f32) -> f32 {
        match self {
            Self::Linear => progress,
            Self::Smooth => progress * progress * (3.0 - 2.0 * progress),
            Self::EaseIn => progress * progress,
            Self::EaseOut => progress * (2.0 - progress),
            Self::Inertial => 1.0,
        }
    }
}

impl fmt::Display for Condition {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Above { parameter, value } => write!(formatter, "{parameter} > {value}"),
            Self::Below { parameter, value } => write!(formatter, "{parameter} < {value}"),
            Self::On { parameter } => write!(formatter, "{parameter} is on"),
            Self::Off { parameter } => write!(formatter, "{parameter} is off"),
            Self::Fired { parameter } => write!(formatter, "{parameter} is fired"),
        }
    }
}
