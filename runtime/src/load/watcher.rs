//! Hearing from the file system that files may have changed.
//!
//! Programs often save by replacing a file, so it is the files' folders that are watched. A save can be several
//! writes, so changes are debounced: they are reported together once the events stop.
//!
//! No event tells that a folder further up has been swapped for another, so the watched folders are polled for that.

use std::collections::{BTreeMap, BTreeSet};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender, channel};
use std::time::{Duration, Instant};

use feelwright_params::Disk;
use notify::{EventKind, RecommendedWatcher, RecursiveMode, Watcher as _};

/// How long events must have stopped for before changes are reported. A shorter time reloads sooner, but is more
/// likely to read a half-written file. Chosen by trial.
const DEBOUNCE_TIME: Duration = Duration::from_millis(60);

/// The longest that a report waits, so that a program which never stops writing cannot hold it up. Chosen by trial.
const MAX_DELAY: Duration = Duration::from_secs(1);

/// How often the watched folders are looked at, to notice one that has been swapped. Chosen by trial.
const POLL_INTERVAL: Duration = Duration::from_millis(500);

/// A message to the watcher's thread.
enum Message {
    /// Watch these files in place of any others.
    Watch(Vec<PathBuf>),
    /// Something happened at these paths. With no paths, anything may have changed.
    Touched(Vec<PathBuf>),
    Stop,
}

/// Watches files on a thread of its own, until it is dropped. Most games want [`HotReload`](crate::HotReload).
#[derive(Debug)]
pub struct Watcher(Sender<Message>);

impl Watcher {
    /// Starts the thread, which calls `touched` with the files that may have changed. Every file counts as changed
    /// when it is first watched. `touched` may return other files to watch from then on.
    pub fn new(touched: impl FnMut(Vec<PathBuf>) -> Option<Vec<PathBuf>> + Send + 'static) -> io::Result<Self> {
        let (sender, messages) = channel();

        let event_sender = sender.clone();
        let forward_event = move |event: notify::Result<notify::Event>| {
            // Reading a file is no change. After an error, events may have been lost.
            let paths = match event {
                Ok(event) if matches!(event.kind, EventKind::Access(_)) => return,
                Ok(event) => event.paths,
                Err(_) => Vec::new(),
            };
            _ = event_sender.send(Message::Touched(paths));
        };

        let state = WatchState {
            backend: notify::recommended_watcher(forward_event).map_err(io::Error::other)?,
            files: Vec::new(),
            folders: BTreeMap::new(),
            pending: BTreeSet::new(),
        };
        std::thread::Builder::new()
            .name("feelwright watcher".into())
            .spawn(move || state.run(&messages, touched))?;
        Ok(Self(sender))
    }

    /// Watches these files in place of any others. They need not exist yet.
    pub fn watch(&self, files: Vec<PathBuf>) {
        _ = self.0.send(Message::Watch(files));
    }
}

impl Drop for Watcher {
    fn drop(&mut self) {
        _ = self.0.send(Message::Stop);
    }
}

struct WatchedFile {
    /// The path as the caller gave it, which is how it is reported.
    path: PathBuf,
    /// The path with links followed, which is how the system's events name it.
    resolved: PathBuf,
}

/// What the watcher's thread keeps.
struct WatchState {
    backend: RecommendedWatcher,
    files: Vec<WatchedFile>,
    /// The folders that the backend is watching, each as it was when the watch began.
    folders: BTreeMap<PathBuf, Option<FolderId>>,
    /// The files that may have changed and have not been reported yet.
    pending: BTreeSet<PathBuf>,
}

