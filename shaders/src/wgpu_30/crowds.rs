//! Poses and draws crowds.
//!
//! A crowd's clips are sampled once into skinning matrices, which stay on the GPU. A compute shader interpolates each
//! figure's palette from those samples, so a picture uploads only one number for each figure.

use bytemuck::{Pod, Zeroable};
use feelwright_runtime::{BuiltCrowd, Frame, Settings};
use glam::Affine3A;
use wgpu::BufferUsages;

use super::bindings::{Layouts, SharedBuffers, create_bind_group};
use super::blending::BlendedMesh;
use super::buffer::{DynamicBuffer, Uploads, matrix_rows};
use super::hidden_meshes::HiddenMeshes;
use super::models::{GpuModel, ModelInstance};
use super::palette::{self, ROWS_PER_MATRIX, Row};
use super::shaders::WORKGROUP_SIZE;
use crate::View;

/// The rate at which clips are sampled. A higher rate takes more memory, and a lower one leaves the linear blend of
/// two matrices further from a rotation.
const SAMPLES_PER_SECOND: f32 = 60.0;
/// The most intervals that a clip is cut into, which bounds its memory. A clip of over 34 seconds is sampled
/// more sparsely.
const MAX_INTERVALS: f32 = 2048.0;

/// One figure of a crowd. It mirrors `Figure` in `crowd.wgsl`.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct GpuFigure {
    world_from_model: [[f32; 4]; 3],
    clip: SampledClip,
    joint_count: u32,
    /// The number of figures in the whole crowd.
    figure_count: u32,
}

/// Where a clip lies among a crowd's samples.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct SampledClip {
    /// The index of the first matrix of the clip's first sample.
    first_matrix: u32,
    /// The number of samples that follow the first.
    intervals: u32,
}

/// One crowd on the GPU.
struct GpuCrowd {
    model: GpuModel,

    // These change only with the settings.
    /// The skinning matrices in model space, by clip, then sample, then joint.
    samples: DynamicBuffer,
    figures: DynamicBuffer,
    instances: DynamicBuffer,
    /// The matrix from model space to world space of each figure.
    placements: Vec<Affine3A>,
    hidden: HiddenMeshes,

    // These change with every picture.
    /// How far each figure is through its clip, from 0 to 1.
    phases: DynamicBuffer,
    /// The output of the compute shader: the skinning matrices in world space, by figure, then joint.
    palette: DynamicBuffer,
    /// Bind group 0, with this crowd's palette in place of the characters'.
    shared: Option<wgpu::BindGroup>,
}

impl GpuCrowd {
    fn new(uploads: &Uploads, layouts: &Layouts, crowd: &BuiltCrowd) -> Self {
        let new_buffer =
            |label| DynamicBuffer::new(uploads.device, label, BufferUsages::STORAGE | BufferUsages::VERTEX);
        Self {
            model: GpuModel::new(uploads, layouts, &crowd.model),
            samples: new_buffer("Crowd samples"),
            figures: new_buffer("Crowd figures"),
            instances: new_buffer("Crowd instances"),
            placements: Vec::new(),
            hidden: HiddenMeshes::default(),
            phases: new_buffer("Crowd phases"),
            palette: new_buffer("Crowd palette"),
            shared: None,
        }
    }

    /// Uploads all that changes only with the settings.
    fn upload(&mut self, uploads: &mut Uploads, crowd: &BuiltCrowd) {
        let mut samples = Vec::new();
        let clips = sample_clips(crowd, &mut samples);

        // Each joint of each figure takes one thread of one dispatch, and one matrix. The device limits both.
        let joint_count = crowd.model.skin().joints().len().max(1);
        let max_workgroups = uploads.device.limits().max_compute_workgroups_per_dimension;
        let max_threads = max_workgroups as usize * WORKGROUP_SIZE as usize;
        let wanted_matrices = max_threads.min(crowd.extras.len() * joint_count);
        let matrix_count = self
            .palette
            .resize::<[Row; ROWS_PER_MATRIX]>(uploads.device, wanted_matrices);
        let figure_count = matrix_count / joint_count;

        // A figure is what the compute shader reads, and an instance points the vertex shader at the result.
        let mut figures = Vec::with_capacity(figure_count);
        let mut instances = Vec::with_capacity(figure_count);
        self.placements.clear();
        for (index, figure) in crowd.extras[..figure_count].iter().enumerate() {
            let world_from_model = Affine3A::from_cols_array_2d(&figure.placement);
            self.placements.push(world_from_model);
            figures.push(GpuFigure {
                world_from_model: matrix_rows(world_from_model),
                clip: clips[figure.reel],
                joint_count: joint_count as u32,
                figure_count: figure_count as u32,
            });
            instances.push(ModelInstance::new(index * joint_count * ROWS_PER_MATRIX, false));
        }

        self.hidden.clear();
        for name in &crowd.hidden_meshes {
            self.model.hide(name, 0..figure_count as u32, &mut self.hidden);
        }

        self.samples.write(uploads, &samples);
        self.figures.write(uploads, &figures);
        self.instances.write(uploads, &instances);
    }
}

