//! Reads a syntax tree as values, checking it against the schema.
//!
//! Values are built in layers. A record starts at its defaults, the preset that it names with `from` replaces those,
//! and its own fields are read over the result. An error does not stop the reading: it is recorded, and the value
//! beneath stays, so that one pass reports every mistake and a file with mistakes still opens.

mod assign;
mod containers;
mod inheritance;
mod numbers;

use std::collections::BTreeMap;
use std::path::PathBuf;

use crate::document::syntax::{Bracket, Group, Node};
use crate::schema::BYTES_PER_VALUE;
use crate::{Document, Field, Kind, Library, Loaded, ParamPath, Problem, Record, Value, sibling};
pub use assign::{assign, read_unchecked};
use inheritance::Inheritance;

/// The most problems that one load reports. A longer list would help nobody, and each costs a scan for its position.
const MAX_PROBLEMS: usize = 200;

/// The most values that one load makes, which take about 1 GiB. An entry as short as `()` has a value for each of its
/// fields, so the size of a file does not bound them.
const MAX_VALUES: usize = 16_000_000;

/// The most characters of a wrong value that a message quotes.
const MAX_EXCERPT_LENGTH: usize = 40;

/// Reads a document as a `record`, together with the presets from which it inherits.
pub(super) fn load(library: &mut Library, document: &Document, record: &'static Record) -> Loaded {
    let mut reader = Reader::new(library);
    let value = reader.read_file(document, record);
    Loaded {
        value,
        problems: reader.problems,
        files: reader.files,
    }
}

/// The state of one load.
struct Reader<'a> {
    library: &'a mut Library,
    inheritance: Inheritance,
    /// The path to the parameter being read, from the root of the outermost file.
    path: Vec<String>,
    problems: Vec<Problem>,
    /// Whether a number outside its legal range is a problem.
    checks_ranges: bool,
    /// The number of values that have been made so far.
    value_count: usize,
    /// The part of `value_count` that stands for what compressed data unpacks to.
    unpacked_count: usize,
    /// Whether `value_count` has passed its limit, which is reported once.
    is_full: bool,
    /// Every file that has been reached, with the record that it was read as.
    files: BTreeMap<PathBuf, &'static Record>,
}

impl<'a> Reader<'a> {
    fn new(library: &'a mut Library) -> Self {
        Self {
            library,
            inheritance: Inheritance::default(),
            path: Vec::new(),
            problems: Vec::new(),
            checks_ranges: true,
            value_count: 0,
            unpacked_count: 0,
            is_full: false,
            files: BTreeMap::new(),
        }
    }

    /// Reads `node` over `value`, which holds what applies so far. Whatever cannot be read stays as it was.
    ///
    /// `field` is the nearest declaration above the node, and gives the legal range. Inside a container, `kind` is not
    /// that field's own kind.
    fn read(&mut self, document: &Document, field: &Field, kind: &Kind, node: &Node, value: &mut Value) {
        let replacement = match kind {
            // These kinds replace the value beneath them whole.
            Kind::Bool => self.read_bool(document, node).map(Value::Bool),
            Kind::Integer => self.read_integer(document, field, node).map(Value::Integer),
            Kind::Number => self.read_number(document, field, node).map(Value::Number),
            Kind::Vector(count) => self.read_vector(document, field, *count, node).map(Value::Vector),
            Kind::Span => self.read_span(document, field, node).map(Value::Vector),
            Kind::Color => self.read_color(document, field, node).map(Value::Vector),
            Kind::Text => self.read_text(document, node).map(Value::Text),
            Kind::File => self.read_file_path(document, node).map(Value::File),
            Kind::Optional(content_kind) => Some(self.read_optional(document, field, content_kind, node)),
            Kind::List(element_kind) => self.read_list(document, field, element_kind, node).map(Value::List),
            Kind::Choice(variants) => self.read_variant(document, variants(), node, value),

            // These kinds merge with it, so that a slot can override one field or entry of a preset.
            Kind::Named(entry_kind) => return self.merge_map(document, field, entry_kind, node, value),
            Kind::Record(record) => return self.merge_record(document, record(), node, value),
        };

        if let Some(replacement) = replacement {
            *value = replacement;
        }
    }

