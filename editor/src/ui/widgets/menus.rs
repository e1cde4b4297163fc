//! Pop-up menus and drop-down lists, and the search fields in them.

use eframe::egui::{ComboBox, Key, Popup, PopupCloseBehavior, Response, RichText, ScrollArea, TextEdit, Ui};

use super::named;
use crate::ui::theme;

/// A drop-down list with more options than this gets a search field.
const MAX_OPTIONS_WITHOUT_SEARCH: usize = 12;

/// Opens a menu under a button. An item that is chosen must close the menu itself.
pub fn menu(button: &Response, items: impl FnOnce(&mut Ui)) {
    popup(Popup::menu(button), items);
}

/// Shows a pop-up whose items scroll, and which a click inside does not close.
pub fn popup(popup: Popup, items: impl FnOnce(&mut Ui)) {
    let popup = popup.close_behavior(PopupCloseBehavior::CloseOnClickOutside);
    popup.show(|ui| ScrollArea::vertical().max_height(420.0).show(ui, items));
}

/// A search field, with its label as the hint inside it.
pub fn search(ui: &mut Ui, label: &str, text: &mut String) -> Response {
    let field = TextEdit::singleline(text)
        .hint_text(label)
        .desired_width(ui.available_width().min(400.0));
    named(ui.add(field), label)
}

/// The search field at the top of a menu. Returns what has been typed.
pub fn menu_search(ui: &mut Ui) -> String {
    menu_field(ui, "Search")
}

/// A field in a menu, which has the keyboard and starts empty each time that the menu opens. Returns its text.
pub fn menu_field(ui: &mut Ui, label: &str) -> String {
    // Text that was not stored in the very last pass is from an earlier opening of the menu.
    let id = ui.id().with("search");
    let pass = ui.ctx().cumulative_pass_nr();
    let mut text = match ui.data(|data| data.get_temp::<(u64, String)>(id)) {
        Some((stored_pass, text)) if stored_pass + 1 == pass => text,
        Some(_) | None => String::new(),
    };

    search(ui, label, &mut text).request_focus();
    ui.data_mut(|data| data.insert_temp(id, (pass, text.clone())));
    text
}

/// Whether a name has every word of a search in it, in either case.
pub fn matches(name: &str, search: &str) -> bool {
    search
        .to_lowercase()
        .split_whitespace()
        .all(|word| name.to_lowercase().contains(word))
}

/// A drop-down list. Returns the option that was picked, unless that is the current one.
pub fn choice<'a>(ui: &mut Ui, label: &str, current: &str, options: impl Iterator<Item = &'a str>) -> Option<&'a str> {
    let list = ComboBox::from_id_salt(label)
        .selected_text(option_text(current))
        .width(ui.available_width())
        .truncate()
        .height(360.0)
        .close_behavior(PopupCloseBehavior::CloseOnClickOutside)
        .show_ui(ui, |ui| pick_option(ui, current, options.collect()));
    named(list.response, label);

    let picked = list.inner.flatten()?;
    (picked != current).then_some(picked)
}

/// The contents of an open drop-down list.
fn pick_option<'a>(ui: &mut Ui, current: &str, mut options: Vec<&'a str>) -> Option<&'a str> {
    let mut picked = None;

    // In a long list, typing narrows the options, and Enter takes the shortest that is left.
    if options.len() > MAX_OPTIONS_WITHOUT_SEARCH {
        let search = menu_search(ui);
        options.retain(|option| matches(option, &search));
        if !search.is_empty() && ui.input(|input| input.key_pressed(Key::Enter)) {
            picked = options.iter().copied().min_by_key(|option| option.len());
        }
    }

    for option in options {
        if ui.selectable_label(option == current, option_text(option)).clicked() {
            picked = Some(option);
        }
    }

    if picked.is_some() {
        ui.close();
    }
    picked
}

/// The empty name stands for no choice.
fn option_text(name: &str) -> RichText {
    if name.is_empty() {
        theme::faint("None")
    } else {
        RichText::new(name)
    }
}
