//! Every particle image in one texture, so that one draw serves them all.

use std::sync::Arc;

use feelwright_runtime::model::Image;
use image::{RgbaImage, imageops};

use super::images::{decode, upload_image};
use super::pipelines::Layouts;

/// In pixels.
const LONGEST_SIDE: u32 = 8192;

/// Where an image is: its corner and its side, in pixels.
#[derive(Clone, Copy)]
pub struct Tile {
    pub corner: [u32; 2],
    pub side: u32,
}

pub struct Atlas {
    /// Each image that was asked for, with its tile or why it has none.
    entries: Vec<(Image, Result<Tile, String>)>,
    pub side: u32,
    pub bindings: wgpu::BindGroup,
}

impl Atlas {
    /// Each image is stretched to a square whose side is a power of two. Laid largest first along a Z curve, such
    /// squares leave no gaps, and stay apart at every mip level.
    pub fn new(device: &wgpu::Device, queue: &wgpu::Queue, layouts: &Layouts, images: Vec<Image>) -> Self {
        let most = LONGEST_SIDE.min(device.limits().max_texture_dimension_2d);
        let side_of = |pixels: &RgbaImage| pixels.width().max(pixels.height()).next_power_of_two();
        let mut decoded: Vec<_> = images.into_iter().map(|image| (decode(&image, most), image)).collect();
        decoded.sort_by_key(|(pixels, _)| std::cmp::Reverse(pixels.as_ref().map_or(0, side_of)));
        let (mut used, mut tiles, mut entries) = (0, Vec::new(), Vec::new());
        for (pixels, image) in decoded {
            let tile = pixels
                .map_err(|error| format!("cannot be decoded ({error})"))
                .and_then(|pixels| {
                    let tile = Tile {
                        corner: [used, used >> 1].map(even_bits),
                        side: side_of(&pixels),
                    };
                    if used + tile.side.pow(2) > most.pow(2) {
                        return Err(format!(
                            "does not fit among the scene's other images in {most} × {most} pixels"
                        ));
                    }
                    used += tile.side.pow(2);
                    tiles.push((tile, pixels));
                    Ok(tile)
                });
            let tile = tile.map_err(|cause| format!("{} {cause}, so the built-in sprite is shown", image.name));
            entries.push((image, tile));
        }
        let side = (f64::from(used).sqrt().ceil() as u32).next_power_of_two();
        let mut sheet = RgbaImage::new(side, side);
        for (tile, mut pixels) in tiles {
            premultiply(&mut pixels);
            if pixels.dimensions() != (tile.side, tile.side) {
                pixels = imageops::resize(&pixels, tile.side, tile.side, imageops::FilterType::Triangle);
            }
            imageops::replace(&mut sheet, &pixels, tile.corner[0].into(), tile.corner[1].into());
        }
        Self {
            entries,
            side,
            bindings: upload_image(device, queue, layouts, sheet),
        }
    }

    /// `None` if it was not asked for.
    pub fn find(&self, image: &Image) -> Option<&Result<Tile, String>> {
        self.entries
            .iter()
            .find(|(own, _)| Arc::ptr_eq(&own.bytes, &image.bytes))
            .map(|(_, tile)| tile)
    }
}

fn even_bits(number: u32) -> u32 {
    (0..16).map(|bit| (number >> (2 * bit) & 1) << bit).sum()
}

/// So that the colour of a clear pixel does not bleed into its neighbours. sRGB is near enough to a power of 2.2.
fn premultiply(pixels: &mut RgbaImage) {
    let factors: [f32; 256] = std::array::from_fn(|alpha| (alpha as f32 / 255.0).powf(1.0 / 2.2));
    for image::Rgba([color @ .., alpha]) in pixels.pixels_mut() {
        color
            .iter_mut()
            .for_each(|it| *it = (f32::from(*it) * factors[usize::from(*alpha)]).round() as u8);
    }
}
