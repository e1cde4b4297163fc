//! The button that puts a template into the run, so that it can be seen and tuned.

use eframe::egui::Ui;
use egui_phosphor::regular as icons;
use feelwright_runtime::commands::RemoveCharacter;

use super::wide_button;
use crate::document::ItemKind;
use crate::playback::spawn_stand_in;
use crate::ui::widgets::Row;
use crate::ui::{Action, PanelContext};

pub fn show(ui: &mut Ui, context: &mut PanelContext) {
    let name = context.selected(ItemKind::Character).unwrap_or_default();
    let Some(character) = context.project.scene().characters.get(name) else {
        return;
    };

    let row = Row {
        tooltip: "A character that waits is not in the world until a command spawns a copy of it.",
        ..Row::new("Try it", "")
    };
    if context.frame().character(name).is_none() {
        if row.show(ui, |ui| wide_button(ui, icons::USER_PLUS, "Spawn a copy")) {
            context.request(Action::WorldCommand(spawn_stand_in(name, character)));
        }
    } else if character.waits && row.show(ui, |ui| wide_button(ui, icons::USER_MINUS, "Remove the copy")) {
        context.request(Action::WorldCommand(RemoveCharacter::new(name).into()));
    }
}
