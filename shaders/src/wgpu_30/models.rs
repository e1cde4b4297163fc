//! Uploads a model's meshes and materials, and draws instances of it.

use std::collections::HashMap;
use std::ops::Range;
use std::sync::Arc;

use bytemuck::{Pod, Zeroable};
use feelwright_runtime::animation::{Matrix, MorphTarget};
use feelwright_runtime::model::shading::MapKind;
use feelwright_runtime::model::{Mesh, Model};
use glam::{Affine3A, Vec3, Vec4};
use wgpu::{BufferUsages, vertex_attr_array};

use super::bindings::Layouts;
use super::blending::BlendedMesh;
use super::buffer::{DynamicBuffer, Uploads, create_static_buffer};
use super::crowd_lods::Triangles;
use super::hidden_meshes::HiddenMeshes;
use super::materials::MaterialUploader;
use super::meshes::{GpuMesh, per_instance, per_vertex};
use super::morphs;

/// Stands for an index that is absent. It mirrors the constant in `skin.wgsl`.
pub const NONE: u32 = u32::MAX;
/// The most joints that a vertex can follow.
pub const MAX_INFLUENCES: u32 = 8;
/// Added to an instance's skinning mode when its palette is packed. It mirrors the constant in `skin.wgsl`.
pub const PACKED_PALETTE: u32 = 256;
/// Added to an instance's skinning mode when morph weights precede its pose. It mirrors the constant in `skin.wgsl`.
pub const MORPHED: u32 = 512;
/// Added to the skinning mode of an instance that is a body's mesh. It mirrors the constant in `models.wgsl`.
pub const LEVEL: u32 = 1024;

/// A vertex as the render passes read it. It mirrors the per-vertex part of `ModelInput` in `models.wgsl`.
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
    /// The texture coordinates of the reflectance, normal, occlusion and emission maps.
    map_uvs: [[f32; 2]; 4],
    /// The tangent and then the sign of the bitangent, or zeros if the mesh has no tangents.
    tangent: [f32; 4],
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
    /// The most joints that a vertex follows, plus [`PACKED_PALETTE`], [`MORPHED`] and [`LEVEL`] where they apply.
    pub skinning_mode: u32,
    /// Where the instance starts in the compute shader's output, or [`NONE`] if the vertex shader skins it.
    pub first_skinned_vertex: u32,
    /// The row of the palette at which the instance's joint tints start, or [`NONE`].
    pub first_tint_row: u32,
    /// 1 if the instance is selected, and 0 if not.
    pub selected: f32,
    /// A colour in sRGB, and the share of the lit surface that it covers.
    pub flash: [u8; 4],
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
            flash: [0; 4],
        }
    }
}

