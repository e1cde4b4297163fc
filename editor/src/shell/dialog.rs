//! Questions and failures, which wait for an answer.

use std::path::PathBuf;

use eframe::egui::{self, Button, Context, Frame, Key, Label, Modal, RichText, ScrollArea, TextEdit, Ui};
use feelwright_params::ParamPath;

use super::failure::Failure;
use super::file_picker::{Destination, PathPurpose};
use super::merge_dialog;
use crate::document::Merge;
use crate::document::recovery::OrphanedWork;
use crate::io::paths;
use crate::ui::theme;
use crate::ui::widgets::{self, Number, Row};

/// A modal dialog, with whatever the designer has typed into it.
pub enum Dialog {
    Failure(Failure),
    /// Asks whether to save before going somewhere else.
    Unsaved(Destination),
    /// Asks which version to keep of a file that was changed both here and by another program.
    Conflict {
        file: PathBuf,
        /// Why the two cannot be merged.
        obstacle: String,
    },
    /// Asks which to keep of each value that both changed, in such a file that can otherwise be merged.
    Merge(Merge),
    /// Asks before an export replaces files that no export wrote.
    Replace {
        request: ExportRequest,
        files: Vec<PathBuf>,
    },
    /// Shows some code, under a sentence that says how to use it.
    Snippet {
        usage: &'static str,
        code: String,
    },
    Recover(OrphanedWork),
    Array(ArrayOptions),
    /// Asks for a typed path, in place of the system's file dialog.
    Path {
        purpose: PathPurpose,
        text: String,
    },
    /// Asks for the name of a preset to move a slot's values to.
    Extract {
        slot: ParamPath,
        name: String,
    },
}

/// A preset, and the folder to export it to.
pub struct ExportRequest {
    pub preset: PathBuf,
    pub folder: PathBuf,
}

/// How to lay out copies of some items.
pub struct ArrayOptions {
    pub items: Vec<ParamPath>,
    pub copies: u32,
    /// From each copy to the next, in metres.
    pub step: [f32; 3],
    /// The turn about the vertical from each copy to the next.
    pub degrees: f32,
}

/// The button that closed a dialog.
#[derive(Clone, Copy, Eq, PartialEq)]
pub enum Answer {
    /// The main button, or Enter.
    Accept,
    /// The button that gives something up, such as Discard or "Take the other".
    Discard,
    /// Cancel, Escape, or a click outside.
    Cancel,
}

const CANCEL: (&str, Answer) = ("Cancel", Answer::Cancel);

impl Dialog {
    /// Draws the dialog. Returns the answer, once there is one.
    pub fn show(&mut self, ctx: &Context) -> Option<Answer> {
        let frame = Frame::popup(&ctx.global_style()).inner_margin(16);
        let modal = Modal::new(egui::Id::new("dialog"))
            .frame(frame)
            .show(ctx, |ui| self.contents(ui));
        match modal.inner {
            None if modal.should_close() => Some(Answer::Cancel),
            answer => answer,
        }
    }

    fn contents(&mut self, ui: &mut Ui) -> Option<Answer> {
        ui.set_width(480.0);
        ui.spacing_mut().item_spacing = egui::vec2(8.0, 12.0);

        match self {
            Self::Failure(failure) => {
                heading(ui, failure.title);
                let cause = Label::new(&failure.cause).selectable(true);
                ScrollArea::vertical().max_height(320.0).show(ui, |ui| ui.add(cause));
                buttons(ui, "Close", true, &[])
            }
            Self::Snippet { usage, code } => snippet(ui, usage, code),
            Self::Unsaved(_) => {
                heading(ui, "Save your changes?");
                ui.label("They will be lost otherwise.");
                buttons(ui, "Save first", true, &[("Discard", Answer::Discard), CANCEL])
            }
            Self::Conflict { file, obstacle } => {
                let name = paths::file_name(file);
                heading(ui, &format!("{name} has been changed here and by another program"));
                ui.label(format!("The two versions cannot be merged: {obstacle}"));
                ui.label("Yours replaces the other at the next save. If you take the other, Undo brings yours back.");
                buttons(ui, "Keep mine", true, &[("Take the other", Answer::Discard)])
            }
            Self::Merge(merge) => {
                ui.set_width(merge_dialog::WIDTH);
                let name = paths::file_name(merge.file());
                heading(ui, &format!("{name} has been changed here and by another program"));
                ui.label(
                    "Click the value to keep in each row. All other changes of both are kept. Undo brings yours back.",
                );
                ui.scope(|ui| merge_dialog::show(ui, &mut merge.disputes));
                buttons(ui, "Merge", true, &[])
            }
            Self::Replace { files, .. } => {
                heading(ui, "Replace files that no export wrote?");
                ui.label(
                    "The folder may hold another project. Each of these files is kept beside its new version, as .bak.",
                );
                let list: Vec<_> = files.iter().map(|file| file.to_string_lossy()).collect();
                ScrollArea::vertical()
                    .max_height(240.0)
                    .show(ui, |ui| ui.label(list.join("\n")));
                buttons(ui, "Replace", true, &[CANCEL])
            }
            Self::Recover(work) => {
                heading(ui, "Recover unsaved work?");
                ui.label(format!(
                    "Feelwright stopped unexpectedly while {} was open. Your edits to {} were kept.",
                    work.contents().file.display(),
                    work.contents().edited_files().join(", ")
                ));
                buttons(
                    ui,
                    "Recover",
                    true,
                    &[("Discard", Answer::Discard), ("Later", Answer::Cancel)],
                )
            }
            Self::Array(options) => {
                heading(ui, "Make an array");

                // The Enter that ends typing a number must not also accept the dialog.
                let was_typing = ui.ctx().text_edit_focused();
                ui.scope(|ui| options.show(ui));
                buttons(ui, "Make the copies", !was_typing, &[CANCEL])
            }
            Self::Path { purpose, text } => {
                heading(ui, purpose.title());
                if matches!(purpose, PathPurpose::BringCharacter | PathPurpose::AddCharacter) {
                    ui.label("Type the path of a model, or of a folder that holds the model and its clip files.");
                }
                text_line(ui, "Path", text);
                buttons(ui, "Continue", !text.trim().is_empty(), &[CANCEL])
            }
            Self::Extract { name, .. } => {
                heading(ui, "Extract to a preset");
                ui.label("Its values move to a file beside this one, which other scenes can use too.");
                text_line(ui, "File name", name);
                buttons(ui, "Extract", !name.trim().is_empty(), &[CANCEL])
            }
        }
    }
}

