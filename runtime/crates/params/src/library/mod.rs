//! A cache of the preset files that are read from one source, and that can inherit from one another.

mod edit;
mod extract;
mod locate;
mod read;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::{Document, Problem, Record, Source, Value, normalize};
pub use read::{assign, read_unchecked};

/// The documents read from one source. Each is read once, and may then be edited in memory.
///
/// The methods that concern one parameter take a `file`, the `record` that it holds, and a `path` from the root of that
/// record. The parameter itself may be written in a preset from which the file inherits.
#[derive(Clone)]
pub struct Library {
    source: Arc<dyn Source>,
    /// The documents by their normalized paths.
    documents: BTreeMap<PathBuf, Document>,
}

/// A preset's values, with whatever is wrong with them.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Loaded {
    /// The value of every field. A field that could not be read keeps its default or inherited value.
    pub value: Value,
    /// The errors in the preset and in those from which it inherits.
    pub problems: Vec<Problem>,
    /// The preset and those from which it inherits, each with the record that it was read as.
    pub files: BTreeMap<PathBuf, &'static Record>,
}

impl Library {
    /// A library that has read nothing yet.
    pub fn new(source: impl Source + 'static) -> Self {
        Self {
            source: Arc::new(source),
            documents: BTreeMap::new(),
        }
    }

    /// The source from which files are read.
    pub fn source(&self) -> &dyn Source {
        &*self.source
    }

    /// The document at a path. It is read from the source if it is not yet in memory.
    pub fn document(&mut self, path: &Path) -> Result<Document, Problem> {
        let path = normalize(path);
        if let Some(document) = self.documents.get(&path) {
            return Ok(document.clone());
        }

        // A failure is not cached, so a file that is mended is found at the next attempt.
        let bytes = self
            .source
            .read(&path)
            .map_err(|error| Problem::in_file(&path, format!("cannot be read: {error}")))?;
        let document = Document::parse(&path, &bytes)?;
        self.insert(document.clone());
        Ok(document)
    }

    /// The documents in memory, by path.
    pub fn documents(&self) -> &BTreeMap<PathBuf, Document> {
        &self.documents
    }

    /// Puts a document in memory, where it takes the place of whatever the source has at its path.
    pub fn insert(&mut self, document: Document) {
        self.documents.insert(normalize(document.path()), document);
    }

    /// Drops a document and any edits to it, so that it is read from the source when it is next needed.
    pub fn forget(&mut self, path: &Path) {
        self.documents.remove(&normalize(path));
    }

    /// Reads the values of a file that holds a `record`. Fails only if that file itself cannot be read or parsed;
    /// every other error is in [`Loaded::problems`].
    pub fn load(&mut self, file: &Path, record: &'static Record) -> Result<Loaded, Problem> {
        let document = self.document(file)?;
        Ok(read::load(self, &document, record))
    }
}
