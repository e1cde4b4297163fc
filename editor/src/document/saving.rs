//! Writing edits to disk.

use std::path::{Path, PathBuf};

use feelwright_params::{Disk, Document, Memory, Param, Problem};
use feelwright_runtime::PresetKind;

use super::Project;
use super::history::Step;
use crate::io::{paths, save};

impl Project {
    /// The documents that differ from their files.
    pub(super) fn edited(&self) -> Vec<Document> {
        let documents = self.loader.library().documents();
        let differs =
            |(path, saved): (_, &Option<_>)| documents.get(path).filter(|it| Some(*it) != saved.as_ref()).cloned();
        self.saved.iter().filter_map(differs).collect()
    }

    pub fn is_edited(&self) -> bool {
        !self.edited().is_empty()
    }

    /// Whether it must be given a folder before it can be saved.
    pub fn is_untitled(&self) -> bool {
        self.trail.first().map_or(self.file(), PathBuf::as_path).is_relative()
    }

    /// Writes every edited file of a project that has a folder, and returns how many there were. Problems in the
    /// presets are no obstacle.
    pub fn save(&mut self) -> Result<usize, Problem> {
        let edited = self.edited();
        // New presets first, so that a failure never leaves a reference to a file that is not there.
        let is_new = |document: &&Document| self.saved.get(document.path()).is_some_and(Option::is_none);
        let (new, old): (Vec<_>, Vec<_>) = edited.iter().partition(is_new);
        for document in new.into_iter().chain(old) {
            save::write_atomically(&Disk::locate(document.path()), &document.bytes()).inspect_err(|_| self.rebase())?;
            self.unusable.remove(document.path());
            self.saved.insert(document.path().to_owned(), Some(document.clone()));
        }
        self.rebase();
        Ok(edited.len())
    }

    /// Works out again what the saved files add up to.
    pub(super) fn rebase(&mut self) {
        let mut loader = self.loader();
        self.saved
            .values()
            .flatten()
            .for_each(|it| loader.library_mut().insert(it.clone()));
        let saved = self
            .is_edited()
            .then(|| super::preview::scene(&loader.open_as(self.file(), self.kind()).ok()?, &mut loader));
        self.baseline = saved
            .flatten()
            .map_or_else(|| self.open.value.clone(), |(scene, _)| scene.to_value());
        self.revision = super::next_revision();
    }

    /// Moves an untitled project into a folder and saves it there. Its history comes along.
    pub fn save_into(&mut self, folder: &Path) -> Result<(), Problem> {
        let folder = paths::absolute(folder)?;
        let moved = |document: &Document| {
            let kind = document
                .type_name()
                .and_then(PresetKind::named)
                .unwrap_or(PresetKind::Scene);
            document.moved(kind.record(), &folder.join(document.path()), &|file| folder.join(file))
        };
        let (mut written, mut history) = (self.unsaved.clone(), self.history.clone());
        for document in self
            .loader
            .library()
            .documents()
            .values()
            .filter(|it| it.path().is_relative())
        {
            written.insert(document.path(), moved(document)?.bytes());
        }
        for entry in &mut history.entries {
            entry.trail.iter_mut().for_each(|file| *file = folder.join(&*file));
            if let Step::Files(files) = &mut entry.step {
                for (path, sides) in std::mem::take(files) {
                    let [before, after] = sides.map(|side| side.as_ref().map(moved).transpose());
                    files.insert(folder.join(path), [before?, after?]);
                }
            }
        }
        let mut new = save::write_new(&folder, &written)
            .and_then(|()| Self::new(Memory::default(), &folder.join(self.file())))?;
        for (path, saved) in self.saved.iter().filter(|(path, _)| path.is_absolute()) {
            self.loader
                .library()
                .documents()
                .get(path)
                .into_iter()
                .for_each(|it| new.loader.library_mut().insert(it.clone()));
            new.saved.insert(path.clone(), saved.clone());
        }
        for path in self
            .saved
            .keys()
            .filter(|path| path.is_relative())
            .map(|path| folder.join(path))
        {
            let saved = new.loader.library_mut().document(&path).ok();
            new.saved.insert(path, saved);
        }
        (new.trail, new.history) = (self.trail.iter().map(|file| folder.join(file)).collect(), history);
        new.refresh(&folder.join(self.file()))?;
        *self = new;
        self.save().map(drop)
    }
}
