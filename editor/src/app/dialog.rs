//! Questions and failures, which wait for an answer.

use eframe::egui::{self, Button, Frame, Key, Label, Modal, RichText, ScrollArea, TextEdit, Ui};
use feelwright_params::ParamPath;

use super::App;
use super::filing::{Departure, Purpose};
use crate::theme;
use crate::widgets::{from_right, named};

pub enum Dialog {
    Failure { title: &'static str, cause: String },
    Unsaved(Departure),
    Path { purpose: Purpose, text: String },
    Extract { slot: ParamPath, name: String },
}

#[derive(Clone, Copy)]
enum Answer {
    Accept,
    Discard,
    Cancel,
}

impl App {
    pub(super) fn show_dialog(&mut self) {
        let Some(mut dialog) = self.dialog.take() else { return };
        let frame = Frame::popup(&self.context.global_style()).inner_margin(16);
        let modal = Modal::new(egui::Id::new("dialog")).frame(frame).show(&self.context, |ui| dialog.show(ui));
        let answer = modal.inner.or_else(|| modal.should_close().then_some(Answer::Cancel));
        match (dialog, answer) {
            (dialog, None) => return self.dialog = Some(dialog),
            (Dialog::Failure { .. }, _) | (_, Some(Answer::Cancel)) => {}
            (Dialog::Unsaved(departure), Some(Answer::Discard)) => self.leave(departure),
            (Dialog::Unsaved(departure), _) => self.save(Some(departure)),
            // Windows copies a path in quotes.
            (Dialog::Path { purpose, text }, _) => self.answer(purpose, text.trim().trim_matches('"').into()),
            (Dialog::Extract { slot, name }, _) => self.extract(&slot, name.trim()),
        }
        self.context.request_repaint();
    }
}

impl Dialog {
    fn show(&mut self, ui: &mut Ui) -> Option<Answer> {
        ui.set_width(480.0);
        ui.spacing_mut().item_spacing = egui::vec2(8.0, 12.0);
        let heading = |ui: &mut Ui, text: &str| ui.label(RichText::new(text).heading().color(theme::BRIGHT));
        match self {
            Self::Failure { title, cause } => {
                heading(ui, title);
                ScrollArea::vertical().max_height(320.0).show(ui, |ui| ui.add(Label::new(&*cause).selectable(true)));
                buttons(ui, "Close", true, &[])
            }
            Self::Unsaved(_) => {
                heading(ui, "Save your changes?");
                ui.label("They will be lost otherwise.");
                buttons(ui, "Save first", true, &[("Discard", Answer::Discard), ("Cancel", Answer::Cancel)])
            }
            Self::Path { purpose, text } => {
                heading(ui, purpose.title());
                line(ui, "Path", text);
                buttons(ui, "Continue", !text.trim().is_empty(), &[("Cancel", Answer::Cancel)])
            }
            Self::Extract { name, .. } => {
                heading(ui, "Extract to a preset");
                ui.label("Its values move to a file beside this one, which other scenes can use too.");
                line(ui, "File name", name);
                buttons(ui, "Extract", !name.trim().is_empty(), &[("Cancel", Answer::Cancel)])
            }
        }
    }
}

fn line(ui: &mut Ui, label: &str, text: &mut String) {
    let field =
        TextEdit::singleline(text).hint_text(label).text_color(theme::BRIGHT).margin(6).desired_width(f32::INFINITY);
    let response = named(ui.add(field), label);
    if ui.memory(|memory| memory.focused().is_none()) {
        response.request_focus();
    }
}

/// Enter presses the first.
fn buttons(ui: &mut Ui, accept: &str, ready: bool, others: &[(&str, Answer)]) -> Option<Answer> {
    ui.spacing_mut().button_padding = egui::vec2(12.0, 5.0);
    let row = |ui: &mut Ui| {
        let main =
            ui.add_enabled(ready, Button::new(RichText::new(accept).color(theme::BRIGHT)).fill(theme::ACCENT_FILL));
        let other = others.iter().filter(|(label, _)| ui.button(*label).clicked()).last().map(|(_, answer)| *answer);
        other.or((main.clicked() || ready && ui.input(|input| input.key_pressed(Key::Enter))).then_some(Answer::Accept))
    };
    ui.horizontal(|ui| from_right(ui, row)).inner
}
