//! Where the editor's bytes come from.

use std::io;
use std::path::Path;
use std::sync::Arc;

use feelwright_params::{Disk, Memory, Source};

/// The built-in mannequin, which every source has.
pub const MANNEQUIN: &str = "assets/mannequin.glb";

/// The files on disk together with those in memory.
///
/// An absolute path is on disk. A relative one is in memory: it belongs to a project that has no folder yet.
pub struct EditorSource(Memory);

impl EditorSource {
    pub fn new(mut unsaved: Memory) -> Self {
        unsaved.insert(MANNEQUIN, feelwright_assets::MANNEQUIN);
        Self(unsaved)
    }
}

impl Source for EditorSource {
    fn read(&self, path: &Path) -> io::Result<Arc<[u8]>> {
        if path.is_absolute() {
            Disk.read(path)
        } else {
            self.0.read(path)
        }
    }
}

/// The sample presets and the mannequin.
pub fn samples() -> Memory {
    let mut files = EditorSource::new(Memory::default()).0;
    for (path, text) in feelwright_presets::FILES {
        files.insert(path, text.as_bytes());
    }
    files
}
