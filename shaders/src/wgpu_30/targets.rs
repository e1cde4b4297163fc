//! The render targets that a picture passes through, and the render passes that draw into them.

use wgpu::{BindingResource, LoadOp, Operations, StoreOp, TextureFormat, TextureUsages, TextureView};

use super::bindings::{Layouts, create_bind_group};
use super::gpu_timer::{Pass, Timestamps};
use super::meshes::QUAD_VERTICES;
use super::pipelines::Pipelines;

/// The format of linear light, which may be brighter than white.
pub const HDR_FORMAT: TextureFormat = TextureFormat::Rgba16Float;
pub const DEPTH_FORMAT: TextureFormat = TextureFormat::Depth32Float;
/// The scene's samples in each pixel. Four is the one count above 1 that WebGPU guarantees.
pub const MSAA_SAMPLES: u32 = 4;
/// The side of the shadow map, in texels. Doubling it halves the blur of shadows, for four times the memory.
pub const SHADOW_MAP_SIZE: u32 = 2048;

/// The last level of the bloom chain is about this many pixels high, so that the bloom reaches as far in a picture of
/// any size.
const SMALLEST_BLOOM_HEIGHT: u32 = 16;

const CLEAR: LoadOp<wgpu::Color> = LoadOp::Clear(wgpu::Color::TRANSPARENT);

/// What it takes to begin a timed pass.
pub struct PassEncoder<'a> {
    pub encoder: &'a mut wgpu::CommandEncoder,
    pub timestamps: Timestamps<'a>,
}

/// The scene's depth as the sun sees it.
pub struct ShadowMap {
    view: TextureView,
    bind_group: wgpu::BindGroup,
}

impl ShadowMap {
    pub fn new(device: &wgpu::Device, layouts: &Layouts) -> Self {
        let view = create_readable_target(device, [SHADOW_MAP_SIZE; 2], DEPTH_FORMAT);

        // A linear comparison sampler filters the results of four depth tests in one lookup.
        let sampler = device.create_sampler(&wgpu::SamplerDescriptor {
            mag_filter: wgpu::FilterMode::Linear,
            min_filter: wgpu::FilterMode::Linear,
            compare: Some(wgpu::CompareFunction::LessEqual),
            ..Default::default()
        });
        let resources = [BindingResource::TextureView(&view), BindingResource::Sampler(&sampler)];
        let bind_group = create_bind_group(device, &layouts.shadow_map, resources);
        Self { view, bind_group }
    }

    /// Returns the bind group that lit surfaces read the map through.
    pub fn bind_group(&self) -> &wgpu::BindGroup {
        &self.bind_group
    }

    pub fn begin_pass<'a>(&self, pass_encoder: &'a mut PassEncoder) -> wgpu::RenderPass<'a> {
        pass_encoder.encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            label: Some("Shadows"),
            timestamp_writes: pass_encoder.timestamps.for_render_pass(Pass::Shadows),
            depth_stencil_attachment: Some(cleared_depth(&self.view, 1.0, StoreOp::Store)),
            ..Default::default()
        })
    }
}

/// One level of the bloom chain.
struct BloomLevel {
    view: TextureView,
    /// Samples the level bilinearly.
    bind_group: wgpu::BindGroup,
}

/// A render pass that comes after the scene pass, and has one colour target and no depth buffer.
struct PostPass<'a> {
    label: &'static str,
    target: &'a TextureView,
    load: LoadOp<wgpu::Color>,
    timestamp_writes: Option<wgpu::RenderPassTimestampWrites<'a>>,
}

/// The textures whose size depends on the picture's.
pub struct RenderTargets {
    size: [u32; 2],
    multisampled_color: TextureView,
    multisampled_depth: TextureView,
    /// The resolved scene. Its alpha holds the depth of opaque geometry.
    scene: TextureView,
    /// The particles at full size, then their bloom at half the size of each level before. There are at least two.
    bloom_chain: Vec<BloomLevel>,
    /// Reads the scene a texel at a time.
    scene_bind_group: wgpu::BindGroup,
    /// Reads the particles a texel at a time.
    particle_bind_group: wgpu::BindGroup,
}

