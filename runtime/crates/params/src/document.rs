//! One preset file, exactly as its author wrote it.

use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::encoding::Encoding;
use crate::parse::parse;
use crate::syntax::{Bracket, Form, Node};
use crate::{Declared, FORMAT_VERSION, Kind, Problem, Record, relative, sibling, write};

/// No preset larger than this is parsed.
const MOST_BYTES: usize = 64 << 20;

/// The text of a preset and its syntax tree. It never changes: an edit makes a new one. Cloning is cheap.
#[derive(Clone, Debug)]
pub struct Document(Arc<Inner>);

#[derive(Debug)]
struct Inner {
    path: PathBuf,
    encoding: Encoding,
    text: String,
    root: Node,
}

/// New text for a range of a document.
pub(crate) type Splice = (Range<usize>, String);

impl Document {
    /// Reads a preset from its bytes. Fails if it is not RON, or is from a later release.
    pub fn parse(path: &Path, bytes: &[u8]) -> Result<Self, Problem> {
        if bytes.len() > MOST_BYTES {
            return Err(Problem::in_file(path, "a preset cannot be larger than 64 MiB"));
        }
        let (encoding, text) = Encoding::decode(path, bytes)?;
        Self::from_text(path, encoding, text)
    }

    /// A new preset file that holds `value`, leaving out what is at its default.
    pub fn create<T: Declared>(path: &Path, value: &T) -> Result<Self, Problem> {
        Self::from_text(
            path,
            Encoding::Utf8,
            write::preset(path, T::record(), &value.to_value()),
        )
    }

    pub(crate) fn from_text(path: &Path, encoding: Encoding, text: String) -> Result<Self, Problem> {
        let root = parse(&text).map_err(|error| Problem::at(path, &text, error.offset, error.message))?;
        let document = Self(Arc::new(Inner {
            path: path.to_owned(),
            encoding,
            text,
            root,
        }));
        document.check_form().map(|()| document)
    }

    fn check_form(&self) -> Result<(), Problem> {
        let root = self.root();
        if root.group().is_none_or(|group| group.bracket != Bracket::Round) {
            return Err(self.problem(
                root.span.start,
                "this is not a preset; one starts like `Scene(version: 1)`",
            ));
        }
        let Some(node) = root.child("version") else {
            return Ok(());
        };
        let message = match self.slice(node).parse::<u64>() {
            Ok(version) if version > u64::from(FORMAT_VERSION) => format!(
                "this file is version {version}, from a later release; this one reads up to version \
                 {FORMAT_VERSION}. Update Feelwright to open it"
            ),
            Ok(1..) => return Ok(()),
            _ => format!("`version` is a whole number; write `version: {FORMAT_VERSION}`"),
        };
        Err(self.problem(node.span.start, message))
    }

    /// Where the file is.
    pub fn path(&self) -> &Path {
        &self.0.path
    }

    /// Its text, comments and all.
    pub fn text(&self) -> &str {
        &self.0.text
    }

    /// Its bytes, in the encoding that it came in.
    pub fn bytes(&self) -> Vec<u8> {
        self.0.encoding.encode(self.text())
    }

    /// The name before its first bracket, such as `Scene`.
    pub fn type_name(&self) -> Option<&str> {
        self.root().name()
    }

    /// A problem with the document as a whole, placed at its start.
    pub fn problem_at_start(&self, message: impl Into<String>) -> Problem {
        self.problem(self.root().span.start, message)
    }

    /// The same document in another place. It refers to `moved(file)` for each file that it referred to.
    pub fn moved(&self, record: &Record, path: &Path, moved: &dyn Fn(&Path) -> PathBuf) -> Result<Self, Problem> {
        let mut splices = Vec::new();
        visit_files(record, self.root(), &mut |node, reference| {
            let target = moved(&sibling(self.path(), reference));
            if sibling(path, reference) != target || Path::new(reference).has_root() {
                splices.push((node.span.clone(), write::quoted(&relative(path, &target))));
            }
        });
        Self::from_text(path, self.0.encoding, self.spliced_text(splices))
    }

    pub(crate) fn root(&self) -> &Node {
        &self.0.root
    }

    pub(crate) fn slice(&self, node: &Node) -> &str {
        &self.text()[node.span.clone()]
    }

    pub(crate) fn problem(&self, offset: usize, message: impl Into<String>) -> Problem {
        Problem::at(self.path(), self.text(), offset, message)
    }

    pub(crate) fn spliced(&self, splices: Vec<Splice>) -> Result<Self, Problem> {
        Self::from_text(self.path(), self.0.encoding, self.spliced_text(splices))
    }

    fn spliced_text(&self, mut splices: Vec<Splice>) -> String {
        let old = self.text();
        let newline = if old.contains("\r\n") { "\r\n" } else { "\n" };
        splices.sort_by_key(|(range, _)| (range.start, range.end));
        let (mut text, mut copied) = (String::with_capacity(old.len()), 0);
        for (range, new) in splices {
            text.push_str(&old[copied..range.start.max(copied)]);
            text.push_str(&new.replace("\r\n", "\n").replace('\n', newline));
            copied = range.end.max(copied);
        }
        text + &old[copied..]
    }
}

impl PartialEq for Document {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0) || (self.path() == other.path() && self.text() == other.text())
    }
}

/// Calls `visit` with every path that is written inside a record.
fn visit_files(record: &Record, node: &Node, visit: &mut dyn FnMut(&Node, &str)) {
    for item in node.items() {
        match item.name().map(|name| (name, record.field(name))) {
            Some((_, Some(field))) => visit_files_of(&field.kind, &item.value, visit),
            Some(("from", None)) => visit_files_of(&Kind::File, &item.value, visit),
            _ => {}
        }
    }
}

fn visit_files_of(kind: &Kind, node: &Node, visit: &mut dyn FnMut(&Node, &str)) {
    match (kind, &node.form) {
        (Kind::File, Form::Text(reference)) if !reference.is_empty() => visit(node, reference),
        (Kind::Optional(inner), _) => visit_files_of(inner, node.inside_some(), visit),
        (Kind::List(inner) | Kind::Named(inner), _) => {
            node.items()
                .iter()
                .for_each(|item| visit_files_of(inner, &item.value, visit));
        }
        _ => kind
            .record_at(node)
            .into_iter()
            .for_each(|record| visit_files(record, node, visit)),
    }
}

impl Kind {
    /// The fields that `node`, which is written for this kind, may have.
    pub(crate) fn record_at(&self, node: &Node) -> Option<&'static Record> {
        match self {
            Self::Record(record) => Some(record()),
            Self::Choice(variants) => variants().iter().find(|variant| Some(variant.name) == node.name()),
            _ => None,
        }
    }
}
