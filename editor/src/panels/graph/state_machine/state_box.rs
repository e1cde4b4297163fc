//! The box of a state, and the "Any state" box.

use eframe::egui::{Align2, Label, Rect, Response, Sense, StrokeKind, Ui, WidgetInfo, WidgetType, vec2};
use egui_phosphor::regular as icons;
use feelwright_params::{ParamPath, Value};
use feelwright_runtime::animation::{Graph, NodeKind, State};

use super::connector;
use super::open_machine::{Endpoint, OpenMachine};
use crate::document::{Edit, ItemKind, key};
use crate::panels::graph::canvas::{self, BOX_RADIUS};
use crate::panels::graph::fold_menu;
use crate::ui::{Action, PanelContext, theme, widgets};
use crate::util::text::counted;

/// Half the height of the "Any state" box, which makes its ends round.
const ANY_STATE_RADIUS: u8 = 13;

/// Shows the box that stands for every state. It can be moved, but not selected.
pub fn show_any_state(ui: &Ui, context: &mut PanelContext, machine: &OpenMachine, rect: Rect) {
    let response = interact(ui, machine, Endpoint::AnyState, rect);

    let colors = theme::colors();
    let painter = ui.painter();
    painter.rect_stroke(rect, ANY_STATE_RADIUS, (1.0, colors.edge), StrokeKind::Inside);
    painter.text(
        rect.center(),
        Align2::CENTER_CENTER,
        "Any state",
        theme::small_font(),
        colors.faint,
    );

    canvas::select_and_drag(&response, context, None, machine.path.child(key!(Graph.any_position)));
    connector::show_on_box(ui, context, machine, Endpoint::AnyState, rect);
}

/// Shows a state's box. Returns the state's path if the designer asked to open it.
pub fn show_state(
    ui: &mut Ui,
    context: &mut PanelContext,
    machine: &OpenMachine,
    name: &str,
    rect: Rect,
) -> Option<ParamPath> {
    let state = machine.scope.states.get(name)?;
    let path = ItemKind::State.path_in(machine.path, name);
    let response = interact(ui, machine, Endpoint::State(name), rect);
    canvas::select_and_drag(&response, context, Some(&path), path.child(key!(State.position)));

    let subject = machine.subject;
    let face = StateFace {
        name,
        summary: summary(state),
        is_start: machine.starts_in(name),
        weight: subject
            .animator
            .map_or(0.0, |animator| animator.state_weight(subject.within(&path))),
    };
    face.show(ui, rect);

    let plain_color = if response.hovered() {
        theme::colors().faint
    } else {
        theme::colors().edge
    };
    let outline = canvas::outline_color(context, &path, plain_color);
    ui.painter()
        .rect_stroke(rect, BOX_RADIUS, (1.5, outline), StrokeKind::Inside);
    connector::show_on_box(ui, context, machine, Endpoint::State(name), rect);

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

fn interact(ui: &Ui, machine: &OpenMachine, endpoint: Endpoint, rect: Rect) -> Response {
    let response = ui.interact(rect, ui.id().with((machine.path, endpoint)), Sense::click_and_drag());
    response.widget_info(|| {
        let label = match endpoint {
            Endpoint::AnyState => "Any state".to_owned(),
            Endpoint::State(name) => format!("State {name}"),
        };
        WidgetInfo::labeled(WidgetType::Button, true, label)
    });
    response
}

/// What a state plays, in a few words.
fn summary(state: &State) -> String {
    let output = state.nodes.get(&state.output).map(|node| &node.kind);
    if let Some(NodeKind::Clip { clip, .. }) = output {
        clip.clone()
    } else if !state.states.is_empty() {
        format!("Machine, {}", counted(state.states.len(), "state"))
    } else if state.nodes.is_empty() {
        "Empty".to_owned()
    } else {
        format!("Blend tree, {}", counted(state.nodes.len(), "node"))
    }
}

/// What is shown inside a state's box.
struct StateFace<'a> {
    name: &'a str,
    summary: String,
    is_start: bool,
    /// The state's share of its layer's pose, from 0 to 1.
    weight: f32,
}

impl StateFace<'_> {
    fn show(self, ui: &mut Ui, rect: Rect) {
        // A state that is playing is tinted by its weight.
        let colors = theme::colors();
        let fill = colors.field.lerp_to_gamma(colors.live, 0.16 * self.weight);
        ui.painter().rect_filled(rect, BOX_RADIUS, fill);

        // The name goes above the summary, after a flag if the machine starts here.
        let inside = rect.shrink2(vec2(10.0, 5.0));
        let text_rect = inside.with_max_y(inside.bottom() - 2.0);
        let (title_rect, summary_rect) = text_rect.split_top_bottom_at_fraction(0.55);
        let title_row = &mut widgets::strip(ui, title_rect);
        if self.is_start {
            title_row
                .label(theme::icon(icons::FLAG).color(colors.faint).size(12.0))
                .on_hover_text("The state machine starts in this state.");
        }
        title_row.add(Label::new(theme::strong(self.name)).truncate());
        widgets::strip(ui, summary_rect).add(Label::new(theme::faint(self.summary).small()).truncate());

        // A bar along the bottom shows the weight too.
        if self.weight > 0.0 {
            let bar = inside.left()..=inside.left() + inside.width() * self.weight;
            ui.painter().hline(bar, rect.bottom() - 4.0, (2.0, colors.live));
        }
    }
}
