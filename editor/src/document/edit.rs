//! The edits that panels ask for, and the one function that applies them.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use feelwright_params::{Library, Memory, Param, ParamPath, Problem, Record, Value};

use super::Project;
use super::history::{BeforeAfter, StepChange};
use super::naming::first_free_name;

/// One edit. Its path is in the scene, also when a preset is open alone.
#[derive(Clone, Debug, PartialEq)]
pub enum Edit {
    /// Gives a parameter a value, in the active variant if there is one, or adds a named entry.
    Set(ParamPath, Value),
    /// Gives a parameter a value in the base, whichever variant is active.
    SetBase(ParamPath, Value),
    /// Gives a part of a graph a value in the base, in a preset of the caller's choice among those that it comes from.
    SetIn(ParamPath, PathBuf, Value),
    /// Takes out an entry and nothing else.
    Remove(ParamPath),
    /// Takes out an entry, if it is still there, with what cannot stand without it.
    Delete(ParamPath),
    /// Gives an entry a new name, which every reference to it follows.
    Rename(ParamPath, String),
    /// Adds an entry that takes its values from a preset file.
    Link(ParamPath, PathBuf),
    /// Adds an entry that is written as another was, and so has the same links. `value` is what the text stood for.
    AddAsText {
        path: ParamPath,
        text: String,
        value: Value,
    },
    /// Moves a slot's values to a new preset file.
    Extract(ParamPath, PathBuf),
}

impl Edit {
    /// The value that it gives to its path, if that is all that it does.
    fn new_value(&self) -> Option<&Value> {
        let (Self::Set(_, value) | Self::SetBase(_, value)) = self else {
            return None;
        };
        Some(value)
    }

    pub fn set(path: ParamPath, value: &impl Param) -> Self {
        Self::Set(path, value.to_value())
    }

    pub(super) fn path(&self) -> &ParamPath {
        match self {
            Self::Set(path, _)
            | Self::SetBase(path, _)
            | Self::SetIn(path, ..)
            | Self::Remove(path)
            | Self::Delete(path)
            | Self::Rename(path, _)
            | Self::Link(path, _)
            | Self::AddAsText { path, .. }
            | Self::Extract(path, _) => path,
        }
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

    /// Whether one of the edits makes this file.
    fn creates(&self, file: &Path) -> bool {
        self.edits
            .iter()
            .any(|edit| matches!(edit, Edit::Extract(_, target) if target == file))
    }
}

impl Project {
    /// Makes all of a change, as one undo step, or on failure none of it.
    pub fn apply(&mut self, change: Change) -> Result<(), Problem> {
        let change = self.route_change(change);
        let mut edits = Some(change.edits);
        self.apply_each(&change.label, |_| edits.take())
    }

    /// Makes edits for as long as `plan_next` gives any, each on the result of the last. They are one undo step, and
    /// on failure none of them is made. They are planned on the base, and made to it.
    pub(super) fn apply_each(
        &mut self,
        label: &str,
        plan_next: impl FnMut(&Self) -> Option<Vec<Edit>>,
    ) -> Result<(), Problem> {
        self.suspend_variants();
        let outcome = self.apply_each_to_documents(label, plan_next);
        self.resume_variants();
        outcome
    }

    fn apply_each_to_documents(
        &mut self,
        label: &str,
        mut plan_next: impl FnMut(&Self) -> Option<Vec<Edit>>,
    ) -> Result<(), Problem> {
        let library_before = self.loader.library().clone();
        let file = self.file().to_owned();
        let mut change = Change {
            label: label.to_owned(),
            edits: Vec::new(),
        };

        while let Some(edits) = plan_next(self) {
            if let Err(problem) = self.apply_edits(&file, &edits).and_then(|()| self.refresh(&file)) {
                *self.loader.library_mut() = library_before;
                self.refresh(&file)?;
                return Err(problem);
            }
            change.edits.extend(edits);
        }

        self.record_change(change, &library_before);
        Ok(())
    }

