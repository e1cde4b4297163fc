//! The temporary files in which new contents wait, whole and on the disk, until they take a file's place.

use std::fs::{self, File, Permissions};
use std::io::{self, Write};
use std::path::Path;

use feelwright_params::retry_while_held;
use tempfile::{Builder, NamedTempFile, TempPath};

use super::paths;

/// How the name of every temporary file begins and ends.
const PREFIX: &str = ".feelwright-";
const SUFFIX: &str = ".tmp";

/// A file that is deleted when it is dropped.
pub enum Temporary {
    /// It has no name yet, so a process that is killed leaves nothing behind.
    #[cfg(target_os = "linux")]
    Unnamed(File),
    /// It is locked, which tells [`remove_abandoned`] that its process is alive.
    Locked(NamedTempFile),
    /// It is named, and takes up none of the process's open files.
    Closed(TempPath),
}

impl Temporary {
    /// Writes a temporary file in a folder. With no permissions, it gets those of any new file.
    pub fn write(folder: &Path, bytes: &[u8], permissions: Option<&Permissions>) -> io::Result<Self> {
        #[cfg(target_os = "linux")]
        if let Some(file) = unnamed::create(folder) {
            fill(&file, bytes, permissions)?;
            return Ok(Self::Unnamed(file));
        }

        let file = builder().make_in(folder, |path| File::create_new(path))?;
        // Some network drives have no locks. Nothing is removed there, since no lock can be taken either.
        _ = file.as_file().try_lock();
        fill(file.as_file(), bytes, permissions)?;
        Ok(Self::Locked(file))
    }

    /// Closes the file, and gives it a name in its folder if it has none.
    pub fn close(self, folder: &Path) -> io::Result<Self> {
        self.into_path(folder).map(Self::Closed)
    }

    /// Puts the file at a path in one move. `folder` is the one that it was written in.
    pub fn persist(self, folder: &Path, path: &Path) -> io::Result<()> {
        // Unlike `TempPath::persist`, the standard library's rename takes a path of any length on Windows.
        let mut temporary = self.into_path(folder)?;
        retry_while_held(|| fs::rename(&temporary, path))?;
        temporary.disable_cleanup(true);
        Ok(())
    }

    #[cfg_attr(not(target_os = "linux"), expect(unused_variables))]
    fn into_path(self, folder: &Path) -> io::Result<TempPath> {
        match self {
            #[cfg(target_os = "linux")]
            Self::Unnamed(file) => {
                let named = builder().make_in(folder, |path| unnamed::link(&file, path))?;
                Ok(named.into_temp_path())
            }
            Self::Locked(file) => Ok(file.into_temp_path()),
            Self::Closed(path) => Ok(path),
        }
    }
}

/// Removes the temporary files that killed processes have left in a folder.
pub fn remove_abandoned(folder: &Path) {
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        let path = entry.path();
        let name = paths::file_name(&path);
        let is_temporary = name.starts_with(PREFIX) && name.ends_with(SUFFIX) && path.is_file();
        if is_temporary && File::open(&path).is_ok_and(|file| file.try_lock().is_ok()) {
            _ = fs::remove_file(path);
        }
    }
}

fn builder() -> Builder<'static, 'static> {
    let mut builder = Builder::new();
    builder.prefix(PREFIX).suffix(SUFFIX);
    builder
}

fn fill(mut file: &File, bytes: &[u8], permissions: Option<&Permissions>) -> io::Result<()> {
    file.write_all(bytes)?;
    if let Some(permissions) = permissions {
        file.set_permissions(permissions.clone())?;
    }

    // The bytes must be on the disk before the rename is, or a power cut could leave an empty file.
    file.sync_all()
}

/// Linux's `O_TMPFILE`, as `man 2 open` describes it.
#[cfg(target_os = "linux")]
mod unnamed {
    use std::fs::File;
    use std::io;
    use std::os::fd::AsRawFd;
    use std::path::{Path, PathBuf};

    use rustix::fs::{AtFlags, CWD, Mode, OFlags};

    /// Returns `None` if the file system has no such files, or if there is no `/proc` to name one through.
    pub fn create(folder: &Path) -> Option<File> {
        let flags = OFlags::TMPFILE | OFlags::WRONLY | OFlags::CLOEXEC;
        let file = File::from(rustix::fs::open(folder, flags, Mode::from_raw_mode(0o666)).ok()?);
        descriptor_path(&file).exists().then_some(file)
    }

    pub fn link(file: &File, path: &Path) -> io::Result<()> {
        rustix::fs::linkat(CWD, descriptor_path(file), CWD, path, AtFlags::SYMLINK_FOLLOW)?;
        Ok(())
    }

    fn descriptor_path(file: &File) -> PathBuf {
        format!("/proc/self/fd/{}", file.as_raw_fd()).into()
    }
}
