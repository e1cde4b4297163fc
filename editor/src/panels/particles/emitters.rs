//! The "Over life" page: the list of an effect's emitters, beside the curves of one of them.

use eframe::egui::{Button, Panel, ScrollArea, Ui, vec2};
use egui_phosphor::regular as icons;
use feelwright_params::ParamPath;

use super::{SelectedEffect, curve_editor};
use crate::document::ItemKind;
use crate::ui::{PanelContext, ViewState, theme, widgets};

/// Shows the page. The curves are those of the selected emitter, or else of the first.
pub fn show(ui: &mut Ui, context: &mut PanelContext, selected: SelectedEffect) {
    let emitters = &selected.effect.emitters;
    let list_path = ItemKind::Emitter.slot_in(&selected.path());
    let current = context.selected(ItemKind::Emitter).or(emitters.names().next());

    let side = Panel::left("emitters")
        .default_size(170.0)
        .size_range(130.0..=400.0)
        .frame(theme::panel());
    side.show(ui, |ui| {
        ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
            for name in emitters.names() {
                emitter_row(ui, context, &list_path.child(name), current == Some(name));
            }
        });
    });

    if let Some(name) = current
        && let Some(emitter) = emitters.get(name)
    {
        theme::panel().show(ui, |ui| {
            curve_editor::show(ui, context, &list_path.child(name), emitter)
        });
    } else {
        widgets::hint(ui, "Add an emitter with the + beside the effect.");
    }
}

fn emitter_row(ui: &mut Ui, context: &mut PanelContext, path: &ParamPath, is_current: bool) {
    let (_, rect) = ui.allocate_space(vec2(ui.available_width(), theme::CONTROL));
    widgets::from_right(&mut widgets::strip(ui, rect), |ui| {
        mute_and_solo_toggles(ui, context.view_state, path);

        // The name gets the room that the toggles leave.
        let button = Button::new(path.name())
            .selected(is_current)
            .frame_when_inactive(is_current)
            .truncate();
        let response = widgets::strip(ui, ui.available_rect_before_wrap()).add(button);
        if widgets::named(response, &format!("Emitter {}", path.name())).clicked() {
            context.select(path.clone());
        }
    });
}

/// Muting and soloing change only what the viewport draws.
fn mute_and_solo_toggles(ui: &mut Ui, view_state: &mut ViewState, path: &ParamPath) {
    let name = path.name();

    let is_muted = view_state.muted.contains(path);
    if widgets::icon_toggle(ui, icons::EYE_SLASH, &format!("Mute {name}"), is_muted).clicked() {
        if is_muted {
            view_state.muted.remove(path);
        } else {
            view_state.muted.insert(path.clone());
        }
    }

    let is_solo = view_state.solo.as_ref() == Some(path);
    if widgets::icon_toggle(ui, icons::TARGET, &format!("Solo {name}"), is_solo).clicked() {
        view_state.solo = if is_solo { None } else { Some(path.clone()) };
    }
}
