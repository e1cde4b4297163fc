//! Reads the data of a glTF file's buffer views, from its binary chunk, its data URIs and the files beside it.

use std::borrow::Cow;
use std::sync::Arc;

use base64::prelude::*;
use feelwright_params::sibling;
use serde_json::Value;

use super::{VIEWS_STAGE, byte_offset, checked_index, items, meshopt, required_number};
use crate::context::{Context, MAX_BYTES, TOO_LARGE};
use crate::glb::{Object, View, whole_number};

/// Takes the buffers and their views out of a file's JSON, and returns the data of each view, decompressed.
pub fn take_views(context: &mut Context, json: &mut Object, binary: Option<&[u8]>) -> Result<Vec<View>, String> {
    let buffer_list = json.remove("buffers").unwrap_or_default();
    let view_list = json.remove("bufferViews").unwrap_or_default();
    let entries = items(&view_list);

    // Every view says how large it is once decompressed, so a file that is too large is refused before any work.
    for entry in entries {
        context.reserve(required_number(entry, "byteLength")?, 1)?;
    }

    let mut buffers = Buffers {
        entries: items(&buffer_list),
        binary,
        loaded: vec![None; items(&buffer_list).len()],
        bytes_loaded: 0,
    };
    let mut views = Vec::new();
    for (index, entry) in entries.iter().enumerate() {
        context.report_step(VIEWS_STAGE, index, entries.len())?;
        let bytes = match meshopt::extension_of(entry) {
            Some(extension) => {
                let compressed = buffers.range(context, extension)?;
                meshopt::decode(extension, compressed, required_number(entry, "byteLength")?)
                    .map_err(|cause| format!("the meshopt data of buffer view {index} is damaged: {cause}"))?
            }
            None => buffers.range(context, entry)?.to_vec(),
        };
        let stride = whole_number(&entry["byteStride"]);
        views.push(View { bytes, stride });
    }
    Ok(views)
}

/// A file's buffers. Each is read when it is first needed, since meshopt's fallback buffer is usually absent.
struct Buffers<'a> {
    entries: &'a [Value],
    binary: Option<&'a [u8]>,
    loaded: Vec<Option<Arc<[u8]>>>,
    bytes_loaded: usize,
}

impl Buffers<'_> {
    /// The bytes that an object names with its `buffer`, `byteOffset` and `byteLength`.
    fn range(&mut self, context: &mut Context, object: &Value) -> Result<&[u8], String> {
        let index = checked_index(&object["buffer"], self.entries.len(), "buffer")?;
        let offset = byte_offset(object)?;
        let length = required_number(object, "byteLength")?;

        let buffer = self.get(context, index)?;
        let bytes = buffer.get(offset..).and_then(|rest| rest.get(..length));
        bytes.ok_or_else(|| format!("its data is cut short: a buffer view runs past the end of buffer {index}"))
    }

    fn get(&mut self, context: &mut Context, index: usize) -> Result<&[u8], String> {
        let Some(uri) = self.entries[index]["uri"].as_str() else {
            let missing = || "it has a buffer with no data; export it again".to_owned();
            return self.binary.ok_or_else(missing);
        };

        let bytes = match self.loaded[index].take() {
            Some(bytes) => bytes,
            None => {
                // Buffers are dropped once their views are copied, so they have a limit of their own.
                let bytes = read_uri(context, uri).map_err(|cause| format!("its buffer {cause}"))?;
                self.bytes_loaded += bytes.len();
                if self.bytes_loaded > MAX_BYTES {
                    return Err(TOO_LARGE.to_owned());
                }
                bytes
            }
        };
        Ok(self.loaded[index].insert(bytes))
    }
}

/// Reads a data URI, or a file by its path from the model. The error continues a sentence such as "its buffer".
pub fn read_uri(context: &mut Context, uri: &str) -> Result<Arc<[u8]>, String> {
    if let Some((scheme, data)) = uri.split_once(':')
        && scheme.eq_ignore_ascii_case("data")
    {
        return decode_data_uri(data);
    }

    // A colon marks a URL or a Windows drive.
    let reference = percent_encoding::percent_decode_str(uri).decode_utf8_lossy();
    if reference.starts_with(['/', '\\']) || reference.contains(':') {
        return Err(format!("`{reference}` is not a relative path"));
    }

    let file = sibling(context.file(), &reference);
    context.read(&file).map_err(|error| {
        context.note_missing(&file);
        format!("`{reference}` cannot be read: {error}")
    })
}

/// Decodes what follows `data:` in a URI (RFC 2397): percent-encoded bytes, or base64 with or without its padding.
fn decode_data_uri(data: &str) -> Result<Arc<[u8]>, String> {
    let (media_type, content) = data
        .split_once(',')
        .ok_or("is embedded, but damaged: no comma starts its data")?;
    let content: Cow<[u8]> = percent_encoding::percent_decode_str(content).into();
    if !media_type.to_ascii_lowercase().ends_with(";base64") {
        return Ok(content.into());
    }

    let padding = content.iter().rev().take_while(|digit| **digit == b'=').count();
    match BASE64_STANDARD_NO_PAD.decode(&content[..content.len() - padding]) {
        Ok(bytes) => Ok(bytes.into()),
        Err(error) => Err(format!("is embedded, but damaged: {error}")),
    }
}
