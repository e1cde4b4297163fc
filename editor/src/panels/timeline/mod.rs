//! The bar across the bottom of the window: the transport buttons, the time, and a ruler to scrub along.

mod pace_menu;
mod ruler;

use eframe::egui::{RichText, Ui, vec2};
use egui_phosphor::regular as icons;
use feelwright_runtime::RuleAction;
use ruler::Ruler;

use crate::ui::{PanelContext, UiCommand, theme, widgets};

#[derive(Default)]
pub struct Timeline {
    ruler: Ruler,
}

impl Timeline {
    pub fn show(&mut self, ui: &mut Ui, context: &mut PanelContext) {
        let ui = &mut widgets::strip(ui, ui.max_rect());
        transport_buttons(ui, context);
        mode_toggles(ui, context);
        mute_toggle(ui, context);
        pace_menu::show(ui, context);
        time_readouts(ui, context);
        self.ruler.show(ui, context);
    }
}

fn transport_buttons(ui: &mut Ui, context: &mut PanelContext) {
    let play_or_pause = if context.simulation.is_playing() {
        (UiCommand::PlayOrPause, icons::PAUSE, "Pause")
    } else {
        (UiCommand::PlayOrPause, icons::PLAY, "Play")
    };
    let buttons = [
        (UiCommand::Restart, icons::ARROW_COUNTER_CLOCKWISE, "Restart"),
        (UiCommand::StepBack, icons::SKIP_BACK, "Step back"),
        play_or_pause,
        (UiCommand::Step, icons::SKIP_FORWARD, "Step forward"),
    ];

    for (command, icon, label) in buttons {
        if widgets::icon_button(ui, icon, label).clicked() {
            context.command(command);
        }
    }
}

/// The toggles for looping the take and for playing a character.
fn mode_toggles(ui: &mut Ui, context: &mut PanelContext) {
    let is_playing_character = context.played_character.is_some();
    let toggles = [
        (UiCommand::Loop, icons::REPEAT, context.simulation.is_looping()),
        (UiCommand::PlayCharacter, icons::GAME_CONTROLLER, is_playing_character),
    ];

    for (command, icon, is_on) in toggles {
        if widgets::icon_toggle(ui, icon, &command.label(), is_on).clicked() {
            context.command(command);
        }
    }
}

/// The switch for sound and rumble, in a scene that has either.
fn mute_toggle(ui: &mut Ui, context: &mut PanelContext) {
    let scene = context.project.scene();
    let mut actions = scene.rules.values().flat_map(|rule| &rule.then);
    if scene.sounds.is_empty() && !actions.any(|action| matches!(action, RuleAction::Rumble(_))) {
        return;
    }

    let is_muted = context.preferences.is_muted;
    let icon = if is_muted {
        icons::SPEAKER_SLASH
    } else {
        icons::SPEAKER_HIGH
    };
    if widgets::icon_toggle(ui, icon, &UiCommand::Mute.label(), is_muted).clicked() {
        context.command(UiCommand::Mute);
    }
}

/// The cursor, in seconds and in ticks.
fn time_readouts(ui: &mut Ui, context: &PanelContext) {
    let tick = context.simulation.cursor();
    let seconds = tick as f64 / f64::from(context.simulation.settings().scene().tick_rate);

    let colors = theme::colors();
    readout(ui, RichText::new(format!("{seconds:.2} s")).color(colors.bright), 62.0);
    readout(ui, RichText::new(format!("Tick {tick}")).color(colors.faint), 76.0);
}

/// A text of a fixed width, so that the ruler does not move as the digits change.
fn readout(ui: &mut Ui, text: RichText, width: f32) {
    let (_, rect) = ui.allocate_space(vec2(width, theme::ROW));
    widgets::strip(ui, rect.with_min_x(rect.left() + theme::GAP)).label(text);
}
