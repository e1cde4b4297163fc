//! Poses and draws characters and their props, and the bodies and particles that have a model.
//!
//! The CPU writes every skinning matrix of the picture into one palette. Each character is then skinned from that
//! palette, either in the vertex shader of each pass or once in a compute shader.

use std::sync::Arc;

use feelwright_runtime::animation::{DrawnPose, PoseScratch};
use feelwright_runtime::model::Model;
use feelwright_runtime::physics::Shape;
use feelwright_runtime::{CharacterHandle, CharacterView, Frame, Palette, Skinning};
use glam::{Affine3A, Vec3};
use rayon::prelude::*;
use wgpu::BufferUsages;

use super::bindings::{Layouts, SharedBuffers, buffer_prefix, create_bind_group};
use super::blending::BlendedMesh;
use super::buffer::{DynamicBuffer, Uploads, max_storage_bytes};
use super::hidden_meshes::HiddenMeshes;
use super::models::{GpuModel, LEVEL, MAX_INFLUENCES, MORPHED, ModelInstance, NONE, PACKED_PALETTE};
use super::morphs;
use super::palette::{self, Row};
use super::shaders::WORKGROUP_SIZE;
use crate::View;
use crate::overlay::pose_matrix;
use crate::particles::{mesh_emitters, placed_particles};

/// A position and a normal in world space. It mirrors `SkinnedVertex` in `skin.wgsl`.
type SkinnedVertex = [[f32; 4]; 2];

/// Each compute thread reads one vertex and skins it for this many instances. It mirrors `compute_skin.wgsl`.
const INSTANCES_PER_THREAD: u32 = 8;

/// The number of characters that one CPU task poses. More share one scratch buffer; fewer spread better over threads.
const CHARACTERS_PER_TASK: usize = 64;

/// One character's pose, ready for the palette.
#[derive(Default)]
struct PosedCharacter {
    /// The character and the model that `lod_pose` was evaluated for.
    handle: Option<CharacterHandle>,
    model: Option<Arc<Model>>,
    /// The poses that are kept between pictures when the level of detail lowers the rate of evaluation.
    lod_pose: DrawnPose,
    palette_rows: Vec<Row>,
    /// Whether `palette_rows` holds packed joints in place of matrices.
    is_packed: bool,
    /// The morph weights, or nothing if they are all at rest.
    morph_rows: Vec<Row>,
    /// The matrix from model space to world space of each of its props, visible or not.
    prop_placements: Vec<Affine3A>,
}

impl PosedCharacter {
    fn update(&mut self, character: &CharacterView, view: &View, time: f64, scratch: &mut PoseScratch) {
        // Poses that were kept for another character, or for another model, do not fit this one.
        let has_same_model = self
            .model
            .as_ref()
            .is_some_and(|model| Arc::ptr_eq(model, character.model));
        if !has_same_model || self.handle != Some(character.handle) {
            self.handle = Some(character.handle);
            self.model = Some(Arc::clone(character.model));
            self.lod_pose = DrawnPose::default();
        }

        // The level of detail applies only to a pose that comes straight from the animator.
        let joints = match view.preview_joints(character.name) {
            Some(joints) => joints,
            None if character.has_modified_pose() => character.joints(view.blend, scratch),
            None => self
                .lod_pose
                .joints(character.animator, view.blend, time, character.level, scratch),
        };

        // A pose that cannot be packed falls back to matrices.
        let skin = character.model.skin();
        let placement = character.placement(view.blend);
        let world_from_model = Affine3A::from_cols_array_2d(&placement);
        self.palette_rows.clear();
        self.is_packed = false;
        if character.authored.palette == Palette::Packed {
            self.is_packed = palette::try_push_packed(skin, joints, world_from_model, &mut self.palette_rows);
        }
        if !self.is_packed {
            palette::push_matrices(skin, joints, world_from_model, &mut self.palette_rows);
        }

        // Props follow the very pose that is drawn, so they stay in the hand at any level of detail.
        self.prop_placements.clear();
        for prop in character.props() {
            let world_from_prop = Affine3A::from_cols_array_2d(&prop.placement(placement, joints));
            self.prop_placements.push(world_from_prop);
        }

        self.update_morph_weights(character, view, scratch);
    }

    fn update_morph_weights(&mut self, character: &CharacterView, view: &View, scratch: &mut PoseScratch) {
        let weights = match view.preview_morph_weights(character.name) {
            Some(weights) => weights,
            None => character.morph_weights(view.blend, scratch),
        };
        let targets = character.model.rig().skeleton().morph_targets();
        self.morph_rows.clear();
        morphs::push_weights(weights, targets, &mut self.morph_rows);
    }
}

