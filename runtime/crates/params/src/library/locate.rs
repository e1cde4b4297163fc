//! Finds the file to which a parameter belongs, by following the presets that slots inherit from.
//!
//! A parameter belongs to the first file that writes it. One that no file writes belongs to the last preset in the
//! chain, so that tuning it reaches every slot that shares that preset. The exception is a slot's placement, which stays
//! with the slot.

use std::collections::btree_map::{BTreeMap, Entry};
use std::path::{Path, PathBuf};

use crate::document::syntax::Node;
use crate::{Document, Finding, Kind, Library, ParamPath, Problem, Record, Role, Value, sibling};

/// Where a parameter is written, or would be.
pub(super) struct Location {
    pub document: Document,
    /// The record at the root of the document.
    pub record: &'static Record,
    /// The path to the parameter from that root.
    pub path: ParamPath,
}

/// A preset from which a parameter might be inherited.
struct Candidate {
    file: PathBuf,
    record: &'static Record,
    /// The path to the parameter from the root of the preset.
    path: ParamPath,
}

/// The values of the files that have been loaded, by file and record. They are stale after any edit.
#[derive(Default)]
pub(super) struct LoadedValues(BTreeMap<(PathBuf, &'static str), Value>);

impl LoadedValues {
    pub fn get(&mut self, library: &mut Library, file: &Path, record: &'static Record) -> Result<&Value, Problem> {
        Ok(match self.0.entry((file.to_owned(), record.name)) {
            Entry::Occupied(entry) => entry.into_mut(),
            Entry::Vacant(entry) => entry.insert(library.load(file, record)?.value),
        })
    }
}

impl Library {
    /// Turns a finding into a problem, at the file and the position where its parameter is written or would be.
    pub fn trace(&mut self, file: &Path, record: &'static Record, finding: Finding) -> Problem {
        let mut problem = match self.locate(file, record, &finding.path) {
            Ok(Location { document, path, .. }) => {
                // A parameter that is not written is reported at the nearest ancestor that is.
                let nearest = document.root().deepest(&path).node;
                document.problem_at(nearest.span.start, finding.message)
            }
            Err(_) => Problem::in_file(file, finding.message),
        };
        problem.path = finding.path;
        problem
    }

    /// The file that an edit of this parameter changes.
    pub fn home(&mut self, file: &Path, record: &'static Record, path: &ParamPath) -> Result<PathBuf, Problem> {
        let location = self.locate(file, record, path)?;
        Ok(location.document.path().to_owned())
    }

    /// The preset that the slot at `path` names with `from`, if it names one.
    pub fn preset_of(&mut self, file: &Path, record: &'static Record, path: &ParamPath) -> Option<PathBuf> {
        let location = self.locate(file, record, path).ok()?;
        let slot = location.document.root().get(&location.path)?;
        inherited_file(&location.document, slot)
    }

    /// Finds the document to which the parameter at `path` belongs.
    pub(super) fn locate(
        &mut self,
        file: &Path,
        record: &'static Record,
        path: &[String],
    ) -> Result<Location, Problem> {
        self.locate_among(&mut LoadedValues::default(), file, record, path)
    }

    /// The same, with no second load of a file that `loaded` has.
    pub(super) fn locate_among(
        &mut self,
        loaded: &mut LoadedValues,
        file: &Path,
        record: &'static Record,
        path: &[String],
    ) -> Result<Location, Problem> {
        let mut location = Location {
            document: self.document(file)?,
            record,
            path: ParamPath::new(path),
        };

        // Presets can inherit in a circle, so enter each file only once.
        let mut visited = vec![location.document.path().to_owned()];
        while let Some(inherited) = self.follow_inheritance(loaded, &location, &mut visited) {
            location = inherited;
        }
        Ok(location)
    }

    /// Goes one file further along the chain of presets, or returns `None` if the parameter belongs where it is.
    fn follow_inheritance(
        &mut self,
        loaded: &mut LoadedValues,
        location: &Location,
        visited: &mut Vec<PathBuf>,
    ) -> Option<Location> {
        // An inner slot's preset overrides an outer one's, so try the innermost first.
        for candidate in candidates(location).into_iter().rev() {
            if let Ok(document) = self.document(&candidate.file)
                && !visited.contains(&candidate.file)
                && self.has_parent_of_parameter(loaded, &candidate)
            {
                visited.push(candidate.file);
                return Some(Location {
                    document,
                    record: candidate.record,
                    path: candidate.path,
                });
            }
        }
        None
    }

    /// Whether a preset has the value that contains the parameter. It does not if the parameter is inside a map entry
    /// that only the inheriting file adds.
    fn has_parent_of_parameter(&mut self, loaded: &mut LoadedValues, candidate: &Candidate) -> bool {
        let parent = candidate.path.parent();
        if parent.is_empty() {
            return true;
        }

        let value = loaded.get(self, &candidate.file, candidate.record);
        value.is_ok_and(|value| value.get(&parent).is_some())
    }
}

/// The presets that could supply a parameter which its document leaves out, outermost slot first. There are none for a
/// parameter that is written, or that is placement.
fn candidates(location: &Location) -> Vec<Candidate> {
    let Location { document, path, .. } = location;
    let mut candidates = Vec::new();

    // Walk down the syntax tree and the schema together. A node with children has either a record, or, if it is a map,
    // one kind for all its entries.
    let mut node = document.root();
    let mut record = Some(location.record);
    let mut entry_kind: Option<&Kind> = None;
    for (depth, name) in path.iter().enumerate() {
        // A slot on the way that inherits could supply the rest of the path.
        if let Some(record) = record
            && record.preset
            && let Some(file) = inherited_file(document, node)
        {
            let path = ParamPath::new(&path[depth..]);
            candidates.push(Candidate { file, record, path });
        }

        // Look the next name up in both the schema and the text.
        let field = record.and_then(|record| record.field(name));
        if field.is_some_and(|field| field.role == Role::Placement) {
            return Vec::new();
        }
        let Some(child) = node.child(name) else {
            // The document leaves out the rest of the path.
            return candidates;
        };
        let Some(kind) = field.map(|field| &field.kind).or(entry_kind) else {
            // The schema has no such parameter.
            return Vec::new();
        };

        // A variant that is written replaces the inherited one whole, so none of its fields come from further out.
        if matches!(kind, Kind::Choice(_)) {
            candidates.clear();
        }

        node = child;
        record = child.record(kind);
        entry_kind = if let Kind::Named(entry_kind) = kind {
            Some(entry_kind)
        } else {
            None
        };
    }

    // The whole path is written in this document.
    Vec::new()
}

/// The file that a slot of `document` names with `from`.
fn inherited_file(document: &Document, slot: &Node) -> Option<PathBuf> {
    let reference = slot.child("from")?.text()?;
    Some(sibling(document.path(), reference))
}
