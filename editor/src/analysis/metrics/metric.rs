//! The kinds of metric, with their names and units.

use feelwright_runtime::{MechanicSettings, Scene};

use super::{AttackMetric, MoveMetric};
use crate::document::ItemKind;
use crate::util::text::fixed;

/// The variants are in the order in which panels list them.
#[derive(Clone, Copy, Debug, Eq, Ord, PartialEq, PartialOrd)]
pub enum Metric {
    JumpHeight,
    AirTime,
    JumpDistance,
    /// How far a jump fell short of the ledge that it was heading for. It is 0 for one that makes it.
    JumpShortfall,
    /// The least height of the feet over a lip that a jump crosses.
    JumpClearance,
    StoppingDistance,
    /// A metric of one of the controller's other moves.
    Move(MoveMetric),
    /// The ticks from an input to the state that it leads to.
    TicksTo,
    /// A column of the frame data of a state in which a hitbox is live.
    Attack(AttackMetric),
    /// The number of presses that led to no move and no transition.
    LostPresses,
    /// The ticks in a row at which one of a take's presses would work.
    Leniency,
    FootSlide,
    ReboundHeight,
    Bounces,
    TimeToRest,
    DistanceToRest,
    PeakParticles,
    /// The time for which the camera's character is outside the picture.
    TimeOffScreen,
    /// The time for which the camera's character is behind solid bodies.
    TimeHidden,
    /// The greatest acceleration of the camera's eye, apart from shakes, cuts and swinging round its character.
    PeakAcceleration,
    /// A metric that one of the game's own mechanics declares and reports.
    Reported {
        name: &'static str,
        unit: &'static str,
    },
}

/// What a metric can be about.
#[derive(Clone, Copy, Eq, Hash, PartialEq)]
pub(super) enum SubjectKind {
    Body,
    Character,
    Effect,
    Mechanic,
    Camera,
}

impl SubjectKind {
    pub const ALL: [Self; 5] = [Self::Body, Self::Character, Self::Effect, Self::Mechanic, Self::Camera];

    pub fn item_kind(self) -> ItemKind {
        match self {
            Self::Body => ItemKind::Body,
            Self::Character => ItemKind::Character,
            Self::Effect => ItemKind::Effect,
            Self::Mechanic => ItemKind::Mechanic,
            Self::Camera => ItemKind::Camera,
        }
    }
}

impl Metric {
    /// The metrics of a plain jump.
    pub(super) const OF_JUMP: [Self; 3] = [Self::JumpHeight, Self::AirTime, Self::JumpDistance];

    /// The metrics that a mechanic of a scene declares.
    pub(super) fn reported_by(scene: &Scene, mechanic: &str) -> impl Iterator<Item = Self> + Clone + use<> {
        let declared = scene.mechanics.get(mechanic).map_or(&[][..], MechanicSettings::metrics);
        declared.iter().map(|metric| Self::Reported {
            name: metric.name,
            unit: metric.unit,
        })
    }

    /// Every built-in metric.
    pub(super) fn all() -> impl Iterator<Item = Self> + Clone {
        let plain = Self::PLAIN.iter().copied();
        plain
            .chain(MoveMetric::ALL.map(Self::Move))
            .chain(AttackMetric::ALL.map(Self::Attack))
    }

    /// Whether the metric's path ends in a name: that of one of its character's states, or of a take's leniency.
    pub(super) fn takes_state(self) -> bool {
        matches!(self, Self::TicksTo | Self::Attack(_) | Self::Leniency)
    }

    /// Every metric whose variant holds nothing.
    const PLAIN: &[Self] = &[
        Self::JumpHeight,
        Self::AirTime,
        Self::JumpDistance,
        Self::JumpShortfall,
        Self::JumpClearance,
        Self::StoppingDistance,
        Self::TicksTo,
        Self::LostPresses,
        Self::Leniency,
        Self::FootSlide,
        Self::ReboundHeight,
        Self::Bounces,
        Self::TimeToRest,
        Self::DistanceToRest,
        Self::PeakParticles,
        Self::TimeOffScreen,
        Self::TimeHidden,
        Self::PeakAcceleration,
    ];

