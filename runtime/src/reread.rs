//! Reading a loader's files again when they have changed.

use std::collections::BTreeMap;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use feelwright_params::{Document, Problem, Source};

use crate::Loader;
use crate::model::Model;

/// The hash of each file as it was last read. `None` for one that could not be.
#[derive(Clone, Default)]
pub(crate) struct Seen(Arc<Mutex<BTreeMap<PathBuf, Option<u64>>>>);

impl Seen {
    fn lock(&self) -> MutexGuard<'_, BTreeMap<PathBuf, Option<u64>>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

pub(crate) struct Noting<S> {
    pub source: S,
    pub seen: Seen,
}

impl<S: Source> Source for Noting<S> {
    fn read(&self, path: &Path) -> io::Result<Arc<[u8]>> {
        let bytes = self.source.read(path);
        let hash = bytes.as_deref().ok().map(xxhash_rust::xxh3::xxh3_64);
        self.seen.lock().insert(path.to_owned(), hash);
        bytes
    }
}

impl Loader {
    /// Every file that it or a clone of it has read, or has tried to.
    pub fn files(&self) -> Vec<PathBuf> {
        self.seen.lock().keys().cloned().collect()
    }

    /// Reads a file again, and returns whether it has changed. If the new version cannot be used, the old one is kept.
    pub fn reread(&mut self, file: &Path) -> Result<bool, Problem> {
        let before = self.seen.lock().get(file).copied().flatten();
        let bytes = self.library().source().read(file);
        if self.seen.lock().get(file).copied().flatten() == before {
            return Ok(false);
        }
        if self.library().documents().contains_key(file) {
            let bytes = bytes.map_err(|error| Problem::in_file(file, format!("cannot be read: {error}")))?;
            self.library_mut().insert(Document::parse(file, &bytes)?);
        }
        let users = self
            .models
            .iter()
            .filter(|(own, model)| *own == file || model.sidecars().iter().any(|it| it == file));
        for own in users.map(|(own, _)| own.clone()).collect::<Vec<_>>() {
            let model = Model::load(self.library().source(), &own)?;
            self.meshes.remove(&own);
            self.models.insert(own, Arc::new(model));
        }
        if let Some(old) = self.textures.remove(file)
            && let Err(cause) = self.texture(file)
        {
            self.textures.insert(file.to_owned(), old);
            return Err(Problem::in_file(file, cause));
        }
        Ok(true)
    }
}