pub const VERTEX_LAYOUTS: &[Option<wgpu::VertexBufferLayout>] = &[
    per_vertex::<ModelVertex>(&vertex_attr_array![
        0 => Float32x3, 1 => Float32x3, 2 => Float32x2, 3 => Float32x4, 4 => Uint16x4, 5 => Uint16x4,
        6 => Float32x4, 7 => Float32x4, 8 => Float32x4, 9 => Float32x4, 10 => Float32x4,
    ]),
    per_instance::<ModelInstance>(&vertex_attr_array![11 => Uint32x4, 12 => Float32, 13 => Unorm8x4]),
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
pub struct Submesh {
    /// The index of its mesh in the model.
    mesh_index: usize,
    first_vertex: u32,
    indices: Range<u32>,
    material: wgpu::BindGroup,
    is_double_sided: bool,
    /// The point by which a blended mesh is sorted, in model space, or `None` if the mesh is not blended.
    blended_centre: Option<Vec3>,
}

impl Submesh {
    pub fn is_double_sided(&self) -> bool {
        self.is_double_sided
    }
}

/// A model on the GPU.
pub struct GpuModel {
    source: Arc<Model>,
    /// All the model's meshes as one, or `None` if it has no triangles.
    mesh: Option<GpuMesh>,
    submeshes: Vec<Submesh>,
    /// The indices of the submeshes that have each name.
    submeshes_by_name: HashMap<String, Vec<usize>>,
    /// Only a placeholder, unless `can_morph` is set.
    morph_deltas: wgpu::Buffer,
    can_morph: bool,
    vertex_count: u32,
    compute_input: Option<ComputeInput>,
    warnings: Vec<String>,
}

impl GpuModel {
    pub fn new(uploads: &Uploads, layouts: &Layouts, model: &Arc<Model>) -> Self {
        let device = uploads.device;
        let mut warnings = Vec::new();
        let mut materials = MaterialUploader::new(uploads, layouts, model.images());
        let rest_palette: Vec<_> = model.skin().palette(&model.rig().skeleton().rest_matrices()).collect();

        let mesh_indices = meshes_that_fit(model, &device.limits(), &mut warnings);
        let meshes: Vec<_> = mesh_indices.iter().map(|&index| &model.meshes()[index]).collect();
        let morph_targets = model.rig().skeleton().morph_targets();
        let morph_deltas = morphs::upload_deltas(device, &meshes, morph_targets).unwrap_or_else(|warning| {
            warnings.push(warning);
            None
        });
        let can_morph = morph_deltas.is_some();
        let morph_deltas = morph_deltas.unwrap_or_else(|| morphs::placeholder_deltas(device));

        // Join the meshes into one vertex buffer and one index buffer, so that one dispatch can skin them all.
        let mut vertices = Vec::new();
        let mut indices = Vec::new();
        let mut submeshes = Vec::new();
        let mut submeshes_by_name = HashMap::<_, Vec<_>>::new();
        for (mesh, mesh_index) in meshes.into_iter().zip(mesh_indices) {
            let first_vertex = vertices.len() as u32;
            let first_index = indices.len() as u32;
            vertices.extend(model_vertices(mesh, morph_targets));
            indices.extend(mesh.indices.iter().map(|index| index + first_vertex));

            let namesakes = submeshes_by_name.entry(mesh.name.clone()).or_default();
            namesakes.push(submeshes.len());
            submeshes.push(Submesh {
                mesh_index,
                first_vertex,
                indices: first_index..indices.len() as u32,
                material: materials.upload(mesh, &morph_deltas),
                is_double_sided: mesh.surface.double_sided,
                blended_centre: mesh.surface.blended.then(|| centre_of(mesh, &rest_palette)),
            });
        }
        warnings.extend(materials.into_warnings());

        let mesh = if indices.is_empty() {
            None
        } else {
            Some(GpuMesh::new(device, &vertices, &indices))
        };
        Self {
            source: Arc::clone(model),
            mesh,
            submeshes,
            submeshes_by_name,
            morph_deltas,
            can_morph,
            vertex_count: vertices.len() as u32,
            compute_input: ComputeInput::new(device, &vertices),
            warnings,
        }
    }

    /// Returns whether it was uploaded from this very model.
    pub fn is_copy_of(&self, model: &Arc<Model>) -> bool {
        Arc::ptr_eq(&self.source, model)
    }

    /// Returns the mesh of each submesh, and where its vertices start in the vertex buffer.
    pub fn meshes(&self) -> impl Iterator<Item = (&Mesh, u32)> {
        let meshes = self.source.meshes();
        (self.submeshes.iter()).map(|submesh| (&meshes[submesh.mesh_index], submesh.first_vertex))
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

    pub fn morph_deltas(&self) -> &wgpu::Buffer {
        &self.morph_deltas
    }

    /// Returns whether an instance may have the [`MORPHED`] flag.
    pub fn can_morph(&self) -> bool {
        self.can_morph
    }

    /// Hides the meshes of a name, if the model has any, in some instances.
    pub fn hide(&self, name: &str, instances: Range<u32>, hidden: &mut HiddenMeshes) {
        for submesh in self.submeshes_by_name.get(name).into_iter().flatten() {
            hidden.hide(*submesh, instances.clone());
        }
    }

    /// Draws the model once for each [`ModelInstance`] in a buffer, and returns the number of draw calls.
    pub fn draw(&self, pass: &mut wgpu::RenderPass, instances: &DynamicBuffer, hidden: &HiddenMeshes) -> u32 {
        pass.set_vertex_buffer(1, instances.buffer().slice(..));
        let mut draws = 0;
        for (index, submesh) in self.submeshes.iter().enumerate() {
            for run in hidden.visible_runs(index, instances.count()) {
                draws += self.draw_submesh(pass, submesh, run);
            }
        }
        draws
    }

    /// Draws one submesh for some of the instances in vertex buffer 1, and returns the number of draw calls.
    pub fn draw_submesh(&self, pass: &mut wgpu::RenderPass, submesh: &Submesh, instances: Range<u32>) -> u32 {
        let Some(mesh) = &self.mesh else {
            return 0;
        };
        pass.set_bind_group(2, &submesh.material, &[]);
        mesh.draw_range(pass, submesh.indices.clone(), instances)
    }

    /// Draws the submesh at an index with other triangles, as [`Self::draw_submesh`] does with its own.
    pub fn draw_triangles(
        &self,
        pass: &mut wgpu::RenderPass,
        submesh_index: usize,
        triangles: &Triangles,
        instances: Range<u32>,
    ) -> u32 {
        let submesh = &self.submeshes[submesh_index];
        match (triangles, &self.mesh) {
            (Triangles::All, _) => self.draw_submesh(pass, submesh, instances),
            (Triangles::Simplified(indices), Some(mesh)) => {
                pass.set_bind_group(2, &submesh.material, &[]);
                mesh.draw_reindexed(pass, indices, instances);
                1
            }
            (Triangles::Simplified(_), None) | (Triangles::None, _) => 0,
        }
    }

    /// Lists each blended mesh of each instance. `placements` holds each instance's matrix from model to world space.
    pub fn list_blended<'a>(
        &'a self,
        shared: &'a wgpu::BindGroup,
        instances: &'a DynamicBuffer,
        placements: &[Affine3A],
        hidden: &HiddenMeshes,
        list: &mut Vec<BlendedMesh<'a>>,
    ) {
        for (index, submesh) in self.submeshes.iter().enumerate() {
            let Some(centre) = submesh.blended_centre else {
                continue;
            };
            for instance in hidden.visible_runs(index, instances.count()).flatten() {
                list.push(BlendedMesh {
                    shared,
                    model: self,
                    submesh,
                    instances,
                    instance,
                    centre: placements[instance as usize].transform_point3(centre),
                });
            }
        }
    }
}

/// Returns the indices of the meshes that fit in one vertex buffer and one index buffer, and warns of the rest.
fn meshes_that_fit(model: &Model, limits: &wgpu::Limits, warnings: &mut Vec<String>) -> Vec<usize> {
    let mut meshes = Vec::new();
    let mut vertex_count = 0;
    let mut index_count = 0;
    for (index, mesh) in model.meshes().iter().enumerate() {
        let vertex_bytes = (vertex_count + mesh.vertices.len()) * size_of::<ModelVertex>();
        let index_bytes = (index_count + mesh.indices.len()) * size_of::<u32>();
        if vertex_bytes.max(index_bytes) as u64 > limits.max_buffer_size {
            let count = mesh.vertices.len();
            warnings.push(format!("a mesh of {count} vertices is too large for this GPU"));
            continue;
        }

        vertex_count += mesh.vertices.len();
        index_count += mesh.indices.len();
        meshes.push(index);
    }
    meshes
}

/// Returns the centre of a mesh's bounding box in a pose, with each vertex following only its strongest joint.
fn centre_of(mesh: &Mesh, palette: &[Matrix]) -> Vec3 {
    let mut min = Vec3::MAX;
    let mut max = Vec3::MIN;
    for vertex in &mesh.vertices {
        let matrix = Affine3A::from_cols_array_2d(&palette[usize::from(vertex.joints[0])]);
        let position = matrix.transform_point3(vertex.position.into());
        min = min.min(position);
        max = max.max(position);
    }
    min.midpoint(max)
}

fn model_vertices(mesh: &Mesh, morph_targets: &[MorphTarget]) -> impl Iterator<Item = ModelVertex> {
    let map_kinds = [
        MapKind::Reflectance,
        MapKind::Normal,
        MapKind::Occlusion,
        MapKind::Emission,
    ];
    let map_uvs = map_kinds.map(|kind| &mesh.map_uvs[kind as usize]);

    mesh.vertices
        .iter()
        .zip(morphs::rest_vertices(mesh, morph_targets))
        .enumerate()
        .map(move |(index, (vertex, rest))| ModelVertex {
            position: rest.position.into(),
            normal: rest.normal.normalize_or(vertex.normal.into()).into(),
            uv: vertex.uv,
            color: (Vec4::from(vertex.color) * Vec4::from(mesh.surface.color)).into(),
            joints: vertex.joints,
            weights: vertex.weights,
            map_uvs: map_uvs.map(|uvs| uvs.get(index).copied().unwrap_or_default()),
            tangent: mesh.tangents.get(index).copied().unwrap_or_default(),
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
