//! The legend in the corner of a saved picture: which run is which, and which values differ.
//!
//! The command line has no interface to draw text with, so the legend is rasterised here.

use ab_glyph::{Font, FontArc, FontVec, OutlinedGlyph, ScaleFont, point};
use feelwright_render::wgpu_30::Picture;

use super::Comparison;
use crate::document::wording::{SEPARATOR, item_words};
use crate::document::{ItemKind, differences};
use crate::util::text::counted;

// The colours of the editor's dark theme.
pub const BRIGHT: [u8; 3] = [0xe8, 0xea, 0xee];
const PLAIN: [u8; 3] = [0xb4, 0xb9, 0xc2];
const PLATE: [u8; 3] = [0x0f, 0x11, 0x14];
const PLATE_OPACITY: f32 = 0.85;

/// The text is this share of the picture's height, but no less than so many pixels.
const TEXT_SHARE: f32 = 1.0 / 42.0;
const MIN_TEXT_PIXELS: f32 = 13.0;
/// The distance from one line to the next, and the margins, in heights of the text.
const LINE_SPACING: f32 = 1.2;
const MARGIN: f32 = 0.5;

const MAX_LISTED_DIFFERENCES: usize = 4;

/// The legend, laid out in pixels of the picture.
pub struct Legend {
    /// The left, top, right and bottom of the plate behind the text.
    plate: [u32; 4],
    glyphs: Vec<(OutlinedGlyph, [u8; 3])>,
}

struct TextLine {
    text: String,
    color: [u8; 3],
}

impl Legend {
    pub fn new(comparison: &Comparison, title: &str) -> Self {
        let lines = text_lines(comparison, title);
        let fonts = fonts_for(lines.iter().flat_map(|line| line.text.chars()));

        let [width, height] = comparison.size.map(|side| side as f32);
        let text_pixels = (height * TEXT_SHARE).max(MIN_TEXT_PIXELS).round();
        let margin = (text_pixels * MARGIN).round();
        let line_pixels = (text_pixels * LINE_SPACING).round();

        // Set each line, a letter at a time, in the first font that has the letter.
        let mut glyphs = Vec::new();
        let mut right: f32 = 0.0;
        let mut baseline = 2.0 * margin - (line_pixels - text_pixels);
        for line in &lines {
            baseline += line_pixels;
            let mut pen = 2.0 * margin;
            for letter in line.text.chars() {
                let has_letter = |font: &&FontArc| font.glyph_id(letter).0 != 0;
                let Some(font) = fonts.iter().find(has_letter).or(fonts.first()) else {
                    continue;
                };

                // A line that is too long for the picture ends in an ellipsis.
                let is_last = pen + 2.0 * (text_pixels + margin) > width;
                let id = font.glyph_id(if is_last { '…' } else { letter });
                let outline =
                    font.outline_glyph(id.with_scale_and_position(text_pixels, point(pen, baseline - margin / 2.0)));
                glyphs.extend(outline.map(|outline| (outline, line.color)));
                pen += font.as_scaled(text_pixels).h_advance(id);
                if is_last {
                    break;
                }
            }
            right = right.max(pen);
        }

        Self {
            plate: [margin, margin, right + margin, baseline + margin].map(|edge| edge as u32),
            glyphs,
        }
    }

    pub fn paint(&self, picture: &mut Picture) {
        let [left, top, right, bottom] = self.plate;
        for y in top..bottom {
            for x in left..right {
                blend(picture, [x, y], PLATE, PLATE_OPACITY);
            }
        }

        for (glyph, color) in &self.glyphs {
            let corner = glyph.px_bounds().min;
            glyph.draw(|x, y, coverage| blend(picture, [corner.x as u32 + x, corner.y as u32 + y], *color, coverage));
        }
    }
}

fn text_lines(comparison: &Comparison, title: &str) -> Vec<TextLine> {
    let line = |text: String, color| TextLine { text, color };
    let solid = &comparison.solid;
    let mut lines = vec![line(title.to_owned(), BRIGHT)];
    if comparison.ghosts.is_empty() {
        lines.push(line(solid.label.clone(), solid.color));
        return lines;
    }
    lines.push(line(format!("● Solid: {}", solid.label), solid.color));

    // Each ghost is followed by the values in which it differs. Several ghosts share the room for those.
    let listed_count = (MAX_LISTED_DIFFERENCES / comparison.ghosts.len()).max(1);
    for ghost in &comparison.ghosts {
        let differences = differences(ghost.inputs.settings.scene(), solid.inputs.settings.scene());
        let remark = if differences.is_empty() {
            "no value differs"
        } else {
            "values: ghost → solid"
        };
        lines.push(line(format!("○ Ghost: {} ({remark})", ghost.label), ghost.color));

        for difference in differences.iter().take(listed_count) {
            let owner = item_words(&ItemKind::around(&difference.path));
            let text = format!("    {owner}{SEPARATOR}{}: {}", difference.label, difference.summary);
            lines.push(line(text, BRIGHT));
        }
        if differences.len() > listed_count {
            let rest = counted(differences.len() - listed_count, "more value");
            lines.push(line(format!("    and {rest}"), PLAIN));
        }
    }
    lines
}

/// The editor's own font, and then one of the system's for each letter that the fonts before it lack.
fn fonts_for(letters: impl Iterator<Item = char>) -> Vec<FontArc> {
    let mut fonts = Vec::from_iter(FontArc::try_from_slice(damascene_fonts_inter::INTER_VARIABLE));
    let mut system_fonts = None;

    for letter in letters.filter(|letter| !letter.is_control()) {
        if fonts.iter().any(|font| font.glyph_id(letter).0 != 0) {
            continue;
        }
        let database = system_fonts.get_or_insert_with(|| {
            let mut database = fontdb::Database::new();
            database.load_system_fonts();
            database
        });

        // A face is copied only once it is known to have the letter.
        let copy_if_it_has_letter = |bytes: &[u8], index| {
            let face = ab_glyph::FontRef::try_from_slice_and_index(bytes, index).ok()?;
            if face.glyph_id(letter).0 == 0 {
                return None;
            }
            FontVec::try_from_vec_and_index(bytes.to_vec(), index).ok()
        };
        let found = database
            .faces()
            .find_map(|face| database.with_face_data(face.id, copy_if_it_has_letter)?);
        fonts.extend(found.map(FontArc::new));
    }
    fonts
}

/// Lays a colour over a pixel, if the picture has that pixel.
fn blend(picture: &mut Picture, [x, y]: [u32; 2], color: [u8; 3], opacity: f32) {
    let [width, height] = picture.size;
    if x >= width || y >= height {
        return;
    }
    for (channel, over) in picture.pixels[(y * width + x) as usize].iter_mut().zip(color) {
        let under = f32::from(*channel);
        *channel = (under + (f32::from(over) - under) * opacity.min(1.0)).round() as u8;
    }
}
