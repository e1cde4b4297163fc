//! The card beside the lanes. It shows what is picked there, or else how the take plays and what it now misses.

mod hold;
mod leniency;
mod pin;

use eframe::egui::{Color32, Label, RichText, ScrollArea, Ui, vec2};
use egui_phosphor::regular as icons;
pub use pin::describe_anchor;

use super::editing::{self, Picked, TakeEditor};
use super::inputs::InputCache;
use crate::analysis::{Miss, PinFitting, first_miss};
use crate::document::take::unknown_names;
use crate::panels::game;
use crate::playback::RunInputs;
use crate::ui::widgets::Row;
use crate::ui::{Action, PanelContext, theme, widgets};
use crate::util::text::capitalised;

const HELP: &str = "Click a press to see what came of it, to pin it or to measure its leniency. Drag it to move it, \
                    and double-click its lane to add another. The wheel zooms.";

#[derive(Default)]
pub struct Card {
    /// The run and the ghost that were last compared, and what the run missed.
    compared: Option<([RunInputs; 2], Option<Miss>)>,
    /// The ghost for which the offer to pin was turned down.
    declined_for: Option<RunInputs>,
}

impl Card {
    pub fn show(&mut self, ui: &mut Ui, context: &mut PanelContext, editor: &mut TakeEditor, inputs: &mut InputCache) {
        ScrollArea::vertical()
            .id_salt("card")
            .auto_shrink(false)
            .show(ui, |ui| {
                let has_picked = match editor.picked.clone() {
                    Some(Picked::Hold(picked)) => hold::show(ui, context, editor, inputs, &picked),
                    Some(Picked::Pin(index)) => pin::show(ui, context, editor, index),
                    Some(Picked::Bookmark(index)) => show_bookmark(ui, context, editor, index),
                    None => None,
                };
                if has_picked.is_none() {
                    show_status(ui, context);
                }
                if let Some(notice) = &editor.notice {
                    paragraph(ui, notice, theme::colors().problem);
                }
                self.offer_pins(ui, context, editor);
                if has_picked.is_none() && context.simulation.take().is_some() {
                    paragraph(ui, HELP, theme::colors().faint);
                }
            });
    }

    /// If the run misses something that its ghost made, offers to pin the input to where the ghost gave it.
    fn offer_pins(&mut self, ui: &mut Ui, context: &mut PanelContext, editor: &mut TakeEditor) {
        let Some((run, ghost)) = context.analyses.latest().zip(context.analyses.ghost()) else {
            return;
        };
        let is_preview = context.simulation.ghost().is_none_or(|ghost| ghost.is_preview);
        if is_preview || editing::why_locked(context).is_some() || self.declined_for.as_ref() == Some(&ghost.inputs) {
            return;
        }
        let pair = [run.inputs.clone(), ghost.inputs.clone()];
        if self.compared.as_ref().is_none_or(|(compared, _)| *compared != pair) {
            self.compared = Some((pair, first_miss(run, ghost)));
        }
        let Some((_, Some(miss))) = &self.compared else { return };

        paragraph(ui, &miss.description, theme::colors().problem);
        ui.horizontal(|ui| {
            if miss.can_be_pinned {
                let pin = widgets::button(ui, icons::MAP_PIN, "Pin the input to its places");
                let help =
                    "Each press and turn that was made on the run waits for the place at which the ghost makes it.";
                if pin.on_hover_text(help).clicked() && editor.draft(context).is_some() {
                    let request = PinFitting::as_in_ghost(ghost, &miss.character, context.simulation.settings());
                    editor.fit(context, "Pin the input to its places", request);
                }
            }
            if ui.button("Show").clicked() {
                context.request(Action::Seek(miss.tick.into()));
            }
            if ui.button("Dismiss").clicked() {
                self.declined_for = Some(ghost.inputs.clone());
            }
        });
    }
}

