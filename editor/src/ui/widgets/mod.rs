//! The controls that panels are built from. Each has a plain-text label for screen readers and tests.

mod number;
mod row;

use eframe::egui::{
    self, Align, Button, Color32, Key, Label, Layout, Rect, Response, RichText, TextEdit, Ui, UiBuilder,
};
pub use number::Number;
pub use row::{Row, section};

use crate::ui::theme;

/// Says what a control is called, where its face does not.
pub fn named(response: Response, label: &str) -> Response {
    response
        .ctx
        .accesskit_node_builder(response.id, |node| node.set_label(label));
    response
}

/// A borderless button with an icon and a text.
pub fn button(ui: &mut Ui, glyph: &str, label: &str) -> Response {
    toggle(ui, glyph, label, false)
}

pub fn toggle(ui: &mut Ui, glyph: &str, label: &str, on: bool) -> Response {
    named(
        ui.add(
            Button::new((theme::icon(glyph), label))
                .selected(on)
                .frame_when_inactive(on),
        ),
        label,
    )
}

/// A borderless button whose label is its tooltip.
pub fn icon_button(ui: &mut Ui, glyph: &str, label: &str) -> Response {
    icon_toggle(ui, glyph, label, false)
}

pub fn icon_toggle(ui: &mut Ui, glyph: &str, label: &str, on: bool) -> Response {
    let button = |ui: &mut Ui| {
        ui.spacing_mut().button_padding.x = 3.0;
        ui.add(Button::new(theme::icon(glyph)).selected(on).frame_when_inactive(on))
    };
    named(ui.scope(button).inner, label).on_hover_text(label)
}

/// A box to tick. Returns whether it was toggled.
pub fn check(ui: &mut Ui, label: &str, mut on: bool) -> bool {
    let outlined = |ui: &mut Ui| {
        ui.visuals_mut().widgets.inactive.bg_stroke = egui::Stroke::new(1.0, theme::colors().edge);
        ui.add(egui::Checkbox::without_text(&mut on))
    };
    named(ui.scope(outlined).inner, label).changed()
}

/// Opens a menu under a button. An item that is chosen must close it.
pub fn menu(button: &Response, items: impl FnOnce(&mut Ui)) {
    popup(egui::Popup::menu(button), items);
}

pub fn popup(popup: egui::Popup, items: impl FnOnce(&mut Ui)) {
    let popup = popup.close_behavior(egui::PopupCloseBehavior::CloseOnClickOutside);
    popup.show(|ui| egui::ScrollArea::vertical().max_height(420.0).show(ui, items));
}

pub fn search(ui: &mut Ui, label: &str, text: &mut String) -> Response {
    named(
        ui.add(
            TextEdit::singleline(text)
                .hint_text(label)
                .desired_width(ui.available_width().min(400.0)),
        ),
        label,
    )
}

/// The search at the top of a menu, which has the keyboard and starts empty each time that the menu opens.
pub fn menu_search(ui: &mut Ui) -> String {
    menu_field(ui, "Search")
}

pub fn menu_field(ui: &mut Ui, label: &str) -> String {
    let (id, pass) = (ui.id().with("search"), ui.ctx().cumulative_pass_nr());
    let kept = ui
        .data(|data| data.get_temp::<(u64, String)>(id))
        .filter(|(last, _)| last + 1 == pass);
    let mut text = kept.unwrap_or_default().1;
    search(ui, label, &mut text).request_focus();
    ui.data_mut(|data| data.insert_temp(id, (pass, text.clone())));
    text
}

/// Whether a name has every word of a search in it.
pub fn matches(name: &str, search: &str) -> bool {
    search
        .to_lowercase()
        .split_whitespace()
        .all(|word| name.to_lowercase().contains(word))
}

