//! A line of text that is applied when the typing ends.

use eframe::egui::text::{CCursor, CCursorRange};
use eframe::egui::text_edit::TextEditState;
use eframe::egui::{Key, TextEdit, Ui};

use super::named;
use crate::ui::theme;

/// A line of text to type in. Returns the new text when the typing ends, unless Escape ended it.
pub fn text_field(ui: &mut Ui, label: &str, current: &str) -> Option<String> {
    text_field_with_hint(ui, label, current, "")
}

/// A text field that shows a hint, such as an example, while it is empty.
pub fn text_field_with_hint(ui: &mut Ui, label: &str, current: &str, hint: &str) -> Option<String> {
    // While the field has the keyboard, its draft is kept in egui's memory.
    let id = ui.id().with(label);
    let draft = ui.data_mut(|data| data.remove_temp::<String>(id));
    let mut text = draft.unwrap_or_else(|| current.to_owned());

    let field = TextEdit::singleline(&mut text)
        .id(id)
        .hint_text(hint)
        .text_color(theme::colors().bright)
        .desired_width(ui.available_width());
    let response = named(ui.add(field), label);
    if response.has_focus() {
        ui.data_mut(|data| data.insert_temp(id, text.clone()));
    }

    let is_confirmed = response.lost_focus() && !ui.input(|input| input.key_pressed(Key::Escape));
    (is_confirmed && text != current).then_some(text)
}

/// Gives the keyboard to the text field with this label that comes next, with all of its text selected.
pub fn start_typing(ui: &Ui, label: &str, current: &str) {
    let id = ui.id().with(label);
    let whole_text = CCursorRange::two(CCursor::new(0), CCursor::new(current.chars().count()));

    let mut state = TextEditState::default();
    state.cursor.set_char_range(Some(whole_text));
    state.store(ui.ctx(), id);
    ui.memory_mut(|memory| memory.request_focus(id));
}
