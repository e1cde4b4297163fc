//! Edits to parameters and to map entries. Each goes to the file that holds the parameter, and leaves the rest of that
//! file's text alone.

use std::collections::BTreeSet;
use std::path::Path;

use super::locate::{LoadedValues, Location};
use crate::document::syntax::{Deepest, Group, Node};
use crate::document::write::{INDENT, format_reference, one_per_line};
use crate::document::{Layout, Patch};
use crate::string_literal::quote;
use crate::{Kind, Library, ParamPath, Problem, Record, Value};

impl Library {
    /// Gives a parameter a value, or adds an entry to a map.
    pub fn set(&mut self, file: &Path, record: &'static Record, path: &ParamPath, new: &Value) -> Result<(), Problem> {
        self.set_each(file, record, &[(path.clone(), new)])
    }

    /// Does what [`Self::set`] does for each value in turn. A file is read and rewritten once for all the values in a
    /// row that are in separate parts of its text.
    #[doc(hidden)]
    pub fn set_each(
        &mut self,
        file: &Path,
        record: &'static Record,
        mut values: &[(ParamPath, &Value)],
    ) -> Result<(), Problem> {
        while !values.is_empty() {
            let count = self.set_leading(file, record, values)?;
            values = &values[count..];
        }
        Ok(())
    }

    /// Sets the first value, and those after it that fit in the same patch. Returns how many it has set.
    fn set_leading(
        &mut self,
        file: &Path,
        record: &'static Record,
        values: &[(ParamPath, &Value)],
    ) -> Result<usize, Problem> {
        let mut loaded = LoadedValues::default();
        let document = self.locate_among(&mut loaded, file, record, &values[0].0)?.document;
        let mut patch = Patch::new(&document);
        let mut is_changed = false;
        let mut touched = BTreeSet::new();

        for (path, new) in values {
            // From here on, the record and the path are those of the document that holds the parameter.
            let location = self.locate_among(&mut loaded, file, record, path)?;
            let Location { record, path, .. } = &location;
            let deepest = document.root().deepest(path);
            let written_part = ParamPath::new(&path[..deepest.depth]);
            if location.document.path() != document.path() || overlaps(&touched, &written_part) {
                break;
            }
            touched.insert(written_part);

            let root_value = loaded.get(self, document.path(), record)?;
            let Some((_, kind)) = record.describe(root_value, path) else {
                return Err(nothing_at(file, path));
            };

            // Writing a value that already applies would only add noise to the file.
            let old = root_value.get(path);
            if old == Some(new) {
                continue;
            }
            is_changed = true;

            // Change the parameter if it is written, and otherwise add it to the deepest of its ancestors that is.
            if deepest.depth == path.len() {
                // An entry that is written has no value if a mistake around it kept it from loading.
                let Some(old) = old else {
                    let message = "this entry could not be read; mend the mistake around it in the file first";
                    return Err(document.problem_at(deepest.node.span.start, message));
                };
                patch.update(deepest.node, kind, old, new);
            } else {
                let insertion = Insertion {
                    root_value,
                    path,
                    kind,
                    value: new,
                };
                insertion.add_to(deepest, &mut patch)?;
            }
        }

        if is_changed {
            self.insert(patch.apply()?);
        }
        Ok(touched.len())
    }

    /// Makes a slot, or a new entry of a map, inherit all its values from `preset`.
    pub fn link(
        &mut self,
        file: &Path,
        record: &'static Record,
        path: &ParamPath,
        preset: &Path,
    ) -> Result<(), Problem> {
        self.write_blank_if_absent(file, record, path)?;

        // Replace the entry's text with the reference.
        let Location { document, path, .. } = self.locate(file, record, path)?;
        let entry = document.root().get(&path).ok_or_else(|| nothing_at(file, &path))?;
        let reference = format_reference(document.path(), preset);
        let mut patch = Patch::new(&document);
        patch.replace(&entry.span, format!("(from: {reference})"));

        self.insert(patch.apply()?);
        Ok(())
    }

