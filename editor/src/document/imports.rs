//! The project's converted models: storing them, and converting them again when their sources change.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use feelwright_import::Origin;
use feelwright_params::{Disk, Memory, Problem};
use feelwright_runtime::Loader;

use super::reload::with_last_version_kept;
use super::{Project, ReloadedFiles};
use crate::io::import::{self, Batch, Monitor};
use crate::io::save::SetAside;
use crate::io::source::EditorSource;

/// What a project knows of its converted models. Each key is a GLB.
#[derive(Default)]
pub(super) struct Imports {
    /// The files that each depends on, its source first.
    inputs: BTreeMap<PathBuf, Vec<PathBuf>>,
    /// Those whose sources have changed, until they are converted again.
    stale: BTreeSet<PathBuf>,
    /// Why some could not be converted again.
    failures: BTreeMap<PathBuf, Problem>,
}

impl Imports {
    /// Notes the inputs of files that are only in memory, where no watcher would find them.
    pub fn note_files(&mut self, files: &Memory) {
        for (file, bytes) in files.iter() {
            if let Some(origin) = Origin::read(bytes, file) {
                self.inputs.insert(file.to_owned(), origin.inputs());
            }
        }
    }

    pub fn note_check(&mut self, check: ImportCheck) {
        if check.is_stale {
            self.stale.insert(check.model.clone());
        } else {
            self.failures.remove(&check.model);
        }
        self.inputs.insert(check.model, check.inputs);
    }

    pub fn inputs(&self) -> impl Iterator<Item = &PathBuf> {
        self.inputs.values().flatten()
    }

    pub fn failures(&self) -> impl Iterator<Item = &Problem> {
        self.failures.values()
    }
}

/// A model compared with the files that it was converted from. One that was not converted has no inputs.
pub(super) struct ImportCheck {
    model: PathBuf,
    inputs: Vec<PathBuf>,
    is_stale: bool,
}

impl ImportCheck {
    pub fn new(files: &EditorSource, model: &Path) -> Self {
        let origin = import::origin_of(files, model);
        Self {
            model: model.to_owned(),
            inputs: origin.as_ref().map(Origin::inputs).unwrap_or_default(),
            is_stale: origin.is_some_and(|origin| origin.is_stale(&Disk)),
        }
    }
}

/// What it takes to import files into a project, on another thread.
pub struct Importer {
    folder: PathBuf,
    files: EditorSource,
    loader: Loader,
}

/// Converted files that have been written, or for a project that has no folder, put in memory.
#[derive(Default)]
pub struct StoredImports {
    in_memory: Memory,
    pub set_aside: Vec<SetAside>,
}

/// Models that are ready to be named in a preset.
pub struct ImportedModels {
    /// In the order in which they were asked for.
    pub files: Vec<PathBuf>,
    pub stored: StoredImports,
    /// A copy of the project's loader, which has the models in its cache.
    pub loader: Loader,
}

/// A model that has been converted again, and read.
pub struct Reimported {
    pub stored: StoredImports,
    pub reloaded: ReloadedFiles,
}

impl Importer {
    /// Converts the files that need it, stores the results in the project, and reads them all.
    pub fn import(mut self, sources: &[PathBuf], monitor: Monitor) -> Result<ImportedModels, Problem> {
        let Batch { files, converted } = Batch::prepare(sources, &self.folder, &self.files, monitor)?;
        let stored = self.store(&converted)?;

        // The loader may hold an older version of a converted file.
        for (file, _) in converted.iter() {
            self.loader.reread(file)?;
        }

        // A file that cannot be read is reported when it is used.
        for file in &files {
            _ = self.loader.model(file);
        }
        Ok(ImportedModels {
            files,
            stored,
            loader: self.loader,
        })
    }

    /// Converts a model's source again. On failure the model stays as it is.
    pub fn reimport(self, model: &Path, source: &Path, monitor: Monitor) -> Result<Reimported, Problem> {
        let mut converted = Memory::default();
        converted.insert(model, import::convert(source, model, monitor)?);
        Ok(Reimported {
            stored: self.store(&converted)?,
            reloaded: ReloadedFiles::new(self.loader, vec![model.to_owned()]),
        })
    }

    fn store(&self, converted: &Memory) -> Result<StoredImports, Problem> {
        let mut stored = StoredImports::default();
        let mut for_disk = Memory::default();
        for (file, glb) in converted.iter() {
            if file.is_absolute() {
                for_disk.insert(file, glb);
            } else {
                self.files.insert(file, glb);
                stored.in_memory.insert(file, glb);
            }
        }
        stored.set_aside = import::write(&for_disk)?;
        Ok(stored)
    }
}

impl Project {
    pub fn importer(&self) -> Importer {
        // The samples' scenes are in a folder, but one that is only in memory.
        let folder = if self.is_untitled() { "".as_ref() } else { self.folder() };
        Importer {
            folder: folder.to_owned(),
            files: self.source.clone(),
            loader: self.loader(),
        }
    }

    /// Makes converted files that are in memory part of the project, so that they are saved with it.
    pub fn keep_imports(&mut self, stored: &StoredImports) {
        self.imports.note_files(&stored.in_memory);
        for (file, glb) in stored.in_memory.iter() {
            self.untitled_files.insert(file, glb);
        }
    }

    /// A model that the open preset names and whose source has changed, and that source. Each change is given once.
    pub fn take_stale_import(&mut self) -> Option<(PathBuf, PathBuf)> {
        while let Some(model) = self.imports.stale.pop_first() {
            if self.parameter_naming(&model).is_some() {
                let source = self.imports.inputs.get(&model)?.first()?.clone();
                return Some((model, source));
            }
        }
        None
    }

    /// Lists a failure to convert a model again among the project's problems, or with `None` takes it off the list.
    pub fn note_reimport(&mut self, model: &Path, failure: Option<Problem>) {
        match failure {
            Some(problem) => {
                let problem = with_last_version_kept(problem);
                self.imports.failures.insert(model.to_owned(), problem);
            }
            None => _ = self.imports.failures.remove(model),
        }
    }

    /// A model that nothing names any more is no problem.
    pub(super) fn forget_unused_import_failures(&mut self) {
        let mut failures = std::mem::take(&mut self.imports.failures);
        failures.retain(|model, _| self.parameter_naming(model).is_some());
        self.imports.failures = failures;
    }

    /// Prepares to read the files that a watcher has reported. For a source, that means its converted model.
    ///
    /// The work is returned so that it can run on another thread.
    pub fn reread(&self, mut changed: BTreeSet<PathBuf>) -> impl FnOnce() -> ReloadedFiles + Send + use<> {
        let has_changed_input = |inputs: &[PathBuf]| inputs.iter().any(|input| changed.contains(input));
        let affected = self
            .imports
            .inputs
            .iter()
            .filter(|(_, inputs)| has_changed_input(inputs));
        let affected: Vec<_> = affected.map(|(model, _)| model.clone()).collect();

        // An input is read by the loader only if the project also uses it as it is, as it may a texture.
        let loaded = self.loader.files();
        for input in self.imports.inputs().filter(|input| !loaded.contains(input)) {
            changed.remove(input);
        }
        changed.extend(affected);

        let loader = self.loader();
        let files = self.source.clone();
        move || ReloadedFiles::new(loader, changed.into_iter().collect()).with_import_checks(&files)
    }
}
