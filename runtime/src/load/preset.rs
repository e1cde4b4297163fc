//! The kinds of preset file, and a preset that has been read.

use std::collections::BTreeMap;
use std::path::PathBuf;

use feelwright_animation::Graph;
use feelwright_params::{Declared, Document, ParamPath, Problem, Record, Value, unknown_name};
use feelwright_particles::{Effect, Emitter};
use feelwright_physics::{Material, Solver};

use crate::character::Character;
use crate::replay::{SaveGame, Take};
use crate::scene::{FollowCamera, Scene};

/// What a preset file holds.
#[derive(Clone, Copy, Debug, Eq, PartialEq)]
#[non_exhaustive]
pub enum PresetKind {
    /// The file holds a [`Scene`].
    Scene,
    /// The file holds a [`Solver`].
    Solver,
    /// The file holds a [`Material`].
    Material,
    /// The file holds an [`Effect`].
    Effect,
    /// The file holds an [`Emitter`].
    Emitter,
    /// The file holds a [`Character`].
    Character,
    /// The file holds a [`Graph`].
    Graph,
    /// The file holds a [`Take`].
    Take,
    /// The file holds a [`SaveGame`].
    SaveGame,
    /// The file holds a [`FollowCamera`].
    Camera,
}

impl PresetKind {
    /// Every kind of preset.
    pub const ALL: &[Self] = &[
        Self::Scene,
        Self::Solver,
        Self::Material,
        Self::Effect,
        Self::Emitter,
        Self::Character,
        Self::Graph,
        Self::Take,
        Self::SaveGame,
        Self::Camera,
    ];

    /// The declarations of this kind's fields.
    pub fn record(self) -> &'static Record {
        match self {
            Self::Scene => Scene::record(),
            Self::Solver => Solver::record(),
            Self::Material => Material::record(),
            Self::Effect => Effect::record(),
            Self::Emitter => Emitter::record(),
            Self::Character => Character::record(),
            Self::Graph => Graph::record(),
            Self::Take => Take::record(),
            Self::SaveGame => SaveGame::record(),
            Self::Camera => FollowCamera::record(),
        }
    }

    /// The kind whose files start with this type name.
    #[doc(hidden)]
    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|kind| kind.record().name == name)
    }

    /// The kind that a document says it is. One that gives no type name is a scene.
    pub(super) fn of(document: &Document) -> Result<Self, Problem> {
        let Some(name) = document.type_name() else {
            return Ok(Self::Scene);
        };
        let known_names = Self::ALL.iter().map(|kind| kind.record().name);
        Self::named(name).ok_or_else(|| document.problem_at_start(unknown_name("kind of preset", name, known_names)))
    }
}

/// A preset as it was read, merged with the presets that it inherits from. It may have mistakes.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Preset {
    /// The file that it was read from.
    pub file: PathBuf,
    /// What the file holds.
    pub kind: PresetKind,
    /// The value of every field. A field that could not be read has its default.
    pub value: Value,
    /// Its own file and those that it inherits from, each with the record that it was read as.
    pub files: BTreeMap<PathBuf, &'static Record>,
    pub(super) read_problems: Vec<Problem>,
}

impl Preset {
    /// Carries out `PATH=VALUE`, with the value written as in a file. No file changes.
    pub fn assign(&mut self, assignment: &str) -> Result<ParamPath, String> {
        feelwright_params::assign(self.kind.record(), &mut self.value, assignment, &self.file)
    }

    pub(crate) fn has_read_problems(&self) -> bool {
        !self.read_problems.is_empty()
    }

    /// Whether the value at a path, or one that contains it, could not be read.
    pub(super) fn failed_to_read(&self, path: &ParamPath) -> bool {
        self.read_problems
            .iter()
            .any(|problem| !problem.path.is_empty() && path.starts_with(&problem.path))
    }
}
