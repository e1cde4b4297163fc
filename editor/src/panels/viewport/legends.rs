//! The strip under the picture that says what its colours mean. It is outside the picture, so it covers no measurement.

use eframe::egui::{Color32, Label, Ui};
use feelwright_render::Overlay;

use super::{camera_guides, game_view, worst_constraint_point};
use crate::ui::{PanelContext, theme, widgets};
use crate::util::text::sentence;

const HELP: &str = "Drag to orbit, Shift+drag to pan, scroll to zoom, and click to select.";

/// The strip is one line high until the designer switches on more overlays than that holds.
pub fn show(ui: &mut Ui, context: &PanelContext, overlays: &[Overlay]) {
    ui.spacing_mut().interact_size.y = theme::INDENT + theme::GAP;
    ui.spacing_mut().item_spacing.y = 0.0;
    ui.horizontal_wrapped(|ui| {
        let start = ui.cursor().min;
        show_ghosts(ui, context);
        game_view::show_legend(ui, context);
        camera_guides::show_legend(ui, context);
        if worst_constraint_point(context).is_some() {
            widgets::swatch(
                ui,
                theme::colors().problem,
                "The constraint that the last pass had to correct most",
            );
        }
        for overlay in overlays {
            show_overlay(ui, *overlay);
        }

        if ui.cursor().min == start {
            ui.add(Label::new(theme::faint(HELP).small()).truncate());
        }
        camera_guides::show_frustum_legend(ui, context);
    });
}

fn show_ghosts(ui: &mut Ui, context: &PanelContext) {
    let simulation = context.simulation;
    if simulation.ghost().is_none() && simulation.variant_ghosts().is_empty() {
        return;
    }

    widgets::swatch(ui, theme::DARK.series[0], "This run");
    for ghost in simulation.variant_ghosts() {
        widgets::swatch(ui, theme::DARK.variant_ghost(ghost.color), &ghost.name);
    }
    if simulation.ghost().is_some() {
        widgets::swatch(ui, theme::DARK.ghost, "The ghost");
        if context.view_state.is_flipped {
            ui.label(theme::strong("Flipped: the ghost is solid. G flips back").size(11.0));
        } else {
            ui.label(theme::faint("G flips").small());
        }
    }
    ui.add_space(theme::INDENT);
}

fn show_overlay(ui: &mut Ui, overlay: Overlay) {
    ui.label(theme::strong(sentence(overlay.name())).size(11.0));
    for swatch in overlay.legend() {
        let [red, green, blue] = swatch.color;
        widgets::swatch(ui, Color32::from_rgb(red, green, blue), swatch.label);
    }
    if let Some(note) = overlay.note() {
        ui.label(theme::faint(note).small());
    }
    ui.add_space(theme::INDENT);
}
