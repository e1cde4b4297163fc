//! A number to drag or type.

use std::ops::RangeInclusive;

use eframe::egui::{Color32, Direction, DragValue, Key, Layout, Ui, UiBuilder, vec2};

use crate::ui::theme;

/// Showing a value never changes it, even one outside the ranges.
pub struct Number<'a> {
    pub label: &'a str,
    /// What may be entered.
    pub range: RangeInclusive<f32>,
    /// What the bar behind it covers.
    pub slider: Option<RangeInclusive<f32>>,
    pub width: f32,
}

impl Number<'_> {
    /// Returns whether it changed.
    pub fn real(&self, ui: &mut Ui, value: &mut f32) -> bool {
        let mut wide = f64::from(*value);
        // Adding zero turns a dragged -0 into 0.
        self.show(ui, &mut wide, |drag| {
            drag.custom_formatter(|number, _| (number as f32 + 0.0).to_string())
        });
        let new = wide as f32 + 0.0;
        let changed = new != *value;
        if changed {
            *value = new;
        }
        changed
    }

    /// Returns whether it changed.
    pub fn whole(&self, ui: &mut Ui, value: &mut u32) -> bool {
        let mut wide = f64::from(*value);
        self.show(ui, &mut wide, |drag| drag.max_decimals(0));
        std::mem::replace(value, wide.round() as u32) != *value
    }

    fn show(&self, ui: &mut Ui, value: &mut f64, style: impl FnOnce(DragValue) -> DragValue) {
        let (_, rect) = ui.allocate_space(vec2(self.width, theme::CONTROL));
        ui.painter().rect_filled(rect, theme::RADIUS, theme::colors().field);
        let mut speed = (value.abs() * 0.004).max(0.01);
        if let Some(slider) = self.slider.as_ref().filter(|slider| slider.end() > slider.start()) {
            let span = slider.end() - slider.start();
            let share = ((*value as f32 - slider.start()) / span).clamp(0.0, 1.0);
            let bar = ui
                .painter()
                .with_clip_rect(rect.with_max_x(rect.left() + share * rect.width()));
            bar.rect_filled(rect, theme::RADIUS, theme::colors().accent_fill);
            speed = f64::from(span / rect.width().max(1.0));
        }
        let mut inside = ui.new_child(
            UiBuilder::new()
                .max_rect(rect)
                .layout(Layout::centered_and_justified(Direction::TopDown)),
        );
        inside.shrink_clip_rect(rect);
        inside.spacing_mut().button_padding.x = 2.0;
        let looks = &mut inside.visuals_mut().widgets;
        (looks.inactive.weak_bg_fill, looks.inactive.fg_stroke.color) = (Color32::TRANSPARENT, theme::colors().bright);
        looks.hovered.weak_bg_fill = theme::colors().bright.gamma_multiply(0.06);
        looks.active.weak_bg_fill = looks.hovered.weak_bg_fill;
        let (before, range) = (*value, f64::from(*self.range.start())..=f64::from(*self.range.end()));
        let drag = DragValue::new(value)
            .speed(speed)
            .range(range)
            .clamp_existing_to_range(false);
        let parse = |text: &str| text.trim().parse().ok().filter(|number: &f64| number.is_finite());
        let response = super::named(
            inside.add(style(drag.update_while_editing(false).custom_parser(parse))),
            self.label,
        );
        // It would take up what was typed in the frame after Escape.
        let escaped = response.id.with("escaped");
        if ui.data_mut(|data| data.remove_temp::<()>(escaped)).is_some() {
            *value = before;
        }
        if response.lost_focus() && ui.input(|input| input.key_pressed(Key::Escape)) {
            ui.data_mut(|data| data.insert_temp(escaped, ()));
        }
    }
}
