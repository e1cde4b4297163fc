//! Where a character comes back after a fall.

use feelwright_math::{Digest, Hasher, Persist};

use super::controller::moves::{MoveKind, MoveSet};
use super::root_transform::RootTransform;

/// A character's start and its latest checkpoint.
#[derive(Clone, Copy, Debug, Persist)]
pub(super) struct Respawn {
    /// Where the scene or a command first put the character.
    pub start: RootTransform,
    pub checkpoint: Option<RootTransform>,
    /// The checkpoint and the respawn that the graph has yet to hear of.
    pub news: MoveSet,
}

impl Digest for Respawn {
    /// The start is given from outside, as settings are. A run with no checkpoint and no fall adds nothing to the
    /// hash, so it matches the takes of every release.
    fn digest(&self, hasher: &mut Hasher) {
        if self.checkpoint.is_some() || self.news != MoveSet::default() {
            self.checkpoint.digest(hasher);
            self.news.digest(hasher);
        }
    }
}

impl Respawn {
    pub fn starting_at(start: RootTransform) -> Self {
        Self {
            start,
            checkpoint: None,
            news: MoveSet::default(),
        }
    }

    pub fn place(&self) -> RootTransform {
        self.checkpoint.unwrap_or(self.start)
    }

    /// Makes a place the checkpoint. Returns `false`, and does nothing, if it is that already.
    pub fn reach(&mut self, place: RootTransform) -> bool {
        let is_new = self.checkpoint.is_none_or(|last| last.position != place.position);
        if is_new {
            self.checkpoint = Some(place);
            self.news.insert(MoveKind::Checkpoint);
        }
        is_new
    }
}
