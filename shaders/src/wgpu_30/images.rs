//! A model's images.

use std::io::Cursor;

use feelwright_runtime::model::Image;
use image::{RgbaImage, imageops};
use wgpu::BindingResource;
use wgpu::util::DeviceExt;

use super::pipelines::{Layouts, bind};

pub fn decode(image: &Image, most_pixels: u32) -> image::ImageResult<RgbaImage> {
    let decoded = image::ImageReader::new(Cursor::new(&image.bytes))
        .with_guessed_format()?
        .decode()?;
    let too_large = decoded.width().max(decoded.height()) > most_pixels;
    Ok(if too_large {
        decoded.thumbnail(most_pixels, most_pixels)
    } else {
        decoded
    }
    .into_rgba8())
}

pub fn upload_image(
    device: &wgpu::Device,
    queue: &wgpu::Queue,
    layouts: &Layouts,
    pixels: RgbaImage,
) -> wgpu::BindGroup {
    let size = wgpu::Extent3d {
        width: pixels.width(),
        height: pixels.height(),
        depth_or_array_layers: 1,
    };
    let mip_level_count = size.max_mips(wgpu::TextureDimension::D2);
    let halved = |level: &RgbaImage| {
        Some(imageops::thumbnail(
            level,
            (level.width() / 2).max(1),
            (level.height() / 2).max(1),
        ))
    };
    let levels = std::iter::successors(Some(pixels), halved).take(mip_level_count as usize);
    let descriptor = wgpu::TextureDescriptor {
        label: None,
        size,
        mip_level_count,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format: wgpu::TextureFormat::Rgba8UnormSrgb,
        usage: wgpu::TextureUsages::TEXTURE_BINDING,
        view_formats: &[],
    };
    let bytes = levels.map(RgbaImage::into_raw).collect::<Vec<_>>().concat();
    let view = device
        .create_texture_with_data(queue, &descriptor, Default::default(), &bytes)
        .create_view(&Default::default());
    let sampler = device.create_sampler(&wgpu::SamplerDescriptor {
        address_mode_u: wgpu::AddressMode::Repeat,
        address_mode_v: wgpu::AddressMode::Repeat,
        mag_filter: wgpu::FilterMode::Linear,
        min_filter: wgpu::FilterMode::Linear,
        mipmap_filter: wgpu::MipmapFilterMode::Linear,
        ..Default::default()
    });
    bind(
        device,
        &layouts.image,
        [BindingResource::TextureView(&view), BindingResource::Sampler(&sampler)],
    )
}
