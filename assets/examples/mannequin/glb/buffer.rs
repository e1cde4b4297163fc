//! Builds a glTF file's binary buffer, with a buffer view and an accessor for each array in it.

use serde_json::{Value, json};

/// glTF's `target` for a buffer view of vertex attributes.
const ARRAY_BUFFER: u32 = 34962;
/// glTF's `target` for a buffer view of indices.
const ELEMENT_ARRAY_BUFFER: u32 = 34963;

/// A number type that an accessor can hold.
pub trait Component: Copy {
    /// glTF's `componentType` for the stored form.
    const COMPONENT_TYPE: u32;

    /// Appends the stored form.
    fn write(self, bytes: &mut Vec<u8>);
}

/// A `u8` is stored as an `UNSIGNED_BYTE`.
impl Component for u8 {
    const COMPONENT_TYPE: u32 = 5121;

    fn write(self, bytes: &mut Vec<u8>) {
        bytes.push(self);
    }
}

/// A `u16` is stored as an `UNSIGNED_SHORT`.
impl Component for u16 {
    const COMPONENT_TYPE: u32 = 5123;

    fn write(self, bytes: &mut Vec<u8>) {
        bytes.extend(self.to_le_bytes());
    }
}

/// An `f64` is rounded to a 32-bit `FLOAT`.
impl Component for f64 {
    const COMPONENT_TYPE: u32 = 5126;

    fn write(self, bytes: &mut Vec<u8>) {
        // Adding zero clears the sign of a negative zero, which `min` and `max` leave to the platform.
        bytes.extend((self as f32 + 0.0).to_le_bytes());
    }
}

/// What an array is for.
#[derive(Clone, Copy)]
pub enum Usage {
    /// A vertex attribute.
    Attribute,
    /// A vertex attribute whose integers stand for values from 0 to 1.
    NormalisedAttribute,
    /// The corners of triangles.
    Indices,
    /// Data that is not part of a mesh: animation keys and inverse bind matrices.
    Other,
}

/// Identifies an array in the buffer.
#[derive(Clone, Copy)]
pub struct AccessorId(usize);

impl AccessorId {
    /// The index by which the JSON refers to the accessor.
    pub fn index(self) -> usize {
        self.0
    }
}

#[derive(Default)]
pub struct Buffer {
    bytes: Vec<u8>,
    views: Vec<Value>,
    accessors: Vec<Value>,
}

impl Buffer {
    /// Appends an array whose elements have `N` components each.
    pub fn add<T: Component, const N: usize>(
        &mut self,
        usage: Usage,
        elements: impl IntoIterator<Item = [T; N]>,
    ) -> AccessorId {
        let byte_offset = self.bytes.len();
        let mut count = 0_usize;
        for element in elements {
            for component in element {
                component.write(&mut self.bytes);
            }
            count += 1;
        }
        let byte_length = self.bytes.len() - byte_offset;
        pad_to_four_bytes(&mut self.bytes, 0);

        // The view says where the bytes are, and the accessor says how to read them.
        let mut view = json!({ "buffer": 0, "byteOffset": byte_offset, "byteLength": byte_length });
        let mut accessor = json!({
            "bufferView": self.views.len(),
            "componentType": T::COMPONENT_TYPE,
            "count": count,
            "type": accessor_type(N),
        });
        match usage {
            Usage::Attribute => view["target"] = json!(ARRAY_BUFFER),
            Usage::NormalisedAttribute => {
                view["target"] = json!(ARRAY_BUFFER);
                accessor["normalized"] = json!(true);
            }
            Usage::Indices => view["target"] = json!(ELEMENT_ARRAY_BUFFER),
            Usage::Other => {}
        }

        self.views.push(view);
        self.accessors.push(accessor);
        AccessorId(self.accessors.len() - 1)
    }

    /// Records the range of an accessor's values, which glTF requires for positions and for key times.
    pub fn set_bounds<const N: usize>(&mut self, id: AccessorId, min: [f64; N], max: [f64; N]) {
        let as_stored = |bound: [f64; N]| json!(bound.map(|component| component as f32).as_slice());
        self.accessors[id.0]["min"] = as_stored(min);
        self.accessors[id.0]["max"] = as_stored(max);
    }

    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    pub fn views(&self) -> &[Value] {
        &self.views
    }

    pub fn accessors(&self) -> &[Value] {
        &self.accessors
    }
}

/// glTF's `type` for elements of so many components.
fn accessor_type(components: usize) -> &'static str {
    match components {
        1 => "SCALAR",
        3 => "VEC3",
        4 => "VEC4",
        16 => "MAT4",
        _ => unreachable!("no accessor has {components} components"),
    }
}

/// Pads to the four-byte alignment that glTF requires of chunks and of vertex data.
pub fn pad_to_four_bytes(bytes: &mut Vec<u8>, filler: u8) {
    bytes.resize(bytes.len().next_multiple_of(4), filler);
}
