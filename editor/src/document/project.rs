//! The project's state, and what the rest of the editor can read of it.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use feelwright_params::{Declared, Document, Field, Kind, Memory, ParamPath, Problem, Value};
use feelwright_runtime::model::Model;
use feelwright_runtime::{ClipLibrary, Loader, PresetKind, Problems, Scene, Settings, Take};

use super::history::History;
use super::imports::Imports;
use super::open_preset::OpenPreset;
use super::variants::Variants;
use super::{ItemKind, Mend};
use crate::io::export::Export;
use crate::io::paths;
use crate::io::source::EditorSource;

/// The open preset, every file that it uses, and the edits that have been made to them.
pub struct Project {
    /// Holds every document, with its edits, and caches the models.
    pub(super) loader: Loader,
    pub(super) open: OpenPreset,
    /// The presets that were left in order to open this one alone, outermost first.
    pub(super) parents: Vec<PathBuf>,
    pub(super) history: History,
    pub(super) variants: Variants,

    /// The files of a project that has no folder yet.
    pub(super) untitled_files: Memory,
    /// What the loader reads from.
    pub(super) source: EditorSource,
    pub(super) imports: Imports,
    /// Each edited file as it was last read or saved. `None` is for a file that was made here.
    pub(super) saved: BTreeMap<PathBuf, Option<Document>>,
    /// The scene that the saved files add up to.
    pub(super) saved_scene: Value,

    /// The files on disk that cannot be used, with the reason. Their last good versions are in use.
    pub(super) unusable: BTreeMap<PathBuf, Problem>,
    /// The mend for each unusable model that the open preset names.
    pub(super) file_mends: BTreeMap<PathBuf, Mend>,
    /// The files that have been changed both here and by another program.
    pub(super) conflicts: BTreeSet<PathBuf>,
    /// The other program's versions that the designer has agreed to write over.
    pub(super) overruled: BTreeMap<PathBuf, Arc<[u8]>>,

    revision: u64,
    /// The take that the project was opened for, until that is played.
    pub pending_take: Option<Take>,
}

impl Project {
    pub(super) fn new(untitled_files: Memory, file: &Path) -> Result<Self, Problem> {
        Self::with_documents(untitled_files, file, [])
    }

    /// Opens a preset with some documents in place of their files.
    pub(super) fn with_documents(
        untitled_files: Memory,
        file: &Path,
        documents: impl IntoIterator<Item = Document>,
    ) -> Result<Self, Problem> {
        let source = EditorSource::new(untitled_files.clone());
        let mut loader = Loader::new(source.clone());
        for document in documents {
            loader.library_mut().insert(document);
        }
        let open = OpenPreset::read(&mut loader, file, None)?;

        let mut project = Self::showing(open, loader, source);
        project.imports.note_files(&untitled_files);
        project.untitled_files = untitled_files;
        project.update_variants();
        Ok(project)
    }

    /// One of the presets in use, by itself and with a copy of the loader.
    pub(super) fn view_of(&self, file: &Path) -> Option<Self> {
        let mut loader = self.loader();
        let open = OpenPreset::read(&mut loader, file, Some(&self.open)).ok()?;
        Some(Self::showing(open, loader, self.source.clone()))
    }

    fn showing(open: OpenPreset, loader: Loader, source: EditorSource) -> Self {
        Self {
            saved_scene: open.value.clone(),
            loader,
            open,
            parents: Vec::new(),
            history: History::default(),
            variants: Variants::default(),
            untitled_files: Memory::default(),
            source,
            imports: Imports::default(),
            saved: BTreeMap::new(),
            unusable: BTreeMap::new(),
            file_mends: BTreeMap::new(),
            conflicts: BTreeSet::new(),
            overruled: BTreeMap::new(),
            revision: next_revision(),
            pending_take: None,
        }
    }

    /// A copy of the loader, with all that has been read and edited, for use on another thread.
    pub fn loader(&self) -> Loader {
        self.loader.clone()
    }

    /// Takes over the models that a copy of the loader has read since it was made. The documents stay as they are.
    pub fn adopt_models(&mut self, mut loader: Loader) {
        loader.library_mut().clone_from(self.loader.library());
        self.loader = loader;
    }

