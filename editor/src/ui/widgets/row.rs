//! The one row that every parameter and readout is shown in.

use eframe::egui::{Label, Rect, RichText, Ui, vec2};

use super::{from_right, strip};
use crate::ui::theme;

/// A label, a value and a unit, each in its column.
#[derive(Clone, Copy, Default)]
pub struct Row<'a> {
    pub label: &'a str,
    pub tooltip: &'a str,
    pub unit: &'a str,
    pub depth: u8,
    pub has_problem: bool,
    /// Its label is only a number, and leaves the room to its value.
    pub is_wide: bool,
}

impl<'a> Row<'a> {
    pub fn new(label: &'a str, unit: &'a str) -> Self {
        Self {
            label,
            unit,
            ..Self::default()
        }
    }

    pub fn show<R>(self, ui: &mut Ui, value: impl FnOnce(&mut Ui) -> R) -> R {
        self.show_with(ui, value, |_| {})
    }

    /// `after` may put a small button where the unit would be.
    pub fn show_with<R>(self, ui: &mut Ui, value: impl FnOnce(&mut Ui) -> R, after: impl FnOnce(&mut Ui)) -> R {
        let (_, rect) = ui.allocate_space(vec2(ui.available_width(), theme::ROW));
        let indent = f32::from(self.depth) * theme::INDENT;
        let width = if self.is_wide {
            indent + theme::ROW
        } else {
            (rect.width() * 0.36).round()
        };
        let (mut label, rest) = rect.split_left_right_at_x(rect.left() + width);
        let (middle, unit) = rest.split_left_right_at_x(rest.right() - theme::UNIT_COLUMN);
        label.min.x += indent;
        let color = if self.has_problem {
            theme::colors().problem
        } else {
            theme::colors().text
        };
        let text = Label::new(RichText::new(self.label).color(color)).truncate();
        let text = strip(ui, label).add(text.show_tooltip_when_elided(self.tooltip.is_empty()));
        if !self.tooltip.is_empty() {
            text.on_hover_text(self.tooltip);
        }
        let mut end = strip(ui, unit.with_min_x(unit.left() + theme::GAP));
        if !self.unit.is_empty() {
            end.label(theme::faint(self.unit).small());
        }
        after(&mut end);
        value(&mut strip(
            ui,
            Rect::from_center_size(middle.center(), vec2(middle.width(), theme::CONTROL)),
        ))
    }

    /// Shows measured values, in equal columns.
    pub fn readout(self, ui: &mut Ui, values: &[String]) {
        self.show(ui, |ui| {
            let all = ui.max_rect();
            let width = all.width() / values.len() as f32;
            for (column, value) in (0_u8..).zip(values) {
                let cell = Rect::from_min_size(
                    all.min + vec2(width * f32::from(column), 0.0),
                    vec2(width, all.height()),
                );
                strip(ui, cell.shrink2(vec2(theme::GAP, 0.0)))
                    .label(RichText::new(value).color(theme::colors().bright));
            }
        });
    }
}

/// A heading over some rows, with controls at its right end.
pub fn section(ui: &mut Ui, title: &str, controls: impl FnOnce(&mut Ui)) {
    ui.add_space(theme::GAP * 2.0);
    let (_, rect) = ui.allocate_space(vec2(ui.available_width(), theme::ROW + theme::GAP));
    ui.painter()
        .hline(rect.x_range(), rect.top(), (1.0, theme::colors().field));
    let mut row = strip(ui, rect);
    row.label(theme::strong(title));
    from_right(&mut row, controls);
}
