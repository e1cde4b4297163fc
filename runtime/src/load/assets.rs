//! The models, images and sounds that a loader has read, kept so that a running world can build things without files.

use std::collections::BTreeMap;
use std::fmt;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use feelwright_params::{Source, normalize};

use super::clip_library::ClipLibraryCache;
use super::mesh_cache::MeshCache;
use crate::model::{Image, Model};

/// What a loader has made of its files. A clone shares all of it.
#[derive(Clone, Default)]
pub(crate) struct LoadedAssets {
    pub(super) models: BTreeMap<PathBuf, Arc<Model>>,
    /// A hash of the files that each model was read from.
    pub(super) model_hashes: BTreeMap<PathBuf, u64>,
    pub(super) textures: BTreeMap<PathBuf, Image>,
    pub(super) sounds: BTreeMap<PathBuf, Arc<[u8]>>,
    pub(super) clip_libraries: ClipLibraryCache,
    pub(super) meshes: MeshCache,
    /// The name of the file of the scene that was read last, without its folder.
    #[cfg(feature = "link")]
    pub(super) scene_name: String,
}

impl LoadedAssets {
    pub fn model_hash(&self, file: &Path) -> Option<u64> {
        self.model_hashes.get(&normalize(file)).copied()
    }

    #[cfg(feature = "link")]
    pub fn scene_name(&self) -> &str {
        &self.scene_name
    }

    /// Whether every model that both have was read from the same bytes.
    #[cfg(feature = "link")]
    pub fn has_same_models(&self, other: &Self) -> bool {
        let is_same = |(file, hash)| other.model_hashes.get(file).is_none_or(|others| others == hash);
        self.model_hashes.iter().all(is_same)
    }

    pub fn sound(&self, file: &Path) -> Option<&Arc<[u8]>> {
        self.sounds.get(file)
    }

    fn files(&self) -> impl Iterator<Item = &PathBuf> {
        self.models.keys().chain(self.textures.keys()).chain(self.sounds.keys())
    }

    /// The file that this very model was read from.
    pub fn file_of(&self, model: &Model) -> Option<&Path> {
        let mut models = self.models.iter();
        let (file, _) = models.find(|(_, loaded)| std::ptr::eq(&***loaded, model))?;
        Some(file)
    }

    /// The loaded file whose path ends most like `file`, with at least the same file name. A command cannot know
    /// which folder the game has loaded its scene from.
    pub fn closest_file(&self, file: &Path) -> Option<&Path> {
        let common_ending = |loaded: &Path| {
            let pairs = loaded.components().rev().zip(file.components().rev());
            pairs.take_while(|(one, other)| one == other).count()
        };
        let loaded = self.files().map(PathBuf::as_path);
        let closest = loaded.max_by_key(|loaded| (*loaded == file, common_ending(loaded)))?;
        (common_ending(closest) > 0).then_some(closest)
    }
}

impl fmt::Debug for LoadedAssets {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.debug_list().entries(self.files()).finish()
    }
}

/// The source of a running world, which has no files.
pub(super) struct NoFiles;

impl Source for NoFiles {
    fn read(&self, _: &Path) -> io::Result<Arc<[u8]>> {
        Err(io::Error::other(
            "a running world can only use the files that its scene was loaded with",
        ))
    }
}
