//! What a tick reports to a game.

use feelwright_physics::{BodyHandle, ContactEvent};

/// Something that happened during a tick.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Event {
    /// Two bodies began to touch.
    ContactBegin(ContactEvent),
    /// Two bodies stopped touching.
    ContactEnd(ContactEvent),
    /// A body entered a sensor. The sensor is the first of the two bodies.
    SensorEnter(ContactEvent),
    /// A body left a sensor. The sensor is the first of the two bodies.
    SensorExit(ContactEvent),
    /// A body's motion stopped being finite. It takes no further part until it is edited.
    SetAside(BodyHandle),
    /// A character's clip passed one of its events.
    Clip(AnimationEvent),
    /// A character jumped.
    Jump(CharacterEvent),
    /// A character landed.
    Land(CharacterEvent),
    /// A character was knocked limp, by a body or by a rule.
    Knocked(CharacterEvent),
    /// So many bodies overlap that some pairs of them did not collide. Every tick for which that holds reports it.
    TooManyPairs,
    /// A kinematic body caught a character that had nowhere to go. It is reported once, until the character is free.
    Crushed(CharacterEvent),
}

/// An event that a character's clip has passed.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct AnimationEvent {
    /// The name of the event.
    pub name: String,
    /// The name of the character that plays the clip.
    pub character: String,
    /// The name of the clip.
    pub clip: String,
    /// The clip's share of its layer.
    pub weight: f32,
}

/// Something that a character did, or that was done to it.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct CharacterEvent {
    /// The name of the character.
    pub character: String,
    /// How fast the character left the ground, met it, was thrown or was closed in on, in metres a second.
    pub speed: f32,
}
