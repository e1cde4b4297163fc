//! The timeline's ruler, with its bookmarks. A drag along it scrubs, and one with Shift held sets the in and out marks.

use eframe::egui::{Align2, Painter, Rect, Response, Sense, Ui, WidgetInfo, WidgetType, pos2, vec2};

use super::editing::{Picked, TakeEditor};
use super::time_scale::TimeScale;
use crate::ui::{Action, PanelContext, theme};

/// The ruler's labels are further apart than this, in points.
const MIN_LABEL_SPACING: f32 = 56.0;

/// Each tick gets a notch once they are this many points apart.
const MIN_NOTCH_SPACING: f32 = 6.0;

pub fn show(ui: &Ui, context: &mut PanelContext, rect: Rect, scale: TimeScale, editor: &mut TakeEditor) {
    let response = ui.interact(rect, ui.id().with("ruler"), Sense::CLICK | Sense::DRAG);
    response.widget_info(|| WidgetInfo::labeled(WidgetType::Slider, true, "Timeline"));
    scrub(ui, context, &response, scale);

    // Paint from back to front.
    let painter = ui.painter_at(rect);
    paint_background(&painter, context, rect, scale);
    paint_notches(&painter, context, rect, scale);
    show_bookmarks(ui, context, rect, scale, editor);
    paint_cursor(&painter, rect, scale.x_of(context.simulation.cursor()));
}

/// Seeks to the tick under the pointer, or with Shift held marks the ticks that the drag has covered.
pub fn scrub(ui: &Ui, context: &mut PanelContext, response: &Response, scale: TimeScale) {
    let is_primary = ui.input(|input| input.pointer.primary_down() || input.pointer.primary_released());
    let Some(pointer) = response.interact_pointer_pos().filter(|_| is_primary) else {
        return;
    };
    let tick = scale.tick_at(pointer.x);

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

/// Paints a labelled notch at every so many seconds or ticks, and a small one at each tick if there is room.
fn paint_notches(painter: &Painter, context: &PanelContext, rect: Rect, scale: TimeScale) {
    let stroke = (1.0, theme::colors().edge);
    let shown = scale.shown_ticks();
    if scale.points_per_tick() >= MIN_NOTCH_SPACING {
        for tick in shown.clone() {
            painter.vline(scale.x_of(tick).round(), rect.bottom() - 4.0..=rect.bottom(), stroke);
        }
    }

    // Labels count ticks, or hundredths of a second. Take the first of 1, 2, 5, 10 and so on that leaves room for them.
    let counts_ticks = context.preferences.counts_ticks;
    let tick_rate = f64::from(context.simulation.settings().scene().tick_rate);
    let ticks_per_unit = if counts_ticks { 1.0 } else { tick_rate / 100.0 };
    let points_per_unit = ticks_per_unit * f64::from(scale.points_per_tick());
    let mut round_intervals = (0..12).flat_map(|power| [1, 2, 5].map(|digit| digit * 10_u64.pow(power)));
    let Some(interval) = round_intervals.find(|units| *units as f64 * points_per_unit > MIN_LABEL_SPACING.into())
    else {
        return;
    };

    let [first, last] = [shown.start(), shown.end()].map(|tick| (*tick as f64 / ticks_per_unit) as u64 / interval);
    for units in (first..=last).map(|count| count * interval) {
        let ticks = units as f64 * ticks_per_unit;
        let x = (scale.x_of(ticks as u64) + ticks.fract() as f32 * scale.points_per_tick()).round();
        let text = if counts_ticks {
            units.to_string()
        } else {
            format!("{} s", units as f64 / 100.0)
        };
        painter.vline(x, rect.y_range(), stroke);

        // A label that the ruler's end would cut is left out.
        let color = theme::colors().faint;
        let galley = painter.layout_no_wrap(text, theme::small_font(), color);
        let place = Align2::LEFT_CENTER.anchor_size(pos2(x + theme::GAP, rect.top() + 9.0), galley.size());
        if place.right() <= rect.right() {
            painter.galley(place.min, galley, color);
        }
    }
}

/// Shows each bookmark as a flag. A click goes to it and picks it.
fn show_bookmarks(ui: &Ui, context: &mut PanelContext, rect: Rect, scale: TimeScale, editor: &mut TakeEditor) {
    let colors = theme::colors();
    let painter = ui.painter_at(rect);
    for (index, bookmark) in context.simulation.played_take().bookmarks.iter().enumerate() {
        let is_picked = editor.picked == Some(Picked::Bookmark(index));
        let galley = painter.layout_no_wrap(bookmark.name.clone(), theme::small_font(), colors.deep);
        let corner = pos2(scale.x_of(bookmark.tick), rect.top() + 1.0);
        let flag = Rect::from_min_size(corner, galley.size() + vec2(2.0 * theme::GAP, 2.0));
        if !flag.intersects(rect) {
            continue;
        }

        let color = if is_picked { colors.bright } else { colors.series[4] };
        painter.vline(corner.x, rect.y_range(), (1.0, color));
        painter.rect_filled(flag, 2, color);
        painter.galley(flag.min + vec2(theme::GAP, 1.0), galley, colors.deep);

        let label = format!("Bookmark {} at tick {}", bookmark.name, bookmark.tick);
        let response = ui.interact(flag.intersect(rect), ui.id().with(("bookmark", index)), Sense::CLICK);
        response.widget_info(|| WidgetInfo::labeled(WidgetType::Button, true, &label));
        if response.on_hover_text(label).clicked() {
            editor.picked = Some(Picked::Bookmark(index));
            context.request(Action::Seek(bookmark.tick.into()));
        }
    }
}

fn paint_cursor(painter: &Painter, rect: Rect, x: f32) {
    let cursor = Rect::from_center_size(pos2(x, rect.center().y), vec2(3.0, rect.height()));
    painter.rect_filled(cursor, 1, theme::colors().accent);
}
