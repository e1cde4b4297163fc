//! The labelled bars that a lane is made of.

use eframe::egui::{Align2, Color32, Painter, Rect, Sense, Ui, WidgetInfo, WidgetType, vec2};

use super::time_scale::TimeScale;
use crate::ui::theme;

/// Even an instant is drawn this wide, in points.
const MIN_WIDTH: f32 = 2.0;

/// A segment narrower than this has no room for text, and keeps its full colour so as to be seen.
const MIN_PALE_WIDTH: f32 = 14.0;

/// A segment that lasts has this share of its colour, so that its text can be read on it.
const FILL_STRENGTH: f32 = 0.4;

/// Something that lasted from one tick to another. If the two are the same, it is an instant.
pub struct Segment {
    pub start: u64,
    pub end: u64,
    pub text: String,
    pub color: Color32,
}

/// Draws segments, which are in order of time, in a lane. Each has a tooltip.
pub fn show(ui: &Ui, segments: &[Segment], lane: Rect, scale: TimeScale) {
    let painter = ui.painter_at(lane);
    let mut painted_up_to = f32::MIN;

    for (index, segment) in segments.iter().enumerate() {
        let rect = segment.rect(lane, scale);
        let right = rect.right();

        // Skip what would add less than a point to the picture, so that a crowded lane stays cheap to draw.
        if right < painted_up_to + 1.0 || !rect.intersects(lane) {
            continue;
        }
        painted_up_to = right;
        segment.paint(&painter, rect, lane);

        // The lane's top tells its segments' IDs from those of other lanes.
        let id = ui.id().with((index, lane.top() as i32));
        let description = segment.description();
        ui.interact(rect.expand2(vec2(1.0, 0.0)).intersect(lane), id, Sense::hover())
            .on_hover_text(&description)
            .widget_info(|| WidgetInfo::labeled(WidgetType::Other, true, &description));
    }
}

impl Segment {
    pub fn instant(tick: u64, text: String, color: Color32) -> Self {
        Self {
            start: tick,
            end: tick,
            text,
            color,
        }
    }

    /// Where it is in a lane. A gap of one point is left before the next segment.
    pub fn rect(&self, lane: Rect, scale: TimeScale) -> Rect {
        let left = scale.x_of(self.start);
        let right = (scale.x_of(self.end) - 1.0).max(left + MIN_WIDTH);
        Rect::from_x_y_ranges(left..=right, lane.y_range())
    }

    fn is_instant(&self) -> bool {
        self.start == self.end
    }

    pub fn description(&self) -> String {
        let preposition = if self.is_instant() { "at" } else { "from" };
        format!("{} {preposition} tick {}", self.text, self.start)
    }

    pub fn paint(&self, painter: &Painter, rect: Rect, lane: Rect) {
        let colors = theme::colors();
        let fill = if self.is_instant() || rect.width() < MIN_PALE_WIDTH {
            self.color
        } else {
            colors.deep.lerp_to_gamma(self.color, FILL_STRENGTH)
        };
        painter.rect_filled(rect, 2, fill);

        // The text starts where the segment comes into view, and is left out unless all of it fits.
        let galley = painter.layout_no_wrap(self.text.clone(), theme::small_font(), colors.bright);
        let anchor = rect.intersect(lane).left_center() + vec2(theme::GAP / 2.0, 0.0);
        if anchor.x + galley.size().x <= rect.right() {
            let text_rect = Align2::LEFT_CENTER.anchor_size(anchor, galley.size());
            painter.galley(text_rect.min, galley, colors.bright);
        }
    }
}
