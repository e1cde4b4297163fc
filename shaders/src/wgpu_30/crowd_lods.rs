//! The levels of detail (LODs) of a crowd's model, and the bounds by which its figures are culled.
//!
//! LOD 0 is the model itself. Each later one strays √2 times as far from it as the one before.

use feelwright_runtime::model::Model;
use glam::{Affine3A, Vec3, Vec3A};
use rayon::prelude::*;
use wgpu::BufferUsages;

use super::buffer::create_static_buffer;
use super::models::GpuModel;
use super::morphs::rest_vertices;
use super::simplify::{POSE_COUNT, Palette, Simplifier, longest_side};

/// The number of LODs after the model itself.
const SIMPLIFIED_LODS: usize = 13;
/// The error of the finest of those, as a share of the model's length. That of the coarsest is 1/32.
const FINEST_ERROR: f32 = 1.0 / 2048.0;
/// A mesh gets new indices for a LOD only if that leaves at most this share of its triangles, which bounds the memory.
const MAX_KEPT_SHARE: f32 = 0.85;

/// The triangles of one mesh at one LOD.
#[derive(Clone)]
pub enum Triangles {
    /// The mesh's own.
    All,
    /// Those of an index buffer, which is filled to its end.
    Simplified(wgpu::Buffer),
    /// The mesh is too small to show.
    None,
}

/// A model's LODs.
pub struct ModelLods {
    /// The poses in which the errors were measured.
    poses: [Palette; POSE_COUNT],
    /// The error of each LOD after the model itself, in model space.
    errors: [f32; SIMPLIFIED_LODS],
    /// By submesh, and then by LOD.
    triangles: Vec<Vec<Triangles>>,
}

impl ModelLods {
    pub fn new(device: &wgpu::Device, gpu_model: &GpuModel, model: &Model, poses: [Palette; POSE_COUNT]) -> Self {
        let rest = rest_palette(model);
        let morph_targets = model.rig().skeleton().morph_targets();
        let meshes: Vec<_> = gpu_model.meshes().map(|(mesh, _)| mesh).collect();
        let simplifiers: Vec<_> = meshes
            .par_iter()
            .map(|mesh| Simplifier::new(mesh, morph_targets, &rest, &poses))
            .collect();

        let length = longest_side(simplifiers.iter().flat_map(Simplifier::positions));
        let errors = std::array::from_fn(|lod| length * FINEST_ERROR * (lod as f32 * 0.5).exp2());

        // A blended mesh is also drawn in full, back to front, and the two draws must agree. A mesh that cannot be
        // simplified is drawn in full too.
        let levels_of_meshes: Vec<_> = (meshes.par_iter().zip(&simplifiers))
            .map(|(mesh, simplifier)| {
                if mesh.surface.blended {
                    return Vec::new();
                }
                simplifier.levels(&errors).unwrap_or_default()
            })
            .collect();

        let triangles = (gpu_model.meshes().zip(&levels_of_meshes))
            .map(|((mesh, first_vertex), levels)| upload_levels(device, mesh.indices.len(), first_vertex, levels))
            .collect();
        Self {
            poses,
            errors,
            triangles,
        }
    }

    /// Returns whether the LODs were made for these very poses.
    pub fn suits(&self, poses: &[Palette; POSE_COUNT]) -> bool {
        self.poses == *poses
    }

    /// Returns the coarsest LOD whose error is within a distance in model space.
    pub fn coarsest_within(&self, allowed_error: f32) -> usize {
        self.errors.partition_point(|&error| error <= allowed_error)
    }

    pub fn triangles(&self, submesh: usize, lod: usize) -> &Triangles {
        let levels = &self.triangles[submesh];
        &levels[lod.min(levels.len() - 1)]
    }
}

/// Returns the triangles of a mesh at LOD 0, and then at each of some simplified levels.
fn upload_levels(device: &wgpu::Device, index_count: usize, first_vertex: u32, levels: &[Vec<u32>]) -> Vec<Triangles> {
    let mut current = Triangles::All;
    let mut current_count = index_count;
    let mut triangles = vec![Triangles::All];
    for level in levels {
        if level.is_empty() {
            current = Triangles::None;
        } else if level.len() as f32 <= current_count as f32 * MAX_KEPT_SHARE {
            let indices: Vec<_> = level.iter().map(|index| index + first_vertex).collect();
            current = Triangles::Simplified(create_static_buffer(device, "LOD", BufferUsages::INDEX, &indices));
            current_count = level.len();
        }
        triangles.push(current.clone());
    }
    triangles
}

fn rest_palette(model: &Model) -> Palette {
    let joints = model.rig().skeleton().rest_matrices();
    let matrices = model.skin().palette(&joints);
    matrices.map(|matrix| Affine3A::from_cols_array_2d(&matrix)).collect()
}

/// Returns the most that a matrix stretches any of the three axes.
pub fn largest_scale(matrix: &Affine3A) -> f32 {
    let axes = [matrix.x_axis, matrix.y_axis, matrix.z_axis];
    Vec3::from(axes.map(Vec3A::length)).max_element()
}

/// What holds for a model in every pose of a crowd's clips.
#[derive(Clone, Copy, Default)]
pub struct PoseBounds {
    /// The centre of a sphere around the model, in model space.
    pub centre: Vec3,
    pub radius: f32,
    /// The most that any part grows from its size at rest, and so the most that a LOD's error does.
    pub growth: f32,
    /// Whether any part is ever mirrored, which reverses the winding of its triangles.
    pub is_mirrored: bool,
}

impl PoseBounds {
    /// `samples` holds the palette of one pose after another.
    pub fn new(model: &Model, samples: &[Affine3A]) -> Self {
        // Find the box around the vertices that each joint moves, in bind space.
        let rest = rest_palette(model);
        let mut joint_boxes = vec![None; rest.len()];
        for mesh in model.meshes() {
            let morphed_vertices = rest_vertices(mesh, model.rig().skeleton().morph_targets());
            for (vertex, morphed) in mesh.vertices.iter().zip(morphed_vertices) {
                let point = Vec3A::from(morphed.position);
                for (joint, weight) in vertex.joints.into_iter().zip(vertex.weights) {
                    if weight > 0.0 {
                        let [min, max] = joint_boxes[usize::from(joint)].get_or_insert([point; 2]);
                        *min = min.min(point);
                        *max = max.max(point);
                    }
                }
            }
        }

        // A skinned vertex is a weighted mean of points in those boxes, so it lies in the box around them all.
        let mut min = Vec3A::INFINITY;
        let mut max = Vec3A::NEG_INFINITY;
        let mut growth = 1.0_f32;
        let mut is_mirrored = false;
        for (matrix, joint) in samples.iter().zip((0..rest.len()).cycle()) {
            if let Some([low, high]) = joint_boxes[joint] {
                let centre = matrix.transform_point3a(low.midpoint(high));
                let half_size = matrix.matrix3.abs() * (high - low) * 0.5;
                min = min.min(centre - half_size);
                max = max.max(centre + half_size);
                growth = growth.max(largest_scale(matrix) / largest_scale(&rest[joint]));
                is_mirrored |= matrix.matrix3.determinant() < 0.0;
            }
        }
        Self {
            centre: min.midpoint(max).into(),
            radius: min.distance(max) * 0.5,
            growth,
            is_mirrored,
        }
    }
}
