//! What is wrong with the open preset.

use eframe::egui::{Button, RichText, ScrollArea, Ui};
use egui_phosphor::regular as icons;

use super::Desk;
use crate::app::{Action, Pane};
use crate::project::Thing;
use crate::{files, theme, widgets};

pub fn show(ui: &mut Ui, desk: &mut Desk) {
    if desk.project.problems().len() == 0 {
        return widgets::hint(ui, "No problems. Anything that would stop an export is listed here.");
    }
    theme::panel().show(ui, |ui| {
        ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
            for (path, problem) in desk.project.problems() {
                let position = problem
                    .position
                    .map(|it| format!(":{}:{}", it.line, it.column))
                    .unwrap_or_default();
                let place = format!("{}{position}", files::name(&problem.file));
                let face = (
                    theme::icon(icons::WARNING).color(theme::colors().problem),
                    theme::faint(&place),
                    RichText::new(widgets::capitalised(&problem.message)),
                );
                let button = ui.add(Button::new(face).frame_when_inactive(false).wrap());
                if widgets::named(button, &format!("{place}: {}", problem.message)).clicked() {
                    if Thing::Graph.name_in(&path).is_some() {
                        desk.actions.push(Action::Reveal(Pane::Graph));
                    }
                    desk.select(path);
                }
            }
        });
    });
}
