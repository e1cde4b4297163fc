//! The picture of one of a game's own curves, in which its keys can be dragged.

use eframe::egui::emath::RectTransform;
use eframe::egui::{Align2, Pos2, Rect, Sense, Shape, Stroke, TextStyle, Ui, Vec2, pos2, vec2};
use feelwright_runtime::{GameCurve, GameCurveKey};

use crate::document::{Edit, ItemKind, key};
use crate::ui::{PanelContext, theme, widgets};

const CANVAS_HEIGHT: f32 = 140.0;

/// The room around the curve, in points, for the labels of its ends.
const CANVAS_MARGIN: f32 = 18.0;

/// The side of the square around a key that takes the pointer, in points.
const KEY_HIT_SIZE: f32 = 14.0;

/// A dragged number moves in steps of about this share of the canvas, so that it has few figures.
const DRAG_STEP_SHARE: f32 = 0.01;

pub fn show(ui: &mut Ui, context: &mut PanelContext) {
    let name = context.selected(ItemKind::Value).unwrap_or_default();
    let Some(curve) = context.project.scene().curve(name) else {
        return;
    };

    // The scale holds still under a drag, or else the last key would run away from the pointer.
    let id = ui.id().with("curve");
    let held_extent = ui
        .data(|data| data.get_temp(id))
        .filter(|_| ui.input(|input| input.pointer.any_down()));
    let extent = held_extent.unwrap_or_else(|| extent_of(curve));
    ui.data_mut(|data| data.insert_temp(id, extent));

    let (_, rect) = ui.allocate_space(vec2(ui.available_width(), CANVAS_HEIGHT));
    let plot = rect.shrink(CANVAS_MARGIN);
    let to_screen = RectTransform::from_to(extent, Rect::from_min_max(plot.left_bottom(), plot.right_top()));
    paint(ui, curve, &to_screen, plot);

    let mut keys = curve.keys.clone();
    for (index, key) in keys.iter_mut().enumerate() {
        drag_key(ui, index, key, &to_screen);
    }
    if keys != curve.keys {
        let path = ItemKind::Value.path(name).child(key!(GameCurve.keys));
        context.edit(format!("Keys of {name}"), Edit::set(path, &keys));
    }
}

/// From the first key to the last along X, and the curve's range along Y. Neither is empty.
fn extent_of(curve: &GameCurve) -> Rect {
    let places = curve.keys.iter().map(|key| key.at);
    let first = places.clone().reduce(f32::min).unwrap_or(0.0);
    let last = places.reduce(f32::max).filter(|last| *last > first);
    let top = Some(curve.range.1).filter(|top| *top > curve.range.0);
    Rect::from_min_max(
        pos2(first, curve.range.0),
        pos2(last.unwrap_or(first + 1.0), top.unwrap_or(curve.range.0 + 1.0)),
    )
}

fn paint(ui: &Ui, curve: &GameCurve, to_screen: &RectTransform, plot: Rect) {
    let extent = *to_screen.from();
    let painter = ui.painter();
    painter.rect_filled(plot, 0.0, ui.visuals().extreme_bg_color);

    // The curve is straight between its keys, so those and the two edges are all its corners.
    let mut places: Vec<f32> = curve.keys.iter().map(|key| key.at).collect();
    places.extend([extent.min.x, extent.max.x]);
    places.sort_by(f32::total_cmp);
    let points = places.into_iter().map(|at| *to_screen * pos2(at, curve.at(at)));
    painter.add(Shape::line(points.collect(), Stroke::new(1.5, theme::colors().accent)));

    let label = |position: Pos2, anchor: Align2, text: String| {
        let font = TextStyle::Small.resolve(ui.style());
        painter.text(position, anchor, text, font, theme::colors().text);
    };
    label(
        plot.left_top(),
        Align2::LEFT_BOTTOM,
        format!("{} {}", extent.max.y, curve.unit),
    );
    label(
        plot.left_bottom() + Vec2::Y * theme::GAP,
        Align2::LEFT_TOP,
        format!("at {}", extent.min.x),
    );
    label(
        plot.right_bottom() + Vec2::Y * theme::GAP,
        Align2::RIGHT_TOP,
        format!("at {}", extent.max.x),
    );
}

fn drag_key(ui: &mut Ui, index: usize, key: &mut GameCurveKey, to_screen: &RectTransform) {
    let centre = *to_screen * pos2(key.at, key.value);
    let area = Rect::from_center_size(centre, Vec2::splat(KEY_HIT_SIZE));
    let response = ui.interact(area, ui.id().with(("curve key", index)), Sense::drag());
    let response = widgets::named(response, &format!("Curve key {}", index + 1));
    ui.painter()
        .circle_filled(centre, KEY_HIT_SIZE / 4.0, theme::colors().bright);

    if let Some(pointer) = response
        .interact_pointer_pos()
        .filter(|_| response.drag_delta() != Vec2::ZERO)
    {
        let extent = *to_screen.from();
        let wanted = to_screen.inverse() * pointer;
        key.at = rounded(wanted.x, extent.width());
        key.value = rounded(wanted.y, extent.height()).clamp(extent.min.y, extent.max.y);
    }
}

/// A number rounded to the power of ten that is next below a small share of `span`.
fn rounded(number: f32, span: f32) -> f32 {
    let steps_per_unit = 10_f32.powf(-(span * DRAG_STEP_SHARE).log10().floor());
    (number * steps_per_unit).round() / steps_per_unit
}
