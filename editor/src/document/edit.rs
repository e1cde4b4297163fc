//! The edits that panels ask for, and the one function that applies them.

use std::path::{Path, PathBuf};

use feelwright_params::{Param, ParamPath, Problem, Value};

use super::Project;
use super::history::Step;

/// Paths are the scene's.
#[derive(Clone, Debug, PartialEq)]
pub enum Edit {
    /// Gives a parameter a value, or adds a named entry.
    Set(ParamPath, Value),
    /// Takes out an entry and nothing else.
    Remove(ParamPath),
    /// Takes out an entry, if it is still there, with what cannot stand without it.
    Delete(ParamPath),
    /// Every reference follows.
    Rename(ParamPath, String),
    /// Adds an entry that takes its values from a preset file.
    Link(ParamPath, PathBuf),
    /// Moves a slot's values to a new preset file.
    Extract(ParamPath, PathBuf),
}

impl Edit {
    pub fn set(path: ParamPath, value: &impl Param) -> Self {
        Self::Set(path, value.to_value())
    }
}

/// Edits that are made, and undone, together.
#[derive(Clone, Debug)]
pub struct Change {
    /// What Undo calls it. While a button is held, changes with one label are one gesture.
    pub label: String,
    pub edits: Vec<Edit>,
}

impl Change {
    pub fn new(label: impl Into<String>, edit: Edit) -> Self {
        Self {
            label: label.into(),
            edits: vec![edit],
        }
    }
}

impl Project {
    /// Makes all of a change or, on failure, none of it.
    pub fn apply(&mut self, change: Change) -> Result<(), Problem> {
        let (before, file) = (self.loader.library().clone(), self.file().to_owned());
        let outcome = change
            .edits
            .iter()
            .try_for_each(|edit| self.edit(&file, edit))
            .and_then(|()| self.refresh(&file));
        if outcome.is_err() {
            *self.loader.library_mut() = before;
            return self.refresh(&file).and(outcome);
        }
        let made = |path: &PathBuf| {
            change
                .edits
                .iter()
                .any(|edit| matches!(edit, Edit::Extract(_, it) if it == path))
        };
        let changed = self.loader.library().documents().iter().filter_map(|(path, after)| {
            let before = before.documents().get(path);
            let differs = before.map_or(made(path), |before| before != after);
            differs.then(|| (path.clone(), [before.cloned(), Some(after.clone())]))
        });
        let changed: std::collections::BTreeMap<_, _> = changed.collect();
        for (path, [before, _]) in &changed {
            self.saved.entry(path.clone()).or_insert_with(|| before.clone());
        }
        self.record(change.label, Step::Files(changed));
        Ok(())
    }

    fn edit(&mut self, file: &Path, edit: &Edit) -> Result<(), Problem> {
        let record = self.kind().record();
        let (Edit::Set(path, _)
        | Edit::Remove(path)
        | Edit::Delete(path)
        | Edit::Rename(path, _)
        | Edit::Link(path, _)
        | Edit::Extract(path, _)) = edit;
        let within = self.in_preset(path)?;
        match edit {
            Edit::Set(_, value) => self.loader.library_mut().set(file, record, &within, value),
            Edit::Link(_, preset) => self.loader.library_mut().link(file, record, &within, preset),
            Edit::Remove(_) => self.loader.library_mut().remove(file, record, &within),
            Edit::Delete(_) if self.value(path).is_none() => Ok(()),
            Edit::Delete(_) => self
                .plan_remove(path)
                .iter()
                .try_for_each(|edit| self.edit(file, edit))
                .and_then(|()| self.refresh(file)),
            Edit::Rename(_, name) if name.trim().is_empty() => Err(Problem::in_file(file, "a name cannot be empty")),
            Edit::Rename(_, name) => {
                [self.references(path, name), self.mentions(path, name)]
                    .concat()
                    .iter()
                    .try_for_each(|edit| self.edit(file, edit))?;
                self.loader.library_mut().rename(file, record, &within, name)
            }
            Edit::Extract(_, target) if self.loader.library().source().read(target).is_ok() => {
                Err(Problem::in_file(target, "already exists; choose another name"))
            }
            Edit::Extract(_, target) => self.loader.library_mut().extract(file, record, &within, target),
        }
    }

    /// A name that a list does not have yet, as near to `wanted` as can be.
    pub fn free_name(&self, list: &ParamPath, wanted: &str) -> String {
        let names = std::iter::once(wanted.to_owned()).chain((2..).map(|number| format!("{wanted} {number}")));
        names
            .into_iter()
            .find(|name| self.value(&list.child(name)).is_none())
            .unwrap_or_default()
    }
}
