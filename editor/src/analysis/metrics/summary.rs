//! The suffixes by which a metric's path covers all of its occurrences, and which way is worse for each metric.

use super::{AttackMetric, Metric, MoveMetric};

#[derive(Clone, Copy, Debug, Eq, Ord, PartialEq, PartialOrd)]
pub enum Summary {
    /// The least or the most, whichever is worse. It has no value if an occurrence failed.
    Worst,
    Mean,
    Least,
    Most,
    /// How many occurrences were measured.
    Count,
}

impl Summary {
    pub(super) const ALL: [Self; 5] = [Self::Worst, Self::Mean, Self::Least, Self::Most, Self::Count];

    /// The suffix in a path. Targets store it, so it never changes.
    pub fn name(self) -> &'static str {
        match self {
            Self::Worst => "worst",
            Self::Mean => "mean",
            Self::Least => "least",
            Self::Most => "most",
            Self::Count => "count",
        }
    }
}

impl Metric {
    /// Whether the worst occurrence is the `Least` or the `Most`. A metric that has one value for a run has neither.
    pub(super) fn worst_end(self) -> Option<Summary> {
        use AttackMetric::{Active, Advantage, Reach, Recovery, Startup};
        use MoveMetric::{
            AirJumpHeight, BounceHeight, ClimbTime, CrouchSpeed, DashDistance, DoubleJumpDistance, DoubleJumpHeight,
            HighestLedge, PoundTime, SprintSpeed, StrafeSpeed, WallJumpHeight, WallSlideSpeed, WidestGap,
        };

        match self {
            Self::JumpHeight
            | Self::AirTime
            | Self::JumpDistance
            | Self::JumpClearance
            | Self::Move(AirJumpHeight | WallJumpHeight | BounceHeight | DashDistance)
            | Self::Move(DoubleJumpHeight | DoubleJumpDistance)
            | Self::Move(SprintSpeed | CrouchSpeed | StrafeSpeed)
            | Self::Attack(Active | Advantage | Reach)
            | Self::ReboundHeight => Some(Summary::Least),

            Self::JumpShortfall
            | Self::StoppingDistance
            | Self::Move(WallSlideSpeed | ClimbTime | PoundTime)
            | Self::TicksTo
            | Self::Attack(Startup | Recovery)
            | Self::FootSlide => Some(Summary::Most),

            Self::Move(WidestGap | HighestLedge)
            | Self::LostPresses
            | Self::Leniency
            | Self::Bounces
            | Self::TimeToRest
            | Self::DistanceToRest
            | Self::PeakParticles
            | Self::TimeOffScreen
            | Self::TimeHidden
            | Self::PeakAcceleration
            | Self::Reported { .. } => None,
        }
    }

    /// Whether the metric's path can take a [`Summary`].
    pub fn has_summaries(self) -> bool {
        self.worst_end().is_some()
    }

    /// Whether the metric's value is the number of its occurrences.
    pub fn is_tally(self) -> bool {
        matches!(self, Self::LostPresses | Self::Bounces)
    }
}
