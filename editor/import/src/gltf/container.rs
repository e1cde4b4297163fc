//! Parses a .glb, .gltf or .vrm file into its JSON and its binary chunk.

use serde_json::Value;

use crate::glb::Object;

/// A GLB starts with three 32-bit words: the magic number, the version and the length of the file.
const HEADER_BYTES: usize = 12;
/// A chunk starts with two 32-bit words: the length of its data, and its type.
const CHUNK_HEADER_BYTES: usize = 8;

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

pub struct Chunks<'a> {
    pub json: &'a [u8],
    binary: Option<&'a [u8]>,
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
    let mut start = HEADER_BYTES;
    while start < declared_size {
        let data_size = read_word(start).ok_or_else(truncated)?;
        let end = data_size.saturating_add(start + CHUNK_HEADER_BYTES);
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
