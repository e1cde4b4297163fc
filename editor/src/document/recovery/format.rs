//! Unsaved work, in a form that outlives a crash.

use std::path::PathBuf;

use base64::prelude::{BASE64_STANDARD, Engine};
use feelwright_params::{Document, Memory, Problem};
use feelwright_runtime::{Loader, Take};
use serde::{Deserialize, Serialize};

use crate::document::Project;
use crate::document::history::Step;

/// Cheap to make, so that the writing can be left to another thread.
pub struct Unsaved {
    file: PathBuf,
    untitled: Memory,
    /// As it was last saved, and as it is.
    edited: Vec<(Option<Document>, Document)>,
    /// One that has been played and not kept.
    pub take: Option<Take>,
}

/// The file's form. Bytes are in Base64.
#[derive(Deserialize, Serialize)]
pub struct RecoveryFile {
    pub version: u32,
    pub file: PathBuf,
    untitled: Vec<(PathBuf, String)>,
    edited: Vec<(PathBuf, Option<String>, String)>,
    take: Option<String>,
}

impl RecoveryFile {
    pub const VERSION: u32 = 1;

    pub fn new(
        Unsaved {
            file,
            untitled,
            edited,
            take,
        }: Unsaved,
    ) -> Self {
        let text = |it: &Document| BASE64_STANDARD.encode(it.bytes());
        Self {
            version: Self::VERSION,
            file,
            untitled: untitled
                .iter()
                .map(|(path, bytes)| (path.to_owned(), BASE64_STANDARD.encode(bytes)))
                .collect(),
            edited: edited
                .iter()
                .map(|(saved, now)| (now.path().to_owned(), saved.as_ref().map(text), text(now)))
                .collect(),
            take: take.and_then(|it| it.text().ok()),
        }
    }

    pub fn edited_files(&self) -> Vec<String> {
        self.edited
            .iter()
            .map(|(path, ..)| crate::io::paths::file_name(path))
            .collect()
    }

    /// The project with the edits made again, as one step. A file that has changed since is a conflict.
    pub fn project(&self) -> Result<Project, Problem> {
        let bytes = |text: &str| {
            BASE64_STANDARD
                .decode(text)
                .map_err(|error| Problem::in_file(&self.file, format!("its recovered edits are damaged: {error}")))
        };
        let (mut untitled, mut step) = (Memory::default(), std::collections::BTreeMap::new());
        self.untitled
            .iter()
            .try_for_each(|(path, text)| bytes(text).map(|it| untitled.insert(path, it)))?;
        for (path, saved, now) in &self.edited {
            let document = |text: &String| Document::parse(path, &bytes(text)?);
            step.insert(
                path.clone(),
                [saved.as_ref().map(document).transpose()?, Some(document(now)?)],
            );
        }
        let mut project =
            Project::with_documents(untitled, &self.file, step.values().flat_map(|[_, now]| now.clone()))?;
        project
            .saved
            .extend(step.iter().map(|(path, [saved, _])| (path.clone(), saved.clone())));
        project.record("Recover unsaved work".to_owned(), Step::Files(step));
        project.end_gesture();
        project.rebase();
        project.look_for_conflicts();
        let mut take = Memory::default();
        take.insert("take.ron", self.take.clone().unwrap_or_default().into_bytes());
        project.pending_take = Loader::new(take).load("take.ron").ok();
        Ok(project)
    }
}

impl Project {
    /// `None` if nothing has been edited.
    pub fn unsaved(&self) -> Option<Unsaved> {
        let edited: Vec<_> = self
            .edited()
            .into_iter()
            .map(|it| (self.saved.get(it.path()).cloned().flatten(), it))
            .collect();
        let file = self.trail.first().map_or(self.file(), PathBuf::as_path).to_owned();
        (!edited.is_empty()).then(|| Unsaved {
            file,
            untitled: self.unsaved.clone(),
            edited,
            take: None,
        })
    }
}
