//! A link in the inspector to another item.

use eframe::egui::{Button, Label, Ui};
use feelwright_params::ParamPath;

use crate::document::ItemKind;
use crate::panels::icon;
use crate::ui::{Action, Pane, PanelContext, theme, widgets};

/// A button that selects an item, and brings the pane that draws it to the front. `label` is for screen readers.
pub fn show(ui: &mut Ui, context: &mut PanelContext, item: &ParamPath, text: &str, label: &str) {
    let kind = ItemKind::at(item);
    let button = Button::new((theme::icon(icon(kind)), text))
        .frame_when_inactive(false)
        .truncate();
    if !widgets::named(ui.add(button), label).clicked() {
        return;
    }

    if ItemKind::Clip.name_in(item).is_some() {
        context.request(Action::Reveal(Pane::Clips));
    } else if ItemKind::Graph.name_in(item).is_some() {
        context.request(Action::Reveal(Pane::Graph));
    }
    context.select(item.clone());
}

/// Faint text under a link or a heading, in line with a link's words.
pub fn show_note(ui: &mut Ui, text: &str) {
    ui.horizontal_top(|ui| {
        ui.add_space(theme::ROW);
        ui.add(Label::new(theme::faint(text).small()).wrap());
    });
}
