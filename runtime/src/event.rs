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
    Clip(AnimationEvent),
    /// A character jumped.
    Jump(CharacterEvent),
    /// A character landed.
    Land(CharacterEvent),
    /// A character was knocked limp, by a body or by a rule.
    Knocked(CharacterEvent),
}

/// A clip's event.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct AnimationEvent {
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
pub struct CharacterEvent {
    /// Its name.
    pub character: String,
    /// How fast it left the ground, met it or was thrown, in metres a second.
    pub speed: f32,
}

/// The texts of past events, kept so that new ones need not allocate.
#[derive(Debug, Default)]
pub(crate) struct SpareNames(Vec<String>);

impl SpareNames {
    pub fn copy(&mut self, text: &str) -> String {
        let mut copy = self.0.pop().unwrap_or_else(|| String::with_capacity(32));
        text.clone_into(&mut copy);
        copy
    }

    pub fn empty(&mut self, events: &mut Vec<Event>) {
        for event in events.drain(..) {
            match event {
                Event::Clip(AnimationEvent {
                    name, character, clip, ..
                }) => self.0.extend([name, character, clip]),
                Event::Jump(moment) | Event::Land(moment) | Event::Knocked(moment) => self.0.push(moment.character),
                _ => {}
            }
        }
    }
}
