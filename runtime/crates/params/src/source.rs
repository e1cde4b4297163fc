//! The sources from which files are read: the disk, or memory.

use std::collections::BTreeMap;
use std::ffi::{OsStr, OsString};
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::{Journal, normalize, retry_while_held};

/// No file larger than this is read from disk, since a file is held in memory whole.
pub(crate) const MAX_FILE_BYTES: u64 = 1 << 30;

/// A path with this many components is not matched without regard to case, since that recurses once for each of them.
const MAX_LOCATED_COMPONENTS: usize = 512;

/// Supplies the bytes of presets and models. Implement it to load through a game's own asset system.
pub trait Source: Send + Sync {
    /// Reads the whole of a file.
    fn read(&self, path: &Path) -> io::Result<Arc<[u8]>>;
}

impl<S: Source + ?Sized> Source for Arc<S> {
    fn read(&self, path: &Path) -> io::Result<Arc<[u8]>> {
        (**self).read(path)
    }
}

/// A source that reads from the file system.
///
/// An export that was killed half way is read as if it had finished, from the journal that it left in its folder.
#[derive(Clone, Copy, Debug, Default)]
pub struct Disk;

impl Disk {
    /// The path as the file system spells it. A name that does not exist stands for the one entry that differs from it
    /// only in letter case, so that a project made on Windows loads everywhere.
    #[doc(hidden)]
    pub fn locate(path: &Path) -> PathBuf {
        if path.symlink_metadata().is_ok() {
            return path.to_owned();
        }
        let (Some(folder), Some(name)) = (path.parent(), path.file_name()) else {
            return path.to_owned();
        };

        // Any folder on the way may be in the wrong case too.
        let folder = Self::locate(folder);
        match entries_ignoring_case(&folder, name).as_slice() {
            [only_match] => folder.join(only_match),
            _ => folder.join(name),
        }
    }
}

impl Source for Disk {
    fn read(&self, path: &Path) -> io::Result<Arc<[u8]>> {
        let path = if path.components().count() < MAX_LOCATED_COMPONENTS {
            Self::locate(path)
        } else {
            path.to_owned()
        };

        match Journal::pending_for(&path)? {
            Some(bytes) => Ok(bytes.into()),
            None => Ok(read_plain_file(&path)?.into()),
        }
    }
}

/// Reads just what is on the disk at a path.
pub(crate) fn read_plain_file(path: &Path) -> io::Result<Vec<u8>> {
    // Check what the path is before opening it, since opening a pipe waits for its other end.
    let metadata = std::fs::metadata(path).map_err(reword_not_found)?;
    if metadata.is_dir() {
        return Err(io::Error::other("it is a folder"));
    }
    if !metadata.is_file() {
        return Err(io::Error::other("it is not a plain file"));
    }
    if metadata.len() > MAX_FILE_BYTES {
        return Err(io::Error::other("it is larger than 1 GiB"));
    }

    // The limit applies again here, in case the file is still growing.
    retry_while_held(|| {
        let file = std::fs::File::open(path).map_err(reword_not_found)?;
        let mut bytes = Vec::new();
        file.take(MAX_FILE_BYTES).read_to_end(&mut bytes)?;
        Ok(bytes)
    })
}

/// A source that holds its files in memory.
#[derive(Clone, Debug, Default)]
pub struct Memory(BTreeMap<PathBuf, Arc<[u8]>>);

impl Memory {
    /// Adds a file, or replaces the one at that path.
    pub fn insert(&mut self, path: impl AsRef<Path>, bytes: impl Into<Arc<[u8]>>) {
        self.0.insert(normalize(path.as_ref()), bytes.into());
    }

    /// The path and the bytes of every file, in order of path.
    pub fn iter(&self) -> impl Iterator<Item = (&Path, &[u8])> {
        self.0.iter().map(|(path, bytes)| (path.as_path(), &**bytes))
    }
}

impl Source for Memory {
    fn read(&self, path: &Path) -> io::Result<Arc<[u8]>> {
        let path = normalize(path);
        if let Some(bytes) = self.0.get(&path) {
            return Ok(Arc::clone(bytes));
        }

        // As on disk, fall back on a path that differs only in letter case.
        let wanted = lowercase(&path);
        match self.0.iter().find(|(candidate, _)| lowercase(candidate) == wanted) {
            Some((_, bytes)) => Ok(Arc::clone(bytes)),
            None => Err(not_found()),
        }
    }
}

/// The names in a folder that equal `name` when case is ignored. A folder that cannot be listed has none.
fn entries_ignoring_case(folder: &Path, name: &OsStr) -> Vec<OsString> {
    // The parent of a bare file name is the empty path, which can only be listed as `.`.
    let Ok(entries) = std::fs::read_dir(Path::new(".").join(folder)) else {
        return Vec::new();
    };

    let wanted = lowercase(name);
    let names = entries.flatten().map(|entry| entry.file_name());
    names.filter(|candidate| lowercase(candidate) == wanted).collect()
}

pub(crate) fn lowercase(path: impl AsRef<Path>) -> String {
    path.as_ref().to_string_lossy().to_lowercase()
}

fn not_found() -> io::Error {
    io::Error::new(io::ErrorKind::NotFound, "there is no such file")
}

/// Gives a missing file the same message on every platform and from every source.
fn reword_not_found(error: io::Error) -> io::Error {
    if error.kind() == io::ErrorKind::NotFound {
        not_found()
    } else {
        error
    }
}
