//! What is open in the editor: documents, their history, and the scene that they add up to.
//!
//! The rest of the editor sees only a scene, and names things by their paths in it. A preset that is opened alone
//! is placed in a scene made to show it, and this module translates.

mod clipboard;
mod compound_edits;
mod difference;
mod edit;
mod history;
mod item_kind;
mod last_good;
mod opening;
mod placement;
mod preview;
pub mod recovery;
mod reload;
mod renaming;
mod saving;
mod schema;
pub mod templates;

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

pub use clipboard::Clipboard;
pub use difference::{Difference, differences};
pub use edit::{Change, Edit};
use feelwright_params::{Declared, Document, Field, Finding, Kind, Memory, Param, ParamPath, Problem, Value};
use feelwright_runtime::model::Model;
use feelwright_runtime::{Loader, Preset, PresetKind, Problems, Repertoire, Scene, Settings, Take};
use history::History;
pub use item_kind::ItemKind;
pub use opening::read_take;
pub use placement::Placement;
pub use preview::showing;
pub use reload::ReloadedFiles;
pub use renaming::follow_renames;
pub(crate) use schema::key;

use crate::io::export;
use crate::io::store::Store;

pub struct Project {
    loader: Loader,
    /// The files of a project that has no folder yet.
    unsaved: Memory,
    /// The presets that were left to open this one alone, outermost first.
    trail: Vec<PathBuf>,
    /// Each edited file as it was last read or saved; `None` for one that was made here.
    saved: BTreeMap<PathBuf, Option<Document>>,
    /// The scene that those add up to.
    baseline: Value,
    /// Why each of some files on disk is not the version that is in use.
    unusable: BTreeMap<PathBuf, Problem>,
    /// The files that have been changed both here and elsewhere, and the other versions that may be written over.
    conflicts: BTreeSet<PathBuf>,
    overruled: BTreeMap<PathBuf, Arc<[u8]>>,
    /// Another after every change, also between projects.
    revision: u64,
    history: History,
    open: Open,
    /// The take that it was opened for, until that is played.
    pub pending_take: Option<Take>,
}

/// All that follows from the open preset's text.
struct Open {
    preset: Preset,
    /// Where the preset is in the scene.
    root: ParamPath,
    scene: Scene,
    value: Value,
    problems: Vec<Problem>,
    /// By character.
    models: BTreeMap<String, Arc<Model>>,
    repertoires: BTreeMap<String, Arc<Repertoire>>,
    /// What runs: the scene, with the parts that have problems as they last worked.
    settings: Settings,
}

impl Open {
    fn read(loader: &mut Loader, file: &Path, earlier: Option<&Self>) -> Result<Self, Problem> {
        // A file with no type name is whatever the slot that it was opened from takes.
        let taken_as = earlier.and_then(|open| PresetKind::named(open.preset.files.get(file)?.name));
        let preset = match taken_as {
            Some(kind) => loader.open_as(file, kind)?,
            None => loader.open(file)?,
        };
        let unreadable = || Problem::in_file(file, "its values do not fit their declarations");
        let (scene, root) = preview::scene(&preset, loader).ok_or_else(unreadable)?;
        let value = scene.to_value();
        let (settings, findings) = match loader.build(&scene) {
            Ok(settings) => (settings, Vec::new()),
            Err(findings) => {
                let good = earlier
                    .filter(|open| open.preset.file == file)
                    .map(|open| open.settings.scene());
                (
                    last_good::settings(loader, &value, &findings, good).ok_or_else(unreadable)?,
                    findings,
                )
            }
        };
        let within = |finding: Finding| {
            Finding::new(
                ParamPath::new(finding.path.strip_prefix(&root[..]).unwrap_or_default()),
                finding.message,
            )
        };
        let problems = loader.trace(&preset, findings.into_iter().map(within).collect());
        let models = scene
            .characters
            .iter()
            .filter_map(|(name, it)| Some((name.to_owned(), loader.model(&it.model.0).ok()?)));
        let models: BTreeMap<_, _> = models.collect();
        let repertoires = scene.characters.iter().filter_map(|(name, it)| {
            Some((
                name.to_owned(),
                loader.repertoire(models.get(name)?, &it.graph, it.tolerance()).ok()?,
            ))
        });
        Ok(Self {
            repertoires: repertoires.collect(),
            models,
            preset,
            root,
            scene,
            value,
            problems,
            settings,
        })
    }
}

