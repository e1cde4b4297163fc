//! The notice that says which of the table's runs is playing, with the way back to the scene's own values.

use eframe::egui::Ui;
use egui_phosphor::regular as icons;

use super::floating_row;
use crate::ui::{Action, PanelContext, theme};

pub fn show(ui: &mut Ui, context: &mut PanelContext) {
    let tick_rate = context.simulation.settings().scene().tick_rate;
    let own_rate = context.project.base_settings().scene().tick_rate;
    let is_base = tick_rate == own_rate && context.project.active_variant().is_none();
    if is_base || context.view_state.table_tick_rate.is_none() {
        return;
    }

    let take = context.simulation.take_name().map_or("the scene", |(name, _)| name);
    let (under_variant, way_back) = match context.project.active_variant() {
        Some(variant) => (
            format!(" under {variant}"),
            format!("Back to the base at {own_rate} Hz"),
        ),
        None => (String::new(), format!("Back to {own_rate} Hz")),
    };

    floating_row(ui, |ui| {
        ui.label(theme::icon(icons::TABLE).color(theme::colors().accent));
        ui.label(theme::strong(format!(
            "Playing {take}{under_variant} at {tick_rate} Hz"
        )));
        if ui.button(way_back).clicked() {
            context.request(Action::LeaveTableRun);
        }
    });
}
