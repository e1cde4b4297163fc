//! A window in which the designer gives the running world any command that a game could.

use eframe::egui::{Id, Label, RichText, Ui, Window, vec2};
use egui_phosphor::regular as icons;
use feelwright_params::{Declared, Param, Value};
use feelwright_runtime::commands::Launch;
use feelwright_runtime::{Command, RuleTrigger, TimedCommand};

use crate::document::key;
use crate::panels::inspector;
use crate::ui::{Action, PanelContext, theme, widgets};

const WINDOW_WIDTH: f32 = 380.0;

/// What egui remembers between frames.
#[derive(Clone)]
struct Draft {
    is_open: bool,
    command: Value,
    /// The command that was given last. A refusal is only shown beside the command that it is about.
    given: Option<Value>,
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
    window.show(ui.ctx(), |ui| {
        show_form(ui, context, &mut draft.command, &mut draft.given)
    });

    ui.data_mut(|data| data.insert_temp(id, draft));
}

/// A throw of the first character, which shows at once what the window is for.
fn first_draft(context: &PanelContext) -> Draft {
    let character = context.frame().characters().next().map_or("", |first| first.name);
    Draft {
        is_open: false,
        command: Command::from(Launch::new(character, [0.0, 8.0, 0.0])).to_value(),
        given: None,
    }
}

fn show_form(ui: &mut Ui, context: &mut PanelContext, command: &mut Value, given: &mut Option<Value>) {
    let Some(declaration) = TimedCommand::record().field(key!(TimedCommand.command)) else {
        return;
    };
    ui.set_width(WINDOW_WIDTH);
    ui.spacing_mut().item_spacing.y = 0.0;
    inspector::show_command_form(ui, context, declaration, command);
    fill_in_blanks(context, command);

    ui.add_space(theme::GAP);
    let about = declaration.kind.record_of(command).map_or("", |record| record.doc);
    ui.add(Label::new(theme::faint(about).small()).wrap());
    ui.add_space(theme::GAP);

    if widgets::button(ui, icons::PAPER_PLANE_RIGHT, "Give it at the cursor").clicked()
        && let Some(typed) = Command::from_value(command)
    {
        context.request(Action::WorldCommand(typed));
        *given = Some(command.clone());
    }
    if context.simulation.shown_game().is_some() {
        ui.label(theme::faint("The game carries it out at its own latest tick.").small());
    } else if context.simulation.cursor() < context.simulation.end() {
        ui.label(
            theme::faint("The run goes a new way from there. What came after is dropped, unless it is kept.").small(),
        );
    }

    let refusal = context.simulation.shown().refusal.as_ref();
    if let Some(refusal) = refusal.filter(|_| given.as_ref() == Some(command)) {
        let text = RichText::new(format!("Nothing was done: {refusal}")).color(theme::colors().problem);
        ui.add(Label::new(text).wrap());
    }
}

/// Gives a command that has just been chosen the likeliest names, where it cannot do without them.
fn fill_in_blanks(context: &PanelContext, value: &mut Value) {
    let scene = context.project.scene();
    let Some(mut command) = Command::from_value(value) else {
        return;
    };

    if let Command::SpawnCharacter(spawn) = &mut command
        && spawn.like.is_empty()
        && let Some((like, _)) = scene.characters.iter().min_by_key(|(_, character)| !character.waits)
    {
        like.clone_into(&mut spawn.like);
        spawn.name = format!("{like} {}", context.frame().characters().count());
    } else if let Command::Raise(raise) = &mut command
        && raise.event.is_empty()
    {
        let mut awaited = scene.rules.values().filter_map(|rule| match &rule.when {
            RuleTrigger::Raised { event, .. } => Some(event),
            _ => None,
        });
        raise.event = awaited.next().cloned().unwrap_or_default();
    }
    *value = command.to_value();
}
