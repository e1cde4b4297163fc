//! The textures that are drawn into on the way to a picture.

use wgpu::{BindingResource, LoadOp, Operations, StoreOp, TextureFormat, TextureUsages, TextureView};

use super::pipelines::{Layouts, Pipelines, bind};
use super::stopwatch::{Pass, Stamps};

pub const LIGHT: TextureFormat = TextureFormat::Rgba16Float;
pub const DEPTH: TextureFormat = TextureFormat::Depth32Float;
pub const SAMPLES: u32 = 4;
pub const SHADOW_SIDE: u32 = 2048;

pub fn attachment(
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

/// Multisampled textures are only drawn into; the others are read as well.
fn view(device: &wgpu::Device, size: [u32; 2], format: TextureFormat, samples: u32) -> TextureView {
    let usage = if samples == 1 {
        TextureUsages::TEXTURE_BINDING
    } else {
        TextureUsages::empty()
    };
    attachment(device, size, format, samples, usage).create_view(&Default::default())
}

const CLEAR: LoadOp<wgpu::Color> = LoadOp::Clear(wgpu::Color::TRANSPARENT);

fn pass<'a>(
    encoder: &'a mut wgpu::CommandEncoder,
    (label, timestamp_writes): (&str, Option<wgpu::RenderPassTimestampWrites>),
    color: Option<(&TextureView, Option<&TextureView>, LoadOp<wgpu::Color>)>,
    depth: Option<(&TextureView, Operations<f32>)>,
) -> wgpu::RenderPass<'a> {
    let color = color.map(|(view, resolve_target, load)| {
        let store = if resolve_target.is_some() {
            StoreOp::Discard
        } else {
            StoreOp::Store
        };
        Some(wgpu::RenderPassColorAttachment {
            view,
            depth_slice: None,
            resolve_target,
            ops: Operations { load, store },
        })
    });
    encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
        label: Some(label),
        timestamp_writes,
        color_attachments: color.as_slice(),
        depth_stencil_attachment: depth.map(|(view, ops)| wgpu::RenderPassDepthStencilAttachment {
            view,
            depth_ops: Some(ops),
            stencil_ops: None,
        }),
        ..Default::default()
    })
}

pub struct Shadows {
    map: TextureView,
    pub bindings: wgpu::BindGroup,
}

impl Shadows {
    pub fn new(device: &wgpu::Device, layouts: &Layouts) -> Self {
        let map = view(device, [SHADOW_SIDE; 2], DEPTH, 1);
        let sampler = device.create_sampler(&wgpu::SamplerDescriptor {
            mag_filter: wgpu::FilterMode::Linear,
            min_filter: wgpu::FilterMode::Linear,
            compare: Some(wgpu::CompareFunction::LessEqual),
            ..Default::default()
        });
        let resources = [BindingResource::TextureView(&map), BindingResource::Sampler(&sampler)];
        Self {
            bindings: bind(device, &layouts.shadows, resources),
            map,
        }
    }

    pub fn pass<'a>(&self, encoder: &'a mut wgpu::CommandEncoder, stamps: &mut Stamps) -> wgpu::RenderPass<'a> {
        pass(
            encoder,
            ("Shadows", stamps.render(Pass::Shadows, [true; 2])),
            None,
            Some((
                &self.map,
                Operations {
                    load: LoadOp::Clear(1.0),
                    store: StoreOp::Store,
                },
            )),
        )
    }
}

/// A texture of light, and the bindings that sample it smoothly.
struct Level {
    view: TextureView,
    smooth: wgpu::BindGroup,
}

pub struct Targets {
    pub size: [u32; 2],
    samples: TextureView,
    depth: TextureView,
    scene: TextureView,
    /// The particles, then the bloom around them at ever smaller sizes.
    levels: Vec<Level>,
    /// Of the scene and of the particles, to read by the pixel.
    bindings: [wgpu::BindGroup; 2],
}

