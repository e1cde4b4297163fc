//! Models on the GPU. The structs mirror those in the shaders.

use std::ops::Range;
use std::sync::Arc;

use bytemuck::{Pod, Zeroable};
use feelwright_runtime::model::{Image, Mesh, Model};
use glam::{Vec3, Vec4};
use image::RgbaImage;
use wgpu::vertex_attr_array;

use super::buffer::{Growing, Triangles, Uploads, filled};
use super::images::{decode, upload_image};
use super::pipelines::{Layouts, per_instance, per_vertex};

pub const NONE: u32 = u32::MAX;
/// Added to a wearer's influences when its palette is packed.
pub const PACKED: u32 = 256;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Vertex {
    position: [f32; 3],
    normal: [f32; 3],
    uv: [f32; 2],
    color: [f32; 4],
    joints: [u16; 8],
    weights: [f32; 8],
    finish: [f32; 2],
}

/// Four joints, then their weights in 16 bits.
type Bones = [[u16; 4]; 2];

/// All that the compute shader reads of most vertices.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Source {
    position: [f32; 3],
    /// Ten bits for each axis, then one that is set if it has more than four bones.
    normal: u32,
    bones: Bones,
}

/// One drawing of a model.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Wearer {
    /// These two are in rows of the palette.
    pub first_joint: u32,
    pub influences: u32,
    pub first_moved: u32,
    pub first_tint: u32,
    pub selected: f32,
}

impl Wearer {
    pub fn new(first_joint: usize, selected: bool) -> Self {
        Self {
            first_joint: first_joint as u32,
            influences: 8,
            first_moved: NONE,
            first_tint: NONE,
            selected: selected.into(),
        }
    }
}

pub const BUFFERS: &[Option<wgpu::VertexBufferLayout>] = &[
    per_vertex::<Vertex>(&vertex_attr_array![
        0 => Float32x3, 1 => Float32x3, 2 => Float32x2, 3 => Float32x4, 4 => Uint16x4, 5 => Uint16x4,
        6 => Float32x4, 7 => Float32x4, 8 => Float32x2,
    ]),
    per_instance::<Wearer>(&vertex_attr_array![9 => Uint32x4, 10 => Float32]),
];

pub struct Uploaded {
    pub model: Arc<Model>,
    /// Of all its meshes, unless it has none.
    triangles: Option<Triangles>,
    /// For the compute shader: its sources, and the weaker bones of each.
    pub sources: Option<[wgpu::Buffer; 2]>,
    pub vertices: u32,
    /// Each mesh's indices and its image.
    meshes: Vec<(Range<u32>, wgpu::BindGroup)>,
    pub warnings: Vec<String>,
}

impl Uploaded {
    pub fn new(&Uploads { device, queue, .. }: &Uploads, layouts: &Layouts, model: &Arc<Model>) -> Self {
        let mut warnings = Vec::new();
        let upload = |pixels| upload_image(device, queue, layouts, pixels);
        let white = upload(RgbaImage::from_pixel(1, 1, [255; 4].into()));
        let image = |image: &Image| match decode(image, device.limits().max_texture_dimension_2d) {
            Ok(pixels) => upload(pixels),
            Err(error) => {
                warnings.push(format!(
                    "the image `{}` cannot be decoded, and is drawn white: {error}",
                    image.name
                ));
                white.clone()
            }
        };
        let images: Vec<_> = model.images().iter().map(image).collect();
        let (mut all, mut indices, mut meshes) = (Vec::new(), Vec::new(), Vec::new());
        for mesh in model.meshes() {
            let bytes =
                ((all.len() + mesh.vertices.len()) * size_of::<Vertex>()).max((indices.len() + mesh.indices.len()) * 4);
            if bytes as u64 > device.limits().max_buffer_size {
                warnings.push(format!(
                    "a mesh of {} vertices is too large for this GPU",
                    mesh.vertices.len()
                ));
                continue;
            }
            let first = indices.len() as u32;
            indices.extend(mesh.indices.iter().map(|index| index + all.len() as u32));
            all.extend(vertices(mesh));
            meshes.push((
                first..indices.len() as u32,
                mesh.surface
                    .image
                    .and_then(|place| images.get(place))
                    .unwrap_or(&white)
                    .clone(),
            ));
        }
        let triangles = (!indices.is_empty()).then(|| Triangles::new(device, &all, &indices));
        let fits =
            (1..=device.limits().max_storage_buffer_binding_size).contains(&((all.len() * size_of::<Source>()) as u64));
        let sources = fits.then(|| {
            let (sources, weaker): (Vec<_>, Vec<_>) = all.iter().map(source).unzip();
            [
                filled(device, "Skin", wgpu::BufferUsages::STORAGE, &sources),
                filled(device, "Weaker bones", wgpu::BufferUsages::STORAGE, &weaker),
            ]
        });
        Self {
            model: Arc::clone(model),
            triangles,
            sources,
            vertices: all.len() as u32,
            meshes,
            warnings,
        }
    }

    /// Once for each of some wearers. Returns how many draw calls it made.
    pub fn draw(&self, pass: &mut wgpu::RenderPass, wearers: &Growing) -> u32 {
        let Some(triangles) = &self.triangles else { return 0 };
        pass.set_vertex_buffer(1, wearers.buffer().slice(..));
        let draw = |(indices, image): &(Range<u32>, wgpu::BindGroup)| {
            pass.set_bind_group(2, image, &[]);
            triangles.draw_part(pass, indices.clone(), 0..wearers.count())
        };
        self.meshes.iter().map(draw).sum()
    }
}

fn source(vertex: &Vertex) -> (Source, Bones) {
    let weights = vertex.weights.map(|weight| (weight * 65535.0).round() as u16);
    let [bones, weaker] = [0, 1].map(|half| [vertex.joints.as_chunks().0[half], weights.as_chunks().0[half]]);
    let [x, y, z] = (Vec3::from(vertex.normal).normalize_or_zero() * 511.0 + 511.5)
        .as_uvec3()
        .to_array();
    (
        Source {
            position: vertex.position,
            normal: x | y << 10 | z << 20 | u32::from(weights[4] > 0) << 30,
            bones,
        },
        weaker,
    )
}

fn vertices(Mesh { vertices, surface, .. }: &Mesh) -> Vec<Vertex> {
    let vertices = vertices.iter().map(|vertex| Vertex {
        position: vertex.position,
        normal: vertex.normal,
        uv: vertex.uv,
        color: (Vec4::from(vertex.color) * Vec4::from(surface.color)).into(),
        joints: vertex.joints,
        weights: vertex.weights,
        finish: [surface.roughness.clamp(0.0, 1.0), surface.cutoff],
    });
    vertices.collect()
}
