//! Where bytes come from, and how one file names another.

use std::collections::BTreeMap;
use std::io::{self, Read};
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

/// No file larger than this is read.
const MOST_BYTES: u64 = 1 << 30;

/// Supplies the bytes of presets and models. Implement it to load through a game's own asset system.
pub trait Source: Send + Sync {
    /// The whole file.
    fn read(&self, path: &Path) -> io::Result<Arc<[u8]>>;
}

/// The file system.
#[derive(Clone, Copy, Debug, Default)]
pub struct Disk;

impl Disk {
    /// The path as the file system spells it. Where nothing has a name exactly, the one thing that has it in other
    /// letter case is meant, so that a project from Windows loads everywhere.
    #[doc(hidden)]
    pub fn locate(path: &Path) -> PathBuf {
        let Some((folder, name)) = path
            .parent()
            .zip(path.file_name())
            .filter(|_| path.symlink_metadata().is_err())
        else {
            return path.to_owned();
        };
        let folder = Self::locate(folder);
        let entries = std::fs::read_dir(Path::new(".").join(&folder))
            .into_iter()
            .flatten()
            .flatten()
            .map(|it| it.file_name());
        let alike: Vec<_> = entries
            .filter(|it| folded(it.as_ref()) == folded(name.as_ref()))
            .collect();
        folder.join(if let [only] = &alike[..] { only } else { name })
    }
}

fn folded(path: &Path) -> String {
    path.to_string_lossy().to_lowercase()
}

impl Source for Disk {
    fn read(&self, path: &Path) -> io::Result<Arc<[u8]>> {
        // Locating takes a call for each folder.
        const LONGEST_PATH: usize = 512;
        let path = &if path.components().count() < LONGEST_PATH {
            Self::locate(path)
        } else {
            path.to_owned()
        };
        let plain = |error: io::Error| match error.kind() {
            io::ErrorKind::NotFound => not_found(),
            _ => error,
        };
        // Asked before opening, since opening a pipe waits for its other end.
        let metadata = std::fs::metadata(path).map_err(plain)?;
        if !metadata.is_file() {
            return Err(io::Error::other(if metadata.is_dir() {
                "it is a folder"
            } else {
                "it is not a plain file"
            }));
        }
        if metadata.len() > MOST_BYTES {
            return Err(io::Error::other("it is larger than 1 GiB"));
        }
        let mut bytes = Vec::new();
        std::fs::File::open(path)
            .map_err(plain)?
            .take(MOST_BYTES)
            .read_to_end(&mut bytes)?;
        Ok(bytes.into())
    }
}

fn not_found() -> io::Error {
    io::Error::new(io::ErrorKind::NotFound, "there is no such file")
}

/// Files held in memory.
#[derive(Clone, Debug, Default)]
pub struct Memory(BTreeMap<PathBuf, Arc<[u8]>>);

impl Memory {
    /// Adds a file, or replaces it.
    pub fn insert(&mut self, path: impl AsRef<Path>, bytes: impl Into<Arc<[u8]>>) {
        self.0.insert(normalize(path.as_ref()), bytes.into());
    }

    /// Every file, in order of path.
    pub fn iter(&self) -> impl Iterator<Item = (&Path, &[u8])> {
        self.0.iter().map(|(path, bytes)| (path.as_path(), &**bytes))
    }
}

impl Source for Memory {
    fn read(&self, path: &Path) -> io::Result<Arc<[u8]>> {
        let path = normalize(path);
        let alike = || {
            self.0
                .iter()
                .find(|(own, _)| folded(own) == folded(&path))
                .map(|(_, bytes)| bytes)
        };
        self.0.get(&path).or_else(alike).cloned().ok_or_else(not_found)
    }
}

impl<S: Source + ?Sized> Source for Arc<S> {
    fn read(&self, path: &Path) -> io::Result<Arc<[u8]>> {
        (**self).read(path)
    }
}

/// The path without `.` and with each `..` folded into the folder before it, so that a file has one name.
pub fn normalize(path: &Path) -> PathBuf {
    let mut normal = PathBuf::new();
    for component in path.components() {
        match (component, normal.components().next_back()) {
            (Component::CurDir, _) | (Component::ParentDir, Some(Component::RootDir)) => {}
            (Component::ParentDir, Some(Component::Normal(_))) => _ = normal.pop(),
            _ => normal.push(component),
        }
    }
    normal
}

/// The file that `file` means by `reference`. Either kind of slash separates folders.
pub fn sibling(file: &Path, reference: &str) -> PathBuf {
    normalize(&file.parent().unwrap_or(file).join(reference.replace('\\', "/")))
}

/// How `file` refers to `target`: relative where it can, with forward slashes.
pub fn relative(file: &Path, target: &Path) -> String {
    let path = file.parent().and_then(|folder| pathdiff::diff_paths(target, folder));
    let same_drive = !file.has_root() || file.components().next() == target.components().next();
    path.filter(|_| same_drive)
        .as_deref()
        .unwrap_or(target)
        .to_string_lossy()
        .replace('\\', "/")
}
