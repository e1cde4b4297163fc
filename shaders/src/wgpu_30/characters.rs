//! Models, skinned from one palette for the whole picture, in the vertex shader or in a compute shader.

use std::collections::HashMap;
use std::ops::Range;
use std::sync::Arc;

use bytemuck::{Pod, Zeroable};
use feelwright_runtime::animation::{DrawnPose, Matrix, Poser};
use feelwright_runtime::model::{Image, Mesh, Model};
use feelwright_runtime::physics::Shape;
use feelwright_runtime::{Frame, Skinning};
use glam::{Affine3A, Vec3, Vec4};
use image::RgbaImage;
use wgpu::vertex_attr_array;

use super::buffer::{Growing, Triangles, allocate, rows};
use super::images::{decode, upload_image};
use super::pipelines::{Layouts, bind, per_instance, per_vertex};
use crate::View;
use crate::overlay::affine;

/// These mirror the shaders.
const NONE: u32 = u32::MAX;
const MOVED_BYTES: u64 = 32;
const WORKGROUP: u32 = 64;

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
    influences: u32,
    first_moved: u32,
    first_tint: u32,
    selected: f32,
}

pub const BUFFERS: &[Option<wgpu::VertexBufferLayout>] = &[
    per_vertex::<Vertex>(&vertex_attr_array![
        0 => Float32x3, 1 => Float32x3, 2 => Float32x2, 3 => Float32x4, 4 => Uint16x4, 5 => Uint16x4,
        6 => Float32x4, 7 => Float32x4, 8 => Float32x2,
    ]),
    per_instance::<Instance>(&vertex_attr_array![9 => Uint32x4, 10 => Float32]),
];

/// A model on the GPU, and the characters that wear it in this picture.
struct Uploaded {
    model: Arc<Model>,
    /// Of all its meshes, unless it has none.
    triangles: Option<Triangles>,
    vertices: u32,
    /// Each mesh's indices and its image.
    meshes: Vec<(Range<u32>, wgpu::BindGroup)>,
    warnings: Vec<String>,
    instances: Vec<Instance>,
    buffer: Growing,
}

pub struct Characters {
    models: Vec<Uploaded>,
    poser: Poser,
    /// By character.
    poses: HashMap<String, DrawnPose>,
    matrices: Vec<[[f32; 4]; 3]>,
    palette: Growing,
    /// `None` on a device without compute shaders.
    compute: Option<wgpu::ComputePipeline>,
    moved: wgpu::Buffer,
}

