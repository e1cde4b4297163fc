//! Widens quantised vertex attributes to the floats that plain glTF demands.
//!
//! The numbers keep their values. The scale that restores a mesh's size stays where the file has it: in a node, in the
//! bind matrices or in a texture transform.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use super::{byte_offset, checked_index, items, required_number};
use crate::context::Context;
use crate::glb::{ComponentType, Glb, Shape};

pub const EXTENSION: &str = "KHR_mesh_quantization";

/// The attributes that the extension lets be integers. `TEXCOORD_` is followed by a number.
const ATTRIBUTES: [&str; 4] = ["POSITION", "NORMAL", "TANGENT", "TEXCOORD_"];

/// How the elements of an accessor are stored.
#[derive(Clone, Copy)]
struct ElementFormat {
    component_type: ComponentType,
    shape: Shape,
    /// Whether integers stand for fractions: 0 to 1 if they are unsigned, and -1 to 1 if they are signed.
    normalized: bool,
}

impl ElementFormat {
    /// The value that a stored number stands for.
    fn value_of(self, stored: f32) -> f32 {
        let max = match self.component_type {
            ComponentType::I8 => f32::from(i8::MAX),
            ComponentType::U8 => f32::from(u8::MAX),
            ComponentType::I16 => f32::from(i16::MAX),
            ComponentType::U16 => f32::from(u16::MAX),
            ComponentType::U32 | ComponentType::F32 => return stored,
        };

        // A signed type has one more negative value than positive ones, which would fall just below -1.
        if self.normalized {
            (stored / max).max(-1.0)
        } else {
            stored
        }
    }

    /// Decodes one little-endian component.
    fn decode(self, bytes: &[u8]) -> f32 {
        let word: [u8; 4] = std::array::from_fn(|index| bytes.get(index).copied().unwrap_or(0));
        self.value_of(match self.component_type {
            ComponentType::I8 => word[0].cast_signed().into(),
            ComponentType::I16 => i16::from_le_bytes([word[0], word[1]]).into(),
            ComponentType::U8 | ComponentType::U16 | ComponentType::U32 => u32::from_le_bytes(word) as f32,
            ComponentType::F32 => f32::from_le_bytes(word),
        })
    }
}

pub fn widen_all(context: &mut Context, glb: &mut Glb) -> Result<(), String> {
    for index in attribute_accessors(glb)? {
        let mut accessor = glb.list("accessors")[index].clone();
        let (Some(component_type), Some(shape)) = (ComponentType::of(&accessor), Shape::of_attribute(&accessor)) else {
            return Err(format!("the file is damaged: accessor {index} has an unknown type"));
        };
        if component_type == ComponentType::F32 {
            continue;
        }

        let format = ElementFormat {
            component_type,
            shape,
            normalized: accessor["normalized"] == true,
        };
        widen_accessor(context, glb, &mut accessor, format)?;
        glb.list_mut("accessors")[index] = accessor;
    }
    Ok(())
}

/// The accessors of every attribute that may be quantised, in primitives and in their morph targets.
fn attribute_accessors(glb: &Glb) -> Result<BTreeSet<usize>, String> {
    let mut accessors = BTreeSet::new();
    for primitive in glb.list("meshes").iter().flat_map(|mesh| items(&mesh["primitives"])) {
        let sets = std::iter::once(&primitive["attributes"]).chain(items(&primitive["targets"]));
        for (name, index) in sets.filter_map(Value::as_object).flatten() {
            if ATTRIBUTES.iter().any(|prefix| name.starts_with(prefix)) {
                accessors.insert(checked_index(index, glb.list("accessors").len(), "accessor")?);
            }
        }
    }
    Ok(accessors)
}

fn widen_accessor(
    context: &mut Context,
    glb: &mut Glb,
    accessor: &mut Value,
    format: ElementFormat,
) -> Result<(), String> {
    // An accessor has its elements in a view, or a sparse list of some of them, or both.
    if accessor.get("bufferView").is_some() {
        let count = required_number(accessor, "count")?;
        widen_run(context, glb, accessor, count, format)?;
    }
    if accessor["sparse"]["values"].is_object() {
        let count = required_number(&accessor["sparse"], "count")?;
        widen_run(context, glb, &mut accessor["sparse"]["values"], count, format)?;
    }

    // The bounds are stored as the integers are.
    for key in ["min", "max"] {
        if let Some(Value::Array(bounds)) = accessor.get(key) {
            let stored = bounds.iter().filter_map(Value::as_f64);
            accessor[key] = stored.map(|bound| format.value_of(bound as f32)).collect();
        }
    }
    accessor["componentType"] = json!(ComponentType::F32 as u32);
    accessor["normalized"] = json!(false);
    Ok(())
}

/// Points an object's `bufferView` and `byteOffset` at a copy of its elements as floats.
fn widen_run(
    context: &mut Context,
    glb: &mut Glb,
    run: &mut Value,
    count: usize,
    format: ElementFormat,
) -> Result<(), String> {
    let view = &glb.views[checked_index(&run["bufferView"], glb.views.len(), "buffer view")?];
    let component_size = format.component_type.size();
    let element_size = format.shape.components() * component_size;
    let stride = view.stride.unwrap_or(0).max(element_size);
    context.reserve(count, format.shape.components() * size_of::<f32>())?;

    let overrun = || "the file is damaged: an accessor runs past the end of its data".to_owned();
    let mut elements = view.bytes.get(byte_offset(run)?..).ok_or_else(overrun)?.chunks(stride);
    let mut floats = Vec::new();
    for _ in 0..count {
        let element = elements.next().and_then(|element| element.get(..element_size));
        for component in element.ok_or_else(overrun)?.chunks(component_size) {
            floats.extend(format.decode(component).to_le_bytes());
        }
    }

    run["bufferView"] = json!(glb.add_view(floats));
    run["byteOffset"] = json!(0);
    Ok(())
}
