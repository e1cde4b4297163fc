//! Characters, skinned from one palette for the whole picture, in the vertex shader or in a compute shader.

use std::sync::Arc;

use feelwright_runtime::animation::{DrawnPose, Poser};
use feelwright_runtime::model::Model;
use feelwright_runtime::physics::Shape;
use feelwright_runtime::{CharacterView, Frame, Palette, Skinning};
use glam::{Affine3A, Vec3};
use rayon::prelude::*;
use wgpu::BufferUsages;

use super::buffer::{Growing, Uploads};
use super::models::{NONE, PACKED, Uploaded, Wearer};
use super::palette::{self, Row};
use super::pipelines::{Layouts, bind};
use crate::View;
use crate::overlay::affine;

/// These mirror the compute shader: a skinned vertex, its threads in a group, and the wearers that each one sees to.
type Moved = [[f32; 4]; 2];
pub const WORKGROUP: u32 = 64;
const WEARERS_EACH: u32 = 8;

/// How many characters are posed together, on one thread.
const SQUAD: usize = 64;

/// What is kept for the character at a place among the scene's.
#[derive(Default)]
struct Posed {
    model: Option<Arc<Model>>,
    drawn: DrawnPose,
    rows: Vec<Row>,
    is_packed: bool,
}

/// A model, and those that wear it in this picture.
struct Batch {
    uploaded: Uploaded,
    wearers: Vec<Wearer>,
    buffer: Growing,
}

pub struct Characters {
    batches: Vec<Batch>,
    posed: Vec<Posed>,
    /// By squad.
    posers: Vec<Poser>,
    rows: Vec<Row>,
    palette: Growing,
    moved: Growing,
}

impl Posed {
    fn update(&mut self, character: &CharacterView, view: &View, time: f64, poser: &mut Poser) {
        if !self
            .model
            .replace(Arc::clone(character.model))
            .is_some_and(|old| Arc::ptr_eq(&old, character.model))
        {
            self.drawn = DrawnPose::default();
        }
        let joints = match view
            .study
            .as_ref()
            .filter(|it| it.character == character.name)
            .and_then(|it| it.joints.as_deref())
        {
            Some(joints) => joints,
            None if character.has_ragdoll_pose() => character.joints(view.blend, poser),
            None => self
                .drawn
                .joints(character.animator, view.blend, time, character.level, poser),
        };
        let (skin, placement) = (
            character.model.skin(),
            Affine3A::from_cols_array_2d(&character.placement(view.blend)),
        );
        self.rows.clear();
        self.is_packed =
            character.authored.palette == Palette::Packed && palette::packed(skin, joints, placement, &mut self.rows);
        if !self.is_packed {
            palette::matrices(skin, joints, placement, &mut self.rows);
        }
    }
}

impl Characters {
    pub fn new(device: &wgpu::Device) -> Self {
        let [palette, moved] =
            ["Palette", "Skinned vertices"].map(|it| Growing::new(device, it, BufferUsages::STORAGE));
        let (batches, posed, posers, rows) = Default::default();
        Self {
            batches,
            posed,
            posers,
            rows,
            palette,
            moved,
        }
    }

    /// The palette, and what the compute shader has skinned.
    pub fn buffers(&self) -> [&wgpu::Buffer; 2] {
        [self.palette.buffer(), self.moved.buffer()]
    }

    pub fn warnings(&self) -> impl Iterator<Item = &str> {
        self.batches
            .iter()
            .flat_map(|batch| &batch.uploaded.warnings)
            .map(String::as_str)
    }

    fn pose(&mut self, characters: &[CharacterView], view: &View, time: f64) {
        profiling::scope!("Posing");
        self.posed.resize_with(characters.len(), Posed::default);
        self.posers
            .resize_with(characters.len().div_ceil(SQUAD), Poser::default);
        let squads = self
            .posed
            .par_chunks_mut(SQUAD)
            .zip(characters.par_chunks(SQUAD))
            .zip(&mut self.posers);
        squads.for_each(|((posed, characters), poser)| {
            posed
                .iter_mut()
                .zip(characters)
                .for_each(|(posed, character)| posed.update(character, view, time, poser));
        });
    }

    fn batch(&mut self, uploads: &Uploads, layouts: &Layouts, model: &Arc<Model>) -> &mut Batch {
        let place = self
            .batches
            .iter()
            .position(|it| Arc::ptr_eq(&it.uploaded.model, model))
            .unwrap_or_else(|| {
                let buffer = Growing::new(uploads.device, "Wearers", BufferUsages::VERTEX | BufferUsages::STORAGE);
                self.batches.push(Batch {
                    uploaded: Uploaded::new(uploads, layouts, model),
                    wearers: Vec::new(),
                    buffer,
                });
                self.batches.len() - 1
            });
        &mut self.batches[place]
    }

