//! File names, and finding files in folders.

use std::collections::VecDeque;
use std::io;
use std::path::{Path, PathBuf};

use feelwright_params::{Problem, normalize};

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
pub fn file_name(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into_owned()
}

/// A file's name, without its folders or its extension.
pub fn file_stem(path: &Path) -> String {
    path.file_stem().unwrap_or_default().to_string_lossy().into_owned()
}

/// Every .ron file, in order of path.
pub fn presets_under(folder: &Path) -> Result<Vec<PathBuf>, Problem> {
    files_under(folder, is_preset, usize::MAX)
}

/// The files that pass a test, in order of path, from no more than so many folders. Hidden folders and links to folders
/// are not entered.
pub fn files_under(folder: &Path, wanted: fn(&Path) -> bool, most_folders: usize) -> Result<Vec<PathBuf>, Problem> {
    let (mut waiting, mut found) = (VecDeque::from([folder.to_owned()]), Vec::new());
    for _ in 0..most_folders {
        let Some(folder) = waiting.pop_front() else { break };
        let unreadable = |error: io::Error| Problem::in_file(&folder, format!("cannot be read: {error}"));
        for entry in std::fs::read_dir(&folder).map_err(unreadable)? {
            let entry = entry.map_err(unreadable)?;
            match entry.file_type().map_err(unreadable)?.is_dir() {
                _ if file_name(&entry.path()).starts_with('.') => {}
                true => waiting.push_back(entry.path()),
                false => found.extend(Some(entry.path()).filter(|path| wanted(path))),
            }
        }
    }
    found.sort();
    Ok(found)
}
