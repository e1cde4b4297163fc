//! Hot reload: taking in files that other programs change, and the conflicts that this raises.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use feelwright_params::{Disk, Document, ParamPath, Problem, Source};
use feelwright_runtime::Loader;

use super::Project;
use super::history::{BeforeAfter, StepChange};
use super::imports::ImportCheck;
use super::mends::{Mend, find_moved_model};
use crate::io::paths;
use crate::io::source::EditorSource;

/// Files that have been read again, away from the interface's thread.
pub struct ReloadedFiles {
    /// A copy of the project's loader, with the new models and images in its cache.
    loader: Loader,
    /// Each model or image, and whether it has changed.
    assets: Vec<(PathBuf, Result<bool, Problem>)>,
    presets: Vec<(PathBuf, Result<Document, Problem>)>,
    imports: Vec<ImportCheck>,
}

impl ReloadedFiles {
    pub fn new(mut loader: Loader, files: Vec<PathBuf>) -> Self {
        let mut assets = Vec::new();
        let mut presets = Vec::new();
        for file in files {
            if paths::is_preset(&file) || loader.library().documents().contains_key(&file) {
                let document = read_document(&file);
                presets.push((file, document));
            } else {
                let has_changed = loader.reread(&file);
                assets.push((file, has_changed));
            }
        }
        Self {
            loader,
            assets,
            presets,
            imports: Vec::new(),
        }
    }

    /// Also compares each model with the files that it was converted from.
    pub(super) fn with_import_checks(mut self, files: &EditorSource) -> Self {
        let models = self.assets.iter().filter(|(file, _)| paths::is_model(file));
        self.imports = models.map(|(model, _)| ImportCheck::new(files, model)).collect();
        self
    }
}

pub(super) fn read_document(file: &Path) -> Result<Document, Problem> {
    let bytes = Disk
        .read(file)
        .map_err(|error| Problem::in_file(file, format!("cannot be read: {error}")))?;
    Document::parse(file, &bytes)
}

impl Project {
    /// The files on disk that the project has read, or has looked for.
    pub fn watched(&self) -> Vec<PathBuf> {
        // A recovered document was never read from its file.
        let mut files = BTreeSet::from_iter(self.loader.files());
        files.extend(self.loader.library().documents().keys().cloned());
        files.extend(self.imports.inputs().cloned());
        files.into_iter().filter(|file| file.is_absolute()).collect()
    }

    /// Takes in what has changed, and returns the names of those files. One that cannot be used stays as it last was.
    pub fn apply_reload(&mut self, reloaded: ReloadedFiles) -> Vec<String> {
        let mut changed = Vec::new();
        for check in reloaded.imports {
            self.imports.note_check(check);
        }

        // Models and images cannot be edited here, so theirs always wins.
        for (file, has_changed) in reloaded.assets {
            if has_changed != Ok(false) && self.note_outcome(&file, has_changed).is_some() {
                changed.push(paths::file_name(&file));
            }
        }
        if !changed.is_empty() {
            self.adopt_models(reloaded.loader);
        }

        for (file, theirs) in reloaded.presets {
            if self.reload_preset(&file, theirs) {
                changed.push(paths::file_name(&file));
            }
        }

        if !changed.is_empty() {
            self.refresh_after_reload();
        }
        self.update_file_mends();
        changed
    }

    /// Finds a mend for each unusable model, which may only have been moved.
    pub(super) fn update_file_mends(&mut self) {
        self.file_mends.clear();
        for file in self.unusable.keys().filter(|file| paths::is_model(file)) {
            if let Some(parameter) = self.parameter_naming(file) {
                let mend = Mend::for_file(parameter, find_moved_model(file, self.folder()));
                self.file_mends.insert(file.clone(), mend);
            }
        }
    }

    /// A three-way comparison of a preset: ours, theirs, and the base that both began from. Returns whether the
    /// project must be read again.
    fn reload_preset(&mut self, file: &Path, theirs: Result<Document, Problem>) -> bool {
        // With no base, the file was either made here or only looked for. One that was missing may mend a problem.
        let Some(base) = self.base_version(file) else {
            let was_made_here = self.saved.contains_key(file);
            return theirs.is_ok() && !was_made_here && !self.open.problems.is_empty();
        };
        if theirs.is_err() && !self.open.uses(file) {
            return false;
        }

        // If theirs is unusable, or is back at the base, there is nothing to take in or to choose between.
        let Some(theirs) = self.note_outcome(file, theirs).filter(|theirs| *theirs != base) else {
            self.conflicts.remove(file);
            return false;
        };

        let is_conflict = self.document(file).is_some_and(|ours| *ours != base && *ours != theirs);
        if is_conflict {
            self.conflicts.insert(file.to_owned());
            return false;
        }
        self.take_theirs(theirs)
    }

