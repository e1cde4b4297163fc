//! The one place that writes files. A failure changes nothing, and no contents are destroyed unseen.
//!
//! Whoever replaces a file says which old contents are expendable: those that it wrote itself, or that the designer
//! was shown. Any others are set aside in a `.bak` file beside it.
//!
//! Several files in a folder change as one by way of a [`Journal`], even if the process is killed.

use std::collections::BTreeSet;
use std::fmt::{self, Display};
use std::fs::{self, Permissions};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use feelwright_params::{Journal, JournalBuilder, Memory, Problem, retry_while_held};

use super::paths;
use super::temporary::{self, Temporary};

/// How many temporary files stay open at once. macOS allows a process 256 open files by default.
const MAX_OPEN_TEMPORARIES: usize = 64;

/// A file that has been replaced, and where its old contents are now.
#[derive(Debug)]
pub struct SetAside {
    pub file: PathBuf,
    pub backup: PathBuf,
}

impl Display for SetAside {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let file = self.file.display();
        let backup = self.backup.display();
        write!(formatter, "{file} was replaced, and what it held is kept as {backup}")
    }
}

/// Writes one file, creating its folder if need be. Old contents that are not expendable are set aside.
pub fn write(
    path: &Path,
    bytes: &[u8],
    is_expendable: impl FnOnce(&[u8]) -> bool,
) -> Result<Option<SetAside>, Problem> {
    finish_interrupted(path)?;
    let mut transaction = Transaction::default();
    transaction.add(path, bytes, is_expendable)?;
    Ok(transaction.commit()?.pop())
}

/// Writes a file in the editor's home folder, where nothing else writes.
pub fn write_own(path: &Path, bytes: &[u8]) -> Result<(), Problem> {
    write(path, bytes, |_| true).map(drop)
}

/// Writes files under a folder. If any would replace a file with other contents, it writes none.
pub fn write_new(folder: &Path, files: &Memory) -> Result<(), Problem> {
    let mut transaction = Transaction::in_folder(folder)?;
    for (path, bytes) in files.iter() {
        transaction.add(&folder.join(path), bytes, |_| false)?;
    }

    if let Some(clash) = transaction.to_set_aside().first() {
        return Err(Problem::in_file(&clash.file, "already exists; choose an empty folder"));
    }
    transaction.commit().map(drop)
}

/// Finishes any transaction that was killed half way, in a folder that is or that holds this path.
pub fn finish_interrupted(path: &Path) -> Result<(), Problem> {
    let journals = Journal::covering(path).map_err(|error| unwritable(path, &error))?;
    for journal in journals {
        let folder = journal.folder().to_owned();
        let mut transaction = Transaction::default();
        for entry in journal.entries() {
            let file = folder.join(&entry.path);
            let Some(bytes) = journal.pending(entry).map_err(|error| unwritable(&file, &error))? else {
                continue;
            };

            // A journal may have come with somebody else's project.
            if paths::leads_out_of(&folder, &file) {
                return Err(unwritable(&file, &"it is behind a link that leads out of its folder"));
            }
            transaction.add(&file, &bytes, |_| true)?;
        }

        // If this is killed too, the journal is still there for the next time.
        drop(journal);
        transaction.commit()?;
        remove_journal(&folder)?;
    }
    Ok(())
}

/// Files that are written together, or not at all.
#[derive(Default)]
pub struct Transaction {
    /// The folder that holds all the files, and the journal. With none, a kill may leave only some of them written.
    folder: Option<PathBuf>,
    writes: Vec<PlannedWrite>,
    set_aside: Vec<SetAside>,
}

struct PlannedWrite {
    /// The path as the caller gave it, for messages.
    path: PathBuf,
    /// The path from the root, with links followed.
    real_path: PathBuf,
    bytes: Vec<u8>,
    /// `None` for the permissions of any new file.
    permissions: Option<Permissions>,
    /// What is put back if the transaction fails. `None` if there is no such file yet.
    old_bytes: Option<Vec<u8>>,
}

/// A write whose contents are on the disk, and not yet in place.
struct StagedWrite<'a> {
    write: &'a PlannedWrite,
    temporary: Temporary,
    /// The folder that the temporary file is in.
    folder: &'a Path,
}

impl Transaction {
    /// A transaction for files under a folder, which even a kill cannot leave half done.
    pub fn in_folder(folder: &Path) -> Result<Self, Problem> {
        finish_interrupted(folder)?;
        Ok(Self {
            folder: Some(folder.to_owned()),
            ..Self::default()
        })
    }

    /// Plans to write a file, through a symbolic link if it is one. Returns false if it already holds those bytes.
    pub fn add(
        &mut self,
        path: &Path,
        bytes: &[u8],
        is_expendable: impl FnOnce(&[u8]) -> bool,
    ) -> Result<bool, Problem> {
        let write = PlannedWrite::new(path, bytes).map_err(|error| unwritable(path, &error))?;
        if write.old_bytes.as_deref() == Some(bytes) {
            return Ok(false);
        }

        // A rename would replace a read-only file without asking, so refuse that here.
        if write.permissions.as_ref().is_some_and(Permissions::readonly) {
            return Err(unwritable(path, &"it is read-only"));
        }

        if let Some(old_bytes) = &write.old_bytes
            && !is_expendable(old_bytes)
        {
            self.add_backup(path, old_bytes, write.permissions.clone())?;
        }
        self.writes.push(write);
        Ok(true)
    }

