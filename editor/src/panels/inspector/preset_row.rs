//! The row that says which preset file the selected item takes its values from.

use std::path::PathBuf;

use eframe::egui::Ui;
use egui_phosphor::regular as icons;
use feelwright_params::Record;

use super::wide_button;
use crate::document::ItemKind;
use crate::io::paths;
use crate::ui::widgets::Row;
use crate::ui::{Action, PanelContext, widgets};

/// Shows the row, unless the item cannot be a preset or is the open preset itself.
pub fn show(ui: &mut Ui, context: &mut PanelContext, record: &Record) {
    let slot = context.selection.primary();
    if !record.preset || slot == context.project.root() {
        return;
    }

    let row = Row {
        tooltip: "A preset is a file that several scenes can share. Edits here go to that file.",
        ..Row::new("Preset", "")
    };
    if let Some(file) = context.project.linked_preset(slot) {
        show_linked_file(ui, context, row, file);
    } else if row.show(ui, |ui| wide_button(ui, icons::FILE_PLUS, "Extract to a preset…")) {
        context.request(Action::Extract(slot.clone()));
    }
}

fn show_linked_file(ui: &mut Ui, context: &mut PanelContext, row: Row, file: PathBuf) {
    // A take is played in this scene. Any other preset is opened by itself.
    let slot = context.selection.primary();
    let (icon, verb, open_action) = if ItemKind::at(slot) == ItemKind::Take {
        (icons::PLAY, "Play", Action::PlayTake(Some(slot.name().to_owned())))
    } else {
        (icons::ARROW_SQUARE_OUT, "Open", Action::OpenAlone(file.clone()))
    };

    let label = format!("{verb} {}", paths::file_name(&file));
    let mut export_clicked = false;
    let open_clicked = row.show_with(
        ui,
        |ui| wide_button(ui, icon, &label),
        |ui| export_clicked = widgets::icon_button(ui, icons::EXPORT, "Export this preset…").clicked(),
    );

    if export_clicked {
        context.request(Action::Export(file));
    }
    if open_clicked {
        context.request(open_action);
    }
}
