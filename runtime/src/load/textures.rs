//! The images and the models that a scene's particles show.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use feelwright_params::{Finding, ParamPath, Source};
use feelwright_particles::{Effect, Emitter, ParticleMesh, Picture, RenderMode};

use super::loader::Loader;
use crate::model::{Image, Model};

/// The longest side of an image, in pixels. A square of that size takes 64 MiB once it is decoded.
const MAX_SIDE: u32 = 4096;

/// How every PNG file begins: its signature, then the length and the type of its header chunk. The width and the
/// height come next, as big-endian 32-bit numbers.
const PNG_PREFIX: &[u8] = b"\x89PNG\r\n\x1a\n\0\0\0\x0dIHDR";

/// The images and the models of some effects that can be shown, and a warning for each that cannot.
#[derive(Debug, Default)]
pub(crate) struct Textures {
    images: BTreeMap<PathBuf, Image>,
    models: BTreeMap<PathBuf, Arc<Model>>,
    warnings: Vec<Finding>,
}

impl Textures {
    /// Loads the images and the models of an effect's emitters. The paths of warnings start with `effect_path`.
    pub fn add_effect(&mut self, effect: &Effect, effect_path: &ParamPath, loader: &mut Loader) {
        for (name, emitter) in effect.emitters.iter() {
            if let Some(file) = model_file(emitter)
                && let Err(cause) = self.add_model(file, loader)
            {
                let path = effect_path.join(["emitters", name, "mesh", "file"]);
                self.warnings
                    .push(Finding::new(path, format!("{cause}, so `{name}` shows shards")));
            }

            let Picture::Image { file, .. } = &emitter.picture else {
                continue;
            };
            match loader.texture(&file.0) {
                Ok(image) => {
                    self.images.insert(file.0.clone(), image);
                }
                Err(cause) => {
                    let path = effect_path.join(["emitters", name, "picture", "file"]);
                    self.warnings.push(Finding::new(
                        path,
                        format!("{cause}, so `{name}` shows the built-in sprite"),
                    ));
                }
            }
        }
    }

    fn add_model(&mut self, file: &Path, loader: &mut Loader) -> Result<(), String> {
        file.file_name().ok_or("no model is chosen")?;
        let model = loader.model(file).map_err(|problem| problem.to_string())?;
        self.models.insert(file.to_owned(), model);
        Ok(())
    }

    /// The model of an emitter, unless it draws none or the file cannot be shown.
    pub fn model_of(&self, emitter: &Emitter) -> Option<&Arc<Model>> {
        self.models.get(model_file(emitter)?)
    }

    /// The image of a picture, unless the picture is built in or its file cannot be shown.
    pub fn image_of(&self, picture: &Picture) -> Option<&Image> {
        let Picture::Image { file, .. } = picture else {
            return None;
        };
        self.images.get(&file.0)
    }

    pub fn images(&self) -> impl Iterator<Item = &Image> {
        self.images.values()
    }

    pub fn warnings(&self) -> &[Finding] {
        &self.warnings
    }
}

/// The file of the model that an emitter's particles are drawn with, if they are.
pub(crate) fn model_file(emitter: &Emitter) -> Option<&Path> {
    match &emitter.mesh {
        ParticleMesh::Model(model) if emitter.form == RenderMode::Mesh => Some(&model.file.0),
        _ => None,
    }
}

/// Reads a PNG file and checks its header. Decoding it is the renderer's work.
pub(super) fn read_png(source: &dyn Source, file: &Path) -> Result<Image, String> {
    let name = file
        .file_name()
        .ok_or("no image is chosen")?
        .to_string_lossy()
        .into_owned();
    let bytes = source
        .read(file)
        .map_err(|error| format!("{name} cannot be read ({error})"))?;

    let header_words = bytes.strip_prefix(PNG_PREFIX).map(|header| header.as_chunks().0);
    let Some(&[width, height, ..]) = header_words else {
        return Err(format!("{name} is not a PNG file"));
    };

    let [width, height] = [width, height].map(u32::from_be_bytes);
    if width.max(height) > MAX_SIDE {
        return Err(format!(
            "{name} is {width} × {height} pixels, and the limit is {MAX_SIDE} on a side"
        ));
    }
    Ok(Image { name, bytes })
}