impl Project {
    fn new(unsaved: Memory, file: &Path) -> Result<Self, Problem> {
        Self::with_documents(unsaved, file, [])
    }

    /// With some documents in place of their files.
    fn with_documents(
        unsaved: Memory,
        file: &Path,
        documents: impl IntoIterator<Item = Document>,
    ) -> Result<Self, Problem> {
        let mut loader = Loader::new(Store::new(unsaved.clone()));
        documents.into_iter().for_each(|it| loader.library_mut().insert(it));
        let (open, (trail, saved, unusable, conflicts, overruled, history, pending_take)) =
            (Open::read(&mut loader, file, None)?, Default::default());
        Ok(Self {
            baseline: open.value.clone(),
            revision: next_revision(),
            loader,
            unsaved,
            trail,
            saved,
            unusable,
            conflicts,
            overruled,
            history,
            open,
            pending_take,
        })
    }

    /// A copy, which has all that it has read and edited.
    pub fn loader(&self) -> Loader {
        self.loader.clone()
    }

    /// Takes over the models that a copy has read since.
    pub fn adopt_models(&mut self, mut loader: Loader) {
        loader.library_mut().clone_from(self.loader.library());
        self.loader = loader;
    }

    /// Reads the open preset's text again, or switches to another file. On failure nothing changes.
    fn refresh(&mut self, file: &Path) -> Result<(), Problem> {
        let is_another = file != self.file();
        (self.open, self.revision) = (Open::read(&mut self.loader, file, Some(&self.open))?, next_revision());
        if is_another {
            self.rebase();
        }
        Ok(())
    }

    /// Shows one of the presets in use by itself. Edits and history are shared with the scene.
    pub fn open_alone(&mut self, file: &Path) -> Result<(), Problem> {
        let left = self.file().to_owned();
        self.refresh(file)?;
        self.trail.push(left);
        Ok(())
    }

    /// Goes back to the preset that the open one was reached from.
    pub fn go_back(&mut self) -> Result<(), Problem> {
        if let Some(file) = self.trail.last().cloned() {
            self.refresh(&file)?;
            self.trail.pop();
        }
        Ok(())
    }

    pub fn revision(&self) -> u64 {
        self.revision
    }

    /// The text of every preset that it has read.
    pub fn texts(&self) -> impl Iterator<Item = &str> {
        self.loader.library().documents().values().map(Document::text)
    }

    /// The files of a project that has no folder yet.
    pub fn untitled_files(&self) -> &Memory {
        &self.unsaved
    }

    /// The folder that its files are in. One that has none yet has an empty path.
    pub fn folder(&self) -> &Path {
        let home = self
            .trail
            .first()
            .map_or(self.file(), PathBuf::as_path)
            .parent()
            .unwrap_or("".as_ref());
        home.parent().filter(|_| home.ends_with("scenes")).unwrap_or(home)
    }

    /// A value as the files on disk have it.
    pub fn saved_value(&self, path: &[String]) -> Option<&Value> {
        self.baseline.get(path)
    }

    pub fn file(&self) -> &Path {
        &self.open.preset.file
    }

    pub fn kind(&self) -> PresetKind {
        self.open.preset.kind
    }

    /// The preset that going back leads to.
    pub fn parent_preset(&self) -> Option<&Path> {
        self.trail.last().map(PathBuf::as_path)
    }

    /// Where the open preset is in the scene. Only what is at or below it can be edited.
    pub fn root(&self) -> &ParamPath {
        &self.open.root
    }

