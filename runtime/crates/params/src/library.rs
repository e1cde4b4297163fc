//! A set of preset files that refer to one another.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::read::Reader;
use crate::syntax::Node;
use crate::{Document, Finding, Kind, ParamPath, Problem, Record, Role, Source, Value, normalize, sibling};

/// The documents read from one source. Each is read once, and may then be edited in memory.
#[derive(Clone)]
pub struct Library {
    source: Arc<dyn Source>,
    documents: BTreeMap<PathBuf, Document>,
}

/// A preset's values, with whatever is wrong with them.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Loaded {
    /// Every field. One that could not be read has its default.
    pub value: Value,
    /// Mistakes in the preset and in those that it takes from.
    pub problems: Vec<Problem>,
    /// The preset and those that it takes from, each with what it was read as.
    pub files: BTreeMap<PathBuf, &'static Record>,
}

/// A path inside one document, without following any `from`.
pub(crate) struct Place {
    pub document: Document,
    pub record: &'static Record,
    pub path: ParamPath,
}

impl Library {
    /// A library that has read nothing yet.
    pub fn new(source: impl Source + 'static) -> Self {
        Self {
            source: Arc::new(source),
            documents: BTreeMap::new(),
        }
    }

    /// Where its bytes come from.
    pub fn source(&self) -> &dyn Source {
        &*self.source
    }

    /// The document at a path, read from the source if this is the first time.
    pub fn document(&mut self, path: &Path) -> Result<Document, Problem> {
        let path = normalize(path);
        if let Some(document) = self.documents.get(&path) {
            return Ok(document.clone());
        }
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

    /// Puts a document in place of what the source has at its path.
    pub fn insert(&mut self, document: Document) {
        self.documents.insert(normalize(document.path()), document);
    }

    /// Drops a document, edits and all, so that it is read again when next needed.
    pub fn forget(&mut self, path: &Path) {
        self.documents.remove(&normalize(path));
    }

    /// Reads a file as a `record`. Fails only if the file itself cannot be parsed.
    pub fn load(&mut self, file: &Path, record: &'static Record) -> Result<Loaded, Problem> {
        let document = self.document(file)?;
        Ok(Reader::load(self, &document, record))
    }

    /// Finds the file and the position at which a finding's parameter is written, or would be.
    pub fn trace(&mut self, file: &Path, record: &'static Record, finding: Finding) -> Problem {
        let problem = match self.place(file, record, &finding.path) {
            Ok(Place { document, path, .. }) => document.problem(document.root().descend(&path).0.span.start, ""),
            Err(_) => Problem::in_file(file, ""),
        };
        Problem {
            path: finding.path,
            message: finding.message,
            ..problem
        }
    }

    /// The file that an edit of this parameter changes.
    pub fn home(&mut self, file: &Path, record: &'static Record, path: &ParamPath) -> Result<PathBuf, Problem> {
        Ok(self.place(file, record, path)?.document.path().to_owned())
    }

    /// The preset that the slot at `path` takes with `from`, if it takes one.
    pub fn preset_of(&mut self, file: &Path, record: &'static Record, path: &ParamPath) -> Option<PathBuf> {
        let Place { document, path, .. } = self.place(file, record, path).ok()?;
        Some(sibling(
            document.path(),
            document.root().get(&path)?.child("from")?.text()?,
        ))
    }

    /// Where a parameter is written. One that is not written belongs to the nearest preset taken above it.
    pub(crate) fn place(&mut self, file: &Path, record: &'static Record, path: &[String]) -> Result<Place, Problem> {
        let mut place = Place {
            document: self.document(file)?,
            record,
            path: ParamPath::new(path),
        };
        let mut visited = vec![place.document.path().to_owned()];
        'follow: loop {
            for (file, record, depth) in slots_above(&place).into_iter().rev() {
                let path = ParamPath::new(&place.path[depth..]);
                // An entry that only the overriding file has cannot belong to the preset.
                let holds = |library: &mut Self| {
                    path.len() < 2
                        || library
                            .load(&file, record)
                            .is_ok_and(|it| it.value.get(&path.parent()).is_some())
                };
                if let Ok(document) = self.document(&file)
                    && !visited.contains(&file)
                    && holds(self)
                {
                    visited.push(file);
                    place = Place { document, record, path };
                    continue 'follow;
                }
            }
            return Ok(place);
        }
    }
}

/// For a parameter that a document leaves out: the presets that could supply it, outermost first, each with its
/// declarations and the depth of its slot.
fn slots_above(Place { document, record, path }: &Place) -> Vec<(PathBuf, &'static Record, usize)> {
    let mut slots = Vec::new();
    let (mut node, mut record, mut entries): (&Node, _, Option<&Kind>) = (document.root(), Some(*record), None);
    for (depth, step) in path.iter().enumerate() {
        if let (Some(record), Some(from)) = (record.filter(|it| it.preset), node.child("from").and_then(Node::text)) {
            slots.push((sibling(document.path(), from), record, depth));
        }
        let field = record.and_then(|record| record.field(step));
        if field.is_some_and(|field| field.role == Role::Placement) {
            break;
        }
        let Some(child) = node.child(step) else { return slots };
        let Some(kind) = field.map(|field| &field.kind).or(entries) else {
            break;
        };
        if matches!(kind, Kind::Choice(_)) {
            // A variant replaces the preset's whole.
            slots.clear();
        }
        (node, record) = (child, kind.record_at(child));
        entries = if let Kind::Named(entry) = kind {
            Some(entry)
        } else {
            None
        };
    }
    Vec::new()
}
