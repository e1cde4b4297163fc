//! Buttons, toggles and check boxes.

use eframe::egui::{Button, Checkbox, Response, Stroke, Ui};

use super::named;
use crate::ui::theme;

/// A borderless button with an icon and a text.
pub fn button(ui: &mut Ui, icon: &str, label: &str) -> Response {
    toggle(ui, icon, label, false)
}

/// A button with an icon and a text, which is highlighted while it is on.
pub fn toggle(ui: &mut Ui, icon: &str, label: &str, is_on: bool) -> Response {
    let button = Button::new((theme::icon(icon), label))
        .selected(is_on)
        .frame_when_inactive(is_on);
    named(ui.add(button), label)
}

/// A borderless button with only an icon. Its label is its tooltip.
pub fn icon_button(ui: &mut Ui, icon: &str, label: &str) -> Response {
    icon_toggle(ui, icon, label, false)
}

/// A button with only an icon, which is highlighted while it is on. Its label is its tooltip.
pub fn icon_toggle(ui: &mut Ui, icon: &str, label: &str, is_on: bool) -> Response {
    let narrow_button = |ui: &mut Ui| {
        ui.spacing_mut().button_padding.x = 3.0;
        ui.add(
            Button::new(theme::icon(icon))
                .selected(is_on)
                .frame_when_inactive(is_on),
        )
    };
    named(ui.scope(narrow_button).inner, label).on_hover_text(label)
}

/// A check box with no text. Returns whether it was toggled.
pub fn check(ui: &mut Ui, label: &str, mut is_on: bool) -> bool {
    let outlined_box = |ui: &mut Ui| {
        ui.visuals_mut().widgets.inactive.bg_stroke = Stroke::new(1.0, theme::colors().edge);
        ui.add(Checkbox::without_text(&mut is_on))
    };
    named(ui.scope(outlined_box).inner, label).changed()
}
