//! Writing unsaved work aside all the time, and finding it again after a crash.

use std::fs::File;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{Sender, channel};
use std::thread::JoinHandle;
use std::time::{Duration, SystemTime};

use feelwright_params::Problem;

use crate::files;
use crate::project::{Rescue, Unsaved};

/// The least time between two writes, and so about the most work that a crash loses.
const PAUSE: Duration = Duration::from_millis(400);

/// One editor's file. It holds a lock beside it, which the system releases however the editor ends.
pub struct Recovery {
    writer: Option<(Sender<Option<Unsaved>>, JoinHandle<()>)>,
    pub failures: std::sync::mpsc::Receiver<Problem>,
}

/// The work of an editor that did not close.
pub struct Orphan {
    file: PathBuf,
    pub rescue: Rescue,
    /// No other editor may take it meanwhile.
    _lock: File,
}

fn lock(file: &Path) -> Option<File> {
    File::options()
        .create(true)
        .append(true)
        .read(true)
        .open(file.with_extension("lock"))
        .ok()
        .filter(|it| it.try_lock().is_ok())
}

impl Recovery {
    pub fn new(home: &Path) -> Self {
        let time = SystemTime::now()
            .duration_since(SystemTime::UNIX_EPOCH)
            .unwrap_or_default()
            .as_micros();
        let (file, (sender, states), (failed, failures)) = (
            home.join(format!("recovery/{time}-{}.json", std::process::id())),
            channel(),
            channel(),
        );
        let thread = std::thread::spawn(move || {
            let mut held = None;
            while let Ok(state) = states.recv() {
                let Some(unsaved) = states.try_iter().last().unwrap_or(state) else {
                    _ = std::fs::remove_file(&file);
                    continue;
                };
                held = held.or_else(|| std::fs::create_dir_all(file.parent()?).ok().and_then(|()| lock(&file)));
                let text = serde_json::to_vec(&Rescue::new(unsaved))
                    .map_err(|error| Problem::in_file(&file, error.to_string()));
                text.and_then(|text| files::write(&file, &text))
                    .err()
                    .into_iter()
                    .for_each(|it| _ = failed.send(it));
                std::thread::park_timeout(PAUSE);
            }
            drop(held);
            _ = std::fs::remove_file(file.with_extension("lock"));
        });
        Self {
            writer: Some((sender, thread)),
            failures,
        }
    }

    /// With none, there is nothing to recover.
    pub fn keep(&self, unsaved: Option<Unsaved>) {
        self.writer
            .iter()
            .zip([unsaved])
            .for_each(|((sender, _), unsaved)| _ = sender.send(unsaved));
    }
}

/// What it was last given is written out, also in a panic.
impl Drop for Recovery {
    fn drop(&mut self) {
        if let Some((sender, thread)) = self.writer.take() {
            drop(sender);
            thread.thread().unpark();
            _ = thread.join();
        }
    }
}

impl Orphan {
    /// The latest. One from a later release is left for that.
    pub fn find(home: &Path) -> Option<Self> {
        let all = files::under(&home.join("recovery"), |it| files::has_extension(it, "json"), 1).ok()?;
        all.into_iter().rev().find_map(|file| {
            let (_lock, rescue) = (
                lock(&file)?,
                serde_json::from_slice::<Rescue>(&std::fs::read(&file).ok()?).ok()?,
            );
            (rescue.version <= Rescue::VERSION).then_some(Self { file, rescue, _lock })
        })
    }

    pub fn discard(self) {
        let Self { file, _lock, .. } = self;
        _ = std::fs::remove_file(&file);
        drop(_lock);
        _ = std::fs::remove_file(file.with_extension("lock"));
    }
}
