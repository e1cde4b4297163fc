//! The menu that starts a character's controller, and the camera, from a ready one.

use eframe::egui::{Button, Ui, vec2};
use egui_phosphor::regular as icons;

use crate::document::{ItemKind, ReadyController};
use crate::ui::widgets::Row;
use crate::ui::{Action, PanelContext, theme, widgets};

const LABEL: &str = "A ready controller…";

pub fn show(ui: &mut Ui, context: &mut PanelContext) {
    let Some(character) = context.selected(ItemKind::Character) else {
        return;
    };

    let row = Row {
        tooltip: "Replaces the values of the controller and the camera with a set for one kind of game. \
                  The capsule, the bindings and the camera's zones and bounds are kept.",
        ..Row::new("Start from", "")
    };
    let button = row.show(ui, |ui| {
        let button = Button::new((theme::icon(icons::GAME_CONTROLLER), LABEL))
            .truncate()
            .min_size(vec2(ui.available_width(), theme::CONTROL));
        widgets::named(ui.add(button), LABEL)
    });

    widgets::menu(&button, |ui| {
        for ready in ReadyController::ALL {
            if ui.button(ready.label()).on_hover_text(ready.description()).clicked() {
                if let Some(change) = context.project.plan_ready_controller(character, ready) {
                    context.request(Action::Change(change));
                }
                ui.close();
            }
        }
    });
}
