//! Collecting a tick's events without allocating.

use feelwright_animation::{Animator, ClipValue};
use feelwright_physics as physics;

use super::event::{AnimationEvent, CharacterEvent, Event, FootfallEvent, MoveEvent, StateEvent};
use super::pending_events::PendingEvents;
use crate::character::MoveKind;

/// The bytes reserved for a new name, so that its string can hold most other names when it is reused.
const NAME_CAPACITY: usize = 32;

/// How much of each kind an animator has given since its last step began.
#[derive(Clone, Copy, Default)]
pub(super) struct GraphOutputCounts {
    state_changes: usize,
    windows: usize,
    events: usize,
    footfalls: usize,
}

impl GraphOutputCounts {
    pub fn of(animator: &Animator) -> Self {
        Self {
            state_changes: animator.state_changes().len(),
            windows: animator.windows().len(),
            events: animator.events().count(),
            footfalls: animator.footfalls().len(),
        }
    }
}

/// The events of the latest tick, in the order in which they were reported.
#[derive(Debug, Default)]
pub(super) struct EventQueue {
    events: Vec<Event>,
    /// The additions and removals, which are kept apart from the rest.
    lifecycle: Vec<Event>,
    /// The footfalls and the changes of state, once the tick's rules have seen them.
    graph: Vec<Event>,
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

    pub fn graph(&self) -> &[Event] {
        &self.graph
    }

    /// Moves the footfalls and the changes of state to their own list. Every graph has them, also one that was made for
    /// a game which knows nothing of them.
    pub fn set_graph_events_apart(&mut self) {
        let is_of_graph = |event: &mut Event| matches!(event, Event::Footfall(_) | Event::StateChanged(_));
        self.graph.extend(self.events.extract_if(.., is_of_graph));
    }

    /// Drops the events, and keeps their strings.
    pub fn clear(&mut self) {
        self.lifecycle.clear();
        for event in self.events.drain(..).chain(self.graph.drain(..)) {
            match event {
                Event::Clip(event) | Event::WindowOpened(event) | Event::WindowClosed(event) => {
                    self.spare_names.extend([event.name, event.character, event.clip]);
                }
                Event::Hit(hit) => self
                    .spare_names
                    .extend([hit.character, hit.victim, hit.hitbox, hit.clip, hit.limb]),
                Event::Footfall(footfall) => self.spare_names.push(footfall.character),
                Event::StateChanged(change) => {
                    self.spare_names
                        .extend([change.character, change.layer, change.from, change.to])
                }
                Event::Jump(event) | Event::Land(event) | Event::Knocked(event) | Event::Crushed(event) => {
                    self.spare_names.push(event.character);
                }
                Event::Move(event) => self.spare_names.push(event.character),
                Event::Sound(event) => self.spare_names.extend([event.file, event.sound]),
                Event::Rumble(event) => self.spare_names.push(event.character),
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

    /// Adds what a character's graph has passed, apart from the first of each kind, which are `reported` already.
    pub fn push_graph_output(&mut self, character: &str, animator: &Animator, reported: GraphOutputCounts) {
        for change in animator.state_changes().skip(reported.state_changes) {
            let event = StateEvent {
                character: self.copy_name(character),
                layer: self.copy_name(change.layer.unwrap_or_default()),
                from: self.copy_name(change.from),
                to: self.copy_name(change.to),
            };
            self.events.push(Event::StateChanged(event));
        }

        for window in animator.windows().skip(reported.windows) {
            if window.has_opened {
                let event = self.animation_event(character, window.name, window.clip, 1.0, window.values);
                self.events.push(Event::WindowOpened(event));
            }
            if window.has_closed {
                let event = self.animation_event(character, window.name, window.clip, 1.0, window.values);
                self.events.push(Event::WindowClosed(event));
            }
        }

        for passed in animator.events().skip(reported.events) {
            let event = self.animation_event(character, passed.name, passed.clip, passed.weight, passed.values);
            self.events.push(Event::Clip(event));
        }
        for &foot in animator.footfalls().iter().skip(reported.footfalls) {
            let character = self.copy_name(character);
            self.events.push(Event::Footfall(FootfallEvent { character, foot }));
        }
    }

    fn animation_event(
        &mut self,
        character: &str,
        name: &str,
        clip: &str,
        weight: f32,
        values: &[ClipValue],
    ) -> AnimationEvent {
        AnimationEvent {
            name: self.copy_name(name),
            character: self.copy_name(character),
            clip: self.copy_name(clip),
            weight,
            values: values.to_vec(),
        }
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

    /// Adds an event whose names have come from [`Self::copy_name`].
    pub fn push(&mut self, event: Event) {
        self.events.push(event);
    }

    /// A copy of a name, in the string of an earlier event if one is spare.
    pub fn copy_name(&mut self, name: &str) -> String {
        let mut copy = self
            .spare_names
            .pop()
            .unwrap_or_else(|| String::with_capacity(NAME_CAPACITY));
        name.clone_into(&mut copy);
        copy
    }
}
