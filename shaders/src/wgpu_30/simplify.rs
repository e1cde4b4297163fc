//! Generates the levels of detail (LODs) of a skinned mesh, by edge collapses under quadric error metrics.
//!
//! A LOD is only a list of indices, so every LOD shares the mesh's vertices. Besides the shape at rest, the error counts
//! shading, and where the vertices lie in some poses. So a limb keeps the loops of edges at which it bends.

use std::collections::HashMap;

use feelwright_runtime::animation::MorphTarget;
use feelwright_runtime::model::shading::MapKind;
use feelwright_runtime::model::{Mesh, Vertex};
use glam::{Affine3A, Vec3};
use meshoptimizer_rs::{
    Attributes, Error, Positions, SimplifyOptions, SimplifySettings, VertexFlags, Workspace, optimize_vertex_cache,
    simplify_with_attributes,
};

use super::morphs::rest_vertices;

/// The number of poses in which the error is measured, besides the rest pose.
pub const POSE_COUNT: usize = 4;

// How much each attribute counts beside the shape. A higher weight keeps more triangles where that attribute bends.
// They were chosen by comparing pictures.
const NORMAL_WEIGHT: f32 = 0.5;
const COLOR_WEIGHT: f32 = 1.0;
const UV_WEIGHT: f32 = 1.0;
/// This one is for a movement as long as the mesh.
const POSE_WEIGHT: f32 = 4.0;

/// The number of attributes of a vertex: its normal, colour and texture coordinates, and its movement in each pose.
const ATTRIBUTE_COUNT: usize = 3 + 4 + 2 + 3 * POSE_COUNT;

/// Each LOD is simplified from the one this many before it. That is far cheaper than starting from the whole mesh, and
/// the error that it inherits is too small to matter.
const SOURCE_DISTANCE: usize = 4;

/// A matrix for each joint of a skin, from bind space to model space.
pub type Palette = Vec<Affine3A>;

/// A mesh in the form that the simplifier reads.
pub struct Simplifier {
    /// The positions in the rest pose, in model space.
    positions: Vec<[f32; 3]>,
    attributes: Vec<[f32; ATTRIBUTE_COUNT]>,
    attribute_weights: Vec<f32>,
    flags: Vec<VertexFlags>,
    indices: Vec<u32>,
}

impl Simplifier {
    pub fn new(mesh: &Mesh, morph_targets: &[MorphTarget], rest: &Palette, poses: &[Palette; POSE_COUNT]) -> Self {
        let has_maps = mesh.surface.shading.maps.iter().any(Option::is_some);
        let mut positions = Vec::new();
        let mut attributes = Vec::new();
        for (index, morphed) in rest_vertices(mesh, morph_targets).into_iter().enumerate() {
            let vertex = &mesh.vertices[index];
            let position = skinned(vertex, rest, morphed.position);
            positions.push(position.to_array());

            let mut values = [0.0; ATTRIBUTE_COUNT];
            values[..3].copy_from_slice(&vertex.normal);
            values[3..7].copy_from_slice(&vertex.color);
            values[7..9].copy_from_slice(&first_map_uv(mesh, index));
            for (movement, pose) in values[9..].as_chunks_mut().0.iter_mut().zip(poses) {
                *movement = (skinned(vertex, pose, morphed.position) - position).to_array();
            }
            attributes.push(values);
        }

        // The simplifier scales a mesh to a length of 1, so movements are scaled likewise.
        let length = longest_side(&positions).max(f32::EPSILON);
        let attribute_weights = [
            &[NORMAL_WEIGHT; 3][..],
            &[COLOR_WEIGHT; 4],
            &[if has_maps { UV_WEIGHT } else { 0.0 }; 2],
            &[POSE_WEIGHT / length; 3 * POSE_COUNT],
        ];

        Self {
            indices: weld(&mesh.indices, &positions, &attributes),
            flags: protect_uv_seams(mesh, &positions),
            positions,
            attributes,
            attribute_weights: attribute_weights.concat(),
        }
    }

    /// Returns the positions in the rest pose, in model space.
    pub fn positions(&self) -> &[[f32; 3]] {
        &self.positions
    }

    /// Returns the indices of one LOD for each of some rising errors, which are distances in model space. Fails if the
    /// mesh is not finite, or is too large.
    pub fn levels(&self, errors: &[f32]) -> Result<Vec<Vec<u32>>, Error> {
        let vertex_count = self.positions.len();
        let positions = Positions::from_packed(&self.positions);
        let values = self.attributes.as_flattened();
        let attributes = Attributes::from_interleaved(values, vertex_count, ATTRIBUTE_COUNT, ATTRIBUTE_COUNT, 0)?;
        let mut workspace = Workspace::default();

        let mut levels: Vec<Vec<u32>> = Vec::new();
        for (level, &target_error) in errors.iter().enumerate() {
            let source = level
                .checked_sub(SOURCE_DISTANCE)
                .map_or(&self.indices, |finer| &levels[finer]);

            // Hard edges may collapse, and parts that are smaller than the error may go.
            let settings = SimplifySettings {
                target_index_count: 0,
                target_error,
                options: SimplifyOptions::ERROR_ABSOLUTE | SimplifyOptions::PERMISSIVE | SimplifyOptions::PRUNE,
            };
            let weights = &self.attribute_weights;
            let flags = Some(self.flags.as_slice());
            let simplified =
                simplify_with_attributes(source, positions, attributes, weights, flags, settings, &mut workspace)?;
            levels.push(optimize_vertex_cache(
                &simplified.indices,
                vertex_count,
                &mut workspace,
            )?);
        }
        Ok(levels)
    }
}

