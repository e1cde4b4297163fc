//! Kills a transaction after each of its steps. A kill leaves the folder just as it is, so a copy stands for one.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use feelwright_params::{Disk, Journal, JournalBuilder, Memory, Source};
use feelwright_runtime::{Loader, Settings};
use tempfile::TempDir;

use super::export::Export;
use super::save::{self, Transaction, finish_interrupted};

/// The text of each file, by its path in a folder.
type Files = BTreeMap<PathBuf, String>;

const OLD: [(&str, &str); 4] = [
    ("scene.ron", "old scene"),
    ("presets/ice.ron", "old ice, the longest"),
    ("theirs.ron", "their work"),
    ("other.txt", "not exported"),
];

const WRITTEN: [(&str, &str); 4] = [
    ("scene.ron", "new scene"),
    ("presets/ice.ron", "new ice"),
    ("theirs.ron", "ours"),
    ("models/deep/fox.glb", "new fox"),
];

fn files(list: &[(&str, &str)]) -> Files {
    list.iter()
        .map(|(path, text)| (path.into(), text.to_string()))
        .collect()
}

/// The folder once the transaction has happened.
fn new_files() -> Files {
    files(&[&OLD[..], &WRITTEN, &[("theirs.ron.bak", "their work")]].concat())
}

/// Every file under a folder, hidden or not.
fn paths_under(folder: &Path) -> Vec<PathBuf> {
    let mut paths = Vec::new();
    for entry in fs::read_dir(folder).unwrap().map(Result::unwrap) {
        let name = PathBuf::from(entry.file_name());
        if entry.path().is_dir() {
            paths.extend(paths_under(&entry.path()).iter().map(|inner| name.join(inner)));
        } else {
            paths.push(name);
        }
    }
    paths
}

fn put(file: &Path, bytes: &[u8]) {
    fs::create_dir_all(file.parent().unwrap()).unwrap();
    fs::write(file, bytes).unwrap();
}

/// Temporary files are left out, since Windows does not let a locked one be read.
fn copy_of(folder: &Path) -> TempDir {
    let copy = tempfile::tempdir().unwrap();
    for path in paths_under(folder) {
        if path.extension() != Some("tmp".as_ref()) {
            put(&copy.path().join(&path), &fs::read(folder.join(&path)).unwrap());
        }
    }
    copy
}

/// What any program finds in a folder.
fn on_disk(folder: &Path) -> Files {
    let read = |path: PathBuf| {
        let text = String::from_utf8_lossy(&fs::read(folder.join(&path)).unwrap()).into_owned();
        (path, text)
    };
    paths_under(folder).into_iter().map(read).collect()
}

/// What a game that loads from a folder finds.
fn as_loaded(folder: &Path) -> Files {
    let read = |path: PathBuf| {
        let bytes = Disk.read(&folder.join(&path)).ok()?;
        Some((path, String::from_utf8(bytes.to_vec()).unwrap()))
    };
    new_files().into_keys().filter_map(read).collect()
}

/// A folder with the old files, and a transaction that is ready to replace them.
fn planned() -> (TempDir, Transaction) {
    let folder = tempfile::tempdir().unwrap();
    for (path, text) in OLD {
        put(&folder.path().join(path), text.as_bytes());
    }

    let mut transaction = Transaction::in_folder(folder.path()).unwrap();
    for (path, text) in WRITTEN {
        let is_expendable = |old: &[u8]| old.starts_with(b"old");
        transaction
            .add(&folder.path().join(path), text.as_bytes(), is_expendable)
            .unwrap();
    }
    (folder, transaction)
}

/// The folder as each kill would leave it, in order.
fn killed_folders() -> Vec<TempDir> {
    let (folder, transaction) = planned();
    let mut copies = Vec::new();
    transaction
        .commit_in_steps(&mut || copies.push(copy_of(folder.path())))
        .unwrap();
    copies
}

/// The folder after a kill that came when only the journal had been moved.
fn killed_after_the_journal() -> TempDir {
    let has_journal = |folder: &TempDir| Journal::path_in(folder.path()).exists();
    killed_folders().into_iter().find(has_journal).unwrap()
}

#[test]
fn a_kill_at_any_step_leaves_all_the_old_files_or_all_the_new() {
    let folders = killed_folders();

    // The journal, four files and a backup are staged, and then moved. Then the journal is removed.
    assert_eq!(folders.len(), 6 + 6 + 1);
    for (step, folder) in folders.iter().enumerate() {
        let expected = if step < 6 { files(&OLD) } else { new_files() };
        assert_eq!(as_loaded(folder.path()), expected, "as loaded after step {step}");

        finish_interrupted(folder.path()).unwrap();
        assert_eq!(on_disk(folder.path()), expected, "once finished after step {step}");
    }
}