/// A model, and its instances in this picture.
struct Batch {
    model: GpuModel,
    instances: Vec<ModelInstance>,
    /// The matrix from model space to world space of each instance.
    placements: Vec<Affine3A>,
    instance_buffer: DynamicBuffer,
    hidden: HiddenMeshes,
    /// Whether the model is that of a prop which is hidden in this picture.
    has_hidden_prop: bool,
}

impl Batch {
    fn new(uploads: &Uploads, layouts: &Layouts, model: &Arc<Model>) -> Self {
        let usage = BufferUsages::VERTEX | BufferUsages::STORAGE;
        Self {
            model: GpuModel::new(uploads, layouts, model),
            instances: Vec::new(),
            placements: Vec::new(),
            hidden: HiddenMeshes::default(),
            has_hidden_prop: false,
            instance_buffer: DynamicBuffer::new(uploads.device, "Model instances", usage),
        }
    }

    /// Returns whether the compute shader can skin one more instance, which would bring the picture's skinned vertices
    /// to `total_vertices`.
    fn can_compute_another(&self, total_vertices: usize, limits: &wgpu::Limits) -> bool {
        let output_bytes = (total_vertices * size_of::<SkinnedVertex>()) as u64;
        let vertex_workgroups = self.model.vertex_count().div_ceil(WORKGROUP_SIZE);
        let instance_count = self.instances.len() as u32 + 1;

        output_bytes <= max_storage_bytes(limits) / 2
            && vertex_workgroups.max(instance_count) <= limits.max_compute_workgroups_per_dimension
            && self.model.compute_input().is_some()
    }
}

/// The models of a picture, apart from those of crowds.
pub struct Characters {
    batches: Vec<Batch>,
    /// The pose of each character, in the frame's order.
    posed: Vec<PosedCharacter>,
    /// One scratch buffer for each CPU task.
    scratches: Vec<PoseScratch>,
    palette_rows: Vec<Row>,
    palette: DynamicBuffer,
    /// The output of the compute shader.
    skinned_vertices: DynamicBuffer,
}

impl Characters {
    pub fn new(device: &wgpu::Device) -> Self {
        Self {
            batches: Vec::new(),
            posed: Vec::new(),
            scratches: Vec::new(),
            palette_rows: Vec::new(),
            palette: DynamicBuffer::new(device, "Palette", BufferUsages::STORAGE),
            skinned_vertices: DynamicBuffer::new(device, "Skinned vertices", BufferUsages::STORAGE),
        }
    }

    /// Returns the buffers of the bind group 0 that these characters are drawn with.
    pub fn shared_buffers<'a>(&'a self, globals: &'a wgpu::Buffer) -> SharedBuffers<'a> {
        SharedBuffers {
            globals,
            palette: self.palette.buffer(),
            skinned_vertices: self.skinned_vertices.buffer(),
        }
    }

    pub fn warnings(&self) -> impl Iterator<Item = &str> {
        self.batches.iter().flat_map(|batch| batch.model.warnings())
    }

    /// Poses a frame's characters, and uploads the palette and the instances of each model.
    pub fn prepare(&mut self, uploads: &mut Uploads, layouts: &Layouts, frame: &Frame, view: &View) {
        let characters: Vec<_> = frame.characters().collect();
        self.pose(&characters, view, view.time(frame));

        self.palette_rows.clear();
        for batch in &mut self.batches {
            batch.instances.clear();
            batch.placements.clear();
            batch.hidden.clear();
            batch.has_hidden_prop = false;
        }
        self.push_characters(uploads, layouts, &characters, view);
        self.push_props(uploads, layouts, &characters, view);
        self.push_mesh_bodies(uploads, layouts, frame, view);
        self.push_model_particles(uploads, layouts, frame, view);

        // A model that nothing uses any more is dropped from the GPU.
        self.batches
            .retain(|batch| batch.has_hidden_prop || !batch.instances.is_empty());
        for batch in &mut self.batches {
            batch.instance_buffer.write(uploads, &batch.instances);
        }
        self.palette.write(uploads, &self.palette_rows);
    }

