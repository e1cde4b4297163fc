//! The bar that finds states by name, in every layer and at every depth of a graph.

use eframe::egui::{Key, Ui, vec2};
use egui_phosphor::regular as icons;
use feelwright_params::ParamPath;
use feelwright_runtime::animation::Scope;

use super::{Subject, owner_of};
use crate::document::ItemKind;
use crate::ui::{theme, widgets};
use crate::util::text::counted;

const FIELD_WIDTH: f32 = 180.0;

/// A search that is open.
#[derive(Default)]
pub struct StateSearch {
    text: String,
    /// The match that was last stepped to.
    current: Option<ParamPath>,
    has_been_shown: bool,
}

/// What the designer did in the search bar.
pub enum SearchEvent {
    /// The text has changed, and these are its matches in one state machine. There is at least one.
    Found(Vec<ParamPath>),
    SteppedTo(ParamPath),
    Closed,
}

impl StateSearch {
    /// The path of each state whose name matches, with a machine's own states before those nested in them.
    pub fn matches(&self, subject: &Subject) -> Vec<ParamPath> {
        let mut found = Vec::new();
        if self.text.trim().is_empty() {
            return found;
        }

        self.collect_matches(subject.graph.scope(), &subject.path, &mut found);
        for (name, layer) in subject.graph.layers.iter() {
            let path = ItemKind::GraphLayer.path_in(&subject.path, name);
            self.collect_matches(layer.scope(), &path, &mut found);
        }
        found
    }

    fn collect_matches(&self, scope: Scope, machine: &ParamPath, found: &mut Vec<ParamPath>) {
        let names = scope.states.names().filter(|name| widgets::matches(name, &self.text));
        found.extend(names.map(|name| ItemKind::State.path_in(machine, name)));

        for (name, state) in scope.states.iter().filter(|(_, state)| !state.states.is_empty()) {
            self.collect_matches(state.scope(), &ItemKind::State.path_in(machine, name), found);
        }
    }

    /// Adds the bar's controls to a row. `open` is what is on the canvas.
    pub fn show(&mut self, ui: &mut Ui, subject: &Subject, open: &ParamPath) -> Option<SearchEvent> {
        let width = FIELD_WIDTH.min(ui.available_width() / 2.0);
        let (_, rect) = ui.allocate_space(vec2(width, ui.available_height()));
        let field = widgets::search(&mut widgets::strip(ui, rect), "State to find", &mut self.text);
        if field.lost_focus() && ui.input(|input| input.key_pressed(Key::Escape)) {
            return Some(SearchEvent::Closed);
        }

        // Enter steps on, and Shift+Enter back. The field keeps the keyboard, so that either can be repeated.
        let is_entered = field.lost_focus() && ui.input(|input| input.key_pressed(Key::Enter));
        if is_entered || !self.has_been_shown {
            field.request_focus();
        }
        self.has_been_shown = true;
        let is_shifted = ui.input(|input| input.modifiers.shift);
        let goes_back =
            widgets::icon_button(ui, icons::CARET_UP, "Previous match").clicked() || (is_entered && is_shifted);
        let goes_on =
            widgets::icon_button(ui, icons::CARET_DOWN, "Next match").clicked() || (is_entered && !is_shifted);

        if field.changed() {
            self.current = None;
        }
        let mut matches = self.matches(subject);
        let count = matches.len();
        let index = matches.iter().position(|path| Some(path) == self.current.as_ref());
        if !self.text.trim().is_empty() {
            ui.label(theme::faint(match index {
                Some(index) => format!("{} of {count}", index + 1),
                None => format!("{} found", counted(count, "state")),
            }));
        }
        if matches.is_empty() {
            return None;
        }

        // The canvas stays on the open machine if that has a match.
        let first_here = matches.iter().position(|path| owner_of(path) == *open).unwrap_or(0);
        if field.changed() {
            let machine = owner_of(&matches[first_here]);
            matches.retain(|path| owner_of(path) == machine);
            return Some(SearchEvent::Found(matches));
        }

        let next = match index {
            _ if !goes_on && !goes_back => return None,
            Some(index) if goes_back => (index + count - 1) % count,
            Some(index) => (index + 1) % count,
            None => first_here,
        };
        self.current = Some(matches[next].clone());
        Some(SearchEvent::SteppedTo(matches.swap_remove(next)))
    }
}