impl Targets {
    pub fn new(device: &wgpu::Device, layouts: &Layouts, size: [u32; 2]) -> Self {
        let (scene, linear) = (view(device, size, LIGHT, 1), wgpu::FilterMode::Linear);
        let sampler = device.create_sampler(&wgpu::SamplerDescriptor {
            mag_filter: linear,
            min_filter: linear,
            ..Default::default()
        });
        // The smallest is about 16 pixels high, so that the bloom reaches as far in a picture of any size.
        let levels = (0..=size[1].ilog2().saturating_sub(4).max(1)).map(|level| {
            let view = view(device, size.map(|side| (side >> level).max(1)), LIGHT, 1);
            let resources = [BindingResource::TextureView(&view), BindingResource::Sampler(&sampler)];
            Level {
                smooth: bind(device, &layouts.image, resources),
                view,
            }
        });
        let levels: Vec<_> = levels.collect();
        let bindings =
            [&scene, &levels[0].view].map(|it| bind(device, &layouts.light, [BindingResource::TextureView(it)]));
        Self {
            size,
            samples: view(device, size, LIGHT, SAMPLES),
            depth: view(device, size, DEPTH, SAMPLES),
            scene,
            levels,
            bindings,
        }
    }

    pub fn scene_pass<'a>(&self, encoder: &'a mut wgpu::CommandEncoder, stamps: &mut Stamps) -> wgpu::RenderPass<'a> {
        let depth = Operations {
            load: LoadOp::Clear(0.0),
            store: StoreOp::Discard,
        };
        pass(
            encoder,
            ("Scene", stamps.render(Pass::Scene, [true; 2])),
            Some((&self.samples, Some(&self.scene), CLEAR)),
            Some((&self.depth, depth)),
        )
    }

    /// One that can read the scene.
    fn after_scene<'a>(
        &self,
        encoder: &'a mut wgpu::CommandEncoder,
        shared: &wgpu::BindGroup,
        label: (&str, Option<wgpu::RenderPassTimestampWrites>),
        (into, load): (&TextureView, LoadOp<wgpu::Color>),
    ) -> wgpu::RenderPass<'a> {
        let mut pass = pass(encoder, label, Some((into, None, load)), None);
        pass.set_bind_group(0, shared, &[]);
        pass.set_bind_group(1, &self.bindings[0], &[]);
        pass
    }

    pub fn particle_pass<'a>(
        &self,
        encoder: &'a mut wgpu::CommandEncoder,
        shared: &wgpu::BindGroup,
        stamps: &mut Stamps,
    ) -> wgpu::RenderPass<'a> {
        self.after_scene(
            encoder,
            shared,
            ("Particles", stamps.render(Pass::Particles, [true; 2])),
            (&self.levels[0].view, CLEAR),
        )
    }

    /// Makes the picture of the scene, and of the particles and their bloom if any were drawn. Returns how many draw
    /// calls that took.
    pub fn finish(
        &self,
        (encoder, stamps): (&mut wgpu::CommandEncoder, &mut Stamps),
        (shared, pipelines): (&wgpu::BindGroup, &Pipelines),
        has_particles: bool,
        into: &TextureView,
    ) -> u32 {
        let coarser = (1..self.levels.len()).map(|to| {
            (
                to - 1,
                to,
                if to == 1 { &pipelines.glow } else { &pipelines.shrink },
                CLEAR,
            )
        });
        let finer = (2..self.levels.len())
            .rev()
            .map(|from| (from, from - 1, &pipelines.spread, LoadOp::Load));
        let mut draws = 0;
        for (from, to, pipeline, load) in coarser.chain(finer).filter(|_| has_particles) {
            let label = ("Bloom", stamps.render(Pass::Finish, [draws == 0, false]));
            let mut pass = self.after_scene(encoder, shared, label, (&self.levels[to].view, load));
            pass.set_pipeline(pipeline);
            pass.set_bind_group(2, &self.levels[from].smooth, &[]);
            pass.draw(0..4, 0..1);
            draws += 1;
        }
        let mut pass = self.after_scene(
            encoder,
            shared,
            ("Finish", stamps.render(Pass::Finish, [draws == 0, true])),
            (into, CLEAR),
        );
        pass.set_pipeline(if has_particles {
            &pipelines.compose
        } else {
            &pipelines.finish
        });
        pass.set_bind_group(2, &self.levels[1].smooth, &[]);
        pass.set_bind_group(3, &self.bindings[1], &[]);
        pass.draw(0..4, 0..1);
        draws + 1
    }
}
