//! Encoding pictures as PNG and animations as GIF, and writing them without losing anything.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use color_quant::NeuQuant;
use feelwright_params::Problem;
use xxhash_rust::xxh3::xxh3_64;

use super::paths;
use super::save::{self, SetAside};

/// A GIF counts time in hundredths of a second, so this rate plays at exactly real speed.
pub const GIF_FRAMES_A_SECOND: u16 = 25;

/// The entry of a GIF's palette that leaves a pixel as it was in the frame before. The entries below it are colours.
const UNCHANGED: u8 = 255;

/// The palette is learnt from one in so many of the sample's pixels.
const SAMPLING_INTERVAL: i32 = 10;

/// Colours that agree in this many high bits of each channel share an entry of the palette.
const LOOKUP_BITS: u32 = 7;

#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub enum PictureFormat {
    Png,
    Gif,
}

impl PictureFormat {
    pub const ALL: [Self; 2] = [Self::Png, Self::Gif];

    pub fn extension(self) -> &'static str {
        match self {
            Self::Png => "png",
            Self::Gif => "gif",
        }
    }

    /// The format that a file's name asks for.
    pub fn of(file: &Path) -> Option<Self> {
        Self::ALL
            .into_iter()
            .find(|format| paths::has_extension(file, format.extension()))
    }
}

/// Fails if a file is there and is not a picture. A slip of the keys must not replace a preset or a model.
pub fn check_replaceable(file: &Path) -> Result<(), Problem> {
    if !file.is_file() {
        return Ok(());
    }

    let mut start = Vec::new();
    let read = File::open(file).and_then(|opened| opened.take(32).read_to_end(&mut start));
    read.map_err(|error| Problem::in_file(file, format!("already exists, and cannot be read: {error}")))?;

    // A script may make an empty temporary file to draw into.
    let is_picture = start.is_empty() || image::guess_format(&start).is_ok();
    if !is_picture || paths::is_preset(file) || paths::is_importable(file) {
        return Err(Problem::in_file(file, "already exists, and is not a picture"));
    }
    Ok(())
}

/// Writes an encoded picture. One that is there is set aside, unless it is just as Feelwright wrote it.
pub fn write(file: &Path, bytes: &[u8]) -> Result<Option<SetAside>, Problem> {
    check_replaceable(file)?;
    save::write(file, bytes, |old| is_own_gif(old) || is_own_png(old))
}

/// Encodes a picture, with Feelwright named as the software that made it.
pub fn encode_png(rgba: &[u8], [width, height]: [u32; 2]) -> Result<Vec<u8>, png::EncodingError> {
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, width, height);
    encoder.set_color(png::ColorType::Rgba);
    encoder.set_compression(png::Compression::Fast);
    encoder.add_text_chunk("Software".to_owned(), "Feelwright".to_owned())?;

    let mut writer = encoder.write_header()?;
    writer.write_image_data(rgba)?;
    writer.finish()?;
    Ok(bytes)
}

/// Whether a file is just what [`encode_png`] makes of its pixels. One that a paint program has saved since is not.
fn is_own_png(bytes: &[u8]) -> bool {
    let Ok(picture) = image::load_from_memory(bytes) else {
        return false;
    };
    let size = [picture.width(), picture.height()];
    encode_png(&picture.into_rgba8(), size).is_ok_and(|encoded| encoded == bytes)
}

/// Encodes a looping animation, a frame at a time. All frames share a palette, so that colours do not flicker.
pub struct GifEncoder {
    encoder: gif::Encoder<Vec<u8>>,
    size: [u16; 2],
    palette: Vec<[u8; 3]>,
    /// The nearest entry of the palette to each colour that has been met, and `UNCHANGED` for the rest.
    nearest: Vec<u8>,
    /// The entry that each pixel shows after the frames so far.
    shown: Vec<u8>,
}

impl GifEncoder {
    /// The palette suits the pixels of `sample`. It also has the `exact` colours, which may be too rare to be learnt.
    pub fn new(size: [u16; 2], sample: &[[u8; 4]], exact: &[[u8; 3]]) -> Result<Self, gif::EncodingError> {
        let learnt_count = usize::from(UNCHANGED) - exact.len();
        let learnt = NeuQuant::new(SAMPLING_INTERVAL, learnt_count, sample.as_flattened()).color_map_rgb();
        let palette = [exact, learnt.as_chunks().0].concat();

        let mut encoder = gif::Encoder::new(Vec::new(), size[0], size[1], palette.as_flattened())?;
        encoder.set_repeat(gif::Repeat::Infinite)?;
        Ok(Self {
            encoder,
            size,
            palette,
            nearest: vec![UNCHANGED; 1 << (3 * LOOKUP_BITS)],
            shown: vec![UNCHANGED; usize::from(size[0]) * usize::from(size[1])],
        })
    }

    pub fn add_frame(&mut self, pixels: &[[u8; 4]]) -> Result<(), gif::EncodingError> {
        // Long runs of unchanged pixels compress to almost nothing.
        let mut entries = Vec::with_capacity(pixels.len());
        for (index, [red, green, blue, _]) in pixels.iter().enumerate() {
            let entry = self.nearest_entry([*red, *green, *blue]);
            let before = std::mem::replace(&mut self.shown[index], entry);
            entries.push(if entry == before { UNCHANGED } else { entry });
        }

        let mut frame = gif::Frame::from_indexed_pixels(self.size[0], self.size[1], entries, Some(UNCHANGED));
        frame.delay = 100 / GIF_FRAMES_A_SECOND;
        frame.dispose = gif::DisposalMethod::Keep;
        self.encoder.write_frame(&frame)
    }

    fn nearest_entry(&mut self, color: [u8; 3]) -> u8 {
        let high_bits = color.map(|channel| usize::from(channel >> (8 - LOOKUP_BITS)));
        let slot = high_bits.into_iter().fold(0, |slot, bits| (slot << LOOKUP_BITS) | bits);

        if self.nearest[slot] == UNCHANGED {
            let squared_distance = |entry: &u8| -> u32 {
                let channels = self.palette[usize::from(*entry)].into_iter().zip(color);
                channels.map(|(one, other)| u32::from(one.abs_diff(other)).pow(2)).sum()
            };
            self.nearest[slot] = (0..UNCHANGED).min_by_key(squared_distance).unwrap_or_default();
        }
        self.nearest[slot]
    }

    /// The size of the file so far.
    pub fn byte_count(&self) -> usize {
        self.encoder.get_ref().len()
    }

    /// Ends the file with a comment that holds a hash of all before it.
    pub fn finish(mut self) -> Result<Vec<u8>, gif::EncodingError> {
        let comment = signature(self.encoder.get_ref());
        self.encoder
            .write_raw_extension(gif::Extension::Comment.into(), &[comment.as_bytes()])?;
        self.encoder.into_inner()
    }
}

fn signature(contents: &[u8]) -> String {
    format!("Feelwright {:016x}", xxh3_64(contents))
}

/// Whether a file ends with the signature of the rest of it.
fn is_own_gif(bytes: &[u8]) -> bool {
    // Three bytes open a comment. One closes it, and one more closes the file.
    let Some(contents_length) = bytes.len().checked_sub(3 + signature(&[]).len() + 2) else {
        return false;
    };
    let (contents, ending) = bytes.split_at(contents_length);
    ending[3..].starts_with(signature(contents).as_bytes())
}