/// Shows a bookmark, if the take has it.
fn show_bookmark(ui: &mut Ui, context: &mut PanelContext, editor: &mut TakeEditor, index: usize) -> Option<()> {
    let bookmark = context.simulation.played_take().bookmarks.get(index)?;
    heading(
        ui,
        context,
        editor,
        &format!("Bookmark at tick {}", bookmark.tick),
        "Delete the bookmark",
    );

    let typed = Row::new("Name", "").show(ui, |ui| widgets::text_field(ui, "Name of the bookmark", &bookmark.name));
    if let Some(name) = typed {
        editor.edit(context, "Rename a bookmark", |take| {
            if let Some(bookmark) = take.bookmarks.get_mut(index) {
                bookmark.name = name;
            }
        });
    }
    Some(())
}

/// The title of what is picked, with buttons to delete it and to let go of it.
fn heading(ui: &mut Ui, context: &mut PanelContext, editor: &mut TakeEditor, title: &str, delete_label: &str) {
    let (_, rect) = ui.allocate_space(vec2(ui.available_width(), theme::CONTROL));
    widgets::from_right(&mut widgets::strip(ui, rect), |ui| {
        if widgets::icon_button(ui, icons::X, "Close the card").clicked() {
            editor.picked = None;
        }
        if widgets::icon_button(ui, icons::TRASH, delete_label).clicked() {
            editor.delete_picked(context);
        }
        widgets::strip(ui, ui.available_rect_before_wrap()).add(Label::new(theme::strong(title)).truncate());
    });
}

fn paragraph(ui: &mut Ui, text: &str, color: Color32) {
    ui.add(Label::new(RichText::new(text).color(color).small()).wrap());
    ui.add_space(theme::GAP);
}

/// A row with a drop-down list of labelled options. Returns the one that was picked.
fn choose<T>(ui: &mut Ui, row: Row, label: &str, current: &str, options: Vec<(String, T)>) -> Option<T> {
    let labels = options.iter().map(|(label, _)| label.as_str());
    let picked = row
        .show(ui, |ui| widgets::choice(ui, label, current, labels))?
        .to_owned();
    let (_, option) = options.into_iter().find(|(label, _)| *label == picked)?;
    Some(option)
}

/// Says what there is to know of the run as a whole.
fn show_status(ui: &mut Ui, context: &PanelContext) {
    if let Some(game) = context.simulation.shown_game() {
        return game::show_status(ui, context, game);
    }
    if let Some(report) = context.simulation.take_report() {
        paragraph(ui, report, theme::colors().text);
    }
    paragraph(ui, &status_text(context), theme::colors().text);
}

/// Says whether the take plays as it was recorded and why it may not, or else what to do next.
fn status_text(context: &PanelContext) -> String {
    let Some(take) = context.simulation.take() else {
        let megabytes = context.simulation.shown().keyframe_bytes as f32 / 1e6;
        return format!(
            "All that you do is recorded. Shift+drag on the timeline to loop a stretch. Keyframes take {megabytes:.1} MB."
        );
    };
    let Some(analysis) = context.analyses.latest() else {
        return "Measuring…".to_owned();
    };

    let caveats = if analysis.caveats.is_empty() {
        String::new()
    } else {
        format!("This take {}. ", analysis.caveats.join(", and "))
    };

    if let Some(tick) = analysis.inputs.missed_pins().first() {
        if let Some(fault) = unknown_names(analysis.inputs.settings.scene(), analysis.inputs.take()).first() {
            return format!("{caveats}{}.", capitalised(fault));
        }
        return format!("{caveats}What the pin at tick {tick} waits for never comes, so it keeps its time.");
    }

    // Without recorded hashes to compare with, the analysis cannot tell whether the take has diverged.
    if analysis.inputs.take().hashes.is_empty() {
        return if take.hashes.is_empty() {
            "Change any value, and this stretch plays again beside its ghost.".to_owned()
        } else {
            caveats
        };
    }

    match analysis.first_divergence() {
        Some(tick) => format!("{caveats}It has left its recording by tick {tick}."),
        None => format!("{caveats}It plays exactly as it was recorded."),
    }
}