    pub fn owns(&self, path: &ParamPath) -> bool {
        path.starts_with(self.root())
    }

    /// Whether a path is an entry of one of the open preset's lists.
    pub fn can_remove(&self, path: &ParamPath) -> bool {
        ItemKind::at(path).is_named() && self.owns(&path.parent())
    }

    /// The values as authored, mistakes and all.
    pub fn scene(&self) -> &Scene {
        &self.open.scene
    }

    pub fn value(&self, path: &[String]) -> Option<&Value> {
        self.open.value.get(path)
    }

    pub fn describe(&self, path: &[String]) -> Option<(&'static Field, &'static Kind)> {
        Scene::record().describe(&self.open.value, path)
    }

    pub fn settings(&self) -> &Settings {
        &self.open.settings
    }

    /// Each with the path in the scene that it concerns.
    pub fn problems(&self) -> impl ExactSizeIterator<Item = (ParamPath, &Problem)> {
        let all: Vec<_> = self.unusable.values().chain(&self.open.problems).collect();
        all.into_iter()
            .map(|problem| (self.root().join(problem.path.iter()), problem))
    }

    pub fn has_problem(&self, under: &ParamPath) -> bool {
        self.problems().any(|(path, _)| path.starts_with(under))
    }

    /// A character's model, if it could be read.
    pub fn model(&self, character: &str) -> Option<&Arc<Model>> {
        self.open.models.get(character)
    }

    /// A character's clips, if its model and its clip files could be read.
    pub fn clip_library(&self, character: &str) -> Option<&Arc<Repertoire>> {
        self.open.repertoires.get(character)
    }

    /// The name of every clip that a character's graph can play, its own cuts last.
    pub fn clips(&self, character: &str) -> Vec<&str> {
        let rig = self
            .clip_library(character)
            .map(|it| &it.rig)
            .or(self.model(character).map(|it| it.rig()));
        let cuts = self
            .scene()
            .characters
            .get(character)
            .into_iter()
            .flat_map(|it| it.graph.clips.names());
        let cuts = cuts.filter(|cut| rig.is_none_or(|rig| rig.clips().get(cut).is_none()));
        rig.into_iter()
            .flat_map(|rig| rig.clips().names())
            .chain(cuts)
            .collect()
    }

    /// The preset that the slot at a path takes its values from.
    pub fn origin(&self, slot: &ParamPath) -> Option<PathBuf> {
        let path = self.in_preset(slot).ok()?;
        self.loader
            .library()
            .clone()
            .preset_of(self.file(), self.kind().record(), &path)
    }

    /// The work of writing the open preset, or one that it takes from, with all that it refers to and any unsaved edits.
    pub fn export(
        &self,
        file: PathBuf,
        folder: PathBuf,
    ) -> impl FnOnce(&dyn Fn() -> bool) -> Result<Vec<PathBuf>, Problems> + Send + use<> {
        let kind = self
            .open
            .preset
            .files
            .get(&file)
            .and_then(|record| PresetKind::named(record.name));
        let (mut loader, kind) = (self.loader(), kind.unwrap_or(self.kind()));
        move |wanted| {
            let preset = loader.open_as(file, kind)?;
            export::export(&mut loader, &preset, &folder, wanted)
        }
    }

    fn in_preset(&self, path: &ParamPath) -> Result<ParamPath, Problem> {
        let outside = || {
            Problem::in_file(
                self.file(),
                format!("`{path}` only belongs to the preview of this preset"),
            )
        };
        path.strip_prefix(&self.root()[..])
            .map(ParamPath::new)
            .ok_or_else(outside)
    }
}

fn next_revision() -> u64 {
    static NEXT: std::sync::atomic::AtomicU64 = std::sync::atomic::AtomicU64::new(1);
    NEXT.fetch_add(1, std::sync::atomic::Ordering::Relaxed)
}