#[test]
fn a_game_loads_a_killed_export_as_one_version_and_the_next_export_tidies_up() {
    // Both of the export's presets hold its number.
    let export = |number: u32, folder: &Path| {
        let mut sources = Memory::default();
        let scene = format!(r#"Scene(tick_rate: {number}, physics: (from: "solver.ron"))"#);
        sources.insert("scene.ron", scene.into_bytes());
        sources.insert("solver.ron", format!("Solver(substeps: {number})").into_bytes());
        let mut loader = Loader::new(sources);
        let preset = loader.open("scene.ron").unwrap();
        Export::new(&mut loader, &preset, folder).unwrap()
    };
    let folder = tempfile::tempdir().unwrap();
    export(10, folder.path()).write().unwrap();
    let mut copies = Vec::new();
    let transaction = export(20, folder.path()).transaction;
    transaction
        .commit_in_steps(&mut || copies.push(copy_of(folder.path())))
        .unwrap();

    let mut loaded = Vec::new();
    for copy in copies {
        let settings = Settings::load(copy.path().join("scene.ron")).unwrap();
        loaded.push([settings.scene().tick_rate, settings.scene().physics.substeps]);

        export(20, copy.path()).write().unwrap();
        assert_eq!(on_disk(copy.path()), on_disk(folder.path()));
    }
    loaded.dedup();
    assert_eq!(loaded, [[10, 10], [20, 20]]);
}

#[test]
fn a_kill_while_a_failure_is_rolled_back_leaves_all_the_old_files_or_all_the_new() {
    // The last move fails, since a file cannot be moved over a folder.
    let (folder, transaction) = planned();
    let (blocked, old_text) = OLD[1];
    fs::remove_file(folder.path().join(blocked)).unwrap();
    fs::create_dir(folder.path().join(blocked)).unwrap();
    let mut copies = Vec::new();
    let outcome = transaction.commit_in_steps(&mut || copies.push(copy_of(folder.path())));
    outcome.unwrap_err();

    // Five moves succeed and are undone, the journal's last.
    assert_eq!(copies.len(), 6 + 5 + 5);
    for (step, copy) in copies.iter().enumerate() {
        put(&copy.path().join(blocked), old_text.as_bytes());
        let expected = if (6..15).contains(&step) {
            new_files()
        } else {
            files(&OLD)
        };
        assert_eq!(as_loaded(copy.path()), expected, "after step {step}");
    }
}

#[test]
fn an_edit_after_a_kill_stands_and_the_next_write_finishes_the_rest() {
    let folder = killed_after_the_journal();
    let mut expected = new_files();

    put(&folder.path().join("scene.ron"), b"edited");
    expected.insert("scene.ron".into(), "edited".to_owned());
    assert_eq!(as_loaded(folder.path()), expected);

    save::write(&folder.path().join("presets/ice.ron"), b"saved", |old| {
        old == b"new ice"
    })
    .unwrap();
    expected.insert("presets/ice.ron".into(), "saved".to_owned());
    assert_eq!(on_disk(folder.path()), expected);
}

#[test]
fn a_journal_that_is_cut_short_is_reported() {
    let folder = killed_after_the_journal();
    let journal = Journal::path_in(folder.path());
    let bytes = fs::read(&journal).unwrap();
    fs::write(&journal, &bytes[..bytes.len() - 1]).unwrap();

    let error = Disk.read(&folder.path().join("scene.ron")).unwrap_err();

    assert!(error.to_string().contains("from an interrupted write"), "{error}");
}

#[test]
fn a_journal_writes_nothing_outside_its_folder() {
    let outer = tempfile::tempdir().unwrap();
    let folder = outer.path().join("project");
    fs::create_dir(&folder).unwrap();
    let mut ways_out = vec![PathBuf::from("../outside"), outer.path().join("outside")];
    ways_out.extend(link_to(outer.path(), &folder).map(|link| link.join("outside")));

    for path in ways_out {
        let mut journal = JournalBuilder::default();
        journal.add(&path, None, b"new");
        put(&Journal::path_in(&folder), journal.bytes());

        finish_interrupted(&folder).unwrap_err();
        assert!(!outer.path().join("outside").exists(), "{path:?} was written");
    }
}

/// Makes a link in a folder, and returns its name.
#[cfg(unix)]
fn link_to(target: &Path, folder: &Path) -> Option<PathBuf> {
    std::os::unix::fs::symlink(target, folder.join("link")).unwrap();
    Some("link".into())
}

/// Windows lets few users make links.
#[cfg(not(unix))]
fn link_to(_: &Path, _: &Path) -> Option<PathBuf> {
    None
}
