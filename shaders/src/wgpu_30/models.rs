//! Uploads a model's meshes and images, and draws instances of it.

use std::ops::Range;
use std::sync::Arc;

use bytemuck::{Pod, Zeroable};
use feelwright_runtime::model::{Mesh, Model};
use glam::{Vec3, Vec4};
use image::RgbaImage;
use wgpu::{BufferUsages, vertex_attr_array};

use super::bindings::Layouts;
use super::buffer::{DynamicBuffer, Uploads, create_static_buffer};
use super::images::{decode, upload_image};
use super::meshes::{GpuMesh, per_instance, per_vertex};

/// Stands for an index that is absent. It mirrors the constant in `skin.wgsl`.
pub const NONE: u32 = u32::MAX;
/// The most joints that a vertex can follow.
pub const MAX_INFLUENCES: u32 = 8;
/// Added to an instance's skinning mode when its palette is packed. It mirrors the constant in `skin.wgsl`.
pub const PACKED_PALETTE: u32 = 256;

/// A vertex as the render passes read it. It mirrors the per-vertex part of `ModelInput` in `models.wgsl`.
///
/// The material's numbers are repeated in every vertex, so that a mesh needs no uniform buffer.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct ModelVertex {
    position: [f32; 3],
    normal: [f32; 3],
    uv: [f32; 2],
    /// The vertex's colour multiplied by its material's.
    color: [f32; 4],
    joints: [u16; MAX_INFLUENCES as usize],
    weights: [f32; MAX_INFLUENCES as usize],
    roughness: f32,
    alpha_cutoff: f32,
}

/// Four joints, and their weights as 16-bit shares of 1.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct PackedInfluences {
    joints: [u16; 4],
    weights: [u16; 4],
}

/// The 32 bytes that are all the compute shader reads of most vertices. It mirrors `PackedVertex` in
/// `compute_skin.wgsl`.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct PackedVertex {
    position: [f32; 3],
    /// Ten bits for each axis of the normal, then one bit that is set if the vertex has more than four influences.
    normal: u32,
    /// The four strongest influences.
    influences: PackedInfluences,
}

/// One drawn copy of a model. It mirrors `ModelInstance` in `compute_skin.wgsl`, and the per-instance part of
/// `ModelInput` in `models.wgsl`.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct ModelInstance {
    /// The row of the palette at which the instance's pose starts.
    pub first_pose_row: u32,
    /// The most joints that a vertex follows, plus [`PACKED_PALETTE`] if the pose is packed.
    pub skinning_mode: u32,
    /// Where the instance starts in the compute shader's output, or [`NONE`] if the vertex shader skins it.
    pub first_skinned_vertex: u32,
    /// The row of the palette at which the instance's joint tints start, or [`NONE`].
    pub first_tint_row: u32,
    /// 1 if the instance is selected, and 0 if not.
    pub selected: f32,
}

impl ModelInstance {
    /// Returns an untinted instance, which the vertex shader skins from matrices with every influence.
    pub fn new(first_pose_row: usize, selected: bool) -> Self {
        Self {
            first_pose_row: first_pose_row as u32,
            skinning_mode: MAX_INFLUENCES,
            first_skinned_vertex: NONE,
            first_tint_row: NONE,
            selected: selected.into(),
        }
    }
}

pub const VERTEX_LAYOUTS: &[Option<wgpu::VertexBufferLayout>] = &[
    per_vertex::<ModelVertex>(&vertex_attr_array![
        0 => Float32x3, 1 => Float32x3, 2 => Float32x2, 3 => Float32x4, 4 => Uint16x4, 5 => Uint16x4,
        6 => Float32x4, 7 => Float32x4, 8 => Float32x2,
    ]),
    per_instance::<ModelInstance>(&vertex_attr_array![9 => Uint32x4, 10 => Float32]),
];

/// A model's vertices as the skinning compute shader reads them.
pub struct ComputeInput {
    /// A [`PackedVertex`] for each vertex.
    pub vertices: wgpu::Buffer,
    /// The fifth to eighth influences of each vertex, kept apart because most vertices have none.
    pub extra_influences: wgpu::Buffer,
}

impl ComputeInput {
    /// Returns `None` if there are no vertices, or more than the device can bind.
    fn new(device: &wgpu::Device, vertices: &[ModelVertex]) -> Option<Self> {
        let bytes = (vertices.len() * size_of::<PackedVertex>()) as u64;
        if bytes == 0 || bytes > device.limits().max_storage_buffer_binding_size {
            return None;
        }

        let (packed, extra): (Vec<_>, Vec<_>) = vertices.iter().map(pack_vertex).unzip();
        Some(Self {
            vertices: create_static_buffer(device, "Packed vertices", BufferUsages::STORAGE, &packed),
            extra_influences: create_static_buffer(device, "Extra influences", BufferUsages::STORAGE, &extra),
        })
    }
}

/// The part of a model that one draw call covers.
struct Submesh {
    indices: Range<u32>,
    texture: wgpu::BindGroup,
}

/// A model on the GPU.
pub struct GpuModel {
    source: Arc<Model>,
    /// All the model's meshes as one, or `None` if it has no triangles.
    mesh: Option<GpuMesh>,
    submeshes: Vec<Submesh>,
    vertex_count: u32,
    compute_input: Option<ComputeInput>,
    warnings: Vec<String>,
}

