//! A character's entries for the files that it takes clips from.

use std::path::{Path, PathBuf};

use feelwright_params::{FileRef, Named, Problem};
use feelwright_runtime::Loader;
use feelwright_runtime::animation::{ClipFile, Retarget};

use crate::document::naming::first_free_name;
use crate::io::paths;
use crate::util::with;

/// Adds an entry for each of some files, named after the file. The model itself, or a file that has one, gets none.
pub fn with_clip_files(
    mut entries: Named<ClipFile>,
    model_file: &Path,
    files: &[PathBuf],
    loader: &mut Loader,
) -> Result<Named<ClipFile>, Problem> {
    let model = loader.model(model_file)?;
    for file in files {
        if file == model_file || entries.values().any(|entry| entry.file.0 == *file) {
            continue;
        }
        let source = loader.model(file)?;
        if source.rig().clips().is_empty() {
            return Err(Problem::in_file(file, "it has no clips"));
        }

        // A file's only clip takes the entry's name, which must not be that of one of the model's own.
        let is_free = |name: &str| entries.get(name).is_none() && model.rig().clips().get(name).is_none();
        let name = first_free_name(&paths::file_stem(file), is_free);
        let entry = with!(ClipFile {
            file: FileRef(file.clone()),
            retarget: Retarget::suited_to(source.rig().skeleton(), model.rig().skeleton()),
        });
        entries.insert(name, entry);
    }
    Ok(entries)
}
