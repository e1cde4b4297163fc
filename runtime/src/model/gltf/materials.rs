//! Converts a glTF file's materials to surfaces, and loads their base colour textures.

use std::collections::HashMap;

use feelwright_math::{cos, sin};
use gltf::json::material::AlphaMode;
use gltf::json::validation::Checked;
use gltf::json::{self, Index, Texture, texture};
use serde_json::Value;

use super::importer::{Importer, WORD_BYTES};
use super::lookup;
use crate::model::{Image, Surface};

const PNG_SIGNATURE: &[u8] = b"\x89PNG";
const JPEG_SIGNATURE: &[u8] = b"\xff\xd8";

/// A surface, and how a mesh that uses it gets its texture coordinates.
pub struct Material {
    pub surface: Surface,
    pub uv_mapping: UvMapping,
}

impl Material {
    /// A light, matte grey for a primitive that names no material.
    const DEFAULT: Self = Self {
        surface: Surface {
            color: [0.8, 0.8, 0.8, 1.0],
            image: None,
            roughness: 0.7,
            cutoff: 0.0,
        },
        uv_mapping: UvMapping::IDENTITY,
    };
}

/// A choice of a set of texture coordinates, and the `KHR_texture_transform` that is baked into them.
pub struct UvMapping {
    /// The `n` of the `TEXCOORD_n` attribute to read.
    pub set: u32,
    u_axis: [f32; 2],
    v_axis: [f32; 2],
    offset: [f32; 2],
}

impl UvMapping {
    const IDENTITY: Self = Self {
        set: 0,
        u_axis: [1.0, 0.0],
        v_axis: [0.0, 1.0],
        offset: [0.0, 0.0],
    };

    fn of(texture: &texture::Info) -> Self {
        // Indexing a JSON null gives null, so every part that is missing takes its default.
        let transform = match &texture.extensions {
            Some(extensions) => extensions.others.get("KHR_texture_transform").unwrap_or(&Value::Null),
            None => &Value::Null,
        };
        let number_or = |value: &Value, default| value.as_f64().map_or(default, |number| number as f32);
        let pair_or = |key: &str, default| [0, 1].map(|axis| number_or(&transform[key][axis], default));

        // The extension scales first, then rotates, then offsets.
        let [scale_u, scale_v] = pair_or("scale", 1.0);
        let angle = number_or(&transform["rotation"], 0.0);
        Self {
            set: transform["texCoord"]
                .as_u64()
                .map_or(texture.tex_coord, |set| set as u32),
            u_axis: [scale_u * cos(angle), -scale_u * sin(angle)],
            v_axis: [scale_v * sin(angle), scale_v * cos(angle)],
            offset: pair_or("offset", 0.0),
        }
    }

    pub fn apply(&self, [u, v]: [f32; 2]) -> [f32; 2] {
        [0, 1].map(|axis| self.u_axis[axis] * u + self.v_axis[axis] * v + self.offset[axis])
    }
}

/// The file's materials, in its order, and the images that they use.
pub struct Materials {
    materials: Vec<Material>,
    images: Vec<Image>,
}

impl Materials {
    /// The material that a primitive names, or the default if it names none.
    pub fn get(&self, index: Option<Index<json::Material>>) -> Result<&Material, String> {
        match index {
            Some(index) => lookup(&self.materials, index, "material"),
            None => Ok(&Material::DEFAULT),
        }
    }

    pub fn into_images(self) -> Vec<Image> {
        self.images
    }
}

/// This cannot fail: a texture that cannot be loaded is only a warning.
pub fn convert(importer: &mut Importer) -> Materials {
    let mut cache = ImageCache::default();
    let mut materials = Vec::new();
    for material in &importer.root().materials {
        materials.push(convert_material(importer, material, &mut cache));
    }
    Materials {
        materials,
        images: cache.images,
    }
}

fn convert_material(importer: &mut Importer, material: &json::Material, cache: &mut ImageCache) -> Material {
    // Meshes are never blended, so a blended material is drawn as a cut-out, like a masked one.
    let cutoff = match material.alpha_mode {
        Checked::Valid(AlphaMode::Opaque) | Checked::Invalid => 0.0,
        Checked::Valid(AlphaMode::Mask | AlphaMode::Blend) => material.alpha_cutoff.unwrap_or_default().0,
    };

    let pbr = &material.pbr_metallic_roughness;
    let mut image = None;
    let mut uv_mapping = UvMapping::IDENTITY;
    if let Some(texture) = &pbr.base_color_texture {
        image = cache.get_or_load(importer, texture.index);
        uv_mapping = UvMapping::of(texture);
    }

    let surface = Surface {
        color: pbr.base_color_factor.0,
        image,
        roughness: pbr.roughness_factor.0,
        cutoff,
    };
    Material { surface, uv_mapping }
}

/// Loads each image once, however many materials use it.
#[derive(Default)]
struct ImageCache {
    images: Vec<Image>,
    /// Maps an image's index in the file to its index in `images`. The key is `None` for a texture that does not
    /// exist, and the value is `None` for an image that could not be loaded.
    indices: HashMap<Option<usize>, Option<usize>>,
}

impl ImageCache {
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
                importer.warn(format!("{cause}; it is drawn untextured"));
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