impl Characters {
    pub fn new(device: &wgpu::Device) -> Self {
        let compute = (device.limits().max_compute_invocations_per_workgroup >= WORKGROUP).then(|| {
            let source = concat!(include_str!("../../wgsl/skin.wgsl"), include_str!("../../wgsl/compute_skin.wgsl"));
            let module = &device.create_shader_module(wgpu::ShaderModuleDescriptor {
                label: None,
                source: wgpu::ShaderSource::Wgsl(source.into()),
            });
            let (label, layout, entry_point, compilation_options, cache) = Default::default();
            device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
                label,
                layout,
                module,
                entry_point,
                compilation_options,
                cache,
            })
        });
        let (palette, moved) = (
            Growing::new(device, wgpu::BufferUsages::STORAGE),
            allocate(device, wgpu::BufferUsages::STORAGE, MOVED_BYTES),
        );
        let (models, poser, poses, matrices) = Default::default();
        Self { models, poser, poses, matrices, palette, compute, moved }
    }

    /// The palette, and what the compute shader has skinned.
    pub fn buffers(&self) -> [&wgpu::Buffer; 2] {
        [self.palette.buffer(), &self.moved]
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
        let (Self { models, poser, poses, matrices, compute, .. }, limits, mut moved) =
            (&mut *self, device.limits(), 0);
        matrices.clear();
        models.iter_mut().for_each(|model| model.instances.clear());
        poses.retain(|name, _| frame.settings().scene().characters.get(name).is_some());
        let mut add = |model: &Arc<Model>,
                       placement: Affine3A,
                       joints: &[Matrix],
                       tint: Option<&[f32]>,
                       mut instance: Instance,
                       skinning| {
            let place = models.iter().position(|it| Arc::ptr_eq(&it.model, model)).unwrap_or_else(|| {
                models.push(Uploaded::new(device, queue, layouts, model));
                models.len() - 1
            });
            let (uploaded, most_groups) = (&mut models[place], limits.max_compute_workgroups_per_dimension);
            // What the device has no room to compute is skinned in the vertex shader.
            let fits = (moved + u64::from(uploaded.vertices)) * MOVED_BYTES
                <= limits.max_storage_buffer_binding_size / 2
                && u64::from(uploaded.vertices) * size_of::<Vertex>() as u64 <= limits.max_storage_buffer_binding_size
                && uploaded.vertices.div_ceil(WORKGROUP).max(uploaded.instances.len() as u32 + 1) <= most_groups;
            if skinning == Skinning::Compute && compute.is_some() && fits {
                (instance.first_moved, moved) = (moved as u32, moved + u64::from(uploaded.vertices));
            }
            instance.first_joint = matrices.len() as u32;
            matrices.extend(
                model.skin().palette(joints).map(|matrix| rows(placement * Affine3A::from_cols_array_2d(&matrix))),
            );
            if let Some(weights) = tint {
                instance.first_tint = matrices.len() as u32;
                let color = |weight: f32| {
                    Vec3::new(0.02, 0.03, 0.06).lerp(Vec3::new(0.9, 0.36, 0.02), weight).extend(0.85).into()
                };
                matrices.extend(
                    model.skin().joints().map(|joint| [color(weights.get(joint.index()).copied().unwrap_or(0.0)); 3]),
                );
            }
            uploaded.instances.push(instance);
        };
        let plain = |selected: bool| Instance {
            first_joint: 0,
            influences: 8,
            first_moved: NONE,
            first_tint: NONE,
            selected: selected.into(),
        };
        let time = (frame.tick() as f64 + f64::from(view.blend)) * f64::from(frame.settings().tick_seconds());
        for character in frame.characters() {
            let (study, level) = (view.study.as_ref().filter(|it| it.character == character.name), character.level);
            let joints = match study.and_then(|it| it.joints.as_deref()) {
                Some(joints) => joints,
                None if level == Default::default() || character.has_ragdoll_pose() => {
                    character.joints(view.blend, poser)
                }
                None => poses.entry(character.name.to_owned()).or_default().joints(
                    character.animator,
                    view.blend,
                    time,
                    level,
                    poser,
                ),
            };
            let instance = Instance {
                influences: level.influences.unwrap_or(8),
                ..plain(view.highlights_character(character.name))
            };
            let (placement, tint) = (
                Affine3A::from_cols_array_2d(&character.placement(view.blend)),
                study.and_then(|it| it.tint.as_deref()),
            );
            add(character.model, placement, joints, tint, instance, character.authored.skinning);
        }
        for body in frame.bodies().filter(|body| view.shows(body)) {
            if let (Some(model), &Shape::Mesh { scale, .. }) = (body.model, &body.blueprint.body().shape) {
                let placement = affine(body.status.pose_at(view.blend)) * Affine3A::from_scale(Vec3::splat(scale));
                add(
                    model,
                    placement,
                    &model.rig().skeleton().rest_matrices(),
                    None,
                    plain(view.highlights_body(body.name)),
                    Skinning::Vertex,
                );
            }
        }
        if moved * MOVED_BYTES > self.moved.size() {
            self.moved = allocate(device, wgpu::BufferUsages::STORAGE, (moved * MOVED_BYTES).next_power_of_two());
        }
        self.models.retain(|model| !model.instances.is_empty());
        self.models.iter_mut().for_each(|model| model.buffer.write(device, queue, &model.instances));
        self.palette.write(device, queue, &self.matrices);
    }

    /// Runs the compute shader for the characters that ask for it. Returns how many dispatches that took.
    pub fn skin(&self, device: &wgpu::Device, encoder: &mut wgpu::CommandEncoder) -> u32 {
        let mut dispatches = 0;
        for model in &self.models {
            let last = model.instances.iter().rposition(|instance| instance.first_moved != NONE);
            let (Some(pipeline), Some(triangles), Some(last)) = (&self.compute, &model.triangles, last) else {
                continue;
            };
            let buffers = [triangles.vertices(), self.palette.buffer(), model.buffer.buffer(), &self.moved];
            let mut pass = encoder.begin_compute_pass(&Default::default());
            pass.set_pipeline(pipeline);
            pass.set_bind_group(
                0,
                &bind(device, &pipeline.get_bind_group_layout(0), buffers.map(wgpu::Buffer::as_entire_binding)),
                &[],
            );
            pass.dispatch_workgroups(model.vertices.div_ceil(WORKGROUP), last as u32 + 1, 1);
            dispatches += 1;
        }
        dispatches
    }

    pub fn draw(&self, pass: &mut wgpu::RenderPass, pipeline: &wgpu::RenderPipeline) {
        pass.set_pipeline(pipeline);
        for (model, triangles) in self.models.iter().filter_map(|model| Some((model, model.triangles.as_ref()?))) {
            pass.set_vertex_buffer(1, model.buffer.buffer().slice(..));
            for (indices, image) in &model.meshes {
                pass.set_bind_group(2, image, &[]);
                triangles.draw_part(pass, indices.clone(), 0..model.buffer.count());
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
        let (mut all, mut indices, mut meshes) = (Vec::new(), Vec::new(), Vec::new());
        for mesh in model.meshes() {
            let bytes =
                ((all.len() + mesh.vertices.len()) * size_of::<Vertex>()).max((indices.len() + mesh.indices.len()) * 4);
            if bytes as u64 > device.limits().max_buffer_size {
                warnings.push(format!("a mesh of {} vertices is too large for this GPU", mesh.vertices.len()));
                continue;
            }
            let first = indices.len() as u32;
            indices.extend(mesh.indices.iter().map(|index| index + all.len() as u32));
            all.extend(vertices(mesh));
            meshes.push((
                first..indices.len() as u32,
                mesh.surface.image.and_then(|place| images.get(place)).unwrap_or(&white).clone(),
            ));
        }
        let triangles = (!indices.is_empty()).then(|| Triangles::new(device, &all, &indices));
        let buffer = Growing::new(device, wgpu::BufferUsages::VERTEX | wgpu::BufferUsages::STORAGE);
        Self {
            model: Arc::clone(model),
            triangles,
            vertices: all.len() as u32,
            meshes,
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
