//! Converts a material's references to textures: their images, their samplers and their texture coordinates.

use std::collections::HashMap;

use feelwright_math::{cos, sin};
use gltf::json::texture::{self, MagFilter, MinFilter, WrappingMode};
use gltf::json::validation::Checked;
use gltf::json::{Index, Texture};
use serde::Deserialize;
use serde_json::Value;

use super::extensions::{TEXTURE_TRANSFORM, number_or, numbers_or};
use super::importer::{Importer, WORD_BYTES};
use super::lookup;
use crate::model::Image;
use crate::model::shading::{Filter, Map, Sampler, Wrap};

const PNG_SIGNATURE: &[u8] = b"\x89PNG";
const JPEG_SIGNATURE: &[u8] = b"\xff\xd8";

/// A choice of a set of texture coordinates, and the `KHR_texture_transform` that is baked into them.
pub struct UvMapping {
    /// The `n` of the `TEXCOORD_n` attribute to read.
    pub set: u32,
    u_axis: [f32; 2],
    v_axis: [f32; 2],
    offset: [f32; 2],
}

impl UvMapping {
    pub const IDENTITY: Self = Self {
        set: 0,
        u_axis: [1.0, 0.0],
        v_axis: [0.0, 1.0],
        offset: [0.0, 0.0],
    };

    /// Reads the mapping of a reference to a texture, which glTF calls a `textureInfo`.
    pub fn of(reference: &Value) -> Self {
        // Indexing a JSON null gives null, so every part that is missing takes its default.
        let transform = &reference["extensions"][TEXTURE_TRANSFORM];
        let set = transform["texCoord"].as_u64().or(reference["texCoord"].as_u64());

        // The extension scales first, then rotates, then offsets.
        let [scale_u, scale_v] = numbers_or(&transform["scale"], 1.0);
        let angle = number_or(&transform["rotation"], 0.0);
        Self {
            set: set.unwrap_or(0) as u32,
            u_axis: [scale_u * cos(angle), -scale_u * sin(angle)],
            v_axis: [scale_v * sin(angle), scale_v * cos(angle)],
            offset: numbers_or(&transform["offset"], 0.0),
        }
    }

    pub fn apply(&self, [u, v]: [f32; 2]) -> [f32; 2] {
        [0, 1].map(|axis| self.u_axis[axis] * u + self.v_axis[axis] * v + self.offset[axis])
    }
}

/// Loads each image once, however many materials use it.
#[derive(Default)]
pub struct ImageCache {
    images: Vec<Image>,
    /// Maps an image's index in the file to its index in `images`. The key is `None` for a texture that does not
    /// exist, and the value is `None` for an image that could not be loaded.
    indices: HashMap<Option<usize>, Option<usize>>,
}

impl ImageCache {
    /// Converts a reference to a texture. Returns `None` if it is null, or if its image cannot be loaded.
    pub fn map(&mut self, importer: &mut Importer, reference: &Value) -> Option<Map> {
        if reference.is_null() {
            return None;
        }
        let Ok(texture) = Index::deserialize(&reference["index"]) else {
            importer.warn("a material's texture has no index, and is skipped".to_owned());
            return None;
        };

        Some(Map {
            image: self.get_or_load(importer, texture)?,
            sampler: sampler_of(importer, texture),
        })
    }

    pub fn into_images(self) -> Vec<Image> {
        self.images
    }

    /// Returns the index of a texture's image in `images`. If the image cannot be loaded, warns and returns `None`.
    fn get_or_load(&mut self, importer: &mut Importer, texture: Index<Texture>) -> Option<usize> {
        let textures = &importer.root().textures;
        let index_in_file = textures.get(texture.value()).map(|texture| texture.source.value());
        if let Some(known) = self.indices.get(&index_in_file) {
            return *known;
        }

        let index = match load_image(importer, texture) {
            Ok(image) => {
                self.images.push(image);
                Some(self.images.len() - 1)
            }
            Err(cause) => {
                importer.warn(format!("{cause}; the model is drawn without it"));
                None
            }
        };
        self.indices.insert(index_in_file, index);
        index
    }
}

/// Reads the encoded bytes of a texture's image. The renderer decodes them.
fn load_image(importer: &mut Importer, texture: Index<Texture>) -> Result<Image, String> {
    let root = importer.root();
    let index = lookup(&root.textures, texture, "texture")?.source.value();
    let image = root.images.get(index).ok_or("a texture has no PNG or JPEG image")?;
    let name = image.name.clone().unwrap_or_else(|| format!("Image {index}"));

    let bytes = match (&image.uri, image.buffer_view) {
        (Some(uri), _) => importer.read_uri(uri).map_err(|cause| format!("the image {cause}"))?,
        (None, Some(view)) => {
            let size = importer.view_bytes(view)?.len();
            importer.reserve_words(size / WORD_BYTES)?;
            importer.view_bytes(view)?.into()
        }
        (None, None) => return Err(format!("the image `{name}` has no data")),
    };

    if !bytes.starts_with(PNG_SIGNATURE) && !bytes.starts_with(JPEG_SIGNATURE) {
        return Err(format!("the image `{name}` is neither a PNG nor a JPEG"));
    }
    Ok(Image { name, bytes })
}

/// Returns the sampler that a texture names. If it names none, or a damaged one, returns the default.
fn sampler_of(importer: &mut Importer, texture: Index<Texture>) -> Sampler {
    let root = importer.root();
    let Some(index) = root.textures.get(texture.value()).and_then(|texture| texture.sampler) else {
        return Sampler::DEFAULT;
    };

    let sampler = lookup(&root.samplers, index, "sampler").and_then(convert_sampler);
    sampler.unwrap_or_else(|cause| {
        importer.warn(format!("{cause}; its texture is smoothed and repeated"));
        Sampler::DEFAULT
    })
}

fn convert_sampler(sampler: &texture::Sampler) -> Result<Sampler, String> {
    let magnification = match sampler.mag_filter.map(known_mode).transpose()? {
        Some(MagFilter::Nearest) => Filter::Nearest,
        Some(MagFilter::Linear) | None => Filter::Linear,
    };
    let (minification, mipmap) = match sampler.min_filter.map(known_mode).transpose()? {
        Some(MinFilter::Nearest) => (Filter::Nearest, None),
        Some(MinFilter::Linear) => (Filter::Linear, None),
        Some(MinFilter::NearestMipmapNearest) => (Filter::Nearest, Some(Filter::Nearest)),
        Some(MinFilter::LinearMipmapNearest) => (Filter::Linear, Some(Filter::Nearest)),
        Some(MinFilter::NearestMipmapLinear) => (Filter::Nearest, Some(Filter::Linear)),
        Some(MinFilter::LinearMipmapLinear) | None => (Filter::Linear, Some(Filter::Linear)),
    };
    let wrap = [known_mode(sampler.wrap_s)?, known_mode(sampler.wrap_t)?].map(|mode| match mode {
        WrappingMode::Repeat => Wrap::Repeat,
        WrappingMode::MirroredRepeat => Wrap::MirroredRepeat,
        WrappingMode::ClampToEdge => Wrap::ClampToEdge,
    });

    Ok(Sampler {
        magnification,
        minification,
        mipmap,
        wrap,
    })
}

fn known_mode<T>(mode: Checked<T>) -> Result<T, String> {
    match mode {
        Checked::Valid(mode) => Ok(mode),
        Checked::Invalid => Err("a sampler has an unknown filter or wrapping mode".to_owned()),
    }
}
