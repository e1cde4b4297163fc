//! Marking the rows whose values are the active variant's, with the way back to the base's.

use eframe::egui::{Align2, FontId, Rect, Sense, Ui, WidgetInfo, WidgetType, vec2};
use egui_phosphor::regular as icons;

use super::{Form, FormField};
use crate::ui::{Action, theme};

/// How strongly an overridden row is tinted with the accent.
const TINT_OPACITY: f32 = 0.14;

impl Form<'_, '_> {
    /// Tints the row that comes next, if its value is the active variant's.
    pub(super) fn tint_override(&self, ui: &Ui, field: &FormField) {
        if self.context.project.active_override(&field.path).is_some() {
            let row = Rect::from_min_size(ui.cursor().min, vec2(ui.available_width(), theme::ROW));
            let tint = theme::colors().accent.gamma_multiply(TINT_OPACITY);
            ui.painter()
                .rect_filled(row.expand2(vec2(theme::GAP, -1.0)), theme::RADIUS, tint);
        }
    }

    /// Puts a button that goes back to the base value beside the label of a value that the active variant has.
    pub(super) fn show_override_button(&mut self, ui: &Ui, field: &FormField, label_rect: Rect) {
        let project = self.context.project;
        let Some((variant, difference)) = project.active_variant().zip(project.active_override(&field.path)) else {
            return;
        };

        // A value that the variant replaces whole, such as a shape, has one button, on its first row.
        if difference.path != field.path {
            return;
        }

        let name = &field.accessible_name;
        let label = format!("Use the base's {}", name.to_lowercase());
        let rect = Rect::from_center_size(
            label_rect.right_center() - vec2(theme::GAP, 0.0),
            vec2(14.0, theme::ROW),
        );
        let response = ui.interact(rect, ui.id().with((name, "override")), Sense::click());
        response.widget_info(|| WidgetInfo::labeled(WidgetType::Button, true, &label));

        let colors = theme::colors();
        let color = if response.hovered() {
            colors.bright
        } else {
            colors.accent
        };
        let font = FontId {
            size: 12.0,
            ..theme::icon_font()
        };
        ui.painter().text(
            rect.center(),
            Align2::CENTER_CENTER,
            icons::ARROW_U_UP_LEFT,
            font,
            color,
        );

        let tooltip = format!(
            "Changed in {variant}: {}\nClick to use the base value.",
            difference.summary
        );
        if response.on_hover_text(tooltip).clicked() {
            self.context
                .request(Action::Change(project.plan_use_base_value(variant, &field.path)));
        }
    }
}
