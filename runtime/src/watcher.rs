//! Hearing from the file system that files may have changed.

use std::collections::BTreeSet;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{Receiver, Sender, channel};
use std::time::{Duration, Instant};

use feelwright_params::Disk;
use notify::{EventKind, RecommendedWatcher, RecursiveMode, Watcher as _};

/// A program that is saving must have been quiet for this long, unless it has gone on for the longer time.
const QUIET: Duration = Duration::from_millis(60);
const PATIENCE: Duration = Duration::from_secs(1);

enum Message {
    Files(Vec<PathBuf>),
    /// With no paths, anything may have changed.
    Touched(Vec<PathBuf>),
    Stop,
}

/// Watches files on a thread of its own, until it is dropped. Most games want [`HotReload`](crate::HotReload).
#[derive(Debug)]
pub struct Watcher(Sender<Message>);

impl Watcher {
    /// `touched` is called on that thread with the files that may have changed, which each has when it is first
    /// watched. It may return other files to watch from then on.
    pub fn new(touched: impl FnMut(Vec<PathBuf>) -> Option<Vec<PathBuf>> + Send + 'static) -> io::Result<Self> {
        let (sender, messages) = channel();
        let events = sender.clone();
        let system = notify::recommended_watcher(move |event: notify::Result<notify::Event>| match event {
            Ok(event) if matches!(event.kind, EventKind::Access(_)) => {}
            event => _ = events.send(Message::Touched(event.map(|it| it.paths).unwrap_or_default())),
        });
        let watch = Watch {
            system: system.map_err(io::Error::other)?,
            files: Vec::new(),
            folders: BTreeSet::new(),
            suspects: BTreeSet::new(),
        };
        std::thread::Builder::new()
            .name("feelwright watcher".into())
            .spawn(move || watch.run(&messages, touched))?;
        Ok(Self(sender))
    }

    /// Watches these in place of any others. They need not exist yet.
    pub fn watch(&self, files: Vec<PathBuf>) {
        _ = self.0.send(Message::Files(files));
    }
}

impl Drop for Watcher {
    fn drop(&mut self) {
        _ = self.0.send(Message::Stop);
    }
}

struct Watch {
    system: RecommendedWatcher,
    /// Each with where it really is.
    files: Vec<(PathBuf, PathBuf)>,
    /// Programs save by replacing a file, so it is folders that are watched.
    folders: BTreeSet<PathBuf>,
    suspects: BTreeSet<PathBuf>,
}

/// With links followed, as far as it exists.
fn real(path: &Path) -> PathBuf {
    let within = || Some(real(path.parent()?).join(path.file_name()?));
    Disk::locate(&Path::new(".").join(path))
        .canonicalize()
        .ok()
        .or_else(within)
        .unwrap_or_default()
}

impl Watch {
    fn run(mut self, messages: &Receiver<Message>, mut touched: impl FnMut(Vec<PathBuf>) -> Option<Vec<PathBuf>>) {
        let mut since = Instant::now();
        loop {
            let message = match self.suspects.is_empty() {
                true => Some(messages.recv().unwrap_or(Message::Stop)).inspect(|_| since = Instant::now()),
                false => messages.recv_timeout(QUIET).ok(),
            };
            let is_due = message.is_none() || since.elapsed() > PATIENCE;
            match message {
                Some(Message::Stop) => return,
                Some(Message::Files(files)) => self.aim(files),
                Some(Message::Touched(paths)) => self.suspect(&paths),
                None => {}
            }
            if is_due {
                // Folders may have come or gone.
                self.aim(self.files.iter().map(|(file, _)| file.clone()).collect());
                touched(std::mem::take(&mut self.suspects).into_iter().collect())
                    .into_iter()
                    .for_each(|files| self.aim(files));
                since = Instant::now();
            }
        }
    }

    fn suspect(&mut self, paths: &[PathBuf]) {
        let folded = |path: &Path| PathBuf::from(path.to_string_lossy().to_lowercase());
        let is_touched = |real: &Path| paths.is_empty() || paths.iter().any(|it| folded(real).starts_with(folded(it)));
        self.suspects.extend(
            self.files
                .iter()
                .filter(|(_, real)| is_touched(real))
                .map(|(file, _)| file.clone()),
        );
        // One that has been replaced by another of its name must be watched anew.
        paths
            .iter()
            .filter(|it| self.folders.remove(*it))
            .for_each(|gone| _ = self.system.unwatch(gone));
    }

    fn aim(&mut self, files: Vec<PathBuf>) {
        let known: BTreeSet<_> = self.files.drain(..).map(|(file, _)| file).collect();
        self.suspects
            .extend(files.iter().filter(|it| !known.contains(*it)).cloned());
        self.files.extend(
            files
                .into_iter()
                .map(|file| (real(&file), file))
                .map(|(real, file)| (file, real)),
        );
        let wanted: BTreeSet<_> = self
            .files
            .iter()
            .filter_map(|(_, real)| real.ancestors().skip(1).find(|it| it.is_dir()))
            .map(Path::to_owned)
            .collect();
        self.folders
            .difference(&wanted)
            .for_each(|old| _ = self.system.unwatch(old));
        let is_watched =
            |it: &PathBuf| self.folders.contains(it) || self.system.watch(it, RecursiveMode::NonRecursive).is_ok();
        self.folders = wanted.into_iter().filter(is_watched).collect();
    }
}