    pub(super) fn refresh_after_reload(&mut self) {
        // Only versions that can be read are ever taken in, so this cannot fail.
        let file = self.file().to_owned();
        _ = self.refresh(&file);
        self.update_saved_scene();
    }

    /// Lists a file as unusable if reading it failed, and otherwise takes it off that list.
    fn note_outcome<T>(&mut self, file: &Path, outcome: Result<T, Problem>) -> Option<T> {
        match outcome {
            Ok(contents) => {
                self.unusable.remove(file);
                Some(contents)
            }
            Err(problem) => {
                self.note_unusable(file, problem);
                None
            }
        }
    }

    fn note_unusable(&mut self, file: &Path, problem: Problem) {
        let mut problem = with_last_version_kept(problem);
        problem.path = ParamPath::default();
        self.unusable.insert(file.to_owned(), problem);
    }

    /// A preset as it was last read or saved.
    pub(super) fn base_version(&self, file: &Path) -> Option<Document> {
        match self.saved.get(file) {
            Some(saved) => saved.clone(),
            None => self.document(file).cloned(),
        }
    }

    /// Takes in another program's version of a preset, as a step that can be undone. Returns whether it did.
    fn take_theirs(&mut self, theirs: Document) -> bool {
        // A mistyped field would be read as its default, and so change the run unnoticed.
        let file = theirs.path().to_owned();
        if let Some(mistake) = self.first_new_mistake(&theirs) {
            self.note_unusable(&file, mistake);
            return false;
        }

        let ours = self.document(&file).cloned();
        self.loader.library_mut().insert(theirs.clone());
        self.saved.insert(file.clone(), Some(theirs.clone()));
        self.conflicts.remove(&file);

        // The reload is a step of its own, which no drag before or after it joins.
        let label = format!("Reload {}", paths::file_name(&file));
        let sides = BeforeAfter {
            before: ours,
            after: Some(theirs),
        };
        self.end_gesture();
        self.record(label, StepChange::Files([(file, sides)].into()));
        self.end_gesture();
        true
    }

    /// The first mistake in a document's text that the open preset does not already have.
    pub(super) fn first_new_mistake(&mut self, document: &Document) -> Option<Problem> {
        let mut trial = self.loader.clone();
        trial.library_mut().insert(document.clone());
        let mistakes = match trial.open_as(self.file(), self.kind()) {
            Ok(preset) => trial.trace(&preset, Vec::new()),
            Err(problem) => vec![problem],
        };

        let known = self.loader.trace(&self.open.preset, Vec::new());
        let is_new = |mistake: &Problem| known.iter().all(|old| old.message != mistake.message);
        mistakes
            .into_iter()
            .find(|mistake| mistake.file == document.path() && is_new(mistake))
    }

    /// Compares each edited file with the disk now, so that a save never writes over another program's change.
    pub fn look_for_conflicts(&mut self) {
        for ours in self.edited_documents() {
            let file = ours.path();
            if !file.is_absolute() {
                continue;
            }
            let Ok(theirs) = Disk.read(file) else { continue };

            let is_same_as_ours = *ours.bytes() == *theirs;
            if !is_same_as_ours && !self.has_seen(file, &theirs) {
                self.conflicts.insert(file.to_owned());
            }
        }
    }

    /// Whether these bytes are the version of a file that was last read or saved, or one that the designer overruled.
    pub(super) fn has_seen(&self, file: &Path, bytes: &[u8]) -> bool {
        let is_base = self.base_version(file).is_some_and(|base| *base.bytes() == *bytes);
        is_base || self.overruled.get(file).is_some_and(|overruled| **overruled == *bytes)
    }

    /// A file that has been changed both here and by another program.
    pub fn conflict(&self) -> Option<&Path> {
        self.conflicts.first().map(PathBuf::as_path)
    }

    /// Settles a conflict so that the next save writes over the other version.
    pub fn keep_ours(&mut self, file: &Path) {
        self.conflicts.remove(file);

        // The bytes are kept apart from the document, since the other version may not parse.
        if let Ok(bytes) = Disk.read(file) {
            self.overruled.insert(file.to_owned(), bytes);
        }
        if let Ok(theirs) = read_document(file) {
            self.saved.insert(file.to_owned(), Some(theirs));
        }
        self.update_saved_scene();
    }

    /// Settles a conflict by taking the other version. Undo brings the edits back.
    pub fn keep_theirs(&mut self, file: &Path) {
        self.conflicts.remove(file);
        if let Some(theirs) = self.note_outcome(file, read_document(file)) {
            self.take_theirs(theirs);
        }
        self.refresh_after_reload();
    }
}

/// A problem with a file that has changed, and a second sentence that says what is used in its place.
pub(super) fn with_last_version_kept(mut problem: Problem) -> Problem {
    if !problem.message.ends_with('?') {
        problem.message.push('.');
    }
    problem.message += " Its last good version is still in use";
    problem
}