/// Samples each of a crowd's clips evenly, both ends included, and returns where each lies in `samples`.
fn sample_clips(crowd: &BuiltCrowd, samples: &mut Vec<Row>) -> Vec<SampledClip> {
    let skin = crowd.model.skin();
    let skeleton = crowd.model.rig().skeleton();
    let mut joints = Vec::new();
    let mut clips = Vec::new();

    for clip in &crowd.reels {
        let [start, end] = clip.span();
        let intervals = ((end - start) * SAMPLES_PER_SECOND).round().clamp(1.0, MAX_INTERVALS) as u32;
        let first_matrix = (samples.len() / ROWS_PER_MATRIX) as u32;
        clips.push(SampledClip {
            first_matrix,
            intervals,
        });

        for sample in 0..=intervals {
            let time = start + (end - start) * sample as f32 / intervals as f32;
            clip.pose(skeleton, time).matrices(skeleton, &mut joints);
            palette::push_matrices(skin, &joints, Affine3A::IDENTITY, samples);
        }
    }
    clips
}

/// The crowds of a picture.
#[derive(Default)]
pub struct Crowds {
    /// The crowds, in the scene's order.
    crowds: Vec<GpuCrowd>,
    /// The settings that the crowds were uploaded from.
    settings: Option<Settings>,
    /// Scratch for one crowd's phases.
    phases: Vec<f32>,
    warnings: Vec<String>,
}

impl Crowds {
    pub fn warnings(&self) -> impl Iterator<Item = &str> {
        self.warnings.iter().map(String::as_str)
    }

    /// Uploads how far each figure is through its clip, and the crowds themselves if the settings have changed.
    pub fn prepare(
        &mut self,
        uploads: &mut Uploads,
        layouts: &Layouts,
        frame: &Frame,
        view: &View,
        shared: SharedBuffers,
    ) {
        // Clones of one `Settings` share their scene, so its address tells whether anything has changed.
        let settings = frame.settings();
        let is_current = self
            .settings
            .as_ref()
            .is_some_and(|uploaded| std::ptr::eq(uploaded.scene(), settings.scene()));
        self.settings = Some(settings.clone());
        if !is_current {
            self.rebuild(uploads, layouts, settings);
        }

        let time = view.time(frame);
        for (gpu_crowd, (_, crowd)) in self.crowds.iter_mut().zip(settings.crowds()) {
            self.phases.clear();
            self.phases
                .extend(crowd.extras.iter().map(|figure| figure.progress(time)));
            gpu_crowd.phases.write(uploads, &self.phases);

            let buffers = SharedBuffers {
                palette: gpu_crowd.palette.buffer(),
                ..shared
            };
            gpu_crowd.shared = Some(buffers.bind(uploads.device, layouts));
        }
    }

    fn rebuild(&mut self, uploads: &mut Uploads, layouts: &Layouts, settings: &Settings) {
        let mut previous = std::mem::take(&mut self.crowds);
        self.warnings.clear();

        for (name, crowd) in settings.crowds() {
            // Reusing a crowd that has the same model saves uploading the model again at every edit.
            let mut gpu_crowd = match previous.iter().position(|old| old.model.is_copy_of(&crowd.model)) {
                Some(index) => previous.remove(index),
                None => GpuCrowd::new(uploads, layouts, crowd),
            };
            gpu_crowd.upload(uploads, crowd);

            let drawn = gpu_crowd.instances.count();
            if (drawn as usize) < crowd.extras.len() {
                self.warnings
                    .push(format!("This GPU can draw only {drawn} figures of `{name}`"));
            }
            self.crowds.push(gpu_crowd);
        }
    }

    fn non_empty(&self) -> impl Iterator<Item = &GpuCrowd> {
        self.crowds.iter().filter(|crowd| crowd.instances.count() > 0)
    }

    /// Returns whether there is any figure for the compute shader to pose.
    pub fn needs_compute(&self) -> bool {
        self.non_empty().next().is_some()
    }

    /// Runs the compute shader once for each crowd, and returns the number of dispatches.
    pub fn dispatch_posing(
        &self,
        device: &wgpu::Device,
        pass: &mut wgpu::ComputePass,
        pipeline: &wgpu::ComputePipeline,
    ) -> u32 {
        let mut dispatches = 0;
        for crowd in self.non_empty() {
            let buffers = [&crowd.samples, &crowd.figures, &crowd.phases, &crowd.palette];
            let resources = buffers.map(|buffer| buffer.buffer().as_entire_binding());
            let bind_group = create_bind_group(device, &pipeline.get_bind_group_layout(0), resources);

            pass.set_pipeline(pipeline);
            pass.set_bind_group(0, &bind_group, &[]);
            pass.dispatch_workgroups(crowd.palette.count().div_ceil(WORKGROUP_SIZE), 1, 1);
            dispatches += 1;
        }
        dispatches
    }

    /// Lists the blended meshes of every figure.
    pub fn list_blended<'a>(&'a self, list: &mut Vec<BlendedMesh<'a>>) {
        for crowd in self.non_empty() {
            if let Some(shared) = &crowd.shared {
                crowd
                    .model
                    .list_blended(shared, &crowd.instances, &crowd.placements, &crowd.hidden, list);
            }
        }
    }

    /// Draws every crowd, and returns the number of draw calls. It leaves the last crowd's bind group 0 set.
    pub fn draw(&self, pass: &mut wgpu::RenderPass, pipeline: &wgpu::RenderPipeline) -> u32 {
        pass.set_pipeline(pipeline);
        let mut draws = 0;
        for crowd in self.non_empty() {
            pass.set_bind_group(0, crowd.shared.as_ref(), &[]);
            draws += crowd.model.draw(pass, &crowd.instances, &crowd.hidden);
        }
        draws
    }
}
