//! Repacks a glTF or VRM file as one plain GLB.
//!
//! The JSON is edited untyped, so that whatever this crate does not know of passes through unchanged. Only the parts
//! that are touched are checked here. The runtime checks the rest when it loads the result.

mod buffers;
mod container;
mod draco;
mod images;
mod meshopt;
mod quantization;
mod vrm;

use serde_json::Value;

use crate::context::Context;
use crate::glb::{Glb, whole_number};
use container::Container;

// The share of the work that each stage covers.
const VIEWS_STAGE: [f32; 2] = [0.0, 0.2];
const DRACO_STAGE: [f32; 2] = [0.2, 0.6];
const IMAGES_STAGE: [f32; 2] = [0.6, 0.95];

pub fn convert(context: &mut Context, bytes: &[u8]) -> Result<Glb, String> {
    let Container { mut json, binary } = Container::parse(bytes)?;
    let views = buffers::take_views(context, &mut json, binary)?;
    let mut glb = Glb { json, views };

    vrm::make_plain(context, &mut glb);
    draco::decode_all(context, &mut glb)?;
    quantization::widen_all(context, &mut glb)?;
    images::embed_all(context, &mut glb)?;

    let is_decoded = |name: &str| is_compression(name) || name == quantization::EXTENSION;
    forget_extensions(&mut glb, is_decoded);
    forget_extensions(&mut glb, |name| images::EXTENSIONS.contains(&name));
    Ok(glb)
}

/// Whether a file has compressed data or WebP textures, which the runtime cannot read, or is a VRM.
pub fn needs_conversion(bytes: &[u8]) -> bool {
    let Ok(Container { json, .. }) = Container::parse(bytes) else {
        return false;
    };
    let root = Value::Object(json);

    let lists = ["extensionsUsed", "extensionsRequired"];
    let mut extensions = lists
        .iter()
        .flat_map(|list| items(&root[list]))
        .filter_map(Value::as_str);
    let is_unreadable = |name: &str| is_compression(name) || name == images::WEBP || vrm::is_extension(name);
    extensions.any(is_unreadable) || items(&root["images"]).iter().any(images::is_webp)
}

fn is_compression(extension: &str) -> bool {
    extension == draco::EXTENSION || meshopt::EXTENSIONS.contains(&extension)
}

/// Takes extensions off the lists of those that the file uses and requires.
fn forget_extensions(glb: &mut Glb, is_forgotten: impl Fn(&str) -> bool) {
    for list in ["extensionsUsed", "extensionsRequired"] {
        if let Some(Value::Array(names)) = glb.json.get_mut(list) {
            names.retain(|name| !name.as_str().is_some_and(&is_forgotten));
        }
    }
}

/// Removes an extension from a JSON object, and returns it.
fn take_extension(object: &mut Value, name: &str) -> Option<Value> {
    let object = object.as_object_mut()?;
    let extensions = object.get_mut("extensions")?.as_object_mut()?;
    let extension = extensions.remove(name);
    if extensions.is_empty() {
        object.remove("extensions");
    }
    extension
}

/// The items of a JSON array. Anything else has none.
fn items(list: &Value) -> &[Value] {
    list.as_array().map_or(&[], Vec::as_slice)
}

/// The items of the array that a JSON object has under a key, if it has one.
fn items_mut<'a>(object: &'a mut Value, key: &str) -> &'a mut [Value] {
    let list = object.get_mut(key).and_then(Value::as_array_mut);
    list.map_or(&mut [], Vec::as_mut_slice)
}

/// Checks an index that the file gives into a list of `count` items. `noun` says in the error what the list holds.
fn checked_index(index: &Value, count: usize, noun: &str) -> Result<usize, String> {
    whole_number(index)
        .filter(|index| *index < count)
        .ok_or_else(|| format!("the file is damaged: it refers to {noun} {index}, and has {count}"))
}

/// Reads a count or a size that an object must have.
fn required_number(object: &Value, key: &str) -> Result<usize, String> {
    whole_number(&object[key]).ok_or_else(|| format!("the file is damaged: a `{key}` is missing or is not a count"))
}

/// Reads an object's `byteOffset`, which is zero if it is left out.
fn byte_offset(object: &Value) -> Result<usize, String> {
    match object.get("byteOffset") {
        Some(_) => required_number(object, "byteOffset"),
        None => Ok(0),
    }
}
