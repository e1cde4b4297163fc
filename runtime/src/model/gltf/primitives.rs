//! Converts one glTF primitive to a triangle mesh, which is not yet named or bound to any joint.

use feelwright_math::Vec3;
use gltf::json::mesh::{Mode, Primitive, Semantic};
use gltf::json::validation::Checked;
use gltf::json::{Accessor, Index};

use super::accessor::{self, Component};
use super::all_finite;
use super::importer::{Importer, WORD_BYTES};
use super::materials::Material;
use crate::model::shading::MapKind;
use crate::model::{Mesh, Vertex};

/// Returns `None` for a primitive that has no triangles.
pub fn convert(importer: &mut Importer, primitive: &Primitive, material: &Material) -> Result<Option<Mesh>, String> {
    // The positions decide how many vertices there are.
    let Some(position_accessor) = find_attribute(primitive, Semantic::Positions) else {
        importer.warn("a primitive with no positions is skipped".to_owned());
        return Ok(None);
    };
    let positions = accessor::read::<f32, 3>(importer, position_accessor)?;
    if !all_finite(positions.as_flattened()) {
        return Err("a vertex has a position that is not finite".to_owned());
    }
    let vertex_count = positions.len();
    importer.reserve_words(vertex_count * size_of::<Vertex>() / WORD_BYTES)?;

    let indices = read_triangle_list(importer, primitive, vertex_count)?;
    if indices.is_empty() {
        return Ok(None);
    }

    // Every other attribute is optional.
    let normals = read_attribute(importer, primitive, Semantic::Normals, vertex_count)?;
    let flat_shaded = normals.is_none();
    let normals = normals.unwrap_or_else(|| smooth_normals(&positions, &indices));
    let uvs = read_uvs(importer, primitive, material, MapKind::BaseColor, vertex_count)?;
    let colors = read_colors(importer, primitive, vertex_count)?;

    let vertex_at = |index: usize| Vertex {
        position: positions[index],
        normal: Vec3::from(normals[index]).normalized().unwrap_or(Vec3::Y).into(),
        uv: uvs[index],
        color: colors.as_ref().map_or([1.0; 4], |colors| colors[index]),
        ..Vertex::default()
    };
    let mut mesh = Mesh {
        name: String::new(),
        vertices: (0..vertex_count).map(vertex_at).collect(),
        indices,
        surface: material.surface,
        skinned: false,
        flat_shaded,
        map_uvs: Default::default(),
        tangents: Vec::new(),
        morphs: Vec::new(),
    };

    // The mesh is of use without its finer maps, so damage to their attributes is only a warning.
    if let Err(cause) = read_map_attributes(importer, primitive, material, &mut mesh) {
        importer.warn(format!("{cause}; a mesh may show its maps wrongly"));
    }
    Ok(Some(mesh))
}

/// Reads the texture coordinates of every map but the base colour's, and the tangents of a normal map.
fn read_map_attributes(
    importer: &mut Importer,
    primitive: &Primitive,
    material: &Material,
    mesh: &mut Mesh,
) -> Result<(), String> {
    let vertex_count = mesh.vertices.len();
    let has_map = |kind: MapKind| material.surface.shading.maps[kind as usize].is_some();
    for kind in MapKind::ALL {
        if kind != MapKind::BaseColor && has_map(kind) {
            mesh.map_uvs[kind as usize] = read_uvs(importer, primitive, material, kind, vertex_count)?;
        }
    }

    // glTF ignores the tangents of a mesh that has no normals.
    if has_map(MapKind::Normal) && !mesh.flat_shaded {
        mesh.tangents = read_attribute(importer, primitive, Semantic::Tangents, vertex_count)?.unwrap_or_default();
    }
    Ok(())
}

