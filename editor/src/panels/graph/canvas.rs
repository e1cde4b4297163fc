//! What the canvases of a state machine and of a blend tree share: adding, selecting and dragging items, and comments.
//!
//! Positions are in canvas space, which egui pans and zooms onto the screen, unless they are said to be on the screen.

use std::ops::RangeInclusive;

use eframe::egui::{
    self, Align2, Color32, DragAndDrop, LayerId, PointerButton, Pos2, Rect, Response, Sense, StrokeKind, Ui, Vec2,
    WidgetInfo, WidgetType,
};
use feelwright_params::{Named, Param, ParamPath};
use feelwright_runtime::animation::{Comment, State};

use super::lens::Lens;
use crate::document::{Change, Edit, ItemKind, key, templates};
use crate::panels::add;
use crate::panels::clips::DraggedClip;
use crate::ui::{Action, PanelContext, theme, widgets};

pub const ZOOM_RANGE: RangeInclusive<f32> = 0.05..=1.0;

/// The corner radius of a state's or a node's box.
pub const BOX_RADIUS: u8 = 6;

/// The width at which a comment's text wraps.
const COMMENT_TEXT_WIDTH: f32 = 220.0;
const COMMENT_MARGIN: f32 = 8.0;

/// The size that a comment is taken to have when the view is fitted, before its text has been laid out.
pub const NOMINAL_COMMENT_SIZE: Vec2 = Vec2::new(COMMENT_TEXT_WIDTH + 2.0 * COMMENT_MARGIN, 50.0);

/// The colour of an item's outline, which is `plain` unless the item is selected or has a problem.
pub fn outline_color(context: &PanelContext, item: &ParamPath, plain: Color32) -> Color32 {
    if context.selection.contains(item) {
        theme::colors().accent
    } else if context.project.has_problem(item) {
        theme::colors().problem
    } else {
        plain
    }
}

/// Whether Ctrl or Shift is held, so that a click adds to the selection or takes from it.
pub fn is_extending_selection(ctx: &egui::Context) -> bool {
    ctx.input(|input| input.modifiers.command || input.modifiers.shift)
}

/// Where the pointer is on the canvas that a `Ui` belongs to.
pub fn pointer_position(ui: &Ui) -> Option<Pos2> {
    let on_screen = ui.ctx().pointer_latest_pos()?;
    Some(screen_to_canvas(ui.ctx(), ui.layer_id(), on_screen))
}

fn screen_to_canvas(ctx: &egui::Context, canvas_layer: LayerId, on_screen: Pos2) -> Pos2 {
    ctx.layer_transform_from_global(canvas_layer).unwrap_or_default() * on_screen
}

/// Adds a state or a node to a list, from the menu that a right click opens or from a clip that is dropped.
///
/// `origin` is the point of the canvas that stored positions are measured from.
pub fn offer_additions(
    canvas: &Response,
    screen_rect: Rect,
    context: &mut PanelContext,
    list: &ParamPath,
    origin: Vec2,
) {
    let ctx = &canvas.ctx;
    let pointer = ctx
        .pointer_latest_pos()
        .filter(|on_screen| screen_rect.contains(*on_screen))
        .map(|on_screen| (screen_to_canvas(ctx, canvas.layer_id, on_screen) - origin).round());

    // The pointer moves on into the menu, so remember where the click was.
    if let Some(pointer) = pointer
        && canvas.secondary_clicked()
    {
        ctx.data_mut(|data| data.insert_temp(canvas.id, pointer));
    }
    let click_position = ctx.data(|data| data.get_temp::<Pos2>(canvas.id)).map(Into::into);
    widgets::popup(egui::Popup::context_menu(canvas), |ui| {
        add::menu(ui, context, list, click_position);
    });

    // A dropped clip becomes a node or a state that plays it.
    if let Some(pointer) = pointer
        && ctx.input(|input| input.pointer.any_released())
        && let Some(DraggedClip(clip)) = DragAndDrop::take_payload(ctx).as_deref()
    {
        let value = if ItemKind::listed_in(list) == ItemKind::Node {
            templates::clip_node(clip, pointer.into()).to_value()
        } else {
            templates::clip_state(clip, pointer.into()).to_value()
        };
        let (change, new_item) = context.project.plan_add(list, clip, value);
        context.request(Action::Create(change, new_item));
    }
}

