//! What a player is doing with the buttons that a scene names.

use std::sync::Arc;

use feelwright_math::{Digest, Hasher, Persist, State};

use super::sparse_list::SparseList;

/// The scene's own buttons that are down, or that have gone down since the last tick.
#[derive(Debug, Default, State)]
pub(super) struct NamedButtons {
    active: SparseList<ActiveButton>,
}

#[derive(Clone, Debug, Persist)]
struct ActiveButton {
    name: Arc<str>,
    is_held: bool,
    was_pressed: bool,
}

impl Digest for ActiveButton {
    fn digest(&self, hasher: &mut Hasher) {
        self.name.digest(hasher);
        [self.is_held, self.was_pressed].digest(hasher);
    }
}

impl NamedButtons {
    pub fn is_held(&self, name: &str) -> bool {
        self.find(name).is_some_and(|button| button.is_held)
    }

    /// Whether a button has gone down since the last tick, even if it is up again.
    pub fn was_pressed(&self, name: &str) -> bool {
        self.find(name).is_some_and(|button| button.was_pressed)
    }

    /// The names of the buttons that are down.
    pub fn held(&self) -> impl Iterator<Item = &str> {
        let held = self.active.iter().filter(|button| button.is_held);
        held.map(|button| &*button.name)
    }

    pub fn set(&mut self, name: &str, down: bool) {
        if let Some(button) = self.active.iter_mut().find(|button| *button.name == *name) {
            button.was_pressed |= down && !button.is_held;
            button.is_held = down;
        } else if down {
            self.active.push(ActiveButton {
                name: name.into(),
                is_held: true,
                was_pressed: true,
            });
        }
    }

    /// Forgets the presses that the tick has seen.
    pub fn end_tick(&mut self) {
        self.active.retain(|button| button.is_held);
        for button in self.active.iter_mut() {
            button.was_pressed = false;
        }
    }

    fn find(&self, name: &str) -> Option<&ActiveButton> {
        self.active.iter().find(|button| *button.name == *name)
    }
}
