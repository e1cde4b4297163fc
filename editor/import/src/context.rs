//! What every stage of one conversion shares: its files, its memory budget, its warnings and its progress.

use std::cell::Cell;
use std::collections::HashSet;
use std::io;
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use feelwright_params::Source;
use xxhash_rust::xxh3::xxh3_64;

/// How far a file may expand, which is also the runtime's limit for a model and for its file.
pub const MAX_BYTES: usize = 1 << 30;
/// The longest name that a preset can hold, and so the longest that a bone or a clip may have.
pub const MAX_NAME_BYTES: usize = 4096;
/// Roughly the size of a vertex once the runtime has loaded it, whichever attributes it has.
pub const LOADED_VERTEX_BYTES: usize = 96;
/// Later warnings are dropped, so that a file with a fault in every mesh still gives a list of a readable length.
const MAX_WARNINGS: usize = 50;

pub const TOO_LARGE: &str = "it would take more than 1 GiB once loaded; simplify it";
pub const CANCELLED: &str = "its import was cancelled";

/// The state of one conversion.
pub struct Context<'a> {
    source: &'a dyn Source,
    file: &'a Path,
    progress: &'a dyn Fn(f32) -> ControlFlow<()>,
    /// The largest share that has been reported, so that progress never runs backwards.
    share_done: Cell<f32>,
    bytes_reserved: usize,
    /// The files among the report's inputs.
    known_inputs: HashSet<PathBuf>,
    report: Report,
}

/// What a conversion has to tell, besides the GLB itself.
#[derive(Default)]
pub struct Report {
    /// Each file that the result depends on, the main one first, with its hash. A missing file has none.
    pub inputs: Vec<(PathBuf, Option<u64>)>,
    pub warnings: Vec<String>,
}

impl<'a> Context<'a> {
    pub fn new(source: &'a dyn Source, file: &'a Path, progress: &'a dyn Fn(f32) -> ControlFlow<()>) -> Self {
        Self {
            source,
            file,
            progress,
            share_done: Cell::new(0.0),
            bytes_reserved: 0,
            known_inputs: HashSet::new(),
            report: Report::default(),
        }
    }

    /// The file that is being converted.
    pub fn file(&self) -> &'a Path {
        self.file
    }

    /// That file's name, without its folders or its extension.
    pub fn file_stem(&self) -> String {
        self.file.file_stem().unwrap_or_default().to_string_lossy().into_owned()
    }

    /// Reads a file, and notes that the result depends on it.
    pub fn read(&mut self, file: &Path) -> io::Result<Arc<[u8]>> {
        let bytes = self.source.read(file)?;
        self.note_input(file, Some(xxh3_64(&bytes)));
        Ok(bytes)
    }

    /// Notes that the result would be different if a file that is missing turned up.
    pub fn note_missing(&mut self, file: &Path) {
        self.note_input(file, None);
    }

    fn note_input(&mut self, file: &Path, hash: Option<u64>) {
        if self.known_inputs.insert(file.to_owned()) {
            self.report.inputs.push((file.to_owned(), hash));
        }
    }

    /// Adds a warning, unless the same words have been said already.
    pub fn warn(&mut self, warning: String) {
        let warnings = &mut self.report.warnings;
        if warnings.len() < MAX_WARNINGS && !warnings.contains(&warning) {
            warnings.push(warning);
        }
    }

    /// Charges the memory budget. Call it before making any allocation whose size the file decides.
    pub fn reserve(&mut self, count: usize, bytes_each: usize) -> Result<(), String> {
        let bytes = count.saturating_mul(bytes_each);
        self.check_room(bytes)?;
        self.bytes_reserved += bytes;
        Ok(())
    }

    /// Fails if the budget has no room for so many bytes, and charges nothing.
    pub fn check_room(&self, bytes: usize) -> Result<(), String> {
        if bytes > self.bytes_left() {
            return Err(TOO_LARGE.to_owned());
        }
        Ok(())
    }

    pub fn bytes_left(&self) -> usize {
        MAX_BYTES - self.bytes_reserved
    }

    /// Reports the share of the whole work that is done. Fails if the conversion has been cancelled.
    pub fn report(&self, share: f32) -> Result<(), String> {
        self.share_done.set(self.share_done.get().max(share));
        match (self.progress)(self.share_done.get()) {
            ControlFlow::Continue(()) => Ok(()),
            ControlFlow::Break(()) => Err(CANCELLED.to_owned()),
        }
    }

    /// Reports that `done` of a stage's `total` steps are done. The stage covers a range of the whole work.
    pub fn report_step(&self, [start, end]: [f32; 2], done: usize, total: usize) -> Result<(), String> {
        let share_of_stage = (done as f32 / total.max(1) as f32).min(1.0);
        self.report(start + (end - start) * share_of_stage)
    }

    pub fn into_report(self) -> Report {
        self.report
    }
}
