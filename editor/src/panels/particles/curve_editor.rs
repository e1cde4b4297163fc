//! The editor for an emitter's gradient and its size curve, whose keys can be dragged or typed.

use eframe::egui::emath::RectTransform;
use eframe::egui::{Align2, Id, Mesh, Pos2, Rect, Response, Sense, Ui, Vec2, WidgetInfo, WidgetType, pos2, vec2};
use feelwright_params::ParamPath;
use feelwright_runtime::particles::{ColorKey, Emitter, Key};

use super::curve_key::{CurveKey, round_to_hundredths};
use crate::document::Edit;
use crate::panels::inspector;
use crate::ui::widgets::Number;
use crate::ui::{PanelContext, theme, widgets};

const MIN_CANVAS_HEIGHT: f32 = 40.0;

/// The room around the curve, in points, which keeps a key at its edge inside the canvas.
const CANVAS_MARGIN: f32 = 10.0;

/// The canvas reaches at least this many times as high as the highest key, so that there is room to drag it up.
const HEADROOM: f32 = 1.25;

/// The side of the square around a key that takes the pointer, in points.
const KEY_HIT_SIZE: f32 = 14.0;

/// What egui remembers for one curve of one emitter between frames.
#[derive(Clone, Copy)]
struct EditorState {
    /// The index of the key whose fields are shown.
    selected: usize,
    /// The height at the top of the canvas.
    top: f32,
}

/// The area that a curve is drawn in.
struct Canvas {
    id: Id,
    rect: Rect,
    /// The map from a key's age and height to the screen.
    to_screen: RectTransform,
}

pub fn show(ui: &mut Ui, context: &mut PanelContext, path: &ParamPath, emitter: &Emitter) {
    ui.columns_const(|[left, right]| {
        show_curve::<ColorKey>(left, context, path, emitter);
        show_curve::<Key>(right, context, path, emitter);
    });
}

/// Lets the designer change a copy of one curve's keys, and asks for an edit if the copy then differs.
fn show_curve<K: CurveKey>(ui: &mut Ui, context: &mut PanelContext, path: &ParamPath, emitter: &Emitter) {
    let id = Id::new((path, K::FIELD));
    let remembered = ui.data(|data| data.get_temp(id));
    let mut state = remembered.unwrap_or(EditorState { selected: 0, top: 1.0 });
    let mut keys = K::keys_of(emitter).to_vec();

    ui.label(theme::strong(K::TITLE))
        .on_hover_text("Click to add a key, drag to move one, and right-click to remove one");

    // The scale holds still under a drag, or else a key that is dragged up would run away from the pointer.
    if !ui.input(|input| input.pointer.any_down()) {
        state.top = fitting_top(&keys);
    }
    let canvas = Canvas::allocate(ui, id, state.top);
    canvas.paint_curve::<K>(ui, emitter);
    canvas.edit_keys(ui, emitter, &mut keys, &mut state.selected);

    // The selected key may have been removed, here or by an undo.
    state.selected = state.selected.min(keys.len().saturating_sub(1));
    widgets::toolbar(ui, |ui| match keys.get_mut(state.selected) {
        Some(key) => key_fields(ui, key),
        None => {
            ui.label(theme::faint("Click above to add a key"));
        }
    });

    ui.data_mut(|data| data.insert_temp(id, state));
    if keys != K::keys_of(emitter) {
        let label = format!("{} over life of {}", K::NOUN, path.name());
        context.edit(label, Edit::set(path.child(K::FIELD), &keys));
    }
}

/// A whole number for the top of the canvas, above every key.
fn fitting_top<K: CurveKey>(keys: &[K]) -> f32 {
    let highest = keys.iter().map(|key| key.point().y).fold(1.0, f32::max);
    (highest * HEADROOM).ceil().min(K::MAX_HEIGHT)
}

impl Canvas {
    /// Takes all the room but that of the bar of fields below.
    fn allocate(ui: &mut Ui, id: Id, top: f32) -> Self {
        let height = (ui.available_height() - theme::BAR_HEIGHT).max(MIN_CANVAS_HEIGHT);
        let (_, rect) = ui.allocate_space(vec2(ui.available_width(), height));

        // The screen's Y points down, so the greatest height is the rectangle's minimum.
        let curve_space = Rect::from_min_max(pos2(0.0, top), pos2(1.0, 0.0));
        let to_screen = RectTransform::from_to(curve_space, rect.shrink(CANVAS_MARGIN));
        Self { id, rect, to_screen }
    }

    /// The age and the height under the pointer, kept inside the canvas.
    fn point_under(&self, pointer: Pos2) -> Pos2 {
        let point = self.to_screen.inverse().transform_pos_clamped(pointer);
        pos2(round_to_hundredths(point.x), round_to_hundredths(point.y))
    }

