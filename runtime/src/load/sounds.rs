//! The files of a scene's sounds.

use std::path::Path;
use std::sync::Arc;

use feelwright_params::{Finding, ParamPath, Source};

use super::loader::Loader;
use crate::scene::Scene;

impl Loader {
    /// Reads the file of each of a scene's sounds, and returns a warning for each that cannot be played.
    pub(crate) fn load_sounds(&mut self, scene: &Scene) -> Vec<Finding> {
        let mut warnings = Vec::new();
        for (name, sound) in scene.sounds.iter() {
            if let Err(cause) = self.load_sound(&sound.file.0) {
                let path = ParamPath::new(["sounds", name, "file"]);
                warnings.push(Finding::new(path, format!("{cause}, so `{name}` is silent")));
            }
        }
        warnings
    }
}

/// Reads a WAV or an Ogg file and checks its signature. Decoding it is the work of whatever plays it.
pub(super) fn read_sound(source: &dyn Source, file: &Path) -> Result<Arc<[u8]>, String> {
    let name = file.file_name().ok_or("no sound file is chosen")?.to_string_lossy();
    let bytes = source
        .read(file)
        .map_err(|error| format!("{name} cannot be read ({error})"))?;

    let is_wav = bytes.starts_with(b"RIFF") && bytes.get(8..12) == Some(b"WAVE");
    if is_wav || bytes.starts_with(b"OggS") {
        Ok(bytes)
    } else {
        Err(format!("{name} is not a WAV or an Ogg file"))
    }
}
