//! The table in which a designer chooses between their own values and another program's.

use eframe::egui::{Align, Button, Label, Layout, Response, ScrollArea, Ui, vec2};

use crate::document::{Dispute, Side};
use crate::ui::{theme, widgets};

/// The width of each of the three columns, in points.
const COLUMN_WIDTH: f32 = 230.0;

/// The space between two columns or two rows, in points.
const SPACING: f32 = 8.0;

/// The width that the table needs, with room for its scroll bar, in points.
pub const WIDTH: f32 = 3.0 * (COLUMN_WIDTH + SPACING);

/// Shows each dispute's two values side by side. A click on one chooses it.
pub fn show(ui: &mut Ui, disputes: &mut [Dispute]) {
    ui.spacing_mut().item_spacing = vec2(SPACING, SPACING);

    ui.horizontal_top(|ui| {
        cell(ui, |ui| {
            ui.horizontal(|ui| ui.label(theme::strong("Changed on both sides")))
                .inner
        });
        for (side, title, label) in [
            (Side::Ours, "Mine", "Keep all mine"),
            (Side::Theirs, "Theirs", "Take all theirs"),
        ] {
            let heading = |ui: &mut Ui| {
                ui.label(theme::strong(title));
                widgets::from_right(ui, |ui| ui.button(label))
            };
            if cell(ui, |ui| ui.horizontal(heading).inner).clicked() {
                for dispute in &mut *disputes {
                    dispute.choice = side;
                }
            }
        }
    });

    ScrollArea::vertical().max_height(360.0).show(ui, |ui| {
        for dispute in disputes {
            ui.horizontal_top(|ui| show_row(ui, dispute));
        }
    });
}

fn show_row(ui: &mut Ui, dispute: &mut Dispute) {
    cell(ui, |ui| ui.add(Label::new(&dispute.label).wrap()));
    for (side, owner, words) in [
        (Side::Ours, "My", &dispute.ours),
        (Side::Theirs, "Their", &dispute.theirs),
    ] {
        let button = Button::new(words).wrap().selected(dispute.choice == side);
        let response = cell(ui, |ui| ui.add(button));
        if widgets::named(response, &format!("{owner} {}: {words}", dispute.label)).clicked() {
            dispute.choice = side;
        }
    }
}

fn cell(ui: &mut Ui, contents: impl FnOnce(&mut Ui) -> Response) -> Response {
    let layout = Layout::top_down_justified(Align::Min);
    let cell = ui.allocate_ui_with_layout(vec2(COLUMN_WIDTH, 0.0), layout, |ui| {
        ui.set_min_width(COLUMN_WIDTH);
        contents(ui)
    });
    cell.inner
}
