//! Importing: converting models and clip files that the runtime cannot read to GLB files in the project.
//!
//! Nothing is written until every file of a batch has been converted, so a failure or a cancellation leaves no trace.

use std::ops::ControlFlow;
use std::path::{Path, PathBuf};

use feelwright_import::Origin;
use feelwright_params::{Disk, Memory, Problem, Source};
use feelwright_runtime::model::Model;

use super::paths;
use super::save::{SetAside, Transaction};

/// The folder of a project that converted files go in.
const MODELS_FOLDER: &str = "models";

/// Is told which file is being converted and the share of all the work that is done, and can cancel the rest.
pub type Monitor<'a> = &'a dyn Fn(&Path, f32) -> ControlFlow<()>;

/// Files that have been made ready for a project, and not yet stored.
#[derive(Default)]
pub struct Batch {
    /// What a preset names for each file that was asked for: its GLB, or the file itself if it needs none.
    pub files: Vec<PathBuf>,
    /// Those GLB files.
    pub converted: Memory,
}

impl Batch {
    /// Converts those of some files that need it, to GLB files under a project's folder.
    ///
    /// `project_files` has what is in that folder already. A GLB there that is up to date is used again.
    pub fn prepare(
        sources: &[PathBuf],
        folder: &Path,
        project_files: &dyn Source,
        monitor: Monitor,
    ) -> Result<Self, Problem> {
        let mut batch = Self::default();
        for (index, source) in sources.iter().enumerate() {
            if !needs_conversion(source) {
                batch.files.push(source.clone());
                continue;
            }

            let (destination, existing) = batch.find_place(source, folder, project_files);
            let overall = |file: &Path, share: f32| monitor(file, (index as f32 + share) / sources.len() as f32);
            let glb = match existing {
                Some(glb) => glb,
                None => convert(source, &destination, &overall)?,
            };
            batch.converted.insert(&destination, glb);
            batch.files.push(destination);
        }
        Ok(batch)
    }

    /// The same batch, with its GLB files named as those of a project that has no folder yet.
    pub fn into_memory(self, folder: &Path) -> Self {
        let mut moved = Self {
            files: self.files,
            converted: Memory::default(),
        };
        for (path, glb) in self.converted.iter() {
            let inside = path.strip_prefix(folder).unwrap_or(path);
            moved.converted.insert(inside, glb);
            for file in moved.files.iter_mut().filter(|file| *file == path) {
                *file = inside.to_owned();
            }
        }
        moved
    }

    /// Where a source's GLB goes, and that GLB if it is there already and up to date.
    ///
    /// The GLB has the source's name, which characters and clips take theirs from. If another file has that name, the
    /// GLB gets a numbered folder of its own.
    fn find_place(&self, source: &Path, folder: &Path, project_files: &dyn Source) -> (PathBuf, Option<Vec<u8>>) {
        let stem = paths::portable_name(&paths::file_stem(source));
        let models = folder.join(MODELS_FOLDER);
        let mut place = models.join(format!("{stem}.glb"));
        for number in 2.. {
            // A place that cannot be read is taken for free. If it is not, saving refuses it and says why.
            let Ok(bytes) = self.converted.read(&place).or_else(|_| project_files.read(&place)) else {
                break;
            };
            if let Some(origin) = Origin::read(&bytes, &place).filter(|origin| origin.source() == source) {
                return (place, (!origin.is_stale(&Disk)).then(|| bytes.to_vec()));
            }
            place = models.join(format!("{stem} {number}")).join(format!("{stem}.glb"));
        }
        (place, None)
    }
}

/// Whether a file on disk must be converted. A glTF file that cannot be read is left for its loader to report.
pub fn needs_conversion(file: &Path) -> bool {
    if !file.is_absolute() {
        return false;
    }

    // Only a glTF file, or one with an unknown extension, has to be read to tell.
    let is_named_as_other_format = paths::is_importable(file) && !paths::is_model(file);
    let needs_it = |bytes: &[u8]| feelwright_import::needs_conversion(bytes, file);
    is_named_as_other_format || Disk.read(file).is_ok_and(|bytes| needs_it(&bytes))
}

/// Converts a file to the bytes of a GLB that is to be kept at `destination`, and makes sure that the runtime loads it.
pub fn convert(source: &Path, destination: &Path, monitor: Monitor) -> Result<Vec<u8>, Problem> {
    let glb = feelwright_import::convert(&Disk, source, destination, &|share| monitor(source, share))?;
    load_converted(&glb, source)?;

    // Loading takes a while too, and is the last moment at which cancelling leaves no trace.
    match monitor(source, 1.0) {
        ControlFlow::Continue(()) => Ok(glb),
        ControlFlow::Break(()) => Err(Problem::in_file(source, "its import was cancelled")),
    }
}

/// Loads a GLB that is only in memory. An error names its source, which is the file that the designer knows.
pub fn load_converted(glb: &[u8], source: &Path) -> Result<Model, Problem> {
    let mut files = Memory::default();
    files.insert(source, glb);
    Model::load(&files, source)
}

/// Writes converted files, all or none. Only a GLB that is as an import left it is replaced without a backup.
pub fn write(converted: &Memory) -> Result<Vec<SetAside>, Problem> {
    let mut transaction = Transaction::default();
    for (file, glb) in converted.iter() {
        transaction.add(&Disk::locate(file), glb, Origin::is_untouched)?;
    }
    transaction.commit()
}

/// What a model was converted from, if it was.
pub fn origin_of(files: &dyn Source, model: &Path) -> Option<Origin> {
    let is_glb = paths::has_extension(model, "glb");
    let bytes = is_glb.then(|| files.read(model).ok())??;
    Origin::read(&bytes, model)
}

/// The files that some paths stand for: each file itself, and for a folder the models and clip files directly in it.
pub fn expand_folders(chosen: &[PathBuf]) -> Result<Vec<PathBuf>, Problem> {
    let mut files = Vec::new();
    for path in chosen {
        let path = paths::absolute(path)?;
        if !path.is_dir() {
            files.push(path);
            continue;
        }

        let inside = paths::files_under(&path, paths::is_importable, 1)?;
        if inside.is_empty() {
            return Err(Problem::in_file(
                &path,
                "this folder holds no glTF, FBX, BVH or VRM file",
            ));
        }
        files.extend(inside);
    }
    Ok(files)
}
