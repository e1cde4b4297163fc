//! The loader, which reads each file once and keeps what it has read.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use feelwright_animation::Graph;
use feelwright_params::{Declared, Document, Finding, Library, Problem, Source, normalize};
use feelwright_physics::TriangleMesh;

use super::assets::{LoadedAssets, NoFiles};
use super::change_tracking::FileHashes;
use super::clip_library::{ClipLibrary, ClipLibraryCache};
use super::preset::{Preset, PresetKind};
use super::problems::Problems;
use super::sounds::read_sound;
use super::textures::read_png;
use crate::model::{Image, Model};

/// Reads presets and models from one source of bytes, each only once.
#[derive(Clone)]
pub struct Loader {
    library: Library,
    file_hashes: FileHashes,
    assets: LoadedAssets,
}

impl Loader {
    /// A loader that has read nothing yet.
    pub fn new(source: impl Source + 'static) -> Self {
        let file_hashes = FileHashes::default();
        Self {
            library: Library::new(file_hashes.track(source)),
            file_hashes,
            assets: LoadedAssets::default(),
        }
    }

    /// A loader that has these assets, and can read nothing more.
    pub(crate) fn limited_to(assets: &LoadedAssets) -> Self {
        Self {
            assets: assets.clone(),
            ..Self::new(NoFiles)
        }
    }

    pub(crate) fn assets(&self) -> &LoadedAssets {
        &self.assets
    }

    /// Notes the file of the scene that is about to be built, by which the editor knows a game's scene.
    #[cfg(feature = "link")]
    pub(crate) fn name_scene(&mut self, file: &Path) {
        self.assets.scene_name = file.file_name().unwrap_or_default().to_string_lossy().into_owned();
    }

    /// The documents that the loader has read.
    #[doc(hidden)]
    pub fn library(&self) -> &Library {
        &self.library
    }

    /// The documents that the loader has read. Edit them here and open the preset again.
    #[doc(hidden)]
    pub fn library_mut(&mut self) -> &mut Library {
        &mut self.library
    }

    /// Reads a preset of any kind, mistakes and all. Fails only if the file itself cannot be parsed.
    pub fn open(&mut self, file: impl AsRef<Path>) -> Result<Preset, Problem> {
        let kind = PresetKind::of(&self.library.document(file.as_ref())?)?;
        self.open_as(file, kind)
    }

    /// Reads a preset that must be of one kind, even if the file does not say so.
    #[doc(hidden)]
    pub fn open_as(&mut self, file: impl AsRef<Path>, kind: PresetKind) -> Result<Preset, Problem> {
        let file = normalize(file.as_ref());
        let loaded = self.library.load(&file, kind.record())?;
        Ok(Preset {
            file,
            kind,
            value: loaded.value,
            files: loaded.files,
            read_problems: loaded.problems,
        })
    }

    /// Reads a material, an emitter, a graph or any other preset by its type, for a game that uses one system alone.
    pub fn load<T: Declared>(&mut self, file: impl AsRef<Path>) -> Result<T, Problems> {
        let loaded = self.library.load(file.as_ref(), T::record())?;
        match T::from_value(&loaded.value) {
            Some(preset) if loaded.problems.is_empty() => Ok(preset),
            Some(_) | None => Err(Problems(loaded.problems)),
        }
    }

    /// The problems met in reading a preset, and then these findings about its values, each at its place in a file.
    #[doc(hidden)]
    pub fn trace(&mut self, preset: &Preset, findings: Vec<Finding>) -> Vec<Problem> {
        let mut problems = preset.read_problems.clone();

        // A value that could not be read has its default, and findings about that default would only mislead.
        let findings = findings
            .into_iter()
            .filter(|finding| !preset.failed_to_read(&finding.path));
        for finding in findings.take(Finding::MAX_REPORTED) {
            problems.push(self.library.trace(&preset.file, preset.kind.record(), finding));
        }
        problems
    }

