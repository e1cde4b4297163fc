//! One preset file, exactly as its author wrote it.
//!
//! The text is what is kept, and the syntax tree is an index into it. An edit splices new text into a few spans and
//! parses the result again, so comments, layout, line endings and encoding all survive.

mod diff;
mod encoding;
mod parse;
mod patch;
mod relocate;
pub(crate) mod syntax;
pub(crate) mod write;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::number_literal::parse_whole;
use crate::{Declared, FORMAT_VERSION, Problem};
use encoding::Encoding;
pub(crate) use patch::{Layout, Patch};
use syntax::{Bracket, Node};

/// No preset larger than this is parsed, which bounds the memory that its syntax tree can take.
const MAX_PRESET_BYTES: usize = 64 << 20;

/// The text of a preset and its syntax tree. A document is immutable, so an edit makes a new one. Cloning is cheap.
#[derive(Clone, Debug)]
pub struct Document(Arc<Contents>);

#[derive(Debug)]
struct Contents {
    path: PathBuf,
    encoding: Encoding,
    text: String,
    root: Node,
}

impl Document {
    /// Parses a preset from its bytes. Fails if it is not RON, or if it is from a later release.
    pub fn parse(path: &Path, bytes: &[u8]) -> Result<Self, Problem> {
        if bytes.len() > MAX_PRESET_BYTES {
            return Err(Problem::in_file(path, "a preset cannot be larger than 64 MiB"));
        }

        let encoding = Encoding::detect(bytes);
        let text = encoding.decode(path, bytes)?;
        Self::new(path, encoding, text)
    }

    /// Creates a preset that holds `value`, leaving out the fields that are at their defaults.
    pub fn create<T: Declared>(path: &Path, value: &T) -> Result<Self, Problem> {
        let text = write::format_preset(path, T::record(), &value.to_value());
        Self::from_text(path, text)
    }

    /// Parses text as a document that will be saved as UTF-8.
    pub(crate) fn from_text(path: &Path, text: String) -> Result<Self, Problem> {
        Self::new(path, Encoding::Utf8, text)
    }

    fn new(path: &Path, encoding: Encoding, text: String) -> Result<Self, Problem> {
        let root = parse::parse(&text).map_err(|error| Problem::at_offset(path, &text, error.offset, error.message))?;
        let document = Self(Arc::new(Contents {
            path: path.to_owned(),
            encoding,
            text,
            root,
        }));

        document.check_root_is_record()?;
        document.check_version()?;
        Ok(document)
    }

    fn check_root_is_record(&self) -> Result<(), Problem> {
        let is_record = self.root().group().is_some_and(|group| group.bracket == Bracket::Round);
        if !is_record {
            return Err(self.problem_at_start("this is not a preset; one starts like `Scene(version: 1)`"));
        }
        Ok(())
    }

    /// Checks the version before any field is read, so that a later format gives one error and not one for each field.
    fn check_version(&self) -> Result<(), Problem> {
        // A file may leave its version out.
        let Some(node) = self.root().child("version") else {
            return Ok(());
        };

        let message = match parse_whole(self.text_of(node)).map(|version| version as u64) {
            Some(0) | None => format!("`version` is a whole number; write `version: {FORMAT_VERSION}`"),
            Some(version) if version > u64::from(FORMAT_VERSION) => format!(
                "this file is version {version}, from a later release; this one reads up to version \
                 {FORMAT_VERSION}. Update Feelwright to open it"
            ),
            Some(_) => return Ok(()),
        };
        Err(self.problem_at(node.span.start, message))
    }

    /// The path of the file.
    pub fn path(&self) -> &Path {
        &self.0.path
    }

    /// The whole text, with its comments.
    pub fn text(&self) -> &str {
        &self.0.text
    }

    /// The bytes to save, in the encoding that the file was read in.
    pub fn bytes(&self) -> Vec<u8> {
        self.0.encoding.encode(self.text())
    }

    /// The record name before the first bracket, such as `Scene`. A file may leave it out.
    pub fn type_name(&self) -> Option<&str> {
        self.root().name()
    }

    /// A problem with the document as a whole, placed at the start of its record.
    pub fn problem_at_start(&self, message: impl Into<String>) -> Problem {
        self.problem_at(self.root().span.start, message)
    }

    /// A problem at a byte offset in the text.
    pub(crate) fn problem_at(&self, offset: usize, message: impl Into<String>) -> Problem {
        Problem::at_offset(self.path(), self.text(), offset, message)
    }

    pub(crate) fn root(&self) -> &Node {
        &self.0.root
    }

    /// The text of one of this document's nodes.
    pub(crate) fn text_of(&self, node: &Node) -> &str {
        &self.text()[node.span.clone()]
    }

    /// The spaces and tabs that start the line which holds `offset`.
    pub(crate) fn indent_at(&self, offset: usize) -> &str {
        let line = &self.text()[self.line_start(offset)..offset];
        &line[..leading_blanks(line)]
    }

    /// The offset at which the line that holds `offset` starts.
    fn line_start(&self, offset: usize) -> usize {
        self.text()[..offset].rfind('\n').map_or(0, |newline| newline + 1)
    }

    /// Whether only indentation comes before `offset` on its line.
    fn is_first_on_line(&self, offset: usize) -> bool {
        self.line_start(offset) + self.indent_at(offset).len() == offset
    }
}

impl PartialEq for Document {
    fn eq(&self, other: &Self) -> bool {
        // Clones share their contents, which spares comparing the text.
        Arc::ptr_eq(&self.0, &other.0) || (self.path() == other.path() && self.text() == other.text())
    }
}

/// The number of spaces and tabs at the start of `text`.
fn leading_blanks(text: &str) -> usize {
    text.len() - text.trim_start_matches([' ', '\t']).len()
}
