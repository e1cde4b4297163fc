//! Noticing when another program changes the project's files, and reading them again in the background.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::sync::mpsc::{Receiver, channel};

use feelwright_runtime::Watcher;

use crate::document::{Project, ReloadedFiles};
use crate::util::{Job, Poll, Waker};

pub struct FileWatch {
    /// An error says why the system gave no watcher.
    watcher: Result<Watcher, String>,
    watched: Vec<PathBuf>,
    changes: Receiver<Vec<PathBuf>>,
    reading: Option<Job<ReloadedFiles>>,
    waker: Waker,
}

impl FileWatch {
    pub fn new(waker: &Waker) -> Self {
        let (sender, changes) = channel();
        let watcher_waker = waker.clone();
        let watcher = Watcher::new(move |files| {
            _ = sender.send(files);
            watcher_waker.wake();
            None
        });

        Self {
            watcher: watcher.map_err(|error| error.to_string()),
            watched: Vec::new(),
            changes,
            reading: None,
            waker: waker.clone(),
        }
    }

    /// Why files cannot be watched, if they cannot.
    pub fn error(&self) -> Option<&str> {
        self.watcher.as_ref().err().map(String::as_str)
    }

    pub fn watched(&self) -> &[PathBuf] {
        &self.watched
    }

    /// Watches these files, and no others.
    pub fn watch(&mut self, files: Vec<PathBuf>) {
        if self.watched == files {
            return;
        }
        if let Ok(watcher) = &self.watcher {
            watcher.watch(files.clone());
        }
        self.watched = files;
    }

    /// Stops watching and reading. What was being read for one project means nothing to the next.
    pub fn reset(&mut self) {
        self.reading = None;
        self.watch(Vec::new());
    }

    /// Starts reading the files that have changed, unless a reading is already under way.
    pub fn read_changed_files(&mut self, project: &Project) {
        if self.reading.is_some() {
            return;
        }
        let changed: BTreeSet<_> = self.changes.try_iter().flatten().collect();
        if changed.is_empty() {
            return;
        }

        let reread = project.reread(changed);
        self.reading = Some(Job::spawn(&self.waker, move |progress| {
            progress.publish(reread());
        }));
    }

    /// The files that have been read again, if the reading has finished.
    pub fn take_reloaded(&mut self) -> Option<ReloadedFiles> {
        let reloaded = match self.reading.as_ref()?.poll() {
            Poll::Pending => return None,
            Poll::Ready(reloaded) => Some(reloaded),
            Poll::Finished => None,
        };
        self.reading = None;
        reloaded
    }

    /// Waits for the reading that is under way, if there is one.
    pub fn wait_for_reloaded(&mut self) -> Option<ReloadedFiles> {
        self.reading.take()?.wait()
    }
}
