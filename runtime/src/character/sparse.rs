//! State that most runs leave at its default.

use std::ops::{Deref, DerefMut};

use feelwright_math::{Digest, Hasher, Persist};

/// A value that adds nothing to the hash while it is its type's default. A run that never uses the feature which it
/// holds then matches the takes of releases that lacked that feature.
#[derive(Clone, Copy, Debug, Default, Persist)]
pub(crate) struct Sparse<T>(pub T);

impl<T: Default + Digest + PartialEq> Digest for Sparse<T> {
    fn digest(&self, hasher: &mut Hasher) {
        if self.0 != T::default() {
            self.0.digest(hasher);
        }
    }
}

impl<T> Deref for Sparse<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.0
    }
}

impl<T> DerefMut for Sparse<T> {
    fn deref_mut(&mut self) -> &mut T {
        &mut self.0
    }
}