/// Returns the longest side of the box around some points.
pub fn longest_side<'a>(points: impl IntoIterator<Item = &'a [f32; 3]>) -> f32 {
    let mut min = Vec3::INFINITY;
    let mut max = Vec3::NEG_INFINITY;
    for &point in points {
        min = min.min(point.into());
        max = max.max(point.into());
    }
    (max - min).max_element().max(0.0)
}

/// Moves a point as linear blend skinning moves a vertex.
fn skinned(vertex: &Vertex, palette: &Palette, point: Vec3) -> Vec3 {
    let influences = vertex.joints.into_iter().zip(vertex.weights);
    influences
        .filter(|&(_, weight)| weight > 0.0)
        .map(|(joint, weight)| palette[usize::from(joint)].transform_point3(point) * weight)
        .sum()
}

/// Returns a vertex's coordinates in the first map that its mesh has, or zeros if that has none.
fn first_map_uv(mesh: &Mesh, index: usize) -> [f32; 2] {
    if mesh.surface.shading.maps[MapKind::BaseColor as usize].is_some() {
        return mesh.vertices[index].uv;
    }
    let mut uvs = mesh.map_uvs.iter().filter_map(|uvs| uvs.get(index));
    uvs.next().copied().unwrap_or_default()
}

/// Points each index at the first vertex that is just like its own, since some files share no vertex between triangles.
fn weld(indices: &[u32], positions: &[[f32; 3]], attributes: &[[f32; ATTRIBUTE_COUNT]]) -> Vec<u32> {
    let mut firsts = HashMap::new();
    let mut remap = Vec::new();
    for (index, (position, values)) in positions.iter().zip(attributes).enumerate() {
        let key = (position.map(f32::to_bits), values.map(f32::to_bits));
        remap.push(*firsts.entry(key).or_insert(index as u32));
    }
    indices.iter().map(|&index| remap[index as usize]).collect()
}

/// Flags the vertices at which a texture is cut. A triangle that crossed the cut would show the wrong part of it.
fn protect_uv_seams(mesh: &Mesh, positions: &[[f32; 3]]) -> Vec<VertexFlags> {
    // For each position, the coordinates of its first vertex, and whether any other vertex there differs.
    let mut points = HashMap::new();
    for (index, position) in positions.iter().enumerate() {
        let uv = first_map_uv(mesh, index);
        let (first_uv, is_seam) = points.entry(position.map(f32::to_bits)).or_insert((uv, false));
        *is_seam |= *first_uv != uv;
    }

    let flag_at = |position: &[f32; 3]| {
        let (_, is_seam) = points[&position.map(f32::to_bits)];
        if is_seam {
            VertexFlags::PROTECT
        } else {
            VertexFlags::EMPTY
        }
    };
    positions.iter().map(flag_at).collect()
}

#[cfg(test)]
mod tests {
    use feelwright_runtime::model::Model;
    use feelwright_runtime::params::Memory;

    use super::*;

    const STRIP_QUADS: u32 = 20;

    /// Returns a flat strip from 0 to 2 along X. Its first half follows joint 0, and the rest follows joint 1.
    fn strip() -> Mesh {
        let mut files = Memory::default();
        files.insert("model.glb", feelwright_assets::MANNEQUIN);
        let mut mesh = Model::load(&files, "model.glb".as_ref()).unwrap().meshes()[0].clone();

        mesh.morphs.clear();
        mesh.vertices.clear();
        for column in 0..=STRIP_QUADS {
            for y in [0.0, 0.3] {
                let mut vertex = Vertex::default();
                vertex.position = [2.0 * column as f32 / STRIP_QUADS as f32, y, 0.0];
                vertex.joints[0] = (column > STRIP_QUADS / 2).into();
                vertex.weights[0] = 1.0;
                mesh.vertices.push(vertex);
            }
        }
        let quads = (0..STRIP_QUADS).flat_map(|quad| [0, 2, 1, 1, 2, 3].map(|corner| 2 * quad + corner));
        mesh.indices = quads.collect();
        mesh
    }

    /// Returns the X of each column of vertices that the strip keeps, if its second half bends about its middle.
    fn kept_columns(bend_radians: f32) -> Vec<f32> {
        let mesh = strip();
        let bend = Affine3A::from_translation(Vec3::X)
            * Affine3A::from_rotation_y(bend_radians)
            * Affine3A::from_translation(Vec3::NEG_X);
        let poses = std::array::from_fn(|_| vec![Affine3A::IDENTITY, bend]);

        let simplifier = Simplifier::new(&mesh, &[], &vec![Affine3A::IDENTITY; 2], &poses);
        let levels = simplifier.levels(&[0.01]).unwrap();

        let mut columns: Vec<_> = levels[0]
            .iter()
            .map(|&index| mesh.vertices[index as usize].position[0])
            .collect();
        columns.sort_by(f32::total_cmp);
        columns.dedup();
        columns
    }

    #[test]
    fn a_flat_strip_keeps_only_its_ends() {
        assert_eq!(kept_columns(0.0), [0.0, 2.0]);
    }

    #[test]
    fn a_strip_that_bends_in_a_pose_keeps_its_hinge() {
        assert_eq!(kept_columns(1.0), [0.0, 1.0, 2.0]);
    }
}
