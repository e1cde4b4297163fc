//! What the two kinds of canvas share.

use std::ops::RangeInclusive;

use eframe::egui::{
    self, Color32, DragAndDrop, Pos2, Rect, Response, Sense, StrokeKind, Ui, Vec2, WidgetInfo, WidgetType,
};
use feelwright_params::{Named, Param, ParamPath};
use feelwright_runtime::animation::Comment;

use crate::document::{Change, Edit, ItemKind, templates};
use crate::panels::add;
use crate::panels::clips::DraggedClip;
use crate::ui::{Action, PanelContext, theme, widgets};

pub const ZOOM: RangeInclusive<f32> = 0.15..=1.0;

/// The colour that marks a selection or a problem, or else a plain one.
pub fn outline(context: &PanelContext, path: &ParamPath, plain: Color32) -> Color32 {
    match () {
        () if context.selection.contains(path) => theme::colors().accent,
        () if context.project.has_problem(path) => theme::colors().problem,
        () => plain,
    }
}

/// Where the pointer is on the canvas that a Ui belongs to.
pub fn pointer(ui: &Ui) -> Option<Pos2> {
    Some(ui.ctx().layer_transform_from_global(ui.layer_id()).unwrap_or_default() * ui.ctx().pointer_latest_pos()?)
}

/// Adds an entry where the canvas is right-clicked, or where a clip is dropped. `origin` is where the file's
/// positions count from.
pub fn additions(canvas: &Response, outer: Rect, context: &mut PanelContext, list: &ParamPath, origin: Vec2) {
    let ctx = &canvas.ctx;
    let at = ctx.pointer_latest_pos().filter(|it| outer.contains(*it));
    let at = at.map(|it| (ctx.layer_transform_from_global(canvas.layer_id).unwrap_or_default() * it - origin).round());
    if let Some(at) = at.filter(|_| canvas.secondary_clicked()) {
        ctx.data_mut(|data| data.insert_temp(canvas.id, at));
    }
    let clicked = ctx.data(|data| data.get_temp::<Pos2>(canvas.id)).map(Into::into);
    widgets::popup(egui::Popup::context_menu(canvas), |ui| {
        add::menu(ui, context, list, clicked)
    });
    if let Some(at) = at.filter(|_| ctx.input(|input| input.pointer.any_released()))
        && let Some(DraggedClip(clip)) = DragAndDrop::take_payload(ctx).as_deref()
    {
        let is_node = ItemKind::listed_in(list) == ItemKind::Node;
        let value = if is_node {
            templates::clip_node(clip, at.into()).to_value()
        } else {
            templates::clip_state(clip, at.into()).to_value()
        };
        let (change, made) = context.project.plan_add(list, clip, value);
        context.request(Action::Create(change, made));
    }
}

/// Selects a box when it is pressed, and moves it with all that is selected when it is dragged. `field` holds its
/// position.
pub fn grab(response: &Response, context: &mut PanelContext, path: Option<&ParamPath>, field: ParamPath) {
    let (ctx, position) = (&response.ctx, |field: &ParamPath| {
        context
            .project
            .value(field)
            .and_then(<[f32; 2]>::from_value)
            .map(Pos2::from)
    });
    let Some((pointer, own)) = response.interact_pointer_pos().zip(position(&field)) else {
        return;
    };
    let (pressed, adding) = ctx.input(|input| {
        (
            input.pointer.any_pressed(),
            input.modifiers.command || input.modifiers.shift,
        )
    });
    if pressed {
        ctx.data_mut(|data| data.insert_temp(response.id, own - pointer));
    }
    match path {
        Some(path) if pressed && adding => context.toggle(path),
        Some(path) if pressed && !context.selection.contains(path) || response.clicked() && !adding => {
            context.select(path.clone())
        }
        _ => {}
    }
    let step = (pointer + ctx.data(|data| data.get_temp::<Vec2>(response.id)).unwrap_or_default()).round() - own;
    if response.dragged_by(egui::PointerButton::Primary) && step != Vec2::ZERO {
        let others = context
            .selection
            .all()
            .filter(|it| path.is_some_and(|path| context.selection.contains(path) && path != *it))
            .map(|it| it.child("position"));
        let edits = others
            .chain([field.clone()])
            .filter_map(|field| Some(Edit::set(field.clone(), &<[f32; 2]>::from(position(&field)? + step))));
        context.request(Action::Change(Change {
            label: "Move".to_owned(),
            edits: edits.collect(),
        }));
    }
}

/// `owner` is the graph, the layer or the state that has them.
pub fn comments(ui: &Ui, context: &mut PanelContext, owner: &ParamPath, comments: &Named<Comment>, origin: Vec2) {
    for (name, comment) in comments.iter() {
        let (path, text) = (
            owner.join(["comments", name]),
            if comment.text.is_empty() { name } else { &comment.text },
        );
        let galley = ui
            .painter()
            .layout(text.to_owned(), theme::body_font(), theme::colors().text, 220.0);
        let rect = Rect::from_min_size(Pos2::from(comment.position) + origin, galley.size() + Vec2::splat(16.0));
        let response = ui.interact(rect, ui.id().with(&path), Sense::click_and_drag());
        response.widget_info(|| WidgetInfo::labeled(WidgetType::Button, true, format!("Comment: {text}")));
        let fill = theme::colors().deep.lerp_to_gamma(theme::colors().series[4], 0.08);
        ui.painter().rect(
            rect,
            theme::RADIUS,
            fill,
            (1.0, outline(context, &path, fill)),
            StrokeKind::Inside,
        );
        ui.painter()
            .galley(rect.min + Vec2::splat(8.0), galley, theme::colors().text);
        grab(&response, context, Some(&path), path.child("position"));
    }
}

/// Keeps the entries of a canvas in view: all of them at first, and again whenever one is added out of sight.
#[derive(Default)]
pub struct Framing {
    entries: Option<usize>,
    /// Frames to wait first, for an edit that is on its way.
    pub wait: u8,
}

impl Framing {
    pub fn apply(&mut self, view: &mut Rect, entries: impl Iterator<Item = Rect>) {
        let (count, all) = entries.fold((0, Rect::NOTHING), |(count, all), rect| (count + 1, all.union(rect)));
        if self
            .entries
            .replace(count)
            .is_none_or(|before| count > before && !view.contains_rect(all))
        {
            *view = all.expand(theme::ROW);
        }
        if self.wait > 0 {
            (self.entries, self.wait) = (None, self.wait - 1);
        }
    }
}
