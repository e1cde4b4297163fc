//! The textures that are drawn into on the way to a picture.

use wgpu::{BindingResource, LoadOp, Operations, StoreOp, TextureFormat, TextureUsages, TextureView};

use super::pipelines::{Layouts, bind};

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
        size: wgpu::Extent3d { width, height, depth_or_array_layers: 1 },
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
    let usage = if samples == 1 { TextureUsages::TEXTURE_BINDING } else { TextureUsages::empty() };
    attachment(device, size, format, samples, usage).create_view(&Default::default())
}

fn pass<'a>(
    encoder: &'a mut wgpu::CommandEncoder,
    color: Option<(&TextureView, Option<&TextureView>)>,
    depth: Option<(&TextureView, Operations<f32>)>,
) -> wgpu::RenderPass<'a> {
    let color = color.map(|(view, resolve_target)| {
        let store = if resolve_target.is_some() { StoreOp::Discard } else { StoreOp::Store };
        let ops = Operations { load: LoadOp::Clear(wgpu::Color::BLACK), store };
        Some(wgpu::RenderPassColorAttachment { view, depth_slice: None, resolve_target, ops })
    });
    encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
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
        Self { bindings: bind(device, &layouts.shadows, resources), map }
    }

    pub fn pass<'a>(&self, encoder: &'a mut wgpu::CommandEncoder) -> wgpu::RenderPass<'a> {
        pass(encoder, None, Some((&self.map, Operations { load: LoadOp::Clear(1.0), store: StoreOp::Store })))
    }
}

pub struct Targets {
    pub size: [u32; 2],
    samples: TextureView,
    depth: TextureView,
    light: TextureView,
    bindings: wgpu::BindGroup,
}

impl Targets {
    pub fn new(device: &wgpu::Device, layouts: &Layouts, size: [u32; 2]) -> Self {
        let light = view(device, size, LIGHT, 1);
        let bindings = bind(device, &layouts.light, [BindingResource::TextureView(&light)]);
        Self {
            size,
            samples: view(device, size, LIGHT, SAMPLES),
            depth: view(device, size, DEPTH, SAMPLES),
            light,
            bindings,
        }
    }

    pub fn scene_pass<'a>(&self, encoder: &'a mut wgpu::CommandEncoder) -> wgpu::RenderPass<'a> {
        let depth = Operations { load: LoadOp::Clear(0.0), store: StoreOp::Discard };
        pass(encoder, Some((&self.samples, Some(&self.light))), Some((&self.depth, depth)))
    }

    pub fn finish_pass<'a>(&self, encoder: &'a mut wgpu::CommandEncoder, into: &TextureView) -> wgpu::RenderPass<'a> {
        let mut pass = pass(encoder, Some((into, None)), None);
        pass.set_bind_group(1, &self.bindings, &[]);
        pass
    }
}