    /// Writes a blank value at a path that its file leaves out, along with any of its ancestors that the file leaves out.
    fn write_blank_if_absent(&mut self, file: &Path, record: &'static Record, path: &ParamPath) -> Result<(), Problem> {
        let Location { document, record, path } = self.locate(file, record, path)?;
        let root_value = self.load(document.path(), record)?.value;
        let Some((_, kind)) = record.describe(&root_value, &path) else {
            return Err(nothing_at(file, &path));
        };

        let deepest = document.root().deepest(&path);
        if deepest.depth < path.len() {
            let insertion = Insertion {
                root_value: &root_value,
                path: &path,
                kind,
                value: &kind.blank(),
            };
            let mut patch = Patch::new(&document);
            insertion.add_to(deepest, &mut patch)?;
            self.insert(patch.apply()?);
        }
        Ok(())
    }

    /// The text of a map's entry, if the entry or any part of it inherits from a preset.
    #[doc(hidden)]
    pub fn linked_text(&mut self, file: &Path, record: &'static Record, path: &ParamPath) -> Option<String> {
        let Location { document, path, .. } = self.locate(file, record, path).ok()?;
        let entry = document.root().get(&path)?;
        has_link(entry).then(|| document.text_of(entry).to_owned())
    }

    /// Adds an entry to a map, written as `text` if that gives `value` there. Otherwise the value is written out.
    #[doc(hidden)]
    pub fn add_as_text(
        &mut self,
        file: &Path,
        record: &'static Record,
        path: &ParamPath,
        text: &str,
        value: &Value,
    ) -> Result<(), Problem> {
        self.set(file, record, path, value)?;

        let location = self.locate(file, record, path)?;
        let written_out = location.document;
        let entry = written_out
            .root()
            .get(&location.path)
            .ok_or_else(|| nothing_at(file, path))?;
        let mut patch = Patch::new(&written_out);
        patch.replace(&entry.span, text.to_owned());
        self.insert(patch.apply()?);

        // The text may have come from another folder, or its presets may have changed since.
        if self.load(file, record)?.value.get(path) != Some(value) {
            self.insert(written_out);
        }
        Ok(())
    }

    /// Removes an entry from a map, in every file that writes it.
    pub fn remove(&mut self, file: &Path, record: &'static Record, path: &ParamPath) -> Result<(), Problem> {
        self.patch_each_occurrence(file, record, path, |patch, map, index| patch.remove(map, index))
    }

    /// Renames an entry of a map, in every file that writes it. The caller must update whatever refers to it by name.
    pub fn rename(
        &mut self,
        file: &Path,
        record: &'static Record,
        path: &ParamPath,
        name: &str,
    ) -> Result<(), Problem> {
        let root_value = self.load(file, record)?.value;
        let new_path = path.parent().child(name);
        if root_value.get(&new_path).is_some() {
            return Err(Problem::in_file(file, format!("the name `{name}` is taken")));
        }

        self.patch_each_occurrence(file, record, path, |patch, map, index| {
            if let Some(key) = &map.items[index].key {
                patch.replace(&key.span, quote(name));
            }
        })
    }

    /// Calls `edit` wherever the entry at `path` is written, with its map and its index there. Fails if it is written
    /// nowhere.
    ///
    /// An override hides the entry that it inherits. `edit` must stop the entry from being found where it is, which
    /// uncovers the next occurrence and lets the loop end.
    fn patch_each_occurrence(
        &mut self,
        file: &Path,
        record: &'static Record,
        path: &ParamPath,
        edit: impl Fn(&mut Patch, &Group, usize),
    ) -> Result<(), Problem> {
        let mut found_any = false;
        loop {
            let location = self.locate(file, record, path)?;
            let parent = location.document.root().get(&location.path.parent());
            let Some(map) = parent.and_then(|parent| parent.group()) else {
                break;
            };
            let Some(index) = map.index_of(location.path.name()) else {
                break;
            };

            let mut patch = Patch::new(&location.document);
            edit(&mut patch, map, index);
            self.insert(patch.apply()?);
            found_any = true;
        }

        if found_any { Ok(()) } else { Err(nothing_at(file, path)) }
    }
}

