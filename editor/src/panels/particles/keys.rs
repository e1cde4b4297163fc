//! An emitter's gradient and its size curve, with keys to drag or type.

use eframe::egui::emath::RectTransform;
use eframe::egui::{Align2, Color32, Id, Mesh, Pos2, Rect, Sense, Ui, Vec2, WidgetInfo, WidgetType, pos2, vec2};
use feelwright_params::{Param, ParamPath};
use feelwright_runtime::particles::{ColorKey, Emitter, Key};

use crate::document::Edit;
use crate::panels::inspector;
use crate::ui::widgets::Number;
use crate::ui::{PanelContext, theme, widgets};

/// A key of either kind, as a point: its moment, and its opacity or its factor.
trait Point: Param + Clone + PartialEq {
    const NOUN: &str;
    const TITLE: &str;
    const FIELD: &str;
    const HIGHEST: f32;
    fn of(emitter: &Emitter) -> &[Self];
    /// One that lies on the curve.
    fn sample(emitter: &Emitter, at: f32) -> Self;
    fn parts(&mut self) -> [&mut f32; 2];
    fn color(&mut self) -> Option<&mut [f32; 4]>;
}

impl Point for ColorKey {
    const NOUN: &str = "Colour";
    const TITLE: &str = "Colour and opacity";
    const FIELD: &str = "color_over_life";
    const HIGHEST: f32 = 1.0;

    fn of(emitter: &Emitter) -> &[Self] {
        &emitter.color_over_life
    }

    fn sample(emitter: &Emitter, at: f32) -> Self {
        Self::new(at, emitter.color_at(at).map(rounded))
    }

    fn parts(&mut self) -> [&mut f32; 2] {
        [&mut self.at, &mut self.color.0[3]]
    }

    fn color(&mut self) -> Option<&mut [f32; 4]> {
        Some(&mut self.color.0)
    }
}

impl Point for Key {
    const NOUN: &str = "Size";
    const TITLE: &str = "Size";
    const FIELD: &str = "size_over_life";
    const HIGHEST: f32 = 1000.0;

    fn of(emitter: &Emitter) -> &[Self] {
        &emitter.size_over_life
    }

    fn sample(emitter: &Emitter, at: f32) -> Self {
        Self::new(at, rounded(emitter.size_at(at)))
    }

    fn parts(&mut self) -> [&mut f32; 2] {
        [&mut self.at, &mut self.value]
    }

    fn color(&mut self) -> Option<&mut [f32; 4]> {
        None
    }
}

fn rounded(value: f32) -> f32 {
    (value * 100.0).round() / 100.0 + 0.0
}

fn place(mut key: impl Point) -> Pos2 {
    key.parts().map(|it| *it).into()
}

fn paint(mut key: impl Point) -> Option<Color32> {
    let [red, green, blue, _] = key.color()?.map(|it| (it * 255.0) as u8);
    Some(Color32::from_rgb(red, green, blue))
}

pub fn show(ui: &mut Ui, context: &mut PanelContext, path: &ParamPath, emitter: &Emitter) {
    ui.columns_const(|[left, right]| {
        editor::<ColorKey>(left, context, path, emitter);
        editor::<Key>(right, context, path, emitter);
    });
}

