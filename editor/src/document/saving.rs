//! Saving the project's edits to disk.

use std::path::Path;

use feelwright_params::{Disk, Document, Memory, Problem, Value};
use feelwright_runtime::PresetKind;

use super::{Project, preview};
use crate::io::paths;
use crate::io::save::{self, SetAside};

/// What a save has done.
pub struct SaveReport {
    pub file_count: usize,
    /// The files that held something which the designer had not seen.
    pub set_aside: Vec<SetAside>,
}

impl Project {
    /// The documents that differ from their files.
    pub(super) fn edited_documents(&self) -> Vec<Document> {
        let mut edited = Vec::new();
        for (file, saved) in &self.saved {
            if let Some(document) = self.document(file)
                && Some(document) != saved.as_ref()
            {
                edited.push(document.clone());
            }
        }
        edited
    }

    pub fn is_edited(&self) -> bool {
        !self.edited_documents().is_empty()
    }

    /// Whether the project must be given a folder before it can be saved.
    pub fn is_untitled(&self) -> bool {
        self.main_file().is_relative()
    }

    /// The file that opens this project again, unless it has no folder yet.
    pub fn file_on_disk(&self) -> Option<&Path> {
        (!self.is_untitled()).then(|| self.main_file())
    }

    /// Writes every edited file of a project that has a folder.
    ///
    /// Problems in the presets are no obstacle to saving them.
    pub fn save(&mut self) -> Result<SaveReport, Problem> {
        // New presets go first, so that a failure never leaves a reference to a file that is not there.
        let mut edited = self.edited_documents();
        edited.sort_by_key(|document| self.saved[document.path()].is_some());

        // After a failure, the files before it are saved all the same.
        let outcome: Result<Vec<_>, _> = edited.iter().map(|document| self.save_document(document)).collect();
        self.update_saved_scene();
        Ok(SaveReport {
            file_count: edited.len(),
            set_aside: outcome?.into_iter().flatten().collect(),
        })
    }

    fn save_document(&mut self, document: &Document) -> Result<Option<SetAside>, Problem> {
        let file = document.path();
        let set_aside = save::write(&Disk::locate(file), &document.bytes(), |old| self.has_seen(file, old))?;
        self.unusable.remove(file);
        self.saved.insert(file.to_owned(), Some(document.clone()));
        Ok(set_aside)
    }

    /// Works out again what the saved files add up to. The inspector compares each value with that.
    pub(super) fn update_saved_scene(&mut self) {
        let saved_scene = if self.is_edited() {
            self.read_saved_scene()
        } else {
            None
        };
        self.saved_scene = saved_scene.unwrap_or_else(|| self.open.value.clone());
        self.bump_revision();
    }

    fn read_saved_scene(&self) -> Option<Value> {
        let mut loader = self.loader();
        for document in self.saved.values().flatten() {
            loader.library_mut().insert(document.clone());
        }
        let preset = loader.open_as(self.file(), self.kind()).ok()?;
        let (scene, _) = preview::scene_for(&preset, &mut loader)?;
        Some(preview::scene_value(&preset, &scene))
    }

    /// Moves an untitled project into a folder and saves it there. Its history comes along.
    pub fn save_into(&mut self, folder: &Path) -> Result<SaveReport, Problem> {
        let folder = paths::absolute(folder)?;
        let move_document = |document: &Document| {
            let kind = document
                .type_name()
                .and_then(PresetKind::named)
                .unwrap_or(PresetKind::Scene);
            document.moved(kind.record(), &folder.join(document.path()), &|file| folder.join(file))
        };

        // Rewrite the documents' references for their new place, in the history too.
        let mut files = self.untitled_files.clone();
        for document in self.loader.library().documents().values() {
            if document.path().is_relative() {
                files.insert(document.path(), move_document(document)?.bytes());
            }
        }
        let history = self.history.moved_into(&folder, move_document)?;

        // Write the files that were only in memory, and open them from there.
        save::write_new(&folder, &files)?;
        let open_file = folder.join(self.file());
        let mut moved = Self::new(Memory::default(), &open_file)?;
        self.carry_edits_over(&mut moved, &folder);
        moved.parents = self.parents.iter().map(|file| folder.join(file)).collect();
        moved.history = history;
        moved.variants.choose_as(&self.variants);
        moved.refresh(&open_file)?;

        // What is left to save is edits to presets that were on disk all along.
        *self = moved;
        self.save()
    }

    /// Tells the same project, now in a folder, which files have been edited, so that undoing counts as an edit there.
    fn carry_edits_over(&self, moved: &mut Self, folder: &Path) {
        for (file, saved) in &self.saved {
            if file.is_absolute() {
                if let Some(document) = self.document(file) {
                    moved.loader.library_mut().insert(document.clone());
                }
                moved.saved.insert(file.clone(), saved.clone());
            } else {
                let file = folder.join(file);
                let just_written = moved.loader.library_mut().document(&file).ok();
                moved.saved.insert(file, just_written);
            }
        }
    }
}
