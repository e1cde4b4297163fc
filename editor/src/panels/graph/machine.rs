//! A state machine as boxes and arrows.

use eframe::egui::containers::DragPanButtons;
use eframe::egui::{
    self, Label, PointerButton, Pos2, Rect, Response, Sense, StrokeKind, Ui, Vec2, WidgetInfo, WidgetType, vec2,
};
use egui_phosphor::regular as icons;
use feelwright_params::{Param, ParamPath, Value};
use feelwright_runtime::animation::{NodeKind, Scope, State, Transition};

use super::canvas::{self, Framing, ZOOM, outline};
use super::{Subject, arrow};
use crate::document::Edit;
use crate::ui::{Action, PanelContext, theme, widgets};
use crate::util::text::counted;
use crate::util::with;

pub const BOX: Vec2 = vec2(140.0, 46.0);
const ANY_BOX: Vec2 = vec2(84.0, 26.0);

pub struct MachineView {
    view: Rect,
    framing: Framing,
    /// Where a drag on the canvas began.
    corner: Pos2,
}

impl Default for MachineView {
    fn default() -> Self {
        Self {
            view: Rect::ZERO,
            framing: Framing::default(),
            corner: Pos2::ZERO,
        }
    }
}

/// The machine that is open.
pub struct Board<'a> {
    pub subject: &'a Subject<'a>,
    pub path: &'a ParamPath,
    pub scope: Scope<'a>,
}

impl Board<'_> {
    /// `None` is the box that stands for any state.
    pub fn rect(&self, state: Option<&str>) -> Option<Rect> {
        match state {
            Some(name) => Some(Rect::from_center_size(
                self.scope.states.get(name)?.position.into(),
                BOX,
            )),
            None => Some(Rect::from_center_size(self.scope.any_position.into(), ANY_BOX)),
        }
    }

    fn boxes(&self) -> impl Iterator<Item = (Option<&str>, Rect)> {
        [None]
            .into_iter()
            .chain(self.scope.states.names().map(Some))
            .filter_map(|name| Some((name, self.rect(name)?)))
    }

    pub fn under(&self, point: Pos2) -> Option<Option<&str>> {
        self.boxes()
            .filter(|(_, rect)| rect.expand(8.0).contains(point))
            .last()
            .map(|(name, _)| name)
    }
}

impl MachineView {
    /// One that frames the machine after the next edit.
    pub fn refitting() -> Self {
        let mut made = Self::default();
        made.framing.wait = 1;
        made
    }

    /// Returns the state to open.
    pub fn show(
        &mut self,
        ui: &mut Ui,
        context: &mut PanelContext,
        subject: &Subject,
        path: &ParamPath,
        scope: Scope,
    ) -> Option<ParamPath> {
        let (board, outer) = (&Board { subject, path, scope }, ui.available_rect_before_wrap());
        ui.painter().rect_filled(outer, 0, theme::colors().deep);
        if scope.states.is_empty() {
            let text = "Add a state with New state, or drag a clip in.";
            ui.painter().text(
                outer.center(),
                egui::Align2::CENTER_CENTER,
                text,
                theme::body_font(),
                theme::colors().faint,
            );
        }
        let comments = scope
            .comments
            .values()
            .map(|it| Rect::from_min_size(it.position.into(), vec2(236.0, 50.0)));
        let home = Rect::from_center_size(Pos2::ZERO, BOX);
        self.framing.apply(
            &mut self.view,
            board
                .boxes()
                .map(|(_, rect)| rect)
                .chain(comments)
                .chain(scope.states.is_empty().then_some(home)),
        );
        let scene = egui::Scene::new()
            .zoom_range(ZOOM)
            .drag_pan_buttons(DragPanButtons::MIDDLE | DragPanButtons::SECONDARY);
        let shown = scene.show(ui, &mut self.view, |ui| {
            canvas::comments(ui, context, path, scope.comments, Vec2::ZERO);
            for (transition, lane) in scope.transitions.iter().zip(arrow::lanes(scope.transitions.values())) {
                arrow::show(ui, context, board, transition, lane);
            }
            let visible = ui.clip_rect().expand(theme::ROW);
            let boxes = board
                .boxes()
                .filter(|(name, rect)| visible.intersects(*rect) && (name.is_some() || !scope.states.is_empty()));
            let opened = boxes
                .filter_map(|(name, rect)| state(ui, context, board, name, rect))
                .last();
            arrow::ends(ui, context, board);
            opened
        });
        self.select_within(&shown.response, context, board);
        canvas::additions(&shown.response, outer, context, &path.child("states"), Vec2::ZERO);
        shown.inner
    }