/// A value for a parameter that its document does not write yet.
struct Insertion<'a> {
    /// The loaded value of the whole document, which tells what each of the parameter's ancestors is.
    root_value: &'a Value,
    path: &'a [String],
    kind: &'a Kind,
    value: &'a Value,
}

impl Insertion<'_> {
    /// Adds the parameter to `ancestor`, the deepest node on its path that is written.
    fn add_to(&self, ancestor: Deepest, patch: &mut Patch) -> Result<(), Problem> {
        let Deepest { node, depth } = ancestor;
        let document = patch.document();

        if let Some(group) = node.group() {
            let item = self.format_item(patch, depth, &patch.item_indent(group));
            let layout = if self.is_map_at(depth) {
                Layout::OnePerLine
            } else {
                Layout::Inline
            };
            patch.append(group, &[item], layout);
        } else if let Some(variant) = node.identifier() {
            // The variant is written without brackets, so it gains them.
            let item = self.format_item(patch, depth, document.indent_at(node.span.start));
            patch.replace(&node.span, format!("{variant}({item})"));
        } else {
            return Err(document.problem_at(node.span.start, "mend this value in the file first"));
        }
        Ok(())
    }

    /// Formats `key: value` for the name at `depth` in the path, with the brackets that lead down to the parameter.
    fn format_item(&self, patch: &Patch, depth: usize, indent: &str) -> String {
        // A map's keys are quoted, and a record's are not.
        let name = &self.path[depth];
        let key = if self.is_map_at(depth) {
            quote(name)
        } else {
            name.clone()
        };

        // Each ancestor that is not written yet wraps the rest of the path in its own kind of brackets.
        let next_depth = depth + 1;
        let value = if next_depth == self.path.len() {
            patch.format(self.kind, self.value, indent)
        } else if self.is_map_at(next_depth) {
            let entry = self.format_item(patch, next_depth, &format!("{indent}{INDENT}"));
            format!("{{{}}}", one_per_line(&[entry], indent))
        } else if let Some(Value::Variant(variant, _)) = self.ancestor(next_depth) {
            format!("{variant}({})", self.format_item(patch, next_depth, indent))
        } else {
            format!("({})", self.format_item(patch, next_depth, indent))
        };
        format!("{key}: {value}")
    }

    /// The value to which the first `depth` names of the path lead.
    fn ancestor(&self, depth: usize) -> Option<&Value> {
        self.root_value.get(&self.path[..depth])
    }

    fn is_map_at(&self, depth: usize) -> bool {
        self.ancestor(depth).is_some_and(Value::is_map)
    }
}

/// Whether a node, or any node inside it, names a preset with `from`.
fn has_link(node: &Node) -> bool {
    node.child("from").is_some() || node.items().iter().any(|item| has_link(&item.value))
}

/// The error for a path that leads to no parameter.
pub(super) fn nothing_at(file: &Path, path: &ParamPath) -> Problem {
    Problem::in_file(file, format!("there is nothing at `{path}`"))
}

/// Whether a path is in a set, leads to one that is, or lies inside one that is.
fn overlaps(paths: &BTreeSet<ParamPath>, path: &ParamPath) -> bool {
    // Paths sort name by name, so those inside a path come directly after it.
    let next = paths.range::<ParamPath, _>(path..).next();
    let is_inside = (0..path.len()).any(|length| paths.contains(&ParamPath::new(&path[..length])));
    is_inside || next.is_some_and(|next| next.starts_with(path))
}
