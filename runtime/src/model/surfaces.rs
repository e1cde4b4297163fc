//! A glTF file's materials and the images that they use.

use std::collections::HashMap;

use feelwright_math::{cos, sin};
use gltf::json::material::AlphaMode;
use gltf::json::validation::Checked;
use gltf::json::{Index, Material, Texture, texture};
use serde_json::Value;

use super::container::{Import, item};
use super::{Image, Surface};

/// A surface, with how a mesh's texture coordinates are found for it.
#[derive(Clone, Copy)]
pub struct Mapped {
    pub surface: Surface,
    pub uv_set: u32,
    /// The images of U and V, then the offset.
    uv_columns: [[f32; 2]; 3],
}

impl Mapped {
    pub const PLAIN: Self = Self {
        surface: Surface {
            color: [0.8, 0.8, 0.8, 1.0],
            image: None,
            roughness: 0.7,
            cutoff: 0.0,
        },
        uv_set: 0,
        uv_columns: [[1.0, 0.0], [0.0, 1.0], [0.0, 0.0]],
    };

    pub fn map(&self, [u, v]: [f32; 2]) -> [f32; 2] {
        let [along, down, offset] = self.uv_columns;
        [0, 1].map(|axis| along[axis] * u + down[axis] * v + offset[axis])
    }

    fn place(&mut self, info: &texture::Info) {
        let transform = info
            .extensions
            .as_ref()
            .and_then(|all| all.others.get("KHR_texture_transform"));
        let transform = transform.unwrap_or(&Value::Null);
        let number = |value: &Value, default| value.as_f64().map_or(default, |number| number as f32);
        let pair = |key: &str, default| [0, 1].map(|axis| number(&transform[key][axis], default));
        let ([wide, high], turn) = (pair("scale", 1.0), number(&transform["rotation"], 0.0));
        self.uv_columns = [
            [wide * cos(turn), -wide * sin(turn)],
            [high * sin(turn), high * cos(turn)],
            pair("offset", 0.0),
        ];
        self.uv_set = transform["texCoord"].as_u64().map_or(info.tex_coord, |set| set as u32);
    }
}

impl Import<'_> {
    /// One for each material, and the images that they refer to.
    pub fn surfaces(&mut self) -> (Vec<Mapped>, Vec<Image>) {
        let (mut images, mut places) = (Vec::new(), HashMap::new());
        let root = self.root;
        let surface = |material: &Material| {
            let pbr = &material.pbr_metallic_roughness;
            let cutoff = match material.alpha_mode {
                Checked::Valid(AlphaMode::Opaque) | Checked::Invalid => 0.0,
                _ => material.alpha_cutoff.unwrap_or_default().0,
            };
            let surface = Surface {
                color: pbr.base_color_factor.0,
                image: None,
                roughness: pbr.roughness_factor.0,
                cutoff,
            };
            let mut mapped = Mapped {
                surface,
                ..Mapped::PLAIN
            };
            if let Some(info) = &pbr.base_color_texture {
                let source = root
                    .textures
                    .get(info.index.value())
                    .map(|texture| texture.source.value());
                mapped.place(info);
                mapped.surface.image = *places.entry(source).or_insert_with(|| {
                    let image = self
                        .image(info.index)
                        .map_err(|cause| self.warn(format!("{cause}; it is drawn untextured")));
                    images.push(image.ok()?);
                    Some(images.len() - 1)
                });
            }
            mapped
        };
        (root.materials.iter().map(surface).collect(), images)
    }

    fn image(&mut self, texture: Index<Texture>) -> Result<Image, String> {
        let source = item(&self.root.textures, texture, "texture")?.source;
        let image = self
            .root
            .images
            .get(source.value())
            .ok_or("a texture has no PNG or JPEG image")?;
        let name = image
            .name
            .clone()
            .unwrap_or_else(|| format!("Image {}", source.value()));
        let bytes = match (&image.uri, image.buffer_view) {
            (Some(uri), _) => self.fetch(uri).map_err(|cause| format!("the image {cause}"))?,
            (None, Some(view)) => {
                self.spend(self.view(view)?.len() / 4)?;
                self.view(view)?.into()
            }
            (None, None) => return Err(format!("the image `{name}` has no data")),
        };
        match bytes.starts_with(b"\x89PNG") || bytes.starts_with(b"\xff\xd8") {
            true => Ok(Image { name, bytes }),
            false => Err(format!("the image `{name}` is neither a PNG nor a JPEG")),
        }
    }
}