    /// Reads a glTF model.
    pub fn model(&mut self, file: impl AsRef<Path>) -> Result<Arc<Model>, Problem> {
        let file = normalize(file.as_ref());
        if let Some(model) = self.assets.models.get(&file) {
            return Ok(Arc::clone(model));
        }

        let model = Arc::new(Model::load(self.library.source(), &file)?);
        let hash = self.file_hashes.of_model(&file, &model);
        self.assets.model_hashes.insert(file.clone(), hash);
        self.assets.models.insert(file, Arc::clone(&model));
        Ok(model)
    }

    /// The clip library for a graph on a model: the model's own clips, and those of the graph's other files.
    ///
    /// With a `tolerance`, in the model's units, the clips that the graph plays are compressed. The path of a finding
    /// starts at the graph.
    #[doc(alias = "clip_library")]
    pub fn repertoire(
        &mut self,
        model: &Arc<Model>,
        graph: &Graph,
        tolerance: Option<f32>,
    ) -> Result<Arc<ClipLibrary>, Finding> {
        if let Some(library) = self.assets.clip_libraries.get(model, graph, tolerance) {
            return Ok(library);
        }

        let library = Arc::new(ClipLibrary::new(model, graph, tolerance, |file| self.model(file))?);
        self.assets.clip_libraries.insert(Arc::clone(&library));
        Ok(library)
    }

    /// The triangles of a model at a scale, to collide with.
    pub(crate) fn collision_mesh(&mut self, file: &Path, scale: f32) -> Result<TriangleMesh, Problem> {
        let model = self.model(file)?;
        self.assets.meshes.get_or_build(file, &model, scale)
    }

    /// Reads a PNG image for particles.
    pub(super) fn texture(&mut self, file: &Path) -> Result<Image, String> {
        if let Some(image) = self.assets.textures.get(file) {
            return Ok(image.clone());
        }

        let image = read_png(self.library.source(), file)?;
        self.assets.textures.insert(file.to_owned(), image.clone());
        Ok(image)
    }

    /// Reads a sound file into the loaded assets, unless it is there already.
    pub(super) fn load_sound(&mut self, file: &Path) -> Result<(), String> {
        if !self.assets.sounds.contains_key(file) {
            let bytes = read_sound(self.library.source(), file)?;
            self.assets.sounds.insert(file.to_owned(), bytes);
        }
        Ok(())
    }

    /// Every file that this loader or a clone of it has read, or has tried to.
    pub fn files(&self) -> Vec<PathBuf> {
        self.file_hashes.files()
    }

    /// Reads a file again, and returns whether it has changed. If the new version cannot be used, the old one is kept.
    #[doc(alias = "reload")]
    pub fn reread(&mut self, file: &Path) -> Result<bool, Problem> {
        // Reading a file updates its hash.
        let old_hash = self.file_hashes.get(file);
        let bytes = self.library.source().read(file);
        if self.file_hashes.get(file) == old_hash {
            return Ok(false);
        }

        // Replace whatever was made from the file.
        if self.library.documents().contains_key(file) {
            let bytes = bytes.map_err(|error| Problem::in_file(file, format!("cannot be read: {error}")))?;
            self.library.insert(Document::parse(file, &bytes)?);
        }
        self.reload_models_using(file)?;
        if let Some(texture) = self.assets.textures.get_mut(file) {
            *texture = read_png(self.library.source(), file).map_err(|cause| Problem::in_file(file, cause))?;
        }
        if let Some(sound) = self.assets.sounds.get_mut(file) {
            *sound = read_sound(self.library.source(), file).map_err(|cause| Problem::in_file(file, cause))?;
        }
        Ok(true)
    }

    /// Reads again each model that is in a file, or that names it for a buffer or an image.
    fn reload_models_using(&mut self, file: &Path) -> Result<(), Problem> {
        for (model_file, model) in &mut self.assets.models {
            if model_file == file || model.named_files().iter().flatten().any(|named| named == file) {
                *model = Arc::new(Model::load(self.library.source(), model_file)?);
                let hash = self.file_hashes.of_model(model_file, model);
                self.assets.model_hashes.insert(model_file.clone(), hash);
                self.assets.meshes.forget(model_file);

                // A library is found again by the paths of its clip files, and this may be one of them.
                self.assets.clip_libraries = ClipLibraryCache::default();
            }
        }
        Ok(())
    }
}
