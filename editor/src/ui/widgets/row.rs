//! The one row that every parameter and readout is shown in.

use eframe::egui::text::LayoutJob;
use eframe::egui::{Align, Label, Layout, Rect, RichText, TextFormat, Ui, UiBuilder, UiStackInfo, vec2};

use super::{from_right, strip};
use crate::ui::theme;

/// The share of a row's width that its label takes.
const LABEL_SHARE: f32 = 0.36;

/// The tag by which a row tells the number fields inside it its unit.
const UNIT_TAG: &str = "unit";

/// A label, a value and a unit, each in its column.
#[derive(Clone, Copy, Default)]
pub struct Row<'a> {
    pub label: &'a str,
    pub tooltip: &'a str,
    pub unit: &'a str,
    /// How many levels the label is indented by.
    pub depth: u8,
    pub has_problem: bool,
    /// Whether the label is as short as a list index, and leaves its room to the value.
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

    /// Shows the row. `trailing` may put a small button where the unit would be.
    pub fn show_with<R>(self, ui: &mut Ui, value: impl FnOnce(&mut Ui) -> R, trailing: impl FnOnce(&mut Ui)) -> R {
        // Divide the row into its three columns.
        let (_, rect) = ui.allocate_space(vec2(ui.available_width(), theme::ROW));
        let indent = f32::from(self.depth) * theme::INDENT;
        let label_width = if self.is_wide {
            indent + theme::ROW
        } else {
            label_width(rect.width())
        };
        let (mut label_rect, rest) = rect.split_left_right_at_x(rect.left() + label_width);
        let (value_rect, unit_rect) = rest.split_left_right_at_x(rest.right() - theme::UNIT_COLUMN);
        label_rect.min.x += indent;

        if self.has_problem {
            let marked = rect.expand2(vec2(theme::GAP, -1.0));
            let tint = theme::colors().problem.gamma_multiply(0.12);
            ui.painter().rect_filled(marked, theme::RADIUS, tint);
        }
        self.show_label(&mut strip(ui, label_rect));

        let mut unit_ui = strip(ui, unit_rect.with_min_x(unit_rect.left() + theme::GAP));
        if !self.unit.is_empty() {
            unit_ui.label(theme::faint(self.unit).small());
        }
        trailing(&mut unit_ui);

        let control_rect = Rect::from_center_size(value_rect.center(), vec2(value_rect.width(), theme::CONTROL));
        let tagged = UiBuilder::new()
            .max_rect(control_rect)
            .layout(Layout::left_to_right(Align::Center))
            .ui_stack_info(UiStackInfo::default().with_tag_value(UNIT_TAG, self.unit.to_owned()));
        value(&mut strip(&mut ui.new_child(tagged), control_rect))
    }

    fn show_label(self, ui: &mut Ui) {
        let color = if self.has_problem {
            theme::colors().problem
        } else {
            theme::colors().text
        };
        let has_tooltip = !self.tooltip.is_empty();

        // A label that is too long for its column takes two smaller lines, which fill the row's height.
        let width = ui.available_width() - theme::GAP;
        let mut galley = ui
            .painter()
            .layout_no_wrap(self.label.to_owned(), theme::body_font(), color);
        if galley.size().x > ui.available_width() {
            let format = TextFormat {
                line_height: Some(theme::ROW / 2.0),
                ..TextFormat::simple(theme::small_font(), color)
            };
            let mut job = LayoutJob::single_section(self.label.to_owned(), format);
            job.wrap.max_width = width;
            job.wrap.max_rows = 2;
            galley = ui.painter().layout_job(job);
        }

        // A label that is cut short even so shows its whole text on hover, unless there is a tooltip to show.
        let label = Label::new(galley);
        let response = ui.add(label.show_tooltip_when_elided(!has_tooltip));
        if has_tooltip {
            response.on_hover_text(self.tooltip);
        }
    }

    /// Shows measured values, in equal columns.
    pub fn readout(self, ui: &mut Ui, values: &[String]) {
        self.show(ui, |ui| {
            let area = ui.max_rect();
            let cell_size = vec2(area.width() / values.len() as f32, area.height());
            for (column, value) in values.iter().enumerate() {
                let cell = Rect::from_min_size(area.min + vec2(cell_size.x * column as f32, 0.0), cell_size);
                let text = RichText::new(value).color(theme::colors().bright);
                strip(ui, cell.shrink2(vec2(theme::GAP, 0.0))).label(text);
            }
        });
    }
}

/// The width of the label column in a row of some width.
pub fn label_width(row_width: f32) -> f32 {
    (row_width * LABEL_SHARE).round()
}

/// The unit of the row that a control is in. It is empty outside a row.
pub(super) fn unit_around(ui: &Ui) -> String {
    let mut stack = ui.stack().iter();
    let unit = stack.find_map(|level| level.tags().get_downcast::<String>(UNIT_TAG));
    unit.cloned().unwrap_or_default()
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
