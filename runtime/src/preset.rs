//! The kinds of preset file, and one that has been read.

use std::collections::BTreeMap;
use std::path::PathBuf;

use feelwright_animation::Graph;
use feelwright_params::{Declared, Document, ParamPath, Problem, Record, Value, unknown_name};
use feelwright_particles::{Effect, Emitter};
use feelwright_physics::{Material, Solver};

use crate::{Character, Scene, Take};

/// What a preset file holds.
#[derive(Clone, Copy, Debug, Eq, PartialEq)]
#[non_exhaustive]
pub enum PresetKind {
    /// A [`Scene`].
    Scene,
    /// A [`Solver`].
    Solver,
    /// A [`Material`].
    Material,
    /// An [`Effect`].
    Effect,
    /// An [`Emitter`].
    Emitter,
    /// A [`Character`].
    Character,
    /// A [`Graph`].
    Graph,
    /// A [`Take`].
    Take,
}

impl PresetKind {
    /// Every kind.
    pub const ALL: &[Self] = &[
        Self::Scene,
        Self::Solver,
        Self::Material,
        Self::Effect,
        Self::Emitter,
        Self::Character,
        Self::Graph,
        Self::Take,
    ];

    /// The declarations of its fields.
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
        }
    }

    /// The kind whose files start with this name.
    #[doc(hidden)]
    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|kind| kind.record().accepts_name(name))
    }

    /// A document that gives no type name is a scene.
    pub(crate) fn of(document: &Document) -> Result<Self, Problem> {
        let Some(name) = document.type_name() else {
            return Ok(Self::Scene);
        };
        let known = Self::ALL.iter().map(|kind| kind.record().name);
        Self::named(name).ok_or_else(|| document.problem_at_start(unknown_name("kind of preset", name, known)))
    }
}

/// A preset as it was read, merged with those that it takes from. It may have mistakes.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Preset {
    /// Its file.
    pub file: PathBuf,
    /// What it holds.
    pub kind: PresetKind,
    /// Every field. One that could not be read has its default.
    pub value: Value,
    /// Its file and those that it takes from, each with what it was read as.
    pub files: BTreeMap<PathBuf, &'static Record>,
    pub(crate) misread: Vec<Problem>,
}

impl Preset {
    /// Carries out `PATH=VALUE`, with the value written as in a file. No file changes.
    pub fn assign(&mut self, assignment: &str) -> Result<ParamPath, String> {
        feelwright_params::assign(self.kind.record(), &mut self.value, assignment, &self.file)
    }
}
