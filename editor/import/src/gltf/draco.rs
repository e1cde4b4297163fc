//! Decodes the primitives that are compressed with Draco.

use draco_core::{DataType, DecodeLimits, DecoderBuffer, ErrorKind, Mesh, MeshDecoder, PointAttribute, PointIndex};
use serde_json::{Value, json};

use super::{DRACO_STAGE, checked_index, items, items_mut, take_extension};
use crate::context::{Context, LOADED_VERTEX_BYTES, TOO_LARGE};
use crate::glb::{ComponentType, Glb, Shape, View, whole_number};

pub const EXTENSION: &str = "KHR_draco_mesh_compression";

/// A vertex attribute's elements must start at multiples of this.
const ATTRIBUTE_ALIGNMENT: usize = 4;
const TRIANGLES_MODE: u32 = 4;

pub fn decode_all(context: &mut Context, glb: &mut Glb) -> Result<(), String> {
    check_declared_size(context, glb)?;

    let mut meshes = std::mem::take(glb.list_mut("meshes"));
    let mesh_count = meshes.len();
    for (index, mesh) in meshes.iter_mut().enumerate() {
        for primitive in items_mut(mesh, "primitives") {
            if let Some(extension) = take_extension(primitive, EXTENSION) {
                context.report_step(DRACO_STAGE, index, mesh_count)?;
                decode_primitive(context, glb, primitive, &extension)
                    .map_err(|cause| format!("in mesh {index}, {cause}"))?;
            }
        }
    }
    *glb.list_mut("meshes") = meshes;
    Ok(())
}

/// Refuses, before anything is decoded, a file whose own accessors say that it is too large.
fn check_declared_size(context: &Context, glb: &Glb) -> Result<(), String> {
    let primitives = glb.list("meshes").iter().flat_map(|mesh| items(&mesh["primitives"]));
    let mut vertices = 0_usize;
    for primitive in primitives.filter(|primitive| !primitive["extensions"][EXTENSION].is_null()) {
        let accessor = whole_number(&primitive["attributes"]["POSITION"]);
        let accessor = accessor.and_then(|index| glb.list("accessors").get(index));
        let count = accessor.and_then(|accessor| whole_number(&accessor["count"]));
        vertices = vertices.saturating_add(count.unwrap_or(0));
    }
    context.check_room(vertices.saturating_mul(LOADED_VERTEX_BYTES))
}

/// Gives a primitive's accessors the data that its Draco stream holds.
fn decode_primitive(
    context: &mut Context,
    glb: &mut Glb,
    primitive: &mut Value,
    extension: &Value,
) -> Result<(), String> {
    let view = checked_index(&extension["bufferView"], glb.views.len(), "buffer view")?;
    let mesh = decode_stream(context, &glb.views[view].bytes)?;
    let vertex_count = mesh.num_points();
    context.reserve(vertex_count, LOADED_VERTEX_BYTES)?;
    context.reserve(mesh.num_faces(), size_of::<[u32; 3]>())?;

    // Draco always gives a list of triangles, even for what was a strip.
    let indices: Vec<_> = mesh.faces().iter().flatten().map(|point| point.0).collect();
    let index_accessor = glb.add_indices(&indices);
    let decoded_indices = glb.list_mut("accessors").remove(index_accessor);
    match primitive.get("indices") {
        Some(index) => {
            let index = checked_index(index, glb.list("accessors").len(), "accessor")?;
            glb.list_mut("accessors")[index] = decoded_indices;
        }
        None => primitive["indices"] = json!(glb.push("accessors", decoded_indices)),
    }
    primitive["mode"] = json!(TRIANGLES_MODE);

    // The extension gives each attribute's id in the stream, and the primitive gives its accessor.
    let attribute_ids = extension["attributes"].as_object();
    for (name, id) in attribute_ids.ok_or("the Draco data lists no attributes")? {
        let attribute = whole_number(id).and_then(|id| mesh.attribute_by_unique_id(u32::try_from(id).ok()?));
        let attribute = attribute.ok_or_else(|| format!("the Draco data lacks {name}"))?;
        let index = checked_index(&primitive["attributes"][name], glb.list("accessors").len(), "accessor")?;
        let (component_type, data) = unpack_attribute(context, attribute, vertex_count, &glb.list("accessors")[index])
            .map_err(|cause| format!("{name} cannot be decoded: {cause}"))?;

        let view = glb.views.len();
        glb.views.push(data);
        let accessor = &mut glb.list_mut("accessors")[index];
        accessor["bufferView"] = json!(view);
        accessor["byteOffset"] = json!(0);
        accessor["count"] = json!(vertex_count);
        accessor["componentType"] = json!(component_type as u32);
    }
    Ok(())
}

fn decode_stream(context: &Context, bytes: &[u8]) -> Result<Mesh, String> {
    // A stream of a few bytes can hold millions of points, whatever its accessors say. A closed surface has twice as
    // many triangles as vertices.
    let max_points = (context.bytes_left() / LOADED_VERTEX_BYTES) as u64;
    let limits = DecodeLimits::default()
        .with_max_points(max_points)
        .with_max_faces(2 * max_points)
        .with_max_decoded_bytes(context.bytes_left() as u64);

    let mut mesh = Mesh::new();
    match MeshDecoder::new().decode(&mut DecoderBuffer::new(bytes).with_limits(limits), &mut mesh) {
        Ok(()) => Ok(mesh),
        Err(error) if error.kind() == ErrorKind::LimitExceeded => Err(TOO_LARGE.to_owned()),
        Err(error) => Err(format!("the Draco data is damaged: {error}")),
    }
}

/// Lays an attribute out with one element for each vertex. Draco stores equal values only once.
fn unpack_attribute(
    context: &mut Context,
    attribute: &PointAttribute,
    vertex_count: usize,
    accessor: &Value,
) -> Result<(ComponentType, View), String> {
    let component_type = match attribute.data_type() {
        DataType::Int8 => ComponentType::I8,
        DataType::Uint8 => ComponentType::U8,
        DataType::Int16 => ComponentType::I16,
        DataType::Uint16 => ComponentType::U16,
        DataType::Uint32 => ComponentType::U32,
        DataType::Float32 => ComponentType::F32,
        other => return Err(format!("glTF has no numbers of its type, {other:?}")),
    };
    let components = usize::from(attribute.num_components());
    if Shape::of_attribute(accessor).is_none_or(|shape| shape.components() != components) {
        return Err(format!("its {components} components do not fit its accessor"));
    }

    let element_size = components * component_type.size();
    let stride = element_size.next_multiple_of(ATTRIBUTE_ALIGNMENT);
    context.reserve(vertex_count, stride)?;

    let stored = attribute.buffer().data();
    let mut bytes = vec![0; vertex_count * stride];
    for (point, element) in (0..).zip(bytes.chunks_mut(stride)) {
        let start = attribute.mapped_index(PointIndex(point)).0 as usize * element_size;
        let value = stored.get(start..start + element_size);
        element[..element_size].copy_from_slice(value.ok_or("a vertex has no value")?);
    }

    let stride = Some(stride);
    Ok((component_type, View { bytes, stride }))
}
