//! The canvas of a state machine, on which states are boxes and transitions are arrows.

mod arrange;
mod arrow;
mod caption;
mod connector;
mod drawing;
mod focus;
mod minimap;
mod open_machine;
mod state_box;
mod state_face;

use std::time::Duration;

pub use arrange::arrange;
use drawing::{Drawing, RouteCache};
use eframe::egui::containers::DragPanButtons;
use eframe::egui::{self, Align2, PointerButton, Pos2, Rect, Response, StrokeKind, Ui, Vec2, vec2};
use feelwright_params::ParamPath;
use focus::{ArrowEmphasis, Focus};
pub use open_machine::OpenMachine;
use open_machine::{Endpoint, STATE_SIZE};

use super::auto_fit::AutoFit;
use super::canvas;
use super::diagram::Route;
use super::lens::Lens;
use crate::document::ItemKind;
use crate::ui::{Action, PanelContext, theme};

/// How long the pointer rests on a box before the rest fades, so that crossing the canvas does not make it flash.
const HOVER_DELAY: Duration = Duration::from_millis(250);

/// The room that is kept around what is framed, which takes in its nearest neighbours.
const FRAME_MARGIN: Vec2 = vec2(120.0, 90.0);

/// A wish to have some states or transitions in view.
pub enum Reveal {
    /// Pans and zooms to these.
    Frame(Vec<ParamPath>),
    /// Pans to this only if it is out of sight.
    Keep(ParamPath),
}

/// What the canvas of a state machine remembers between frames.
pub struct MachineView {
    /// The part of the canvas that is to be in view. The pane shows more than this if it has another shape.
    visible: Rect,
    auto_fit: AutoFit,
    /// What to bring into view when the canvas is next shown.
    reveal: Option<Reveal>,
    /// The corner at which the selection rectangle was begun.
    marquee_start: Pos2,
    /// The box under the pointer, and the time at which the pointer came to it.
    hover: Option<(usize, f64)>,
    routes: RouteCache,
}

impl Default for MachineView {
    fn default() -> Self {
        Self {
            visible: Rect::ZERO,
            auto_fit: AutoFit::default(),
            reveal: None,
            marquee_start: Pos2::ZERO,
            hover: None,
            routes: RouteCache::default(),
        }
    }
}

/// All that the parts of the canvas draw from in one frame.
struct Picture<'a> {
    machine: &'a OpenMachine<'a>,
    drawing: &'a Drawing<'a>,
    /// The route of each arrow.
    routes: &'a [Route],
    /// Each box's share of its layer's pose, from 0 to 1.
    weights: Vec<f32>,
    focus: Focus,
    lens: Lens,
}

impl MachineView {
    /// Starts the view's fitting afresh.
    pub fn refit(&mut self, auto_fit: AutoFit) {
        self.auto_fit = auto_fit;
    }

    pub fn reveal(&mut self, reveal: Reveal) {
        self.reveal = Some(reveal);
    }

    /// Shows the canvas, with the states in `matches` marked. Returns the path of a state that the designer asked to
    /// open.
    pub fn show(
        &mut self,
        ui: &mut Ui,
        context: &mut PanelContext,
        machine: &OpenMachine,
        matches: &[ParamPath],
    ) -> Option<ParamPath> {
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

        self.fit(machine);
        self.apply_reveal(machine, screen_rect);
        let drawing = &Drawing::of(machine);
        let routes = self.routes.routes(context.waker, &drawing.diagram);

        // The left button is kept for selecting, so the other two pan.
        let mut new_centre = None;
        let shown = egui::Scene::new()
            .zoom_range(canvas::ZOOM_RANGE)
            .drag_pan_buttons(DragPanButtons::MIDDLE | DragPanButtons::SECONDARY)
            .show(ui, &mut self.visible, |ui| {
                let hovered_box = rested_on(ui, machine, &mut self.hover);
                let picture = Picture {
                    machine,
                    drawing,
                    routes,
                    weights: weights(machine, drawing),
                    focus: Focus::new(machine, drawing, context.selection, hovered_box, matches),
                    lens: Lens::of(ui),
                };
                let opened_state = show_items(ui, context, &picture);
                show_legend(ui, &picture);
                new_centre = minimap::show(ui, &picture);
                opened_state
            });
        if let Some(centre) = new_centre {
            self.visible.set_center(centre);
            ui.ctx().request_repaint();
        }

        // What no item has taken goes to the background.
        self.select_by_marquee(&shown.response, context, machine);
        let state_list = ItemKind::State.slot_in(machine.path);
        canvas::offer_additions(&shown.response, screen_rect, context, &state_list, Vec2::ZERO);

        shown.inner
    }

