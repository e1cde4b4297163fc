//! Writing merged values into the other program's text, so that its comments and its layout stay.

use std::path::Path;

use feelwright_params::{Library, ParamPath, Problem, Record, Value};

use super::values::{Renamed, Versions, is_reordered};
use crate::document::edit::set_in_file;

/// Edits their version of a file until it has the merged values.
pub(super) struct MergeWriter<'a> {
    pub file: &'a Path,
    pub record: &'static Record,
    /// A library with each version of the file. Theirs is the one that is edited.
    pub libraries: Versions<Library>,
    pub ours: &'a Value,
    pub renames: &'a [Renamed],
}

impl MergeWriter<'_> {
    /// Returns the library with the merged file. Fails if that does not then read as `merged`.
    pub fn write(mut self, merged: &Value) -> Result<Library, Problem> {
        for rename in self.renames.iter().filter(|rename| rename.is_ours) {
            let old = rename.path.parent().child(&rename.old_name);
            self.libraries
                .theirs
                .rename(self.file, self.record, &old, rename.path.name())?;
        }
        self.carry_links(merged, merged, &ParamPath::default())?;

        let written = self.read()?;
        self.write_changes(&ParamPath::default(), &written, merged)?;
        if self.read()? != *merged {
            return Err(Problem::in_file(
                self.file,
                "their presets do not allow the merged values",
            ));
        }
        Ok(self.libraries.theirs)
    }

    fn read(&mut self) -> Result<Value, Problem> {
        Ok(self.libraries.theirs.load(self.file, self.record)?.value)
    }

    /// The path that our version has for one in the merged value.
    fn our_path(&self, path: &ParamPath) -> ParamPath {
        let mut names = path.to_vec();
        for rename in self.renames {
            if !rename.is_ours && path.starts_with(&rename.path) {
                names[rename.path.len() - 1].clone_from(&rename.old_name);
            }
        }
        ParamPath::new(names)
    }

    /// Links each slot at or below a path that we have linked to another preset, which its values alone do not show.
    fn carry_links(&mut self, root: &Value, value: &Value, path: &ParamPath) -> Result<(), Problem> {
        let (file, record) = (self.file, self.record);
        let declared = record.describe(root, path).and_then(|(_, kind)| kind.record_of(value));
        if declared.is_some_and(|slot| slot.preset) && !path.is_empty() {
            let our_path = self.our_path(path);
            let ours = self.libraries.ours.preset_of(file, record, &our_path);
            let theirs = self.libraries.theirs.preset_of(file, record, path);
            let base = self.libraries.base.preset_of(file, record, &our_path);
            let base = base.or_else(|| self.libraries.base.preset_of(file, record, path));

            // An entry that only one side has is written whole, with its links.
            if ours != base && ours != theirs && self.ours.get(&our_path).is_some() && self.read()?.get(path).is_some()
            {
                let Some(preset) = ours.filter(|_| theirs == base) else {
                    return Err(Problem::in_file(file, "they take one slot from different presets"));
                };
                self.libraries.theirs.link(file, record, path, &preset)?;
                return self.write_as_ours(path);
            }
        }

        for name in value.names() {
            if let Some(part) = value.child(name).filter(|part| !part.names().is_empty()) {
                self.carry_links(root, part, &path.child(name))?;
            }
        }
        Ok(())
    }

    /// Writes a slot as our version does, if that links it to a preset.
    fn write_as_ours(&mut self, path: &ParamPath) -> Result<(), Problem> {
        let our_path = self.our_path(path);
        let text = self.libraries.ours.linked_text(self.file, self.record, &our_path);
        match text.zip(self.ours.get(&our_path)) {
            Some((text, value)) => self
                .libraries
                .theirs
                .add_as_text(self.file, self.record, path, &text, value),
            None => Ok(()),
        }
    }

    /// Writes a value. What we have written in this file stays out of the presets that the file inherits from, unless
    /// they have newly moved it to one.
    fn set(&mut self, path: &ParamPath, value: &Value) -> Result<(), Problem> {
        let (file, record) = (self.file, self.record);
        let our_path = self.our_path(path);
        let home = self.libraries.theirs.home(file, record, path)?;
        let is_override = home != file
            && self.libraries.ours.home(file, record, &our_path)? == file
            && self.libraries.ours.load(file, record)?.files.contains_key(&home);

        if is_override {
            set_in_file(&mut self.libraries.theirs, file, record, path, value)
        } else {
            self.libraries.theirs.set(file, record, path, value)
        }
    }

    /// Writes the deepest parts in which a value differs from the one that is written.
    fn write_changes(&mut self, path: &ParamPath, written: &Value, wanted: &Value) -> Result<(), Problem> {
        if written == wanted {
            return Ok(());
        }
        let has_same_parts = match (written, wanted) {
            (Value::Record(_), Value::Record(_)) => true,
            (Value::Named(_), Value::Named(_)) => !is_reordered(written, wanted),
            (Value::Variant(old, _), Value::Variant(new, _)) => old == new,
            _ => false,
        };
        if !has_same_parts {
            return self.set(path, wanted);
        }

        for name in written.names().into_iter().filter(|name| wanted.child(name).is_none()) {
            self.libraries
                .theirs
                .remove(self.file, self.record, &path.child(name))?;
        }
        for name in wanted.names() {
            let path = path.child(name);
            match (written.child(name), wanted.child(name)) {
                (Some(written), Some(wanted)) => self.write_changes(&path, written, wanted)?,
                (None, Some(added)) => {
                    self.set(&path, added)?;
                    self.write_as_ours(&path)?;
                }
                (_, None) => {}
            }
        }
        Ok(())
    }
}