impl WatchState {
    fn run(mut self, messages: &Receiver<Message>, mut report: impl FnMut(Vec<PathBuf>) -> Option<Vec<PathBuf>>) {
        let mut pending_since = Instant::now();
        let mut last_poll = Instant::now();
        loop {
            if last_poll.elapsed() >= POLL_INTERVAL {
                self.mark_swapped_folders();
                last_poll = Instant::now();
            }

            // Sleep while there is nothing to report. Otherwise `None` means that the events have stopped.
            let message = if self.pending.is_empty() {
                let received = messages.recv_timeout(POLL_INTERVAL);
                pending_since = Instant::now();
                match received {
                    Ok(message) => Some(message),
                    Err(RecvTimeoutError::Timeout) => continue,
                    Err(RecvTimeoutError::Disconnected) => return,
                }
            } else {
                messages.recv_timeout(DEBOUNCE_TIME).ok()
            };
            let is_report_due = message.is_none() || pending_since.elapsed() > MAX_DELAY;

            match message {
                Some(Message::Stop) => return,
                Some(Message::Watch(files)) => self.set_files(files),
                Some(Message::Touched(paths)) => self.mark_touched(&paths),
                None => {}
            }

            if is_report_due {
                // Folders may have come or gone, so resolve the same files again.
                self.set_files(self.files.iter().map(|file| file.path.clone()).collect());

                let changed = std::mem::take(&mut self.pending).into_iter().collect();
                if let Some(files) = report(changed) {
                    self.set_files(files);
                }
                pending_since = Instant::now();
            }
        }
    }

    /// Marks the files at or under some paths as pending, or all files if there are no paths.
    fn mark_touched(&mut self, paths: &[PathBuf]) {
        // Some file systems ignore case, and a needless report does no harm.
        let lowercase = |path: &Path| PathBuf::from(path.to_string_lossy().to_lowercase());
        for file in &self.files {
            if paths.is_empty()
                || paths
                    .iter()
                    .any(|path| lowercase(&file.resolved).starts_with(lowercase(path)))
            {
                self.pending.insert(file.path.clone());
            }
        }

        // A folder that has been replaced by another of its name must be watched anew.
        for path in paths {
            if self.folders.remove(path).is_some() {
                _ = self.backend.unwatch(path);
            }
        }
    }

    /// Marks the files in each watched folder whose path now leads to another folder, or to none.
    fn mark_swapped_folders(&mut self) {
        let swapped: Vec<_> = self
            .folders
            .iter()
            .filter(|(folder, id)| folder_id(folder) != **id)
            .map(|(folder, _)| folder.clone())
            .collect();
        if !swapped.is_empty() {
            self.mark_touched(&swapped);
        }
    }

    fn set_files(&mut self, paths: Vec<PathBuf>) {
        let old_paths: BTreeSet<_> = self.files.drain(..).map(|file| file.path).collect();
        for path in paths {
            // A new file may have changed between being read and being watched.
            if !old_paths.contains(&path) {
                self.pending.insert(path.clone());
            }
            self.files.push(WatchedFile {
                resolved: resolve(&path),
                path,
            });
        }
        self.update_folders();
    }

    /// Watches the nearest existing folder above each file, and no other.
    fn update_folders(&mut self) {
        let nearest_folder = |file: &WatchedFile| {
            file.resolved
                .ancestors()
                .skip(1)
                .find(|path| path.is_dir())
                .map(Path::to_owned)
        };
        let wanted: BTreeSet<PathBuf> = self.files.iter().filter_map(nearest_folder).collect();

        let old_folders = std::mem::take(&mut self.folders);
        for unwanted in old_folders.keys().filter(|folder| !wanted.contains(*folder)) {
            _ = self.backend.unwatch(unwanted);
        }

        // A folder that cannot be watched is left out, so that it is tried again next time.
        for folder in wanted {
            let old_id = old_folders.get(&folder).copied();
            let id = old_id.unwrap_or_else(|| folder_id(&folder));
            if old_id.is_some() || self.backend.watch(&folder, RecursiveMode::NonRecursive).is_ok() {
                self.folders.insert(folder, id);
            }
        }
    }
}

/// What tells a folder from another that later has its path: its inode, or else the time of its creation.
#[cfg(unix)]
type FolderId = u64;
#[cfg(not(unix))]
type FolderId = std::time::SystemTime;

#[cfg(unix)]
fn folder_id(folder: &Path) -> Option<FolderId> {
    use std::os::unix::fs::MetadataExt;
    Some(folder.metadata().ok()?.ino())
}

#[cfg(not(unix))]
fn folder_id(folder: &Path) -> Option<FolderId> {
    folder.metadata().ok()?.created().ok()
}

/// The absolute form of a path, with links followed as far as the path exists.
fn resolve(path: &Path) -> PathBuf {
    if let Ok(resolved) = Disk::locate(&Path::new(".").join(path)).canonicalize() {
        return resolved;
    }
    match path.parent().zip(path.file_name()) {
        Some((parent, name)) => resolve(parent).join(name),
        None => PathBuf::new(),
    }
}