    pub fn prepare(&mut self, uploads: &mut Uploads, layouts: &Layouts, frame: &Frame, view: &View) {
        let (characters, limits, mut moved) = (frame.characters().collect::<Vec<_>>(), uploads.device.limits(), 0);
        self.pose(&characters, view, view.seconds(frame));
        self.rows.clear();
        self.batches.iter_mut().for_each(|batch| batch.wearers.clear());
        for (place, character) in characters.iter().enumerate() {
            let mut wearer = Wearer::new(self.rows.len(), view.highlights_character(character.name));
            wearer.influences =
                character.level.influences.unwrap_or(8) + if self.posed[place].is_packed { PACKED } else { 0 };
            self.rows.extend(&self.posed[place].rows);
            if let Some(weights) = view
                .study
                .as_ref()
                .filter(|it| it.character == character.name)
                .and_then(|it| it.tint.as_deref())
            {
                wearer.first_tint = self.rows.len() as u32;
                palette::tints(character.model.skin(), weights, &mut self.rows);
            }
            let Batch { uploaded, wearers, .. } = self.batch(uploads, layouts, character.model);
            // What the device has no room to compute is skinned in the vertex shader.
            let (end, groups) = (
                moved + uploaded.vertices as usize,
                uploaded.vertices.div_ceil(WORKGROUP).max(wearers.len() as u32 + 1),
            );
            let fits = (end * size_of::<Moved>()) as u64
                <= limits.max_storage_buffer_binding_size.min(limits.max_buffer_size) / 2
                && groups <= limits.max_compute_workgroups_per_dimension
                && uploaded.sources.is_some();
            if character.authored.skinning == Skinning::Compute && fits {
                wearer.first_moved = std::mem::replace(&mut moved, end) as u32;
            }
            wearers.push(wearer);
        }
        for body in frame.bodies().filter(|body| view.shows(body)) {
            if let (Some(model), &Shape::Mesh { scale, .. }) = (body.model, &body.blueprint.body().shape) {
                let placement = affine(body.status.pose_at(view.blend)) * Affine3A::from_scale(Vec3::splat(scale));
                let wearer = Wearer::new(self.rows.len(), view.highlights_body(body.name));
                palette::matrices(
                    model.skin(),
                    &model.rig().skeleton().rest_matrices(),
                    placement,
                    &mut self.rows,
                );
                self.batch(uploads, layouts, model).wearers.push(wearer);
            }
        }
        self.moved.fit::<Moved>(uploads.device, moved);
        self.batches.retain(|batch| !batch.wearers.is_empty());
        self.batches
            .iter_mut()
            .for_each(|batch| batch.buffer.write(uploads, &batch.wearers));
        self.palette.write(uploads, &self.rows);
    }

    /// Whether any of them is skinned in the compute shader.
    pub fn computes(&self) -> bool {
        self.moved.count() > 0
    }

    /// Returns how many dispatches it took.
    pub fn skin(&self, device: &wgpu::Device, pass: &mut wgpu::ComputePass, pipeline: &wgpu::ComputePipeline) -> u32 {
        let dispatch = |Batch {
                            uploaded,
                            wearers,
                            buffer,
                        }: &Batch| {
            let ([sources, weaker], last) = (
                uploaded.sources.as_ref()?,
                wearers.iter().rposition(|it| it.first_moved != NONE)?,
            );
            let size = wgpu::BufferSize::new(size_of_val(&wearers[..=last]) as u64);
            let [sources, palette, moved, weaker] =
                [sources, self.palette.buffer(), self.moved.buffer(), weaker].map(wgpu::Buffer::as_entire_binding);
            let wearers = wgpu::BindingResource::Buffer(wgpu::BufferBinding {
                buffer: buffer.buffer(),
                offset: 0,
                size,
            });
            pass.set_pipeline(pipeline);
            pass.set_bind_group(
                0,
                &bind(
                    device,
                    &pipeline.get_bind_group_layout(0),
                    [sources, palette, wearers, moved, weaker],
                ),
                &[],
            );
            pass.dispatch_workgroups(uploaded.vertices.div_ceil(WORKGROUP), last as u32 / WEARERS_EACH + 1, 1);
            Some(())
        };
        self.batches.iter().filter_map(dispatch).count() as u32
    }

    /// Returns how many draw calls it made.
    pub fn draw(&self, pass: &mut wgpu::RenderPass, pipeline: &wgpu::RenderPipeline) -> u32 {
        pass.set_pipeline(pipeline);
        self.batches
            .iter()
            .map(|batch| batch.uploaded.draw(pass, &batch.buffer))
            .sum()
    }
}
