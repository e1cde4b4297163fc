//! A state machine as boxes and arrows.

use std::collections::BTreeMap;

use eframe::egui::{
    self, Align2, Color32, Label, Pos2, Rect, RichText, Sense, Shape, Stroke, StrokeKind, Ui, Vec2, WidgetInfo,
    WidgetType, vec2,
};
use egui_phosphor::regular as icons;
use feelwright_params::{Param, Value};
use feelwright_runtime::animation::{NodeKind, State, Transition};

use super::{Framing, Subject, ZOOM, canvas_menu, describe};
use crate::app::Action;
use crate::panels::Desk;
use crate::project::Edit;
use crate::starter::with;
use crate::{theme, widgets};

const BOX: Vec2 = vec2(140.0, 46.0);
/// Between arrows that join the same two states.
const LANE: f32 = 18.0;

pub struct MachineView {
    view: Rect,
    framing: Framing,
    /// From the pointer to the centre of the state that it holds.
    grip: Vec2,
}

impl Default for MachineView {
    fn default() -> Self {
        Self { view: Rect::ZERO, framing: Framing::default(), grip: Vec2::ZERO }
    }
}

fn rect_of(state: &State) -> Rect {
    Rect::from_center_size(state.position.into(), BOX)
}

impl MachineView {
    /// Returns the state to open.
    pub fn show(&mut self, ui: &mut Ui, desk: &mut Desk, subject: &Subject) -> Option<String> {
        let (graph, outer) = (subject.graph, ui.available_rect_before_wrap());
        ui.painter().rect_filled(outer, 0, theme::DEEP);
        if graph.states.is_empty() {
            let text = "Add a state with New state, or with a right click.";
            ui.painter().text(outer.center(), Align2::CENTER_CENTER, text, theme::body_font(), theme::FAINT);
        }
        self.framing.apply(&mut self.view, graph.states.values().map(rect_of));
        let mut view = self.view;
        let canvas = egui::Scene::new().zoom_range(ZOOM).show(ui, &mut view, |ui| {
            let mut lanes = BTreeMap::new();
            for (name, transition) in graph.transitions.iter() {
                let lane = lanes
                    .entry((&transition.source, &transition.target))
                    .and_modify(|lane| *lane += 1.0)
                    .or_insert(0.5);
                arrow(ui, desk, subject, (name, transition), *lane);
            }
            let visible = ui.clip_rect().expand(theme::ROW);
            let states = graph.states.iter().filter(|(_, state)| visible.intersects(rect_of(state)));
            states
                .filter(|(name, state)| self.state(ui, desk, subject, name, state))
                .last()
                .map(|(name, _)| name.to_owned())
        });
        self.view = view;
        if canvas.response.clicked() {
            desk.select(subject.path.clone());
        }
        canvas_menu(&canvas.response, desk, &subject.path.child("states"), Vec2::ZERO);
        canvas.inner
    }

    /// Returns whether to open it.
    fn state(&mut self, ui: &mut Ui, desk: &mut Desk, subject: &Subject, name: &str, state: &State) -> bool {
        let (path, rect) = (subject.path.join(["states", name]), rect_of(state));
        let response = ui.interact(rect, ui.id().with(&path), Sense::click_and_drag());
        response.widget_info(|| WidgetInfo::labeled(WidgetType::Button, true, format!("State {name}")));
        if let Some(pointer) = response.interact_pointer_pos() {
            if ui.input(|input| input.pointer.any_pressed()) {
                self.grip = rect.center() - pointer;
                desk.select(path.clone());
            }
            let position: [f32; 2] = (pointer + self.grip).round().into();
            if response.dragged_by(egui::PointerButton::Primary) && position != state.position {
                desk.edit(format!("Move {name}"), Edit::set(path.child("position"), &position));
            }
        }
        let is_start = subject.graph.start == name
            || subject.graph.start.is_empty() && subject.graph.states.position(name) == Some(0);
        let outline = outline(desk, &path, if response.hovered() { theme::FAINT } else { theme::EDGE });
        paint_state(ui, rect, (name, state), is_start, subject.animator.map_or(0.0, |it| it.state_weight(name)));
        ui.painter().rect_stroke(rect, 6, (1.5, outline), StrokeKind::Inside);
        handle(ui, desk, subject, name, rect);
        let mut open = response.double_clicked();
        response.context_menu(|ui| {
            open |= ui.button("Open its blend tree").clicked();
            if ui.button("Start here").clicked() {
                desk.edit(
                    format!("Start in {name}"),
                    Edit::Set(subject.path.child("start"), Value::Text(name.to_owned())),
                );
            }
            desk.actions.extend(ui.button("Delete").clicked().then(|| Action::Remove(path.clone())));
        });
        open
    }
}

