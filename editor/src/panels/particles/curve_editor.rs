//! The editor for an emitter's gradient and its curves of size and speed, whose keys can be dragged or typed.

use eframe::egui::emath::RectTransform;
use eframe::egui::{
    Align2, Button, Id, Mesh, Pos2, Rect, Response, Sense, Ui, Vec2, WidgetInfo, WidgetType, pos2, vec2,
};
use egui_phosphor::regular as icons;
use feelwright_params::ParamPath;
use feelwright_runtime::particles::{Emitter, Key};

use super::curve_key::{CurveKey, round_to_hundredths};
use super::curves::{self, Curve};
use crate::document::{Change, Edit, key};
use crate::panels::inspector;
use crate::ui::widgets::Number;
use crate::ui::{Action, PanelContext, theme, widgets};

const MIN_CANVAS_HEIGHT: f32 = 40.0;

/// The room around the curve, in points, which keeps a key at its edge inside the canvas.
const CANVAS_MARGIN: f32 = 10.0;

/// The canvas reaches at least this many times as high as the highest key, so that there is room to drag it up.
const HEADROOM: f32 = 1.25;

/// The side of the square around a key that takes the pointer, in points.
const KEY_HIT_SIZE: f32 = 14.0;

/// A smooth curve is painted as this many straight pieces, besides those that its keys add.
const SMOOTH_PIECES: u16 = 96;

/// What egui remembers for one curve of one emitter between frames.
#[derive(Clone, Copy)]
struct EditorState {
    /// The index of the key whose fields are shown.
    selected: usize,
    /// The height at the top of the canvas.
    top: f32,
}

/// The area that a curve is drawn in.
struct Canvas<'a, K: 'static> {
    curve: &'a Curve<K>,
    id: Id,
    rect: Rect,
    /// The map from a key's age and height to the screen.
    to_screen: RectTransform,
}

pub fn show(ui: &mut Ui, context: &mut PanelContext, path: &ParamPath, emitter: &Emitter) {
    ui.columns_const(|[left, right]| {
        widgets::toolbar(left, |ui| {
            ui.label(theme::strong("Colour and opacity"))
                .on_hover_text("Click to add a key, drag to move one, and right-click to remove one");
            shape_controls(ui, context, path, emitter, &curves::COLOR);
        });
        show_curve(left, context, path, emitter, &curves::COLOR);

        // Size and speed share the other half.
        let curve = widgets::toolbar(right, |ui| {
            let curve = choose_size_or_speed(ui);
            shape_controls(ui, context, path, emitter, curve);
            curve
        });
        show_curve(right, context, path, emitter, curve);
    });
}

/// Shows a tab for each of the two curves, and returns the one that is chosen.
fn choose_size_or_speed(ui: &mut Ui) -> &'static Curve<Key> {
    let choices = [&curves::SIZE, &curves::SPEED];
    let id = Id::new("size or speed curve");
    let mut chosen: usize = ui.data(|data| data.get_temp(id)).unwrap_or_default();

    for (index, curve) in choices.into_iter().enumerate() {
        let is_chosen = index == chosen;
        let tab = Button::new(curve.noun)
            .selected(is_chosen)
            .frame_when_inactive(is_chosen);
        if widgets::named(ui.add(tab), &format!("Show the {} curve", curve.noun.to_lowercase())).clicked() {
            chosen = index;
        }
    }
    ui.data_mut(|data| data.insert_temp(id, chosen));
    choices[chosen]
}

/// The menu of presets and the switch that makes a curve smooth, at the right end of its heading.
fn shape_controls<K: CurveKey>(
    ui: &mut Ui,
    context: &mut PanelContext,
    path: &ParamPath,
    emitter: &Emitter,
    curve: &Curve<K>,
) {
    let label = format!("{} over life of {}", curve.noun, path.name());
    let smooth_path = path.child(key!(Emitter.smooth)).child(curve.smooth_field);
    let is_smooth = (curve.is_smooth)(emitter);

    widgets::from_right(ui, |ui| {
        let button = widgets::icon_button(ui, icons::SHAPES, &format!("{} presets", curve.noun));
        widgets::menu(&button, |ui| {
            for preset in (curve.presets)(emitter) {
                if ui.button(preset.name).clicked() {
                    let keys = Edit::set(path.child(curve.field), &preset.keys);
                    let edits = vec![keys, Edit::set(smooth_path.clone(), &true)];
                    context.request(Action::Change(Change {
                        label: label.clone(),
                        edits,
                    }));
                    ui.close();
                }
            }
        });

        let switch_label = format!("Smooth the {} curve", curve.noun.to_lowercase());
        if widgets::icon_toggle(ui, icons::WAVE_SINE, &switch_label, is_smooth).clicked() {
            context.edit(label, Edit::set(smooth_path, &!is_smooth));
        }
    });
}

