//! Moves a document to another path, and rewrites its references to other files to suit.

use std::path::{Path, PathBuf};

use super::syntax::Node;
use super::write::format_reference;
use super::{Document, Patch};
use crate::{Kind, Problem, Record, sibling};

impl Document {
    /// This document, which holds a `record`, as it would be at `path`. Wherever it referred to a `file`, it refers to
    /// `moved(file)`.
    pub fn moved(&self, record: &Record, path: &Path, moved: &dyn Fn(&Path) -> PathBuf) -> Result<Self, Problem> {
        let mut references = Vec::new();
        find_in_fields(record, self.root(), &mut references);

        let mut patch = Patch::new(self);
        for Reference { node, text } in references {
            // A relative reference that still leads to the right file keeps its author's spelling.
            let target = moved(&sibling(self.path(), text));
            if sibling(path, text) != target || Path::new(text).has_root() {
                patch.replace(&node.span, format_reference(path, &target));
            }
        }
        patch.apply_at(path)
    }
}

/// A path to another file, as a document spells it.
struct Reference<'a> {
    node: &'a Node,
    text: &'a str,
}

/// Adds the references among the fields of `node`, which is written as a `record`.
fn find_in_fields<'a>(record: &Record, node: &'a Node, references: &mut Vec<Reference<'a>>) {
    for item in node.items() {
        let Some(name) = item.name() else {
            continue;
        };
        if let Some(field) = record.field(name) {
            find_in_value(&field.kind, &item.value, references);
        } else if name == "from" {
            find_in_value(&Kind::File, &item.value, references);
        }
    }
}

/// Adds the references in `node`, which is written where a `kind` belongs.
fn find_in_value<'a>(kind: &Kind, node: &'a Node, references: &mut Vec<Reference<'a>>) {
    // A path is written like any other text, so only the schema tells them apart.
    match kind {
        Kind::File => {
            let node = node.without_newtype("FileRef");
            if let Some(text) = node.text()
                && !text.is_empty()
            {
                references.push(Reference { node, text });
            }
        }
        Kind::Optional(content_kind) => find_in_value(content_kind, node.without_some(), references),
        Kind::List(element_kind) | Kind::Named(element_kind) => {
            for item in node.items() {
                find_in_value(element_kind, &item.value, references);
            }
        }
        Kind::Record(_) | Kind::Choice(_) => {
            if let Some(record) = node.record(kind) {
                find_in_fields(record, node, references);
            }
        }
        Kind::Bool | Kind::Integer | Kind::Number | Kind::Vector(_) | Kind::Span | Kind::Color | Kind::Text => {}
    }
}
