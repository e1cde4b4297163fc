//! The pane for comparing: the scene's variants, the active one's values, and how the run differs from its ghost.

mod changes;
pub mod ghost;
pub mod variant_picker;
pub mod variant_values;
mod variants;

use eframe::egui::{Panel, Ui};

use crate::ui::{PanelContext, theme};

/// The shares of the pane's width that the list of variants and the ghost's side start with.
const LIST_SHARE: f32 = 0.24;
const GHOST_SHARE: f32 = 0.38;

pub fn show(ui: &mut Ui, context: &mut PanelContext) {
    context.requests.needs_analysis = true;

    let width = ui.available_width();
    let side = |panel: Panel, share: f32| {
        let widths = width * share * 0.6..=width * share * 1.3;
        panel
            .default_size(width * share)
            .size_range(widths)
            .frame(theme::panel())
    };
    side(Panel::left("variants"), LIST_SHARE).show(ui, |ui| variants::show_list(ui, context));
    side(Panel::right("ghost's changes"), GHOST_SHARE).show(ui, |ui| ghost::show(ui, context));
    theme::panel().show(ui, |ui| variants::show_active(ui, context));
}
