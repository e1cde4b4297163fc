//! What is open in the editor: documents, their history, and the scene that they add up to.
//!
//! The rest of the editor sees only a scene, and names things by their paths in it. A preset that is opened alone
//! is placed in a scene made to show it, and this module translates.

mod clipboard;
mod difference;
mod edit;
mod history;
mod preview;
mod recipes;
mod renaming;
mod salvage;
mod saving;
mod thing;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

pub use clipboard::Copied;
pub use difference::{Difference, differences};
pub use edit::{Change, Edit};
use feelwright_params::{
    Declared, Disk, Document, Field, Finding, Kind, Memory, Param, ParamPath, Problem, Value, sibling,
};
use feelwright_runtime::model::Model;
use feelwright_runtime::{Loader, Preset, PresetKind, Problems, Repertoire, Scene, Settings, Take};
use history::History;
pub use preview::showing;
pub use renaming::follow_renames;
pub use thing::Thing;

use crate::files::{self, Store};
use crate::starter;

pub struct Project {
    loader: Loader,
    /// The files of a project that has no folder yet.
    unsaved: Memory,
    /// The presets that were left to open this one alone, outermost first.
    trail: Vec<PathBuf>,
    /// Each edited file as it was last read or saved; `None` for one that was made here.
    saved: BTreeMap<PathBuf, Option<Document>>,
    history: History,
    open: Open,
    /// The take that it was opened for, until that is played.
    pub guest: Option<Take>,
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
                let good = earlier.filter(|open| open.preset.file == file).map(|open| open.settings.scene());
                (salvage::settings(loader, &value, &findings, good).ok_or_else(unreadable)?, findings)
            }
        };
        let within = |finding: Finding| {
            Finding::new(ParamPath::new(finding.path.strip_prefix(&root[..]).unwrap_or_default()), finding.message)
        };
        let problems = loader.trace(&preset, findings.into_iter().map(within).collect());
        let models =
            scene.characters.iter().filter_map(|(name, it)| Some((name.to_owned(), loader.model(&it.model.0).ok()?)));
        let models: BTreeMap<_, _> = models.collect();
        let repertoires = scene.characters.iter().filter_map(|(name, it)| {
            Some((name.to_owned(), loader.repertoire(models.get(name)?, &it.graph, it.tolerance()).ok()?))
        });
        Ok(Self { repertoires: repertoires.collect(), models, preset, root, scene, value, problems, settings })
    }
}

impl Project {
    fn new(unsaved: Memory, file: &Path) -> Result<Self, Problem> {
        let mut loader = Loader::new(Store::new(unsaved.clone()));
        let open = Open::read(&mut loader, file, None)?;
        Ok(Self {
            loader,
            unsaved,
            trail: Vec::new(),
            saved: BTreeMap::new(),
            history: History::default(),
            open,
            guest: None,
        })
    }

    /// One of the built-in samples.
    pub fn sample(file: &str) -> Result<Self, Problem> {
        Self::new(files::samples(), file.as_ref())
    }

    /// A new project around the mannequin.
    pub fn starter() -> Result<Self, Problem> {
        let mut unsaved = starter::project(files::MANNEQUIN.as_ref())?;
        unsaved.insert(files::MANNEQUIN, feelwright_assets::MANNEQUIN);
        Self::new(unsaved, starter::SCENE.as_ref())
    }

    /// A preset, a folder with a scene in it, the scene of a take, or a new project around a model.
    pub fn open(path: &Path) -> Result<Self, Problem> {
        let path = files::absolute(path)?;
        if files::is_model(&path) {
            Self::new(starter::project(&path)?, starter::SCENE.as_ref())
        } else if path.is_dir() {
            Self::new(Memory::default(), &main_preset(&path)?)
        } else if let Some((take, scene)) = read_take(&path)? {
            let nearby =
                || path.ancestors().skip(1).take(2).find_map(|it| main_preset(it).ok().filter(|it| is_scene(it)));
            let lost =
                || Problem::in_file(&path, "this take names no scene that is here; open its scene, then open the take");
            Ok(Self { guest: Some(take), ..Self::new(Memory::default(), &scene.or_else(nearby).ok_or_else(lost)?)? })
        } else {
            Self::new(Memory::default(), &path)
        }
    }

