//! Parses a .glb, .gltf or .vrm file into its JSON and its binary chunk.

use feelwright_runtime::model::{Chunks, split_glb};
use serde_json::Value;

use crate::glb::Object;

/// The lists that a conversion reads or changes.
const LISTS: [&str; 8] = [
    "accessors",
    "buffers",
    "bufferViews",
    "images",
    "meshes",
    "nodes",
    "scenes",
    "textures",
];

/// A parsed file, in which `asset` is an object, and each of [`LISTS`] that it has is an array of objects.
pub struct Container<'a> {
    pub json: Object,
    pub binary: Option<&'a [u8]>,
}

impl<'a> Container<'a> {
    pub fn parse(bytes: &'a [u8]) -> Result<Self, String> {
        let chunks = if bytes.starts_with(b"glTF") {
            split_glb(bytes)?
        } else {
            Chunks {
                json: bytes,
                binary: None,
            }
        };

        // The JSON parser would refuse a byte order mark, and the zeros that some exporters pad with.
        let text = chunks.json.strip_prefix("\u{feff}".as_bytes()).unwrap_or(chunks.json);
        let end = text.iter().rposition(|byte| *byte != 0).map_or(0, |last| last + 1);
        let json: Object =
            serde_json::from_slice(&text[..end]).map_err(|error| format!("its JSON is damaged: {error}"))?;

        match json.get("asset").and_then(|asset| asset["version"].as_str()) {
            Some(version) if version.starts_with('2') => {}
            Some(version) => return Err(format!("it is glTF version {version}; export it as glTF 2.0")),
            None => return Err("this JSON is not a glTF model: it has no `asset.version`".to_owned()),
        }

        let is_list = |list: &Value| list.as_array().is_some_and(|items| items.iter().all(Value::is_object));
        if let Some(key) = LISTS
            .iter()
            .find(|key| json.get(**key).is_some_and(|list| !is_list(list)))
        {
            return Err(format!("it is not valid glTF: `{key}` is not a list of objects"));
        }

        Ok(Self {
            json,
            binary: chunks.binary,
        })
    }
}