/// A drop-down list, with a search when it is long. Returns the option that was picked, if it is another.
pub fn choice<'a>(ui: &mut Ui, label: &str, current: &str, options: impl Iterator<Item = &'a str>) -> Option<&'a str> {
    const MOST_UNSEARCHED: usize = 12;
    let shown = |name: &str| {
        if name.is_empty() {
            theme::faint("None")
        } else {
            RichText::new(name)
        }
    };
    let list = egui::ComboBox::from_id_salt(label)
        .selected_text(shown(current))
        .width(ui.available_width())
        .truncate();
    let list = list
        .height(360.0)
        .close_behavior(egui::PopupCloseBehavior::CloseOnClickOutside)
        .show_ui(ui, |ui| {
            let (mut options, mut entered): (Vec<_>, _) = (options.collect(), None);
            if options.len() > MOST_UNSEARCHED {
                let sought = menu_search(ui);
                options.retain(|it| matches(it, &sought));
                entered = options.iter().copied().min_by_key(|it| it.len());
                entered = entered.filter(|_| !sought.is_empty() && ui.input(|input| input.key_pressed(Key::Enter)));
            }
            let clicked = options
                .into_iter()
                .filter(|it| ui.selectable_label(*it == current, shown(it)).clicked())
                .last();
            clicked.or(entered).inspect(|_| ui.close())
        });
    named(list.response, label);
    list.inner.flatten().filter(|picked| *picked != current)
}

/// A line of text to type in. Returns the new text when the typing ends, unless Escape ended it.
pub fn text_field(ui: &mut Ui, label: &str, current: &str) -> Option<String> {
    let id = ui.id().with(label);
    let mut text = ui
        .data_mut(|data| data.remove_temp::<String>(id))
        .unwrap_or_else(|| current.to_owned());
    let field = TextEdit::singleline(&mut text)
        .id(id)
        .text_color(theme::colors().bright)
        .desired_width(ui.available_width());
    let response = named(ui.add(field), label);
    if response.has_focus() {
        ui.data_mut(|data| data.insert_temp(id, text.clone()));
    }
    (response.lost_focus() && text != current && !ui.input(|input| input.key_pressed(Key::Escape))).then_some(text)
}

/// Gives the keyboard to the text field that comes next, with all of it selected.
pub fn start_typing(ui: &Ui, label: &str, current: &str) {
    let (id, mut state) = (ui.id().with(label), egui::text_edit::TextEditState::default());
    let [start, end] = [0, current.chars().count()].map(egui::text::CCursor::new);
    state
        .cursor
        .set_char_range(Some(egui::text::CCursorRange::two(start, end)));
    state.store(ui.ctx(), id);
    ui.memory_mut(|memory| memory.request_focus(id));
}

/// Fills an empty panel with what to do next.
pub fn hint(ui: &mut Ui, text: &str) {
    let middle = Layout::top_down(Align::Center)
        .with_main_justify(true)
        .with_main_align(Align::Center);
    ui.with_layout(middle, |ui| ui.add(Label::new(theme::faint(text)).wrap()));
}

/// A coloured dot and what it means.
pub fn swatch(ui: &mut Ui, color: Color32, label: &str) {
    let text = ui
        .painter()
        .layout_no_wrap(label.to_owned(), theme::small_font(), theme::colors().text);
    let (rect, response) =
        ui.allocate_exact_size(text.size() + egui::vec2(theme::INDENT + 3.0, 0.0), egui::Sense::hover());
    response.widget_info(|| egui::WidgetInfo::labeled(egui::WidgetType::Label, true, label));
    ui.painter()
        .circle_filled(rect.left_center() + egui::vec2(5.0, 0.0), 4.0, color);
    ui.painter().galley(
        rect.min + egui::vec2(theme::INDENT + 1.0, 0.0),
        text,
        theme::colors().text,
    );
}

/// A row of controls that stays inside a rectangle and takes no room from its parent.
pub fn strip(ui: &mut Ui, rect: Rect) -> Ui {
    let mut child = ui.new_child(
        UiBuilder::new()
            .max_rect(rect)
            .layout(Layout::left_to_right(Align::Center)),
    );
    child.shrink_clip_rect(rect.expand(1.0));
    child
}

/// A row of controls across the top of a pane.
pub fn toolbar<R>(ui: &mut Ui, controls: impl FnOnce(&mut Ui) -> R) -> R {
    let (_, rect) = ui.allocate_space(egui::vec2(ui.available_width(), theme::ROW + theme::GAP));
    controls(&mut strip(ui, rect.shrink2(egui::vec2(theme::PADDING.into(), 0.0))))
}

/// Lays controls out from the right end of a row.
pub fn from_right<R>(ui: &mut Ui, controls: impl FnOnce(&mut Ui) -> R) -> R {
    ui.with_layout(Layout::right_to_left(Align::Center), controls).inner
}
