//! Loading a preset through the asset server.
//!
//! Which files a preset needs is known only once it has been read. So it is read with the files that have been
//! fetched, those that it asked for in vain are fetched, and it is read again. The runtime's loader keeps what it has
//! parsed, both from one round to the next and from one hot reload to the next.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use bevy::asset::io::Reader;
use bevy::asset::{AssetLoader, AssetPath, LoadContext};
use bevy::prelude::*;
use feelwright_runtime::params::{Problem, normalize};
use feelwright_runtime::{Loader, PresetKind, Problems};

use super::Preset;
use super::files::FetchedFiles;

/// Clones share what they keep.
#[derive(Clone, Default, Resource, TypePath)]
pub struct PresetLoader {
    /// A load takes its preset's entry out, so two loads at once never share one.
    kept: Arc<Mutex<HashMap<AssetPath<'static>, PresetReader>>>,
    loads_models: Arc<AtomicBool>,
}

/// What is kept of one preset between its loads.
struct PresetReader {
    files: FetchedFiles,
    loader: Loader,
    /// The files whose latest versions cannot be used. The loader still has their last good ones.
    unusable: BTreeMap<PathBuf, Problem>,
}

impl PresetLoader {
    /// The files that the last load of a preset fetched.
    pub fn files_of(&self, preset: &AssetPath<'static>) -> Option<FetchedFiles> {
        Some(self.lock().get(preset)?.files.clone())
    }

    #[cfg(feature = "render")]
    pub fn load_models(&self) {
        self.loads_models.store(true, Ordering::Relaxed);
    }

    fn lock(&self) -> MutexGuard<'_, HashMap<AssetPath<'static>, PresetReader>> {
        self.kept.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl AssetLoader for PresetLoader {
    type Asset = Preset;
    type Settings = ();
    type Error = Problems;

    async fn load(&self, reader: &mut dyn Reader, _: &(), context: &mut LoadContext<'_>) -> Result<Preset, Problems> {
        let file = normalize(context.path().path());
        let mut bytes = Vec::new();
        if let Err(error) = reader.read_to_end(&mut bytes).await {
            return Err(Problem::in_file(&file, format!("cannot be read: {error}")).into());
        }

        let kept = self.lock().remove(context.path());
        let mut preset_reader = kept.unwrap_or_else(PresetReader::new);
        preset_reader.files.insert(&file, Ok(bytes.into()));
        let preset = preset_reader.read(&file, context).await;
        self.lock().insert(context.path().clone(), preset_reader);

        let mut preset = preset?;
        if self.loads_models.load(Ordering::Relaxed) {
            preset.models = models_of(&preset, context);
        }
        Ok(preset)
    }
}

impl PresetReader {
    fn new() -> Self {
        let files = FetchedFiles::default();
        Self {
            loader: Loader::new(files.clone()),
            files,
            unusable: BTreeMap::new(),
        }
    }

    async fn read(&mut self, file: &Path, context: &mut LoadContext<'_>) -> Result<Preset, Problems> {
        // Fetch what the last load needed, and parse again whatever of it has changed.
        let known = self.loader.files();
        for path in known.iter().filter(|path| *path != file) {
            self.files.fetch(path, context).await;
        }
        for path in &known {
            match self.loader.reread(path) {
                Ok(true) => _ = self.unusable.remove(path),
                Ok(false) => {}
                Err(problem) => _ = self.unusable.insert(path.clone(), problem),
            }
        }

        // Each round finds the files that are one step further away.
        let mut fetched: BTreeSet<_> = known.into_iter().chain([file.to_owned()]).collect();
        loop {
            let preset = self.build(file);
            let mut missing = self.loader.files();
            missing.retain(|path| fetched.insert(path.clone()));
            if missing.is_empty() {
                return preset;
            }
            for path in &missing {
                self.files.fetch(path, context).await;
            }

            // A model is kept even if one of its images could not be read, so it must hear that the image has come.
            for path in &missing {
                _ = self.loader.reread(path);
            }
        }
    }

    fn build(&mut self, file: &Path) -> Result<Preset, Problems> {
        let preset = self.loader.open(file)?;

        // A file that the preset no longer uses may well have been deleted.
        let is_in_use =
            |path: &&PathBuf| preset.files.contains_key(*path) || self.files.get(path).is_some_and(|file| file.is_ok());
        let unusable = self
            .unusable
            .keys()
            .filter(is_in_use)
            .map(|path| self.unusable[path].clone());
        let mut problems: Vec<_> = unusable.collect();

        let mut settings = None;
        if preset.kind == PresetKind::Scene {
            settings = Some(self.loader.settings(&preset)?);
        } else {
            problems.extend(self.loader.check(&preset));
        }
        if !problems.is_empty() {
            return Err(Problems(problems));
        }

        Ok(Preset {
            type_name: preset.kind.record().name,
            values: preset.value,
            settings,
            models: Vec::new(),
        })
    }
}

/// Starts loading each glTF file that a scene draws.
#[cfg(feature = "render")]
fn models_of(preset: &Preset, context: &mut LoadContext) -> Vec<UntypedHandle> {
    use feelwright_runtime::physics::Shape;

    let mut files = BTreeSet::new();
    let scene = preset.settings().map(|settings| settings.scene());
    for character in scene.iter().flat_map(|scene| scene.characters.values()) {
        files.insert(&character.model.0);
        files.extend(character.props.values().map(|prop| &prop.model.0));
    }
    for body in scene.iter().flat_map(|scene| scene.bodies.values()) {
        if let Shape::Mesh { model, .. } = &body.shape {
            files.insert(&model.0);
        }
    }

    let load = |file: &PathBuf| {
        let path = super::files::beside(context.path(), file);
        context.load::<Gltf>(path).untyped()
    };
    files.into_iter().map(load).collect()
}

#[cfg(not(feature = "render"))]
fn models_of(_: &Preset, _: &mut LoadContext) -> Vec<UntypedHandle> {
    Vec::new()
}
