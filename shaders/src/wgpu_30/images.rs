//! Uploads images as mipmapped textures.

use feelwright_runtime::model::shading::{Filter, Sampler, Wrap};
use image::RgbaImage;
use wgpu::BindingResource;
use wgpu::util::DeviceExt;

use super::bindings::{Layouts, create_bind_group};
use crate::pixels::mip_chain;

/// Clamping the level of detail to this keeps a sampler to the full-size image. A clamp of zero would also keep it to
/// its magnification filter. The Vulkan specification gives this value for `VkSamplerCreateInfo`.
const UNMIPPED_MAX_LOD: f32 = 0.25;

/// Uploads sRGB pixels with a full mip chain, and returns a bind group that samples them trilinearly and repeats them.
pub fn upload_image(
    device: &wgpu::Device,
    queue: &wgpu::Queue,
    layouts: &Layouts,
    pixels: RgbaImage,
) -> wgpu::BindGroup {
    let view = upload_texture(device, queue, pixels, wgpu::TextureFormat::Rgba8UnormSrgb);
    let sampler = create_sampler(device, Sampler::DEFAULT);
    let resources = [BindingResource::TextureView(&view), BindingResource::Sampler(&sampler)];
    create_bind_group(device, &layouts.sampled_texture, resources)
}

/// Uploads pixels with a full mip chain. The format must have four channels of 8 bits.
pub fn upload_texture(
    device: &wgpu::Device,
    queue: &wgpu::Queue,
    pixels: RgbaImage,
    format: wgpu::TextureFormat,
) -> wgpu::TextureView {
    let size = wgpu::Extent3d {
        width: pixels.width(),
        height: pixels.height(),
        depth_or_array_layers: 1,
    };
    let mip_level_count = size.max_mips(wgpu::TextureDimension::D2);
    let bytes = mip_chain(pixels, mip_level_count);

    let descriptor = wgpu::TextureDescriptor {
        label: None,
        size,
        mip_level_count,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format,
        usage: wgpu::TextureUsages::TEXTURE_BINDING,
        view_formats: &[],
    };
    let texture = device.create_texture_with_data(queue, &descriptor, Default::default(), &bytes);
    texture.create_view(&Default::default())
}

pub fn create_sampler(device: &wgpu::Device, sampler: Sampler) -> wgpu::Sampler {
    let filter_mode = |filter| match filter {
        Filter::Nearest => wgpu::FilterMode::Nearest,
        Filter::Linear => wgpu::FilterMode::Linear,
    };
    let [address_mode_u, address_mode_v] = sampler.wrap.map(|wrap| match wrap {
        Wrap::Repeat => wgpu::AddressMode::Repeat,
        Wrap::MirroredRepeat => wgpu::AddressMode::MirrorRepeat,
        Wrap::ClampToEdge => wgpu::AddressMode::ClampToEdge,
    });

    let mut descriptor = wgpu::SamplerDescriptor {
        address_mode_u,
        address_mode_v,
        mag_filter: filter_mode(sampler.magnification),
        min_filter: filter_mode(sampler.minification),
        mipmap_filter: wgpu::MipmapFilterMode::Nearest,
        ..Default::default()
    };
    match sampler.mipmap {
        Some(Filter::Nearest) => {}
        Some(Filter::Linear) => descriptor.mipmap_filter = wgpu::MipmapFilterMode::Linear,
        None => descriptor.lod_max_clamp = UNMIPPED_MAX_LOD,
    }
    device.create_sampler(&descriptor)
}
