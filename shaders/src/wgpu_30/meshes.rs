//! Static triangle meshes on the GPU, and the built-in ones that rigid bodies are drawn with.

use std::f32::consts::{FRAC_PI_2, TAU};
use std::ops::Range;

use bytemuck::{Pod, Zeroable};
use glam::Vec3;
use wgpu::{BufferUsages, VertexAttribute, VertexBufferLayout};

use super::buffer::create_static_buffer;
use crate::particles::shard_triangles;

/// The vertices of a quad that is drawn as a triangle strip with no buffer. `quad_corner` in `common.wgsl` places them.
pub const QUAD_VERTICES: Range<u32> = 0..4;

/// The number of vertices around each ring of the sphere. Chosen by trial.
const SPHERE_SEGMENTS: u32 = 32;
/// The number of bands from the sphere's equator to a pole. A quarter of the segments makes the quads there square.
const HEMISPHERE_BANDS: u32 = 8;
/// The latitude of the two rings beside the equator, in radians. It is not zero, so that each has a sign.
const EQUATOR_LATITUDE: f32 = 1e-4;

/// Describes a vertex buffer that holds one `T` for each vertex.
pub const fn per_vertex<T>(attributes: &'static [VertexAttribute]) -> Option<VertexBufferLayout<'static>> {
    Some(VertexBufferLayout {
        array_stride: size_of::<T>() as u64,
        step_mode: wgpu::VertexStepMode::Vertex,
        attributes,
    })
}

/// Describes a vertex buffer that holds one `T` for each instance.
pub const fn per_instance<T>(attributes: &'static [VertexAttribute]) -> Option<VertexBufferLayout<'static>> {
    Some(VertexBufferLayout {
        array_stride: size_of::<T>() as u64,
        step_mode: wgpu::VertexStepMode::Instance,
        attributes,
    })
}

/// An indexed triangle list that never changes.
pub struct GpuMesh {
    vertices: wgpu::Buffer,
    indices: wgpu::Buffer,
    index_count: u32,
}

impl GpuMesh {
    pub fn new<T: Pod>(device: &wgpu::Device, vertices: &[T], indices: &[u32]) -> Self {
        Self {
            vertices: create_static_buffer(device, "Vertices", BufferUsages::VERTEX, vertices),
            indices: create_static_buffer(device, "Indices", BufferUsages::INDEX, indices),
            index_count: indices.len() as u32,
        }
    }

    /// Draws instances of the whole mesh, and returns the number of draw calls.
    pub fn draw(&self, pass: &mut wgpu::RenderPass, instances: Range<u32>) -> u32 {
        self.draw_range(pass, 0..self.index_count, instances)
    }

    /// Draws instances of the mesh's vertices with all the indices of another buffer, in one draw call.
    pub fn draw_reindexed(&self, pass: &mut wgpu::RenderPass, indices: &wgpu::Buffer, instances: Range<u32>) {
        let index_count = indices.size() / size_of::<u32>() as u64;
        pass.set_vertex_buffer(0, self.vertices.slice(..));
        pass.set_index_buffer(indices.slice(..), wgpu::IndexFormat::Uint32);
        pass.draw_indexed(0..index_count as u32, 0, instances);
    }

    /// Draws instances of a part of the mesh, and returns the number of draw calls.
    pub fn draw_range(&self, pass: &mut wgpu::RenderPass, indices: Range<u32>, instances: Range<u32>) -> u32 {
        if instances.is_empty() {
            return 0;
        }
        pass.set_vertex_buffer(0, self.vertices.slice(..));
        pass.set_index_buffer(self.indices.slice(..), wgpu::IndexFormat::Uint32);
        pass.draw_indexed(indices, 0, instances);
        1
    }
}

/// A vertex of a collision shape's mesh.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct ShapeVertex {
    pub position: Vec3,
    pub normal: Vec3,
    /// The unit direction, within a hull's face, that leads out over the triangle's outer edge.
    pub outward: Vec3,
    /// The share of the way from that edge to the middle of the face.
    pub inset: f32,
}

impl ShapeVertex {
    /// A vertex of a mesh that has no outlined edges.
    pub fn new(position: Vec3, normal: Vec3) -> Self {
        Self {
            position,
            normal,
            outward: Vec3::ZERO,
            inset: 1.0,
        }
    }
}

/// Creates a cube from -1 to 1. Each face has four vertices of its own, so that it is shaded flat.
pub fn unit_cube(device: &wgpu::Device) -> GpuMesh {
    let mut vertices = Vec::new();
    let mut indices = Vec::new();
    for sign in [1.0, -1.0] {
        for axis in 0..3 {
            let normal = Vec3::AXES[axis] * sign;
            let u = Vec3::AXES[(axis + 1) % 3] * sign;
            let v = Vec3::AXES[(axis + 2) % 3] * sign;

            let first = vertices.len() as u32;
            indices.extend([0, 1, 2, 0, 2, 3].map(|corner| first + corner));
            for corner in [-u - v, u - v, u + v, v - u] {
                let position = normal + corner;
                vertices.push(ShapeVertex::new(position, normal));
            }
        }
    }
    GpuMesh::new(device, &vertices, &indices)
}

/// Creates a UV sphere of radius 1. It has one ring just above its equator and one just below, so that the vertex
/// shader can pull the hemispheres apart into a capsule.
pub fn unit_sphere(device: &wgpu::Device) -> GpuMesh {
    // The rings run from the south pole to the north pole.
    let latitude_of = |ring: u32| (ring as f32 / HEMISPHERE_BANDS as f32 * FRAC_PI_2).max(EQUATOR_LATITUDE);
    let southern = (0..=HEMISPHERE_BANDS).rev().map(|ring| -latitude_of(ring));
    let northern = (0..=HEMISPHERE_BANDS).map(latitude_of);

    let mut vertices = Vec::new();
    for latitude in southern.chain(northern) {
        for segment in 0..SPHERE_SEGMENTS {
            let (sine, cosine) = (segment as f32 / SPHERE_SEGMENTS as f32 * TAU).sin_cos();
            let normal = Vec3::new(cosine * latitude.cos(), latitude.sin(), sine * latitude.cos());
            vertices.push(ShapeVertex::new(normal, normal));
        }
    }

    // Each vertex below the top ring is the corner of a quad, with the next in its ring and the two above them.
    let mut indices = Vec::new();
    for corner in 0..vertices.len() as u32 - SPHERE_SEGMENTS {
        let ring_start = corner - corner % SPHERE_SEGMENTS;
        let next = ring_start + (corner + 1) % SPHERE_SEGMENTS;
        let above = corner + SPHERE_SEGMENTS;
        let above_next = next + SPHERE_SEGMENTS;
        indices.extend([corner, above, next, next, above, above_next]);
    }
    GpuMesh::new(device, &vertices, &indices)
}

/// Creates a shard of debris, shaded flat.
pub fn unit_shard(device: &wgpu::Device) -> GpuMesh {
    let mut vertices = Vec::new();
    for triangle in shard_triangles() {
        let [a, b, c] = triangle.map(Vec3::from);
        let normal = (b - a).cross(c - a).normalize();
        vertices.extend([a, b, c].map(|position| ShapeVertex::new(position, normal)));
    }
    let indices: Vec<_> = (0..vertices.len() as u32).collect();
    GpuMesh::new(device, &vertices, &indices)
}
