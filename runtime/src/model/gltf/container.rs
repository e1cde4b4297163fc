//! Parses a .glb or .gltf file into its JSON and its binary chunk, and refuses what is not supported.

use std::path::Path;
use std::sync::Arc;

use feelwright_params::{Position, Problem, Source};
use gltf::json;
use serde_json::Value;

use super::extensions::Extensions;
use super::morphs;

/// A GLB starts with three 32-bit words: the magic number, the version and the length of the file.
const GLB_HEADER_BYTES: usize = 12;
/// A chunk of a GLB starts with two 32-bit words: the length of its data, and its type.
const CHUNK_HEADER_BYTES: usize = 8;

/// A parsed file, whose indices and offsets have not been checked yet.
pub struct Container {
    pub json: json::Root,
    pub extensions: Extensions,
    /// The binary chunk of a GLB, which is the data of a buffer that has no URI.
    pub binary: Option<Arc<[u8]>>,
    /// For each animation, the sampler of each channel that was dropped because it targets no node, as with
    /// `KHR_animation_pointer`.
    pub dropped_channels: Vec<Vec<usize>>,
    /// For each mesh, the names that its `extras` give to its morph targets.
    pub target_names: Vec<Vec<String>>,
}

impl Container {
    pub fn open(source: &dyn Source, file: &Path) -> Result<Self, Problem> {
        let problem = |message: String| Problem::in_file(file, message);
        let bytes = source
            .read(file)
            .map_err(|error| problem(format!("cannot be read: {error}")))?;

        // The contents tell the two forms apart, whatever the file's extension says.
        let is_glb = bytes.starts_with(b"glTF");
        let chunks = if is_glb {
            split_glb(&bytes).map_err(problem)?
        } else {
            Chunks {
                json: &bytes,
                binary: None,
            }
        };
        let text = trim_json(chunks.json);
        if !text.trim_ascii_start().starts_with(b"{") {
            return Err(problem(describe_other_format(&bytes).to_owned()));
        }

        // Parse to untyped JSON first, so that it can be checked and repaired before the strict types see it.
        let mut root: Value = serde_json::from_slice(text).map_err(|error| {
            let mut problem = problem(format!("its JSON is damaged: {error}"));
            // A line and a column help only in a file that a text editor can open.
            if !is_glb {
                problem.position = Some(Position {
                    line: error.line(),
                    column: error.column().max(1),
                });
            }
            problem
        })?;
        check_version(&root).map_err(problem)?;
        check_required_extensions(&root).map_err(problem)?;

        // These cases are legal glTF, but the `gltf` crate's types refuse them.
        make_whole_numbers_integers(&mut root);
        add_missing_node_lists(&mut root);
        let dropped_channels = drop_channels_without_node(&mut root);

        let target_names = morphs::target_names(&root);
        let extensions = Extensions::take_from(&mut root);
        let json = serde_json::from_value(root).map_err(|error| problem(format!("it is not valid glTF: {error}")))?;
        Ok(Self {
            json,
            extensions,
            binary: chunks.binary.map(Arc::from),
            dropped_channels,
            target_names,
        })
    }
}

/// The two parts of a GLB.
pub struct Chunks<'a> {
    /// The document.
    pub json: &'a [u8],
    /// The first buffer, if the file holds it.
    pub binary: Option<&'a [u8]>,
}

/// Finds the first JSON chunk and the first binary chunk of a GLB.
pub fn split_glb(bytes: &[u8]) -> Result<Chunks<'_>, String> {
    let file_size = bytes.len();
    let truncated = || format!("the file is cut short after {file_size} bytes; export or copy it again");
    let read_word = |offset: usize| {
        let word = bytes.get(offset..)?.first_chunk()?;
        Some(u32::from_le_bytes(*word) as usize)
    };

    let version = read_word(4).ok_or_else(truncated)?;
    let declared_size = read_word(8).ok_or_else(truncated)?;
    if version != 2 {
        return Err(format!("it is glTF version {version}; export it as glTF 2.0"));
    }

    let mut json = None;
    let mut binary = None;
    let mut start = GLB_HEADER_BYTES;
    while start < declared_size {
        let data_size = read_word(start).ok_or_else(truncated)?;
        let end = data_size
            .checked_add(start + CHUNK_HEADER_BYTES)
            .ok_or_else(truncated)?;
        let (chunk_type, data) = bytes.get(start + 4..end).ok_or_else(truncated)?.split_at(4);
        match chunk_type {
            b"JSON" => json = json.or(Some(data)),
            b"BIN\0" => binary = binary.or(Some(data)),
            // Extensions may add other types of chunk.
            _ => {}
        }
        start = end;
    }

    let json = json.ok_or("the file is damaged: it has no JSON chunk")?;
    Ok(Chunks { json, binary })
}

