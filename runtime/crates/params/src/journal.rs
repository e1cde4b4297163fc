//! The write-ahead journal by which several files in a folder change as one.
//!
//! A file system replaces only one file at a time. So the editor first puts all the new contents in one journal, in a
//! single move, then replaces the files, and then removes the journal. While a journal is there, [`Disk`](crate::Disk)
//! reads from it each file that has not been replaced yet. A reader therefore needs no right to write.
//!
//! A journal is [`HEADER`], and then these for each file. Numbers are little-endian.
//!
//! | Bytes | Holds |
//! | --- | --- |
//! | 8 | The length of the path |
//! | 8 | The length of the new contents |
//! | 16 | The XXH3 hash of the old contents, or zero if there was no such file |
//! | | The path inside the folder, and then the new contents |

use std::fs::File;
use std::io::{self, ErrorKind, Read, Seek, SeekFrom};
use std::path::{Component, Path, PathBuf};

use xxhash_rust::xxh3::xxh3_128;

use crate::normalize;
use crate::source::{MAX_FILE_BYTES, lowercase, read_plain_file};

const FILE_NAME: &str = ".feelwright-journal";

/// How a journal begins. The number is the version of its format.
const HEADER: &[u8] = b"Feelwright journal 1\n";

/// No system allows a longer path.
const MAX_PATH_BYTES: u64 = 1 << 17;

/// A journal that has been found on the disk.
pub struct Journal {
    folder: PathBuf,
    file: File,
    entries: Vec<JournalEntry>,
}

/// One file of a journal.
pub struct JournalEntry {
    /// The file's path inside the journal's folder.
    pub path: PathBuf,
    old_hash: u128,
    /// Where in the journal the new contents are.
    offset: u64,
    length: u64,
}

/// The bytes of a journal that is being put together.
pub struct JournalBuilder(Vec<u8>);

impl Default for JournalBuilder {
    fn default() -> Self {
        Self(HEADER.to_vec())
    }
}

impl JournalBuilder {
    /// Adds a file by its path inside the folder. `old` is `None` if there is no such file yet.
    pub fn add(&mut self, path: &Path, old: Option<&[u8]>, new: &[u8]) {
        let path = path.as_os_str().as_encoded_bytes();
        self.0.extend((path.len() as u64).to_le_bytes());
        self.0.extend((new.len() as u64).to_le_bytes());
        self.0.extend(hash(old).to_le_bytes());
        self.0.extend(path);
        self.0.extend(new);
    }

    /// What to write at [`Journal::path_in`].
    pub fn bytes(&self) -> &[u8] {
        &self.0
    }
}

impl Journal {
    /// Where a folder's journal is, if it has one.
    pub fn path_in(folder: &Path) -> PathBuf {
        folder.join(FILE_NAME)
    }

    /// The journals at a path and in the folders above it. There is seldom any.
    pub fn covering(path: &Path) -> io::Result<Vec<Self>> {
        let Ok(path) = std::path::absolute(path) else {
            return Ok(Vec::new());
        };

        let mut journals = Vec::new();
        for folder in path.ancestors() {
            let file = Self::path_in(folder);
            if !file.is_file() || is_shared(folder) {
                continue;
            }
            match Self::open(folder) {
                Ok(journal) => journals.push(journal),
                // Its writer has just finished.
                Err(error) if error.kind() == ErrorKind::NotFound => {}
                Err(error) => {
                    let file = file.display();
                    return Err(io::Error::other(format!(
                        "`{file}`, from an interrupted write, cannot be used ({error}); delete it, and export again"
                    )));
                }
            }
        }
        Ok(journals)
    }

