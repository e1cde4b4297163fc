//! Extracts a slot into a preset of its own. It moves text and not values, so that comments go along.

use std::path::Path;

use super::edit::nothing_at;
use super::locate::Location;
use crate::document::syntax::{Deepest, Group, Node};
use crate::document::write::{INDENT, format_reference, one_per_line, version_item};
use crate::document::{Layout, Patch};
use crate::{Document, Kind, Library, ParamPath, Problem, Record, Role};

impl Library {
    /// Moves the text of the slot at `path` to a new preset at `target`, and makes the slot inherit from that preset.
    /// Placement fields stay in the slot.
    pub fn extract(
        &mut self,
        file: &Path,
        record: &'static Record,
        path: &ParamPath,
        target: &Path,
    ) -> Result<(), Problem> {
        // The slot must hold a record that can be a preset, and the target must not be one that the file depends on.
        let location = self.locate(file, record, path)?;
        let Some(preset_record) = self.preset_record_at(&location)? else {
            let message = format!("`{}` cannot be a preset of its own", location.path);
            return Err(Problem::in_file(file, message));
        };
        if self.load(file, record)?.files.contains_key(target) {
            let message = "this preset is in use here; choose another name";
            return Err(Problem::in_file(target, message));
        }

        // Build the preset under the slot's own file name at first, where its references to other files are right.
        let Location { document, path, .. } = location;
        let preset_text = format_as_file(&document, &path, preset_record);
        let mut preset = Document::from_text(document.path(), preset_text)?;

        // The slot is left with the reference and its placement.
        let mut slot_items = vec![format!("from: {}", format_reference(document.path(), target))];
        slot_items.extend(take_placement(&mut preset, preset_record)?);
        let slot_text = format!("({})", slot_items.join(", "));

        // Replace the slot if it is written, or add it if only its parent is.
        let mut patch = Patch::new(&document);
        let Deepest { node, depth } = document.root().deepest(&path);
        if depth == path.len() {
            patch.replace(&node.span, slot_text);
        } else if depth + 1 == path.len()
            && let Some(parent) = node.group()
        {
            patch.append(parent, &[format!("{}: {slot_text}", path.name())], Layout::Inline);
        } else {
            return Err(nothing_at(file, &path));
        }

        // Make both documents before storing either, so that a failure changes nothing.
        let preset = preset.moved(preset_record, target, &Path::to_owned)?;
        let patched = patch.apply()?;
        self.insert(preset);
        self.insert(patched);
        Ok(())
    }

    /// The record of the value at a location, if that record can be a preset.
    fn preset_record_at(&mut self, location: &Location) -> Result<Option<&'static Record>, Problem> {
        let root_value = self.load(location.document.path(), location.record)?.value;
        if let Some((_, Kind::Record(record))) = location.record.describe(&root_value, &location.path)
            && record().preset
        {
            return Ok(Some(record()));
        }
        Ok(None)
    }
}

/// Removes the placement fields from a preset, and returns each as `name: value`.
fn take_placement(preset: &mut Document, record: &Record) -> Result<Vec<String>, Problem> {
    let mut items = Vec::new();
    for field in &record.fields {
        if field.role == Role::Placement
            && let Some(group) = preset.root().group()
            && let Some(index) = group.index_of(field.name)
        {
            items.push(format!("{}: {}", field.name, preset.text_of(&group.items[index].value)));

            // Removing an item moves the spans after it, so each removal is applied before the next is looked up.
            let mut patch = Patch::new(preset);
            patch.remove(group, index);
            *preset = patch.apply()?;
        }
    }
    Ok(items)
}

/// The text of the slot at `path`, laid out as a file of its own.
fn format_as_file(document: &Document, path: &ParamPath, record: &Record) -> String {
    let interior = match document.root().get(path).and_then(Node::group) {
        Some(slot) if document.text()[slot.interior.clone()].contains('\n') => unindent_slot(document, slot),
        Some(slot) => split_slot_into_lines(document, slot),
        // A slot that is not written is all defaults.
        None => one_per_line(&[version_item()], ""),
    };
    format!("{}({interior})\n", record.name)
}

/// The interior of a preset, from a slot on several lines. The layout is kept, less the slot's own indentation.
fn unindent_slot(document: &Document, slot: &Group) -> String {
    let text = document.text()[slot.interior.clone()].replace("\r\n", "\n");
    let indented_line_break = format!("\n{}", document.indent_at(slot.interior.start));
    let unindented = text.replace(&indented_line_break, "\n");
    format!("\n{INDENT}{},{unindented}", version_item())
}

/// The interior of a preset, from a slot on one line. Each field gets a line of its own.
fn split_slot_into_lines(document: &Document, slot: &Group) -> String {
    let text = document.text();

    // Cutting at the commas, and not at the items' spans, keeps each comment with a field.
    let mut lines = vec![version_item()];
    let mut start = slot.interior.start;
    for comma in slot.items.iter().filter_map(|item| item.comma) {
        lines.push(text[start..comma].trim().to_owned());
        start = comma + 1;
    }

    // What follows the last comma is one more field, or else at most a comment, which must not be given a comma.
    let tail = text[start..slot.interior.end].trim();
    let tail_is_field = slot.items.last().is_some_and(|last| last.comma.is_none());
    if tail_is_field {
        lines.push(tail.to_owned());
        one_per_line(&lines, "")
    } else {
        one_per_line(&lines, "") + tail
    }
}
