//! The canvas of a state machine, on which states are boxes and transitions are arrows.

mod arrow;
mod connector;
mod open_machine;
mod routing;
mod state_box;

use eframe::egui::containers::DragPanButtons;
use eframe::egui::{self, Align2, PointerButton, Pos2, Rect, Response, StrokeKind, Ui, Vec2};
use feelwright_params::ParamPath;
pub use open_machine::OpenMachine;
use open_machine::{Endpoint, STATE_SIZE};

use super::auto_fit::AutoFit;
use super::canvas;
use crate::document::ItemKind;
use crate::ui::{Action, PanelContext, theme};

/// What the canvas of a state machine remembers between frames.
pub struct MachineView {
    /// The part of the canvas that is in view.
    visible: Rect,
    auto_fit: AutoFit,
    /// The corner at which the selection rectangle was begun.
    marquee_start: Pos2,
}

impl Default for MachineView {
    fn default() -> Self {
        Self {
            visible: Rect::ZERO,
            auto_fit: AutoFit::default(),
            marquee_start: Pos2::ZERO,
        }
    }
}

impl MachineView {
    /// A view that fits itself to the machine once an edit that has just been asked for has been applied.
    pub fn fitting_after_edit() -> Self {
        Self {
            auto_fit: AutoFit::after_edit(),
            ..Self::default()
        }
    }

    /// Shows the canvas. Returns the path of a state that the designer asked to open.
    pub fn show(&mut self, ui: &mut Ui, context: &mut PanelContext, machine: &OpenMachine) -> Option<ParamPath> {
        let screen_rect = ui.available_rect_before_wrap();
        ui.painter().rect_filled(screen_rect, 0, theme::colors().deep);
        if machine.scope.states.is_empty() {
            ui.painter().text(
                screen_rect.center(),
                Align2::CENTER_CENTER,
                "Add a state with New state, or drag a clip in.",
                theme::body_font(),
                theme::colors().faint,
            );
        }

        // The left button is kept for selecting, so the other two pan.
        self.fit(machine);
        let shown = egui::Scene::new()
            .zoom_range(canvas::ZOOM_RANGE)
            .drag_pan_buttons(DragPanButtons::MIDDLE | DragPanButtons::SECONDARY)
            .show(ui, &mut self.visible, |ui| show_items(ui, context, machine));

        // What no item has taken goes to the background.
        self.select_by_marquee(&shown.response, context, machine);
        let state_list = ItemKind::State.slot_in(machine.path);
        canvas::offer_additions(&shown.response, screen_rect, context, &state_list, Vec2::ZERO);

        shown.inner
    }

    fn fit(&mut self, machine: &OpenMachine) {
        let boxes = machine.boxes().map(|(_, rect)| rect);
        let comments = machine.scope.comments.values();
        let comments =
            comments.map(|comment| Rect::from_min_size(comment.position.into(), canvas::NOMINAL_COMMENT_SIZE));

        // An empty machine keeps room in view for a first state at the origin.
        let is_empty = machine.scope.states.is_empty();
        let placeholder = is_empty.then_some(Rect::from_center_size(Pos2::ZERO, STATE_SIZE));

        self.auto_fit
            .update(&mut self.visible, boxes.chain(comments).chain(placeholder));
    }

    /// Draws the rectangle that is dragged out on the background, and selects what is in it when the drag ends.
    fn select_by_marquee(&mut self, background: &Response, context: &mut PanelContext, machine: &OpenMachine) {
        let Some(pointer) = background.interact_pointer_pos() else {
            return;
        };
        if background.ctx.input(|input| input.pointer.any_pressed()) {
            self.marquee_start = pointer;
        }
        let marquee = Rect::from_two_pos(self.marquee_start, pointer);

        if background.dragged_by(PointerButton::Primary) {
            let around_view = self.visible.expand2(self.visible.size());
            let painter = background.ctx.layer_painter(background.layer_id);
            let painter = painter.with_clip_rect(around_view.intersect(background.interact_rect));
            let accent = theme::colors().accent;
            painter.rect(
                marquee,
                0,
                accent.gamma_multiply(0.1),
                (1.0, accent),
                StrokeKind::Inside,
            );
        } else if background.clicked() || background.drag_stopped_by(PointerButton::Primary) {
            // A rectangle with nothing in it selects the machine itself.
            let mut items = machine.items_in(marquee);
            if items.is_empty() {
                items.push(machine.path.clone());
            }
            context.request(Action::Select(items));
        }
    }
}

/// Shows all that is on the canvas, from back to front. Returns the path of a state that the designer asked to open.
fn show_items(ui: &mut Ui, context: &mut PanelContext, machine: &OpenMachine) -> Option<ParamPath> {
    let scope = machine.scope;
    canvas::show_comments(ui, context, machine.path, scope.comments, Vec2::ZERO);

    let lanes = routing::assign_lanes(scope.transitions.values());
    for ((name, transition), lane) in scope.transitions.iter().zip(lanes) {
        arrow::show(ui, context, machine, name, transition, lane);
    }

    // Boxes that are out of sight are skipped, which keeps a large machine quick.
    let near_view = ui.clip_rect().expand(theme::ROW);
    let mut opened_state = None;
    for (endpoint, rect) in machine.boxes().filter(|(_, rect)| near_view.intersects(*rect)) {
        match endpoint {
            Endpoint::AnyState if scope.states.is_empty() => {}
            Endpoint::AnyState => state_box::show_any_state(ui, context, machine, rect),
            Endpoint::State(name) => {
                if let Some(path) = state_box::show_state(ui, context, machine, name, rect) {
                    opened_state = Some(path);
                }
            }
        }
    }

    connector::show_on_selected_arrow(ui, context, machine);
    opened_state
}
