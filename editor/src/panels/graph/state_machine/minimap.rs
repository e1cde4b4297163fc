//! The small map in a corner of the canvas, which shows where the view is while some boxes are outside it.

use eframe::egui::emath::RectTransform;
use eframe::egui::{Align2, Pos2, Rect, Sense, StrokeKind, Ui, Vec2, WidgetInfo, WidgetType, vec2};

use super::Picture;
use super::focus::BoxEmphasis;
use crate::panels::graph::canvas;
use crate::ui::theme;

// These sizes are on the screen.
const MAX_SIZE: Vec2 = vec2(180.0, 130.0);
const PADDING: f32 = 6.0;
const MIN_BOX_SIZE: f32 = 2.0;

/// The most of the canvas's width or height that the map takes.
const MAX_SHARE: f32 = 0.3;

/// Shows the map if it is needed. Returns the point that a press on it asks to have in the middle of the view.
pub fn show(ui: &Ui, picture: &Picture) -> Option<Pos2> {
    let lens = picture.lens;
    let view = ui.clip_rect();
    let boxes = &picture.drawing.diagram.boxes;
    let bounds = boxes.iter().fold(Rect::NOTHING, |bounds, rect| bounds.union(*rect));
    let id = ui.id().with("minimap");
    if view.contains_rect(bounds) && !ui.ctx().is_being_dragged(id) {
        return None;
    }

    // The map has the shape of the machine.
    let room = (MAX_SIZE / lens.zoom).min(view.size() * MAX_SHARE);
    let size = bounds.size() * (room / bounds.size()).min_elem();
    let map = Align2::RIGHT_BOTTOM.align_size_within_rect(size, view.shrink(lens.span(2.0 * PADDING)));
    let to_map = RectTransform::from_to(bounds, map);
    let frame = map.expand(lens.span(PADDING));
    let response = ui.interact(frame, id, Sense::click_and_drag());
    response.widget_info(|| WidgetInfo::labeled(WidgetType::Button, true, "Minimap"));

    let colors = theme::colors();
    let painter = ui.painter().with_clip_rect(frame);
    let thin = lens.span(1.0);
    painter.rect(
        frame,
        theme::RADIUS,
        colors.panel,
        (thin, colors.edge),
        StrokeKind::Inside,
    );
    for (number, rect) in boxes.iter().enumerate() {
        let color = match picture.focus.boxes[number] {
            _ if picture.weights[number] > 0.0 => colors.live,
            BoxEmphasis::Faded => colors.edge,
            BoxEmphasis::Plain | BoxEmphasis::Neighbour => colors.faint,
            BoxEmphasis::Match => colors.series[4],
            BoxEmphasis::Focused => colors.accent,
        };
        let dot = to_map.transform_rect(*rect);
        let size = dot.size().max(Vec2::splat(lens.span(MIN_BOX_SIZE)));
        painter.rect_filled(Rect::from_center_size(dot.center(), size), 0, color);
    }
    let window = to_map.transform_rect(view).intersect(frame);
    painter.rect(
        window,
        0,
        colors.text.gamma_multiply(0.08),
        (thin, colors.text),
        StrokeKind::Inside,
    );

    let is_pressed = response.is_pointer_button_down_on() || response.clicked();
    let pointer = canvas::pointer_position(ui).filter(|_| is_pressed)?;
    Some(to_map.inverse().transform_pos(map.clamp(pointer)))
}
