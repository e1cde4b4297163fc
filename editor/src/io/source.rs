//! Where the editor's bytes come from.

use std::io;
use std::path::Path;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use feelwright_params::{Declared, Disk, Memory, Source};
use feelwright_runtime::Loader;

/// The built-in mannequin, which every source has.
pub const MANNEQUIN: &str = "assets/mannequin.glb";

/// A clip file that every source has. Its one clip lasts an hour and moves no bone of any model.
pub const REST_POSE: &str = "built-in/rest-pose.gltf";

/// The buffer holds the times 0 and 3600, and then two translations of zero.
const REST_POSE_TEXT: &str = r#"{
    "asset": {"version": "2.0"},
    "nodes": [{"name": "feelwright placeholder"}],
    "animations": [{
        "samplers": [{"input": 0, "output": 1}],
        "channels": [{"sampler": 0, "target": {"node": 0, "path": "translation"}}]
    }],
    "accessors": [
        {"bufferView": 0, "componentType": 5126, "count": 2, "type": "SCALAR", "min": [0], "max": [3600]},
        {"bufferView": 0, "byteOffset": 8, "componentType": 5126, "count": 2, "type": "VEC3"}
    ],
    "bufferViews": [{"buffer": 0, "byteLength": 32}],
    "buffers": [{
        "byteLength": 32,
        "uri": "data:application/octet-stream;base64,AAAAAAAAYUUAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA="
    }]
}"#;

/// The files on disk together with those in memory.
///
/// An absolute path is on disk. A relative one is in memory: it belongs to a project that has no folder yet.
/// Clones share their files, so a loader finds those that are imported after it was made.
#[derive(Clone)]
pub struct EditorSource(Arc<Mutex<Memory>>);

impl EditorSource {
    pub fn new(mut unsaved: Memory) -> Self {
        unsaved.insert(MANNEQUIN, feelwright_assets::MANNEQUIN);
        Self(Arc::new(Mutex::new(unsaved)))
    }

    /// Adds a file to those in memory, or replaces one.
    pub fn insert(&self, path: &Path, bytes: &[u8]) {
        self.memory().insert(path, bytes);
    }

    fn memory(&self) -> MutexGuard<'_, Memory> {
        // Each change is one insertion, so a panic on another thread cannot leave it half made.
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Source for EditorSource {
    fn read(&self, path: &Path) -> io::Result<Arc<[u8]>> {
        if path.is_absolute() {
            Disk.read(path)
        } else if path == Path::new(REST_POSE) {
            Ok(REST_POSE_TEXT.as_bytes().into())
        } else {
            self.memory().read(path)
        }
    }
}

/// The values of a built-in sample, by its path under `presets/`.
///
/// # Panics
///
/// Panics if there is no such sample of that type.
pub fn sample<T: Declared>(path: &str) -> T {
    let loaded = Loader::new(samples()).load(format!("presets/{path}"));
    loaded.expect("the samples are built in, and tested")
}

/// The sample presets, the mannequin and the sample sounds.
pub fn samples() -> Memory {
    let mut files = EditorSource::new(Memory::default()).memory().clone();
    for (path, bytes) in feelwright_assets::SOUNDS {
        files.insert(path, *bytes);
    }
    for (path, text) in feelwright_presets::FILES {
        files.insert(path, text.as_bytes());
    }
    files
}