    /// Notes the documents that a change has altered, for saving and for undo.
    pub(super) fn record_change(&mut self, change: Change, library_before: &Library) {
        let mut files = BTreeMap::new();
        for (path, after) in self.loader.library().documents() {
            // A document that is new to the library may only have been read for the first time.
            let before = library_before.documents().get(path);
            let is_altered = match before {
                Some(before) => before != after,
                None => change.creates(path),
            };
            if !is_altered {
                continue;
            }

            self.saved.entry(path.clone()).or_insert_with(|| before.cloned());
            files.insert(
                path.clone(),
                BeforeAfter {
                    before: before.cloned(),
                    after: Some(after.clone()),
                },
            );
        }
        self.record(change.label, StepChange::Files(files));
    }

    fn apply_edits(&mut self, file: &Path, edits: &[Edit]) -> Result<(), Problem> {
        // Each edit reads and rewrites a whole file, so values that are set one after another go together.
        let both_set = |first: &Edit, second: &Edit| first.new_value().and(second.new_value()).is_some();
        for run in edits.chunk_by(both_set) {
            if let [edit] = run {
                self.apply_edit(file, edit)?;
                continue;
            }

            let mut values = Vec::new();
            for edit in run {
                let path = self.path_in_preset(edit.path())?;
                values.extend(edit.new_value().map(|value| (path, value)));
            }
            let record = self.kind().record();
            self.loader.library_mut().set_each(file, record, &values)?;
        }
        Ok(())
    }

    fn apply_edit(&mut self, file: &Path, edit: &Edit) -> Result<(), Problem> {
        let record = self.kind().record();
        let path = self.path_in_preset(edit.path())?;

        match edit {
            Edit::Set(_, value) | Edit::SetBase(_, value) => self.loader.library_mut().set(file, record, &path, value),
            Edit::SetIn(part, preset, value) => self.set_in(preset, part, value),
            Edit::Link(_, preset) => self.loader.library_mut().link(file, record, &path, preset),
            Edit::AddAsText { text, value, .. } => {
                self.loader.library_mut().add_as_text(file, record, &path, text, value)
            }
            Edit::Remove(_) => self.loader.library_mut().remove(file, record, &path),
            Edit::Delete(item) => {
                // An earlier edit of the same change may have taken it along.
                if self.value(item).is_none() {
                    return Ok(());
                }
                self.apply_edits(file, &self.removal_edits(item))?;
                self.refresh(file)
            }
            Edit::Rename(item, name) => {
                if name.trim().is_empty() {
                    return Err(Problem::in_file(file, "a name cannot be empty"));
                }
                if let Some(mechanic) = self.unknown_mechanic_naming(item) {
                    let old = item.name();
                    let message = format!("`{mechanic}` names `{old}`, so rename it in the game's own editor");
                    return Err(Problem::in_file(file, message));
                }
                self.rename_inside_presets(item, name)?;
                self.apply_edits(file, &self.rename_edits(item, name))?;
                self.loader.library_mut().rename(file, record, &path, name)?;

                // Which characters have lost the old name shows only now.
                if self.may_rules_name(item) {
                    self.refresh(file)?;
                    self.apply_edits(file, &self.rule_rename_edits(item.name(), name))?;
                }
                Ok(())
            }
            Edit::Extract(_, target) => {
                if self.is_file_taken(target) {
                    return Err(Problem::in_file(target, "already exists; choose another name"));
                }
                self.loader.library_mut().extract(file, record, &path, target)
            }
        }
    }

    /// A name that a list does not have yet, as near to `wanted` as can be.
    pub fn free_name(&self, list: &ParamPath, wanted: &str) -> String {
        first_free_name(wanted, |name| self.value(&list.child(name)).is_none())
    }
}

/// Writes a value in a file itself, where [`Library::set`] might choose a preset that the file inherits from.
pub(super) fn set_in_file(
    library: &mut Library,
    file: &Path,
    record: &'static Record,
    path: &ParamPath,
    value: &Value,
) -> Result<(), Problem> {
    // A library that has no other preset has nowhere else to write.
    let mut alone = Library::new(Memory::default());
    alone.insert(library.document(file)?);
    alone.set(file, record, path, value)?;
    library.insert(alone.document(file)?);
    Ok(())
}
