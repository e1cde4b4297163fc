//! The entries of a state's context menu that fold and unfold.

use eframe::egui::Ui;
use feelwright_params::ParamPath;

use crate::ui::{PanelContext, UiCommand};

pub fn show(ui: &mut Ui, context: &mut PanelContext, state: &ParamPath) {
    // A selected state is folded with the rest of the selection.
    if ui.button(UiCommand::Fold.label()).clicked() {
        if !context.selection.contains(state) {
            context.select(state.clone());
        }
        context.command(UiCommand::Fold);
    }
    if context.project.is_sub_machine(state) && ui.button(UiCommand::Unfold.label()).clicked() {
        context.select(state.clone());
        context.command(UiCommand::Unfold);
    }
}
