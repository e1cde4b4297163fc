//! Finds the images of an FBX file's textures, inside it or near it, and puts them in the GLB.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use feelwright_params::sibling;
use serde_json::{Value, json};

use crate::context::Context;
use crate::glb::Glb;
use crate::picture::Picture;

// glTF's codes for the ways in which a texture wraps.
const REPEAT: u32 = 10497;
const CLAMP_TO_EDGE: u32 = 33071;

/// A texture that was made as a PSD or a TIFF is often shipped under the same name in one of these formats.
const SHIPPED_EXTENSIONS: [&str; 3] = ["png", "jpg", "tga"];

/// Converts each texture and each image once.
#[derive(Default)]
pub struct Textures {
    /// Maps a texture's number in the scene to its index in the GLB.
    textures: HashMap<u32, usize>,
    /// Maps the path that the file gives for an image to its index in the GLB, or to `None` if it is lost.
    images: HashMap<String, Option<usize>>,
}

/// The texture with an image that feeds a part of a material. Of a layered texture, it is the first layer.
pub fn file_texture(map: &ufbx::MaterialMap) -> Option<&ufbx::Texture> {
    map.texture.as_deref()?.file_textures.into_iter().next()
}

impl Textures {
    /// A glTF material's reference to the texture of a map, if the map has one and its image can be used.
    pub fn reference(&mut self, context: &mut Context, glb: &mut Glb, map: &ufbx::MaterialMap) -> Option<Value> {
        let texture = file_texture(map)?;
        if let Some(index) = self.textures.get(&texture.element.typed_id) {
            return Some(json!({"index": index}));
        }

        let image = self.images.entry(stated_path(texture).to_owned());
        let image = (*image.or_insert_with(|| embed(context, glb, texture)))?;
        let [wrap_s, wrap_t] = [texture.wrap_u, texture.wrap_v].map(|mode| match mode {
            ufbx::WrapMode::Repeat => REPEAT,
            ufbx::WrapMode::Clamp => CLAMP_TO_EDGE,
        });
        let sampler = glb.push("samplers", json!({"wrapS": wrap_s, "wrapT": wrap_t}));
        let index = glb.push("textures", json!({"source": image, "sampler": sampler}));

        self.textures.insert(texture.element.typed_id, index);
        Some(json!({"index": index}))
    }
}

/// The path that the file gives for a texture's image. It is often one on its author's machine.
fn stated_path(texture: &ufbx::Texture) -> &str {
    let paths: [&str; 3] = [
        &texture.relative_filename,
        &texture.absolute_filename,
        &texture.element.name,
    ];
    paths.into_iter().find(|path| !path.is_empty()).unwrap_or_default()
}

/// Returns the image's index in the GLB. If it cannot be used, warns and returns `None`.
fn embed(context: &mut Context, glb: &mut Glb, texture: &ufbx::Texture) -> Option<usize> {
    let stated = stated_path(texture);
    let name = stated.rsplit(['/', '\\']).next().unwrap_or(stated);
    let picture = if texture.content.is_empty() {
        find_near_model(context, stated, name)
    } else {
        Picture::convert(context, &texture.content, name)
    };

    match picture {
        Ok(picture) => Some(glb.add_image(name, picture)),
        Err(cause) => {
            context.warn(format!("the texture `{name}` {cause}; the model is drawn without it"));
            None
        }
    }
}

/// The first usable image in the places where a texture may be. The error continues a sentence about the texture.
fn find_near_model(context: &mut Context, stated: &str, name: &str) -> Result<Picture, String> {
    let mut cause = "was not found: put it beside the model".to_owned();
    for file in candidates(context, stated, name) {
        if let Ok(bytes) = context.read(&file) {
            match Picture::convert(context, &bytes, &file.to_string_lossy()) {
                Ok(picture) => return Ok(picture),
                Err(why_unusable) => cause = why_unusable,
            }
        }
    }

    context.note_missing(&sibling(context.file(), name));
    Err(cause)
}

/// Where a texture may be, in order. An absolute path is never followed, since it may lead to another machine.
fn candidates(context: &Context, stated: &str, name: &str) -> Vec<PathBuf> {
    // A colon marks a Windows drive.
    if name.contains(':') {
        return Vec::new();
    }
    let mut references = Vec::new();
    if !stated.starts_with(['/', '\\']) && !stated.contains(':') {
        references.push(stated.to_owned());
    }

    // Autodesk's tools unpack a file's textures to a `.fbm` folder beside it.
    let unpacked = format!("{}.fbm/", context.file_stem());
    for folder in ["", &unpacked, "textures/", "../textures/", "../"] {
        references.push(format!("{folder}{name}"));
    }

    let as_named: Vec<_> = references.iter().map(|it| sibling(context.file(), it)).collect();
    let mut files = as_named.clone();
    if Path::new(name).extension().is_some() {
        for extension in SHIPPED_EXTENSIONS {
            files.extend(as_named.iter().map(|file| file.with_extension(extension)));
        }
    }
    files
}