    /// Plans to keep a file's old contents as `NAME.bak`, or else `NAME.2.bak` and so on.
    fn add_backup(&mut self, file: &Path, bytes: &[u8], permissions: Option<Permissions>) -> Result<(), Problem> {
        let holds_bytes = |path: &Path| path.is_file() && fs::read(path).is_ok_and(|kept| kept == bytes);
        let mut backup = file.with_added_extension("bak");
        let mut number = 1;
        while backup.symlink_metadata().is_ok() && !holds_bytes(&backup) {
            number += 1;
            backup = file.with_added_extension(format!("{number}.bak"));
        }

        let mut write = PlannedWrite::new(&backup, bytes).map_err(|error| unwritable(&backup, &error))?;
        if write.old_bytes.is_none() {
            write.permissions = permissions;
            self.writes.push(write);
        }
        self.set_aside.push(SetAside {
            file: file.to_owned(),
            backup,
        });
        Ok(())
    }

    /// The files that committing would set aside.
    pub fn to_set_aside(&self) -> &[SetAside] {
        &self.set_aside
    }

    /// Writes every file, or on failure none. Returns those that were set aside.
    pub fn commit(self) -> Result<Vec<SetAside>, Problem> {
        self.commit_in_steps(&mut || {})
    }

    /// Commits, and calls `after_step` in each state that a kill could leave the disk in.
    pub(super) fn commit_in_steps(mut self, after_step: &mut dyn FnMut()) -> Result<Vec<SetAside>, Problem> {
        // New files, and so backups, go first. The largest old file goes last, since freeing it is the slowest step.
        self.writes.sort_by_key(|write| write.old_bytes.as_ref().map(Vec::len));

        // The journal goes before them all. Once it is in place, the transaction has happened.
        let journal_folder = self.folder.take().filter(|_| self.writes.len() > 1);
        if let Some(folder) = &journal_folder {
            let journal = self.plan_journal(folder)?;
            self.writes.insert(0, journal);
        }

        let folders: BTreeSet<_> = self.writes.iter().map(PlannedWrite::nearest_folder).collect();
        for folder in folders {
            temporary::remove_abandoned(folder);
        }

        // All the slow work, in which a disk may fill up, comes before the first change.
        let mut staged_writes = Vec::new();
        for write in &self.writes {
            let stays_open = staged_writes.len() < MAX_OPEN_TEMPORARIES;
            let staged = write.stage(stays_open);
            staged_writes.push(staged.map_err(|error| unwritable(&write.path, &error))?);
            after_step();
        }

        // Move each file into place.
        let mut new_folders = Vec::new();
        for (index, staged) in staged_writes.into_iter().enumerate() {
            if let Err(error) = staged.put_in_place(&mut new_folders) {
                let mut problem = unwritable(&self.writes[index].path, &error);
                if let Err(error) = roll_back(&self.writes[..index], &new_folders, after_step) {
                    problem.message += &format!(". The files before it could not all be put back: {error}");
                }
                return Err(problem);
            }
            after_step();
        }

        if let Some(folder) = &journal_folder {
            remove_journal(folder)?;
            after_step();
        }
        Ok(self.set_aside)
    }

    /// Plans to write a journal of all the other writes.
    fn plan_journal(&self, folder: &Path) -> Result<PlannedWrite, Problem> {
        let mut journal = JournalBuilder::default();
        for write in &self.writes {
            let inside = write.path.strip_prefix(folder);
            let inside = inside.map_err(|_| unwritable(&write.path, &"it is outside the folder"))?;
            journal.add(inside, write.old_bytes.as_deref(), &write.bytes);
        }

        let file = Journal::path_in(folder);
        PlannedWrite::new(&file, journal.bytes()).map_err(|error| unwritable(&file, &error))
    }
}

/// Removes a folder's journal, unless another process has finished it meanwhile.
fn remove_journal(folder: &Path) -> Result<(), Problem> {
    let file = Journal::path_in(folder);
    match retry_while_held(|| fs::remove_file(&file)) {
        Err(error) if error.kind() != ErrorKind::NotFound => {
            Err(Problem::in_file(&file, format!("cannot be removed: {error}")))
        }
        Ok(()) | Err(_) => Ok(()),
    }
}

