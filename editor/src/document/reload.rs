//! Keeping up with files that other programs change.

use std::path::{Path, PathBuf};

use feelwright_params::{Disk, Document, Problem, Source};
use feelwright_runtime::Loader;

use super::Project;
use super::history::Step;
use crate::io::paths;

/// Files that have been read again, away from the interface's thread.
pub struct ReloadedFiles {
    loader: Loader,
    /// Whether each model or image has changed.
    assets: Vec<(PathBuf, Result<bool, Problem>)>,
    presets: Vec<(PathBuf, Result<Document, Problem>)>,
}

impl ReloadedFiles {
    pub fn new(mut loader: Loader, touched: Vec<PathBuf>) -> Self {
        let is_preset = |file: &PathBuf| paths::is_preset(file) || loader.library().documents().contains_key(file);
        let (presets, assets): (Vec<_>, Vec<_>) = touched.into_iter().partition(is_preset);
        let assets = assets
            .into_iter()
            .map(|file| (file.clone(), loader.reread(&file)))
            .collect();
        Self {
            loader,
            assets,
            presets: presets.into_iter().map(|file| (file.clone(), read(&file))).collect(),
        }
    }
}

fn read(file: &Path) -> Result<Document, Problem> {
    Document::parse(
        file,
        &Disk
            .read(file)
            .map_err(|error| Problem::in_file(file, format!("cannot be read: {error}")))?,
    )
}

impl Project {
    pub fn watched(&self) -> Vec<PathBuf> {
        self.loader.files().into_iter().filter(|it| it.is_absolute()).collect()
    }

    /// Takes in what has changed, and returns the names of those files. One that cannot be used stays as it last was.
    pub fn apply_reload(
        &mut self,
        ReloadedFiles {
            loader,
            assets,
            presets,
        }: ReloadedFiles,
    ) -> Vec<String> {
        let mut changed = Vec::new();
        for (file, outcome) in assets.into_iter().filter(|(_, it)| *it != Ok(false)) {
            changed.extend(self.note_outcome(&file, outcome).map(|_| paths::file_name(&file)));
        }
        if !changed.is_empty() {
            self.adopt_models(loader);
        }
        for (file, theirs) in presets {
            // One that was made here, or that was only looked for, has nothing to keep up with.
            let has_problems = !self.open.problems.is_empty();
            match self.base(&file) {
                None if theirs.is_ok() && has_problems && !self.saved.contains_key(&file) => {
                    changed.push(paths::file_name(&file))
                }
                None => {}
                Some(_) if theirs.is_err() && !self.open.preset.files.contains_key(&file) => {}
                Some(base) => match self.note_outcome(&file, theirs).filter(|it| *it != base) {
                    Some(theirs)
                        if self
                            .loader
                            .library()
                            .documents()
                            .get(&file)
                            .is_none_or(|ours| *ours == base || *ours == theirs) =>
                    {
                        changed.extend(self.take_theirs(theirs).map(|()| paths::file_name(&file)));
                    }
                    Some(_) => _ = self.conflicts.insert(file),
                    None => _ = self.conflicts.remove(&file),
                },
            }
        }
        if !changed.is_empty() {
            self.read_again();
        }
        changed
    }

    /// The open preset has been read before, and so can be.
    fn read_again(&mut self) {
        let file = self.file().to_owned();
        _ = self.refresh(&file);
        self.rebase();
    }

    fn note_outcome<T>(&mut self, file: &Path, outcome: Result<T, Problem>) -> Option<T> {
        self.unusable.remove(file);
        outcome.map_err(|problem| self.note_unusable(file, problem)).ok()
    }

    fn note_unusable(&mut self, file: &Path, mut problem: Problem) {
        problem.message += ". Its last good version is still in use";
        problem.path = Default::default();
        self.unusable.insert(file.to_owned(), problem);
    }

    /// A preset as it was last read or saved.
    fn base(&self, file: &Path) -> Option<Document> {
        self.saved
            .get(file)
            .cloned()
            .unwrap_or_else(|| self.loader.library().documents().get(file).cloned())
    }

    /// As a step that can be undone, unless it brings mistakes that would be read as defaults.
    fn take_theirs(&mut self, theirs: Document) -> Option<()> {
        let (file, ours) = (
            theirs.path().to_owned(),
            self.loader.library().documents().get(theirs.path()).cloned(),
        );
        let mut trial = self.loader.clone();
        trial.library_mut().insert(theirs.clone());
        let known = self.loader.trace(&self.open.preset, Vec::new());
        let mistakes = trial
            .open_as(self.file(), self.kind())
            .map_or_else(|it| vec![it], |preset| trial.trace(&preset, Vec::new()));
        if let Some(new) = mistakes
            .into_iter()
            .find(|it| it.file == file && known.iter().all(|old| old.message != it.message))
        {
            self.note_unusable(&file, new);
            return None;
        }
        self.loader.library_mut().insert(theirs.clone());
        self.saved.insert(file.clone(), Some(theirs.clone()));
        self.conflicts.remove(&file);
        self.end_gesture();
        self.record(
            format!("Reload {}", paths::file_name(&file)),
            Step::Files([(file, [ours, Some(theirs)])].into()),
        );
        self.end_gesture();
        Some(())
    }

    /// Looks now, for a save that must not write over what another program has.
    pub fn look_for_conflicts(&mut self) {
        for file in self.edited().iter().map(Document::path).filter(|it| it.is_absolute()) {
            let (base, ours) = (
                self.base(file).map(|it| it.bytes()),
                self.loader.library().documents()[file].bytes(),
            );
            if Disk.read(file).is_ok_and(|theirs| {
                Some(&*theirs) != base.as_deref() && *theirs != *ours && self.overruled.get(file) != Some(&theirs)
            }) {
                self.conflicts.insert(file.to_owned());
            }
        }
    }

    /// A file that has been changed both here and by another program.
    pub fn conflict(&self) -> Option<&Path> {
        self.conflicts.first().map(PathBuf::as_path)
    }

    /// The next save writes over the other version.
    pub fn keep_ours(&mut self, file: &Path) {
        self.conflicts.remove(file);
        Disk.read(file)
            .into_iter()
            .for_each(|bytes| _ = self.overruled.insert(file.to_owned(), bytes));
        read(file)
            .into_iter()
            .for_each(|theirs| _ = self.saved.insert(file.to_owned(), Some(theirs)));
        self.rebase();
    }

    /// Undoing brings the edits back.
    pub fn keep_theirs(&mut self, file: &Path) {
        self.conflicts.remove(file);
        self.note_outcome(file, read(file))
            .and_then(|theirs| self.take_theirs(theirs));
        self.read_again();
    }
}
