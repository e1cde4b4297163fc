//! Collecting a tick's events without allocating.

use feelwright_animation as animation;
use feelwright_physics as physics;

use super::event::{AnimationEvent, CharacterEvent, Event, MoveEvent};
use super::pending_events::PendingEvents;
use crate::character::MoveKind;

/// The bytes reserved for a new name, so that its string can hold most other names when it is reused.
const NAME_CAPACITY: usize = 32;

/// The events of the latest tick, in the order in which they were reported.
#[derive(Debug, Default)]
pub(super) struct EventQueue {
    events: Vec<Event>,
    /// The additions and removals, which are kept apart from the rest.
    lifecycle: Vec<Event>,
    /// The strings of earlier events, which new ones reuse.
    spare_names: Vec<String>,
}

impl EventQueue {
    pub fn as_slice(&self) -> &[Event] {
        &self.events
    }

    pub fn lifecycle(&self) -> &[Event] {
        &self.lifecycle
    }

    /// Drops the events, and keeps their strings.
    pub fn clear(&mut self) {
        self.lifecycle.clear();
        for event in self.events.drain(..) {
            match event {
                Event::Clip(event) => self.spare_names.extend([event.name, event.character, event.clip]),
                Event::Jump(event) | Event::Land(event) | Event::Knocked(event) | Event::Crushed(event) => {
                    self.spare_names.push(event.character);
                }
                Event::Move(event) => self.spare_names.push(event.character),
                Event::ContactBegin(_)
                | Event::ContactEnd(_)
                | Event::SensorEnter(_)
                | Event::SensorExit(_)
                | Event::SetAside(_)
                | Event::TooManyPairs
                | Event::CharacterAdded(_)
                | Event::CharacterRemoved(_)
                | Event::BodyAdded(_)
                | Event::BodyRemoved(_)
                | Event::Launched(_)
                | Event::Raised(_) => {}
            }
        }
    }

    /// Reports the events that have been waiting for a tick.
    pub fn push_pending(&mut self, pending: &mut PendingEvents) {
        for event in pending.drain() {
            if matches!(event, Event::Raised(_) | Event::Launched(_)) {
                self.events.push(event);
            } else {
                self.lifecycle.push(event);
            }
        }
    }

    pub fn push_physics_events(&mut self, events: &[physics::Event]) {
        self.events.extend(events.iter().filter_map(|event| match *event {
            physics::Event::ContactBegin(contact) => Some(Event::ContactBegin(contact)),
            physics::Event::ContactEnd(contact) => Some(Event::ContactEnd(contact)),
            physics::Event::SensorEnter(contact) => Some(Event::SensorEnter(contact)),
            physics::Event::SensorExit(contact) => Some(Event::SensorExit(contact)),
            physics::Event::SetAside(body) => Some(Event::SetAside(body)),
            physics::Event::TooManyPairs => Some(Event::TooManyPairs),
            // The physics crate has no other event, but its enum is non-exhaustive.
            _ => None,
        }));
    }

    pub fn push_animation_event(&mut self, character: &str, event: &animation::Event) {
        let event = AnimationEvent {
            name: self.copy_name(event.name),
            character: self.copy_name(character),
            clip: self.copy_name(event.clip),
            weight: event.weight,
        };
        self.events.push(Event::Clip(event));
    }

    /// Adds an event about a character. `variant` says which, such as `Event::Jump`.
    pub fn push_character_event(&mut self, variant: fn(CharacterEvent) -> Event, character: &str, speed: f32) {
        let character = self.copy_name(character);
        self.events.push(variant(CharacterEvent { character, speed }));
    }

    pub fn push_move_event(&mut self, character: &str, kind: MoveKind, speed: f32) {
        let character = self.copy_name(character);
        self.events.push(Event::Move(MoveEvent { character, kind, speed }));
    }

    fn copy_name(&mut self, name: &str) -> String {
        let mut copy = self
            .spare_names
            .pop()
            .unwrap_or_else(|| String::with_capacity(NAME_CAPACITY));
        name.clone_into(&mut copy);
        copy
    }
}
