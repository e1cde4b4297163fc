//! A window in which the designer gives the running world any command that a game could.

use eframe::egui::{Id, Label, RichText, Ui, Window, vec2};
use egui_phosphor::regular as icons;
use feelwright_params::{Declared, Param, Value};
use feelwright_runtime::commands::Launch;
use feelwright_runtime::{Command, TimedCommand};

use crate::document::key;
use crate::panels::inspector;
use crate::ui::{Action, PanelContext, theme, widgets};

const WINDOW_WIDTH: f32 = 380.0;

/// What egui remembers between frames.
#[derive(Clone)]
struct Draft {
    is_open: bool,
    command: Value,
}

/// The button that opens the window, and the window while it is open.
pub fn show(ui: &mut Ui, context: &mut PanelContext) {
    let id = Id::new("command window");
    let mut draft = ui
        .data(|data| data.get_temp(id))
        .unwrap_or_else(|| first_draft(context));

    let toggle = widgets::toggle(ui, icons::TERMINAL, "Command…", draft.is_open);
    if toggle
        .on_hover_text("Give the run a command, as a game would")
        .clicked()
    {
        draft.is_open = !draft.is_open;
    }

    let window = Window::new("Give a command")
        .id(id)
        .open(&mut draft.is_open)
        .collapsible(false)
        .resizable(false)
        .default_width(WINDOW_WIDTH)
        .default_pos(ui.ctx().content_rect().left_top() + vec2(9.0, 4.0) * theme::ROW);
    window.show(ui.ctx(), |ui| show_form(ui, context, &mut draft.command));

    ui.data_mut(|data| data.insert_temp(id, draft));
}

/// A throw of the first character, which shows at once what the window is for.
fn first_draft(context: &PanelContext) -> Draft {
    let character = context.frame().characters().next().map_or("", |first| first.name);
    Draft {
        is_open: false,
        command: Command::from(Launch::new(character, [0.0, 8.0, 0.0])).to_value(),
    }
}

fn show_form(ui: &mut Ui, context: &mut PanelContext, command: &mut Value) {
    let Some(declaration) = TimedCommand::record().field(key!(TimedCommand.command)) else {
        return;
    };
    ui.set_width(WINDOW_WIDTH);
    ui.spacing_mut().item_spacing.y = 0.0;
    inspector::show_command_form(ui, context, declaration, command);

    ui.add_space(theme::GAP);
    let about = declaration.kind.record_of(command).map_or("", |record| record.doc);
    ui.add(Label::new(theme::faint(about).small()).wrap());
    ui.add_space(theme::GAP);

    if widgets::button(ui, icons::PAPER_PLANE_RIGHT, "Give it at the cursor").clicked()
        && let Some(command) = Command::from_value(command)
    {
        context.request(Action::WorldCommand(command));
    }
    if let Some(refusal) = &context.simulation.shown().refusal {
        let text = RichText::new(format!("Nothing was done: {refusal}")).color(theme::colors().problem);
        ui.add(Label::new(text).wrap());
    }
}
