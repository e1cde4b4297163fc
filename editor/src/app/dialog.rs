//! Questions and failures, which wait for an answer.

use std::path::PathBuf;

use eframe::egui::{self, Button, Frame, Key, Label, Modal, RichText, ScrollArea, TextEdit, Ui};
use feelwright_params::ParamPath;

use super::App;
use super::filing::{Departure, Purpose};
use super::recovery::Orphan;
use crate::widgets::{Number, Row, from_right, named};
use crate::{files, theme};

pub enum Dialog {
    Failure {
        title: &'static str,
        cause: String,
    },
    Unsaved(Departure),
    Conflict(PathBuf),
    Snippet(String),
    Recover(Orphan),
    Array {
        entries: Vec<ParamPath>,
        copies: u32,
        step: [f32; 3],
        degrees: f32,
    },
    Path {
        purpose: Purpose,
        text: String,
    },
    Extract {
        slot: ParamPath,
        name: String,
    },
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
        let modal = Modal::new(egui::Id::new("dialog"))
            .frame(frame)
            .show(&self.context, |ui| dialog.show(ui));
        let answer = modal.inner.or_else(|| modal.should_close().then_some(Answer::Cancel));
        match (dialog, answer) {
            (dialog, None) => return self.dialog = Some(dialog),
            (Dialog::Conflict(file), Some(Answer::Accept)) => self.project.keep_ours(&file),
            (Dialog::Conflict(file), Some(Answer::Discard)) => {
                self.project.keep_theirs(&file);
                self.follow_project();
            }
            (Dialog::Failure { .. }, _) | (_, Some(Answer::Cancel)) => {}
            (Dialog::Snippet(code), _) => {
                self.context.copy_text(code);
                self.status = "Copied the snippet".to_owned();
            }
            (Dialog::Recover(orphan), Some(Answer::Discard)) => orphan.discard(),
            (Dialog::Recover(orphan), _) => self.recover(orphan),
            (
                Dialog::Array {
                    entries,
                    copies,
                    step,
                    degrees,
                },
                _,
            ) => self.paste(self.project.array(&entries, copies, step.into(), degrees)),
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
        let heading = |ui: &mut Ui, text: &str| ui.label(RichText::new(text).heading().color(theme::colors().bright));
        match self {
            Self::Failure { title, cause } => {
                heading(ui, title);
                ScrollArea::vertical()
                    .max_height(320.0)
                    .show(ui, |ui| ui.add(Label::new(&*cause).selectable(true)));
                buttons(ui, "Close", true, &[])
            }
            Self::Snippet(code) => {
                ui.set_width(760.0);
                heading(ui, "Load this in a game");
                ui.label("A whole main.rs for a crate that depends on feelwright-runtime, with this exported to a folder called export.");
                let code = Label::new(RichText::new(&*code).monospace()).selectable(true).extend();
                ScrollArea::both()
                    .max_height(360.0)
                    .min_scrolled_height(360.0)
                    .show(ui, |ui| ui.add(code));
                buttons(ui, "Copy the code", true, &[("Close", Answer::Cancel)])
            }
            Self::Unsaved(_) => {
                heading(ui, "Save your changes?");
                ui.label("They will be lost otherwise.");
                buttons(
                    ui,
                    "Save first",
                    true,
                    &[("Discard", Answer::Discard), ("Cancel", Answer::Cancel)],
                )
            }
            Self::Conflict(file) => {
                heading(
                    ui,
                    &format!("{} has been changed here and by another program", files::name(file)),
                );
                ui.label("Yours replaces the other at the next save. If you take the other, Undo brings yours back.");
                buttons(ui, "Keep mine", true, &[("Take the other", Answer::Discard)])
            }
            Self::Recover(Orphan { rescue, .. }) => {
                heading(ui, "Recover unsaved work?");
                ui.label(format!(
                    "Feelwright did not close while {} was open. Edits to {} were set aside.",
                    rescue.file.display(),
                    rescue.edited_files().join(", ")
                ));
                buttons(
                    ui,
                    "Recover",
                    true,
                    &[("Discard", Answer::Discard), ("Later", Answer::Cancel)],
                )
            }
            Self::Array {
                copies, step, degrees, ..
            } => {
                heading(ui, "Make an array");
                let was_typing = ui.ctx().text_edit_focused();
                ui.scope(|ui| array(ui, copies, step, degrees));
                buttons(ui, "Make the copies", !was_typing, &[("Cancel", Answer::Cancel)])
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

fn array(ui: &mut Ui, copies: &mut u32, step: &mut [f32; 3], degrees: &mut f32) {
    ui.spacing_mut().item_spacing = egui::Vec2::splat(theme::GAP);
    let number = |ui: &Ui, label, range| Number {
        label,
        range,
        slider: None,
        width: ui.available_width(),
    };
    Row {
        tooltip: "For thousands, add a heap.",
        ..Row::new("Copies", "")
    }
    .show(ui, |ui| number(ui, "Copies", 1.0..=200.0).whole(ui, copies));
    for (label, part) in ["Step along X", "Step along Y", "Step along Z"].into_iter().zip(step) {
        Row::new(label, "m").show(ui, |ui| number(ui, label, -1e3..=1e3).real(ui, part));
    }
    let row = Row {
        tooltip: "The row bends by as much, into a ring or a spiral stair.",
        ..Row::new("Turn for each", "°")
    };
    row.show(ui, |ui| number(ui, "Turn for each", -180.0..=180.0).real(ui, degrees));
}

fn line(ui: &mut Ui, label: &str, text: &mut String) {
    let field = TextEdit::singleline(text)
        .hint_text(label)
        .text_color(theme::colors().bright)
        .margin(6)
        .desired_width(f32::INFINITY);
    let response = named(ui.add(field), label);
    if ui.memory(|memory| memory.focused().is_none()) {
        response.request_focus();
    }
}

/// Enter presses the first.
fn buttons(ui: &mut Ui, accept: &str, ready: bool, others: &[(&str, Answer)]) -> Option<Answer> {
    ui.spacing_mut().button_padding = egui::vec2(12.0, 5.0);
    let row = |ui: &mut Ui| {
        let main = ui.add_enabled(
            ready,
            Button::new(RichText::new(accept).color(theme::colors().bright)).fill(theme::colors().accent_fill),
        );
        let other = others
            .iter()
            .filter(|(label, _)| ui.button(*label).clicked())
            .last()
            .map(|(_, answer)| *answer);
        other.or((main.clicked() || ready && ui.input(|input| input.key_pressed(Key::Enter))).then_some(Answer::Accept))
    };
    ui.horizontal(|ui| from_right(ui, row)).inner
}