impl GpuModel {
    pub fn new(uploads: &Uploads, layouts: &Layouts, model: &Arc<Model>) -> Self {
        let Uploads { device, queue, .. } = *uploads;
        let limits = device.limits();
        let mut warnings = Vec::new();

        // White stands in for an image that is absent or damaged, and leaves a mesh its own colour.
        let white = upload_image(device, queue, layouts, RgbaImage::from_pixel(1, 1, [255; 4].into()));
        let mut textures = Vec::new();
        for image in model.images() {
            match decode(image, limits.max_texture_dimension_2d) {
                Ok(pixels) => textures.push(upload_image(device, queue, layouts, pixels)),
                Err(error) => {
                    let name = &image.name;
                    warnings.push(format!(
                        "the image `{name}` cannot be decoded, and is drawn white: {error}"
                    ));
                    textures.push(white.clone());
                }
            }
        }

        // Join the meshes into one vertex buffer and one index buffer, so that one dispatch can skin them all.
        let mut vertices = Vec::new();
        let mut indices = Vec::new();
        let mut submeshes = Vec::new();
        for mesh in model.meshes() {
            let vertex_bytes = (vertices.len() + mesh.vertices.len()) * size_of::<ModelVertex>();
            let index_bytes = (indices.len() + mesh.indices.len()) * size_of::<u32>();
            if vertex_bytes.max(index_bytes) as u64 > limits.max_buffer_size {
                let count = mesh.vertices.len();
                warnings.push(format!("a mesh of {count} vertices is too large for this GPU"));
                continue;
            }

            let first_vertex = vertices.len() as u32;
            let first_index = indices.len() as u32;
            vertices.extend(model_vertices(mesh));
            indices.extend(mesh.indices.iter().map(|index| index + first_vertex));

            let texture = mesh.surface.image.and_then(|index| textures.get(index));
            submeshes.push(Submesh {
                indices: first_index..indices.len() as u32,
                texture: texture.unwrap_or(&white).clone(),
            });
        }

        let mesh = if indices.is_empty() {
            None
        } else {
            Some(GpuMesh::new(device, &vertices, &indices))
        };
        Self {
            source: Arc::clone(model),
            mesh,
            submeshes,
            vertex_count: vertices.len() as u32,
            compute_input: ComputeInput::new(device, &vertices),
            warnings,
        }
    }

    /// Returns whether it was uploaded from this very model.
    pub fn is_copy_of(&self, model: &Arc<Model>) -> bool {
        Arc::ptr_eq(&self.source, model)
    }

    pub fn vertex_count(&self) -> u32 {
        self.vertex_count
    }

    /// Returns `None` if the compute shader cannot skin this model.
    pub fn compute_input(&self) -> Option<&ComputeInput> {
        self.compute_input.as_ref()
    }

    pub fn warnings(&self) -> impl Iterator<Item = &str> {
        self.warnings.iter().map(String::as_str)
    }

    /// Draws the model once for each [`ModelInstance`] in a buffer, and returns the number of draw calls.
    pub fn draw(&self, pass: &mut wgpu::RenderPass, instances: &DynamicBuffer) -> u32 {
        let Some(mesh) = &self.mesh else {
            return 0;
        };

        pass.set_vertex_buffer(1, instances.buffer().slice(..));
        let mut draws = 0;
        for submesh in &self.submeshes {
            pass.set_bind_group(2, &submesh.texture, &[]);
            draws += mesh.draw_range(pass, submesh.indices.clone(), 0..instances.count());
        }
        draws
    }
}

fn model_vertices(mesh: &Mesh) -> impl Iterator<Item = ModelVertex> {
    let surface = &mesh.surface;
    mesh.vertices.iter().map(|vertex| ModelVertex {
        position: vertex.position,
        normal: vertex.normal,
        uv: vertex.uv,
        color: (Vec4::from(vertex.color) * Vec4::from(surface.color)).into(),
        joints: vertex.joints,
        weights: vertex.weights,
        roughness: surface.roughness.clamp(0.0, 1.0),
        alpha_cutoff: surface.cutoff,
    })
}

/// Returns a vertex as the compute shader reads it, and its four weakest influences.
fn pack_vertex(vertex: &ModelVertex) -> (PackedVertex, PackedInfluences) {
    let weights = vertex
        .weights
        .map(|weight| (weight * f32::from(u16::MAX)).round() as u16);
    let [strongest, weakest] = [0, 1].map(|half| PackedInfluences {
        joints: vertex.joints.as_chunks().0[half],
        weights: weights.as_chunks().0[half],
    });
    let has_extra_influences = weakest.weights[0] > 0;

    // Each axis goes from -1..1 to 0..1022. The extra half makes the cast round to the nearest.
    let normal = (Vec3::from(vertex.normal).normalize_or_zero() * 511.0 + 511.5).as_uvec3();

    let packed = PackedVertex {
        position: vertex.position,
        normal: normal.x | normal.y << 10 | normal.z << 20 | u32::from(has_extra_influences) << 30,
        influences: strongest,
    };
    (packed, weakest)
}
