//! The side of the take pane: when the run first differs from its ghost, and which values differ.

use eframe::egui::{Label, RichText, ScrollArea, Ui, vec2};
use egui_phosphor::regular as icons;

use crate::document::{Change, Difference, ItemKind};
use crate::panels::title;
use crate::ui::{Action, PanelContext, UiCommand, theme, widgets};
use crate::util::text::sentence;

pub fn show(ui: &mut Ui, context: &mut PanelContext) {
    ui.spacing_mut().item_spacing.y = 0.0;
    heading(ui, context);

    let Some(ghost) = context.simulation.ghost() else {
        let hint = "Change a value while a take loops. The run as it was stays here as a ghost.";
        return widgets::hint(ui, hint);
    };
    if context.simulation.take().is_some() {
        first_difference_row(ui, context);
    } else {
        ui.label(theme::faint("The ghost has the input of the last take"));
    }
    ui.add_space(theme::GAP);

    // The scene never had a preview's values, so there is nothing to revert to.
    if ghost.is_preview {
        ui.label(theme::faint(
            "The ghost shows a solved value that has not been applied.",
        ));
        if ui.button("End the preview").clicked() {
            context.request(Action::EndGhostPreview);
        }
        return;
    }

    let area = ScrollArea::vertical().auto_shrink(false);
    area.show_rows(ui, theme::ROW, ghost.differences.len(), |ui, visible| {
        for difference in &ghost.differences[visible] {
            ui.push_id(&difference.path, |ui| difference_row(ui, context, difference));
        }
    });
}

/// The first tick at which the run looks different from the ghost, once both have been analysed.
pub fn first_difference(context: &PanelContext) -> Option<u64> {
    context.analyses.latest()?.first_difference(context.analyses.ghost()?)
}

/// Whether the two runs' states differ at all, as they do while a trigger waits in one and has run out in the other.
fn differ_unseen(context: &PanelContext) -> bool {
    let analyses = context.analyses.latest().zip(context.analyses.ghost());
    analyses.is_some_and(|(run, ghost)| run.hashes.iter().zip(&ghost.hashes).any(|(own, other)| own != other))
}

fn heading(ui: &mut Ui, context: &mut PanelContext) {
    let (_, rect) = ui.allocate_space(vec2(ui.available_width(), theme::ROW));
    let mut row = widgets::strip(ui, rect);
    row.label(theme::icon(icons::GHOST).color(theme::colors().ghost));
    row.label(theme::strong("Ghost"));

    let has_ghost = context.simulation.ghost().is_some();
    let is_flipped = context.view_state.is_flipped;
    widgets::from_right(&mut row, |ui| {
        let mut command_button = |command: UiCommand, icon, is_on| {
            if widgets::icon_toggle(ui, icon, &command.label(), is_on).clicked() {
                context.command(command);
            }
        };
        if has_ghost {
            command_button(UiCommand::DropGhost, icons::X, false);
            command_button(UiCommand::FlipGhost, icons::SWAP, is_flipped);
        }
        command_button(UiCommand::PinGhost, icons::PUSH_PIN, false);
    });
}

fn first_difference_row(ui: &mut Ui, context: &mut PanelContext) {
    if let Some(tick) = first_difference(context) {
        if ui.link(format!("They first differ at tick {tick}")).clicked() {
            context.request(Action::Seek(tick));
        }
    } else if context.analyses.ghost().is_none() {
        ui.label(theme::faint("Measuring…"));
    } else if differ_unseen(context) {
        ui.label(theme::faint("Nothing that can be seen differs"));
    } else {
        ui.label(theme::faint("They are the same at every tick"));
    }
}

/// A value that differs: a link to its item, both of its values, and a button that goes back to the ghost's.
fn difference_row(ui: &mut Ui, context: &mut PanelContext, difference: &Difference) {
    // A difference is either a whole item, or one field of an item.
    let path = &difference.path;
    let item = ItemKind::around(path);
    let label = if item == *path {
        title(path)
    } else {
        sentence(path.name())
    };

    let (_, rect) = ui.allocate_space(vec2(ui.available_width(), theme::ROW));
    widgets::from_right(&mut widgets::strip(ui, rect), |ui| {
        if widgets::icon_button(ui, icons::ARROW_U_UP_LEFT, &format!("Revert {path}")).clicked() {
            let change = Change::new(format!("Revert {label}"), difference.reversal());
            context.request(Action::Change(change));
        }

        // The texts get the room that the button leaves.
        let mut row = widgets::strip(ui, ui.available_rect_before_wrap());
        let link = row.link(RichText::new(&label).color(theme::colors().text));
        if link.on_hover_text(path.to_string()).clicked() {
            context.select(item);
        }
        row.add(Label::new(RichText::new(&difference.summary).color(theme::colors().bright)).truncate());
    });
}