impl RenderTargets {
    pub fn new(device: &wgpu::Device, layouts: &Layouts, size: [u32; 2]) -> Self {
        let scene = create_readable_target(device, size, HDR_FORMAT);
        let bloom_chain = create_bloom_chain(device, layouts, size);
        let bind_texture = |view| create_bind_group(device, &layouts.texture, [BindingResource::TextureView(view)]);

        Self {
            size,
            multisampled_color: create_multisampled_target(device, size, HDR_FORMAT),
            multisampled_depth: create_multisampled_target(device, size, DEPTH_FORMAT),
            scene_bind_group: bind_texture(&scene),
            particle_bind_group: bind_texture(&bloom_chain[0].view),
            scene,
            bloom_chain,
        }
    }

    pub fn size(&self) -> [u32; 2] {
        self.size
    }

    pub fn begin_scene_pass<'a>(&self, pass_encoder: &'a mut PassEncoder) -> wgpu::RenderPass<'a> {
        // Only the resolved colour outlives the pass. With reversed Z, a depth of 0 is the furthest.
        let color = wgpu::RenderPassColorAttachment {
            view: &self.multisampled_color,
            depth_slice: None,
            resolve_target: Some(&self.scene),
            ops: Operations {
                load: CLEAR,
                store: StoreOp::Discard,
            },
        };
        let depth = cleared_depth(&self.multisampled_depth, 0.0, StoreOp::Discard);

        pass_encoder.encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            label: Some("Scene"),
            timestamp_writes: pass_encoder.timestamps.for_render_pass(Pass::Scene),
            color_attachments: &[Some(color)],
            depth_stencil_attachment: Some(depth),
            ..Default::default()
        })
    }

    pub fn begin_particle_pass<'a>(
        &self,
        pass_encoder: &'a mut PassEncoder,
        shared: &wgpu::BindGroup,
    ) -> wgpu::RenderPass<'a> {
        let description = PostPass {
            label: "Particles",
            target: &self.bloom_chain[0].view,
            load: CLEAR,
            timestamp_writes: pass_encoder.timestamps.for_render_pass(Pass::Particles),
        };
        self.begin_post_pass(pass_encoder.encoder, shared, description)
    }

    /// Blurs the brightest particles into level 1 of the bloom chain, and returns the number of draw calls.
    pub fn record_bloom(&self, pass_encoder: &mut PassEncoder, shared: &wgpu::BindGroup, pipelines: &Pipelines) -> u32 {
        let mut draws = 0;
        let mut filter = |pipeline, source: &BloomLevel, target: &BloomLevel, load| {
            let description = PostPass {
                label: "Bloom",
                target: &target.view,
                load,
                timestamp_writes: pass_encoder.timestamps.for_leading_render_pass(Pass::Finish),
            };
            let mut pass = self.begin_post_pass(pass_encoder.encoder, shared, description);
            pass.set_pipeline(pipeline);
            pass.set_bind_group(2, &source.bind_group, &[]);
            pass.draw(QUAD_VERTICES, 0..1);
            draws += 1;
        };

        // Keep the light beyond white, and halve it down the chain.
        let chain = &self.bloom_chain;
        filter(&pipelines.bloom_threshold, &chain[0], &chain[1], CLEAR);
        for level in 2..chain.len() {
            filter(&pipelines.bloom_downsample, &chain[level - 1], &chain[level], CLEAR);
        }

        // Come back up, blending each level over the next larger. Level 0 keeps the particles themselves.
        for level in (2..chain.len()).rev() {
            filter(
                &pipelines.bloom_upsample,
                &chain[level],
                &chain[level - 1],
                LoadOp::Load,
            );
        }
        draws
    }

    /// Writes the final picture, and returns the number of draw calls.
    pub fn record_output(
        &self,
        pass_encoder: &mut PassEncoder,
        shared: &wgpu::BindGroup,
        pipeline: &wgpu::RenderPipeline,
        output: &TextureView,
    ) -> u32 {
        let description = PostPass {
            label: "Finish",
            target: output,
            load: CLEAR,
            timestamp_writes: pass_encoder.timestamps.for_render_pass(Pass::Finish),
        };
        let mut pass = self.begin_post_pass(pass_encoder.encoder, shared, description);

        // The pipeline for a picture without particles ignores these two bind groups.
        pass.set_pipeline(pipeline);
        pass.set_bind_group(2, &self.bloom_chain[1].bind_group, &[]);
        pass.set_bind_group(3, &self.particle_bind_group, &[]);
        pass.draw(QUAD_VERTICES, 0..1);
        1
    }

    /// Begins a pass with the shared buffers in bind group 0, and the scene in bind group 1.
    fn begin_post_pass<'a>(
        &self,
        encoder: &'a mut wgpu::CommandEncoder,
        shared: &wgpu::BindGroup,
        description: PostPass,
    ) -> wgpu::RenderPass<'a> {
        let color = wgpu::RenderPassColorAttachment {
            view: description.target,
            depth_slice: None,
            resolve_target: None,
            ops: Operations {
                load: description.load,
                store: StoreOp::Store,
            },
        };
        let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            label: Some(description.label),
            timestamp_writes: description.timestamp_writes,
            color_attachments: &[Some(color)],
            ..Default::default()
        });

        pass.set_bind_group(0, shared, &[]);
        pass.set_bind_group(1, &self.scene_bind_group, &[]);
        pass
    }
}