    /// A copy, which has all that it has read and edited.
    pub fn loader(&self) -> Loader {
        self.loader.clone()
    }

    /// Reads the open preset's text again, or switches to another file. On failure nothing changes.
    fn refresh(&mut self, file: &Path) -> Result<(), Problem> {
        self.open = Open::read(&mut self.loader, file, Some(&self.open))?;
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

    pub fn file(&self) -> &Path {
        &self.open.preset.file
    }

    pub fn kind(&self) -> PresetKind {
        self.open.preset.kind
    }

    /// The preset that going back leads to.
    pub fn reached_from(&self) -> Option<&Path> {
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
        Thing::at(path).is_named() && self.owns(&path.parent())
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
        self.open.problems.iter().map(|problem| (self.root().join(problem.path.iter()), problem))
    }

    pub fn has_problem(&self, under: &ParamPath) -> bool {
        self.problems().any(|(path, _)| path.starts_with(under))
    }

    /// A character's model, if it could be read.
    pub fn model(&self, character: &str) -> Option<&Arc<Model>> {
        self.open.models.get(character)
    }

    /// A character's clips, if its model and its clip files could be read.
    pub fn repertoire(&self, character: &str) -> Option<&Arc<Repertoire>> {
        self.open.repertoires.get(character)
    }

    /// The name of every clip that a character's graph can play, its own cuts last.
    pub fn clips(&self, character: &str) -> Vec<&str> {
        let rig = self.repertoire(character).map(|it| &it.rig).or(self.model(character).map(|it| it.rig()));
        let cuts = self.scene().characters.get(character).into_iter().flat_map(|it| it.graph.clips.names());
        let cuts = cuts.filter(|cut| rig.is_none_or(|rig| rig.clips().get(cut).is_none()));
        rig.into_iter().flat_map(|rig| rig.clips().names()).chain(cuts).collect()
    }

    /// The preset that the slot at a path takes its values from.
    pub fn origin(&self, slot: &ParamPath) -> Option<PathBuf> {
        let path = self.in_preset(slot).ok()?;
        self.loader.library().clone().preset_of(self.file(), self.kind().record(), &path)
    }

    /// Writes the open preset, or one that it takes from, with all that it refers to and any unsaved edits.
    pub fn export(&mut self, file: &Path, folder: &Path) -> Result<Vec<PathBuf>, Problems> {
        let kind = self.open.preset.files.get(file).and_then(|record| PresetKind::named(record.name));
        let preset = self.loader.open_as(file, kind.unwrap_or(self.kind()))?;
        files::export(&mut self.loader, &preset, folder)
    }

    fn in_preset(&self, path: &ParamPath) -> Result<ParamPath, Problem> {
        let outside = || Problem::in_file(self.file(), format!("`{path}` only belongs to the preview of this preset"));
        path.strip_prefix(&self.root()[..]).map(ParamPath::new).ok_or_else(outside)
    }
}

/// If a file holds a take: that, and the scene that it names if that is there.
pub fn read_take(file: &Path) -> Result<Option<(Take, Option<PathBuf>)>, Problem> {
    let mut loader = Loader::new(Disk);
    if loader.library_mut().document(file)?.type_name() != Some(Take::record().name) {
        return Ok(None);
    }
    let preset = loader.open(file)?;
    loader.check(&preset).into_iter().next().map_or(Ok(()), Err)?;
    let scene = |take: &Take| Some(sibling(file, &take.scene)).filter(|it| !take.scene.is_empty() && it.is_file());
    Ok(Take::from_value(&preset.value).map(|take| (scene(&take), take)).map(|(scene, take)| (take, scene)))
}

fn is_scene(file: &Path) -> bool {
    Loader::new(Disk).library_mut().document(file).is_ok_and(|it| it.type_name().is_none_or(|name| name == "Scene"))
}

/// The scene of a project folder: `scene.ron`, the playground, another scene, or any preset.
fn main_preset(folder: &Path) -> Result<PathBuf, Problem> {
    let rank = |file: &PathBuf| {
        (*file != folder.join(starter::SCENE), !is_scene(file), !file.ends_with(feelwright_presets::PLAYGROUND))
    };
    let found = files::presets_under(folder)?.into_iter().min_by_key(rank);
    found.ok_or_else(|| {
        Problem::in_file(folder, "this folder holds no presets; `feelwright new` writes a starter project")
    })
}
