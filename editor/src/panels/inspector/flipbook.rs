//! An emitter's image, with the grid that cuts it into the frames of a flipbook.

use std::sync::Arc;

use eframe::egui::{
    Align2, Color32, ColorImage, Id, Rect, Sense, TextureHandle, TextureOptions, Ui, Vec2, WidgetInfo, WidgetType,
    pos2, vec2,
};
use feelwright_params::{Param, ParamPath};
use feelwright_runtime::model::Image;
use feelwright_runtime::particles::Picture;

use crate::ui::{PanelContext, theme};
use crate::util::text::counted;

/// The greatest height of the sheet, in points.
const MAX_HEIGHT: f32 = 200.0;

/// An image is shrunk to this many pixels on a side, which is more than the sheet can show.
const MAX_TEXTURE_SIDE: u32 = 640;

/// A frame needs this many points on each side for its number to fit.
const MIN_NUMBERED_SIDE: f32 = 22.0;

/// The image that was shown last, which is decoded only once.
#[derive(Clone)]
struct Sheet {
    bytes: Arc<[u8]>,
    /// `None` if the image is damaged.
    texture: Option<TextureHandle>,
}

/// Shows the sheet of the picture at a path. A built-in picture has none, and nor has a file that cannot be read.
pub fn show(ui: &mut Ui, context: &PanelContext, path: &ParamPath) {
    let picture = context.project.value(path).and_then(Picture::from_value);
    let Some(picture @ Picture::Image { columns, rows, .. }) = &picture else {
        return;
    };
    let image = context.frame().settings().image_of(picture);
    let Some(texture) = image.and_then(|image| texture_of(ui, image)) else {
        return;
    };

    // Fit the image in the panel, and keep its proportions.
    let room = vec2(ui.available_width(), MAX_HEIGHT);
    let size = texture.size_vec2() * (room / texture.size_vec2()).min_elem();
    let (row, response) = ui.allocate_exact_size(vec2(room.x, size.y + 2.0 * theme::GAP), Sense::hover());
    let label = format!("Sheet of {}", counted((columns * rows) as usize, "frame"));
    response.widget_info(|| WidgetInfo::labeled(WidgetType::Image, true, &label));

    // Particles are mostly pale, so the background is the dark theme's in either theme.
    let rect = Rect::from_center_size(row.center(), size);
    let whole_texture = Rect::from_min_max(pos2(0.0, 0.0), pos2(1.0, 1.0));
    ui.painter().rect_filled(rect, 0, theme::DARK.deep);
    ui.painter().image(texture.id(), rect, whole_texture, Color32::WHITE);
    paint_grid(ui, rect, *columns, *rows);
}

/// Paints the borders of the frames, and numbers them in the order in which they play.
fn paint_grid(ui: &Ui, rect: Rect, columns: u32, rows: u32) {
    let painter = ui.painter();
    let stroke = (1.0, theme::DARK.accent);
    let frame_size = rect.size() / vec2(columns as f32, rows as f32);
    for column in 0..=columns {
        painter.vline(rect.left() + column as f32 * frame_size.x, rect.y_range(), stroke);
    }
    for row in 0..=rows {
        painter.hline(rect.x_range(), rect.top() + row as f32 * frame_size.y, stroke);
    }

    if frame_size.min_elem() < MIN_NUMBERED_SIDE {
        return;
    }
    for frame in 0..columns * rows {
        let cell = vec2((frame % columns) as f32, (frame / columns) as f32);
        let corner = rect.min + cell * frame_size + Vec2::splat(2.0);
        painter.text(
            corner,
            Align2::LEFT_TOP,
            frame + 1,
            theme::small_font(),
            theme::DARK.accent,
        );
    }
}

fn texture_of(ui: &Ui, image: &Image) -> Option<TextureHandle> {
    let id = Id::new("flipbook sheet");
    let remembered = ui.data(|data| data.get_temp::<Sheet>(id));
    if let Some(sheet) = remembered.filter(|sheet| Arc::ptr_eq(&sheet.bytes, &image.bytes)) {
        return sheet.texture;
    }

    let texture = decode(image).map(|pixels| ui.ctx().load_texture(&image.name, pixels, TextureOptions::LINEAR));
    let sheet = Sheet {
        bytes: Arc::clone(&image.bytes),
        texture: texture.clone(),
    };
    ui.data_mut(|data| data.insert_temp(id, sheet));
    texture
}

/// The renderer warns of an image that does not decode, so this need not.
fn decode(image: &Image) -> Option<ColorImage> {
    let mut decoded = image::load_from_memory(&image.bytes).ok()?;
    if decoded.width().max(decoded.height()) > MAX_TEXTURE_SIDE {
        decoded = decoded.thumbnail(MAX_TEXTURE_SIDE, MAX_TEXTURE_SIDE);
    }
    let pixels = decoded.into_rgba8();
    let size = [pixels.width() as usize, pixels.height() as usize];
    Some(ColorImage::from_rgba_unmultiplied(size, pixels.as_raw()))
}
