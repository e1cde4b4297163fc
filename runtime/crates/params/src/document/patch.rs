//! A batch of changes to a document's text, each of which follows the layout around it.

use std::ops::Range;
use std::path::Path;

use super::syntax::Group;
use super::write::{self, INDENT};
use super::{Document, leading_blanks};
use crate::{Kind, Problem, Value};

/// Changes that are collected and then applied together. Every offset refers to the original text.
pub(crate) struct Patch<'a> {
    document: &'a Document,
    splices: Vec<Splice>,
}

/// New text for one span of a document. An empty span inserts, and empty text deletes.
struct Splice {
    span: Range<usize>,
    text: String,
}

/// How to lay out the first items of an empty group that is on one line, and so has no layout to follow.
#[derive(Clone, Copy)]
pub(crate) enum Layout {
    Inline,
    OnePerLine,
}

impl<'a> Patch<'a> {
    pub fn new(document: &'a Document) -> Self {
        Self {
            document,
            splices: Vec::new(),
        }
    }

    /// The document that is being patched.
    pub fn document(&self) -> &'a Document {
        self.document
    }

    /// The patched document. Fails if the new text does not parse.
    pub fn apply(self) -> Result<Document, Problem> {
        let path = self.document.path();
        self.apply_at(path)
    }

    /// The patched document, under another path.
    pub fn apply_at(mut self, path: &Path) -> Result<Document, Problem> {
        let original = self.document.text();
        let line_ending = if original.contains("\r\n") { "\r\n" } else { "\n" };

        // The sort is stable, so insertions at one offset stay in the order in which they were made.
        self.splices.sort_by_key(|splice| (splice.span.start, splice.span.end));

        // Copy the original up to each splice, and then the splice's text with the file's own line endings.
        let mut patched = String::with_capacity(original.len());
        let mut consumed = 0;
        for Splice { span, text } in self.splices {
            patched.push_str(&original[consumed..span.start.max(consumed)]);
            patched.push_str(&text.replace("\r\n", "\n").replace('\n', line_ending));
            consumed = span.end.max(consumed);
        }
        patched.push_str(&original[consumed..]);

        Document::new(path, self.document.0.encoding, patched)
    }

    pub fn replace(&mut self, span: &Range<usize>, text: String) {
        self.splices.push(Splice {
            span: span.clone(),
            text,
        });
    }

    fn insert(&mut self, offset: usize, text: String) {
        self.replace(&(offset..offset), text);
    }

    /// Formats a value for this document, on a line that has this indentation.
    pub fn format(&self, kind: &Kind, value: &Value, indent: &str) -> String {
        write::format_value(self.document.path(), kind, value, indent)
    }

    /// The indentation for a new item in a group: that of its last item, or one level in from its opening bracket.
    pub fn item_indent(&self, group: &Group) -> String {
        match group.items.last() {
            Some(last) => self.document.indent_at(last.start()).to_owned(),
            None => format!("{}{INDENT}", self.document.indent_at(group.interior.start)),
        }
    }

    /// Adds items at the end of a group, laid out as its others are.
    pub fn append(&mut self, group: &Group, items: &[String], layout_if_empty: Layout) {
        if items.is_empty() {
            return;
        }

        // New lines go after any comment that follows the last item, so that the comment stays with its item.
        let text = self.document.text();
        let content_end = group.interior.start + text[group.interior.clone()].trim_end().len();
        let closes_on_own_line = text[content_end..group.interior.end].contains('\n');
        let indent = self.item_indent(group);
        let new_lines: String = items.iter().map(|item| format!("\n{indent}{item},")).collect();

        match group.items.last() {
            // The group has a line for each item.
            Some(last) if closes_on_own_line && self.document.is_first_on_line(last.start()) => {
                if last.comma.is_none() {
                    self.insert(last.end(), ",".to_owned());
                }
                self.insert(content_end, new_lines);
            }
            // The items share a line. Inserting before the last one's comma keeps it as the trailing comma.
            Some(last) => self.insert(last.value.span.end, format!(", {}", items.join(", "))),
            // The group is empty, but is already spread over lines.
            None if closes_on_own_line => self.insert(content_end, new_lines),
            None => {
                let interior = match layout_if_empty {
                    Layout::Inline => items.join(", "),
                    Layout::OnePerLine => write::one_per_line(items, self.document.indent_at(group.interior.start)),
                };
                self.insert(content_end, interior);
            }
        }
    }

    /// Removes the item at `index` from a group. Comments around it stay.
    pub fn remove(&mut self, group: &Group, index: usize) {
        let span = self.removal_span(group, index);
        self.replace(&span, String::new());
    }

    /// The span of an item, with whatever would be left stranded without it.
    fn removal_span(&self, group: &Group, index: usize) -> Range<usize> {
        let text = self.document.text();
        let item = &group.items[index];
        let blanks_end = item.end() + leading_blanks(&text[item.end()..]);

        // An item that has a line to itself takes the line with it.
        let after_blanks = &text[blanks_end..];
        let line_ending = ["\n", "\r\n"]
            .into_iter()
            .find(|ending| after_blanks.starts_with(ending));
        if let Some(line_ending) = line_ending
            && self.document.is_first_on_line(item.start())
        {
            return self.document.line_start(item.start())..blanks_end + line_ending.len();
        }

        // A last item without a comma takes the comma before it, unless a comment lies between them.
        if item.comma.is_none()
            && let Some(previous) = group.items[..index].last()
            && let Some(comma) = previous.comma
            && text[comma + 1..item.start()].trim().is_empty()
        {
            return comma..item.end();
        }

        // Any other item takes its own comma and the blanks after it.
        item.start()..blanks_end
    }
}
