//! Models, skinned in the vertex shader from one palette for the whole picture.

use std::io::Cursor;
use std::sync::Arc;

use bytemuck::{Pod, Zeroable};
use feelwright_runtime::Frame;
use feelwright_runtime::animation::{Matrix, Poser};
use feelwright_runtime::model::{Image, Mesh, Model};
use feelwright_runtime::physics::Shape;
use glam::{Affine3A, Vec3, Vec4};
use image::{RgbaImage, imageops};
use wgpu::util::DeviceExt;
use wgpu::{BindingResource, vertex_attr_array};

use super::buffer::{Growing, Triangles, rows};
use super::pipelines::{Layouts, bind, per_instance, per_vertex};
use crate::View;
use crate::overlay::affine;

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

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Instance {
    first_joint: u32,
    selected: f32,
}

pub const BUFFERS: &[Option<wgpu::VertexBufferLayout>] = &[
    per_vertex::<Vertex>(&vertex_attr_array![
        0 => Float32x3, 1 => Float32x3, 2 => Float32x2, 3 => Float32x4, 4 => Uint16x4, 5 => Uint16x4,
        6 => Float32x4, 7 => Float32x4, 8 => Float32x2,
    ]),
    per_instance::<Instance>(&vertex_attr_array![9 => Uint32, 10 => Float32]),
];

/// A model on the GPU, and the characters that wear it in this picture.
struct Uploaded {
    model: Arc<Model>,
    meshes: Vec<(Triangles, wgpu::BindGroup)>,
    warnings: Vec<String>,
    instances: Vec<Instance>,
    buffer: Growing,
}

pub struct Characters {
    models: Vec<Uploaded>,
    poser: Poser,
    matrices: Vec<[[f32; 4]; 3]>,
    palette: Growing,
}

impl Characters {
    pub fn new(device: &wgpu::Device) -> Self {
        let palette = Growing::new(device, wgpu::BufferUsages::STORAGE);
        Self { models: Vec::new(), poser: Poser::default(), matrices: Vec::new(), palette }
    }

    pub fn palette(&self) -> &wgpu::Buffer {
        self.palette.buffer()
    }

    pub fn warnings(&self) -> impl Iterator<Item = &str> {
        self.models.iter().flat_map(|model| &model.warnings).map(String::as_str)
    }

    pub fn prepare(
        &mut self,
        device: &wgpu::Device,
        queue: &wgpu::Queue,
        layouts: &Layouts,
        frame: &Frame,
        view: &View,
    ) {
        self.matrices.clear();
        self.models.iter_mut().for_each(|model| model.instances.clear());
        let Self { models, poser, matrices, .. } = self;
        let mut add = |model: &Arc<Model>, placement: Affine3A, joints: &[Matrix], selected: bool| {
            let place = models.iter().position(|it| Arc::ptr_eq(&it.model, model)).unwrap_or_else(|| {
                models.push(Uploaded::new(device, queue, layouts, model));
                models.len() - 1
            });
            models[place].instances.push(Instance { first_joint: matrices.len() as u32, selected: selected.into() });
            matrices.extend(
                model.skin().palette(joints).map(|matrix| rows(placement * Affine3A::from_cols_array_2d(&matrix))),
            );
        };
        for character in frame.characters() {
            let (placement, joints) =
                (Affine3A::from_cols_array_2d(&character.placement()), character.animator.joints(view.blend, poser));
            add(character.model, placement, joints, view.highlights_character(character.name));
        }
        for body in frame.bodies().filter(|body| !body.blueprint.body().sensor) {
            if let (Some(model), &Shape::Mesh { scale, .. }) = (body.model, &body.blueprint.body().shape) {
                let placement = affine(body.status.pose_at(view.blend)) * Affine3A::from_scale(Vec3::splat(scale));
                add(model, placement, &model.rest_joints(), view.highlights_body(body.name));
            }
        }
        self.models.retain(|model| !model.instances.is_empty());
        self.models.iter_mut().for_each(|model| model.buffer.write(device, queue, &model.instances));
        self.palette.write(device, queue, &self.matrices);
    }

