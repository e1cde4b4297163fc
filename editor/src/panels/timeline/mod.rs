//! The timeline across the bottom of the window: a toolbar, one ruler, the lanes under it, and a card for what is picked.

mod card;
mod command_window;
mod editing;
mod input_lane;
mod inputs;
mod landmarks;
mod lanes;
mod pace_menu;
mod rows;
mod ruler;
mod segments;
mod time_scale;
mod toolbar;

use std::collections::BTreeMap;

use editing::TakeEditor;
use eframe::egui::Ui;
use inputs::InputCache;
use time_scale::Zoom;

use crate::panels::graph::Subject;
use crate::ui::{Action, PanelContext, TimelineCommand, UiCommand, theme, widgets};

const TOOLBAR_HEIGHT: f32 = theme::ROW + theme::GAP;
const RULER_HEIGHT: f32 = 22.0;

/// The width of the column of the lanes' names.
const NAME_WIDTH: f32 = 112.0;

#[derive(Default)]
pub struct Timeline {
    zoom: Zoom,
    editor: TakeEditor,
    inputs: InputCache,
    card: card::Card,
    /// The groups of lanes that the designer has opened or folded, by character. The scene's is under `None`.
    opened: BTreeMap<Option<String>, bool>,
    /// Whether the last click was in the timeline, so that Delete is for what is picked there.
    has_keys: bool,
    /// What menus and keys have asked for since the last frame.
    queued: Vec<TimelineCommand>,
    is_delete_queued: bool,
}

impl Timeline {
    /// The height of the timeline without its lanes.
    pub const FOLDED_HEIGHT: f32 = TOOLBAR_HEIGHT + RULER_HEIGHT + 2.0 * theme::GAP;

    pub fn show(&mut self, ui: &mut Ui, context: &mut PanelContext) {
        let (_, whole) = ui.allocate_space(ui.available_size());
        if ui.input(|input| input.pointer.any_pressed()) && !ui.ctx().any_popup_open() {
            self.has_keys = ui.rect_contains_pointer(whole);
        }
        self.editor.update(context);
        self.run_queued(context);

        // Divide the room.
        let shows_lanes = context.shows_lanes();
        let (toolbar_rect, body) = whole.split_top_bottom_at_y(whole.top() + TOOLBAR_HEIGHT);
        let card_width = if shows_lanes {
            context.preferences.widths[1]
        } else {
            0.0
        };
        let (timed, card_rect) = body.split_left_right_at_x(body.right() - card_width.min(body.width() / 2.0));
        let (ruler_row, lanes_rect) = timed.split_top_bottom_at_y(timed.top() + RULER_HEIGHT);
        let tracks = timed.with_min_x(timed.left() + NAME_WIDTH);

        toolbar::show(&mut widgets::strip(ui, toolbar_rect), context, self.zoom.is_zoomed());
        let scale = self.zoom.update(ui, context, tracks);
        self.editor.follow_drag(ui, context, scale);
        ruler::show(ui, context, ruler_row.intersect(tracks), scale, &mut self.editor);
        if shows_lanes {
            let characters = self.characters(context);
            self.show_lanes(&mut widgets::column(ui, lanes_rect), context, scale, &characters);
            let card_rect = card_rect.with_min_x(card_rect.left() + 3.0 * theme::GAP);
            self.card.show(
                &mut widgets::column(ui, card_rect),
                context,
                &mut self.editor,
                &mut self.inputs,
            );
        }
    }

    /// Has a command carried out in the next frame, when the run and the project can be read.
    pub fn queue(&mut self, command: TimelineCommand) {
        self.queued.push(command);
    }

    /// Takes a key's command for itself, if it is about what is picked here.
    pub fn take_command(&mut self, command: &UiCommand) -> bool {
        let is_taken = *command == UiCommand::Delete && self.has_keys && self.editor.picked.is_some();
        self.is_delete_queued |= is_taken;
        is_taken
    }

    /// Waits for the pins that are being fitted.
    #[cfg(test)]
    pub fn settle(&mut self) {
        self.editor.settle();
    }

    fn run_queued(&mut self, context: &mut PanelContext) {
        if std::mem::take(&mut self.is_delete_queued) {
            self.editor.delete_picked(context);
        }

        let mut cursor = context.simulation.cursor();
        for command in std::mem::take(&mut self.queued) {
            match command {
                TimelineCommand::ShowAll => self.zoom.show_all(),
                TimelineCommand::AddBookmark => self.editor.add_bookmark(context),
                TimelineCommand::GoTo(landmark, way) => {
                    let mut characters = self.characters(context);
                    characters.retain(|name| self.is_open(context, Some(name)));
                    if let Some((tick, picked)) = landmarks::find(context, &characters, landmark, way, cursor) {
                        context.request(Action::Seek(tick));
                        self.editor.picked = picked.or(self.editor.picked.take());
                        cursor = tick;
                    }
                }
            }
        }
    }

    /// The characters that have lanes, with the one that is being worked on first.
    fn characters(&self, context: &PanelContext) -> Vec<String> {
        let names = context.event_log().spans.characters.keys();
        let mut characters: Vec<_> = names.map(|name| name.to_string()).collect();
        let subject = subject(context);
        characters.sort_by_key(|name| Some(name) != subject.as_ref());
        characters
    }

    /// Whether a character's lanes are shown, or with `None` the scene's.
    fn is_open(&self, context: &PanelContext, character: Option<&str>) -> bool {
        let chosen = self.opened.get(&character.map(str::to_owned)).copied();
        chosen.unwrap_or_else(|| character.is_none() || character == subject(context).as_deref())
    }
}

/// The character that is being worked on.
fn subject(context: &PanelContext) -> Option<String> {
    let selected = || Subject::of(context).map(|subject| subject.character);
    context.played_character.or_else(selected).map(str::to_owned)
}