/// The colour that marks a selection or a problem, or else a plain one.
pub fn outline(desk: &Desk, path: &feelwright_params::ParamPath, plain: Color32) -> Color32 {
    match () {
        () if desk.selection == path => theme::ACCENT,
        () if desk.project.has_problem(path) => theme::PROBLEM,
        () => plain,
    }
}

fn paint_state(ui: &mut Ui, rect: Rect, (name, state): (&str, &State), is_start: bool, weight: f32) {
    ui.painter().rect_filled(rect, 6, theme::FIELD.lerp_to_gamma(theme::LIVE, 0.16 * weight));
    let inside = rect.shrink2(vec2(10.0, 5.0));
    let (top, bottom) = inside.with_max_y(inside.bottom() - 2.0).split_top_bottom_at_fraction(0.55);
    let title = &mut widgets::strip(ui, top);
    if is_start {
        title.label(theme::icon(icons::FLAG).color(theme::FAINT).size(12.0)).on_hover_text("The graph starts here");
    }
    title.add(Label::new(theme::strong(name)).truncate());
    let content = match state.nodes.get(&state.output).map(|node| &node.kind) {
        Some(NodeKind::Clip { clip, .. }) => clip.clone(),
        _ => format!("Blend tree, {}", widgets::counted(state.nodes.len(), "node")),
    };
    widgets::strip(ui, bottom).add(Label::new(theme::faint(content).small()).truncate());
    if weight > 0.0 {
        ui.painter().hline(
            inside.left()..=inside.left() + inside.width() * weight,
            rect.bottom() - 4.0,
            (2.0, theme::LIVE),
        );
    }
}

/// The dot that a transition is drawn from.
fn handle(ui: &Ui, desk: &mut Desk, subject: &Subject, source: &str, rect: Rect) {
    let area = Rect::from_center_size(rect.right_center(), Vec2::splat(18.0));
    let response =
        ui.interact(area, ui.id().with(("handle", source)), Sense::drag()).on_hover_text("Drag to another state");
    response.widget_info(|| WidgetInfo::labeled(WidgetType::Button, true, format!("Transition from {source}")));
    let lit = response.hovered() || response.dragged();
    ui.painter().circle(
        area.center(),
        if lit { 6.0 } else { 4.5 },
        if lit { theme::ACCENT } else { theme::DEEP },
        (1.5, theme::FAINT),
    );
    let Some(pointer) = response.interact_pointer_pos().filter(|pointer| !area.contains(*pointer)) else { return };
    ui.painter().line_segment([area.center(), pointer], (2.0, theme::ACCENT));
    arrowhead(ui, pointer, (pointer - area.center()).normalized(), theme::ACCENT);
    let target = subject.graph.states.iter().filter(|(_, state)| rect_of(state).expand(8.0).contains(pointer)).last();
    if let Some((target, _)) = target.filter(|_| response.drag_stopped()) {
        let transition = with!(Transition { source: source.to_owned(), target: target.to_owned() }).to_value();
        let (change, made) =
            desk.project.addition(&subject.path.child("transitions"), &format!("{source} to {target}"), transition);
        desk.actions.push(Action::Make(change, made));
    }
}

fn arrowhead(ui: &Ui, tip: Pos2, direction: Vec2, color: Color32) {
    let (base, side) = (tip - direction * 10.0, direction.rot90() * 4.5);
    ui.painter().add(Shape::convex_polygon(vec![tip, base - side, base + side], color, Stroke::NONE));
}

