//! Converts FBX materials to glTF's metallic-roughness ones. `ufbx` has mapped each shading model to common terms.

use std::collections::HashMap;

use serde_json::{Value, json};

use super::textures::{self, Textures};
use crate::context::Context;
use crate::glb::Glb;

/// The colour and the roughness of a material that states none, which are those of a mesh that has no material.
const DEFAULT_COLOR: [f64; 3] = [0.8; 3];
const DEFAULT_ROUGHNESS: f64 = 0.7;

/// Converts each material once, however many meshes use it.
#[derive(Default)]
pub struct Materials {
    /// Maps a material's number in the scene to its index in the GLB.
    indices: HashMap<u32, usize>,
    textures: Textures,
}

/// The part of a material that has its base colour, or its texture.
pub fn color_map(material: &ufbx::Material) -> &ufbx::MaterialMap {
    // An exporter that writes a shader of its own may still put the texture only in the classic slot.
    if material.pbr.base_color.texture.is_none() && material.fbx.diffuse_color.texture.is_some() {
        &material.fbx.diffuse_color
    } else {
        &material.pbr.base_color
    }
}

impl Materials {
    /// Returns the material's index in the GLB. This cannot fail: a texture that cannot be used is only a warning.
    pub fn get_or_convert(&mut self, context: &mut Context, glb: &mut Glb, material: &ufbx::Material) -> usize {
        if let Some(index) = self.indices.get(&material.element.typed_id) {
            return *index;
        }
        let entry = self.convert(context, glb, material);
        let index = glb.push("materials", entry);
        self.indices.insert(material.element.typed_id, index);
        index
    }

    fn convert(&mut self, context: &mut Context, glb: &mut Glb, material: &ufbx::Material) -> Value {
        let maps = &material.pbr;
        let name = &*material.element.name;

        // FBX does not say which faces are culled, and the tools that write it show both sides.
        let mut entry = json!({"name": name, "doubleSided": true});

        // In FBX a texture replaces the colour, where in glTF the two are multiplied.
        let mut surface = json!({});
        let mut color = color_of(&maps.base_color, &maps.base_factor).unwrap_or(DEFAULT_COLOR);
        if let Some(texture) = self.textures.reference(context, glb, color_map(material)) {
            surface["baseColorTexture"] = texture;
            color = [1.0; 3];
        }

        let opacity = opacity_of(material);
        if opacity < 1.0 || has_alpha_in_color_texture(context, material) {
            entry["alphaMode"] = json!("BLEND");
        }
        surface["baseColorFactor"] = json!([color[0], color[1], color[2], opacity]);

        // glTF wants roughness and metalness packed in one image, which FBX never has.
        if [&maps.roughness, &maps.metalness]
            .iter()
            .any(|map| map.texture.is_some())
        {
            context.warn(format!(
                "the roughness and metalness maps of material `{name}` are skipped"
            ));
        }
        surface["roughnessFactor"] = json!(share_of(&maps.roughness).unwrap_or(DEFAULT_ROUGHNESS));
        surface["metallicFactor"] = json!(share_of(&maps.metalness).unwrap_or(0.0));
        entry["pbrMetallicRoughness"] = surface;

        if let Some(texture) = self.textures.reference(context, glb, &maps.normal_map) {
            entry["normalTexture"] = texture;
        }
        if let Some(texture) = self.textures.reference(context, glb, &maps.ambient_occlusion) {
            entry["occlusionTexture"] = texture;
        }
        if let Some(texture) = self.textures.reference(context, glb, &maps.emission_color) {
            entry["emissiveTexture"] = texture;
            entry["emissiveFactor"] = json!([1.0, 1.0, 1.0]);
        } else if maps.emission_color.texture.is_none()
            && let Some(emission) = color_of(&maps.emission_color, &maps.emission_factor)
        {
            entry["emissiveFactor"] = json!(emission);
        }
        entry
    }
}

/// A number from 0 to 1, if the material states it and no texture replaces it.
fn share_of(map: &ufbx::MaterialMap) -> Option<f64> {
    let is_stated = map.has_value && map.texture.is_none() && map.value_vec4.x.is_finite();
    is_stated.then(|| map.value_vec4.x.clamp(0.0, 1.0))
}

/// A colour times its factor, if the material states the colour.
fn color_of(color: &ufbx::MaterialMap, factor: &ufbx::MaterialMap) -> Option<[f64; 3]> {
    let ufbx::Vec4 { x, y, z, .. } = color.value_vec4;
    let factor = share_of(factor).unwrap_or(1.0);
    let channels = [x, y, z].map(|channel| (channel * factor).clamp(0.0, 1.0));
    (color.has_value && channels.iter().all(|channel| channel.is_finite())).then_some(channels)
}

/// Exporters disagree on what `TransparencyFactor` means, but agree on `Opacity`. Some write 0 there for opaque.
fn opacity_of(material: &ufbx::Material) -> f64 {
    let stated = ufbx::find_prop(&material.element.props, "Opacity").map(|opacity| opacity.value_vec4.x);
    stated.filter(|opacity| *opacity > 0.0).unwrap_or(1.0).min(1.0)
}

/// Whether the opacity comes from the same file as the colour, which is the only way that glTF allows.
fn has_alpha_in_color_texture(context: &mut Context, material: &ufbx::Material) -> bool {
    let maps = [
        &material.pbr.opacity,
        &material.fbx.transparency_color,
        &material.fbx.transparency_factor,
    ];
    let Some(opacity) = maps.into_iter().find_map(textures::file_texture) else {
        return false;
    };

    let color = textures::file_texture(color_map(material));
    let is_same_file = color.is_some_and(|color| color.file_index == opacity.file_index);
    if !is_same_file {
        let name = &material.element.name;
        context.warn(format!(
            "the opacity map of material `{name}` is skipped; put it in the alpha of the colour texture"
        ));
    }
    is_same_file
}