    /// A preset as it is now, with its edits, if it has been read.
    pub(super) fn document(&self, file: &Path) -> Option<&Document> {
        self.loader.library().documents().get(file)
    }

    /// Reads the open preset's documents again, or switches to another file. On failure nothing changes.
    pub(super) fn refresh(&mut self, file: &Path) -> Result<(), Problem> {
        let is_another_file = file != self.file();
        self.open = OpenPreset::read(&mut self.loader, file, Some(&self.open))?;
        self.update_variants();
        self.update_file_mends();
        self.forget_unused_import_failures();
        self.bump_revision();
        if is_another_file {
            self.update_saved_scene();
        }
        Ok(())
    }

    /// Shows one of the presets in use by itself. Edits and history are shared with the scene.
    pub fn open_alone(&mut self, file: &Path) -> Result<(), Problem> {
        let parent = self.file().to_owned();
        self.refresh(file)?;
        self.parents.push(parent);
        Ok(())
    }

    /// Goes back to the preset that the open one was reached from.
    pub fn go_back(&mut self) -> Result<(), Problem> {
        if let Some(parent) = self.parents.last().cloned() {
            self.refresh(&parent)?;
            self.parents.pop();
        }
        Ok(())
    }

    /// A number that changes with every edit and save. No two projects share one.
    pub fn revision(&self) -> u64 {
        self.revision
    }

    pub(super) fn bump_revision(&mut self) {
        self.revision = next_revision();
    }

    /// The text of every preset that has been read.
    pub fn texts(&self) -> impl Iterator<Item = &str> {
        self.loader.library().documents().values().map(Document::text)
    }

    /// The files of a project that has no folder yet.
    pub fn untitled_files(&self) -> &Memory {
        &self.untitled_files
    }

    /// The open preset's file.
    pub fn file(&self) -> &Path {
        &self.open.preset.file
    }

    /// The file that the project was opened on. It differs from [`Self::file`] while a preset is shown alone.
    pub(super) fn main_file(&self) -> &Path {
        self.parents.first().map_or(self.file(), PathBuf::as_path)
    }

    /// The folder that the project's files are in. A project that has none yet has an empty path.
    pub fn folder(&self) -> &Path {
        paths::project_folder(self.main_file())
    }

    pub fn kind(&self) -> PresetKind {
        self.open.preset.kind
    }

    /// The preset that going back leads to.
    pub fn parent_preset(&self) -> Option<&Path> {
        self.parents.last().map(PathBuf::as_path)
    }

    /// Where the open preset is in the scene. Only what is at or below this path can be edited.
    pub fn root(&self) -> &ParamPath {
        &self.open.root
    }

    /// Whether a path is part of the open preset, and not of the scene that was made to show it.
    pub fn owns(&self, path: &ParamPath) -> bool {
        path.starts_with(self.root())
    }

    /// Whether a path is an entry of one of the open preset's lists.
    pub fn can_remove(&self, path: &ParamPath) -> bool {
        ItemKind::at(path).is_named() && self.owns(&path.parent())
    }

    /// The values as authored, mistakes and all, under the active variant.
    pub fn scene(&self) -> &Scene {
        self.variants.view().map_or(&self.open.scene, |view| &view.scene)
    }

    /// The authored value at a path, under the active variant.
    pub fn value(&self, path: &[String]) -> Option<&Value> {
        self.variants
            .view()
            .map_or(&self.open.value, |view| &view.value)
            .get(path)
    }

    /// The value at a path as the files on disk have it.
    pub fn saved_value(&self, path: &[String]) -> Option<&Value> {
        self.saved_scene.get(path)
    }

    /// The declaration of the parameter at a path, and the type of the value there.
    pub fn describe(&self, path: &[String]) -> Option<(&'static Field, &'static Kind)> {
        Scene::record().describe(self.value(&[])?, path)
    }

    /// What runs: the scene under the active variant, with placeholders, and with other faulty parts as they last worked.
    pub fn settings(&self) -> &Settings {
        self.variants.view().map_or(&self.open.settings, |view| &view.settings)
    }

