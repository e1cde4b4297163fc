//! How one file refers to another. These functions work on text alone, and never touch the file system.

use std::path::{Component, Path, PathBuf};

/// Removes each `.` and folds each `..` into the folder before it, so that a file has only one name.
pub fn normalize(path: &Path) -> PathBuf {
    let mut normalized = PathBuf::new();
    for component in path.components() {
        match component {
            Component::CurDir => {}
            Component::ParentDir => match normalized.components().next_back() {
                Some(Component::Normal(_)) => {
                    normalized.pop();
                }
                // The root is its own parent.
                Some(Component::RootDir) => {}
                // A relative path may climb above where it starts.
                Some(Component::Prefix(_) | Component::CurDir | Component::ParentDir) | None => {
                    normalized.push(component);
                }
            },
            Component::Prefix(_) | Component::RootDir | Component::Normal(_) => normalized.push(component),
        }
    }
    normalized
}

/// Resolves a `reference` that is written in `file`, from that file's folder. Either kind of slash separates folders.
pub fn sibling(file: &Path, reference: &str) -> PathBuf {
    let folder = file.parent().unwrap_or(file);
    normalize(&folder.join(reference.replace('\\', "/")))
}

/// The reference to write in `file` for `target`. It has forward slashes, and is relative where that is possible.
pub fn relative(file: &Path, target: &Path) -> String {
    // No relative path leads from one Windows drive to another.
    let same_drive = !file.has_root() || file.components().next() == target.components().next();
    let relative_path = match file.parent() {
        Some(folder) if same_drive => pathdiff::diff_paths(target, folder),
        Some(_) | None => None,
    };

    let path = relative_path.as_deref().unwrap_or(target);
    path.to_string_lossy().replace('\\', "/")
}
