//! Saving files, so that a failure leaves the old contents whole.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::Path;

use feelwright_params::{Memory, Problem};

/// Replaces a file in one move, creating its folder if need be. A symbolic link is written through.
pub fn write_atomically(path: &Path, bytes: &[u8]) -> Result<(), Problem> {
    replace(path, bytes).map_err(|error| Problem::in_file(path, format!("cannot be written: {error}")))
}

/// Writes files under a folder. If any would replace a file with other contents, it writes none.
pub fn write_new(folder: &Path, files: &Memory) -> Result<(), Problem> {
    for (path, bytes) in files.iter() {
        let path = folder.join(path);
        if path.exists() && !fs::read(&path).is_ok_and(|old| old == *bytes) {
            return Err(Problem::in_file(&path, "already exists; choose an empty folder"));
        }
    }

    for (path, bytes) in files.iter() {
        write_atomically(&folder.join(path), bytes)?;
    }
    Ok(())
}

fn replace(path: &Path, bytes: &[u8]) -> io::Result<()> {
    // Find the real file. A rename would replace a read-only one without asking, so refuse that here.
    let path = fs::canonicalize(path).or_else(|_| std::path::absolute(path))?;
    let old = fs::metadata(&path).ok();
    if old
        .as_ref()
        .is_some_and(|old| !old.is_file() || old.permissions().readonly())
    {
        return Err(io::Error::other("it is read-only, or is not a plain file"));
    }

    // Write a temporary file beside it. It is created as any new file is, and not as one that only its owner can read.
    let folder = path.parent().unwrap_or(&path);
    fs::create_dir_all(folder)?;
    let mut temporary = tempfile::Builder::new().make_in(folder, |path| File::create_new(path))?;
    temporary.write_all(bytes)?;
    if let Some(old) = old {
        temporary.as_file().set_permissions(old.permissions())?;
    }

    // The bytes must be on the disk before the rename is, or a power cut could leave an empty file.
    temporary.as_file().sync_all()?;
    temporary.persist(&path).map_err(|failure| failure.error)?;
    Ok(())
}
