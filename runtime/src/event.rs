//! What a tick reports.

use feelwright_physics::{BodyHandle, Touch};

/// Something that happened during a tick.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Event {
    /// Two bodies began to touch.
    ContactBegin(Touch),
    /// Two bodies stopped touching.
    ContactEnd(Touch),
    /// A body entered a sensor, which comes first.
    SensorEnter(Touch),
    /// A body left a sensor, which comes first.
    SensorExit(Touch),
    /// A body's motion stopped being finite. It takes no further part until it is edited.
    SetAside(BodyHandle),
    /// A character's clip passed one of its events.
    Clip(Cue),
    /// A character jumped.
    Jump(Moment),
    /// A character landed.
    Land(Moment),
    /// A character was knocked limp, by a body or by a rule.
    Knocked(Moment),
}

/// A clip's event.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Cue {
    /// The event's name.
    pub name: String,
    /// The character's.
    pub character: String,
    /// The clip's.
    pub clip: String,
    /// That clip's share of its layer.
    pub weight: f32,
}

/// Something that a character did, or that was done to it.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Moment {
    /// Its name.
    pub character: String,
    /// How fast it left the ground, met it or was thrown, in metres a second.
    pub speed: f32,
}
