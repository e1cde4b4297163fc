//! What the window says of a linked game: its button in the menu bar, and the ways to a take of it.

use eframe::egui::{Button, Label, RichText, Ui};
use egui_phosphor::regular as icons;

use crate::playback::game::LinkedGame;
use crate::ui::{PanelContext, UiCommand, theme, widgets};

const MENU_WIDTH: f32 = 320.0;

/// Shows nothing until a game has connected.
pub fn show_button(ui: &mut Ui, context: &mut PanelContext) {
    let Some(game) = context.simulation.link().game() else {
        return;
    };

    let colors = theme::colors();
    let (icon, color) = if !game.problems().is_empty() {
        (icons::WARNING, colors.problem)
    } else if game.is_connected() {
        (icons::BROADCAST, colors.live)
    } else {
        (icons::PLUGS, colors.faint)
    };
    let face = (
        theme::icon(icon).color(color),
        &game.name,
        theme::icon(icons::CARET_DOWN),
    );
    let is_shown = context.simulation.shown_game().is_some();
    let button = ui.add(Button::new(face).selected(is_shown).frame_when_inactive(true));

    widgets::menu(&widgets::named(button, "Game link"), |ui| {
        ui.set_width(MENU_WIDTH);
        show_status(ui, context, game);
        if game.runs_open_scene() {
            ui.separator();
            if !is_shown && widgets::button(ui, icons::BROADCAST, &UiCommand::ShowGame.label()).clicked() {
                context.command(UiCommand::ShowGame);
                ui.close();
            }
            if tune_button(ui, context) {
                ui.close();
            }
        }
    });
}

/// Says how the link stands, and what is wrong.
pub fn show_status(ui: &mut Ui, context: &PanelContext, game: &LinkedGame) {
    let problems = game.problems();
    for problem in &problems {
        ui.add(Label::new(RichText::new(problem).color(theme::colors().problem)).wrap());
    }
    ui.add(Label::new(game.summary()).wrap());
    if context.simulation.is_behind_game() {
        let lag = "This is an earlier tick. The game stays at its latest, and edits show from there on.";
        ui.add(Label::new(lag).wrap());
    }
    if problems.is_empty() && context.simulation.shown_game().is_some() {
        let agreement = "The editor simulates the game's commands, and has the game's hash at every tick.";
        ui.add(Label::new(theme::faint(agreement)).wrap());
    }
}

/// The button that makes a take of the game's last seconds. Returns whether it was clicked.
pub fn tune_button(ui: &mut Ui, context: &mut PanelContext) -> bool {
    if context.simulation.link().is_pulling() {
        ui.spinner();
        return false;
    }

    let button = widgets::button(ui, icons::CLOCK_COUNTER_CLOCKWISE, &UiCommand::TuneLastSeconds.label());
    let help = "Loops what was just played in the game as a take, for the ghost, the metrics and solving.";
    let is_clicked = button.on_hover_text(help).clicked();
    if is_clicked {
        context.command(UiCommand::TuneLastSeconds);
    }
    is_clicked
}
