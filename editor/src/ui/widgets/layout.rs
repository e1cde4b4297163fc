//! Laying controls out in rows, and the plain labels that go between them.

use eframe::egui::{Align, Color32, Label, Layout, Rect, Sense, Ui, UiBuilder, WidgetInfo, WidgetType, vec2};

use crate::ui::theme;

/// A row of controls that stays inside a rectangle, and takes no room from its parent.
pub fn strip(ui: &mut Ui, rect: Rect) -> Ui {
    let mut child = ui.new_child(
        UiBuilder::new()
            .max_rect(rect)
            .layout(Layout::left_to_right(Align::Center)),
    );
    child.shrink_clip_rect(rect.expand(1.0));
    child
}

/// A column of rows that stays inside a rectangle, and takes no room from its parent.
pub fn column(ui: &mut Ui, rect: Rect) -> Ui {
    let mut child = ui.new_child(UiBuilder::new().max_rect(rect).layout(Layout::top_down(Align::Min)));
    child.shrink_clip_rect(rect);
    child.spacing_mut().item_spacing.y = 0.0;
    child
}

/// A row of controls across the top of a pane.
pub fn toolbar<R>(ui: &mut Ui, controls: impl FnOnce(&mut Ui) -> R) -> R {
    let (_, rect) = ui.allocate_space(vec2(ui.available_width(), theme::ROW + theme::GAP));
    let inside_margins = rect.shrink2(vec2(theme::PADDING.into(), 0.0));
    controls(&mut strip(ui, inside_margins))
}

/// Lays controls out from the right end of a row.
pub fn from_right<R>(ui: &mut Ui, controls: impl FnOnce(&mut Ui) -> R) -> R {
    ui.with_layout(Layout::right_to_left(Align::Center), controls).inner
}

/// Fills an empty panel with what to do next.
pub fn hint(ui: &mut Ui, text: &str) {
    let centred = Layout::top_down(Align::Center)
        .with_main_justify(true)
        .with_main_align(Align::Center);
    ui.with_layout(centred, |ui| ui.add(Label::new(theme::faint(text)).wrap()));
}

/// An entry of a legend: a coloured dot and what it means.
pub fn swatch(ui: &mut Ui, color: Color32, label: &str) {
    let text = ui
        .painter()
        .layout_no_wrap(label.to_owned(), theme::small_font(), theme::colors().text);
    let (rect, response) = ui.allocate_exact_size(text.size() + vec2(theme::INDENT + 3.0, 0.0), Sense::hover());
    response.widget_info(|| WidgetInfo::labeled(WidgetType::Label, true, label));

    ui.painter()
        .circle_filled(rect.left_center() + vec2(5.0, 0.0), 4.0, color);
    ui.painter()
        .galley(rect.min + vec2(theme::INDENT + 1.0, 0.0), text, theme::colors().text);
}
