//! Poses and draws crowds.
//!
//! A crowd's clips are sampled once into skinning matrices, which stay on the GPU. A compute shader interpolates each
//! figure's palette from those samples, so a picture uploads only one number for each figure.
//!
//! The shadow pass and the scene pass each draw only the figures in their own view, at the level of detail that their
//! size there needs.

use bytemuck::{Pod, Zeroable};
use feelwright_runtime::model::Surface;
use feelwright_runtime::model::shading::MapKind;
use feelwright_runtime::{BuiltCrowd, Frame, Settings};
use glam::Affine3A;
use wgpu::BufferUsages;

use super::bindings::{Layouts, SharedBuffers, create_bind_group};
use super::blending::BlendedMesh;
use super::buffer::{DynamicBuffer, Uploads, matrix_rows};
use super::crowd_culling::{Figures, VisibleFigures};
use super::crowd_lods::{ModelLods, PoseBounds};
use super::crowd_samples::{SampledClip, sample_clips, spread_poses};
use super::globals::Globals;
use super::hidden_meshes::HiddenMeshes;
use super::models::{GpuModel, ModelInstance};
use super::palette::{ROWS_PER_MATRIX, Row};
use super::pipelines::{FigurePipelines, Pipelines};
use super::shaders::WORKGROUP_SIZE;
use crate::View;

/// A figure is drawn at the coarsest level of detail whose error is within this many pixels. Raising it draws fewer
/// triangles, and makes distant figures thinner. Chosen by comparing pictures.
const MAX_ERROR_PIXELS: f32 = 0.18;
/// The same for its shadow, in texels of the shadow map, whose filter hides more.
const MAX_ERROR_SHADOW_TEXELS: f32 = 0.35;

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

/// One crowd on the GPU.
struct GpuCrowd {
    model: GpuModel,

    // These change only with the settings.
    /// The skinning matrices in model space, by clip, then sample, then joint.
    samples: DynamicBuffer,
    figures: DynamicBuffer,
    /// The instance of every figure, for its blended meshes, and the same on the CPU.
    instances: DynamicBuffer,
    instance_list: Vec<ModelInstance>,
    /// The matrix from model space to world space of each figure.
    placements: Vec<Affine3A>,
    hidden: HiddenMeshes,
    bounds: PoseBounds,
    /// `None` until the crowd has had something to draw.
    lods: Option<ModelLods>,

    // These change with the camera.
    in_scene: VisibleFigures,
    in_shadow_map: VisibleFigures,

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
            instance_list: Vec::new(),
            placements: Vec::new(),
            hidden: HiddenMeshes::default(),
            bounds: PoseBounds::default(),
            lods: None,
            in_scene: VisibleFigures::new(uploads.device, MAX_ERROR_PIXELS),
            in_shadow_map: VisibleFigures::new(uploads.device, MAX_ERROR_SHADOW_TEXELS),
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
        self.instance_list.clear();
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
            self.instance_list
                .push(ModelInstance::new(index * joint_count * ROWS_PER_MATRIX, false));
        }

        self.hidden.clear();
        for name in &crowd.hidden_meshes {
            self.model.hide(name, 0..figure_count as u32, &mut self.hidden);
        }

        // Simplifying is slow, so the LODs are kept through every edit that leaves the poses as they were.
        if figure_count > 0 && !samples.is_empty() {
            let poses = spread_poses(&samples, joint_count);
            if !self.lods.as_ref().is_some_and(|lods| lods.suits(&poses)) {
                self.lods = Some(ModelLods::new(uploads.device, &self.model, &crowd.model, poses));
            }
        }
        self.bounds = PoseBounds::new(&crowd.model, &samples);
        self.in_scene.invalidate();
        self.in_shadow_map.invalidate();

        let sample_rows: Vec<_> = samples.into_iter().map(matrix_rows).collect();
        self.samples.write(uploads, &sample_rows);
        self.figures.write(uploads, &figures);
        self.instances.write(uploads, &self.instance_list);
    }

    /// Chooses the figures of both passes.
    fn cull(&mut self, uploads: &mut Uploads, globals: &Globals) {
        let Some(lods) = &self.lods else {
            return;
        };
        let figures = Figures {
            placements: &self.placements,
            instances: &self.instance_list,
            bounds: self.bounds,
            lods,
        };
        self.in_scene.update(uploads, globals.scene_projection(), &figures);
        self.in_shadow_map
            .update(uploads, globals.shadow_projection(), &figures);
    }

    /// Draws some figures, and returns the number of draw calls. `general` draws the meshes that are not plain.
    fn draw(
        &self,
        pass: &mut wgpu::RenderPass,
        figures: &VisibleFigures,
        plain: &FigurePipelines,
        general: &wgpu::RenderPipeline,
    ) -> u32 {
        let Some(lods) = &self.lods else {
            return 0;
        };
        pass.set_bind_group(0, self.shared.as_ref(), &[]);
        pass.set_vertex_buffer(1, figures.instances().buffer().slice(..));

        let mut draws = 0;
        for (submesh, (mesh, _)) in self.model.meshes().enumerate() {
            // Every figure hides the same meshes.
            if self.hidden.hides_any(submesh) {
                continue;
            }

            // A figure's placement never mirrors it, but its pose may.
            pass.set_pipeline(if self.bounds.is_mirrored || !is_plain(&mesh.surface) {
                general
            } else if mesh.surface.double_sided {
                &plain.double_sided
            } else {
                &plain.one_sided
            });
            for run in figures.runs() {
                let triangles = lods.triangles(submesh, run.lod);
                draws += self
                    .model
                    .draw_triangles(pass, submesh, triangles, run.instances.clone());
            }
        }
        draws
    }
}

/// Returns whether `figures.wgsl` can draw a surface: whether it is opaque, and has no map but a base colour.
fn is_plain(surface: &Surface) -> bool {
    let mut maps = MapKind::ALL.into_iter().zip(surface.shading.maps);
    let has_other_maps = maps.any(|(kind, map)| kind != MapKind::BaseColor && map.is_some());
    !(surface.blended || surface.cutoff > 0.0 || has_other_maps)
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

    /// Chooses the figures that each pass draws, and their levels of detail. It follows [`Self::prepare`].
    pub fn cull(&mut self, uploads: &mut Uploads, globals: &Globals) {
        for crowd in &mut self.crowds {
            crowd.cull(uploads, globals);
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
    pub fn draw(&self, pass: &mut wgpu::RenderPass, pipelines: &Pipelines) -> u32 {
        let mut draws = 0;
        for crowd in self.non_empty() {
            draws += crowd.draw(pass, &crowd.in_scene, &pipelines.figure, &pipelines.skinned);
        }
        draws
    }

    /// Draws every crowd into the shadow map, as [`Self::draw`] does into the scene.
    pub fn draw_shadows(&self, pass: &mut wgpu::RenderPass, pipelines: &Pipelines) -> u32 {
        let mut draws = 0;
        for crowd in self.non_empty() {
            draws += crowd.draw(
                pass,
                &crowd.in_shadow_map,
                &pipelines.figure_shadow,
                &pipelines.skinned_shadow,
            );
        }
        draws
    }
}
