//! Writing files, so that a failure leaves the old contents whole.

use std::io::{self, Write};
use std::path::Path;

use feelwright_params::{Memory, Problem};

/// Replaces a file in one move, so that a failure leaves the old one whole. A link is written through.
pub fn write_atomically(path: &Path, bytes: &[u8]) -> Result<(), Problem> {
    let attempt = || -> io::Result<()> {
        let path = std::fs::canonicalize(path).or_else(|_| std::path::absolute(path))?;
        let (folder, old) = (path.parent().unwrap_or(&path), std::fs::metadata(&path).ok());
        if old
            .as_ref()
            .is_some_and(|old| !old.is_file() || old.permissions().readonly())
        {
            return Err(io::Error::other("it is read-only, or is not a plain file"));
        }
        std::fs::create_dir_all(folder)?;
        // Made as any new file is, since a temporary one would be private to its owner.
        let mut file = tempfile::Builder::new().make_in(folder, |path| std::fs::File::create_new(path))?;
        file.write_all(bytes)?;
        old.map_or(Ok(()), |old| file.as_file().set_permissions(old.permissions()))?;
        file.as_file().sync_all()?;
        file.persist(&path).map(drop).map_err(|failed| failed.error)
    };
    attempt().map_err(|error| Problem::in_file(path, format!("cannot be written: {error}")))
}

/// Writes files under a folder, unless that would replace something different.
pub fn write_new(folder: &Path, files: &Memory) -> Result<(), Problem> {
    let files: Vec<_> = files.iter().map(|(path, bytes)| (folder.join(path), bytes)).collect();
    match files
        .iter()
        .find(|(path, bytes)| path.exists() && !std::fs::read(path).is_ok_and(|old| old == *bytes))
    {
        Some((taken, _)) => Err(Problem::in_file(taken, "already exists; choose an empty folder")),
        None => files.iter().try_for_each(|(path, bytes)| write_atomically(path, bytes)),
    }
}
