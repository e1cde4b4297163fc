//! Knowing which files have been read, and whether one has changed since.

use std::collections::BTreeMap;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use feelwright_params::Source;
use xxhash_rust::xxh3::xxh3_64;

use crate::model::Model;

/// The hash of each file as it was last read, or `None` for one that could not be. Clones share one table.
#[derive(Clone, Default)]
pub(super) struct FileHashes(Arc<Mutex<BTreeMap<PathBuf, Option<u64>>>>);

impl FileHashes {
    /// Wraps a source, so that every read from it is recorded here.
    pub fn track<S: Source>(&self, source: S) -> TrackedSource<S> {
        TrackedSource {
            source,
            hashes: self.clone(),
        }
    }

    /// The hash of a file, if the last attempt to read it succeeded.
    pub fn get(&self, file: &Path) -> Option<u64> {
        self.lock().get(file).copied().flatten()
    }

    /// A hash of a model's own file, and of those that it names.
    pub fn of_model(&self, file: &Path, model: &Model) -> u64 {
        let mut hashes = vec![self.get(file)];
        hashes.extend(model.named_files().iter().flatten().map(|named| self.get(named)));
        feelwright_math::hash(&hashes)
    }

    /// Every file that was asked for, whether or not it could be read. A field with no file chosen names none.
    pub fn files(&self) -> Vec<PathBuf> {
        let is_named = |path: &&PathBuf| !path.as_os_str().is_empty();
        self.lock().keys().filter(is_named).cloned().collect()
    }

    fn lock(&self) -> MutexGuard<'_, BTreeMap<PathBuf, Option<u64>>> {
        // Each change is one insertion, so a panic on another thread cannot leave the table half updated.
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// A source of bytes that records the hash of each file that is read from it.
pub(super) struct TrackedSource<S> {
    source: S,
    hashes: FileHashes,
}

impl<S: Source> Source for TrackedSource<S> {
    fn read(&self, path: &Path) -> io::Result<Arc<[u8]>> {
        let bytes = self.source.read(path);
        let hash = bytes.as_deref().ok().map(xxh3_64);
        self.hashes.lock().insert(path.to_owned(), hash);
        bytes
    }
}