impl PlannedWrite {
    fn new(path: &Path, bytes: &[u8]) -> io::Result<Self> {
        let mut write = Self {
            path: path.to_owned(),
            real_path: fs::canonicalize(path).or_else(|_| std::path::absolute(path))?,
            bytes: bytes.to_vec(),
            permissions: None,
            old_bytes: None,
        };

        match fs::metadata(&write.real_path) {
            Ok(metadata) if metadata.is_file() => {
                write.permissions = Some(metadata.permissions());
                write.old_bytes = Some(retry_while_held(|| fs::read(&write.real_path))?);
            }
            Ok(_) => return Err(io::Error::other("it is not a plain file")),
            Err(error) if error.kind() == ErrorKind::NotFound => {}
            Err(error) => return Err(error),
        }
        Ok(write)
    }

    /// The file's folder or, if that does not exist yet, the nearest one above it that does.
    fn nearest_folder(&self) -> &Path {
        let mut folders = self.real_path.ancestors().skip(1);
        folders.find(|folder| folder.is_dir()).unwrap_or(&self.real_path)
    }

    fn stage(&self, stays_open: bool) -> io::Result<StagedWrite<'_>> {
        let folder = self.nearest_folder();
        let mut temporary = Temporary::write(folder, &self.bytes, self.permissions.as_ref())?;
        if !stays_open {
            temporary = temporary.close(folder)?;
        }
        Ok(StagedWrite {
            write: self,
            temporary,
            folder,
        })
    }

    /// Puts back what was there before this write.
    fn undo(&self) -> io::Result<()> {
        let Some(old_bytes) = &self.old_bytes else {
            return retry_while_held(|| fs::remove_file(&self.real_path));
        };
        let folder = self.nearest_folder();
        Temporary::write(folder, old_bytes, self.permissions.as_ref())?.persist(folder, &self.real_path)
    }
}

impl StagedWrite<'_> {
    /// Creates the file's folder and moves the file there. Adds the folders that it creates to a list, outermost first.
    fn put_in_place(self, new_folders: &mut Vec<PathBuf>) -> io::Result<()> {
        let path = &self.write.real_path;
        let folders = path.ancestors().skip(1);
        let missing_folders: Vec<_> = folders.take_while(|folder| !folder.exists()).collect();
        for folder in missing_folders.into_iter().rev() {
            fs::create_dir_all(folder)?;
            new_folders.push(folder.to_owned());
        }
        self.temporary.persist(self.folder, path)
    }
}

/// Undoes writes, the last first. It stops at a failure, so that no backup goes before its file has been put back.
fn roll_back(writes: &[PlannedWrite], new_folders: &[PathBuf], after_step: &mut dyn FnMut()) -> io::Result<()> {
    for write in writes.iter().rev() {
        write.undo()?;
        after_step();
    }

    // A folder in which another program has put something meanwhile stays.
    for folder in new_folders.iter().rev() {
        _ = fs::remove_dir(folder);
    }
    Ok(())
}

fn unwritable(path: &Path, cause: &dyn Display) -> Problem {
    Problem::in_file(path, format!("cannot be written: {cause}"))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn listing(folder: &Path) -> Vec<String> {
        let entries = fs::read_dir(folder).unwrap();
        let mut names: Vec<_> = entries.map(|entry| paths::file_name(&entry.unwrap().path())).collect();
        names.sort();
        names
    }

    #[test]
    fn each_unseen_version_gets_a_backup_of_its_own() {
        let folder = tempfile::tempdir().unwrap();
        let file = folder.path().join("a.ron");

        for theirs in ["first", "second", "first"] {
            fs::write(&file, theirs).unwrap();
            let set_aside = write(&file, b"ours", |_| false).unwrap().unwrap();
            assert_eq!(fs::read_to_string(set_aside.backup).unwrap(), theirs);
        }

        assert_eq!(listing(folder.path()), ["a.ron", "a.ron.2.bak", "a.ron.bak"]);
    }

    #[test]
    fn a_failure_in_the_last_move_puts_everything_back() {
        let folder = tempfile::tempdir().unwrap();
        let small = folder.path().join("small");
        let large = folder.path().join("large");
        fs::write(&small, "old").unwrap();
        fs::write(&large, "old and long").unwrap();
        let mut transaction = Transaction::default();
        for file in [&small, &large, &folder.path().join("new/file")] {
            transaction.add(file, b"new", |_| false).unwrap();
        }

        // A file cannot be moved over a folder.
        fs::remove_file(&large).unwrap();
        fs::create_dir(&large).unwrap();
        let problem = transaction.commit().unwrap_err();

        assert_eq!(problem.file, large);
        assert_eq!(fs::read_to_string(small).unwrap(), "old");
        assert_eq!(listing(folder.path()), ["large", "small"]);
    }

    #[test]
    fn many_files_are_written_and_an_abandoned_temporary_goes() {
        let folder = tempfile::tempdir().unwrap();
        fs::write(folder.path().join(".feelwright-killed.tmp"), "half").unwrap();
        let mut files = Memory::default();
        for number in 0..=MAX_OPEN_TEMPORARIES {
            files.insert(format!("{number}.ron"), &b"new"[..]);
        }

        write_new(folder.path(), &files).unwrap();

        let expected: Vec<_> = files.iter().map(|(path, _)| paths::file_name(path)).collect();
        assert_eq!(listing(folder.path()), expected);
    }
}
