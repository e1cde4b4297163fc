//! The menu bar's button, which names the active variant in every layout and offers the others.

use eframe::egui::{Button, Ui};
use egui_phosphor::regular as icons;

use crate::ui::{Action, PanelContext, theme, widgets};

/// What the interface calls the scene's own values.
pub(super) const BASE: &str = "Base";

/// Shows nothing in a scene that has no variants.
pub fn show(ui: &mut Ui, context: &mut PanelContext) {
    let variants = &context.project.scene().variants;
    if variants.is_empty() {
        return;
    }

    let active = context.project.active_variant();
    let text = active.map_or(BASE.to_owned(), |name| format!("Variant: {name}"));
    let face = (theme::icon(icons::GIT_BRANCH), text, theme::icon(icons::CARET_DOWN));
    let button = ui.add(Button::new(face).selected(active.is_some()).frame_when_inactive(true));
    let button = widgets::named(button, "Active variant").on_hover_text("Whose values are played and edited. V flips.");

    widgets::menu(&button, |ui| {
        for variant in [None].into_iter().chain(variants.names().map(Some)) {
            if ui
                .selectable_label(variant == active, variant.unwrap_or(BASE))
                .clicked()
            {
                context.request(Action::UseVariant(variant.map(str::to_owned)));
                ui.close();
            }
        }
    });
}