impl ArrayOptions {
    /// Four copies in a row, a metre apart.
    pub fn new(items: Vec<ParamPath>) -> Self {
        Self {
            items,
            copies: 4,
            step: [1.0, 0.0, 0.0],
            degrees: 0.0,
        }
    }

    fn show(&mut self, ui: &mut Ui) {
        ui.spacing_mut().item_spacing = egui::Vec2::splat(theme::GAP);
        let number = |ui: &Ui, label, range| Number {
            label,
            range,
            slider: None,
            width: ui.available_width(),
        };

        let copies_row = Row {
            tooltip: "How many copies to make. For thousands, add a heap.",
            ..Row::new("Copies", "")
        };
        copies_row.show(ui, |ui| number(ui, "Copies", 1.0..=200.0).whole(ui, &mut self.copies));

        let step_labels = ["Step along X", "Step along Y", "Step along Z"];
        for (label, metres) in step_labels.into_iter().zip(&mut self.step) {
            Row::new(label, "m").show(ui, |ui| number(ui, label, -1e3..=1e3).real(ui, metres));
        }

        let turn_row = Row {
            tooltip: "Turns each copy from the one before, which bends the row into a ring or a spiral stair.",
            ..Row::new("Turn for each", "°")
        };
        turn_row.show(ui, |ui| {
            number(ui, "Turn for each", -180.0..=180.0).real(ui, &mut self.degrees)
        });
    }
}

fn snippet(ui: &mut Ui, usage: &str, code: &str) -> Option<Answer> {
    ui.set_width(760.0);
    heading(ui, "Load this in a game");
    ui.label(usage);

    let code = Label::new(RichText::new(code).monospace()).selectable(true).extend();
    ScrollArea::both()
        .max_height(360.0)
        .min_scrolled_height(360.0)
        .show(ui, |ui| ui.add(code));
    buttons(ui, "Copy the code", true, &[("Close", Answer::Cancel)])
}

fn heading(ui: &mut Ui, text: &str) {
    ui.label(RichText::new(text).heading().color(theme::colors().bright));
}

/// A text field across the dialog, which takes the keyboard if nothing else has it.
fn text_line(ui: &mut Ui, label: &str, text: &mut String) {
    let field = TextEdit::singleline(text)
        .hint_text(label)
        .text_color(theme::colors().bright)
        .margin(6)
        .desired_width(f32::INFINITY);
    let response = widgets::named(ui.add(field), label);
    if ui.memory(|memory| memory.focused().is_none()) {
        response.request_focus();
    }
}

/// The row of buttons, laid out from the right. Enter presses the main one, if that `can_accept`.
fn buttons(ui: &mut Ui, accept: &str, can_accept: bool, others: &[(&str, Answer)]) -> Option<Answer> {
    ui.spacing_mut().button_padding = egui::vec2(12.0, 5.0);
    let colors = theme::colors();

    let row = |ui: &mut Ui| {
        let main = Button::new(RichText::new(accept).color(colors.bright)).fill(colors.accent_fill);
        let main_clicked = ui.add_enabled(can_accept, main).clicked();
        let enter_pressed = can_accept && ui.input(|input| input.key_pressed(Key::Enter));
        let mut answer = (main_clicked || enter_pressed).then_some(Answer::Accept);

        // Enter on another button that has the focus clicks that one, which then wins.
        for (label, other_answer) in others {
            if ui.button(*label).clicked() {
                answer = Some(*other_answer);
            }
        }
        answer
    };
    ui.horizontal(|ui| widgets::from_right(ui, row)).inner
}
