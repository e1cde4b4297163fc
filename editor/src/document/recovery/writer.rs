//! Writing unsaved work aside all the time, and finding it again after a crash.

use std::fs::File;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{Receiver, Sender, channel};
use std::time::{Duration, SystemTime};

use feelwright_params::Problem;

use super::format::{RecoveryFile, UnsavedWork};
use crate::io::{paths, save};
use crate::util::{Job, Poll, Progress, Waker};

/// The least time between two writes, and so about the most work that a crash loses.
const WRITE_INTERVAL: Duration = Duration::from_millis(400);

/// Keeps one editor's recovery file up to date, on a thread of its own.
///
/// It holds a lock beside the file, which the system releases however the editor ends. A recovery file whose lock can
/// be taken is therefore one that its editor left behind.
pub struct RecoveryWriter {
    /// `None` only while the writer is being dropped.
    updates: Option<Sender<Option<UnsavedWork>>>,
    /// Publishes each failure to write.
    job: Job<Problem>,
}

impl RecoveryWriter {
    pub fn new(home: &Path, waker: &Waker) -> Self {
        let since_epoch = SystemTime::now()
            .duration_since(SystemTime::UNIX_EPOCH)
            .unwrap_or_default();
        let file = home.join(format!(
            "recovery/{}-{}.json",
            since_epoch.as_micros(),
            std::process::id()
        ));

        let (sender, updates) = channel();
        Self {
            updates: Some(sender),
            job: Job::spawn(waker, move |progress| write_updates(&file, &updates, progress)),
        }
    }

    /// Replaces what would be recovered. With `None` there is nothing to recover, and the file is removed.
    pub fn update(&self, unsaved: Option<UnsavedWork>) {
        if let Some(updates) = &self.updates {
            _ = updates.send(unsaved);
        }
    }

    /// The latest failure to write since this was last asked.
    pub fn take_failure(&self) -> Option<Problem> {
        let mut latest = None;
        while let Poll::Ready(problem) = self.job.poll() {
            latest = Some(problem);
        }
        latest
    }
}

/// The last update is written out before the writer goes, also in a panic.
impl Drop for RecoveryWriter {
    fn drop(&mut self) {
        self.updates = None;
        self.job.join();
    }
}

/// The writer's thread. It runs until the editor closes the channel.
fn write_updates(file: &Path, updates: &Receiver<Option<UnsavedWork>>, progress: &Progress<Problem>) {
    let mut held_lock = None;
    while let Ok(update) = updates.recv() {
        // Only the newest of the waiting updates matters.
        let Some(unsaved) = updates.try_iter().last().unwrap_or(update) else {
            _ = std::fs::remove_file(file);
            continue;
        };

        // Take the lock before the first write, so that no other editor mistakes the file for an orphan.
        if held_lock.is_none()
            && let Some(folder) = file.parent()
            && std::fs::create_dir_all(folder).is_ok()
        {
            held_lock = try_lock(file);
        }

        if let Err(problem) = write(file, unsaved) {
            progress.publish(problem);
        }
        progress.sleep(WRITE_INTERVAL);
    }

    drop(held_lock);
    _ = std::fs::remove_file(lock_path(file));
}

fn write(file: &Path, unsaved: UnsavedWork) -> Result<(), Problem> {
    let json = serde_json::to_vec(&RecoveryFile::new(unsaved));
    let json = json.map_err(|error| Problem::in_file(file, error.to_string()))?;
    save::write_own(file, &json)
}

fn lock_path(file: &Path) -> PathBuf {
    file.with_extension("lock")
}

/// Takes the lock of a recovery file, unless another editor holds it.
fn try_lock(file: &Path) -> Option<File> {
    let lock = File::options()
        .create(true)
        .append(true)
        .read(true)
        .open(lock_path(file))
        .ok()?;
    lock.try_lock().ok()?;
    Some(lock)
}

/// The unsaved work of an editor that did not close properly.
pub struct OrphanedWork {
    file: PathBuf,
    contents: RecoveryFile,
    /// Keeps other editors from offering the same work meanwhile.
    lock: File,
}

impl OrphanedWork {
    /// The most recent work that can be recovered. A file from a later release is left for that release.
    pub fn find(home: &Path) -> Option<Self> {
        let is_json = |path: &Path| paths::has_extension(path, "json");
        let files = paths::files_under(&home.join("recovery"), is_json, 1).ok()?;
        files.into_iter().rev().find_map(Self::open)
    }

    fn open(file: PathBuf) -> Option<Self> {
        let lock = try_lock(&file)?;
        let bytes = std::fs::read(&file).ok()?;
        let contents: RecoveryFile = serde_json::from_slice(&bytes).ok()?;
        (contents.version <= RecoveryFile::VERSION).then_some(Self { file, contents, lock })
    }

    pub fn contents(&self) -> &RecoveryFile {
        &self.contents
    }

    /// Deletes the work for good.
    pub fn discard(self) {
        _ = std::fs::remove_file(&self.file);
        drop(self.lock);
        _ = std::fs::remove_file(lock_path(&self.file));
    }
}
