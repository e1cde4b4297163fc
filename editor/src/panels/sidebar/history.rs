//! The undo history, as a list of steps to go back or forward to.

use eframe::egui::{Button, RichText, ScrollArea, Ui, vec2};

use crate::ui::{Action, PanelContext, theme, widgets};

pub fn show(ui: &mut Ui, context: &mut PanelContext) {
    let (step_labels, steps_in_effect) = context.project.steps();
    if step_labels.is_empty() {
        widgets::hint(ui, "Each edit is listed here. Click one to go back to it.");
        return;
    }

    // Row n stands for the project after n steps, so there is one more row than there are steps.
    let row_count = step_labels.len() + 1;
    ui.spacing_mut().item_spacing.y = 0.0;
    let scroll_area = ScrollArea::vertical().auto_shrink(false).stick_to_bottom(true);
    scroll_area.show_rows(ui, theme::ROW, row_count, |ui, visible_rows| {
        for row in visible_rows {
            let label = if row == 0 {
                "As it was opened"
            } else {
                step_labels[row - 1]
            };
            if show_row(ui, label, row, steps_in_effect) {
                context.request(Action::GoToHistoryStep(row));
            }
        }
    });
}

/// Returns whether the row was clicked.
fn show_row(ui: &mut Ui, label: &str, row: usize, current_row: usize) -> bool {
    let is_current = row == current_row;
    let is_undone = row > current_row;
    let color = if is_undone {
        theme::colors().faint
    } else {
        theme::colors().bright
    };

    // An empty text on the right keeps the label on the left.
    let button = Button::new(RichText::new(label).color(color))
        .right_text("")
        .truncate()
        .selected(is_current)
        .frame_when_inactive(is_current)
        .min_size(vec2(ui.available_width(), theme::ROW));
    widgets::named(ui.add(button), &format!("Go back to: {label}")).clicked()
}
