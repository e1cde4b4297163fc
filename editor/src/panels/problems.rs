//! The list of what is wrong with the open preset, and the buttons that mend it.

use eframe::egui::{Button, Response, RichText, ScrollArea, Ui, vec2};
use egui_phosphor::regular as icons;
use feelwright_params::{ParamPath, Problem};

use crate::document::wording::item_words;
use crate::document::{ItemKind, Mend, MissingName};
use crate::io::paths;
use crate::ui::{Action, PanelContext, theme, widgets};
use crate::util::text::capitalised;

/// The width of the drop-down list beside a mend, in points.
const CHOICE_WIDTH: f32 = 160.0;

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

/// A click on a row selects the item that has the problem, and goes to where that is worked on.
fn show_rows(ui: &mut Ui, context: &mut PanelContext) {
    if context.project.ready_mends().count() > 1 {
        let button =
            mend_button(ui, "Mend all").on_hover_text("Applies the mend under each problem, as one undo step.");
        if button.clicked() {
            context.request(Action::MendAll);
        }
    }

    for (index, (path, problem)) in context.project.problems().enumerate() {
        if problem_button(ui, &path, problem).clicked() {
            context.request(Action::GoToWorkplace(path.clone()));
            context.view_state.reveal_field(path.clone());
            context.select(path);
        }
        if let Some(mend) = context.project.mend_for(problem) {
            ui.push_id(index, |ui| ui.horizontal(|ui| show_mend(ui, context, mend)));
        }
    }
}

/// The likely mend, and beside it the way to choose another.
fn show_mend(ui: &mut Ui, context: &mut PanelContext, mend: &Mend) {
    ui.add_space(theme::ROW);
    if mend_button(ui, &mend.label()).clicked() {
        request_mend(context, mend);
    }

    match mend {
        Mend::Relink(missing, _) | Mend::Forget(missing) => show_relink_choices(ui, context, missing),
        Mend::RelinkFile(parameter, file) => {
            if widgets::button(ui, icons::FOLDER_OPEN, "Choose another…").clicked() {
                context.request(Action::ChooseFile(parameter.clone()));
            }
            let shown = file.strip_prefix(context.project.folder()).unwrap_or(file);
            ui.label(theme::faint(format!("Found at {}", shown.display())));
        }
        Mend::ChooseFile(_) | Mend::Edit { .. } => {}
    }
}

fn show_relink_choices(ui: &mut Ui, context: &mut PanelContext, missing: &MissingName) {
    let (_, rect) = ui.allocate_space(vec2(CHOICE_WIDTH, theme::CONTROL));
    let label = format!("Relink {} to another", missing.name);
    let choices = context.project.relink_choices(missing).into_iter();
    if let Some(name) = widgets::choice(&mut widgets::strip(ui, rect), &label, "Choose another…", choices) {
        request_mend(context, &Mend::Relink(missing.clone(), name.to_owned()));
    }
}

fn request_mend(context: &mut PanelContext, mend: &Mend) {
    if let Mend::ChooseFile(parameter) = mend {
        context.request(Action::ChooseFile(parameter.clone()));
    } else {
        context.request(Action::Change(context.project.plan_mend(mend)));
    }
}

fn mend_button(ui: &mut Ui, label: &str) -> Response {
    widgets::named(ui.button((theme::icon(icons::WRENCH), label)), label)
}

/// The row names the item as well as the file, since two characters may have one preset's problem.
fn problem_button(ui: &mut Ui, path: &ParamPath, problem: &Problem) -> Response {
    let file = paths::file_name(&problem.file);
    let location = match problem.position {
        Some(position) => format!("{file}:{}:{}", position.line, position.column),
        None => file,
    };

    let button = Button::new((
        theme::icon(icons::WARNING).color(theme::colors().problem),
        theme::faint(&location),
        theme::strong(item_words(&ItemKind::around(path))),
        RichText::new(capitalised(&problem.message)),
    ));
    let response = ui.add(button.frame_when_inactive(false).wrap());
    widgets::named(response, &format!("{location}: {}", problem.message))
}
