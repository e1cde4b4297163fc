//! The ways in which a project begins.

use std::path::{Path, PathBuf};

use feelwright_params::{Declared, Disk, Memory, Param, Problem, sibling};
use feelwright_runtime::{Loader, Take};

use super::Project;
use crate::document::templates;
use crate::io::{paths, store};

impl Project {
    /// One of the built-in samples.
    pub fn sample(file: &str) -> Result<Self, Problem> {
        Self::new(store::samples(), file.as_ref())
    }

    /// Another scene among the files of one that has no folder yet.
    pub fn sibling(&self, file: &Path) -> Result<Self, Problem> {
        Self::new(self.unsaved.clone(), file)
    }

    /// A new project around the mannequin.
    pub fn starter() -> Result<Self, Problem> {
        let mut unsaved = templates::project(store::MANNEQUIN.as_ref())?;
        unsaved.insert(store::MANNEQUIN, feelwright_assets::MANNEQUIN);
        Self::new(unsaved, templates::SCENE.as_ref())
    }

    /// A preset, a folder with a scene in it, the scene of a take, or a new project around a model.
    pub fn open(path: &Path) -> Result<Self, Problem> {
        let path = paths::absolute(path)?;
        if paths::is_model(&path) {
            Self::new(templates::project(&path)?, templates::SCENE.as_ref())
        } else if path.is_dir() {
            Self::new(Memory::default(), &main_preset(&path)?)
        } else if let Some((take, scene)) = read_take(&path)? {
            let nearby = || {
                path.ancestors()
                    .skip(1)
                    .take(2)
                    .find_map(|it| main_preset(it).ok().filter(|it| is_scene(it)))
            };
            let lost = || {
                Problem::in_file(
                    &path,
                    "this take names no scene that is here; open its scene, then open the take",
                )
            };
            Ok(Self {
                pending_take: Some(take),
                ..Self::new(Memory::default(), &scene.or_else(nearby).ok_or_else(lost)?)?
            })
        } else {
            Self::new(Memory::default(), &path)
        }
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
    Ok(Take::from_value(&preset.value)
        .map(|take| (scene(&take), take))
        .map(|(scene, take)| (take, scene)))
}

fn is_scene(file: &Path) -> bool {
    Loader::new(Disk)
        .library_mut()
        .document(file)
        .is_ok_and(|it| it.type_name().is_none_or(|name| name == "Scene"))
}

/// The scene of a project folder: `scene.ron`, the playground, another scene, or any preset.
fn main_preset(folder: &Path) -> Result<PathBuf, Problem> {
    let rank = |file: &PathBuf| {
        (
            *file != folder.join(templates::SCENE),
            !is_scene(file),
            !file.ends_with(feelwright_presets::PLAYGROUND),
        )
    };
    let found = paths::presets_under(folder)?.into_iter().min_by_key(rank);
    found.ok_or_else(|| {
        Problem::in_file(
            folder,
            "this folder holds no presets; `feelwright new` writes a starter project",
        )
    })
}