    /// Paints the curve as a line, with the area under it filled in the keys' colours.
    fn paint_curve<K: CurveKey>(&self, ui: &Ui, emitter: &Emitter) {
        let colors = theme::colors();
        let area = *self.to_screen.to();
        let painter = ui.painter_at(self.rect);
        painter.rect_filled(self.rect, theme::RADIUS, colors.deep);

        // The curve is straight between keys, so samples at the keys and at both ends describe all of it.
        let key_ages = K::keys_of(emitter).iter().map(|key| key.point().x);
        let mut ages: Vec<_> = key_ages.chain([0.0, 1.0]).collect();
        ages.sort_by(f32::total_cmp);

        // The fill is a strip of triangles. Each sample adds a vertex on the curve, and one straight below it.
        let mut fill = Mesh::default();
        let mut line = Vec::new();
        for (column, age) in (0..).zip(ages) {
            let sample = K::sample(emitter, age);
            let position = self.to_screen * sample.point();
            let color = sample.opaque_color().unwrap_or(colors.accent_fill);
            line.push(position);

            fill.colored_vertex(position, color);
            fill.colored_vertex(pos2(position.x, area.bottom()), color);
            if column > 0 {
                let first = 2 * (column - 1);
                fill.add_triangle(first, first + 1, first + 2);
                fill.add_triangle(first + 1, first + 2, first + 3);
            }
        }
        painter.add(fill);
        painter.line(line, (1.5, colors.bright));

        // The scale varies, so label the top.
        painter.text(
            area.left_top() + vec2(8.0, 0.0),
            Align2::LEFT_TOP,
            self.to_screen.from().top().to_string(),
            theme::small_font(),
            colors.faint,
        );
    }

    /// Shows the keys' handles, and moves, removes or adds a key as the pointer asks.
    fn edit_keys<K: CurveKey>(&self, ui: &Ui, emitter: &Emitter, keys: &mut Vec<K>, selected: &mut usize) {
        // The background comes before the handles, so that they get the pointer first.
        let background = ui.interact(self.rect, self.id.with("canvas"), Sense::click());
        background.widget_info(|| WidgetInfo::labeled(WidgetType::Other, true, format!("{} curve", K::NOUN)));

        let mut removed = None;
        for (index, key) in keys.iter_mut().enumerate() {
            let handle = self.key_handle(ui, key, index, selected);
            if handle.secondary_clicked() {
                removed = Some(index);
            }
        }
        if let Some(index) = removed {
            keys.remove(index);
        }

        // A new key goes in order of age. It has the pointer's height, and the curve's colour at that age.
        if background.clicked()
            && let Some(pointer) = background.interact_pointer_pos()
        {
            let point = self.point_under(pointer);
            let mut key = K::sample(emitter, point.x);
            *key.height_mut() = point.y;

            *selected = keys.iter().take_while(|key| key.point().x <= point.x).count();
            keys.insert(*selected, key);
        }
    }

    /// Shows the handle of one key. A press selects the key, and a drag moves it.
    fn key_handle<K: CurveKey>(&self, ui: &Ui, key: &mut K, index: usize, selected: &mut usize) -> Response {
        let center = self.to_screen * key.point();
        let rect = Rect::from_center_size(center, Vec2::splat(KEY_HIT_SIZE));
        let response = ui.interact(rect, self.id.with(index), Sense::click_and_drag());
        response
            .widget_info(|| WidgetInfo::labeled(WidgetType::Button, true, format!("{} key {}", K::NOUN, index + 1)));

        if let Some(pointer) = response.interact_pointer_pos() {
            *selected = index;
            if response.drag_delta() != Vec2::ZERO {
                let point = self.point_under(pointer);
                *key.age_mut() = point.x;
                *key.height_mut() = point.y;
            }
        }

        let colors = theme::colors();
        let radius = if response.hovered() { 7.0 } else { 5.5 };
        let fill = key.opaque_color().unwrap_or(colors.deep);
        let outline = if *selected == index {
            colors.accent
        } else {
            colors.bright
        };
        ui.painter().circle(center, radius, fill, (2.0, outline));
        response
    }
}

/// The fields for typing a key's age and height, and for picking its colour.
fn key_fields<K: CurveKey>(ui: &mut Ui, key: &mut K) {
    number_field::<K>(ui, "At", 1.0, key.age_mut());
    number_field::<K>(ui, K::HEIGHT_LABEL, K::MAX_HEIGHT, key.height_mut());
    if let Some(color) = key.color_mut() {
        inspector::color(ui, "Colour key colour", color);
    }
}

fn number_field<K: CurveKey>(ui: &mut Ui, label: &str, max: f32, value: &mut f32) {
    ui.label(label);
    let field = Number {
        label: &format!("{} key {}", K::NOUN, label.to_lowercase()),
        range: 0.0..=max,
        slider: None,
        width: 48.0,
    };
    field.real(ui, value);
}
