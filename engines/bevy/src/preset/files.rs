//! The bridge from Bevy's asynchronous readers to the runtime's loader, which wants a file's bytes at once.

use std::collections::BTreeMap;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use bevy::asset::io::AssetReaderError;
use bevy::asset::{AssetPath, LoadContext, ReadAssetBytesError};
use feelwright_runtime::params::Source;

/// A file's bytes, or why it could not be read.
pub type Fetched = Result<Arc<[u8]>, String>;

/// The files that have been fetched for one preset. Clones share them.
#[derive(Clone, Default)]
pub struct FetchedFiles(Arc<Mutex<BTreeMap<PathBuf, Fetched>>>);

impl FetchedFiles {
    pub fn get(&self, path: &Path) -> Option<Fetched> {
        self.lock().get(path).cloned()
    }

    pub fn insert(&self, path: &Path, fetched: Fetched) {
        self.lock().insert(path.to_owned(), fetched);
    }

    pub fn paths(&self) -> Vec<PathBuf> {
        self.lock().keys().cloned().collect()
    }

    /// Reads a file from the source that a preset is loaded from. Bevy then loads the preset again when that changes.
    pub async fn fetch(&self, path: &Path, context: &mut LoadContext<'_>) {
        let asset_path = beside(context.path(), path);
        let fetched = if asset_path.is_unapproved() {
            Err("it is outside the assets folder; export the scene there".to_owned())
        } else {
            match context.read_asset_bytes(asset_path).await {
                Ok(bytes) => Ok(bytes.into()),
                Err(ReadAssetBytesError::AssetReaderError(AssetReaderError::NotFound(_))) => {
                    Err("there is no such file".to_owned())
                }
                Err(error) => Err(error.to_string()),
            }
        };
        self.insert(path, fetched);
    }

    fn lock(&self) -> MutexGuard<'_, BTreeMap<PathBuf, Fetched>> {
        // Each change is one insertion, so a panic on another thread cannot leave it half made.
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Source for FetchedFiles {
    fn read(&self, path: &Path) -> io::Result<Arc<[u8]>> {
        let fetched = self
            .get(path)
            .unwrap_or_else(|| Err("it has not been fetched yet".to_owned()));
        fetched.map_err(io::Error::other)
    }
}

/// The asset path of a file in the same source as a preset.
pub fn beside(preset: &AssetPath, file: &Path) -> AssetPath<'static> {
    AssetPath::from_path_buf(file.to_owned()).with_source(preset.source().clone_owned())
}
