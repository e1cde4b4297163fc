//! One variant's values, as the Compare tab and the inspector both list them.

use eframe::egui::{Label, RichText, Ui, vec2};
use egui_phosphor::regular as icons;

use super::changes::ChangeList;
use crate::ui::{Action, PanelContext, theme, widgets};
use crate::util::text::capitalised;

/// The values that no longer fit the scene, each with its cause, and then those that do.
pub fn show(ui: &mut Ui, context: &mut PanelContext, variant: &str) {
    let project = context.project;
    let overrides = project.overrides(variant);
    if overrides.is_empty() {
        let hint = "No values yet. Whatever you change while this variant is active goes into it.";
        ui.add_space(theme::GAP);
        ui.add(Label::new(theme::faint(hint)).wrap());
    }

    for each in overrides {
        if let Err(cause) = &each.difference
            && misfit_row(ui, &each.key, cause)
        {
            context.request(Action::Change(project.plan_drop_override(variant, &each.key)));
        }
    }

    let list = ChangeList::new(overrides.iter().flat_map(|each| &each.difference));
    if let Some(clicked) = list.show(ui, context, 0..list.row_count(), "Take out") {
        context.request(Action::Change(project.plan_use_base_value(variant, &clicked.path)));
    }
}

/// The inspector's part for a selected variant, below its parameters.
pub fn show_in_inspector(ui: &mut Ui, context: &mut PanelContext, variant: &str) {
    let is_active = context.project.active_variant() == Some(variant);
    widgets::section(ui, "Values", |ui| {
        apply_button(ui, context, variant);
        if widgets::toggle(ui, icons::PLAY, "Use this variant", is_active).clicked() {
            context.request(Action::UseVariant((!is_active).then(|| variant.to_owned())));
        }
    });
    show(ui, context, variant);
}

pub(super) fn apply_button(ui: &mut Ui, context: &mut PanelContext, variant: &str) {
    if widgets::icon_button(ui, icons::GIT_MERGE, &format!("Apply {variant} to the base")).clicked() {
        context.request(Action::Change(context.project.plan_apply_variant(variant)));
    }
}

/// Returns whether the button that takes the value out was clicked.
fn misfit_row(ui: &mut Ui, key: &str, cause: &str) -> bool {
    let color = theme::colors().problem;
    let (_, rect) = ui.allocate_space(vec2(ui.available_width(), theme::ROW));
    let is_clicked = widgets::from_right(&mut widgets::strip(ui, rect), |ui| {
        let button = widgets::icon_button(ui, icons::TRASH, &format!("Take out {key}"));
        let mut row = widgets::strip(ui, ui.available_rect_before_wrap());
        row.label(theme::icon(icons::WARNING).color(color));
        row.add(Label::new(RichText::new(key).color(color)).truncate());
        button.clicked()
    });
    ui.add(Label::new(theme::faint(capitalised(cause))).wrap());
    is_clicked
}
