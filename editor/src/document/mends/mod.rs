//! What a new version of a model breaks, the placeholders that play meanwhile, and the edits that mend it.
//!
//! A *break* is a setting that its model no longer fits. A survey finds every break in a scene, and makes a copy of
//! the scene in which each has a placeholder. Only that copy runs. The documents change when a [`Mend`] is applied.

mod bones;
mod clips;
mod files;
mod likeness;
mod markers;
mod meshes;
mod plan;
mod references;
mod rig_history;

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

pub use clips::is_rest_pose_file;
use feelwright_params::{Finding, ParamPath};
use feelwright_runtime::{Loader, Scene};
pub(super) use files::find_moved_model;
pub(super) use likeness::Spelling;
pub(super) use rig_history::RigHistory;

use super::Edit;
use crate::io::paths;

/// What one click does about a break.
#[derive(Clone, Debug, PartialEq)]
pub enum Mend {
    /// Makes whatever names a missing clip or bone name this one.
    Relink(MissingName, String),
    /// Takes out whatever names a missing clip or bone.
    Forget(MissingName),
    /// Points a parameter at the file that its model has probably become.
    RelinkFile(ParamPath, PathBuf),
    /// Asks the designer for a parameter's model.
    ChooseFile(ParamPath),
    Edit {
        label: String,
        edit: Edit,
    },
}

/// A clip or a bone that the scene names, and that a character's rig lacks.
#[derive(Clone, Debug, PartialEq)]
pub struct MissingName {
    pub part: RigPart,
    pub character: String,
    pub name: String,
}

#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub enum RigPart {
    Clip,
    Bone,
}

impl Mend {
    /// The mend for a parameter whose file cannot be read, given the file that was found in its place.
    pub(super) fn for_file(parameter: ParamPath, found: Option<PathBuf>) -> Self {
        match found {
            Some(file) => Self::RelinkFile(parameter, file),
            None => Self::ChooseFile(parameter),
        }
    }

    /// The text of the mend's button, and of its undo step.
    pub fn label(&self) -> String {
        match self {
            Self::Relink(missing, new) => format!("Relink {} to {new}", missing.name),
            Self::Forget(missing) => format!("Stop using {}", missing.name),
            Self::RelinkFile(_, file) => format!("Relink to {}", paths::file_name(file)),
            Self::ChooseFile(_) => "Choose a model…".to_owned(),
            Self::Edit { label, .. } => label.clone(),
        }
    }
}

pub(super) struct Break {
    /// Its path is in the scene.
    pub finding: Finding,
    pub mend: Mend,
}

/// The breaks in a scene, and the scene that runs in spite of them.
pub(super) struct Survey {
    pub scene: Scene,
    pub breaks: Vec<Break>,
    /// The characters whose model is a placeholder. Their clips and bones say nothing about the real model's.
    without_model: BTreeSet<String>,
    /// The characters that have a clip file left out, which may well hold the clips that they lack.
    without_clip_file: BTreeSet<String>,
    /// What each unreadable file has probably become.
    found_files: BTreeMap<PathBuf, Option<PathBuf>>,
}

impl Survey {
    /// `folder` is where a model that has moved is looked for.
    pub fn new(scene: &Scene, loader: &mut Loader, history: &RigHistory, folder: &Path) -> Self {
        let mut survey = Self {
            scene: scene.clone(),
            breaks: Vec::new(),
            without_model: BTreeSet::new(),
            without_clip_file: BTreeSet::new(),
            found_files: BTreeMap::new(),
        };

        // Each stage needs the one before: clip files are matched to bones, and markers are placed on clips.
        survey.replace_models(loader, folder);
        survey.leave_out_missing_meshes(loader, folder);
        survey.replace_bones(loader, history);
        survey.leave_out_clip_files(loader, folder);
        survey.replace_clips(loader, history);
        survey
    }

    fn report(&mut self, path: ParamPath, message: String, mend: Mend) {
        if self.breaks.len() < Finding::MAX_REPORTED {
            let finding = Finding::new(path, message);
            self.breaks.push(Break { finding, mend });
        }
    }

    fn character_names(&self) -> Vec<String> {
        self.scene.characters.names().map(str::to_owned).collect()
    }
}
