//! The top of the inspector: the selected item's name, and its problems.

use eframe::egui::{Label, RichText, Ui, vec2};
use egui_phosphor::regular as icons;
use feelwright_params::ParamPath;

use crate::document::{Change, Edit, ItemKind};
use crate::panels::{icon, title};
use crate::ui::{Action, PanelContext, theme, widgets};
use crate::util::text::{capitalised, sentence};

/// The heading does not scroll, so it shows no more problems than this. The Problems pane lists them all.
const MAX_PROBLEMS: usize = 4;

const NAME_LABEL: &str = "Name";

pub fn show(ui: &mut Ui, context: &mut PanelContext) {
    let path = context.selection.primary();
    show_title_bar(ui, context, path);

    let selected_count = 1 + context.selection.others().len();
    if selected_count > 1 {
        let note = format!("Edits apply to all {selected_count} that are selected");
        ui.label(theme::faint(note));
        ui.add_space(theme::GAP);
    }

    // A problem in an item inside this one is shown when that item is selected.
    let own_problems = context
        .project
        .problems()
        .filter(|(problem_path, _)| ItemKind::around(problem_path) == *path);
    for (_, problem) in own_problems.take(MAX_PROBLEMS) {
        let message = RichText::new(capitalised(&problem.message)).color(theme::colors().problem);
        ui.add(Label::new(message).wrap());
        ui.add_space(theme::GAP);
    }
}

fn show_title_bar(ui: &mut Ui, context: &mut PanelContext, path: &ParamPath) {
    let (_, rect) = ui.allocate_space(vec2(ui.available_width(), theme::BAR_HEIGHT));
    let mut bar = widgets::strip(ui, rect);

    let kind = ItemKind::at(path);
    bar.label(theme::icon(icon(kind)).color(theme::colors().accent))
        .on_hover_text(sentence(kind.noun()));

    // Only the entries of a list can be deleted and renamed.
    if context.project.can_remove(path) {
        widgets::from_right(&mut bar, |ui| {
            if widgets::icon_button(ui, icons::TRASH, &format!("Delete {}", kind.noun())).clicked() {
                context.request(Action::Remove(path.clone()));
            }
            show_name_field(ui, context, path);
        });
    } else {
        bar.label(theme::strong(title(path)));
    }
}

fn show_name_field(ui: &mut Ui, context: &mut PanelContext, path: &ParamPath) {
    if context.view_state.rename_requested {
        context.view_state.rename_requested = false;
        widgets::start_typing(ui, NAME_LABEL, path.name());
    }

    if let Some(new_name) = widgets::text_field(ui, NAME_LABEL, path.name()) {
        // A rename changes the item's path, so the item is selected again at the new one.
        let new_path = path.parent().child(&new_name);
        let change = Change::new(format!("Rename {}", path.name()), Edit::Rename(path.clone(), new_name));
        context.request(Action::Create(change, new_path));
    }
}
