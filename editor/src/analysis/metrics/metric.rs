//! The kinds of metric, with their names and units.

use feelwright_runtime::{MechanicSettings, Scene};

use crate::document::{ItemKind, TICKS_TO_METRIC};
use crate::util::text::fixed;

/// The variants are in the order in which panels list them.
#[derive(Clone, Copy, Debug, Eq, Ord, PartialEq, PartialOrd)]
pub enum Metric {
    JumpHeight,
    AirTime,
    JumpDistance,
    StoppingDistance,
    /// The ticks from an input to the state that it leads to.
    TicksTo,
    FootSlide,
    ReboundHeight,
    TimeToRest,
    DistanceToRest,
    PeakParticles,
    /// A metric that one of the game's own mechanics declares and reports.
    Reported {
        name: &'static str,
        unit: &'static str,
    },
}

/// What a metric can be about.
#[derive(Clone, Copy, Eq, PartialEq)]
pub(super) enum SubjectKind {
    Body,
    Character,
    Effect,
    Mechanic,
}

impl SubjectKind {
    pub const ALL: [Self; 4] = [Self::Body, Self::Character, Self::Effect, Self::Mechanic];

    pub fn item_kind(self) -> ItemKind {
        match self {
            Self::Body => ItemKind::Body,
            Self::Character => ItemKind::Character,
            Self::Effect => ItemKind::Effect,
            Self::Mechanic => ItemKind::Mechanic,
        }
    }
}

impl Metric {
    /// The metrics that a mechanic of a scene declares.
    pub(super) fn reported_by(scene: &Scene, mechanic: &str) -> impl Iterator<Item = Self> + Clone + use<> {
        let declared = scene.mechanics.get(mechanic).map_or(&[][..], MechanicSettings::metrics);
        declared.iter().map(|metric| Self::Reported {
            name: metric.name,
            unit: metric.unit,
        })
    }

    /// Every built-in metric.
    pub(super) const ALL: [Self; 10] = [
        Self::JumpHeight,
        Self::AirTime,
        Self::JumpDistance,
        Self::StoppingDistance,
        Self::TicksTo,
        Self::FootSlide,
        Self::ReboundHeight,
        Self::TimeToRest,
        Self::DistanceToRest,
        Self::PeakParticles,
    ];

    /// The metric's name in a path. Targets store it, so it never changes.
    pub(super) fn name(self) -> &'static str {
        match self {
            Self::JumpHeight => "jump_height",
            Self::AirTime => "air_time",
            Self::JumpDistance => "jump_distance",
            Self::StoppingDistance => "stopping_distance",
            Self::TicksTo => TICKS_TO_METRIC,
            Self::FootSlide => "foot_slide",
            Self::ReboundHeight => "rebound_height",
            Self::TimeToRest => "time_to_rest",
            Self::DistanceToRest => "distance_to_rest",
            Self::PeakParticles => "peak_particles",
            Self::Reported { name, .. } => name,
        }
    }

    pub(super) fn subject_kind(self) -> SubjectKind {
        match self {
            Self::JumpHeight
            | Self::AirTime
            | Self::JumpDistance
            | Self::StoppingDistance
            | Self::TicksTo
            | Self::FootSlide => SubjectKind::Character,
            Self::ReboundHeight | Self::TimeToRest | Self::DistanceToRest => SubjectKind::Body,
            Self::PeakParticles => SubjectKind::Effect,
            Self::Reported { .. } => SubjectKind::Mechanic,
        }
    }

    pub fn unit(self) -> &'static str {
        match self {
            Self::JumpHeight
            | Self::JumpDistance
            | Self::StoppingDistance
            | Self::ReboundHeight
            | Self::DistanceToRest => "m",
            Self::AirTime | Self::TimeToRest => "s",
            Self::TicksTo => "ticks",
            Self::FootSlide => "cm",
            Self::PeakParticles => "",
            Self::Reported { unit, .. } => unit,
        }
    }

    /// Whether the metric is known only at the end of a run, and not as soon as one event has happened.
    pub(super) fn needs_whole_run(self) -> bool {
        match self {
            Self::TimeToRest | Self::DistanceToRest | Self::FootSlide | Self::PeakParticles | Self::Reported { .. } => {
                true
            }
            Self::JumpHeight
            | Self::AirTime
            | Self::JumpDistance
            | Self::StoppingDistance
            | Self::TicksTo
            | Self::ReboundHeight => false,
        }
    }

    /// A value with its unit, such as "1.20 m".
    pub fn written(self, value: f32) -> String {
        let decimals = match self.unit() {
            _ if matches!(self, Self::Reported { .. }) => 2,
            "m" | "s" => 2,
            "cm" => 1,
            _ => 0,
        };
        let unit = if self == Self::TicksTo && value == 1.0 {
            "tick"
        } else {
            self.unit()
        };
        format!("{} {unit}", fixed(value, decimals)).trim_end().to_owned()
    }

    /// Why a run would give the metric no value, as the end of a sentence about its subject.
    pub fn absence(self) -> &'static str {
        match self {
            Self::JumpHeight | Self::AirTime | Self::JumpDistance => "it never jumps and lands",
            Self::StoppingDistance => "it never runs and stops",
            Self::TicksTo => "no input leads to that state",
            Self::FootSlide => "it never plants a foot on the move",
            Self::ReboundHeight => "it never falls and bounces",
            Self::TimeToRest | Self::DistanceToRest => "it is not at rest by the end",
            Self::PeakParticles => "the run is empty",
            Self::Reported { .. } => "it never reports that metric",
        }
    }
}