/// Removes a leading byte order mark and trailing zero bytes, which the JSON parser would refuse.
fn trim_json(text: &[u8]) -> &[u8] {
    let text = text.strip_prefix("\u{feff}".as_bytes()).unwrap_or(text);
    let end = text.iter().rposition(|byte| *byte != 0).map_or(0, |last| last + 1);
    &text[..end]
}

/// Says what a file that is not glTF seems to be, and what to do about it.
fn describe_other_format(bytes: &[u8]) -> &'static str {
    if bytes.is_empty() {
        "the file is empty"
    } else if bytes.starts_with(b"Kaydara FBX") {
        "this is an FBX file; choose it in the editor, or convert it with `feelwright import`"
    } else if bytes.starts_with(b"HIERARCHY") {
        "this is a BVH file; choose it in the editor, or convert it with `feelwright import`"
    } else if bytes.starts_with(b"BLENDER") {
        "this is a Blender file; export it as glTF 2.0 (.glb) instead"
    } else if bytes.starts_with(b"version https://git-lfs") {
        "this is a Git LFS pointer; run `git lfs pull` for the model"
    } else {
        "this is not a glTF model; one is a .glb or .gltf file"
    }
}

fn check_version(root: &Value) -> Result<(), String> {
    match root["asset"]["version"].as_str() {
        Some(version) if version.starts_with('2') => Ok(()),
        Some(version) => Err(format!("it is glTF version {version}; export it as glTF 2.0")),
        None => Err("this JSON is not a glTF model: it has no `asset.version`".to_owned()),
    }
}

fn check_required_extensions(root: &Value) -> Result<(), String> {
    let required = root["extensionsRequired"].as_array().into_iter().flatten();
    let unsupported = required
        .filter_map(Value::as_str)
        .find(|name| !is_accepted_extension(name));
    match unsupported {
        None => Ok(()),
        Some(name) if name.contains("draco") => Err(format!(
            "it uses Draco compression ({name}); convert it with `feelwright import`"
        )),
        Some(name) if name.contains("meshopt") => Err(format!(
            "it uses meshopt compression ({name}); convert it with `feelwright import`"
        )),
        Some(name) => Err(format!(
            "it requires the extension {name}, which is not supported; export it without"
        )),
    }
}

/// Whether a file may require this extension. Each of these is either read, or can be ignored and still leave a
/// recognisable model.
fn is_accepted_extension(name: &str) -> bool {
    const PREFIXES: [&str; 4] = ["KHR_materials_", "KHR_texture_", "EXT_texture_", "KHR_lights_"];
    const NAMES: [&str; 2] = ["KHR_mesh_quantization", "KHR_animation_pointer"];
    PREFIXES.iter().any(|prefix| name.starts_with(prefix)) || NAMES.contains(&name)
}

/// Turns `24.0` and `2.4e1` into `24`. JSON does not tell them apart, and glTF allows each where an integer belongs.
fn make_whole_numbers_integers(value: &mut Value) {
    match value {
        Value::Array(elements) => {
            for element in elements {
                make_whole_numbers_integers(element);
            }
        }
        Value::Object(members) => {
            for member in members.values_mut() {
                make_whole_numbers_integers(member);
            }
        }
        Value::Number(number) => {
            // No integer in glTF is negative. Comparing the bits leaves -0 as it is.
            if let Some(float) = number.as_f64().filter(|_| number.is_f64())
                && (float as u32 as f64).to_bits() == float.to_bits()
            {
                *number = (float as u32).into();
            }
        }
        Value::Null | Value::Bool(_) | Value::String(_) => {}
    }
}

/// Gives an empty list of nodes to each scene that has none.
fn add_missing_node_lists(root: &mut Value) {
    for scene in array_mut(root, "scenes").into_iter().flatten() {
        if let Some(scene) = scene.as_object_mut() {
            scene.entry("nodes").or_insert_with(|| Value::Array(Vec::new()));
        }
    }
}

/// Removes the animation channels that target no node, and returns their samplers for each animation.
fn drop_channels_without_node(root: &mut Value) -> Vec<Vec<usize>> {
    let mut dropped = Vec::new();
    for animation in array_mut(root, "animations").into_iter().flatten() {
        let mut samplers = Vec::new();
        if let Some(channels) = array_mut(animation, "channels") {
            for channel in channels.extract_if(.., |channel| channel["target"]["node"].is_null()) {
                samplers.push(channel["sampler"].as_u64().map_or(usize::MAX, |index| index as usize));
            }
        }
        dropped.push(samplers);
    }
    dropped
}

fn array_mut<'a>(object: &'a mut Value, key: &str) -> Option<&'a mut Vec<Value>> {
    object.get_mut(key)?.as_array_mut()
}
