//! File names, and finding files in folders.

use std::collections::VecDeque;
use std::io;
use std::path::{Path, PathBuf};

use feelwright_params::{Problem, normalize};

/// The path from the root, without `.` or `..`. The file need not exist.
pub fn absolute(path: &Path) -> Result<PathBuf, Problem> {
    match std::path::absolute(path) {
        Ok(absolute) => Ok(normalize(&absolute)),
        Err(error) => Err(Problem::in_file(path, format!("is not a usable path: {error}"))),
    }
}

/// Whether a file has an extension, in either case.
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

/// Every `.ron` file under a folder, in order of path.
pub fn presets_under(folder: &Path) -> Result<Vec<PathBuf>, Problem> {
    files_under(folder, is_preset, usize::MAX)
}

/// The files under a folder that pass a test, in order of path.
///
/// It searches breadth first, through no more than `max_folders`.
/// Hidden files and folders are skipped, and links to folders are not entered.
pub fn files_under(folder: &Path, is_wanted: fn(&Path) -> bool, max_folders: usize) -> Result<Vec<PathBuf>, Problem> {
    let mut queue = VecDeque::from([folder.to_owned()]);
    let mut found = Vec::new();

    for _ in 0..max_folders {
        let Some(folder) = queue.pop_front() else { break };
        let unreadable = |error: io::Error| Problem::in_file(&folder, format!("cannot be read: {error}"));
        for entry in std::fs::read_dir(&folder).map_err(unreadable)? {
            let entry = entry.map_err(unreadable)?;
            let is_folder = entry.file_type().map_err(unreadable)?.is_dir();
            let path = entry.path();
            if file_name(&path).starts_with('.') {
                continue;
            }

            if is_folder {
                queue.push_back(path);
            } else if is_wanted(&path) {
                found.push(path);
            }
        }
    }

    found.sort();
    Ok(found)
}