    /// The metric's name in a path. Targets store it, so it never changes.
    pub(super) fn name(self) -> &'static str {
        match self {
            Self::JumpHeight => "jump_height",
            Self::AirTime => "air_time",
            Self::JumpDistance => "jump_distance",
            Self::JumpShortfall => "jump_shortfall",
            Self::JumpClearance => "jump_clearance",
            Self::StoppingDistance => "stopping_distance",
            Self::Move(metric) => metric.description().name,
            Self::Attack(metric) => metric.name(),
            Self::TicksTo => "ticks_to",
            Self::LostPresses => "lost_presses",
            Self::Leniency => "leniency",
            Self::FootSlide => "foot_slide",
            Self::ReboundHeight => "rebound_height",
            Self::Bounces => "bounces",
            Self::TimeToRest => "time_to_rest",
            Self::DistanceToRest => "distance_to_rest",
            Self::PeakParticles => "peak_particles",
            Self::TimeOffScreen => "time_off_screen",
            Self::TimeHidden => "time_hidden",
            Self::PeakAcceleration => "peak_acceleration",
            Self::Reported { name, .. } => name,
        }
    }

    pub(super) fn subject_kind(self) -> SubjectKind {
        match self {
            Self::JumpHeight
            | Self::AirTime
            | Self::JumpDistance
            | Self::JumpShortfall
            | Self::JumpClearance
            | Self::StoppingDistance
            | Self::Move(_)
            | Self::Attack(_)
            | Self::TicksTo
            | Self::Leniency
            | Self::LostPresses
            | Self::FootSlide => SubjectKind::Character,
            Self::ReboundHeight | Self::Bounces | Self::TimeToRest | Self::DistanceToRest => SubjectKind::Body,
            Self::PeakParticles => SubjectKind::Effect,
            Self::TimeOffScreen | Self::TimeHidden | Self::PeakAcceleration => SubjectKind::Camera,
            Self::Reported { .. } => SubjectKind::Mechanic,
        }
    }

    /// Whether the metric is one of the camera's.
    pub fn is_of_camera(self) -> bool {
        self.subject_kind() == SubjectKind::Camera
    }

    pub fn unit(self) -> &'static str {
        match self {
            Self::JumpHeight
            | Self::JumpDistance
            | Self::JumpShortfall
            | Self::JumpClearance
            | Self::StoppingDistance
            | Self::ReboundHeight
            | Self::DistanceToRest => "m",
            Self::AirTime | Self::TimeToRest => "s",
            Self::Move(metric) => metric.description().unit,
            Self::Attack(metric) => metric.unit(),
            Self::TicksTo | Self::Leniency => "ticks",
            Self::FootSlide => "cm",
            Self::LostPresses | Self::Bounces | Self::PeakParticles => "",
            Self::TimeOffScreen | Self::TimeHidden => "s",
            Self::PeakAcceleration => "m/s²",
            Self::Reported { unit, .. } => unit,
        }
    }

    /// Whether the metric is known only at the end of a run, and not as soon as one event has happened.
    pub(super) fn needs_whole_run(self) -> bool {
        match self {
            Self::TimeToRest | Self::DistanceToRest | Self::FootSlide | Self::PeakParticles | Self::Reported { .. } => {
                true
            }
            Self::TimeOffScreen | Self::TimeHidden | Self::PeakAcceleration => true,
            Self::LostPresses | Self::Bounces => true,
            Self::JumpHeight
            | Self::AirTime
            | Self::JumpDistance
            | Self::JumpShortfall
            | Self::JumpClearance
            | Self::StoppingDistance
            | Self::TicksTo
            | Self::Attack(_)
            | Self::Leniency
            | Self::ReboundHeight => false,
            Self::Move(metric) => metric.is_speed(),
        }
    }

    /// A value with its unit, such as "1.20 m".
    pub fn written(self, value: f32) -> String {
        let decimals = match self.unit() {
            _ if matches!(self, Self::Reported { .. }) => 2,
            "m" | "s" | "m/s" => 2,
            "cm" | "m/s²" => 1,
            // Ticks of another rate are counted as shares of the scene's own.
            _ => u8::from(value.fract() != 0.0),
        };
        let unit = if self.unit() == "ticks" && value == 1.0 {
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
            Self::JumpShortfall | Self::JumpClearance => "it never jumps",
            Self::LostPresses => "it is not in the run",
            Self::Bounces => "it is not a dynamic body in the run",
            Self::StoppingDistance => "it never runs and stops",
            Self::Move(metric) => metric.description().absence,
            Self::Attack(metric) => metric.absence(),
            Self::TicksTo => "no input leads to that state",
            Self::Leniency => "the take has no such press",
            Self::FootSlide => "it never plants a foot on the move",
            Self::ReboundHeight => "it never falls and bounces",
            Self::TimeToRest | Self::DistanceToRest => "it is not at rest by the end",
            Self::PeakParticles => "the run is empty",
            Self::TimeOffScreen | Self::TimeHidden | Self::PeakAcceleration => "it has nobody to follow",
            Self::Reported { .. } => "it never reports that metric",
        }
    }
}
