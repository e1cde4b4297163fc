//! A value at the last two ticks.

use feelwright_math::{Digest, Hasher, Persist};

/// A value at the previous tick and at the current one, for drawing between them or for finding a velocity.
#[derive(Clone, Copy, Debug, Default, Persist)]
pub(super) struct TickPair<T> {
    pub previous: T,
    pub current: T,
}

impl<T: Copy> TickPair<T> {
    /// A value that did not change between the two ticks.
    pub fn steady(value: T) -> Self {
        Self {
            previous: value,
            current: value,
        }
    }

    /// Moves on by a tick: the current value becomes the previous one.
    pub fn advance(&mut self, next: T) {
        self.previous = self.current;
        self.current = next;
    }

    /// Moves on by a tick in which the value does not change.
    pub fn hold(&mut self) {
        self.previous = self.current;
    }
}

impl<T: Digest> Digest for TickPair<T> {
    fn digest(&self, hasher: &mut Hasher) {
        self.previous.digest(hasher);
        self.current.digest(hasher);
    }
}
