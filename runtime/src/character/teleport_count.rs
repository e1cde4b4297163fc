//! Telling a teleport from a move.

use feelwright_math::{Digest, Hasher, Persist};

/// How often a character has been put somewhere without passing along the way. A camera cuts when this changes.
#[derive(Clone, Copy, Debug, Default, Eq, PartialEq, Persist)]
pub(crate) struct TeleportCount(u32);

impl TeleportCount {
    pub(super) fn increment(&mut self) {
        self.0 = self.0.wrapping_add(1);
    }
}

impl Digest for TeleportCount {
    /// Nothing that is simulated reads the count.
    fn digest(&self, _: &mut Hasher) {}
}
