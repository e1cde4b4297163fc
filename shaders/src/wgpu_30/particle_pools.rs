//! Uploads the pools of large emitters as they are simulated, and works out their colour, size and order on the GPU.

use bytemuck::{Pod, Zeroable};
use feelwright_runtime::Frame;
use glam::Vec3;
use wgpu::BufferUsages;

use super::bindings::{buffer_prefix, create_bind_group};
use super::buffer::{DynamicBuffer, Uploads, max_dynamic_bytes};
use super::pipelines::create_compute_pipeline;
use super::radix_sort::{self, RadixSort};
use super::shaders::particle_pools_module;
use crate::View;
use crate::particles::{GpuParticle, GpuPool, ParticleList, PoolList};

/// It mirrors `@workgroup_size` in `particle_pools.wgsl`.
const WORKGROUP_SIZE: u32 = 256;
/// The number of storage buffers that `particle_pools.wgsl` binds.
const STORAGE_BUFFERS: u32 = 8;

/// It mirrors `Picture` in `particle_pools.wgsl`, which describes each field.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Picture {
    eye: Vec3,
    rewind_seconds: f32,
    forward: Vec3,
    listed_count: u32,
}

/// The compute shaders that fill in the particles and the draw order of a picture that has pools.
pub struct ParticlePools {
    expand: wgpu::ComputePipeline,
    sort: RadixSort,
    needs_sorting: bool,
    picture: DynamicBuffer,
    pools: DynamicBuffer,
    segments: DynamicBuffer,
    batches: DynamicBuffer,
    attributes: DynamicBuffer,
    /// The draw order of the quads that the CPU listed.
    listed_order: DynamicBuffer,
    sort_keys: DynamicBuffer,
}

impl ParticlePools {
    /// Returns whether a device can run the shaders, and has room for a picture's pools and its other particles.
    pub fn can_draw(device: &wgpu::Device, frame: &Frame, list: &ParticleList, pools: &PoolList) -> bool {
        let limits = device.limits();
        let max_threads = limits.max_compute_invocations_per_workgroup;
        let can_run = max_threads.min(limits.max_compute_workgroup_size_x) >= WORKGROUP_SIZE.max(radix_sort::THREADS)
            && limits.max_compute_workgroup_storage_size >= radix_sort::WORKGROUP_BYTES
            && limits.max_storage_buffers_per_shader_stage >= STORAGE_BUFFERS;

        // No other buffer is larger than these, and there are no more quads than particles.
        let particle_count = list.particles.len() + pools.particle_count() as usize;
        let sizes = [
            particle_count * size_of::<GpuParticle>(),
            frame.particle_pools().batch_bytes().len(),
            size_of_val(pools.segments.as_slice()),
        ];
        let workgroups = particle_count.div_ceil(WORKGROUP_SIZE as usize);
        can_run
            && sizes.iter().all(|&size| size as u64 <= max_dynamic_bytes(&limits))
            && workgroups <= limits.max_compute_workgroups_per_dimension as usize
    }

    pub fn new(device: &wgpu::Device) -> Self {
        let new_storage = |label| DynamicBuffer::new(device, label, BufferUsages::STORAGE);
        Self {
            expand: create_compute_pipeline(device, &particle_pools_module(device), "expand"),
            sort: RadixSort::new(device),
            needs_sorting: false,
            picture: DynamicBuffer::new(device, "Particle camera", BufferUsages::UNIFORM),
            pools: new_storage("Particle pools"),
            segments: new_storage("Particle curves"),
            batches: new_storage("Particle batches"),
            attributes: new_storage("Particle attributes"),
            listed_order: new_storage("Listed particle order"),
            sort_keys: new_storage("Particle depths"),
        }
    }

    /// Uploads a frame's pools, and the order of the quads that are listed beside them.
    pub fn upload(&mut self, uploads: &mut Uploads, frame: &Frame, view: &View, list: &ParticleList, pools: &PoolList) {
        let picture = Picture {
            eye: view.camera.eye().into(),
            rewind_seconds: view.rewind_seconds(frame),
            forward: view.camera.forward(),
            listed_count: list.particles.len() as u32,
        };
        self.picture.write(uploads, &[picture]);
        self.pools.write(uploads, &pools.pools);
        self.segments.write(uploads, &pools.segments);
        self.batches.write(uploads, frame.particle_pools().batch_bytes());
        self.attributes.write(uploads, frame.particle_pools().attribute_bytes());
        self.listed_order.write(uploads, &list.draw_order);

        let quad_count = list.draw_order.len() + pools.particle_count() as usize;
        self.sort_keys.resize::<u32>(uploads.device, quad_count);
        self.needs_sorting = list.needs_sorting();
        if self.needs_sorting {
            self.sort.reserve(uploads.device, quad_count);
        }
    }

    /// Writes the pools' particles after the listed ones, and the draw order of them all.
    pub fn dispatch(
        &self,
        device: &wgpu::Device,
        pass: &mut wgpu::ComputePass,
        particles: &DynamicBuffer,
        draw_order: &DynamicBuffer,
    ) {
        let resources = [
            self.picture.buffer().as_entire_binding(),
            buffer_prefix(self.pools.buffer(), self.pools.count() as usize * size_of::<GpuPool>()),
            self.segments.buffer().as_entire_binding(),
            self.batches.buffer().as_entire_binding(),
            self.attributes.buffer().as_entire_binding(),
            self.listed_order.buffer().as_entire_binding(),
            particles.buffer().as_entire_binding(),
            buffer_prefix(draw_order.buffer(), draw_order.count() as usize * size_of::<u32>()),
            self.sort_keys.buffer().as_entire_binding(),
        ];
        let bind_group = create_bind_group(device, &self.expand.get_bind_group_layout(0), resources);
        pass.set_pipeline(&self.expand);
        pass.set_bind_group(0, &bind_group, &[]);
        pass.dispatch_workgroups(draw_order.count().div_ceil(WORKGROUP_SIZE), 1, 1);

        if self.needs_sorting {
            self.sort.dispatch(device, pass, &self.sort_keys, draw_order);
        }
    }
}
