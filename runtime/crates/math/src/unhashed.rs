//! State that is snapshotted but not hashed.

use std::ops::{Deref, DerefMut};

use crate::{Digest, Hasher, Persist};

/// A value that adds nothing to the hash. Use it for what follows from hashed state, and for what is only drawn.
#[derive(Copy, Debug, Default, Persist)]
pub struct Unhashed<T>(pub T);

impl<T> Digest for Unhashed<T> {
    fn digest(&self, _: &mut Hasher) {}
}

impl<T: Clone> Clone for Unhashed<T> {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }

    fn clone_from(&mut self, source: &Self) {
        self.0.clone_from(&source.0);
    }
}

impl<T> Deref for Unhashed<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.0
    }
}

impl<T> DerefMut for Unhashed<T> {
    fn deref_mut(&mut self) -> &mut T {
        &mut self.0
    }
}
