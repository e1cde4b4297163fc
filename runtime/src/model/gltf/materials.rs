//! Converts a glTF file's materials to surfaces.

use gltf::json::material::AlphaMode;
use gltf::json::validation::Checked;
use gltf::json::{self, Index};
use serde_json::Value;

use super::extensions::{EMISSIVE_STRENGTH, SPECULAR_GLOSSINESS, UNLIT, number_or, numbers_or};
use super::importer::Importer;
use super::lookup;
use super::textures::{ImageCache, UvMapping};
use crate::model::shading::{MapKind, Shading, Workflow};
use crate::model::{Image, Surface};

/// A surface, and how a mesh that uses it gets its texture coordinates.
pub struct Material {
    pub surface: Surface,
    /// The mapping for each kind of map, in the order of [`MapKind::ALL`].
    pub uv_mappings: [UvMapping; MapKind::COUNT],
}

impl Material {
    /// A light, matte grey for a primitive that names no material. Like glTF's default material, it has one side.
    const DEFAULT: Self = Self {
        surface: Surface {
            color: [0.8, 0.8, 0.8, 1.0],
            image: None,
            roughness: 0.7,
            cutoff: 0.0,
            blended: false,
            double_sided: false,
            shading: Shading {
                workflow: Workflow::MetallicRoughness { metallic: 0.0 },
                emission: [0.0; 3],
                normal_scale: 1.0,
                occlusion_strength: 1.0,
                maps: [None; MapKind::COUNT],
            },
        },
        uv_mappings: [UvMapping::IDENTITY; MapKind::COUNT],
    };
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

/// `untyped` holds the JSON of each material, with its extensions. This cannot fail: a texture that cannot be loaded is
/// only a warning.
pub fn convert(importer: &mut Importer, untyped: &[Value]) -> Materials {
    let mut cache = ImageCache::default();
    let mut materials = Vec::new();
    for (material, untyped) in importer.root().materials.iter().zip(untyped) {
        materials.push(convert_material(importer, material, untyped, &mut cache));
    }
    Materials {
        materials,
        images: cache.into_images(),
    }
}

fn convert_material(
    importer: &mut Importer,
    material: &json::Material,
    untyped: &Value,
    cache: &mut ImageCache,
) -> Material {
    let alpha_mode = match material.alpha_mode {
        Checked::Valid(mode) => mode,
        Checked::Invalid => {
            importer.warn("a material has an unknown `alphaMode`, and is drawn opaque".to_owned());
            AlphaMode::Opaque
        }
    };
    let cutoff = match alpha_mode {
        AlphaMode::Opaque => 0.0,
        AlphaMode::Mask | AlphaMode::Blend => material.alpha_cutoff.unwrap_or_default().0,
    };

    // Each map has an image, a sampler and texture coordinates of its own.
    let reflectance = Reflectance::of(material, untyped);
    let references = MapKind::ALL.map(|kind| match kind {
        MapKind::BaseColor => reflectance.color_texture,
        MapKind::Reflectance => reflectance.texture,
        MapKind::Normal => &untyped["normalTexture"],
        MapKind::Occlusion => &untyped["occlusionTexture"],
        MapKind::Emission => &untyped["emissiveTexture"],
    });
    let mut maps = [None; MapKind::COUNT];
    for (map, reference) in maps.iter_mut().zip(references) {
        *map = cache.map(importer, reference);
    }

    // An emissive map picks out the parts that glow, so if it is lost, nothing glows rather than everything.
    let strength = number_or(&untyped["extensions"][EMISSIVE_STRENGTH]["emissiveStrength"], 1.0);
    let mut emission = material.emissive_factor.0.map(|channel| channel * strength);
    if material.emissive_texture.is_some() && maps[MapKind::Emission as usize].is_none() {
        emission = [0.0; 3];
    }

    let surface = Surface {
        color: reflectance.color,
        image: maps[MapKind::BaseColor as usize].map(|map| map.image),
        roughness: reflectance.roughness,
        cutoff,
        blended: alpha_mode == AlphaMode::Blend,
        double_sided: material.double_sided,
        shading: Shading {
            workflow: reflectance.workflow,
            emission,
            normal_scale: material.normal_texture.as_ref().map_or(1.0, |texture| texture.scale),
            occlusion_strength: number_or(&untyped["occlusionTexture"]["strength"], 1.0),
            maps,
        },
    };
    Material {
        surface,
        uv_mappings: references.map(UvMapping::of),
    }
}

/// The part of a material that depends on its workflow. A texture that the material lacks is a JSON null.
struct Reflectance<'a> {
    workflow: Workflow,
    color: [f32; 4],
    color_texture: &'a Value,
    roughness: f32,
    /// The metallic-roughness or the specular-glossiness texture.
    texture: &'a Value,
}

impl<'a> Reflectance<'a> {
    fn of(material: &json::Material, untyped: &'a Value) -> Self {
        // Where an extension gives a workflow, the core's values are only a fallback.
        let extensions = &untyped["extensions"];
        let is_unlit = extensions[UNLIT].is_object();
        let specular_glossiness = &extensions[SPECULAR_GLOSSINESS];
        if specular_glossiness.is_object() && !is_unlit {
            return Self {
                workflow: Workflow::SpecularGlossiness {
                    specular: numbers_or(&specular_glossiness["specularFactor"], 1.0),
                },
                color: numbers_or(&specular_glossiness["diffuseFactor"], 1.0),
                color_texture: &specular_glossiness["diffuseTexture"],
                roughness: 1.0 - number_or(&specular_glossiness["glossinessFactor"], 1.0),
                texture: &specular_glossiness["specularGlossinessTexture"],
            };
        }

        let factors = &material.pbr_metallic_roughness;
        let textures = &untyped["pbrMetallicRoughness"];
        let metallic = factors.metallic_factor.0;
        Self {
            workflow: if is_unlit {
                Workflow::Unlit
            } else {
                Workflow::MetallicRoughness { metallic }
            },
            color: factors.base_color_factor.0,
            color_texture: &textures["baseColorTexture"],
            roughness: factors.roughness_factor.0,
            texture: &textures["metallicRoughnessTexture"],
        }
    }
}
