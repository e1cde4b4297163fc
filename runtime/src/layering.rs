//! Tests that imports between this crate's folders go one way, in the order of the table in `lib.rs`.

use std::fs;
use std::path::{Path, PathBuf};

/// The folders in the first column of the table in the crate's documentation.
fn documented_folders() -> Vec<&'static str> {
    let rows = include_str!("lib.rs")
        .lines()
        .filter_map(|line| line.strip_prefix("//! | `"));
    rows.filter_map(|row| row.split('`').next()).collect()
}

fn source_folder() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("src")
}

fn entries(folder: &Path) -> Vec<PathBuf> {
    fs::read_dir(folder)
        .unwrap()
        .map(|entry| entry.unwrap().path())
        .collect()
}

fn rust_files(folder: &Path) -> Vec<PathBuf> {
    let mut files = Vec::new();
    for path in entries(folder) {
        if path.is_dir() {
            files.extend(rust_files(&path));
        } else if path.extension().is_some_and(|extension| extension == "rs") {
            files.push(path);
        }
    }
    files
}

/// How many modules a file is below the crate's root, given its path from `src`.
fn module_depth(file: &Path) -> usize {
    file.components().count() - usize::from(file.ends_with("mod.rs"))
}

/// The lines of a file that reach outside the allowed folders. Comments and the file's own tests do not count.
fn forbidden_lines<'a>(source: &'a str, depth: usize, allowed_folders: &[&str]) -> Vec<&'a str> {
    let is_allowed = |path: &str| {
        let folder = path.split([':', ')', ';']).next().unwrap_or_default();
        allowed_folders.contains(&folder)
    };
    let climb_to_root = "super::".repeat(depth);
    let is_forbidden = |line: &&str| !line.split("crate::").skip(1).all(is_allowed) || line.contains(&climb_to_root);

    let lines = source.lines().map(str::trim).take_while(|line| *line != "mod tests {");
    lines
        .filter(|line| !line.starts_with("//"))
        .filter(is_forbidden)
        .collect()
}

#[test]
fn the_table_lists_every_folder() {
    let mut documented: Vec<_> = documented_folders()
        .iter()
        .map(|name| source_folder().join(name))
        .collect();
    documented.sort();

    let mut present: Vec<_> = entries(&source_folder())
        .into_iter()
        .filter(|path| path.is_dir())
        .collect();
    present.sort();

    assert_eq!(documented, present);
}

#[test]
fn no_folder_imports_a_later_one() {
    let root = source_folder();
    let folders = documented_folders();

    let mut violations = Vec::new();
    for (index, folder) in folders.iter().enumerate() {
        for file in rust_files(&root.join(folder)) {
            let source = fs::read_to_string(&file).unwrap();
            let path = file.strip_prefix(&root).unwrap();
            for line in forbidden_lines(&source, module_depth(path), &folders[..=index]) {
                violations.push(format!("{}: {line}", path.display()));
            }
        }
    }

    assert!(
        violations.is_empty(),
        "import from an earlier folder, by its name:\n{}",
        violations.join("\n")
    );
}

#[test]
fn each_way_of_reaching_a_later_folder_is_caught() {
    let lines = [
        "use crate::world::World;",
        "use crate::World;",
        "use crate::{scene::Scene, world::World};",
        "use super::super::world::World;",
        "let world = crate::world::World::new(settings);",
    ];

    for line in lines {
        assert_eq!(forbidden_lines(line, 2, &["model", "scene"]), [line]);
    }
}
