//! Putting a parameter back to its default, or to its saved value.

use eframe::egui::{Button, Rect, Sense, Ui, WidgetInfo, WidgetType, vec2};
use feelwright_params::Value;

use super::{Changed, Form, FormField};
use crate::ui::theme;
use crate::util::text::capitalised;

impl Form<'_, '_> {
    /// Puts a context menu on a row's label, and a dot beside the label if the value is not the saved one.
    pub(super) fn show_reset_controls(&mut self, ui: &Ui, field: &FormField, label_rect: Rect, value: &mut Value) {
        // A value is offered only if choosing it would change something. The saved value is the base's.
        let saved = self.context.project.saved_value(&field.path);
        let is_overridden = self.context.project.active_override(&field.path).is_some();
        let saved = saved.filter(|saved| *saved != value && !is_overridden);

        // An item has the declaration of the list that it is in, whose default is no value for the item.
        let is_whole_item = self.context.selection.primary() == &field.path;
        let others = self.other_values(field);
        let is_default = |value: &Value| *value == field.declaration.default;
        let default = if is_whole_item || (is_default(value) && others.into_iter().all(is_default)) {
            None
        } else {
            Some(&field.declaration.default)
        };

        // The label's tooltip starts with the row's problems.
        let problems = self.context.project.problems();
        let own_problems = problems.filter(|(path, _)| path.starts_with(&field.path));
        let messages: String = own_problems
            .map(|(_, problem)| capitalised(&problem.message) + "\n\n")
            .collect();

        let mut chosen = show_menu(ui, field, label_rect, &messages, default, saved);
        if saved.is_some() && show_unsaved_dot(ui, field, label_rect) {
            chosen = saved.map(|saved| (saved, Changed::Reverted));
        }

        if let Some((chosen, changed)) = chosen {
            value.clone_from(chosen);
            self.mark_changed(field, changed);
        }
    }
}

/// Gives a label its tooltip and its context menu. Returns the value that was chosen from the menu.
fn show_menu<'a>(
    ui: &Ui,
    field: &FormField,
    label_rect: Rect,
    problems: &str,
    default: Option<&'a Value>,
    saved: Option<&'a Value>,
) -> Option<(&'a Value, Changed)> {
    let name = &field.accessible_name;
    let response = ui.interact(label_rect, ui.id().with((name, "label")), Sense::click());
    response.widget_info(|| WidgetInfo::labeled(WidgetType::Other, true, format!("Label of {}", name.to_lowercase())));

    let mut chosen = None;
    let tooltip = format!("{problems}{}\nRight-click to reset it.", field.declaration.doc);
    response.on_hover_text(tooltip).context_menu(|ui| {
        let entries = [
            ("Reset to the default", default, Changed::Whole),
            ("Revert to the saved value", saved, Changed::Reverted),
        ];
        for (label, offered, changed) in entries {
            if ui.add_enabled(offered.is_some(), Button::new(label)).clicked() {
                chosen = offered.map(|value| (value, changed));
            }
        }
    });
    chosen
}

/// Marks a value as not saved. Returns whether the mark was clicked.
fn show_unsaved_dot(ui: &Ui, field: &FormField, label_rect: Rect) -> bool {
    let name = &field.accessible_name;
    let description = format!("{name} is not as it was saved");
    let rect = Rect::from_center_size(label_rect.right_center(), vec2(12.0, theme::ROW));
    let response = ui.interact(rect, ui.id().with((name, "mark")), Sense::click());
    response.widget_info(|| WidgetInfo::labeled(WidgetType::Button, true, &description));

    let radius = if response.hovered() { 4.0 } else { 2.5 };
    ui.painter()
        .circle_filled(rect.center(), radius, theme::colors().accent);

    response
        .on_hover_text(format!("{description}. Click to revert it."))
        .clicked()
}
