//! A list of state that most runs leave empty.

use std::ops::{Deref, DerefMut};

use feelwright_math::{Digest, Hasher, Persist};

/// A list that adds nothing to the hash while it is empty. A run that never uses the feature which it holds then
/// matches the takes of releases that lacked that feature.
#[derive(Debug, Persist)]
pub(crate) struct SparseList<T>(Vec<T>);

impl<T: Digest> Digest for SparseList<T> {
    fn digest(&self, hasher: &mut Hasher) {
        if !self.0.is_empty() {
            self.0.digest(hasher);
        }
    }
}

impl<T> Default for SparseList<T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<T: Clone> Clone for SparseList<T> {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }

    fn clone_from(&mut self, source: &Self) {
        self.0.clone_from(&source.0);
    }
}

impl<T> Deref for SparseList<T> {
    type Target = Vec<T>;

    fn deref(&self) -> &Vec<T> {
        &self.0
    }
}

impl<T> DerefMut for SparseList<T> {
    fn deref_mut(&mut self) -> &mut Vec<T> {
        &mut self.0
    }
}
