//! Bringing the row of a revealed field into view, and highlighting it.

use eframe::egui::{Align, Rect, Ui, vec2};
use feelwright_params::ParamPath;

use crate::ui::{PanelContext, theme};

/// How strongly a revealed row is tinted with the accent at first.
const MAX_OPACITY: f32 = 0.45;

/// Highlights a row if it is that of the field which is being revealed. The first time, it also scrolls there.
pub fn highlight(ui: &Ui, context: &mut PanelContext, row: Rect, is_its_row: impl FnOnce(&ParamPath) -> bool) {
    let view = &mut context.view_state.inspector;
    let now = ui.input(|input| input.time);
    let Some((_, strength)) = view.highlight(now).filter(|(path, _)| is_its_row(path)) else {
        return;
    };

    let tint = theme::colors().accent.gamma_multiply(MAX_OPACITY * strength);
    ui.painter()
        .rect_filled(row.expand2(vec2(theme::GAP, 0.0)), theme::RADIUS, tint);
    ui.ctx().request_repaint();

    if view.sought().is_some() {
        view.mark_found();
        if !ui.clip_rect().contains_rect(row.shrink(1.0)) {
            ui.scroll_to_rect(row, Some(Align::Center));
        }
    }
}
