//! Reading and writing files.

mod bundle;
mod store;
mod table;

use std::collections::VecDeque;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

pub use bundle::{bundle, export};
use feelwright_params::{Memory, Problem, normalize};
pub use store::{MANNEQUIN, Store, samples};
pub use table::{Cell, Table};

pub fn absolute(path: &Path) -> Result<PathBuf, Problem> {
    let path =
        std::path::absolute(path).map_err(|error| Problem::in_file(path, format!("is not a usable path: {error}")))?;
    Ok(normalize(&path))
}

pub fn has_extension(path: &Path, wanted: &str) -> bool {
    path.extension()
        .is_some_and(|extension| extension.eq_ignore_ascii_case(wanted))
}

pub fn is_preset(path: &Path) -> bool {
    has_extension(path, "ron")
}

pub fn is_model(path: &Path) -> bool {
    has_extension(path, "glb") || has_extension(path, "gltf")
}

/// A file's name, without its folders.
pub fn name(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into_owned()
}

/// A file's name, without its folders or its extension.
pub fn stem(path: &Path) -> String {
    path.file_stem().unwrap_or_default().to_string_lossy().into_owned()
}

/// Every .ron file, in order of path.
pub fn presets_under(folder: &Path) -> Result<Vec<PathBuf>, Problem> {
    under(folder, is_preset, usize::MAX)
}

/// The files that pass a test, in order of path, from no more than so many folders. Hidden folders and links to folders
/// are not entered.
pub fn under(folder: &Path, wanted: fn(&Path) -> bool, most_folders: usize) -> Result<Vec<PathBuf>, Problem> {
    let (mut waiting, mut found) = (VecDeque::from([folder.to_owned()]), Vec::new());
    for _ in 0..most_folders {
        let Some(folder) = waiting.pop_front() else { break };
        let unreadable = |error: io::Error| Problem::in_file(&folder, format!("cannot be read: {error}"));
        for entry in std::fs::read_dir(&folder).map_err(unreadable)? {
            let entry = entry.map_err(unreadable)?;
            match entry.file_type().map_err(unreadable)?.is_dir() {
                _ if name(&entry.path()).starts_with('.') => {}
                true => waiting.push_back(entry.path()),
                false => found.extend(Some(entry.path()).filter(|path| wanted(path))),
            }
        }
    }
    found.sort();
    Ok(found)
}

/// Replaces a file in one move, so that a failure leaves the old one whole. A link is written through.
pub fn write(path: &Path, bytes: &[u8]) -> Result<(), Problem> {
    let attempt = || -> io::Result<()> {
        let path = std::fs::canonicalize(path).or_else(|_| std::path::absolute(path))?;
        let (folder, old) = (path.parent().unwrap_or(&path), std::fs::metadata(&path).ok());
        if old
            .as_ref()
            .is_some_and(|old| !old.is_file() || old.permissions().readonly())
        {
            return Err(io::Error::other("it is read-only, or is not a plain file"));
        }
        std::fs::create_dir_all(folder)?;
        // Made as any new file is, since a temporary one would be private to its owner.
        let mut file = tempfile::Builder::new().make_in(folder, |path| std::fs::File::create_new(path))?;
        file.write_all(bytes)?;
        old.map_or(Ok(()), |old| file.as_file().set_permissions(old.permissions()))?;
        file.as_file().sync_all()?;
        file.persist(&path).map(drop).map_err(|failed| failed.error)
    };
    attempt().map_err(|error| Problem::in_file(path, format!("cannot be written: {error}")))
}

/// Writes files under a folder, unless that would replace something different.
pub fn write_new(folder: &Path, files: &Memory) -> Result<(), Problem> {
    let files: Vec<_> = files.iter().map(|(path, bytes)| (folder.join(path), bytes)).collect();
    match files
        .iter()
        .find(|(path, bytes)| path.exists() && !std::fs::read(path).is_ok_and(|old| old == *bytes))
    {
        Some((taken, _)) => Err(Problem::in_file(taken, "already exists; choose an empty folder")),
        None => files.iter().try_for_each(|(path, bytes)| write(path, bytes)),
    }
}
