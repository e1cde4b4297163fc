//! The names of bodies that have just been removed.

use feelwright_physics::BodyHandle;

/// Keeps the name of a removed body for one more simulated tick. That tick reports the end of the body's contacts,
/// and a game must still be able to name the body in those events.
#[derive(Debug, Default)]
pub(super) struct RemovedBodies {
    entries: Vec<RemovedBody>,
}

#[derive(Debug)]
struct RemovedBody {
    handle: BodyHandle,
    name: String,
    /// Whether a simulated tick has begun since the removal.
    has_had_last_tick: bool,
}

impl RemovedBodies {
    pub fn remember(&mut self, handle: BodyHandle, name: &str) {
        self.entries.push(RemovedBody {
            handle,
            name: name.to_owned(),
            has_had_last_tick: false,
        });
    }

    pub fn name_of(&self, body: BodyHandle) -> Option<&str> {
        let entry = self.entries.iter().find(|entry| entry.handle == body)?;
        Some(&entry.name)
    }

    /// Forgets the bodies that no event can mention any more.
    pub fn begin_tick(&mut self) {
        self.entries.retain(|entry| !entry.has_had_last_tick);
        for entry in &mut self.entries {
            entry.has_had_last_tick = true;
        }
    }

    pub fn clear(&mut self) {
        self.entries.clear();
    }
}