/// Selects a box when it is pressed, and moves it when it is dragged. A selected box takes the whole selection along.
///
/// `item` is `None` for a box that cannot be selected. `position_field` is the path of the box's stored position.
pub fn select_and_drag(
    response: &Response,
    context: &mut PanelContext,
    item: Option<&ParamPath>,
    position_field: ParamPath,
) {
    let ctx = &response.ctx;
    let Some(pointer) = response.interact_pointer_pos() else {
        return;
    };
    let Some(position) = stored_position(context, &position_field) else {
        return;
    };

    // Remember where the box is held, so that it does not jump to the pointer.
    let is_pressed = ctx.input(|input| input.pointer.any_pressed());
    if is_pressed {
        ctx.data_mut(|data| data.insert_temp(response.id, position - pointer));
    }

    // Pressing a selected box keeps the selection, so that all of it can be dragged. Only a full click narrows it.
    if let Some(item) = item {
        let is_extending = is_extending_selection(ctx);
        if is_pressed && is_extending {
            context.toggle(item);
        } else if (is_pressed && !context.selection.contains(item)) || (response.clicked() && !is_extending) {
            context.select(item.clone());
        }
    }

    let grab_offset = ctx.data(|data| data.get_temp::<Vec2>(response.id)).unwrap_or_default();
    let step = (pointer + grab_offset).round() - position;
    if response.dragged_by(PointerButton::Primary) && step != Vec2::ZERO {
        move_boxes(context, item, position_field, step);
    }
}

/// Moves the dragged box by a step, and if it is selected, the rest of the selection too.
fn move_boxes(context: &mut PanelContext, dragged: Option<&ParamPath>, position_field: ParamPath, step: Vec2) {
    let mut fields = Vec::new();
    if let Some(dragged) = dragged
        && context.selection.contains(dragged)
    {
        // States, nodes and comments all keep their position under the same key.
        let others = context.selection.all().filter(|item| *item != dragged);
        fields.extend(others.map(|item| item.child(key!(State.position))));
    }
    fields.push(position_field);

    // A selected transition has no position, and is passed over.
    let mut edits = Vec::new();
    for field in fields {
        if let Some(position) = stored_position(context, &field) {
            edits.push(Edit::set(field, &<[f32; 2]>::from(position + step)));
        }
    }
    context.request(Action::Change(Change {
        label: "Move".to_owned(),
        edits,
    }));
}

fn stored_position(context: &PanelContext, field: &ParamPath) -> Option<Pos2> {
    let value = context.project.value(field)?;
    <[f32; 2]>::from_value(value).map(Pos2::from)
}

/// Shows the comments of the graph, the layer or the state at `owner`.
///
/// `origin` is the point of the canvas that stored positions are measured from.
pub fn show_comments(ui: &Ui, context: &mut PanelContext, owner: &ParamPath, comments: &Named<Comment>, origin: Vec2) {
    let colors = theme::colors();
    let painter = ui.painter();

    for (name, comment) in comments.iter() {
        let path = ItemKind::Comment.path_in(owner, name);
        let text = if comment.text.is_empty() { name } else { &comment.text };

        // The box is as large as its text needs.
        let galley = painter.layout(text.to_owned(), theme::body_font(), colors.text, COMMENT_TEXT_WIDTH);
        let margin = Vec2::splat(COMMENT_MARGIN);
        let rect = Rect::from_min_size(Pos2::from(comment.position) + origin, galley.size() + 2.0 * margin);
        let response = ui.interact(rect, ui.id().with(&path), Sense::click_and_drag());
        response.widget_info(|| WidgetInfo::labeled(WidgetType::Button, true, format!("Comment: {text}")));

        let fill = colors.deep.lerp_to_gamma(colors.series[4], 0.08);
        let outline = outline_color(context, &path, fill);
        painter.rect(rect, theme::RADIUS, fill, (1.0, outline), StrokeKind::Inside);

        // The text may run into the margin, since it is laid out afresh at its size on the screen.
        let room = Rect::from_min_max(rect.min + margin, rect.max - margin * 0.25);
        Lens::of(ui).write(painter, text, theme::body_font(), colors.text, room, Align2::LEFT_TOP);

        select_and_drag(&response, context, Some(&path), path.child(key!(Comment.position)));
    }
}
