//! The side of the Compare tab: when the run first differs from its ghost, and which values differ.

use eframe::egui::{Key, Label, ScrollArea, Ui, vec2};
use egui_phosphor::regular as icons;
use feelwright_runtime::PresetKind;

use super::changes::{ChangeList, full_name};
use crate::document::{Difference, ItemKind};
use crate::ui::{Action, PanelContext, UiCommand, theme, widgets};

/// The width of the menu in which a new variant is named, in points.
const NAME_MENU_WIDTH: f32 = 220.0;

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

    keep_button(ui, context, &ghost.differences, ghost.variant.is_some());

    let list = ChangeList::new(&ghost.differences);
    let area = ScrollArea::vertical().auto_shrink(false);
    area.show_rows(ui, theme::ROW, list.row_count(), |ui, visible| {
        if let Some(difference) = list.show(ui, context, visible, "Revert") {
            let label = format!("Revert {}", full_name(difference));
            context.edit(label, difference.reversal());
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

        if let Some(variant) = context.simulation.ghost().and_then(|ghost| ghost.variant.as_ref()) {
            let label = Label::new(theme::faint(format!("pinned from {variant}"))).truncate();
            widgets::strip(ui, ui.available_rect_before_wrap()).add(label);
        }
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

/// Offers to move the differences into a new variant, if they are edits of the base.
fn keep_button(ui: &mut Ui, context: &mut PanelContext, differences: &[Difference], is_ghost_of_variant: bool) {
    // Keeping writes the ghost's values to the base, which must never get a variant's that way.
    let project = context.project;
    let is_base = project.kind() == PresetKind::Scene && project.active_variant().is_none() && !is_ghost_of_variant;
    if !is_base || project.keepable(differences).next().is_none() {
        return;
    }

    let button = widgets::button(ui, icons::GIT_BRANCH, "Keep these changes as a variant")
        .on_hover_text("The base gets the ghost's values back. Added and removed items, and files, stay as they are.");
    widgets::menu(&button, |ui| {
        ui.set_max_width(NAME_MENU_WIDTH);
        let typed = widgets::menu_field(ui, "Name of the variant");
        let wanted = if typed.trim().is_empty() {
            "variant"
        } else {
            typed.trim()
        };
        let name = project.free_name(&ItemKind::Variant.slot(), wanted);
        if ui.button(format!("Keep as {name}")).clicked() || ui.input(|input| input.key_pressed(Key::Enter)) {
            context.request(Action::Change(project.plan_keep_as_variant(&name, differences)));
            ui.close();
        }
    });
}
