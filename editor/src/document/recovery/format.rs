//! The recovery file: unsaved work in a form that outlives a crash.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use base64::prelude::{BASE64_STANDARD, Engine};
use feelwright_params::{Document, Memory, Problem};
use feelwright_runtime::{Loader, Take};
use serde::{Deserialize, Serialize};

use crate::document::Project;
use crate::document::history::{BeforeAfter, StepChange};
use crate::io::paths;

/// A project's unsaved work. It is cheap to make, so that encoding it can be left to another thread.
pub struct UnsavedWork {
    file: PathBuf,
    untitled_files: Memory,
    edits: Vec<EditedDocument>,
    /// A take that has been played and not kept.
    pub take: Option<Take>,
}

struct EditedDocument {
    /// `None` for a file that was made here.
    saved: Option<Document>,
    current: Document,
}

/// The file's contents, as JSON. The field names are its keys, and bytes are in Base64.
#[derive(Deserialize, Serialize)]
pub struct RecoveryFile {
    pub version: u32,
    /// The file that the project was opened on.
    pub file: PathBuf,
    /// The path and the bytes of each file of a project that has no folder.
    untitled: Vec<(PathBuf, String)>,
    /// The path, the saved bytes and the current bytes of each edited file.
    edited: Vec<(PathBuf, Option<String>, String)>,
    /// A take, as RON.
    take: Option<String>,
}

impl Project {
    /// The work that a crash would lose. `None` if nothing has been edited.
    pub fn unsaved_work(&self) -> Option<UnsavedWork> {
        let with_saved = |current: Document| EditedDocument {
            saved: self.saved[current.path()].clone(),
            current,
        };
        let edits: Vec<_> = self.edited_documents().into_iter().map(with_saved).collect();
        if edits.is_empty() {
            return None;
        }

        Some(UnsavedWork {
            file: self.main_file().to_owned(),
            untitled_files: self.untitled_files.clone(),
            edits,
            take: None,
        })
    }
}

impl RecoveryFile {
    pub const VERSION: u32 = 1;

    pub fn new(work: UnsavedWork) -> Self {
        let encode = |document: &Document| BASE64_STANDARD.encode(document.bytes());
        let encode_edit = |EditedDocument { saved, current }: &EditedDocument| {
            (current.path().to_owned(), saved.as_ref().map(encode), encode(current))
        };
        let untitled = work.untitled_files.iter();

        Self {
            version: Self::VERSION,
            file: work.file,
            untitled: untitled
                .map(|(path, bytes)| (path.to_owned(), BASE64_STANDARD.encode(bytes)))
                .collect(),
            edited: work.edits.iter().map(encode_edit).collect(),
            take: work.take.and_then(|take| take.text().ok()),
        }
    }

    /// The names of the files that have edits.
    pub fn edited_files(&self) -> Vec<String> {
        self.edited.iter().map(|(path, ..)| paths::file_name(path)).collect()
    }

    /// The project with the edits made again, as one undo step. A file that has changed since is a conflict.
    pub fn project(&self) -> Result<Project, Problem> {
        // Decode everything first, so that a damaged file opens nothing.
        let mut untitled_files = Memory::default();
        for (path, base64) in &self.untitled {
            untitled_files.insert(path, self.decode(base64)?);
        }
        let mut edits = BTreeMap::new();
        for (path, saved, current) in &self.edited {
            let before = saved
                .as_ref()
                .map(|saved| self.decode_document(path, saved))
                .transpose()?;
            let after = Some(self.decode_document(path, current)?);
            edits.insert(path.clone(), BeforeAfter { before, after });
        }

        // Open the project with the edited documents in place of their files.
        let documents = edits.values().filter_map(|sides| sides.after.clone());
        let mut project = Project::with_documents(untitled_files, &self.file, documents)?;
        for (path, sides) in &edits {
            project.saved.insert(path.clone(), sides.before.clone());
        }
        project.record("Recover unsaved work".to_owned(), StepChange::Files(edits));
        project.end_gesture();
        project.update_saved_scene();
        project.look_for_conflicts();

        project.pending_take = self.take.as_deref().and_then(parse_take);
        Ok(project)
    }

    fn decode(&self, base64: &str) -> Result<Vec<u8>, Problem> {
        let damaged = |error| Problem::in_file(&self.file, format!("its recovered edits are damaged: {error}"));
        BASE64_STANDARD.decode(base64).map_err(damaged)
    }

    fn decode_document(&self, path: &Path, base64: &str) -> Result<Document, Problem> {
        Document::parse(path, &self.decode(base64)?)
    }
}

fn parse_take(text: &str) -> Option<Take> {
    let mut files = Memory::default();
    files.insert("take.ron", text.as_bytes());
    Loader::new(files).load("take.ron").ok()
}
