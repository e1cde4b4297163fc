//! The ways in which a project is opened.

use std::path::{Path, PathBuf};

use feelwright_params::{Declared, Disk, Document, Memory, Param, Problem, sibling};
use feelwright_runtime::{Loader, Scene, Take};

use super::{Project, templates};
use crate::io::import::{Batch, Monitor};
use crate::io::{paths, save, source};

/// A take that was read from a file of its own.
pub struct TakeFile {
    pub take: Take,
    /// The scene that the take names, if that file exists.
    pub scene: Option<PathBuf>,
}

impl Project {
    /// One of the built-in samples.
    pub fn sample(file: &str) -> Result<Self, Problem> {
        Self::new(source::samples(), file.as_ref())
    }

    /// Another scene among the files of a project that has no folder yet.
    pub fn sibling(&self, file: &Path) -> Result<Self, Problem> {
        Self::new(self.untitled_files.clone(), file)
    }

    /// A new project around the mannequin.
    pub fn starter() -> Result<Self, Problem> {
        let mut files = templates::project(source::MANNEQUIN.as_ref())?;
        files.insert(source::MANNEQUIN, feelwright_assets::MANNEQUIN);
        Self::new(files, templates::SCENE.as_ref())
    }

    /// A new project with only a floor.
    pub fn empty() -> Result<Self, Problem> {
        let mut files = Memory::default();
        files.insert(
            templates::SCENE,
            Document::create(templates::SCENE.as_ref(), &templates::floor_scene())?.bytes(),
        );
        Self::new(files, templates::SCENE.as_ref())
    }

    /// Opens a path, with nobody to watch the progress.
    #[cfg(any(test, feature = "benchmark"))]
    pub fn open(path: &Path) -> Result<Self, Problem> {
        Self::open_watched(path, &|_, _| std::ops::ControlFlow::Continue(()))
    }

    /// Opens a preset, a folder with a scene in it, the scene of a take, or a new project around a model.
    ///
    /// A model that needs converting is converted in memory, until the project is saved.
    pub fn open_watched(path: &Path, monitor: Monitor) -> Result<Self, Problem> {
        let path = paths::absolute(path)?;

        // Where this fails, as in a read-only folder, the files are still read whole from the journal.
        _ = save::finish_interrupted(&path);

        if paths::is_importable(&path) && !path.is_dir() {
            let Batch { files, converted } = Batch::prepare(&[path], "".as_ref(), &Memory::default(), monitor)?;
            Self::new(
                templates::project_with(converted, &files[0], &[])?,
                templates::SCENE.as_ref(),
            )
        } else if path.is_dir() {
            Self::new(Memory::default(), &main_preset(&path)?)
        } else if let Some(take) = read_take(&path)? {
            Self::for_take(&path, take)
        } else {
            Self::new(Memory::default(), &path)
        }
    }

    /// Opens the scene that a take was recorded in, with the take ready to play.
    fn for_take(file: &Path, TakeFile { take, scene }: TakeFile) -> Result<Self, Problem> {
        let Some(scene) = scene.or_else(|| nearby_scene(file)) else {
            let advice = "this take names no scene that is here; open its scene, then open the take";
            return Err(Problem::in_file(file, advice));
        };

        let mut project = Self::new(Memory::default(), &scene)?;
        project.pending_take = Some(take);
        Ok(project)
    }
}

/// Reads a file as a take. Returns `None` if it holds another kind of preset.
pub fn read_take(file: &Path) -> Result<Option<TakeFile>, Problem> {
    let mut loader = Loader::new(Disk);
    if loader.library_mut().document(file)?.type_name() != Some(Take::record().name) {
        return Ok(None);
    }

    let preset = loader.open(file)?;
    if let Some(problem) = loader.check(&preset).into_iter().next() {
        return Err(problem);
    }
    let Some(take) = Take::from_value(&preset.value) else {
        return Ok(None);
    };

    let scene = named_scene(file, &take);
    Ok(Some(TakeFile { take, scene }))
}

/// The scene that a take opens on: the one that it names, or else one that is near its file.
pub fn scene_of_take(file: &Path, take: &Take) -> Option<PathBuf> {
    named_scene(file, take).or_else(|| nearby_scene(&paths::absolute(file).ok()?))
}

/// The scene that a take names, if that file exists.
fn named_scene(take_file: &Path, take: &Take) -> Option<PathBuf> {
    let scene = sibling(take_file, &take.scene);
    (!take.scene.is_empty() && Disk::locate(&scene).is_file()).then_some(scene)
}

/// The main scene of a take's own folder, or else of the folder above that.
fn nearby_scene(take_file: &Path) -> Option<PathBuf> {
    let folders = take_file.ancestors().skip(1).take(2);
    folders
        .filter_map(|folder| main_preset(folder).ok())
        .find(|file| is_scene(file))
}

/// A file that gives no type name is taken for a scene.
fn is_scene(file: &Path) -> bool {
    let document = Loader::new(Disk).library_mut().document(file);
    document.is_ok_and(|document| document.type_name().is_none_or(|name| name == Scene::record().name))
}

/// The preset to open in a project folder: `scene.ron`, the playground, another scene, or failing those any preset.
fn main_preset(folder: &Path) -> Result<PathBuf, Problem> {
    // False sorts first, and a tie goes to the first path.
    let rank = |file: &PathBuf| {
        let is_starter_scene = *file == folder.join(templates::SCENE);
        let is_playground = file.ends_with(feelwright_presets::PLAYGROUND);
        (!is_starter_scene, !is_scene(file), !is_playground)
    };
    let best = paths::presets_under(folder)?.into_iter().min_by_key(rank);
    best.ok_or_else(|| {
        Problem::in_file(
            folder,
            "this folder holds no presets; `feelwright new` writes a starter project",
        )
    })
}
