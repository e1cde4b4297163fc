//! The images that a scene's particles show.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use feelwright_params::{Finding, ParamPath};
use feelwright_particles::{Effect, Picture};

use crate::Loader;
use crate::model::Image;

/// In pixels.
const LONGEST_SIDE: u32 = 4096;

/// Those that can be shown, and a warning for each of the others.
#[derive(Debug, Default)]
pub(crate) struct Textures {
    pub images: BTreeMap<PathBuf, Image>,
    pub warnings: Vec<Finding>,
}

impl Textures {
    /// `path` leads to the effect.
    pub fn add(&mut self, effect: &Effect, path: &ParamPath, loader: &mut Loader) {
        for (name, emitter) in effect.emitters.iter() {
            let Picture::Image { file, .. } = &emitter.picture else {
                continue;
            };
            match loader.texture(&file.0) {
                Ok(image) => _ = self.images.insert(file.0.clone(), image),
                Err(cause) => self.warnings.push(Finding::new(
                    path.join(["emitters", name, "picture", "file"]),
                    format!("{cause}, so `{name}` shows the built-in sprite"),
                )),
            }
        }
    }
}

impl Loader {
    /// Only a PNG's header is read here. Decoding is the renderer's work.
    pub(crate) fn texture(&mut self, file: &Path) -> Result<Image, String> {
        if let Some(image) = self.textures.get(file) {
            return Ok(image.clone());
        }
        let name = file
            .file_name()
            .ok_or("no image is chosen")?
            .to_string_lossy()
            .into_owned();
        let bytes = self
            .library()
            .source()
            .read(file)
            .map_err(|error| format!("{name} cannot be read ({error})"))?;
        let header = bytes
            .strip_prefix(b"\x89PNG\r\n\x1a\n\0\0\0\x0dIHDR")
            .map(|rest| rest.as_chunks().0);
        let Some(&[width, height, ..]) = header else {
            return Err(format!("{name} is not a PNG file"));
        };
        let [width, height] = [width, height].map(u32::from_be_bytes);
        if width.max(height) > LONGEST_SIDE {
            return Err(format!(
                "{name} is {width} × {height} pixels, and the limit is {LONGEST_SIDE} on a side"
            ));
        }
        Ok(self
            .textures
            .entry(file.to_owned())
            .or_insert(Image { name, bytes })
            .clone())
    }
}