    /// Evaluates every character's pose, in parallel.
    fn pose(&mut self, characters: &[CharacterView], view: &View, time: f64) {
        profiling::scope!("Posing");
        let task_count = characters.len().div_ceil(CHARACTERS_PER_TASK);
        self.posed.resize_with(characters.len(), PosedCharacter::default);
        self.scratches.resize_with(task_count, PoseScratch::default);

        let tasks = self
            .posed
            .par_chunks_mut(CHARACTERS_PER_TASK)
            .zip(characters.par_chunks(CHARACTERS_PER_TASK))
            .zip(&mut self.scratches);
        tasks.for_each(|((poses, characters), scratch)| {
            for (pose, character) in poses.iter_mut().zip(characters) {
                pose.update(character, view, time, scratch);
            }
        });
    }

    /// Adds an instance for each posed character, and makes room for the compute shader's output.
    fn push_characters(&mut self, uploads: &Uploads, layouts: &Layouts, characters: &[CharacterView], view: &View) {
        let limits = uploads.device.limits();
        let mut skinned_vertex_count = 0;

        for (character, posed) in characters.iter().zip(&self.posed) {
            let batch = find_or_add_batch(&mut self.batches, uploads, layouts, character.model);

            // Each character's rows follow those of the one before: any morph weights, its pose, and then any tints.
            self.palette_rows.extend(&posed.morph_rows);
            let mut instance = instance_of(character, view, self.palette_rows.len());
            instance.skinning_mode = character.level.influences.unwrap_or(MAX_INFLUENCES);
            if posed.is_packed {
                instance.skinning_mode += PACKED_PALETTE;
            }
            if !posed.morph_rows.is_empty() && batch.model.can_morph() {
                instance.skinning_mode += MORPHED;
            }
            self.palette_rows.extend(&posed.palette_rows);

            if let Some(weights) = view.preview_tint(character.name) {
                instance.first_tint_row = self.palette_rows.len() as u32;
                palette::push_tints(character.model.skin(), weights, &mut self.palette_rows);
            }

            // What the device has no room to compute is skinned in the vertex shader.
            let total_vertices = skinned_vertex_count + batch.model.vertex_count() as usize;
            if character.authored.skinning == Skinning::Compute && batch.can_compute_another(total_vertices, &limits) {
                instance.first_skinned_vertex = skinned_vertex_count as u32;
                skinned_vertex_count = total_vertices;
            }

            let index = batch.instances.len() as u32;
            for name in character.hidden() {
                batch.model.hide(name, index..index + 1, &mut batch.hidden);
            }
            batch.instances.push(instance);
            batch
                .placements
                .push(Affine3A::from_cols_array_2d(&character.placement(view.blend)));
        }

        self.skinned_vertices
            .resize::<SkinnedVertex>(uploads.device, skinned_vertex_count);
    }

    /// Adds an instance for each visible prop, in its model's rest pose.
    fn push_props(&mut self, uploads: &Uploads, layouts: &Layouts, characters: &[CharacterView], view: &View) {
        for (character, posed) in characters.iter().zip(&self.posed) {
            for (prop, &world_from_prop) in character.props().zip(&posed.prop_placements) {
                // A hidden prop keeps its model on the GPU, so that showing it causes no hitch.
                let batch = find_or_add_batch(&mut self.batches, uploads, layouts, prop.model);
                batch.has_hidden_prop |= !prop.is_visible;
                if !prop.is_visible {
                    continue;
                }

                let instance = instance_of(character, view, self.palette_rows.len());
                batch.instances.push(instance);
                batch.placements.push(world_from_prop);
                let joints = prop.model.rig().skeleton().rest_matrices();
                palette::push_matrices(prop.model.skin(), &joints, world_from_prop, &mut self.palette_rows);
            }
        }
    }

    /// Adds an instance for each body whose shape is a mesh. It is drawn as a character in its rest pose.
    fn push_mesh_bodies(&mut self, uploads: &Uploads, layouts: &Layouts, frame: &Frame, view: &View) {
        for body in frame.bodies() {
            if view.shows_body(&body)
                && let Some(model) = body.model
                && let Shape::Mesh { scale, .. } = body.blueprint.body().shape
            {
                let mut instance = ModelInstance::new(self.palette_rows.len(), view.highlights_body(body.name));
                instance.skinning_mode += LEVEL;
                let world_from_body = pose_matrix(body.status.pose_at(view.blend));
                let world_from_model = world_from_body * Affine3A::from_scale(Vec3::splat(scale));
                let joints = model.rig().skeleton().rest_matrices();
                palette::push_matrices(model.skin(), &joints, world_from_model, &mut self.palette_rows);

                let batch = find_or_add_batch(&mut self.batches, uploads, layouts, model);
                batch.instances.push(instance);
                batch.placements.push(world_from_model);
            }
        }
    }

