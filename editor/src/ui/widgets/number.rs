//! A number to drag or type.

use std::cell::Cell;
use std::ops::RangeInclusive;

use eframe::egui::{Color32, Direction, DragValue, Key, Layout, Rect, Response, Ui, UiBuilder, vec2};

use super::{parse_quantity, row};
use crate::ui::theme;

/// What a control shows in place of a value that differs between the selected items.
pub const MIXED: &str = "—";

/// Without a slider range, dragging by one point changes a value by this share of its size.
const RELATIVE_DRAG_SPEED: f64 = 0.004;

/// The least change for a point of dragging, so that a value can leave zero.
const MIN_DRAG_SPEED: f64 = 0.01;

/// A typed number that is this near to a whole one counts as whole, since converting a unit may leave it a little off.
const WHOLE_TOLERANCE: f64 = 1e-6;

/// A number field. Showing a value never changes it, even one outside the ranges.
///
/// It takes arithmetic, and converts units to that of the row that it is in.
pub struct Number<'a> {
    pub label: &'a str,
    /// The values that may be entered.
    pub range: RangeInclusive<f32>,
    /// The range that the bar behind the number covers. With `None` there is no bar.
    pub slider: Option<RangeInclusive<f32>>,
    pub width: f32,
}

/// A number field with the settings that few need.
pub struct NumberField<'a> {
    number: &'a Number<'a>,
    unit: Option<&'a str>,
    is_mixed: bool,
}

impl Number<'_> {
    /// Edits a real number. Returns whether it changed.
    pub fn real(&self, ui: &mut Ui, value: &mut f32) -> bool {
        self.field().real(ui, value)
    }

    /// Edits a whole number. Returns whether it changed.
    pub fn whole(&self, ui: &mut Ui, value: &mut u32) -> bool {
        self.field().whole(ui, value)
    }

    /// Gives the field its unit, where no row does.
    pub fn in_unit<'a>(&'a self, unit: &'a str) -> NumberField<'a> {
        NumberField {
            unit: Some(unit),
            ..self.field()
        }
    }

    fn field(&self) -> NumberField<'_> {
        NumberField {
            number: self,
            unit: None,
            is_mixed: false,
        }
    }
}

impl NumberField<'_> {
    /// A mixed field shows a dash, and any number that is typed into it counts as a change.
    pub fn mixed(self, is_mixed: bool) -> Self {
        Self { is_mixed, ..self }
    }

    /// Edits a real number. Returns whether it changed.
    pub fn real(&self, ui: &mut Ui, value: &mut f32) -> bool {
        // Adding zero turns a dragged -0 into 0.
        let narrow = |number: f64| number as f32 + 0.0;
        let mut wide = f64::from(*value);
        let is_typed = self.show(ui, &mut wide, false);

        let has_changed = narrow(wide) != *value;
        if has_changed {
            *value = narrow(wide);
        }
        has_changed || (is_typed && self.is_mixed)
    }

    /// Edits a whole number. Returns whether it changed.
    pub fn whole(&self, ui: &mut Ui, value: &mut u32) -> bool {
        let before = *value;
        let mut wide = f64::from(before);
        let is_typed = self.show(ui, &mut wide, true);

        *value = wide.round() as u32;
        *value != before || (is_typed && self.is_mixed)
    }

    /// Returns whether a number was typed.
    fn show(&self, ui: &mut Ui, value: &mut f64, is_whole: bool) -> bool {
        let Number {
            label,
            range,
            slider,
            width,
        } = self.number;
        let (_, rect) = ui.allocate_space(vec2(*width, theme::CONTROL));
        ui.painter().rect_filled(rect, theme::RADIUS, theme::colors().field);

        // With a slider range, a bar shows the value, and its end follows the pointer.
        let mut speed = (value.abs() * RELATIVE_DRAG_SPEED).max(MIN_DRAG_SPEED);
        if let Some(slider) = slider
            && !self.is_mixed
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
        let is_typed = Cell::new(false);
        let mut child = transparent_child(ui, rect);
        let parse = |text: &str| {
            // A dash that was left as it was is no mistake.
            if self.is_mixed && text == MIXED {
                return None;
            }
            let unit = self.unit.map_or_else(|| row::unit_around(ui), str::to_owned);
            let number = parse_quantity(ui.ctx(), text, &unit);
            is_typed.set(number.is_ok());
            refusal.set(match &number {
                Ok(number) => notice(text.trim(), *number, range, is_whole),
                Err(cause) => Some(cause.clone()),
            });
            number.ok()
        };
        let drag = DragValue::new(value)
            .speed(speed)
            .range(f64::from(*range.start())..=f64::from(*range.end()))
            .clamp_existing_to_range(false)
            .update_while_editing(false)
            .custom_parser(parse);
        let drag = if self.is_mixed {
            drag.custom_formatter(|_, _| MIXED.to_owned())
        } else if is_whole {
            drag.max_decimals(0)
        } else {
            drag.custom_formatter(|number, _| (number as f32 + 0.0).to_string())
        };
        let response = super::named(child.add(drag), label);

        if was_escaped(ui, &response) {
            *value = before;
            refusal.set(None);
            is_typed.set(false);
        }
        show_refusal(ui, &response, refusal.take());
        is_typed.get()
    }
}

/// Says what a typed number becomes, if it is outside the range or has to be rounded.
fn notice(text: &str, number: f64, range: &RangeInclusive<f32>, is_whole: bool) -> Option<String> {
    let typed = number as f32;
    let (least, greatest) = (range.start(), range.end());
    if typed < *least {
        Some(format!("{text} is too low, so the least value, {least}, is used"))
    } else if typed > *greatest {
        Some(format!(
            "{text} is too high, so the greatest value, {greatest}, is used"
        ))
    } else if is_whole && (number - number.round()).abs() > WHOLE_TOLERANCE {
        Some(format!("{text} is not a whole number, so {} is used", number.round()))
    } else {
        None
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
