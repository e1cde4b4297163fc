//! Uploads a model's materials: their factors, their maps and their samplers.

use std::collections::HashMap;

use bytemuck::{Pod, Zeroable};
use feelwright_runtime::model::shading::{Map, MapKind, Sampler, Workflow};
use feelwright_runtime::model::{Image, Mesh};
use image::RgbaImage;
use wgpu::{BindingResource, BufferUsages, TextureFormat};

use super::bindings::{Layouts, create_bind_group};
use super::buffer::{Uploads, create_static_buffer};
use super::images::{create_sampler, upload_texture};
use crate::pixels::decode;

// These flags mirror the constants in `material.wgsl`. The bits below them say which kinds of map a material has.
const BLENDED: u32 = 1 << 5;
const DOUBLE_SIDED: u32 = 1 << 6;
const FLAT_SHADED: u32 = 1 << 7;
const SPECULAR_GLOSSINESS: u32 = 1 << 8;
const UNLIT: u32 = 1 << 9;

/// Emission is limited to this, which is far beyond white and well within the scene's half floats.
const MAX_EMISSION: f32 = 1e4;

/// It mirrors `Material` in `material.wgsl`.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct MaterialUniform {
    /// The linear light that the surface gives off.
    emission: [f32; 3],
    roughness: f32,
    /// The head-on reflectance of a specular-glossiness material.
    specular: [f32; 3],
    /// The metalness of a metallic-roughness material.
    metallic: f32,
    /// Pixels whose alpha is below this are not drawn.
    alpha_cutoff: f32,
    normal_scale: f32,
    occlusion_strength: f32,
    flags: u32,
}

impl MaterialUniform {
    /// Returns the factors and flags of a mesh's material, apart from the flags for its maps.
    fn new(mesh: &Mesh) -> Self {
        let surface = &mesh.surface;
        let shading = &surface.shading;
        let mut uniform = Self {
            emission: shading.emission.map(|channel| channel.clamp(0.0, MAX_EMISSION)),
            roughness: surface.roughness.clamp(0.0, 1.0),
            alpha_cutoff: if surface.blended { 0.0 } else { surface.cutoff },
            normal_scale: shading.normal_scale,
            occlusion_strength: shading.occlusion_strength.clamp(0.0, 1.0),
            ..Self::zeroed()
        };

        match shading.workflow {
            Workflow::MetallicRoughness { metallic } => uniform.metallic = metallic.clamp(0.0, 1.0),
            Workflow::SpecularGlossiness { specular } => {
                uniform.specular = specular.map(|channel| channel.clamp(0.0, 1.0));
                uniform.flags |= SPECULAR_GLOSSINESS;
            }
            Workflow::Unlit => uniform.flags |= UNLIT,
        }
        if surface.blended {
            uniform.flags |= BLENDED;
        }
        if surface.double_sided {
            uniform.flags |= DOUBLE_SIDED;
        }
        if mesh.flat_shaded {
            uniform.flags |= FLAT_SHADED;
        }
        uniform
    }
}

/// Makes the bind groups of one model's materials, and uploads each texture and each sampler once.
pub struct MaterialUploader<'a> {
    device: &'a wgpu::Device,
    queue: &'a wgpu::Queue,
    layouts: &'a Layouts,
    images: &'a [Image],
    /// Fills the binding of a map that a material lacks. The shader never reads it.
    placeholder: wgpu::TextureView,
    /// The textures by image and format. An image that cannot be decoded has `None`.
    textures: HashMap<(usize, TextureFormat), Option<wgpu::TextureView>>,
    samplers: HashMap<Sampler, wgpu::Sampler>,
    warnings: Vec<String>,
}

impl<'a> MaterialUploader<'a> {
    pub fn new(uploads: &Uploads<'a>, layouts: &'a Layouts, images: &'a [Image]) -> Self {
        let Uploads { device, queue, .. } = *uploads;
        Self {
            device,
            queue,
            layouts,
            images,
            placeholder: upload_texture(device, queue, RgbaImage::new(1, 1), TextureFormat::Rgba8Unorm),
            textures: HashMap::new(),
            samplers: HashMap::new(),
            warnings: Vec::new(),
        }
    }

    /// Returns the bind group of a mesh's material, which also holds its model's morph deltas.
    pub fn upload(&mut self, mesh: &Mesh, morph_deltas: &wgpu::Buffer) -> wgpu::BindGroup {
        let shading = &mesh.surface.shading;
        let mut uniform = MaterialUniform::new(mesh);

        let mut textures = Vec::new();
        let mut samplers = Vec::new();
        for (kind, map) in MapKind::ALL.into_iter().zip(shading.maps) {
            let texture = map.and_then(|map| self.texture(map, format_of(kind, shading.workflow)));
            if texture.is_some() {
                uniform.flags |= 1 << kind as u32;
            } else if map.is_some() && kind == MapKind::Emission {
                // The map would have picked out the parts that glow.
                uniform.emission = [0.0; 3];
            }
            textures.push(texture.unwrap_or_else(|| self.placeholder.clone()));
            samplers.push(self.sampler(map.map_or(Sampler::DEFAULT, |map| map.sampler)));
        }

        // The order is that of the bindings in `material.wgsl`.
        let buffer = create_static_buffer(self.device, "Material", BufferUsages::UNIFORM, &[uniform]);
        let mut resources = vec![buffer.as_entire_binding()];
        resources.extend(textures.iter().map(BindingResource::TextureView));
        resources.extend(samplers.iter().map(BindingResource::Sampler));
        resources.push(morph_deltas.as_entire_binding());
        create_bind_group(self.device, &self.layouts.material, resources)
    }

    pub fn into_warnings(self) -> Vec<String> {
        self.warnings
    }

    /// Returns a map's texture. If its image cannot be decoded, warns and returns `None`.
    fn texture(&mut self, map: Map, format: TextureFormat) -> Option<wgpu::TextureView> {
        if let Some(known) = self.textures.get(&(map.image, format)) {
            return known.clone();
        }

        let image = &self.images[map.image];
        let texture = match decode(image, self.device.limits().max_texture_dimension_2d) {
            Ok(pixels) => Some(upload_texture(self.device, self.queue, pixels, format)),
            Err(error) => {
                let name = &image.name;
                self.warnings.push(format!(
                    "the image `{name}` cannot be decoded, and the model is drawn without it: {error}"
                ));
                None
            }
        };
        self.textures.insert((map.image, format), texture.clone());
        texture
    }

    fn sampler(&mut self, sampler: Sampler) -> wgpu::Sampler {
        let entry = self.samplers.entry(sampler);
        entry.or_insert_with(|| create_sampler(self.device, sampler)).clone()
    }
}

/// Colours are stored in sRGB, and all other maps hold linear numbers.
fn format_of(kind: MapKind, workflow: Workflow) -> TextureFormat {
    let holds_colors = match kind {
        MapKind::BaseColor | MapKind::Emission => true,
        MapKind::Reflectance => matches!(workflow, Workflow::SpecularGlossiness { .. }),
        MapKind::Normal | MapKind::Occlusion => false,
    };
    if holds_colors {
        TextureFormat::Rgba8UnormSrgb
    } else {
        TextureFormat::Rgba8Unorm
    }
}
