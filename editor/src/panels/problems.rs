//! What is wrong with the open preset.

use eframe::egui::{Button, RichText, ScrollArea, Ui};
use egui_phosphor::regular as icons;

use crate::document::ItemKind;
use crate::io::paths;
use crate::ui::PanelContext;
use crate::ui::{Action, Pane, theme, widgets};
use crate::util::text::capitalised;

pub fn show(ui: &mut Ui, context: &mut PanelContext) {
    if context.project.problems().len() == 0 {
        return widgets::hint(ui, "No problems. Anything that would stop an export is listed here.");
    }
    theme::panel().show(ui, |ui| {
        ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
            for (path, problem) in context.project.problems() {
                let position = problem
                    .position
                    .map(|it| format!(":{}:{}", it.line, it.column))
                    .unwrap_or_default();
                let place = format!("{}{position}", paths::file_name(&problem.file));
                let face = (
                    theme::icon(icons::WARNING).color(theme::colors().problem),
                    theme::faint(&place),
                    RichText::new(capitalised(&problem.message)),
                );
                let button = ui.add(Button::new(face).frame_when_inactive(false).wrap());
                if widgets::named(button, &format!("{place}: {}", problem.message)).clicked() {
                    if ItemKind::Graph.name_in(&path).is_some() {
                        context.request(Action::Reveal(Pane::Graph));
                    }
                    context.select(path);
                }
            }
        });
    });
}
