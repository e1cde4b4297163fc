//! The names of bodies that have just been removed.

use std::collections::HashMap;
use std::sync::Arc;

use feelwright_physics::BodyHandle;

/// Keeps the name of a removed body for one more simulated tick. That tick reports the end of the body's contacts,
/// and a game must still be able to name the body in those events.
#[derive(Debug, Default)]
pub(super) struct RemovedBodies {
    /// The bodies that were removed since the latest simulated tick began.
    recent: HashMap<BodyHandle, BodyNames<Arc<str>>>,
    /// The bodies that were removed before it began, and which it is the last to mention.
    earlier: HashMap<BodyHandle, BodyNames<Arc<str>>>,
}

/// The names by which a rule can mean a body.
#[derive(Clone, Copy, Debug)]
pub(super) struct BodyNames<Name> {
    /// The body's own name, or for a capsule or a limb its character's.
    pub own: Name,
    /// The scene's character that that one is a copy of. For any other body, it is the body's own name again.
    pub like: Name,
}

impl RemovedBodies {
    pub fn remember(&mut self, handle: BodyHandle, own: &Arc<str>, like: &Arc<str>) {
        let names = BodyNames {
            own: Arc::clone(own),
            like: Arc::clone(like),
        };
        self.recent.insert(handle, names);
    }

    pub fn names_of(&self, body: BodyHandle) -> Option<BodyNames<&str>> {
        let names = self.recent.get(&body).or_else(|| self.earlier.get(&body))?;
        Some(BodyNames {
            own: &names.own,
            like: &names.like,
        })
    }

    /// Forgets the bodies that no event can mention any more.
    pub fn begin_tick(&mut self) {
        std::mem::swap(&mut self.recent, &mut self.earlier);
        self.recent.clear();
    }

    pub fn clear(&mut self) {
        self.recent.clear();
        self.earlier.clear();
    }
}
