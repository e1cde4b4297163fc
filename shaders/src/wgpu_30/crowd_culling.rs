//! Chooses which of a crowd's figures a pass draws, and at which level of detail (LOD).

use std::ops::Range;

use glam::{Affine3A, Mat4, Vec4, Vec4Swizzles};
use wgpu::BufferUsages;

use super::buffer::{DynamicBuffer, Uploads};
use super::crowd_lods::{ModelLods, PoseBounds, largest_scale};
use super::models::ModelInstance;

/// How a pass sees the world.
#[derive(Clone, Copy, PartialEq)]
pub struct Projection {
    pub clip_from_world: Mat4,
    /// The height of the pass's target, in pixels.
    pub height: f32,
}

impl Projection {
    /// Returns the four sides of the view frustum, as planes whose unit normals point inwards.
    fn side_planes(&self) -> [Vec4; 4] {
        let [x, y, w] = [0, 1, 3].map(|row| self.clip_from_world.row(row));
        [w + x, w - x, w + y, w - y].map(|plane| plane / plane.xyz().length())
    }

    /// Returns the metres that one pixel covers at the nearest point of a sphere. It is negative behind the eye.
    fn pixel_size(&self, centre: Vec4, radius: f32) -> f32 {
        // Clip W is the depth in perspective, and otherwise 1.
        let [y, w] = [1, 3].map(|row| self.clip_from_world.row(row));
        let nearest_w = w.dot(centre) - w.xyz().length() * radius;
        2.0 * nearest_w / (y.xyz().length() * self.height)
    }
}

/// All of a crowd's figures.
pub struct Figures<'a> {
    /// The matrix from model space to world space of each figure.
    pub placements: &'a [Affine3A],
    pub instances: &'a [ModelInstance],
    pub bounds: PoseBounds,
    pub lods: &'a ModelLods,
}

/// The instances that are drawn at one LOD.
pub struct LodRun {
    pub lod: usize,
    pub instances: Range<u32>,
}

/// The figures of one crowd that one pass draws.
pub struct VisibleFigures {
    /// The most that a figure's LOD may stray from its model, in pixels.
    max_error: f32,
    /// The projection that they were chosen for. Figures stay where they are, so the choice holds until it changes.
    projection: Option<Projection>,
    instances: DynamicBuffer,
    runs: Vec<LodRun>,
}

impl VisibleFigures {
    pub fn new(device: &wgpu::Device, max_error: f32) -> Self {
        Self {
            max_error,
            projection: None,
            instances: DynamicBuffer::new(device, "Visible figures", BufferUsages::VERTEX),
            runs: Vec::new(),
        }
    }

    /// Forgets the choice, for a crowd that has changed.
    pub fn invalidate(&mut self) {
        self.projection = None;
    }

    /// Chooses the figures for a projection, and uploads their instances.
    pub fn update(&mut self, uploads: &mut Uploads, projection: Projection, figures: &Figures) {
        if self.projection.replace(projection) == Some(projection) {
            return;
        }

        // Find the error that each figure in the frustum may have, in model space.
        let planes = projection.side_planes();
        let mut visible = Vec::new();
        for (placement, &instance) in figures.placements.iter().zip(figures.instances) {
            let scale = largest_scale(placement);
            let centre = placement.transform_point3(figures.bounds.centre).extend(1.0);
            let radius = figures.bounds.radius * scale;
            if !planes.iter().any(|plane| plane.dot(centre) < -radius) {
                let in_world = self.max_error * projection.pixel_size(centre, radius);
                visible.push((in_world / (scale * figures.bounds.growth), instance));
            }
        }

        // The least error comes first. That groups the figures by LOD, and draws the nearer ones before the further.
        visible.sort_by(|(first, _), (second, _)| first.total_cmp(second));
        self.runs.clear();
        for (index, &(allowed_error, _)) in (0..).zip(&visible) {
            let lod = figures.lods.coarsest_within(allowed_error);
            match self.runs.last_mut() {
                Some(run) if run.lod == lod => run.instances.end += 1,
                Some(_) | None => self.runs.push(LodRun {
                    lod,
                    instances: index..index + 1,
                }),
            }
        }

        let instances: Vec<_> = visible.into_iter().map(|(_, instance)| instance).collect();
        self.instances.write(uploads, &instances);
    }

    /// Returns the vertex buffer that the runs' instances are in.
    pub fn instances(&self) -> &DynamicBuffer {
        &self.instances
    }

    pub fn runs(&self) -> &[LodRun] {
        &self.runs
    }
}
