//! The labelled bars that a lane is made of.

use eframe::egui::{Align2, Color32, Painter, Rect, Sense, Ui, WidgetInfo, WidgetType, vec2};

use super::TimeScale;
use crate::playback::EventLog;
use crate::ui::theme;

/// Even an instant is drawn this wide, in points.
const MIN_WIDTH: f32 = 2.0;

/// A segment that lasts has this share of its colour, so that its text can be read on it.
const FILL_STRENGTH: f32 = 0.4;

/// Something that lasted from one tick to another. If the two are the same, it is an instant.
pub struct Segment {
    pub(super) start: u64,
    pub(super) end: u64,
    pub(super) text: String,
    pub(super) color: Color32,
}

/// The states that one layer of a character's graph went through, up to a tick. The base layer is `None`.
pub fn of_states(event_log: &EventLog, character: &str, layer: Option<&str>, run_end: u64) -> Vec<Segment> {
    let palette = theme::colors().series;
    let all_entries = event_log.state_entries.iter();
    let mut entries = all_entries
        .filter(|entry| entry.character == character && entry.layer.as_deref() == layer)
        .peekable();

    let mut seen_states = Vec::new();
    let mut segments = Vec::new();
    while let Some(entry) = entries.next() {
        // States get their colours in the order in which they first appear.
        let color_index = match seen_states.iter().position(|state| *state == &entry.state) {
            Some(index) => index,
            None => {
                seen_states.push(&entry.state);
                seen_states.len() - 1
            }
        };

        // A state lasts until the next one is entered, or until its character is removed.
        let next_tick = entries.peek().map_or(run_end, |next| next.tick);
        let end = entry.removed_at.map_or(next_tick, |tick| tick.min(next_tick));
        segments.push(Segment {
            start: entry.tick,
            end: end.max(entry.tick),
            text: entry.state.clone(),
            color: palette[color_index % palette.len()],
        });
    }
    segments
}

/// Draws segments, which are in order of time, in a lane. Each has a tooltip.
pub fn show(ui: &Ui, segments: &[Segment], lane: Rect, scale: TimeScale) {
    let painter = ui.painter_at(lane);
    let mut painted_up_to = f32::MIN;

    for (index, segment) in segments.iter().enumerate() {
        // Leave a gap of one point before the next segment.
        let left = scale.x_of(segment.start);
        let right = (scale.x_of(segment.end) - 1.0).max(left + MIN_WIDTH);
        let rect = Rect::from_x_y_ranges(left..=right, lane.y_range());

        // Skip what would add less than a point to the picture, so that a crowded lane stays cheap to draw.
        if right < painted_up_to + 1.0 || !rect.intersects(lane) {
            continue;
        }
        painted_up_to = right;
        segment.paint(&painter, rect, lane);

        // The lane's top tells its segments' IDs from those of other lanes.
        let id = ui.id().with((index, lane.top() as i32));
        let description = segment.description();
        ui.interact(rect.expand2(vec2(1.0, 0.0)), id, Sense::hover())
            .on_hover_text(&description)
            .widget_info(|| WidgetInfo::labeled(WidgetType::Label, true, &description));
    }
}

impl Segment {
    fn is_instant(&self) -> bool {
        self.start == self.end
    }

    fn description(&self) -> String {
        let preposition = if self.is_instant() { "at" } else { "from" };
        format!("{} {preposition} tick {}", self.text, self.start)
    }

    fn paint(&self, painter: &Painter, rect: Rect, lane: Rect) {
        let colors = theme::colors();
        let fill = if self.is_instant() {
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
