//! The metrics of a controller's moves, with their names and units.

use feelwright_runtime::Controller;
use feelwright_runtime::moves::{Crouch, Dash, Ledge, Pound, Sprint, Strafe, Wall};

use crate::document::key;

/// The variants are in the order in which panels list them.
#[derive(Clone, Copy, Debug, Eq, Ord, PartialEq, PartialOrd)]
pub enum MoveMetric {
    AirJumpHeight,
    /// This one and the next are of a jump together with its air jumps, from the take-off on.
    DoubleJumpHeight,
    DoubleJumpDistance,
    WallJumpHeight,
    WallSlideSpeed,
    BounceHeight,
    DashDistance,
    SprintSpeed,
    CrouchSpeed,
    StrafeSpeed,
    ClimbTime,
    PoundTime,
    /// This one and the next are measured on a proving ground, and not on a take.
    WidestGap,
    HighestLedge,
}

/// All that is fixed about one of those metrics.
pub(super) struct Description {
    /// The metric's name in a path. Targets store it, so it never changes.
    pub name: &'static str,
    pub unit: &'static str,
    /// Why a run would give the metric no value, as the end of a sentence about its character.
    pub absence: &'static str,
    /// The path in the controller of the parameter that most plainly changes the metric, if it is one of those.
    pub usual_parameter: &'static [&'static str],
}

impl MoveMetric {
    pub(super) const ALL: [Self; 14] = [
        Self::AirJumpHeight,
        Self::DoubleJumpHeight,
        Self::DoubleJumpDistance,
        Self::WallJumpHeight,
        Self::WallSlideSpeed,
        Self::BounceHeight,
        Self::DashDistance,
        Self::SprintSpeed,
        Self::CrouchSpeed,
        Self::StrafeSpeed,
        Self::ClimbTime,
        Self::PoundTime,
        Self::WidestGap,
        Self::HighestLedge,
    ];

    /// Whether the metric is a steady speed. Its plain path means the greatest, and not the first.
    pub(super) fn is_speed(self) -> bool {
        matches!(
            self,
            Self::WallSlideSpeed | Self::SprintSpeed | Self::CrouchSpeed | Self::StrafeSpeed
        )
    }

    /// Whether the metric is measured on a proving ground, and not on a take.
    pub fn is_reach(self) -> bool {
        matches!(self, Self::WidestGap | Self::HighestLedge)
    }

    /// What a sentence calls the move that the metric measures.
    pub(super) fn noun(self) -> &'static str {
        match self {
            Self::AirJumpHeight => "air jump",
            Self::DoubleJumpHeight | Self::DoubleJumpDistance => "double jump",
            Self::WallJumpHeight => "wall jump",
            Self::WallSlideSpeed => "wall slide",
            Self::BounceHeight => "bounce",
            Self::DashDistance => "dash",
            Self::SprintSpeed => "sprint",
            Self::CrouchSpeed => "crouch",
            Self::StrafeSpeed => "strafe",
            Self::ClimbTime => "climb",
            Self::PoundTime => "ground pound",
            Self::WidestGap | Self::HighestLedge => "jump",
        }
    }

    pub(super) fn description(self) -> Description {
        let described = |name, unit, absence, usual_parameter| Description {
            name,
            unit,
            absence,
            usual_parameter,
        };
        match self {
            Self::AirJumpHeight => described(
                "air_jump_height",
                "m",
                "no air jump reaches its apex",
                const { &[key!(Controller.air_jump_height)] },
            ),
            Self::DoubleJumpHeight => described(
                "double_jump_height",
                "m",
                "no jump with an air jump in it ends in a landing",
                const { &[key!(Controller.air_jump_height)] },
            ),
            Self::DoubleJumpDistance => described(
                "double_jump_distance",
                "m",
                "no jump with an air jump in it ends in a landing",
                const { &[key!(Controller.top_speed)] },
            ),
            Self::WallJumpHeight => described(
                "wall_jump_height",
                "m",
                "no wall jump reaches its apex",
                const { &[key!(Controller.wall), key!(Wall.jump_height)] },
            ),
            Self::WallSlideSpeed => described(
                "wall_slide_speed",
                "m/s",
                "it never slides down a wall",
                const { &[key!(Controller.wall), key!(Wall.slide_speed)] },
            ),
            Self::BounceHeight => described("bounce_height", "m", "no bounce reaches its apex", &[]),
            Self::DashDistance => described(
                "dash_distance",
                "m",
                "it never finishes a dash",
                const { &[key!(Controller.dash), key!(Dash.distance)] },
            ),
            Self::SprintSpeed => described(
                "sprint_speed",
                "m/s",
                "it never sprints steadily",
                const { &[key!(Controller.sprint), key!(Sprint.speed)] },
            ),
            Self::CrouchSpeed => described(
                "crouch_speed",
                "m/s",
                "it never moves steadily in a crouch",
                const { &[key!(Controller.crouch), key!(Crouch.speed)] },
            ),
            Self::StrafeSpeed => described(
                "strafe_speed",
                "m/s",
                "it never strafes steadily",
                const { &[key!(Controller.strafe), key!(Strafe.speed)] },
            ),
            Self::ClimbTime => described(
                "climb_time",
                "s",
                "it never climbs a ledge",
                const { &[key!(Controller.ledge), key!(Ledge.mantle_time)] },
            ),
            Self::PoundTime => described(
                "pound_time",
                "s",
                "it never lands a ground pound",
                const { &[key!(Controller.pound), key!(Pound.speed)] },
            ),
            Self::WidestGap => described(
                "widest_gap",
                "m",
                "it has no controller, cannot run, or stays in the air for over 15 s",
                const { &[key!(Controller.top_speed)] },
            ),
            Self::HighestLedge => described(
                "highest_ledge",
                "m",
                "it has no controller, cannot jump, or stays in the air for over 15 s",
                const { &[key!(Controller.jump_height)] },
            ),
        }
    }
}
