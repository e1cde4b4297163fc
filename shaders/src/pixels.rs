//! Decodes images, and makes their mip levels.

use feelwright_runtime::model::Image;
use image::{RgbaImage, imageops};

/// The exponent of the power law that approximates the sRGB transfer function.
pub const SRGB_GAMMA: f32 = 2.2;

/// Decodes an image, and shrinks it if a side is longer than `max_side` pixels.
pub fn decode(image: &Image, max_side: u32) -> image::ImageResult<RgbaImage> {
    let mut decoded = image::load_from_memory(&image.bytes)?;
    if decoded.width().max(decoded.height()) > max_side {
        decoded = decoded.thumbnail(max_side, max_side);
    }
    Ok(decoded.into_rgba8())
}

/// Returns the bytes of an image's mip levels end to end, largest first.
pub fn mip_chain(pixels: RgbaImage, level_count: u32) -> Vec<u8> {
    let halve = |level: &RgbaImage| {
        let width = (level.width() / 2).max(1);
        let height = (level.height() / 2).max(1);
        Some(imageops::thumbnail(level, width, height))
    };
    let levels = std::iter::successors(Some(pixels), halve).take(level_count as usize);
    levels.map(RgbaImage::into_raw).collect::<Vec<_>>().concat()
}