fn create_bloom_chain(device: &wgpu::Device, layouts: &Layouts, size: [u32; 2]) -> Vec<BloomLevel> {
    let sampler = device.create_sampler(&wgpu::SamplerDescriptor {
        mag_filter: wgpu::FilterMode::Linear,
        min_filter: wgpu::FilterMode::Linear,
        ..Default::default()
    });

    let halvings = size[1].ilog2().saturating_sub(SMALLEST_BLOOM_HEIGHT.ilog2()).max(1);
    let mut chain = Vec::new();
    for level in 0..=halvings {
        let view = create_readable_target(device, size.map(|side| (side >> level).max(1)), HDR_FORMAT);
        let resources = [BindingResource::TextureView(&view), BindingResource::Sampler(&sampler)];
        let bind_group = create_bind_group(device, &layouts.sampled_texture, resources);
        chain.push(BloomLevel { view, bind_group });
    }
    chain
}

/// Describes a depth attachment that starts its pass filled with one depth.
fn cleared_depth(view: &TextureView, depth: f32, store: StoreOp) -> wgpu::RenderPassDepthStencilAttachment<'_> {
    wgpu::RenderPassDepthStencilAttachment {
        view,
        depth_ops: Some(Operations {
            load: LoadOp::Clear(depth),
            store,
        }),
        stencil_ops: None,
    }
}

/// Creates a target that shaders can also read.
fn create_readable_target(device: &wgpu::Device, size: [u32; 2], format: TextureFormat) -> TextureView {
    create_attachment(device, size, format, 1, TextureUsages::TEXTURE_BINDING).create_view(&Default::default())
}

/// Creates a multisampled target, which is only drawn into.
fn create_multisampled_target(device: &wgpu::Device, size: [u32; 2], format: TextureFormat) -> TextureView {
    create_attachment(device, size, format, MSAA_SAMPLES, TextureUsages::empty()).create_view(&Default::default())
}

/// Creates a texture that can be drawn into, besides any other usage.
pub fn create_attachment(
    device: &wgpu::Device,
    [width, height]: [u32; 2],
    format: TextureFormat,
    sample_count: u32,
    usage: TextureUsages,
) -> wgpu::Texture {
    device.create_texture(&wgpu::TextureDescriptor {
        label: None,
        size: wgpu::Extent3d {
            width,
            height,
            depth_or_array_layers: 1,
        },
        mip_level_count: 1,
        sample_count,
        dimension: wgpu::TextureDimension::D2,
        format,
        usage: usage | TextureUsages::RENDER_ATTACHMENT,
        view_formats: &[],
    })
}
