//! The controls that panels are built from. Each has a plain-text label for screen readers and tests.

mod buttons;
mod layout;
mod menus;
mod number;
mod quantity;
mod row;
mod text_field;

pub use buttons::{button, check, icon_button, icon_toggle, toggle};
use eframe::egui::Response;
pub use layout::{column, from_right, hint, strip, swatch, toolbar};
pub use menus::{choice, matches, menu, menu_field, menu_search, popup, search};
pub use number::{MIXED, Number};
pub use quantity::{parse_quantity, set_tick_rate};
pub use row::{Row, label_width, section};
pub use text_field::{start_typing, text_field, text_field_with_hint};

/// Gives a control its accessibility label, where its face does not say what it is.
pub fn named(response: Response, label: &str) -> Response {
    response
        .ctx
        .accesskit_node_builder(response.id, |node| node.set_label(label));
    response
}