    pub fn draw(&self, pass: &mut wgpu::RenderPass, pipeline: &wgpu::RenderPipeline) {
        pass.set_pipeline(pipeline);
        for model in &self.models {
            pass.set_vertex_buffer(1, model.buffer.buffer().slice(..));
            for (triangles, image) in &model.meshes {
                pass.set_bind_group(2, image, &[]);
                triangles.draw(pass, 0..model.buffer.count());
            }
        }
    }
}

impl Uploaded {
    fn new(device: &wgpu::Device, queue: &wgpu::Queue, layouts: &Layouts, model: &Arc<Model>) -> Self {
        let mut warnings = Vec::new();
        let upload = |pixels| upload_image(device, queue, layouts, pixels);
        let white = upload(RgbaImage::from_pixel(1, 1, [255; 4].into()));
        let image = |image: &Image| match decode(image, device.limits().max_texture_dimension_2d) {
            Ok(pixels) => upload(pixels),
            Err(error) => {
                warnings.push(format!("the image `{}` cannot be decoded, and is drawn white: {error}", image.name));
                white.clone()
            }
        };
        let images: Vec<_> = model.images().iter().map(image).collect();
        let fits = |mesh: &&Mesh| {
            let bytes = (mesh.vertices.len() * size_of::<Vertex>()).max(size_of_val(&mesh.indices[..]));
            bytes as u64 <= device.limits().max_buffer_size
        };
        let (meshes, huge): (Vec<_>, Vec<_>) = model.meshes().iter().partition(fits);
        warnings.extend(
            huge.iter().map(|it| format!("a mesh of {} vertices is too large for this GPU", it.vertices.len())),
        );
        let mesh = |mesh: &Mesh| {
            let image = mesh.surface.image.and_then(|place| images.get(place)).unwrap_or(&white);
            (Triangles::new(device, &vertices(mesh), &mesh.indices), image.clone())
        };
        let buffer = Growing::new(device, wgpu::BufferUsages::VERTEX);
        Self {
            model: Arc::clone(model),
            meshes: meshes.into_iter().map(mesh).collect(),
            warnings,
            instances: Vec::new(),
            buffer,
        }
    }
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

fn decode(image: &Image, most_pixels: u32) -> image::ImageResult<RgbaImage> {
    let decoded = image::ImageReader::new(Cursor::new(&image.bytes)).with_guessed_format()?.decode()?;
    let too_large = decoded.width().max(decoded.height()) > most_pixels;
    Ok(if too_large { decoded.thumbnail(most_pixels, most_pixels) } else { decoded }.into_rgba8())
}

fn upload_image(device: &wgpu::Device, queue: &wgpu::Queue, layouts: &Layouts, pixels: RgbaImage) -> wgpu::BindGroup {
    let size = wgpu::Extent3d { width: pixels.width(), height: pixels.height(), depth_or_array_layers: 1 };
    let mip_level_count = size.max_mips(wgpu::TextureDimension::D2);
    let halved =
        |level: &RgbaImage| Some(imageops::thumbnail(level, (level.width() / 2).max(1), (level.height() / 2).max(1)));
    let levels = std::iter::successors(Some(pixels), halved).take(mip_level_count as usize);
    let descriptor = wgpu::TextureDescriptor {
        label: None,
        size,
        mip_level_count,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format: wgpu::TextureFormat::Rgba8UnormSrgb,
        usage: wgpu::TextureUsages::TEXTURE_BINDING,
        view_formats: &[],
    };
    let bytes = levels.map(RgbaImage::into_raw).collect::<Vec<_>>().concat();
    let view = device
        .create_texture_with_data(queue, &descriptor, Default::default(), &bytes)
        .create_view(&Default::default());
    let sampler = device.create_sampler(&wgpu::SamplerDescriptor {
        address_mode_u: wgpu::AddressMode::Repeat,
        address_mode_v: wgpu::AddressMode::Repeat,
        mag_filter: wgpu::FilterMode::Linear,
        min_filter: wgpu::FilterMode::Linear,
        mipmap_filter: wgpu::MipmapFilterMode::Linear,
        ..Default::default()
    });
    bind(device, &layouts.image, [BindingResource::TextureView(&view), BindingResource::Sampler(&sampler)])
}
