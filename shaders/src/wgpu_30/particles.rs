//! Draws the particles of every emitter in one call.
//!
//! There is no vertex buffer: `particles.wgsl` pulls each quad's particle and material from storage buffers. The CPU
//! fills those for small emitters, strips and flat sprites, and `particle_pools.rs` fills them for the rest.

use std::sync::Arc;

use feelwright_runtime::Frame;
use feelwright_runtime::model::Image;
use wgpu::BufferUsages;

use super::bindings::{Layouts, buffer_prefix, create_bind_group};
use super::buffer::{DynamicBuffer, Uploads, create_static_buffer};
use super::ghosts::Ghost;
use super::gpu_timer::Pass;
use super::images::upload_image;
use super::particle_pools::ParticlePools;
use super::pipelines::Pipelines;
use super::targets::PassEncoder;
use crate::particles::{Atlas, GpuParticle, ParticleList, PoolList, QUAD_INDICES};
use crate::{Overlay, View};

/// The number of quads in one instance, since a GPU is slow to start an instance. It mirrors `particles.wgsl`.
const QUADS_PER_INSTANCE: u16 = 1024;

/// The particles of a picture.
pub struct Particles {
    list: ParticleList,
    pool_list: PoolList,
    /// It is created for the first picture that has a pool.
    pools: Option<ParticlePools>,
    atlas_bind_group: wgpu::BindGroup,
    particle_buffer: DynamicBuffer,
    material_buffer: DynamicBuffer,
    draw_order_buffer: DynamicBuffer,
    /// The indices of one instance's quads.
    index_buffer: wgpu::Buffer,
    warnings: Vec<String>,
}

impl Particles {
    pub fn new(device: &wgpu::Device, queue: &wgpu::Queue, layouts: &Layouts) -> Self {
        let indices: Vec<_> = (0..QUADS_PER_INSTANCE)
            .flat_map(|quad| QUAD_INDICES.map(|corner| 4 * quad + corner))
            .collect();
        let (atlas, atlas_bind_group) = upload_atlas(device, queue, layouts, Vec::new());
        Self {
            list: ParticleList::new(atlas),
            pool_list: PoolList::default(),
            pools: None,
            atlas_bind_group,
            particle_buffer: DynamicBuffer::new(device, "Particles", BufferUsages::STORAGE),
            material_buffer: DynamicBuffer::new(device, "Particle materials", BufferUsages::STORAGE),
            draw_order_buffer: DynamicBuffer::new(device, "Particle order", BufferUsages::STORAGE),
            index_buffer: create_static_buffer(device, "Particle quads", BufferUsages::INDEX, &indices),
            warnings: Vec::new(),
        }
    }

    pub fn warnings(&self) -> impl Iterator<Item = &str> {
        self.warnings.iter().map(String::as_str)
    }

    /// Returns the number of quads to draw.
    pub fn count(&self) -> u32 {
        self.draw_order_buffer.count()
    }

    /// Collects the particles of a frame and of its ghosts, and uploads them.
    pub fn prepare(&mut self, uploads: &mut Uploads, layouts: &Layouts, frame: &Frame, ghosts: &[Ghost], view: &View) {
        self.warnings.clear();
        self.update_atlas(uploads, layouts, frame, ghosts);

        // The lifetime overlay replaces the look of each sprite, so it needs them all on the CPU.
        let leaves_pools = !view.shows_overlay(Overlay::Lifetime);
        self.collect(frame, ghosts, view, leaves_pools);
        if self.has_pools() && !ParticlePools::can_draw(uploads.device, frame, &self.list, &self.pool_list) {
            self.collect(frame, ghosts, view, false);
        }

        self.material_buffer.write(uploads, &self.list.materials);
        if self.has_pools() {
            self.upload_with_pools(uploads, frame, view);
        } else {
            self.upload_sorted(uploads, view);
        }
    }

    /// Fills the lists. With `leaves_pools`, the emitters that the frame captured as pools are left to the GPU.
    fn collect(&mut self, frame: &Frame, ghosts: &[Ghost], view: &View, leaves_pools: bool) {
        let list = &mut self.list;
        list.clear();
        self.pool_list.clear();

        // The ghosts' particles come first, so that the run's own cover those that are as far away.
        for ghost in ghosts {
            list.push_ghost(ghost.frame, ghost.color, frame, &view.for_ghost(ghost.blend));
        }
        if leaves_pools {
            self.pool_list.push_frame(list, frame, view);
        } else {
            list.push_frame(frame, view);
        }
    }

    fn has_pools(&self) -> bool {
        !self.pool_list.pools.is_empty()
    }