    fn read_bool(&mut self, document: &Document, node: &Node) -> Option<bool> {
        match node.identifier() {
            Some("true") => Some(true),
            Some("false") => Some(false),
            _ => {
                self.report_mismatch(document, node, "`true` or `false`");
                None
            }
        }
    }

    fn read_text(&mut self, document: &Document, node: &Node) -> Option<String> {
        let Some(text) = node.text() else {
            self.report_mismatch(document, node, "text in double quotes");
            return None;
        };
        Some(text.to_owned())
    }

    /// Reads a reference to a file, and resolves it from the document's folder. Empty text means no file.
    fn read_file_path(&mut self, document: &Document, node: &Node) -> Option<PathBuf> {
        let reference = self.read_text(document, node.without_newtype("FileRef"))?;
        if reference.is_empty() {
            Some(PathBuf::new())
        } else {
            Some(sibling(document.path(), &reference))
        }
    }

    /// Whether there is room for another element or entry, which is written at `offset`. Reports it if there is not.
    fn has_room(&mut self, document: &Document, offset: usize) -> bool {
        if self.value_count > MAX_VALUES && !self.is_full {
            self.is_full = true;
            let message =
                format!("a preset can hold at most {MAX_VALUES} values, counting defaults and what it inherits");
            self.report(document, offset, message);
        }
        !self.is_full
    }

    /// If a field holds compressed data, checks it, and counts what it unpacks to towards the limit. Data that cannot
    /// be unpacked is reported, and gives way to the field's default.
    fn check_packed(&mut self, document: &Document, field: &Field, offset: usize, value: &mut Value) {
        let Some(check) = field.check_packed else { return };
        match check(value) {
            Ok(bytes) => {
                self.count_unpacked(bytes / BYTES_PER_VALUE);
                if self.has_room(document, offset) {
                    return;
                }
            }
            Err(message) => self.report(document, offset, message),
        }
        value.clone_from(&field.default);
    }

    fn count_unpacked(&mut self, count: usize) {
        self.unpacked_count += count;
        self.value_count += count;
    }

    /// A new value of a kind, which counts towards the limit.
    fn blank(&mut self, kind: &Kind) -> Value {
        let value = kind.blank();
        self.value_count += value.tree_size();
        value
    }

    /// The node's group, if it has this kind of bracket. Otherwise reports that `expected` belongs here.
    fn expect_group<'node>(
        &mut self,
        document: &Document,
        node: &'node Node,
        bracket: Bracket,
        expected: &str,
    ) -> Option<&'node Group> {
        let group = node.group().filter(|group| group.bracket == bracket);
        if group.is_none() {
            self.report_mismatch(document, node, expected);
        }
        group
    }

    /// Records a problem with the parameter being read, at a byte offset in the document.
    fn report(&mut self, document: &Document, offset: usize, message: impl Into<String>) {
        if self.problems.len() < MAX_PROBLEMS {
            self.add_problem(document.problem_at(offset, message));
        }
    }

    /// Records that `node` is written where `expected` belongs.
    fn report_mismatch(&mut self, document: &Document, node: &Node, expected: &str) {
        // Quote only the start of the node's first line, since the node may be most of the file.
        let written = document.text_of(node);
        let first_line = written.lines().next().unwrap_or("");
        let excerpt: String = first_line.chars().take(MAX_EXCERPT_LENGTH).collect();
        let ellipsis = if excerpt.len() < written.len() { "…" } else { "" };

        let name = self.path.last().map_or("the file", String::as_str);
        let message = format!("`{name}` takes {expected}, not `{excerpt}{ellipsis}`");
        self.report(document, node.span.start, message);
    }

    fn add_problem(&mut self, mut problem: Problem) {
        problem.path = ParamPath::new(&self.path);
        self.problems.push(problem);
    }
}
