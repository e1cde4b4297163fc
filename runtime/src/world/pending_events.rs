//! The events that commands cause between ticks, which the next simulated tick reports.

use feelwright_math::{Digest, Hasher, Persist};

use super::event::{Event, RaisedEvent};

/// Events that no tick has reported yet. They are state, since a snapshot can be taken while they wait.
#[derive(Clone, Debug, Default, Persist)]
pub(super) struct PendingEvents(Vec<Event>);

impl PendingEvents {
    pub fn push(&mut self, event: Event) {
        self.0.push(event);
    }

    /// Whether a character has been launched since the last simulated tick.
    pub fn has_launch_of(&self, character: &str) -> bool {
        let mut events = self.0.iter();
        events.any(|event| matches!(event, Event::Launched(launch) if launch.character == character))
    }

    /// The game's own events among them.
    pub fn raised(&self) -> impl Iterator<Item = &RaisedEvent> {
        self.0.iter().filter_map(|event| {
            if let Event::Raised(raised) = event {
                Some(raised)
            } else {
                None
            }
        })
    }

    pub fn drain(&mut self) -> impl Iterator<Item = Event> {
        self.0.drain(..)
    }
}

impl Digest for PendingEvents {
    /// Only raised events are hashed. The others set off no rule, and repeat what the rest of the state says.
    fn digest(&self, hasher: &mut Hasher) {
        for raised in self.raised() {
            raised.name.digest(hasher);
            raised.position.digest(hasher);
            raised.strength.digest(hasher);
        }
    }
}
