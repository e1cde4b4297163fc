//! Finding any command, or anything in the scene, by typing.

use eframe::egui::{self, Align, Align2, Button, Frame, Key, Layout, Modal, Modifiers, TextEdit, Ui, vec2};
use feelwright_params::{ParamPath, Value};

use super::menu;
use crate::document::ItemKind;
use crate::ui::UiCommand;
use crate::ui::{PanelContext, theme, widgets};

const MOST_SHOWN: usize = 12;

#[derive(Default)]
pub struct CommandPalette {
    text: String,
    /// The row that Enter takes.
    current: usize,
}

enum Find {
    UiCommand(UiCommand),
    ItemKind(ParamPath),
}

impl CommandPalette {
    /// Returns whether it stays open.
    pub fn show(&mut self, ctx: &egui::Context, context: &mut PanelContext) -> bool {
        let id = egui::Id::new("palette");
        let area = Modal::default_area(id).anchor(Align2::CENTER_TOP, vec2(0.0, 90.0));
        let modal = Modal::new(id)
            .area(area)
            .frame(Frame::popup(&ctx.global_style()).inner_margin(8))
            .show(ctx, |ui| self.contents(ui, context));
        let is_dismissed = modal.should_close();
        match modal.inner {
            Some(Find::UiCommand(order)) => context.command(order),
            Some(Find::ItemKind(path)) => context.select(path),
            None => return !is_dismissed,
        }
        false
    }

    fn contents(&mut self, ui: &mut Ui, context: &PanelContext) -> Option<Find> {
        ui.set_width(480.0);
        let [up, down, enter] = [Key::ArrowUp, Key::ArrowDown, Key::Enter]
            .map(|key| ui.input_mut(|input| input.consume_key(Modifiers::NONE, key)));
        let field = TextEdit::singleline(&mut self.text)
            .hint_text("A command, or the name of something")
            .margin(6)
            .desired_width(f32::INFINITY);
        let field = widgets::named(ui.add(field), "Find a command");
        field.request_focus();
        let finds = self.finds(context);
        self.current = if field.changed() {
            0
        } else {
            (self.current + usize::from(down))
                .saturating_sub(up.into())
                .min(finds.len().saturating_sub(1))
        };
        if finds.is_empty() {
            ui.label(theme::faint("Nothing matches"));
        }
        let rows = |ui: &mut Ui| {
            let is_chosen = |(place, (label, find)): &(usize, (String, Find))| {
                let is_current = *place == self.current;
                let row = match find {
                    Find::UiCommand(order) => menu::item(ui, context, order, label, is_current),
                    Find::ItemKind(_) => ui.add(
                        Button::new(label)
                            .shortcut_text("")
                            .selected(is_current)
                            .frame_when_inactive(is_current),
                    ),
                };
                row.clicked() || enter && is_current
            };
            finds
                .into_iter()
                .enumerate()
                .filter(is_chosen)
                .last()
                .map(|(_, (_, find))| find)
        };
        ui.with_layout(Layout::top_down_justified(Align::Min), rows).inner
    }

    fn finds(&self, context: &PanelContext) -> Vec<(String, Find)> {
        let orders = UiCommand::all(&context.preferences.recent)
            .filter(|it| *it != UiCommand::Palette && menu::is_possible(context, it))
            .map(|order| {
                let verb = match order {
                    UiCommand::OpenSample(_) => "Open the sample: ",
                    UiCommand::OpenRecent(_) => "Open ",
                    _ => "",
                };
                (format!("{verb}{}", order.label()), Find::UiCommand(order))
            });
        let lists = context
            .project
            .value(&[])
            .map(Value::names)
            .unwrap_or_default()
            .into_iter()
            .filter(|_| context.project.root().is_empty());
        let things = lists.flat_map(|list| {
            context
                .project
                .value(&[list.to_owned()])
                .into_iter()
                .flat_map(Value::names)
                .map(move |name| ParamPath::new([list, name]))
        });
        let things = things.filter(|it| ItemKind::at(it).is_named()).map(|it| {
            (
                format!("Select the {} {}", ItemKind::at(&it).noun(), it.name()),
                Find::ItemKind(it),
            )
        });
        let mut finds: Vec<_> = orders
            .chain(things)
            .filter(|(label, _)| widgets::matches(label, &self.text))
            .take(200)
            .collect();
        finds.sort_by_key(|(label, _)| if self.text.is_empty() { 0 } else { label.len() });
        finds.truncate(MOST_SHOWN);
        finds
    }
}
