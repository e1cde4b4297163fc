//! The box of a state, and the "Any state" box.

use eframe::egui::{Color32, Response, Sense, StrokeKind, Ui, WidgetInfo, WidgetType};
use feelwright_params::{ParamPath, Value};
use feelwright_runtime::animation::{Graph, State};

use super::focus::{BoxEmphasis, FADED_BOX_OPACITY};
use super::open_machine::Endpoint;
use super::{Picture, state_face};
use crate::document::{Edit, ItemKind, key};
use crate::panels::graph::canvas::{self, BOX_RADIUS};
use crate::panels::graph::fold_menu;
use crate::ui::{Action, PanelContext, theme};

/// Half the height of the "Any state" box, which makes its ends round.
const ANY_STATE_RADIUS: u8 = 13;

/// Shows the box that stands for every state. It can be moved, but not selected.
pub fn show_any_state(ui: &Ui, context: &mut PanelContext, picture: &Picture, number: usize) {
    let response = interact(ui, picture, number);
    paint(ui, context, picture, number, ANY_STATE_RADIUS);

    let position_field = picture.machine.path.child(key!(Graph.any_position));
    canvas::select_and_drag(&response, context, None, position_field);
}

/// Shows a state's box, without its text. Returns the state's path if the designer asked to open it.
pub fn show_state(
    ui: &Ui,
    context: &mut PanelContext,
    picture: &Picture,
    name: &str,
    number: usize,
) -> Option<ParamPath> {
    let machine = picture.machine;
    let state = machine.scope.states.get(name)?;
    let path = ItemKind::State.path_in(machine.path, name);
    let response = interact(ui, picture, number);
    canvas::select_and_drag(&response, context, Some(&path), path.child(key!(State.position)));
    paint(ui, context, picture, number, BOX_RADIUS);

    // The tooltip has what the zoom may have left off the box.
    let response = response.on_hover_ui(|ui| {
        ui.label(theme::strong(name));
        ui.label(state_face::summary(state));
        if machine.starts_in(name) {
            ui.label(theme::faint("The state machine starts in this state."));
        }
    });

    // A state is opened by a double click, or from its menu.
    let mut should_open = response.double_clicked();
    response.context_menu(|ui| {
        if ui.button("Open").clicked() {
            should_open = true;
        }
        if ui.button("Start here").clicked() {
            let edit = Edit::Set(machine.path.child(key!(Graph.start)), Value::Text(name.to_owned()));
            context.edit(format!("Start in {name}"), edit);
        }
        fold_menu::show(ui, context, &path);
        if ui.button("Delete").clicked() {
            context.request(Action::Remove(path.clone()));
        }
    });
    should_open.then_some(path)
}

fn interact(ui: &Ui, picture: &Picture, number: usize) -> Response {
    let endpoint = picture.drawing.endpoints[number];
    let rect = picture.drawing.diagram.boxes[number];
    let response = ui.interact(
        rect,
        ui.id().with((picture.machine.path, endpoint)),
        Sense::click_and_drag(),
    );
    response.widget_info(|| {
        let label = match endpoint {
            Endpoint::AnyState => "Any state".to_owned(),
            Endpoint::State(name) => format!("State {name}"),
        };
        WidgetInfo::labeled(WidgetType::Button, true, label)
    });
    response
}

fn paint(ui: &Ui, context: &PanelContext, picture: &Picture, number: usize, radius: u8) {
    let rect = picture.drawing.diagram.boxes[number];
    let (fill, outline) = colors_of(context, picture, number);
    let stroke = (picture.lens.span(1.25), outline);
    ui.painter().rect(rect, radius, fill, stroke, StrokeKind::Inside);

    // A bar along the bottom shows the weight of a state that is playing.
    let weight = picture.weights[number];
    if weight > 0.0 {
        let track = rect.shrink(10.0);
        let bar = track.left()..=track.left() + track.width() * weight;
        ui.painter()
            .hline(bar, rect.bottom() - 4.0, (2.0, theme::colors().live));
    }
}

/// The fill and the outline of a box. A state that is playing is tinted by its weight, and never fades.
pub fn colors_of(context: &PanelContext, picture: &Picture, number: usize) -> (Color32, Color32) {
    let colors = theme::colors();
    let weight = picture.weights[number];
    let fade = |color| colors.deep.lerp_to_gamma(color, FADED_BOX_OPACITY);
    let (fill, outline) = match picture.focus.boxes[number] {
        BoxEmphasis::Faded if weight == 0.0 => (fade(colors.field), fade(colors.edge)),
        BoxEmphasis::Faded | BoxEmphasis::Plain => (colors.field, colors.edge.lerp_to_gamma(colors.live, weight)),
        BoxEmphasis::Neighbour => (colors.field, colors.faint),
        BoxEmphasis::Match => (colors.field, colors.series[4]),
        BoxEmphasis::Focused => (colors.hover, colors.bright),
    };

    let outline = match picture.drawing.endpoints[number] {
        Endpoint::AnyState => outline,
        Endpoint::State(name) => {
            canvas::outline_color(context, &ItemKind::State.path_in(picture.machine.path, name), outline)
        }
    };
    (fill.lerp_to_gamma(colors.live, 0.2 * weight), outline)
}
