//! Describes the emitters whose pools a GPU turns into particles by itself, in `particle_pools.wgsl`.

use bytemuck::{Pod, Zeroable};
use feelwright_runtime::Frame;
use feelwright_runtime::particles::{CurveSegment, Picture, PoolCopy, Space};
use glam::{Quat, Vec3};

use super::ParticleList;
use crate::View;

/// One emitter's pool. It mirrors `Pool` in `particle_pools.wgsl`, which describes each field.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct GpuPool {
    rotation: Quat,
    previous_rotation: Quat,
    position: Vec3,
    steps_per_second: f32,
    previous_position: Vec3,
    material: u32,
    tint: [f32; 4],
    first_quad: u32,
    count: u32,
    pooled_before: u32,
    first_batch: u32,
    size_curve: [u32; 2],
    color_curve: [u32; 2],
    speed_curve: [u32; 2],
    first_attribute: u32,
    frame_count: u32,
    frame_rate: f32,
    padding: [u32; 3],
}

/// One segment of a curve. It mirrors `Segment` in `particle_pools.wgsl`.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct GpuSegment {
    from: [f32; 4],
    to: [f32; 4],
    leaving: [f32; 4],
    arriving: [f32; 4],
    start: f32,
    end: f32,
    padding: [u32; 2],
}

/// The pools of a picture, ready to upload. Their quads lie among those of a [`ParticleList`], which has their
/// materials.
#[derive(Default)]
pub struct PoolList {
    pub pools: Vec<GpuPool>,
    pub segments: Vec<GpuSegment>,
}

impl PoolList {
    /// Empties the list for the next picture.
    pub fn clear(&mut self) {
        self.pools.clear();
        self.segments.clear();
    }

    /// Returns the number of particles in all the pools.
    pub fn particle_count(&self) -> u32 {
        self.pools.last().map_or(0, |pool| pool.pooled_before + pool.count)
    }

    /// Appends the pools of a frame that a view shows, and its other particles to a list.
    pub fn push_frame(&mut self, list: &mut ParticleList, frame: &Frame, view: &View) {
        let rewind_seconds = view.rewind_seconds(frame);
        for (emitter, pool) in frame.streams_or_pools() {
            if view.mutes_emitter(emitter.effect, emitter.name) {
                continue;
            }

            // An emitter with a pool has no sprites, so it adds only its material.
            list.push_emitter(&emitter, rewind_seconds, view);
            if let Some(pool) = pool {
                self.push_pool(list, pool, emitter.tint);
            }
        }
    }

    /// Appends a pool whose quads follow all that a list has so far, and whose material is that list's last.
    fn push_pool(&mut self, list: &ParticleList, pool: &PoolCopy, tint: [f32; 4]) {
        let emitter = pool.emitter();
        let pooled_before = self.particle_count();
        let mut gpu_pool = GpuPool {
            rotation: Quat::IDENTITY,
            previous_rotation: Quat::IDENTITY,
            material: list.materials.len() as u32 - 1,
            tint,
            first_quad: list.draw_order.len() as u32 + pooled_before,
            count: pool.attributes().len() as u32,
            pooled_before,
            first_batch: pool.first_batch() as u32,
            size_curve: self.push_curve(emitter.size_segments()),
            color_curve: self.push_curve(emitter.color_segments()),
            speed_curve: self.push_curve(emitter.speed_segments()),
            first_attribute: pool.attributes().start as u32,
            frame_count: 1,
            ..GpuPool::zeroed()
        };

        if emitter.space == Space::Local {
            let [(previous_position, previous_rotation), (position, rotation)] = pool.transforms();
            gpu_pool.position = position.into();
            gpu_pool.rotation = Quat::from_array(rotation);
            gpu_pool.previous_position = previous_position.into();
            gpu_pool.previous_rotation = Quat::from_array(previous_rotation);
            gpu_pool.steps_per_second = pool.step_seconds().recip();
        }
        if let Picture::Image {
            columns,
            rows,
            frame_rate,
            ..
        } = emitter.picture
        {
            gpu_pool.frame_count = (columns * rows).max(1);
            gpu_pool.frame_rate = frame_rate.unwrap_or(-1.0);
        }
        self.pools.push(gpu_pool);
    }

    /// Appends a curve, and returns the indices of its first segment and its last.
    fn push_curve(&mut self, segments: impl Iterator<Item = CurveSegment>) -> [u32; 2] {
        let first = self.segments.len() as u32;
        self.segments.extend(segments.map(|segment| GpuSegment {
            from: segment.from,
            to: segment.to,
            leaving: segment.leaving,
            arriving: segment.arriving,
            start: segment.start,
            end: segment.end,
            padding: [0; 2],
        }));
        [first, self.segments.len() as u32 - 1]
    }
}