    fn select_within(&mut self, canvas: &Response, context: &mut PanelContext, board: &Board) {
        let Some(pointer) = canvas.interact_pointer_pos() else {
            return;
        };
        if canvas.ctx.input(|input| input.pointer.any_pressed()) {
            self.corner = pointer;
        }
        let area = Rect::from_two_pos(self.corner, pointer);
        if canvas.dragged_by(PointerButton::Primary) {
            let painter = canvas
                .ctx
                .layer_painter(canvas.layer_id)
                .with_clip_rect(self.view.expand2(self.view.size()).intersect(canvas.interact_rect));
            painter.rect(
                area,
                0,
                theme::colors().accent.gamma_multiply(0.1),
                (1.0, theme::colors().accent),
                StrokeKind::Inside,
            );
        } else if canvas.clicked() || canvas.drag_stopped_by(PointerButton::Primary) {
            let states = board
                .boxes()
                .filter(|(_, rect)| area.intersects(*rect))
                .filter_map(|(name, _)| Some(["states", name?]));
            let comments = board
                .scope
                .comments
                .iter()
                .filter(|(_, it)| area.contains(it.position.into()))
                .map(|(name, _)| ["comments", name]);
            let inside: Vec<_> = states.chain(comments).map(|entry| board.path.join(entry)).collect();
            context.request(Action::Select(if inside.is_empty() {
                vec![board.path.clone()]
            } else {
                inside
            }));
        }
    }
}

/// Returns its path if it is to be opened.
fn state(ui: &mut Ui, context: &mut PanelContext, board: &Board, name: Option<&str>, rect: Rect) -> Option<ParamPath> {
    let response = ui.interact(rect, ui.id().with((board.path, name)), Sense::click_and_drag());
    response.widget_info(|| {
        WidgetInfo::labeled(
            WidgetType::Button,
            true,
            name.map_or("Any state".to_owned(), |name| format!("State {name}")),
        )
    });
    let Some((name, authored)) = name.and_then(|name| Some((name, board.scope.states.get(name)?))) else {
        ui.painter()
            .rect_stroke(rect, 13, (1.0, theme::colors().edge), StrokeKind::Inside);
        ui.painter().text(
            rect.center(),
            egui::Align2::CENTER_CENTER,
            "Any state",
            theme::small_font(),
            theme::colors().faint,
        );
        canvas::grab(&response, context, None, board.path.child("any_position"));
        handle(ui, context, board, None, rect);
        return None;
    };
    let (path, scope) = (board.path.join(["states", name]), board.scope);
    canvas::grab(&response, context, Some(&path), path.child("position"));
    let is_start = scope.start == name || scope.start.is_empty() && scope.states.position(name) == Some(0);
    paint(
        ui,
        rect,
        (name, authored),
        is_start,
        board
            .subject
            .animator
            .map_or(0.0, |it| it.state_weight(board.subject.within(&path))),
    );
    ui.painter().rect_stroke(
        rect,
        6,
        (
            1.5,
            outline(
                context,
                &path,
                if response.hovered() {
                    theme::colors().faint
                } else {
                    theme::colors().edge
                },
            ),
        ),
        StrokeKind::Inside,
    );
    handle(ui, context, board, Some(name), rect);
    let mut open = response.double_clicked();
    response.context_menu(|ui| {
        open |= ui.button("Open").clicked();
        if ui.button("Start here").clicked() {
            context.edit(
                format!("Start in {name}"),
                Edit::Set(board.path.child("start"), Value::Text(name.to_owned())),
            );
        }
        context
            .requests
            .actions
            .extend(ui.button("Delete").clicked().then(|| Action::Remove(path.clone())));
    });
    open.then_some(path)
}

fn paint(ui: &mut Ui, rect: Rect, (name, state): (&str, &State), is_start: bool, weight: f32) {
    ui.painter().rect_filled(
        rect,
        6,
        theme::colors().field.lerp_to_gamma(theme::colors().live, 0.16 * weight),
    );
    let inside = rect.shrink2(vec2(10.0, 5.0));
    let (top, bottom) = inside
        .with_max_y(inside.bottom() - 2.0)
        .split_top_bottom_at_fraction(0.55);
    let title = &mut widgets::strip(ui, top);
    if is_start {
        title
            .label(theme::icon(icons::FLAG).color(theme::colors().faint).size(12.0))
            .on_hover_text("It starts here");
    }
    title.add(Label::new(theme::strong(name)).truncate());
    let content = match state.nodes.get(&state.output).map(|node| &node.kind) {
        Some(NodeKind::Clip { clip, .. }) => clip.clone(),
        _ if !state.states.is_empty() => format!("Machine, {}", counted(state.states.len(), "state")),
        _ if state.nodes.is_empty() => "Empty".to_owned(),
        _ => format!("Blend tree, {}", counted(state.nodes.len(), "node")),
    };
    widgets::strip(ui, bottom).add(Label::new(theme::faint(content).small()).truncate());
    if weight > 0.0 {
        ui.painter().hline(
            inside.left()..=inside.left() + inside.width() * weight,
            rect.bottom() - 4.0,
            (2.0, theme::colors().live),
        );
    }
}

/// The dot that a transition is drawn from.
fn handle(ui: &Ui, context: &mut PanelContext, board: &Board, source: Option<&str>, rect: Rect) {
    let from = source.unwrap_or("any state");
    let dropped = arrow::pull(
        ui,
        &format!("Transition from {from}"),
        rect.right_center(),
        rect.right_center(),
    );
    if let Some(Some(target)) = dropped.and_then(|point| board.under(point)) {
        let transition = with!(Transition {
            source: source.unwrap_or_default().to_owned(),
            from_any: source.is_none(),
            target: target.to_owned()
        });
        let name = format!("{} to {target}", source.unwrap_or("Any"));
        let (change, made) = context
            .project
            .plan_add(&board.path.child("transitions"), &name, transition.to_value());
        context.request(Action::Create(change, made));
    }
}