/// Reads the texture coordinates of one kind of map, and transforms them as the material asks.
fn read_uvs(
    importer: &mut Importer,
    primitive: &Primitive,
    material: &Material,
    kind: MapKind,
    vertex_count: usize,
) -> Result<Vec<[f32; 2]>, String> {
    let mapping = &material.uv_mappings[kind as usize];
    let set = mapping.set;
    let uvs = read_attribute(importer, primitive, Semantic::TexCoords(set), vertex_count)?;
    if uvs.is_none() && material.surface.shading.maps[kind as usize].is_some() {
        importer.warn(format!(
            "a textured mesh has no TEXCOORD_{set}, so it shows only one texel"
        ));
    }

    let uvs = uvs.unwrap_or_else(|| vec![[0.0; 2]; vertex_count]);
    Ok(uvs.into_iter().map(|uv| mapping.apply(uv)).collect())
}

pub fn find_attribute(primitive: &Primitive, semantic: Semantic) -> Option<Index<Accessor>> {
    primitive.attributes.get(&Checked::Valid(semantic)).copied()
}

/// Reads an attribute, if the primitive has it, and checks that it has a value for every vertex.
pub fn read_attribute<T: Component, const N: usize>(
    importer: &mut Importer,
    primitive: &Primitive,
    semantic: Semantic,
    vertex_count: usize,
) -> Result<Option<Vec<[T; N]>>, String> {
    let Some(index) = find_attribute(primitive, semantic) else {
        return Ok(None);
    };
    let values = accessor::read(importer, index)?;
    if values.len() < vertex_count {
        return Err("an attribute has fewer values than vertices".to_owned());
    }
    Ok(Some(values))
}

/// Reads the vertex colours as RGBA, if there are any.
fn read_colors(
    importer: &mut Importer,
    primitive: &Primitive,
    vertex_count: usize,
) -> Result<Option<Vec<[f32; 4]>>, String> {
    let mut colors = read_attribute::<f32, 4>(importer, primitive, Semantic::Colors(0), vertex_count)?;

    // RGB colours have been padded with an alpha of 0, but are meant to be opaque.
    if let Some(index) = find_attribute(primitive, Semantic::Colors(0))
        && accessor::component_count(importer, index)? == 3
    {
        for [_, _, _, alpha] in colors.iter_mut().flatten() {
            *alpha = 1.0;
        }
    }
    Ok(colors)
}

/// Reads the indices as a plain list, with three for each triangle. Strips and fans are unrolled.
fn read_triangle_list(importer: &mut Importer, primitive: &Primitive, vertex_count: usize) -> Result<Vec<u32>, String> {
    let mut indices = match primitive.indices {
        Some(index) => accessor::read::<u32, 1>(importer, index)?.into_flattened(),
        None => (0..vertex_count as u32).collect(),
    };
    if indices.iter().any(|index| *index as usize >= vertex_count) {
        return Err("a triangle refers to a vertex that is not there".to_owned());
    }

    let mut list = Vec::new();
    match primitive.mode {
        Checked::Valid(Mode::Triangles) => {
            // Drop an incomplete last triangle.
            indices.truncate(indices.len() / 3 * 3);
            list = indices;
        }
        Checked::Valid(Mode::TriangleStrip) => {
            // Every second triangle of a strip is wound the other way.
            for (triangle, &[a, b, c]) in indices.array_windows().enumerate() {
                list.extend(if triangle.is_multiple_of(2) {
                    [a, b, c]
                } else {
                    [b, a, c]
                });
            }
        }
        Checked::Valid(Mode::TriangleFan) => {
            for &[_, b, c] in indices.array_windows() {
                list.extend([indices[0], b, c]);
            }
        }
        Checked::Valid(Mode::Points | Mode::Lines | Mode::LineLoop | Mode::LineStrip) | Checked::Invalid => {
            importer.warn("points and lines are skipped".to_owned());
        }
    }
    Ok(list)
}

/// Computes area-weighted vertex normals, which the caller must normalise.
fn smooth_normals(positions: &[[f32; 3]], indices: &[u32]) -> Vec<[f32; 3]> {
    let mut normals = vec![Vec3::ZERO; positions.len()];
    for triangle in indices.as_chunks::<3>().0 {
        // The cross product's length is twice the triangle's area, which gives the weighting.
        let [a, b, c] = triangle.map(|index| Vec3::from(positions[index as usize]));
        let face_normal = (b - a).cross(c - a);
        for index in triangle {
            normals[*index as usize] += face_normal;
        }
    }
    normals.into_iter().map(Into::into).collect()
}