/// From border to border, keeping to its own side so that the way back has room. A state's arrow to itself is a
/// loop over its top.
fn route(source: Rect, target: Rect, lane: f32) -> Vec<Pos2> {
    if source.intersects(target) {
        let (top, reach) = (source.center_top(), LANE * (lane + 0.7));
        return [[-1.0, 0.0], [-1.0, -1.0], [1.0, -1.0], [1.0, 0.0]]
            .map(|corner| top + Vec2::from(corner) * reach)
            .into();
    }
    let direction = (target.center() - source.center()).normalized();
    let aside = direction.rot90() * LANE * lane;
    let leave = |rect: Rect, direction: Vec2| {
        let along =
            |axis: usize| (BOX[axis] * 0.5 + 4.0 - aside[axis] * direction[axis].signum()) / direction[axis].abs();
        rect.center() + aside + direction * along(0).abs().min(along(1).abs())
    };
    vec![leave(source, direction), leave(target, -direction)]
}

fn arrow(ui: &mut Ui, desk: &mut Desk, subject: &Subject, (name, transition): (&str, &Transition), lane: f32) {
    let states = &subject.graph.states;
    let Some((source, target)) = states.get(&transition.source).zip(states.get(&transition.target)) else { return };
    let (path, points) = (subject.path.join(["transitions", name]), route(rect_of(source), rect_of(target), lane));
    let [start, end] = [points[points.len() / 2 - 1], points[points.len() / 2]];
    let (middle, aside) = (start.lerp(end, 0.5), (end - start).normalized().rot90());
    let mut words: Vec<_> = transition.conditions.iter().map(describe).collect();
    words.extend(transition.exit_time.map(|cycles| format!("at {:.0}%", cycles * 100.0)));
    let words = if words.is_empty() { "when?".to_owned() } else { words.join(", ") };
    let galley = egui::WidgetText::from(RichText::new(words).small()).into_galley(
        ui,
        Some(egui::TextWrapMode::Truncate),
        BOX.x - 10.0,
        theme::small_font(),
    );
    let caption = Rect::from_center_size(middle + aside * (galley.size() * 0.5 + Vec2::splat(3.0)), galley.size());
    let response = ui.interact(
        caption.union(Rect::from_center_size(middle, Vec2::splat(14.0))),
        ui.id().with(&path),
        Sense::click(),
    );
    response.widget_info(|| WidgetInfo::labeled(WidgetType::Button, true, format!("Transition {name}")));
    let on_line = |pointer: Pos2| {
        let share = ((pointer - start).dot(end - start) / (end - start).length_sq()).clamp(0.0, 1.0);
        pointer.distance(start.lerp(end, share)) < 6.0
    };
    // The line itself can be clicked too, wherever the pointer is on it.
    let pointer = ui
        .ctx()
        .pointer_latest_pos()
        .map(|it| ui.ctx().layer_transform_from_global(ui.layer_id()).unwrap_or_default() * it);
    let spot = pointer.filter(|it| on_line(*it)).map(|it| Rect::from_center_size(it, Vec2::splat(12.0)));
    let response = spot
        .map_or(response.clone(), |spot| response | ui.interact(spot, ui.id().with((&path, "line")), Sense::click()));
    if response.clicked() {
        desk.select(path.clone());
    }
    let color = outline(desk, &path, if response.hovered() { theme::BRIGHT } else { theme::FAINT });
    let [before, tip] = [points[points.len() - 2], points[points.len() - 1]];
    ui.painter().line(points, Stroke::new(1.5, color));
    arrowhead(ui, tip, (tip - before).normalized(), color);
    ui.painter().galley(caption.min, galley, color);
    if let Some((_, progress)) = subject.animator.and_then(|it| it.transition()).filter(|(active, _)| *active == name) {
        ui.painter().line_segment([start, start.lerp(end, progress)], (3.0, theme::LIVE));
    }
}
