//! Packs every particle image into one texture, so that one draw call serves them all.
//!
//! Each image is stretched to a square whose side is a power of two. Laid largest first along a Z-order (Morton)
//! curve, such squares leave no gaps, and stay apart at every mip level.

use std::cmp::Reverse;
use std::sync::Arc;

use feelwright_runtime::model::Image;
use image::{RgbaImage, imageops};

use crate::pixels::{SRGB_GAMMA, decode};

/// The longest side of an atlas, in pixels. It is wgpu's default limit for a texture.
const MAX_ATLAS_SIDE: u32 = 8192;

/// The square that an image takes in the atlas, in pixels.
#[derive(Clone, Copy)]
pub struct Tile {
    /// The top left corner.
    pub corner: [u32; 2],
    /// The length of each side.
    pub side: u32,
}

/// An image that the atlas was asked to hold.
struct Entry {
    image: Image,
    /// The image's tile, or a warning that says why it has none.
    tile: Result<Tile, String>,
}

/// Where each image is in a texture atlas.
pub struct Atlas {
    entries: Vec<Entry>,
    side: u32,
}

impl Atlas {
    /// Lays images out in a square of at most `max_side` pixels. Returns its pixels too, with premultiplied alpha.
    pub fn pack(images: Vec<Image>, max_side: u32) -> (Self, RgbaImage) {
        let max_side = MAX_ATLAS_SIDE.min(max_side);
        let mut decoded: Vec<_> = images
            .into_iter()
            .map(|image| (decode(&image, max_side), image))
            .collect();
        decoded.sort_by_key(|(pixels, _)| Reverse(pixels.as_ref().map_or(0, tile_side)));

        // An image that fails keeps an entry, so that it is not decoded again for every picture.
        let mut packer = Packer::new(max_side);
        let mut entries = Vec::new();
        for (pixels, image) in decoded {
            let tile = match pixels {
                Ok(pixels) => packer.insert(pixels),
                Err(error) => Err(format!("cannot be decoded ({error})")),
            };
            let tile = tile.map_err(|cause| format!("{} {cause}, so the built-in sprite is shown", image.name));
            entries.push(Entry { image, tile });
        }

        let pixels = packer.into_image();
        let side = pixels.width();
        (Self { entries, side }, pixels)
    }

    /// Returns an image's tile or the reason that it has none, or `None` if the atlas was not built with that image.
    pub fn find(&self, image: &Image) -> Option<&Result<Tile, String>> {
        let entry = self
            .entries
            .iter()
            .find(|entry| Arc::ptr_eq(&entry.image.bytes, &image.bytes))?;
        Some(&entry.tile)
    }

    /// Returns the width and height of the texture, in pixels.
    pub fn side(&self) -> u32 {
        self.side
    }
}

/// Lays out images, which must come largest first.
struct Packer {
    max_side: u32,
    /// The area taken so far, which is also the Morton code of the next free pixel.
    used_area: u32,
    placed: Vec<(Tile, RgbaImage)>,
}

impl Packer {
    fn new(max_side: u32) -> Self {
        Self {
            max_side,
            used_area: 0,
            placed: Vec::new(),
        }
    }

    fn insert(&mut self, pixels: RgbaImage) -> Result<Tile, String> {
        let side = tile_side(&pixels);
        let max_side = self.max_side;
        if self.used_area + side.pow(2) > max_side.pow(2) {
            return Err(format!(
                "does not fit among the scene's other images in {max_side} × {max_side} pixels"
            ));
        }

        let corner = decode_morton(self.used_area);
        let tile = Tile { corner, side };
        self.used_area += side.pow(2);
        self.placed.push((tile, pixels));
        Ok(tile)
    }

    /// Draws every image into the smallest square that holds them, whose side is a power of two.
    fn into_image(self) -> RgbaImage {
        let side = (f64::from(self.used_area).sqrt().ceil() as u32).next_power_of_two();
        let mut atlas = RgbaImage::new(side, side);
        for (tile, mut pixels) in self.placed {
            premultiply_alpha(&mut pixels);
            if pixels.dimensions() != (tile.side, tile.side) {
                pixels = imageops::resize(&pixels, tile.side, tile.side, imageops::FilterType::Triangle);
            }
            imageops::replace(&mut atlas, &pixels, tile.corner[0].into(), tile.corner[1].into());
        }
        atlas
    }
}

fn tile_side(pixels: &RgbaImage) -> u32 {
    pixels.width().max(pixels.height()).next_power_of_two()
}

/// Returns the X and Y that are interleaved in a Morton code: X in the even bits, and Y in the odd ones.
fn decode_morton(code: u32) -> [u32; 2] {
    let even_bits = |number: u32| (0..16).map(|bit| (number >> (2 * bit) & 1) << bit).sum();
    [even_bits(code), even_bits(code >> 1)]
}

/// Multiplies colour by alpha, so that filtering does not bleed a transparent pixel's colour into its neighbours.
fn premultiply_alpha(pixels: &mut RgbaImage) {
    // The pixels are sRGB. Multiplying linear light by alpha multiplies its encoding by alpha^(1 / gamma).
    let factors: [f32; 256] = std::array::from_fn(|alpha| (alpha as f32 / 255.0).powf(1.0 / SRGB_GAMMA));
    for image::Rgba([color @ .., alpha]) in pixels.pixels_mut() {
        let factor = factors[usize::from(*alpha)];
        for channel in color {
            *channel = (f32::from(*channel) * factor).round() as u8;
        }
    }
}
