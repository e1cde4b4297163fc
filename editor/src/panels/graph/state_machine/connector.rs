//! The dots that are dragged onto a state, to make a transition or to reconnect one.

use eframe::egui::{Pos2, Rect, Sense, Ui, Vec2, WidgetInfo, WidgetType};
use feelwright_params::Param;
use feelwright_runtime::animation::Transition;

use super::Picture;
use super::focus::BoxEmphasis;
use super::open_machine::{Endpoint, OpenMachine};
use crate::document::{Edit, ItemKind, transition_name};
use crate::panels::graph::canvas;
use crate::ui::{Action, PanelContext, theme};

/// The side of the square in which a dot can be grabbed.
const GRAB_SIZE: f32 = 16.0;

/// How far in from its ends the selected arrow has its dots, which keeps them off the boxes.
const END_INSET: f32 = 16.0;

/// Below this zoom, or on a faded box, the dot is drawn only while the pointer is near.
const DOT_ZOOM: f32 = 0.85;

/// Shows the dot on the right side of a box, from which a new transition is dragged.
pub fn show_on_box(ui: &Ui, context: &mut PanelContext, picture: &Picture, number: usize) {
    let machine = picture.machine;
    let source = picture.drawing.endpoints[number];
    let rect = picture.drawing.diagram.boxes[number];
    let is_near = canvas::pointer_position(ui).is_some_and(|pointer| rect.expand(GRAB_SIZE).contains(pointer));
    let is_drawn = is_near || (picture.lens.zoom >= DOT_ZOOM && picture.focus.boxes[number] != BoxEmphasis::Faded);

    let label = format!("Transition from {}", source.state_name().unwrap_or("any state"));
    let dot = rect.right_center();
    let Some(Endpoint::State(target)) = drag_dot(ui, machine, &label, dot, dot, is_drawn) else {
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
pub fn show_on_selected_arrow(ui: &Ui, context: &mut PanelContext, picture: &Picture) {
    // Go on only if the selection is a transition of this machine. The dots go on the arrow from its first source.
    let machine = picture.machine;
    let path = context.selection.primary();
    if path.parent() != ItemKind::Transition.slot_in(machine.path) {
        return;
    }
    let mut arrows = picture.drawing.arrows.iter().zip(picture.routes);
    let Some((arrow, route)) = arrows.find(|(arrow, _)| arrow.name == path.name()) else {
        return;
    };
    let name = arrow.name;
    let transition = arrow.transition;

    let tail = route[0];
    let tip = route[route.len() - 1];
    let tail_dot = tail + (route[1] - tail).normalized() * END_INSET;
    let tip_dot = tip + (route[route.len() - 2] - tip).normalized() * END_INSET;

    let mut edited = transition.clone();
    if let Some(source) = drag_dot(ui, machine, "Start of the arrow", tail_dot, tip, true) {
        source.set_as_source(&mut edited);
        // This names a state inside the source, so it does not carry over to another source.
        edited.within.clear();
    }
    if let Some(Endpoint::State(target)) = drag_dot(ui, machine, "End of the arrow", tip_dot, tail, true) {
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
fn drag_dot<'a>(
    ui: &Ui,
    machine: &'a OpenMachine,
    label: &str,
    dot: Pos2,
    anchor: Pos2,
    is_drawn: bool,
) -> Option<Endpoint<'a>> {
    let grab_rect = Rect::from_center_size(dot, Vec2::splat(GRAB_SIZE));
    let response = ui
        .interact(grab_rect, ui.id().with(label), Sense::drag())
        .on_hover_text("Drag this dot to a state to connect the transition there.");
    response.widget_info(|| WidgetInfo::labeled(WidgetType::Button, true, label));

    let colors = theme::colors();
    let is_active = response.hovered() || response.dragged();
    let radius = if is_active { 6.0 } else { 4.5 };
    let fill = if is_active { colors.accent } else { colors.deep };
    if is_drawn || is_active {
        ui.painter().circle(dot, radius, fill, (1.5, colors.faint));
    }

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