    fn open(folder: &Path) -> io::Result<Self> {
        let damaged = || io::Error::other("it is damaged, or from a later release");
        let mut file = File::open(Self::path_in(folder))?;
        let size = file.metadata()?.len();
        if read_array::<{ HEADER.len() }>(&mut file)? != HEADER {
            return Err(damaged());
        }

        // List the entries, and skip their contents.
        let mut entries = Vec::new();
        while file.stream_position()? < size {
            let path_length = u64::from_le_bytes(read_array(&mut file)?);
            let length = u64::from_le_bytes(read_array(&mut file)?);
            let old_hash = u128::from_le_bytes(read_array(&mut file)?);
            if path_length > MAX_PATH_BYTES || length > MAX_FILE_BYTES {
                return Err(damaged());
            }

            let mut path = vec![0; path_length as usize];
            file.read_exact(&mut path)?;
            let path = path_from(&path);
            let stays_inside = path.components().all(|part| matches!(part, Component::Normal(_)));
            let offset = file.stream_position()?;
            if file.seek(SeekFrom::Start(offset + length))? > size || !stays_inside {
                return Err(damaged());
            }
            entries.push(JournalEntry {
                path,
                old_hash,
                offset,
                length,
            });
        }

        Ok(Self {
            folder: folder.to_owned(),
            file,
            entries,
        })
    }

    /// The folder that the journal is in, from the root.
    pub fn folder(&self) -> &Path {
        &self.folder
    }

    /// The files that the journal changes.
    pub fn entries(&self) -> &[JournalEntry] {
        &self.entries
    }

    /// An entry's new contents, if its file is still as it was when the journal was written. Otherwise the file has
    /// been replaced already, or somebody has edited it since, and it stands.
    pub fn pending(&self, entry: &JournalEntry) -> io::Result<Option<Vec<u8>>> {
        let present = match read_plain_file(&self.folder.join(&entry.path)) {
            Ok(bytes) => Some(bytes),
            Err(error) if error.kind() == ErrorKind::NotFound => None,
            Err(error) => return Err(error),
        };
        if hash(present.as_deref()) != entry.old_hash {
            return Ok(None);
        }

        let mut file = &self.file;
        let mut contents = vec![0; entry.length as usize];
        file.seek(SeekFrom::Start(entry.offset))?;
        file.read_exact(&mut contents)?;
        Ok(Some(contents))
    }

    /// The contents that a journal has waiting for a file, if any has.
    pub(crate) fn pending_for(path: &Path) -> io::Result<Option<Vec<u8>>> {
        for journal in Self::covering(path)? {
            // As everywhere, a path may have the wrong letter case, and either kind of slash.
            let wanted = lowercase(normalize(&std::path::absolute(path)?));
            let is_wanted = |entry: &&JournalEntry| lowercase(normalize(&journal.folder.join(&entry.path))) == wanted;
            if let Some(entry) = journal.entries.iter().find(is_wanted) {
                return journal.pending(entry);
            }
        }
        Ok(None)
    }
}

fn hash(contents: Option<&[u8]>) -> u128 {
    contents.map_or(0, xxh3_128)
}

fn read_array<const N: usize>(file: &mut File) -> io::Result<[u8; N]> {
    let mut bytes = [0; N];
    file.read_exact(&mut bytes)?;
    Ok(bytes)
}

#[cfg(unix)]
fn path_from(bytes: &[u8]) -> PathBuf {
    use std::os::unix::ffi::OsStrExt;
    std::ffi::OsStr::from_bytes(bytes).into()
}

#[cfg(not(unix))]
fn path_from(bytes: &[u8]) -> PathBuf {
    String::from_utf8_lossy(bytes).into_owned().into()
}

/// Whether a folder has the sticky bit, as `/tmp` has. Anyone could leave a journal there, so none is believed.
#[cfg(unix)]
fn is_shared(folder: &Path) -> bool {
    use std::os::unix::fs::PermissionsExt;
    let metadata = folder.metadata();
    metadata.is_ok_and(|metadata| metadata.permissions().mode() & 0o1000 != 0)
}

#[cfg(not(unix))]
fn is_shared(_: &Path) -> bool {
    false
}
