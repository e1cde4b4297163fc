//! Which preset each part of a graph is written in. A graph may take its states from a chain of presets.

use std::path::{Path, PathBuf};

use feelwright_params::{ParamPath, Problem, Value};
use feelwright_runtime::PresetKind;

use crate::document::edit::set_in_file;
use crate::document::{ItemKind, Project};
use crate::io::paths;

/// The two ends of the chain of presets that write an entry. They differ if one overrides part of it.
pub(super) struct Homes {
    /// The preset that adds the entry.
    pub origin: PathBuf,
    /// The preset that has the last word on it.
    pub outermost: PathBuf,
}

impl Homes {
    pub fn is_only(&self, file: &Path) -> bool {
        self.origin == file && self.outermost == file
    }

    /// Why an entry that one preset overrides in another cannot be regrouped.
    pub fn refusal(&self, entry: &ParamPath) -> String {
        format!(
            "the {} `{}` comes from {}, and {} overrides it; remove that override first",
            ItemKind::at(entry).noun(),
            entry.name(),
            paths::file_name(&self.origin),
            paths::file_name(&self.outermost)
        )
    }
}

impl Project {
    pub(super) fn homes_of(&self, entry: &ParamPath) -> Homes {
        let mut library = self.loader.library().clone();
        let mut home = |path: &ParamPath| {
            let path = self.path_in_preset(path);
            let home = path.and_then(|path| library.home(self.file(), self.kind().record(), &path));
            home.unwrap_or_else(|_| self.file().to_owned())
        };

        // A field that no file writes belongs to the last preset that has the entry, and no field has an empty name.
        Homes {
            origin: home(&entry.child("")),
            outermost: home(entry),
        }
    }

    /// The characters that take an entry of a graph from the same preset as its own character, including that one.
    pub(super) fn characters_sharing(&self, entry: &ParamPath) -> Vec<&str> {
        let owner = ItemKind::Character.name_in(entry);
        let origin = self.homes_of(entry).origin;
        let shares = |name: &str| {
            let theirs = in_character(name, entry);
            let is_alike = self.base_value(&theirs).is_some() == self.base_value(entry).is_some();
            origin != self.file() && is_alike && self.homes_of(&theirs).origin == origin
        };

        let names = self.open.scene.characters.names();
        names.filter(|name| Some(*name) == owner || shares(name)).collect()
    }

    /// Writes a part of a character's graph in one preset of its chain, and not in one that this inherits from.
    pub(in crate::document) fn set_in(&mut self, file: &Path, path: &ParamPath, value: &Value) -> Result<(), Problem> {
        let kind = self.open.kind_of(file).unwrap_or(self.kind());

        // The path starts `characters.NAME.graph`, and a preset's own paths start below its slot.
        let path = match kind {
            PresetKind::Graph => ParamPath::new(&path[3..]),
            PresetKind::Character => ParamPath::new(&path[2..]),
            _ => self.path_in_preset(path)?,
        };
        set_in_file(self.loader.library_mut(), file, kind.record(), &path, value)
    }
}

/// The path in a character of what a path leads to in another.
pub(super) fn in_character(name: &str, path: &ParamPath) -> ParamPath {
    ItemKind::Character.path(name).join(&path[2..])
}
