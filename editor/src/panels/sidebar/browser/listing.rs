//! Finding a project's presets and models, and telling what kind of preset each is without parsing it.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use feelwright_params::Problem;
use feelwright_runtime::PresetKind;

use crate::document::Project;
use crate::io::paths;
use crate::util::Progress;

/// A scan stops at this many folders, so that a scene saved in a home folder does not make all of that a project.
const MAX_FOLDERS: usize = 2000;

/// How much of a preset is read to find its kind, which leaves room for comments above it.
const HEADER_BYTES: usize = 4096;

pub struct ListedFile {
    pub path: PathBuf,
    /// The kind of preset that the file says it is. Models have none.
    pub kind: Option<PresetKind>,
}

#[derive(Clone, PartialEq)]
pub struct ScanRequest {
    pub folder: PathBuf,
    /// Changing this asks for another scan of the same folder.
    pub generation: u32,
}

pub type ScanResult = Result<Vec<ListedFile>, Problem>;

/// Lists the files under a folder. It runs as a background job.
pub fn scan(request: &ScanRequest, progress: &Progress<ScanResult>) {
    let is_listed = |file: &Path| paths::is_preset(file) || paths::is_importable(file);
    let found = paths::files_under(&request.folder, is_listed, MAX_FOLDERS);
    progress.publish(found.map(|files| files.into_iter().map(identify).collect()));
}

/// Lists the files of a project that has no folder yet, which are all in memory.
pub fn untitled_files(project: &Project) -> Vec<ListedFile> {
    let files = project.untitled_files().iter();
    files
        .map(|(path, bytes)| ListedFile {
            path: path.to_owned(),
            kind: preset_kind(&bytes[..bytes.len().min(HEADER_BYTES)]),
        })
        .collect()
}

fn identify(path: PathBuf) -> ListedFile {
    // A file that cannot be read is still listed, with no kind.
    let mut header = Vec::new();
    if paths::is_preset(&path)
        && path.is_file()
        && let Ok(file) = File::open(&path)
    {
        _ = file.take(HEADER_BYTES as u64).read_to_end(&mut header);
    }

    let kind = preset_kind(&header);
    ListedFile { path, kind }
}

/// The kind that is named by the first word outside a comment, as in `Scene(`.
fn preset_kind(header: &[u8]) -> Option<PresetKind> {
    // Dropping zeros, and whatever is not ASCII at the start of a line, copes with UTF-16 and byte order marks.
    let text = String::from_utf8_lossy(header).replace('\0', "");
    let first_line = text
        .lines()
        .map(|line| line.trim_start_matches(|character: char| !character.is_ascii_graphic()))
        .find(|line| !line.is_empty() && !line.starts_with("//"))?;

    let record_name = first_line.split('(').next()?.trim();
    PresetKind::named(record_name)
}
