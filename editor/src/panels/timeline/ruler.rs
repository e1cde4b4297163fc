//! The timeline's ruler. A drag along it scrubs, and a drag with Shift held sets the in and out marks.

use eframe::egui::{Align2, Painter, Rect, Response, Sense, Ui, WidgetInfo, WidgetType, pos2, vec2};

use crate::panels::graph::Subject;
use crate::panels::take::{TimeScale, live_length, segments};
use crate::ui::{Action, PanelContext, theme};

/// The room at each end of the ruler, in points, which keeps the cursor in view at the first and the last tick.
const END_MARGIN: f32 = 6.0;

/// The height of the lane of animation states along the ruler's lower edge.
const STATE_LANE_HEIGHT: f32 = 14.0;

/// The labels of seconds are further apart than this, in points.
const MIN_LABEL_SPACING: f32 = 56.0;

#[derive(Default)]
pub struct Ruler {
    /// How many ticks the ruler covers.
    length: u64,
}

impl Ruler {
    /// Shows the ruler in all the room that is left.
    pub fn show(&mut self, ui: &mut Ui, context: &mut PanelContext) {
        let (rect, response) = ui.allocate_exact_size(ui.available_size(), Sense::click_and_drag());
        response.widget_info(|| WidgetInfo::labeled(WidgetType::Slider, true, "Timeline"));
        let tick_rate = u64::from(context.simulation.settings().scene().tick_rate);

        // The length holds still under a drag, or else the tick under the pointer would change as the run grew.
        let pointer = response.interact_pointer_pos();
        if pointer.is_none() {
            self.length = fitting_length(context, tick_rate);
        }
        let scale = TimeScale::new(rect.x_range().shrink(END_MARGIN), 0..=self.length.max(1));
        if let Some(pointer) = pointer {
            handle_drag(ui, context, &response, scale, scale.tick_at(pointer.x));
        }

        // Paint from back to front.
        let painter = ui.painter_at(rect);
        paint_background(&painter, context, rect, scale);
        if let Some(subject) = Subject::of(context) {
            let states = segments::of_states(context.event_log(), subject.character, None, context.simulation.end());
            segments::show(ui, &states, rect.with_min_y(rect.bottom() - STATE_LANE_HEIGHT), scale);
        }
        paint_seconds(&painter, rect, scale, self.length / tick_rate, tick_rate);
        paint_cursor(&painter, rect, scale.x_of(context.simulation.cursor()));
    }
}

/// The ticks that the ruler needs. A looping take does not grow, so it is only rounded up to a whole second.
fn fitting_length(context: &PanelContext, tick_rate: u64) -> u64 {
    let furthest = context.simulation.end().max(context.simulation.cursor());
    if context.simulation.is_looping() {
        furthest.max(1).next_multiple_of(tick_rate)
    } else {
        live_length(furthest, tick_rate)
    }
}

/// Seeks to the tick under the pointer, or with Shift held marks the ticks that the drag has covered.
fn handle_drag(ui: &Ui, context: &mut PanelContext, response: &Response, scale: TimeScale, tick: u64) {
    if ui.input(|input| input.modifiers.shift)
        && let Some(origin) = ui.input(|input| input.pointer.press_origin())
    {
        let origin_tick = scale.tick_at(origin.x);
        if origin_tick != tick && response.drag_delta().x != 0.0 {
            context.request(Action::SetMarks([origin_tick, tick]));
        }
        return;
    }

    // egui forgets the press's origin on release, so the end of a drag that set marks must not be taken for a seek.
    if response.drag_stopped() {
        return;
    }

    // A seek also pauses, so during play even the cursor's own tick is worth asking for.
    if tick != context.simulation.cursor() || context.simulation.is_playing() {
        context.request(Action::Seek(tick));
    }
}

/// Paints the ruler's bed, the part that has been played, and the part between the marks.
fn paint_background(painter: &Painter, context: &PanelContext, rect: Rect, scale: TimeScale) {
    let colors = theme::colors();
    let played = rect.with_max_x(scale.x_of(context.simulation.end()));
    painter.rect_filled(rect, theme::RADIUS, colors.deep);
    painter.rect_filled(played, theme::RADIUS, colors.field);

    if let Some(marks) = context.simulation.marks() {
        let marked = Rect::from_x_y_ranges(scale.x_of(*marks.start())..=scale.x_of(*marks.end()), rect.y_range());
        painter.rect_filled(marked, 0, colors.accent_fill.gamma_multiply(0.6));
        painter.vline(marked.left(), rect.y_range(), (1.0, colors.accent));
        painter.vline(marked.right(), rect.y_range(), (1.0, colors.accent));
    }
}

/// Paints a labelled notch at every so many seconds.
fn paint_seconds(painter: &Painter, rect: Rect, scale: TimeScale, total_seconds: u64, tick_rate: u64) {
    // Take the first of 1, 2, 5, 10, 20 and so on that leaves room for the labels.
    let mut round_intervals = (0..12).flat_map(|power| [1, 2, 5].map(|digit| digit * 10_u64.pow(power)));
    let has_room = |seconds: &u64| scale.x_of(seconds * tick_rate) - scale.x_of(0) > MIN_LABEL_SPACING;
    let interval = round_intervals.find(has_room).unwrap_or(u64::MAX);

    for seconds in (0..total_seconds).step_by(interval as usize) {
        let x = scale.x_of(seconds * tick_rate).round();
        painter.vline(x, rect.top()..=rect.top() + 8.0, (1.0, theme::colors().edge));
        painter.text(
            pos2(x + theme::GAP, rect.top() + 9.0),
            Align2::LEFT_CENTER,
            format!("{seconds} s"),
            theme::small_font(),
            theme::colors().faint,
        );
    }
}

fn paint_cursor(painter: &Painter, rect: Rect, x: f32) {
    let cursor = Rect::from_center_size(pos2(x, rect.center().y), vec2(3.0, rect.height()));
    painter.rect_filled(cursor, 1, theme::colors().accent);
}