    /// Adds an instance for each particle that is drawn as a model, in that model's rest pose.
    fn push_model_particles(&mut self, uploads: &Uploads, layouts: &Layouts, frame: &Frame, view: &View) {
        for emitter in mesh_emitters(frame, view) {
            let Some(model) = emitter.model else { continue };
            let joints = model.rig().skeleton().rest_matrices();
            let batch = find_or_add_batch(&mut self.batches, uploads, layouts, model);

            for (sprite, world_from_particle) in placed_particles(emitter, view.rewind_seconds(frame)) {
                let world_from_model = world_from_particle * Affine3A::from_scale(Vec3::splat(sprite.size));
                batch.instances.push(ModelInstance::new(self.palette_rows.len(), false));
                batch.placements.push(world_from_model);
                palette::push_matrices(model.skin(), &joints, world_from_model, &mut self.palette_rows);
            }
        }
    }

    /// Returns whether any character is skinned in the compute shader.
    pub fn needs_compute(&self) -> bool {
        self.skinned_vertices.count() > 0
    }

    /// Runs the compute shader once for each model that needs it, and returns the number of dispatches.
    pub fn dispatch_skinning(
        &self,
        device: &wgpu::Device,
        pass: &mut wgpu::ComputePass,
        pipeline: &wgpu::ComputePipeline,
    ) -> u32 {
        let mut dispatches = 0;
        for batch in &self.batches {
            // The dispatch stops at the last instance that is computed. The shader skips any others before that.
            let last_computed = batch
                .instances
                .iter()
                .rposition(|instance| instance.first_skinned_vertex != NONE);
            let (Some(input), Some(last_computed)) = (batch.model.compute_input(), last_computed) else {
                continue;
            };
            let instances = &batch.instances[..=last_computed];

            // The order is that of the bindings in `compute_skin.wgsl`.
            let resources = [
                input.vertices.as_entire_binding(),
                self.palette.buffer().as_entire_binding(),
                buffer_prefix(batch.instance_buffer.buffer(), size_of_val(instances)),
                self.skinned_vertices.buffer().as_entire_binding(),
                input.extra_influences.as_entire_binding(),
                batch.model.morph_deltas().as_entire_binding(),
            ];
            let bind_group = create_bind_group(device, &pipeline.get_bind_group_layout(0), resources);

            // Vertices run along X, and instances along Y.
            let vertex_workgroups = batch.model.vertex_count().div_ceil(WORKGROUP_SIZE);
            let instance_workgroups = (instances.len() as u32).div_ceil(INSTANCES_PER_THREAD);
            pass.set_pipeline(pipeline);
            pass.set_bind_group(0, &bind_group, &[]);
            pass.dispatch_workgroups(vertex_workgroups, instance_workgroups, 1);
            dispatches += 1;
        }
        dispatches
    }

    /// Lists the blended meshes of every instance. `shared` is the bind group of [`Self::shared_buffers`].
    pub fn list_blended<'a>(&'a self, shared: &'a wgpu::BindGroup, list: &mut Vec<BlendedMesh<'a>>) {
        for batch in &self.batches {
            batch
                .model
                .list_blended(shared, &batch.instance_buffer, &batch.placements, &batch.hidden, list);
        }
    }

    /// Draws every batch, and returns the number of draw calls.
    pub fn draw(&self, pass: &mut wgpu::RenderPass, pipeline: &wgpu::RenderPipeline) -> u32 {
        pass.set_pipeline(pipeline);
        let mut draws = 0;
        for batch in &self.batches {
            draws += batch.model.draw(pass, &batch.instance_buffer, &batch.hidden);
        }
        draws
    }
}

/// Returns an instance that is highlighted and flashes as a character does.
fn instance_of(character: &CharacterView, view: &View, first_pose_row: usize) -> ModelInstance {
    let is_highlighted = view.highlights_character(character.name) || view.highlights_character(character.like);
    let mut instance = ModelInstance::new(first_pose_row, is_highlighted);
    instance.flash = character.flash(view.blend).map(|share| (share * 255.0).round() as u8);
    instance
}

/// Returns a model's batch, uploading the model if it has none yet.
fn find_or_add_batch<'a>(
    batches: &'a mut Vec<Batch>,
    uploads: &Uploads,
    layouts: &Layouts,
    model: &Arc<Model>,
) -> &'a mut Batch {
    match batches.iter().position(|batch| batch.model.is_copy_of(model)) {
        Some(index) => &mut batches[index],
        None => batches.push_mut(Batch::new(uploads, layouts, model)),
    }
}
