//! The panel on the right: the selected item's parameters, and its status at the cursor.

mod blend_space;
mod bone_mask;
mod flipbook;
mod fold;
mod form;
mod game_curve;
mod heading;
mod island;
mod link;
mod meshes;
mod presence;
mod preset_row;
mod problem_bar;
mod ragdoll;
mod ready_controller;
mod record;
mod reveal;
mod roles;
mod search;
mod sound;
mod state;
mod status;
mod transition;
mod uses;

use eframe::egui::{Button, Label, ScrollArea, Ui, vec2};
use feelwright_params::{Declared, Kind, Param, Value};
use feelwright_runtime::{MechanicSettings, Scene};
pub use form::{color, fill_names, show_command_form};
pub use uses::show_uses_in_menu;

use super::compare::variant_values;
use crate::document::ItemKind;
use crate::ui::{PanelContext, theme, widgets};

/// The most of the panel's height that a mask's skeleton may take, so that the rows below it stay in view.
const MAX_SKELETON_SHARE: f32 = 0.65;

pub fn show(ui: &mut Ui, context: &mut PanelContext) {
    let path = context.selection.primary();
    let Some(value) = context.project.value(path) else {
        widgets::hint(ui, "Select something to see its parameters.");
        return;
    };

    context
        .view_state
        .inspector
        .begin_frame(path, ui.input(|input| input.time));

    // Ids are scoped by the item, so that each item keeps its own scroll position and half-typed text.
    ui.spacing_mut().item_spacing.y = 0.0;
    ui.push_id(path, |ui| {
        heading::show(ui, context);
        search::show_field(ui, context);
        let bar_height = problem_bar::show(ui, context);
        let rows = ScrollArea::vertical().max_height(ui.available_height() - bar_height);
        rows.auto_shrink(false).show(ui, |ui| {
            if context.view_state.inspector.is_searching() {
                show_parameters(ui, context, value);
                search::show_other_results(ui, context);
            } else {
                show_contents(ui, context, value);
            }

            // The rows scroll equally far with the bar and without it, so they stay put when it goes.
            ui.add_space(problem_bar::HEIGHT - bar_height);
        });
    });
}

/// Everything below the heading.
fn show_contents(ui: &mut Ui, context: &mut PanelContext, value: &Value) {
    let path = context.selection.primary();
    let item_kind = ItemKind::at(path);

    // A mechanic of a type that this program lacks has no parameters to show.
    let scene = context.project.scene();
    if let Some(mechanic) = context
        .selected(ItemKind::Mechanic)
        .and_then(|name| scene.mechanics.get(name))
        && !mechanic.is_known()
    {
        return show_unknown_mechanic(ui, mechanic);
    }

    // Some kinds of item have an editor of their own, above their parameters.
    if item_kind == ItemKind::Character {
        presence::show(ui, context);
    } else if item_kind == ItemKind::Value {
        game_curve::show(ui, context);
    } else if item_kind == ItemKind::Node {
        blend_space::show(ui, context);
    } else if item_kind == ItemKind::State {
        state::show(ui, context);
    } else if item_kind == ItemKind::Transition {
        transition::show_for_several(ui, context);
    } else if item_kind == ItemKind::Controller {
        ready_controller::show(ui, context);
    } else if item_kind == ItemKind::Ragdoll {
        ragdoll::show(ui, context);
    } else if item_kind == ItemKind::Limb {
        ragdoll::show_opposite_limb(ui, context);
    } else if item_kind == ItemKind::Sound {
        sound::show(ui, context);
    } else if item_kind == ItemKind::Mask {
        ScrollArea::vertical()
            .max_height(ui.available_height() * MAX_SKELETON_SHARE)
            .show(ui, |ui| bone_mask::show_skeleton(ui, context));
    }

    show_parameters(ui, context, value);

    if item_kind == ItemKind::GraphLayer {
        bone_mask::show_layer_button(ui, context);
    }
    if item_kind == ItemKind::Variant {
        variant_values::show_in_inspector(ui, context, path.name());
    }
    uses::show(ui, context);
    status::show(ui, context);
    if matches!(item_kind, ItemKind::Character | ItemKind::ClipFile) {
        roles::show(ui, context);
    }
}

fn show_parameters(ui: &mut Ui, context: &mut PanelContext, value: &Value) {
    let path = context.selection.primary();
    match context.project.describe(path) {
        // The scene is no record's field, so nothing declares it.
        None => record::show(ui, context, Scene::record(), value),
        Some((_, Kind::Record(get_record))) => {
            let record = get_record();
            if !context.view_state.inspector.is_searching() {
                preset_row::show(ui, context, record);
            }
            record::show(ui, context, record, value);
        }
        // An item that is an enum, such as a graph's parameter, starts with the choice of its variant.
        Some((declaration, kind)) => form::show(ui, context, path, "Type", declaration, kind),
    }
}

fn show_unknown_mechanic(ui: &mut Ui, mechanic: &MechanicSettings) {
    let explanation = format!(
        "{} is one of the game's own mechanics. It does not run here, and is saved exactly as it is written. \
         Open the project in the game's own editor to tune it.",
        mechanic.type_name()
    );
    ui.add(Label::new(explanation).wrap());
    ui.add_space(theme::GAP);

    let text = MechanicSettings::kind().written(&mechanic.to_value());
    ui.add(Label::new(theme::faint(text).monospace()).wrap());
}

/// A button that fills the available width. Returns whether it was clicked.
fn wide_button(ui: &mut Ui, icon: &str, label: &str) -> bool {
    let button = Button::new((theme::icon(icon), label))
        .truncate()
        .min_size(vec2(ui.available_width(), theme::CONTROL));
    widgets::named(ui.add(button), label).clicked()
}
