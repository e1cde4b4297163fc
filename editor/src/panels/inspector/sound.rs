//! The button that plays the selected sound.

use eframe::egui::Ui;
use egui_phosphor::regular as icons;

use super::wide_button;
use crate::document::ItemKind;
use crate::ui::widgets::Row;
use crate::ui::{Action, PanelContext};

pub fn show(ui: &mut Ui, context: &mut PanelContext) {
    let Some(name) = context.selected(ItemKind::Sound) else {
        return;
    };

    let row = Row {
        tooltip: "Plays the sound once, with a new pitch and volume from its ranges.",
        ..Row::new("Try it", "")
    };
    if row.show(ui, |ui| wide_button(ui, icons::SPEAKER_HIGH, "Listen")) {
        context.request(Action::Audition(name.to_owned()));
    }
}
