//! File names, and finding files in folders.

use std::collections::VecDeque;
use std::io;
use std::path::{Path, PathBuf};

use feelwright_params::{Problem, normalize};

/// The longest stem that a name is given, in bytes. File systems allow 255, which leaves room for numbers and endings.
const MAX_STEM_BYTES: usize = 200;

/// The path from the root, without `.` or `..`. The file need not exist.
pub fn absolute(path: &Path) -> Result<PathBuf, Problem> {
    match std::path::absolute(path) {
        Ok(absolute) => Ok(normalize(&absolute)),
        Err(error) => Err(Problem::in_file(path, format!("is not a usable path: {error}"))),
    }
}

/// Whether links take a path out of a folder. A file that does not exist yet is judged by its nearest folder that does.
pub fn leads_out_of(folder: &Path, path: &Path) -> bool {
    let real_path = path.ancestors().find_map(|ancestor| ancestor.canonicalize().ok());
    match (folder.canonicalize(), real_path) {
        (Ok(real_folder), Some(real_path)) => !real_path.starts_with(real_folder),
        _ => false,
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

/// Whether a file is named as a model that a preset can refer to.
pub fn is_model(path: &Path) -> bool {
    has_extension(path, "glb") || has_extension(path, "gltf")
}

/// Whether a file is named as a model or a clip file of any format that the editor takes.
pub fn is_importable(path: &Path) -> bool {
    let mut extensions = feelwright_import::EXTENSIONS.iter();
    extensions.any(|extension| has_extension(path, extension))
}

pub fn is_sound(path: &Path) -> bool {
    has_extension(path, "wav") || has_extension(path, "ogg")
}

/// A file's name, without its folders.
pub fn file_name(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into_owned()
}

/// A file's name, without its folders or its extension.
pub fn file_stem(path: &Path) -> String {
    path.file_stem().unwrap_or_default().to_string_lossy().into_owned()
}

/// The folder of the project that a preset is opened as.
pub fn project_folder(preset: &Path) -> &Path {
    let folder = preset.parent().unwrap_or("".as_ref());

    // Scenes in a `scenes` folder keep their other presets beside that folder.
    match folder.parent() {
        Some(parent) if folder.ends_with("scenes") => parent,
        Some(_) | None => folder,
    }
}

/// A path in lower case. Windows and macOS take two paths for one if they are equal in this form.
pub fn lower_case(path: &Path) -> String {
    path.to_string_lossy().to_lowercase()
}

/// The nearest name to `wanted` that every system allows for a folder, or for a file before its extension.
///
/// The rules are those of Windows, which are the strictest.
pub fn portable_name(wanted: &str) -> String {
    let is_forbidden = |letter: char| letter.is_control() || r#"<>:"/\|?*"#.contains(letter);
    let allowed = wanted.replace(is_forbidden, "_");
    let shortened = &allowed[..allowed.floor_char_boundary(MAX_STEM_BYTES)];

    // Windows drops dots and spaces at the end. Elsewhere, a dot at the start hides a file.
    let mut name = shortened.trim_matches(['.', ' ']).to_owned();

    // A device's name is reserved also with any extension.
    let stem = name.split('.').next().unwrap_or_default().trim_end();
    if stem.is_empty() || is_device_name(stem) {
        name.insert(stem.len(), '_');
    }
    name
}

fn is_device_name(stem: &str) -> bool {
    let stem = stem.to_ascii_uppercase();
    let port_number = stem.strip_prefix("COM").or(stem.strip_prefix("LPT"));
    let is_port = port_number.is_some_and(|number| number.chars().count() == 1 && "0123456789¹²³".contains(number));
    is_port || ["CON", "CONIN$", "CONOUT$", "PRN", "AUX", "NUL"].contains(&stem.as_str())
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_portable_name_changes_only_what_windows_forbids() {
        let cases = [
            ("aux", "aux_"),
            ("Com1.old", "Com1_.old"),
            ("x:y?", "x_y_"),
            ("a/b. ", "a_b"),
            ("..", "_"),
            ("auxiliary 2", "auxiliary 2"),
            ("氷 (1.5)", "氷 (1.5)"),
        ];
        for (wanted, expected) in cases {
            assert_eq!(portable_name(wanted), expected);
        }
        assert_eq!(portable_name(&"氷".repeat(100)), "氷".repeat(MAX_STEM_BYTES / 3));
    }
}