fn editor<K: Point>(ui: &mut Ui, context: &mut PanelContext, path: &ParamPath, emitter: &Emitter) {
    let (id, mut keys) = (Id::new((path, K::FIELD)), K::of(emitter).to_vec());
    ui.label(theme::strong(K::TITLE))
        .on_hover_text("Click to add a key, drag to move one, and right-click to remove one");
    let (_, rect) = ui.allocate_space(vec2(
        ui.available_width(),
        (ui.available_height() - theme::BAR_HEIGHT).max(40.0),
    ));
    let (mut chosen, mut top) = ui.data(|data| data.get_temp(id)).unwrap_or((0, 1.0));
    // The scale holds still under a drag.
    if !ui.input(|input| input.pointer.any_down()) {
        top = (keys.iter().map(|key| place(key.clone()).y).fold(1.0, f32::max) * 1.25)
            .ceil()
            .min(K::HIGHEST);
    }
    let to_screen = RectTransform::from_to(Rect::from_min_max(pos2(0.0, top), pos2(1.0, 0.0)), rect.shrink(10.0));
    backdrop::<K>(ui, rect, &to_screen, emitter);
    let read = |pointer: Pos2| <[f32; 2]>::from(to_screen.inverse().transform_pos_clamped(pointer)).map(rounded);
    let canvas = ui.interact(rect, id.with("canvas"), Sense::click());
    canvas.widget_info(|| WidgetInfo::labeled(WidgetType::Other, true, format!("{} curve", K::NOUN)));
    let mut removed = None;
    for (number, key) in keys.iter_mut().enumerate() {
        let at = to_screen * place(key.clone());
        let response = ui.interact(
            Rect::from_center_size(at, Vec2::splat(14.0)),
            id.with(number),
            Sense::click_and_drag(),
        );
        response
            .widget_info(|| WidgetInfo::labeled(WidgetType::Button, true, format!("{} key {}", K::NOUN, number + 1)));
        if let Some(pointer) = response.interact_pointer_pos() {
            chosen = number;
            key.parts()
                .into_iter()
                .zip(read(pointer))
                .filter(|_| response.drag_delta() != Vec2::ZERO)
                .for_each(|(own, new)| *own = new);
        }
        removed = removed.or(response.secondary_clicked().then_some(number));
        let ring = (
            2.0,
            if chosen == number {
                theme::colors().accent
            } else {
                theme::colors().bright
            },
        );
        ui.painter().circle(
            at,
            if response.hovered() { 7.0 } else { 5.5 },
            paint(key.clone()).unwrap_or(theme::colors().deep),
            ring,
        );
    }
    removed.into_iter().for_each(|number| _ = keys.remove(number));
    if let Some([at, height]) = canvas.interact_pointer_pos().filter(|_| canvas.clicked()).map(read) {
        chosen = keys.iter().take_while(|key| place((*key).clone()).x <= at).count();
        keys.insert(chosen, K::sample(emitter, at));
        *keys[chosen].parts()[1] = height;
    }
    chosen = chosen.min(keys.len().saturating_sub(1));
    widgets::toolbar(ui, |ui| match keys.get_mut(chosen) {
        Some(key) => fields(ui, key),
        None => _ = ui.label(theme::faint("Click above to add a key")),
    });
    ui.data_mut(|data| data.insert_temp(id, (chosen, top)));
    if keys != K::of(emitter) {
        context.edit(
            format!("{} over life of {}", K::NOUN, path.name()),
            Edit::set(path.child(K::FIELD), &keys),
        );
    }
}

fn backdrop<K: Point>(ui: &Ui, rect: Rect, to_screen: &RectTransform, emitter: &Emitter) {
    let (painter, area) = (ui.painter_at(rect), *to_screen.to());
    painter.rect_filled(rect, theme::RADIUS, theme::colors().deep);
    let mut moments: Vec<_> = K::of(emitter)
        .iter()
        .map(|key| place(key.clone()).x)
        .chain([0.0, 1.0])
        .collect();
    moments.sort_by(f32::total_cmp);
    let (mut mesh, keys): (_, Vec<_>) = (
        Mesh::default(),
        moments.into_iter().map(|at| K::sample(emitter, at)).collect(),
    );
    let points: Vec<_> = keys.iter().map(|key| to_screen * place(key.clone())).collect();
    for (column, (key, point)) in (0..).zip(keys.iter().zip(&points)) {
        let fill = paint(key.clone()).unwrap_or(theme::colors().accent_fill);
        mesh.colored_vertex(*point, fill);
        mesh.colored_vertex(pos2(point.x, area.bottom()), fill);
        if column > 0 {
            mesh.indices
                .extend([0, 1, 2, 1, 2, 3].map(|corner| 2 * column - 2 + corner));
        }
    }
    painter.add(mesh);
    painter.line(points, (1.5, theme::colors().bright));
    let top = to_screen.from().top().to_string();
    painter.text(
        area.left_top() + vec2(8.0, 0.0),
        Align2::LEFT_TOP,
        top,
        theme::small_font(),
        theme::colors().faint,
    );
}

fn fields<K: Point>(ui: &mut Ui, key: &mut K) {
    let (labels, limits) = (
        ["At", if key.color().is_some() { "Opacity" } else { "Times" }],
        [1.0, K::HIGHEST],
    );
    for ((value, label), limit) in key.parts().into_iter().zip(labels).zip(limits) {
        ui.label(label);
        let label = &format!("{} key {}", K::NOUN, label.to_lowercase());
        Number {
            label,
            range: 0.0..=limit,
            slider: None,
            width: 48.0,
        }
        .real(ui, value);
    }
    key.color()
        .into_iter()
        .for_each(|color| _ = inspector::color(ui, "Colour key colour", color));
}
