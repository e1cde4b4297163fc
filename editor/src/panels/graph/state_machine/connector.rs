//! The dots that are dragged onto a state, to make a transition or to reconnect one.

use eframe::egui::{Pos2, Rect, Sense, Ui, Vec2, WidgetInfo, WidgetType};
use feelwright_params::Param;
use feelwright_runtime::animation::Transition;

use super::open_machine::{Endpoint, OpenMachine};
use super::routing;
use crate::document::{Edit, ItemKind, transition_name};
use crate::ui::{Action, PanelContext, theme};

/// The side of the square in which a dot can be grabbed.
const GRAB_SIZE: f32 = 16.0;

/// How far in from its ends the selected arrow has its dots, which keeps them off the boxes.
const END_INSET: f32 = 16.0;

/// Shows the dot on the right side of a box, from which a new transition is dragged.
pub fn show_on_box(ui: &Ui, context: &mut PanelContext, machine: &OpenMachine, source: Endpoint, rect: Rect) {
    let label = format!("Transition from {}", source.state_name().unwrap_or("any state"));
    let dot = rect.right_center();
    let Some(Endpoint::State(target)) = drag_dot(ui, machine, &label, dot, dot) else {
        return;
    };

    let mut transition = Transition::default();
    source.set_as_source(&mut transition);
    transition.target = target.to_owned();

    let list = ItemKind::Transition.slot_in(machine.path);
    let name = transition_name(&transition);
    let (change, new_item) = context.project.plan_add(&list, &name, transition.to_value());
    context.request(Action::Create(change, new_item));
}

/// Shows a dot near each end of the selected arrow, by which that end is dragged to another box.
pub fn show_on_selected_arrow(ui: &Ui, context: &mut PanelContext, machine: &OpenMachine) {
    // Go on only if the selection is a transition of this machine.
    let path = context.selection.primary();
    let transitions = machine.scope.transitions;
    let Some(index) = transitions.position(path.name()) else {
        return;
    };
    let Some((name, transition)) = transitions.at(index) else {
        return;
    };
    if path.parent() != ItemKind::Transition.slot_in(machine.path) {
        return;
    }

    let lane = routing::assign_lanes(transitions.values())[index];
    let route = routing::route(machine, transition, lane);
    let Some(&[tail, .., tip]) = route.as_deref() else {
        return;
    };
    let inset = (tip - tail).normalized() * END_INSET;

    let mut edited = transition.clone();
    if let Some(source) = drag_dot(ui, machine, "Start of the arrow", tail + inset, tip) {
        source.set_as_source(&mut edited);
        // This names a state inside the source, so it does not carry over to another source.
        edited.within.clear();
    }
    if let Some(Endpoint::State(target)) = drag_dot(ui, machine, "End of the arrow", tip - inset, tail) {
        if target != edited.target {
            edited.enter_at.clear();
        }
        target.clone_into(&mut edited.target);
    }

    if edited != *transition {
        context.edit(format!("Reconnect {name}"), Edit::set(path.clone(), &edited));
    }
}

/// Shows a dot, and while it is dragged, a line from `anchor` to the pointer. Returns the box that it is dropped on.
fn drag_dot<'a>(ui: &Ui, machine: &'a OpenMachine, label: &str, dot: Pos2, anchor: Pos2) -> Option<Endpoint<'a>> {
    let grab_rect = Rect::from_center_size(dot, Vec2::splat(GRAB_SIZE));
    let response = ui
        .interact(grab_rect, ui.id().with(label), Sense::drag())
        .on_hover_text("Drag this dot to a state to connect the transition there.");
    response.widget_info(|| WidgetInfo::labeled(WidgetType::Button, true, label));

    let colors = theme::colors();
    let is_active = response.hovered() || response.dragged();
    let radius = if is_active { 6.0 } else { 4.5 };
    let fill = if is_active { colors.accent } else { colors.deep };
    ui.painter().circle(dot, radius, fill, (1.5, colors.faint));

    // A drag counts only away from the dot, so that a click on it does not connect a state to itself.
    let pointer = response.interact_pointer_pos()?;
    if grab_rect.contains(pointer) {
        return None;
    }
    ui.painter().line_segment([anchor, pointer], (2.0, colors.accent));
    ui.painter().circle_filled(pointer, 4.0, colors.accent);

    if response.drag_stopped() {
        machine.box_at(pointer)
    } else {
        None
    }
}