    /// Uploads the listed particles and the pools, and leaves room for what the compute shaders will write.
    fn upload_with_pools(&mut self, uploads: &mut Uploads, frame: &Frame, view: &View) {
        let device = uploads.device;
        let list = &self.list;
        let pooled_count = self.pool_list.particle_count() as usize;

        // Growing discards a buffer's contents, so it comes first.
        let particle_count = list.particles.len() + pooled_count;
        self.particle_buffer.resize::<GpuParticle>(device, particle_count);
        self.particle_buffer.write(uploads, &list.particles);
        let quad_count = list.draw_order.len() + pooled_count;
        self.draw_order_buffer.resize::<u32>(device, quad_count);

        let pools = self.pools.get_or_insert_with(|| ParticlePools::new(device));
        pools.upload(uploads, frame, view, list, &self.pool_list);
    }

    /// Sorts the listed particles, and uploads as many as the device has room for.
    fn upload_sorted(&mut self, uploads: &mut Uploads, view: &View) {
        let list = &mut self.list;
        list.sort(view.camera.eye(), view.camera.forward().into());

        self.particle_buffer.write(uploads, &list.particles);
        let uploaded = self.particle_buffer.count();
        if list.keep_first(uploaded) {
            self.warnings
                .push(format!("This GPU can draw only {uploaded} of the particles"));
        }
        self.draw_order_buffer.write(uploads, &list.draw_order);
    }

    /// Rebuilds the atlas if the scene has an image that is new to it, and warns of each image that has no tile.
    fn update_atlas(&mut self, uploads: &Uploads, layouts: &Layouts, frame: &Frame, ghosts: &[Ghost]) {
        let settings = frame.settings();
        let images = || {
            let of_ghost = ghosts.iter().flat_map(|ghost| ghost.frame.settings().textures());
            let only_of_ghost =
                of_ghost.filter(|image| !settings.textures().any(|own| Arc::ptr_eq(&own.bytes, &image.bytes)));
            settings.textures().chain(only_of_ghost)
        };
        if images().any(|image| self.list.atlas.find(image).is_none()) {
            (self.list.atlas, self.atlas_bind_group) =
                upload_atlas(uploads.device, uploads.queue, layouts, images().cloned().collect());
        }

        for image in settings.textures() {
            if let Some(Err(warning)) = self.list.atlas.find(image) {
                self.warnings.push(warning.clone());
            }
        }
    }

    /// Records the compute pass that turns any pools into particles, and sorts the quads.
    pub fn record_pools(&self, device: &wgpu::Device, pass_encoder: &mut PassEncoder) {
        if let Some(pools) = &self.pools
            && self.has_pools()
        {
            let mut pass = pass_encoder.encoder.begin_compute_pass(&wgpu::ComputePassDescriptor {
                label: Some("Particle pools"),
                timestamp_writes: pass_encoder.timestamps.for_leading_compute_pass(Pass::Particles),
            });
            pools.dispatch(device, &mut pass, &self.particle_buffer, &self.draw_order_buffer);
        }
    }

    /// Draws every particle, and returns the number of draw calls.
    pub fn draw(
        &self,
        device: &wgpu::Device,
        layouts: &Layouts,
        pipelines: &Pipelines,
        pass: &mut wgpu::RenderPass,
    ) -> u32 {
        // The fewer the kinds of sprite, the cheaper the shader that will do.
        let pipeline = if self.list.is_all_round() {
            &pipelines.round_particles
        } else if self.list.is_all_round_or_puffs() {
            &pipelines.puff_particles
        } else {
            &pipelines.particles
        };

        // The shader learns the number of quads from the length of the draw order.
        let quad_count = self.count();
        let resources = [
            self.particle_buffer.buffer().as_entire_binding(),
            self.material_buffer.buffer().as_entire_binding(),
            buffer_prefix(self.draw_order_buffer.buffer(), quad_count as usize * size_of::<u32>()),
        ];
        let bind_group = create_bind_group(device, &layouts.particles, resources);

        let index_count = QUAD_INDICES.len() as u32 * quad_count.min(QUADS_PER_INSTANCE.into());
        let instance_count = quad_count.div_ceil(QUADS_PER_INSTANCE.into());
        pass.set_pipeline(pipeline);
        pass.set_bind_group(2, &self.atlas_bind_group, &[]);
        pass.set_bind_group(3, &bind_group, &[]);
        pass.set_index_buffer(self.index_buffer.slice(..), wgpu::IndexFormat::Uint16);
        pass.draw_indexed(0..index_count, 0, 0..instance_count);
        1
    }
}

/// Packs some images, and returns where each is and the bind group that samples them.
fn upload_atlas(
    device: &wgpu::Device,
    queue: &wgpu::Queue,
    layouts: &Layouts,
    images: Vec<Image>,
) -> (Atlas, wgpu::BindGroup) {
    let (atlas, pixels) = Atlas::pack(images, device.limits().max_texture_dimension_2d);
    (atlas, upload_image(device, queue, layouts, pixels))
}