    /// Every problem, each with the path in the scene that it concerns.
    pub fn problems(&self) -> impl ExactSizeIterator<Item = (ParamPath, &Problem)> {
        let problems: Vec<_> = self
            .unusable_files()
            .map(|(_, problem)| problem)
            .chain(self.imports.failures())
            .chain(&self.open.problems)
            .chain(self.variants.problems())
            .collect();
        problems
            .into_iter()
            .map(|problem| (self.root().join(problem.path.iter()), problem))
    }

    /// The files that another program has broken or removed, each with what is wrong.
    pub fn unusable_files(&self) -> impl Iterator<Item = (&PathBuf, &Problem)> {
        // A model that nothing names any more stops nothing, until an undo brings it back.
        let is_in_use = |file: &PathBuf| !paths::is_model(file) || self.file_mends.contains_key(file);
        self.unusable.iter().filter(move |(file, _)| is_in_use(file))
    }

    /// Whether there is a problem at or below a path.
    pub fn has_problem(&self, under: &ParamPath) -> bool {
        self.problems().any(|(path, _)| path.starts_with(under))
    }

    /// A character's model, if it could be read.
    pub fn model(&self, character: &str) -> Option<&Arc<Model>> {
        self.open.models.get(character)
    }

    /// The name of every mesh of a character's model, and then of each of its props.
    pub fn mesh_and_prop_names(&self, character: &str) -> Vec<&str> {
        let mut names = self
            .model(character)
            .map(|model| model.mesh_names())
            .unwrap_or_default();
        if let Some(character) = self.scene().characters.get(character) {
            names.extend(character.props.names());
        }
        names
    }

    /// A character's clips, if its model and its clip files could be read.
    pub fn clip_library(&self, character: &str) -> Option<&Arc<ClipLibrary>> {
        self.open.clip_libraries.get(character)
    }

    /// The name of every clip that a character's graph can play.
    pub fn clips(&self, character: &str) -> Vec<&str> {
        // First come the imported clips. If a clip file is unreadable, the model's own are still known.
        let rig = match self.clip_library(character) {
            Some(library) => Some(&library.rig),
            None => self.model(character).map(|model| model.rig()),
        };
        let mut names: Vec<_> = rig.into_iter().flat_map(|rig| rig.clips().names()).collect();

        // Then come those that the graph cuts from them under names of its own.
        if let Some(character) = self.scene().characters.get(character) {
            let is_cut = |name: &&str| rig.is_none_or(|rig| rig.clips().get(name).is_none());
            names.extend(character.graph.clips.names().filter(is_cut));
        }
        names
    }

    /// The preset that the slot at a path takes its values from.
    pub fn linked_preset(&self, slot: &ParamPath) -> Option<PathBuf> {
        let path = self.path_in_preset(slot).ok()?;
        self.loader
            .library()
            .clone()
            .preset_of(self.file(), self.kind().record(), &path)
    }

    /// Prepares the export of the open preset, or of one that it uses, with any unsaved edits.
    ///
    /// The work is returned so that it can run on another thread.
    pub fn export(&self, file: PathBuf, folder: PathBuf) -> impl FnOnce() -> Result<Export, Problems> + Send + use<> {
        let kind = self.open.kind_of(&file).unwrap_or(self.kind());
        let mut loader = self.loader();
        move || {
            let preset = loader.open_as(file, kind)?;
            Export::new(&mut loader, &preset, &folder)
        }
    }

    /// Turns a path in the scene into one in the open preset.
    pub(super) fn path_in_preset(&self, path: &ParamPath) -> Result<ParamPath, Problem> {
        match path.strip_prefix(&self.root()[..]) {
            Some(inside) => Ok(ParamPath::new(inside)),
            None => Err(Problem::in_file(
                self.file(),
                format!("`{path}` only belongs to the preview of this preset"),
            )),
        }
    }
}

fn next_revision() -> u64 {
    static NEXT: AtomicU64 = AtomicU64::new(1);
    NEXT.fetch_add(1, Ordering::Relaxed)
}
