//! Writing a GLB's bytes, with every buffer view that is in use packed into one buffer.

use serde_json::{Value, json};

use super::{Glb, View, whole_number};
use crate::context::{MAX_BYTES, TOO_LARGE};

/// Chunks, and the views in a buffer, start at multiples of this.
const ALIGNMENT: usize = 4;
const GLB_VERSION: u32 = 2;

/// The one buffer, while it is filled.
struct Packer<'a> {
    views: &'a [View],
    /// The index that each view has in the result, once something has referred to it.
    new_indices: Vec<Option<usize>>,
    packed_views: Vec<Value>,
    buffer: Vec<u8>,
}

impl Glb {
    pub fn into_bytes(self) -> Result<Vec<u8>, String> {
        // glTF allows no list to be empty.
        let Self { mut json, views } = self;
        json.retain(|_, member| member.as_array().is_none_or(|list| !list.is_empty()));
        let mut root = Value::Object(json);

        let mut packer = Packer {
            views: &views,
            new_indices: vec![None; views.len()],
            packed_views: Vec::new(),
            buffer: Vec::new(),
        };
        packer.pack_views_in(&mut root)?;
        if !packer.packed_views.is_empty() {
            root["buffers"] = json!([{"byteLength": packer.buffer.len()}]);
            root["bufferViews"] = Value::Array(packer.packed_views);
        }

        // The header is the magic number, the version and the length of the file, which is known only at the end.
        let mut bytes = [*b"glTF", GLB_VERSION.to_le_bytes(), [0; 4]].concat();
        add_chunk(&mut bytes, b"JSON", root.to_string().as_bytes(), b' ');
        if !packer.buffer.is_empty() {
            add_chunk(&mut bytes, b"BIN\0", &packer.buffer, 0);
        }
        if bytes.len() > MAX_BYTES {
            return Err(TOO_LARGE.to_owned());
        }
        let length = bytes.len() as u32;
        bytes[8..12].copy_from_slice(&length.to_le_bytes());
        Ok(bytes)
    }
}

impl Packer<'_> {
    /// Packs each view that some JSON refers to, and renumbers the reference. The JSON parser has limited the depth.
    fn pack_views_in(&mut self, value: &mut Value) -> Result<(), String> {
        if let Some(items) = value.as_array_mut() {
            for item in items {
                self.pack_views_in(item)?;
            }
        } else if let Some(object) = value.as_object_mut() {
            // `extras` belongs to the application that wrote the file, and may use any key.
            for (key, member) in object.iter_mut().filter(|(key, _)| *key != "extras") {
                if key == "bufferView" {
                    *member = json!(self.pack(member)?);
                } else {
                    self.pack_views_in(member)?;
                }
            }
        }
        Ok(())
    }

    /// Returns the view's new index.
    fn pack(&mut self, reference: &Value) -> Result<usize, String> {
        let count = self.views.len();
        let Some(index) = whole_number(reference).filter(|index| *index < count) else {
            return Err(format!(
                "the file is damaged: it refers to buffer view {reference}, and has {count}"
            ));
        };
        if let Some(new_index) = self.new_indices[index] {
            return Ok(new_index);
        }

        let view = &self.views[index];
        let mut entry = json!({"buffer": 0, "byteOffset": self.buffer.len(), "byteLength": view.bytes.len()});
        if let Some(stride) = view.stride {
            entry["byteStride"] = json!(stride);
        }
        self.buffer.extend(&view.bytes);
        self.buffer.resize(self.buffer.len().next_multiple_of(ALIGNMENT), 0);

        let new_index = self.packed_views.len();
        self.packed_views.push(entry);
        self.new_indices[index] = Some(new_index);
        Ok(new_index)
    }
}

fn add_chunk(bytes: &mut Vec<u8>, chunk_type: &[u8; 4], data: &[u8], padding: u8) {
    let length = data.len().next_multiple_of(ALIGNMENT);
    bytes.extend((length as u32).to_le_bytes());
    bytes.extend(chunk_type);
    bytes.extend(data);
    bytes.resize(bytes.len() + length - data.len(), padding);
}
