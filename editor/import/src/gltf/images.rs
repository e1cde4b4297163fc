//! Puts the image of each texture inside the GLB, as a PNG or a JPEG.

use std::collections::HashMap;
use std::sync::Arc;

use serde_json::{Value, json};

use super::{IMAGES_STAGE, buffers, checked_index, take_extension};
use crate::context::Context;
use crate::glb::Glb;
use crate::picture::Picture;

pub const WEBP: &str = "EXT_texture_webp";

/// The extensions that give a texture an image in another format. Only the first can be decoded.
pub const EXTENSIONS: [&str; 4] = [WEBP, "KHR_texture_basisu", "EXT_texture_avif", "MSFT_texture_dds"];

/// Whether an image says that it is WebP. Some files have such an image without the extension.
pub fn is_webp(image: &Value) -> bool {
    let uri = image["uri"].as_str().unwrap_or_default();
    let has_webp_name = uri
        .rsplit('.')
        .next()
        .is_some_and(|end| end.eq_ignore_ascii_case("webp"));
    image["mimeType"] == "image/webp" || uri.starts_with("data:image/webp") || has_webp_name
}

/// An image that cannot be used is only a warning, and its textures are left without one.
pub fn embed_all(context: &mut Context, glb: &mut Glb) -> Result<(), String> {
    let images = std::mem::take(glb.list_mut("images"));
    let mut textures = std::mem::take(glb.list_mut("textures"));

    // Maps each old image that has been met to its new index, or to `None` if it is lost.
    let mut embedded: HashMap<usize, Option<usize>> = HashMap::new();
    let texture_count = textures.len();
    for (texture_index, texture) in textures.iter_mut().enumerate() {
        context.report_step(IMAGES_STAGE, texture_index, texture_count)?;
        let Some(source) = take_source(texture) else { continue };
        let index = checked_index(&source, images.len(), "image")?;

        let new_index = embedded
            .entry(index)
            .or_insert_with(|| embed(context, glb, &images[index], index));
        if let Some(new_index) = new_index {
            texture["source"] = json!(new_index);
        }
    }

    *glb.list_mut("textures") = textures;
    Ok(())
}

/// Removes every reference to an image from a texture, and returns the best: its own, or else an extension's.
fn take_source(texture: &mut Value) -> Option<Value> {
    let mut source = texture.as_object_mut()?.remove("source");
    for name in EXTENSIONS {
        let extension = take_extension(texture, name);
        source = source.or(extension.and_then(|extension| extension.get("source").cloned()));
    }
    source
}

/// Returns the image's new index. If it cannot be used, warns and returns `None`.
fn embed(context: &mut Context, glb: &mut Glb, image: &Value, index: usize) -> Option<usize> {
    let file_name = image["uri"].as_str().filter(|uri| !uri.starts_with("data:"));
    let name = image["name"].as_str().or(file_name);
    let name = name.map_or_else(|| format!("Image {index}"), str::to_owned);

    let picture = read_bytes(context, glb, image).and_then(|bytes| {
        let picture = Picture::convert(context, &bytes, file_name.unwrap_or_default());
        picture.map_err(|cause| format!("`{name}` {cause}"))
    });
    match picture {
        Ok(picture) => Some(glb.add_image(&name, picture)),
        Err(cause) => {
            context.warn(format!("the image {cause}; the model is drawn without it"));
            None
        }
    }
}

/// The error continues a sentence that starts with "the image".
fn read_bytes(context: &mut Context, glb: &Glb, image: &Value) -> Result<Arc<[u8]>, String> {
    if let Some(uri) = image["uri"].as_str() {
        return buffers::read_uri(context, uri);
    }
    let view = checked_index(&image["bufferView"], glb.views.len(), "buffer view");
    let view = view.map_err(|cause| format!("has no data, since {cause}"))?;
    Ok(glb.views[view].bytes.as_slice().into())
}
