//! The command palette: finding any command, or any item of the scene, by typing.

use eframe::egui::{self, Align, Align2, Button, Frame, Key, Layout, Modal, Modifiers, TextEdit, Ui, vec2};
use feelwright_params::{ParamPath, Value};

use super::menu;
use crate::document::{ItemKind, Project};
use crate::ui::{Menu, PanelContext, UiCommand, theme, widgets};

const MAX_ROWS: usize = 12;

/// Only so many matches are ranked, which keeps typing quick in a scene of thousands of items.
const MAX_CANDIDATES: usize = 200;

#[derive(Default)]
pub struct CommandPalette {
    search: String,
    /// The row that Enter takes.
    highlighted: usize,
}

/// A row of the palette.
struct Entry {
    label: String,
    choice: Choice,
}

enum Choice {
    Run(UiCommand),
    Select(ParamPath),
}

impl CommandPalette {
    /// Draws the palette. Returns whether it stays open.
    pub fn show(&mut self, ctx: &egui::Context, context: &mut PanelContext) -> bool {
        let id = egui::Id::new("palette");
        let area = Modal::default_area(id).anchor(Align2::CENTER_TOP, vec2(0.0, 90.0));
        let frame = Frame::popup(&ctx.global_style()).inner_margin(8);
        let modal = Modal::new(id)
            .area(area)
            .frame(frame)
            .show(ctx, |ui| self.contents(ui, context));

        let is_dismissed = modal.should_close();
        match modal.inner {
            Some(Choice::Run(command)) => context.command(command),
            Some(Choice::Select(item)) => context.select(item),
            None => return !is_dismissed,
        }
        false
    }

    fn contents(&mut self, ui: &mut Ui, context: &PanelContext) -> Option<Choice> {
        ui.set_width(480.0);

        // Take the keys that work the list before the search field sees them.
        let consume = |key| ui.input_mut(|input| input.consume_key(Modifiers::NONE, key));
        let up_pressed = consume(Key::ArrowUp);
        let down_pressed = consume(Key::ArrowDown);
        let enter_pressed = consume(Key::Enter);

        let field = TextEdit::singleline(&mut self.search)
            .hint_text("A command, or the name of something")
            .margin(6)
            .desired_width(f32::INFINITY);
        let field = widgets::named(ui.add(field), "Find a command");
        field.request_focus();

        // The arrows move the highlight, and typing puts it back on the best match.
        let entries = self.matching_entries(context);
        let moved = (self.highlighted + usize::from(down_pressed)).saturating_sub(up_pressed.into());
        self.highlighted = if field.changed() {
            0
        } else {
            moved.min(entries.len().saturating_sub(1))
        };

        if entries.is_empty() {
            ui.label(theme::faint("Nothing matches"));
        }
        let layout = Layout::top_down_justified(Align::Min);
        ui.with_layout(layout, |ui| self.show_rows(ui, context, entries, enter_pressed))
            .inner
    }

    fn show_rows(
        &self,
        ui: &mut Ui,
        context: &PanelContext,
        entries: Vec<Entry>,
        enter_pressed: bool,
    ) -> Option<Choice> {
        let mut chosen = None;
        for (index, Entry { label, choice }) in entries.into_iter().enumerate() {
            let is_highlighted = index == self.highlighted;
            let row = match &choice {
                Choice::Run(command) => menu::item(ui, context, command, &label, is_highlighted),
                Choice::Select(_) => {
                    // An empty shortcut lays the label out as a command's is.
                    let button = Button::new(label).shortcut_text("");
                    ui.add(button.selected(is_highlighted).frame_when_inactive(is_highlighted))
                }
            };

            if row.clicked() || (enter_pressed && is_highlighted) {
                chosen = Some(choice);
            }
        }
        chosen
    }

    /// The rows for what has been typed. The shortest label is taken for the best match.
    fn matching_entries(&self, context: &PanelContext) -> Vec<Entry> {
        let commands = Menu::all_commands(&context.preferences.recent)
            .filter(|command| *command != UiCommand::Palette && menu::is_enabled(context, command))
            .map(Entry::run);
        let items = top_level_items(context.project).map(Entry::select);

        let matching = commands
            .chain(items)
            .filter(|entry| widgets::matches(&entry.label, &self.search));
        let mut entries: Vec<_> = matching.take(MAX_CANDIDATES).collect();
        if !self.search.is_empty() {
            entries.sort_by_key(|entry| entry.label.len());
        }
        entries.truncate(MAX_ROWS);
        entries
    }
}

impl Entry {
    fn run(command: UiCommand) -> Self {
        // In the menus, the title of a submenu says what these two do.
        let verb = if matches!(command, UiCommand::OpenSample(_)) {
            "Open the sample: "
        } else if matches!(command, UiCommand::OpenRecent(_)) {
            "Open "
        } else {
            ""
        };
        Self {
            label: format!("{verb}{}", command.label()),
            choice: Choice::Run(command),
        }
    }

    fn select(item: ParamPath) -> Self {
        Self {
            label: format!("Select the {} {}", ItemKind::at(&item).noun(), item.name()),
            choice: Choice::Select(item),
        }
    }
}

/// The entries of the scene's own lists. A preset that is opened alone has none to offer.
fn top_level_items(project: &Project) -> impl Iterator<Item = ParamPath> {
    let lists = match project.value(&[]) {
        Some(scene) if project.root().is_empty() => scene.names(),
        Some(_) | None => Vec::new(),
    };
    let children = lists.into_iter().flat_map(|list| {
        let names = project.value(&[list.to_owned()]).map(Value::names).unwrap_or_default();
        names.into_iter().map(move |name| ParamPath::new([list, name]))
    });
    children.filter(|path| ItemKind::at(path).is_named())
}
