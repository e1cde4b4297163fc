//! A number to drag or type.

use std::cell::Cell;
use std::ops::RangeInclusive;

use eframe::egui::{Color32, Direction, DragValue, Key, Layout, Rect, Response, Ui, UiBuilder, vec2};

use crate::ui::theme;

/// Without a slider range, dragging by one point changes a value by this share of its size.
const RELATIVE_DRAG_SPEED: f64 = 0.004;

/// The least change for a point of dragging, so that a value can leave zero.
const MIN_DRAG_SPEED: f64 = 0.01;

/// A number field. Showing a value never changes it, even one outside the ranges.
pub struct Number<'a> {
    pub label: &'a str,
    /// The values that may be entered.
    pub range: RangeInclusive<f32>,
    /// The range that the bar behind the number covers. With `None` there is no bar.
    pub slider: Option<RangeInclusive<f32>>,
    pub width: f32,
}

impl Number<'_> {
    /// Edits a real number. Returns whether it changed.
    pub fn real(&self, ui: &mut Ui, value: &mut f32) -> bool {
        // Adding zero turns a dragged -0 into 0.
        let narrow = |number: f64| number as f32 + 0.0;
        let mut wide = f64::from(*value);
        self.show(ui, &mut wide, |drag| {
            drag.custom_formatter(move |number, _| narrow(number).to_string())
        });

        let has_changed = narrow(wide) != *value;
        if has_changed {
            *value = narrow(wide);
        }
        has_changed
    }

    /// Edits a whole number. Returns whether it changed.
    pub fn whole(&self, ui: &mut Ui, value: &mut u32) -> bool {
        let before = *value;
        let mut wide = f64::from(before);
        self.show(ui, &mut wide, |drag| drag.max_decimals(0));

        *value = wide.round() as u32;
        *value != before
    }

    fn show(&self, ui: &mut Ui, value: &mut f64, format: impl FnOnce(DragValue) -> DragValue) {
        let (_, rect) = ui.allocate_space(vec2(self.width, theme::CONTROL));
        ui.painter().rect_filled(rect, theme::RADIUS, theme::colors().field);

        // With a slider range, a bar shows the value, and its end follows the pointer.
        let mut speed = (value.abs() * RELATIVE_DRAG_SPEED).max(MIN_DRAG_SPEED);
        if let Some(slider) = &self.slider
            && slider.end() > slider.start()
        {
            let span = slider.end() - slider.start();
            let share = ((*value as f32 - slider.start()) / span).clamp(0.0, 1.0);
            let bar = ui
                .painter()
                .with_clip_rect(rect.with_max_x(rect.left() + share * rect.width()));
            bar.rect_filled(rect, theme::RADIUS, theme::colors().accent_fill);
            speed = f64::from(span / rect.width().max(1.0));
        }

        // The number itself is egui's, over that background.
        let before = *value;
        let refusal = Cell::new(None);
        let parse = |text: &str| {
            let number = parse_finite(text);
            refusal.set(match &number {
                Ok(number) => self.range_notice(text, *number),
                Err(cause) => Some(cause.clone()),
            });
            number.ok()
        };
        let drag = DragValue::new(value)
            .speed(speed)
            .range(f64::from(*self.range.start())..=f64::from(*self.range.end()))
            .clamp_existing_to_range(false)
            .update_while_editing(false)
            .custom_parser(parse);
        let response = super::named(transparent_child(ui, rect).add(format(drag)), self.label);

        if was_escaped(ui, &response) {
            *value = before;
            refusal.set(None);
        }
        show_refusal(ui, &response, refusal.take());
    }

    /// Says what a typed number becomes, if it is outside the range.
    fn range_notice(&self, text: &str, number: f64) -> Option<String> {
        let typed = number as f32;
        let text = text.trim();
        if typed < *self.range.start() {
            Some(format!(
                "{text} is too low, so the least value, {}, is used",
                self.range.start()
            ))
        } else if typed > *self.range.end() {
            Some(format!(
                "{text} is too high, so the greatest value, {}, is used",
                self.range.end()
            ))
        } else {
            None
        }
    }
}

/// Reads a typed number, or says why the text is not one.
pub fn parse_finite(text: &str) -> Result<f64, String> {
    let text = text.trim();
    match text.parse::<f64>() {
        Ok(number) if number.is_finite() => Ok(number),
        _ if text.contains(',') => Err(format!(
            "“{text}” has a comma; write decimals with a point, such as 0.5"
        )),
        _ => Err(format!("“{text}” is not a finite number, such as 0.5")),
    }
}

/// Shows beside the field why its text was refused or changed, until the next click or the next typing in it.
fn show_refusal(ui: &Ui, response: &Response, new_refusal: Option<String>) {
    let id = response.id.with("refusal");
    if response.has_focus() || ui.input(|input| input.pointer.any_pressed()) {
        ui.data_mut(|data| data.remove_temp::<String>(id));
    }

    // egui reads the text of an escaped field too, and that is no mistake of the designer's.
    let is_escaping = ui.input(|input| input.key_pressed(Key::Escape));
    if let Some(refusal) = new_refusal
        && !is_escaping
    {
        ui.data_mut(|data| data.insert_temp(id, refusal));
    }

    if let Some(refusal) = ui.data(|data| data.get_temp::<String>(id)) {
        response.show_tooltip_text(refusal);
    }
}

/// A `Ui` that fills a rectangle, and whose control lets the background show through.
fn transparent_child(ui: &mut Ui, rect: Rect) -> Ui {
    let layout = Layout::centered_and_justified(Direction::TopDown);
    let mut child = ui.new_child(UiBuilder::new().max_rect(rect).layout(layout));
    child.shrink_clip_rect(rect);
    child.spacing_mut().button_padding.x = 2.0;

    let widgets = &mut child.visuals_mut().widgets;
    widgets.inactive.weak_bg_fill = Color32::TRANSPARENT;
    widgets.inactive.fg_stroke.color = theme::colors().bright;
    widgets.hovered.weak_bg_fill = theme::colors().bright.gamma_multiply(0.06);
    widgets.active.weak_bg_fill = widgets.hovered.weak_bg_fill;
    child
}

/// Whether Escape ended the typing in the last frame. egui applies the typed text in this frame all the same.
fn was_escaped(ui: &Ui, response: &Response) -> bool {
    let id = response.id.with("escaped");
    let was_escaped = ui.data_mut(|data| data.remove_temp::<()>(id)).is_some();
    if response.lost_focus() && ui.input(|input| input.key_pressed(Key::Escape)) {
        ui.data_mut(|data| data.insert_temp(id, ()));
    }
    was_escaped
}
