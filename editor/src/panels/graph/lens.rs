//! Drawing on a zoomed canvas at the screen's own size, so that text is either sharp and legible or left out.

use std::sync::Arc;

use eframe::egui::emath::TSTransform;
use eframe::egui::text::{LayoutJob, TextWrapping};
use eframe::egui::{Align2, Color32, FontId, Galley, Painter, Pos2, Rect, Shape, Ui, Vec2};

/// No text is drawn smaller than this on the screen.
pub const MIN_TEXT_SIZE: f32 = 10.0;

/// Text that has to be cut short is left out if it has less width than this on the screen.
const MIN_CUT_WIDTH: f32 = 44.0;

/// How a canvas is magnified onto the screen.
#[derive(Clone, Copy)]
pub struct Lens {
    /// Points of the screen for each point of the canvas.
    pub zoom: f32,
}

/// Text that has been laid out at its size on the screen.
pub struct ScreenText {
    galley: Arc<Galley>,
    zoom: f32,
}

impl Lens {
    /// The lens of the canvas that a `Ui` belongs to.
    pub fn of(ui: &Ui) -> Self {
        let transform = ui.ctx().layer_transform_to_global(ui.layer_id());
        Self {
            zoom: transform.unwrap_or_default().scaling,
        }
    }

    /// The length on the canvas that covers some points of the screen.
    pub fn span(self, screen_points: f32) -> f32 {
        screen_points / self.zoom
    }

    /// Lays text out in at most `max_rows` rows of a width on the canvas. The font shrinks with the zoom, to a limit.
    pub fn layout(self, painter: &Painter, text: &str, font: FontId, width: f32, max_rows: usize) -> ScreenText {
        let mut job = LayoutJob::simple_singleline(text.to_owned(), self.scaled(font), Color32::PLACEHOLDER);
        job.break_on_newline = true;
        job.wrap = TextWrapping {
            max_width: width * self.zoom,
            max_rows,
            break_anywhere: max_rows == 1,
            ..TextWrapping::default()
        };
        ScreenText {
            galley: painter.layout_job(job),
            zoom: self.zoom,
        }
    }

    /// Lays out as much of a text as fits a room on the canvas, or gives `None` if too little would to be read.
    pub fn fit(self, painter: &Painter, text: &str, font: FontId, room: Vec2) -> Option<ScreenText> {
        let scaled = self.scaled(font.clone());
        let row_height = painter.fonts_mut(|fonts| fonts.row_height(&scaled));
        let rows = (room.y * self.zoom / row_height) as usize;
        if rows == 0 {
            return None;
        }

        let fitted = self.layout(painter, text, font, room.x, rows);
        let is_whole = !fitted.is_cut() && fitted.galley.rows.len() == 1;
        (is_whole || room.x * self.zoom >= MIN_CUT_WIDTH).then_some(fitted)
    }

    /// Paints as much of a text as fits a rectangle of the canvas, or nothing if too little would to be read.
    pub fn write(self, painter: &Painter, text: &str, font: FontId, color: Color32, rect: Rect, align: Align2) {
        if let Some(fitted) = self.fit(painter, text, font, rect.size()) {
            let corner = align.align_size_within_rect(fitted.size(), rect).min;
            fitted.paint(painter, corner, color);
        }
    }

    /// Sizes go in half points, so that zooming does not fill the font atlas.
    fn scaled(self, font: FontId) -> FontId {
        let size = (font.size * self.zoom * 2.0).round() / 2.0;
        FontId::new(size.max(MIN_TEXT_SIZE), font.family)
    }
}

impl ScreenText {
    /// The text's size on the canvas.
    pub fn size(&self) -> Vec2 {
        self.galley.size() / self.zoom
    }

    /// Whether the end of the text had to be left off.
    pub fn is_cut(&self) -> bool {
        self.galley.elided
    }

    /// Paints the text with its top left corner at a point of the canvas.
    pub fn paint(self, painter: &Painter, corner: Pos2, color: Color32) {
        // The canvas will scale the shape by the zoom, so it is scaled the other way first.
        let mut shape = Shape::galley(Pos2::ZERO, self.galley, color);
        shape.transform(TSTransform::new(corner.to_vec2(), 1.0 / self.zoom));
        painter.add(shape);
    }
}