/// Lets the designer change a copy of one curve's keys, and asks for an edit if the copy then differs.
fn show_curve<K: CurveKey>(
    ui: &mut Ui,
    context: &mut PanelContext,
    path: &ParamPath,
    emitter: &Emitter,
    curve: &Curve<K>,
) {
    let id = Id::new((path, curve.field));
    let remembered = ui.data(|data| data.get_temp(id));
    let mut state = remembered.unwrap_or(EditorState { selected: 0, top: 1.0 });
    let mut keys = (curve.keys_of)(emitter).to_vec();

    // The scale holds still under a drag, or else a key that is dragged up would run away from the pointer.
    if !ui.input(|input| input.pointer.any_down()) {
        state.top = fitting_top(&keys);
    }
    let canvas = Canvas::allocate(ui, curve, id, state.top);
    canvas.paint_curve(ui, emitter);
    canvas.edit_keys(ui, emitter, &mut keys, &mut state.selected);

    // The selected key may have been removed, here or by an undo.
    state.selected = state.selected.min(keys.len().saturating_sub(1));
    widgets::toolbar(ui, |ui| match keys.get_mut(state.selected) {
        Some(key) => key_fields(ui, curve.noun, key),
        None => {
            ui.label(theme::faint("Click above to add a key"));
        }
    });

    ui.data_mut(|data| data.insert_temp(id, state));
    if keys != (curve.keys_of)(emitter) {
        let label = format!("{} over life of {}", curve.noun, path.name());
        context.edit(label, Edit::set(path.child(curve.field), &keys));
    }
}

/// A whole number for the top of the canvas, above every key.
fn fitting_top<K: CurveKey>(keys: &[K]) -> f32 {
    let highest = keys.iter().map(|key| key.point().y).fold(1.0, f32::max);
    (highest * HEADROOM).ceil().min(K::MAX_HEIGHT)
}

impl<'a, K: CurveKey> Canvas<'a, K> {
    /// Takes all the room but that of the bar of fields below.
    fn allocate(ui: &mut Ui, curve: &'a Curve<K>, id: Id, top: f32) -> Self {
        let height = (ui.available_height() - theme::BAR_HEIGHT).max(MIN_CANVAS_HEIGHT);
        let (_, rect) = ui.allocate_space(vec2(ui.available_width(), height));

        // The screen's Y points down, so the greatest height is the rectangle's minimum.
        let curve_space = Rect::from_min_max(pos2(0.0, top), pos2(1.0, 0.0));
        let to_screen = RectTransform::from_to(curve_space, rect.shrink(CANVAS_MARGIN));
        Self {
            curve,
            id,
            rect,
            to_screen,
        }
    }

    /// The age and the height under the pointer, kept inside the canvas.
    fn point_under(&self, pointer: Pos2) -> Pos2 {
        let point = self.to_screen.inverse().transform_pos_clamped(pointer);
        pos2(round_to_hundredths(point.x), round_to_hundredths(point.y))
    }

    /// Paints the curve as a line, with the area under it filled in the keys' colours.
    fn paint_curve(&self, ui: &Ui, emitter: &Emitter) {
        let colors = theme::colors();
        let area = *self.to_screen.to();
        let painter = ui.painter_at(self.rect);
        painter.rect_filled(self.rect, theme::RADIUS, colors.deep);

        // If the curve is straight between keys, samples at the keys and at both ends describe all of it.
        let pieces = if (self.curve.is_smooth)(emitter) {
            SMOOTH_PIECES
        } else {
            1
        };
        let even_ages = (0..=pieces).map(|piece| f32::from(piece) / f32::from(pieces));
        let key_ages = (self.curve.keys_of)(emitter).iter().map(|key| key.point().x);
        let mut ages: Vec<_> = key_ages.chain(even_ages).collect();
        ages.sort_by(f32::total_cmp);

        // The fill is a strip of triangles. Each sample adds a vertex on the curve, and one straight below it.
        let mut fill = Mesh::default();
        let mut line = Vec::new();
        for (column, age) in (0..).zip(ages) {
            let sample = (self.curve.sample)(emitter, age);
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
    fn edit_keys(&self, ui: &Ui, emitter: &Emitter, keys: &mut Vec<K>, selected: &mut usize) {
        // The background comes before the handles, so that they get the pointer first.
        let background = ui.interact(self.rect, self.id.with("canvas"), Sense::click());
        background.widget_info(|| WidgetInfo::labeled(WidgetType::Other, true, format!("{} curve", self.curve.noun)));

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
            let mut key = (self.curve.sample)(emitter, point.x);
            if let Some(color) = key.color_mut() {
                *color = color.map(round_to_hundredths);
            }
            *key.height_mut() = point.y;

            *selected = keys.iter().take_while(|key| key.point().x <= point.x).count();
            keys.insert(*selected, key);
        }
    }

    /// Shows the handle of one key. A press selects the key, and a drag moves it.
    fn key_handle(&self, ui: &Ui, key: &mut K, index: usize, selected: &mut usize) -> Response {
        let center = self.to_screen * key.point();
        let rect = Rect::from_center_size(center, Vec2::splat(KEY_HIT_SIZE));
        let response = ui.interact(rect, self.id.with(index), Sense::click_and_drag());
        response.widget_info(|| {
            WidgetInfo::labeled(
                WidgetType::Button,
                true,
                format!("{} key {}", self.curve.noun, index + 1),
            )
        });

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
fn key_fields<K: CurveKey>(ui: &mut Ui, noun: &str, key: &mut K) {
    number_field(ui, noun, "At", 1.0, key.age_mut());
    number_field(ui, noun, K::HEIGHT_LABEL, K::MAX_HEIGHT, key.height_mut());
    if let Some(color) = key.color_mut() {
        inspector::color(ui, "Colour key colour", color);
    }
}

fn number_field(ui: &mut Ui, noun: &str, label: &str, max: f32, value: &mut f32) {
    ui.label(label);
    let field = Number {
        label: &format!("{noun} key {}", label.to_lowercase()),
        range: 0.0..=max,
        slider: None,
        width: 40.0,
    };
    field.real(ui, value);
}
