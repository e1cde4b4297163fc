//! The list of what is wrong with the open preset.

use eframe::egui::{Button, Response, RichText, ScrollArea, Ui};
use egui_phosphor::regular as icons;
use feelwright_params::Problem;

use crate::document::ItemKind;
use crate::io::paths;
use crate::ui::{Action, Pane, PanelContext, theme, widgets};
use crate::util::text::capitalised;

pub fn show(ui: &mut Ui, context: &mut PanelContext) {
    if context.project.problems().len() == 0 {
        return widgets::hint(ui, "No problems. Anything that would stop an export is listed here.");
    }
    theme::panel().show(ui, |ui| {
        ScrollArea::vertical()
            .auto_shrink(false)
            .show(ui, |ui| show_rows(ui, context));
    });
}

/// A click on a row selects the item that has the problem, and brings up the graph if the item is in one.
fn show_rows(ui: &mut Ui, context: &mut PanelContext) {
    for (path, problem) in context.project.problems() {
        if problem_button(ui, problem).clicked() {
            if ItemKind::Graph.name_in(&path).is_some() {
                context.request(Action::Reveal(Pane::Graph));
            }
            context.select(path);
        }
    }
}

fn problem_button(ui: &mut Ui, problem: &Problem) -> Response {
    let file = paths::file_name(&problem.file);
    let location = match problem.position {
        Some(position) => format!("{file}:{}:{}", position.line, position.column),
        None => file,
    };

    let button = Button::new((
        theme::icon(icons::WARNING).color(theme::colors().problem),
        theme::faint(&location),
        RichText::new(capitalised(&problem.message)),
    ));
    let response = ui.add(button.frame_when_inactive(false).wrap());
    widgets::named(response, &format!("{location}: {}", problem.message))
}
