//! Transitions, as they are authored, with their conditions and their fade curves.

use std::fmt;

use feelwright_params::Param;

/// A rule for when and how one state changes to another.
#[derive(Clone, Debug, Param, PartialEq)]
#[non_exhaustive]
pub struct Transition {
    /// The state that the transition leaves.
    #[param(names = States)]
    #[param(group = "Route")]
    pub source: String,
    /// More states that the transition leaves, besides its source. One inside a state machine is written `Air/Jump`.
    #[param(names = States)]
    pub also_from: Vec<String>,
    /// Let the transition leave any state except the one that it enters. Its source and its further sources are then
    /// ignored.
    pub from_any: bool,
    /// If the source is a state machine, fire only while it is in this inner state. Leave it empty to fire from any of
    /// them. It does not narrow the further sources.
    #[param(names = InnerStates)]
    pub within: String,
    /// The state that the transition enters.
    #[param(names = States)]
    pub target: String,
    /// If the target is a state machine, enter it at this inner state. Leave it empty to enter at the machine's start.
    #[param(names = InnerStates)]
    pub enter_at: String,
    /// How long the fade takes. Lower it for a snappier response.
    #[param(default = 0.2, unit = "s", range = 0.0..=60.0, slider = 0.0..=1.0)]
    #[param(group = "Timing")]
    pub duration: f32,
    /// How the pose blends from the source state to the target state.
    pub fade: Fade,
    /// Wait until the source state has played this many cycles: 0.5 is halfway, and 1 is once through.
    #[param(unit = "cycles", range = 0.0..=1000.0, slider = 0.0..=2.0)]
    pub exit_time: Option<f32>,
    /// When several transitions could fire, the one with the highest priority does. A tie goes to the outermost state
    /// machine, and then to the earliest in its list.
    #[param(range = 0.0..=1e6, slider = 0.0..=10.0)]
    pub priority: u32,
    /// Let another transition fire before this one's fade is over.
    #[param(default = true)]
    pub interruptible: bool,
    /// Start the target's synced loops at the point in the stride that the source has reached, so that the feet carry
    /// on.
    pub keep_phase: bool,
    /// The transition fires when all of these conditions hold.
    #[param(group = "When")]
    pub conditions: Vec<Condition>,
}

/// A test of a parameter, or of where a clip has got to.
#[derive(Clone, Debug, Param, PartialEq)]
#[non_exhaustive]
pub enum Condition {
    /// Holds while a float parameter is greater than a value.
    Above {
        /// The float parameter to test.
        #[param(names = Parameters)]
        parameter: String,
        /// The value that the parameter must exceed.
        value: f32,
    },
    /// Holds while a float parameter is less than a value.
    Below {
        /// The float parameter to test.
        #[param(names = Parameters)]
        parameter: String,
        /// The value that the parameter must be under.
        value: f32,
    },
    /// Holds while a bool parameter is on.
    On {
        /// The bool parameter that must be on.
        #[param(names = Parameters)]
        parameter: String,
    },
    /// Holds while a bool parameter is off.
    Off {
        /// The bool parameter that must be off.
        #[param(names = Parameters)]
        parameter: String,
    },
    /// Holds once a trigger has been fired, until the trigger is used or its buffer time runs out.
    Fired {
        /// The trigger that must have been fired.
        #[param(names = Parameters)]
        parameter: String,
    },
    /// Holds while a window of the source state's clip is open. With a trigger, it makes a cancel or a combo.
    InWindow {
        /// The window that must be open.
        #[param(names = Windows)]
        window: String,
    },
}

/// How the pose blends from one state to another.
#[derive(Clone, Copy, Debug, Eq, Param, PartialEq)]
#[non_exhaustive]
pub enum Fade {
    /// Cross-fades at an even pace.
    Linear,
    /// Cross-fades slowly at both ends, and fastest in the middle.
    Smooth,
    /// Cross-fades slowly at first, and then speeds up.
    EaseIn,
    /// Cross-fades quickly at first, for a fast response, and then slows down.
    EaseOut,
    /// Inertialization: the target takes over at once, and the difference from the old pose dies away with the momentum
    /// that it had.
    Inertial,
}

impl Fade {
    /// The target state's share of the pose, at a progress from 0 to 1 through the fade.
    pub(crate) fn target_weight(self, progress: f32) -> f32 {
        match self {
            Self::Linear => progress,
            Self::Smooth => progress * progress * (3.0 - 2.0 * progress),
            Self::EaseIn => progress * progress,
            Self::EaseOut => progress * (2.0 - progress),
            // The source is not blended at all. An offset on the target's pose hides the jump.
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
            Self::InWindow { window } => write!(formatter, "in {window}"),
        }
    }
}
