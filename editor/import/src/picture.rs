//! Turns a texture into a PNG or a JPEG, which are the two formats that glTF allows.

use std::io::Cursor;
use std::path::Path;

use image::{DynamicImage, ImageDecoder, ImageFormat, ImageReader};

use crate::context::Context;
use crate::has_extension;

/// An encoded image that a GLB can hold.
pub struct Picture {
    pub bytes: Vec<u8>,
    pub media_type: &'static str,
}

impl Picture {
    /// `name` is the image's file name, if it has one. The error continues a sentence about the image.
    pub fn convert(context: &mut Context, bytes: &[u8], name: &str) -> Result<Self, String> {
        // A TGA file has no signature, so only its name tells.
        let by_name = has_extension(Path::new(name), "tga").then_some(ImageFormat::Tga);
        match image::guess_format(bytes).ok().or(by_name) {
            Some(format @ (ImageFormat::Png | ImageFormat::Jpeg)) => {
                context.reserve(bytes.len(), 1).map_err(too_large)?;
                Ok(Self {
                    bytes: bytes.to_vec(),
                    media_type: format.to_mime_type(),
                })
            }
            Some(format @ (ImageFormat::WebP | ImageFormat::Tga | ImageFormat::Bmp)) => Ok(Self {
                bytes: to_png(context, bytes, format)?,
                media_type: ImageFormat::Png.to_mime_type(),
            }),
            Some(_) | None => Err("is not a PNG, JPEG, WebP, TGA or BMP image".to_owned()),
        }
    }
}

fn to_png(context: &mut Context, bytes: &[u8], format: ImageFormat) -> Result<Vec<u8>, String> {
    let damaged = |error| format!("is damaged: {error}");
    let reader = ImageReader::with_format(Cursor::new(bytes), format);
    let decoder = reader.into_decoder().map_err(damaged)?;

    // Only the header has been read so far, and it says how large the pixels are.
    let pixel_bytes = usize::try_from(decoder.total_bytes()).unwrap_or(usize::MAX);
    context.reserve(pixel_bytes, 1).map_err(too_large)?;

    let pixels = DynamicImage::from_decoder(decoder).map_err(damaged)?;
    let mut png = Cursor::new(Vec::new());
    pixels.write_to(&mut png, ImageFormat::Png).map_err(damaged)?;
    Ok(png.into_inner())
}

fn too_large(_: String) -> String {
    "would take the model past 1 GiB once it is decoded".to_owned()
}