    fn fit(&mut self, machine: &OpenMachine) {
        // Arrows run around the outermost boxes too.
        let boxes = machine.boxes().map(|(_, rect)| rect.expand(theme::ROW));
        let comments = machine.scope.comments.values();
        let comments =
            comments.map(|comment| Rect::from_min_size(comment.position.into(), canvas::NOMINAL_COMMENT_SIZE));

        // An empty machine keeps room in view for a first state at the origin.
        let is_empty = machine.scope.states.is_empty();
        let placeholder = is_empty.then_some(Rect::from_center_size(Pos2::ZERO, STATE_SIZE));

        self.auto_fit
            .update(&mut self.visible, boxes.chain(comments).chain(placeholder));
    }

    fn apply_reveal(&mut self, machine: &OpenMachine, screen_rect: Rect) {
        match self.reveal.take() {
            Some(Reveal::Frame(items)) => {
                if let Some(area) = items
                    .iter()
                    .filter_map(|item| machine.area_of(item))
                    .reduce(Rect::union)
                {
                    self.visible = area.expand2(FRAME_MARGIN);
                }
            }
            Some(Reveal::Keep(item)) => {
                let zoom = (screen_rect.size() / self.visible.size()).min_elem();
                let zoom = egui::Rangef::from(canvas::ZOOM_RANGE).clamp(zoom);
                let view = Rect::from_center_size(self.visible.center(), screen_rect.size() / zoom);
                if let Some(area) = machine.area_of(&item)
                    && !view.contains_rect(area)
                {
                    self.visible = Rect::from_center_size(area.center(), view.size().max(area.size()));
                }
            }
            None => {}
        }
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

/// The number of the box that the pointer has rested on. `hover` is what the view remembers of that.
fn rested_on(ui: &Ui, machine: &OpenMachine, hover: &mut Option<(usize, f64)>) -> Option<usize> {
    let pointer = canvas::pointer_position(ui).filter(|_| ui.response().contains_pointer());
    let under_pointer = pointer.and_then(|pointer| machine.box_number(machine.box_at(pointer)?));
    let now = ui.input(|input| input.time);
    if hover.map(|(number, _)| number) != under_pointer {
        *hover = under_pointer.map(|number| (number, now));
    }

    let (number, since) = (*hover)?;
    if now - since < HOVER_DELAY.as_secs_f64() {
        ui.ctx().request_repaint_after(HOVER_DELAY);
        return None;
    }
    Some(number)
}

/// Each box's share of its layer's pose.
fn weights(machine: &OpenMachine, drawing: &Drawing) -> Vec<f32> {
    let subject = machine.subject;
    let weight = |endpoint: &Endpoint| {
        let path = ItemKind::State.path_in(machine.path, endpoint.state_name()?);
        Some(subject.animator?.state_weight(subject.within(&path)))
    };
    drawing
        .endpoints
        .iter()
        .map(|endpoint| weight(endpoint).unwrap_or(0.0))
        .collect()
}

/// Shows all that is on the canvas, from back to front. Returns the path of a state that the designer asked to open.
fn show_items(ui: &Ui, context: &mut PanelContext, picture: &Picture) -> Option<ParamPath> {
    let machine = picture.machine;
    canvas::show_comments(ui, context, machine.path, machine.scope.comments, Vec2::ZERO);
    if machine.scope.states.is_empty() {
        return None;
    }
    arrow::show_all(ui, context, picture);

    // Boxes that are out of sight are skipped, which keeps a large machine quick.
    let near_view = ui.clip_rect().expand(theme::ROW);
    let boxes = &picture.drawing.diagram.boxes;
    let in_view: Vec<_> = (0..boxes.len())
        .filter(|number| near_view.intersects(boxes[*number]))
        .collect();
    let mut opened_state = None;
    for &number in &in_view {
        match picture.drawing.endpoints[number] {
            Endpoint::AnyState => state_box::show_any_state(ui, context, picture, number),
            Endpoint::State(name) => {
                if let Some(path) = state_box::show_state(ui, context, picture, name, number) {
                    opened_state = Some(path);
                }
            }
        }
    }
    state_face::show_all(ui, context, picture, &in_view);

    for number in in_view {
        connector::show_on_box(ui, context, picture, number);
    }
    connector::show_on_selected_arrow(ui, context, picture);
    opened_state
}

/// Counts the arrows into and out of the focused states, in their colours, in a corner of the canvas.
fn show_legend(ui: &Ui, picture: &Picture) {
    let lens = picture.lens;
    let mut corner = ui.clip_rect().min + Vec2::splat(lens.span(theme::GAP));
    let entries = [
        (ArrowEmphasis::Incoming, "in", arrow::incoming_color()),
        (ArrowEmphasis::Outgoing, "out", arrow::outgoing_color()),
    ];
    for (emphasis, direction, color) in entries {
        let count = picture.focus.arrows.iter().filter(|other| **other == emphasis).count();
        if count > 0 {
            let mut font = theme::body_font();
            font.size = lens.span(font.size);
            let text = lens.layout(ui.painter(), &format!(" {count} {direction} "), font, f32::INFINITY, 1);
            let rect = Rect::from_min_size(corner, text.size());
            ui.painter().rect_filled(rect, 0, theme::colors().deep);
            text.paint(ui.painter(), corner, color);
            corner = rect.right_top();
        }
    }
}
