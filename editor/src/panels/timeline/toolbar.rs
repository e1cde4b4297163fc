//! The top row of the timeline: the transport buttons, the time, and choosing and keeping the take.

use eframe::egui::{Key, RichText, Ui, vec2};
use egui_phosphor::regular as icons;
use feelwright_runtime::RuleAction;

use super::{command_window, pace_menu};
use crate::document::ItemKind;
use crate::panels::game;
use crate::ui::{Action, PanelContext, TimelineCommand, UiCommand, play_help, theme, widgets};

/// The entry in the list of takes that stands for playing none.
const LIVE_RUN: &str = "Live run";

/// The entry that stands for the linked game.
const GAME: &str = "Linked game";

pub fn show(ui: &mut Ui, context: &mut PanelContext, is_zoomed: bool) {
    transport_buttons(ui, context);
    let is_looping = context.simulation.is_looping();
    command_toggle(ui, context, UiCommand::Loop, icons::REPEAT, is_looping);
    mute_toggle(ui, context);
    pace_menu::show(ui, context);
    time_readouts(ui, context);

    take_picker(ui, context);
    if context.simulation.shown_game().is_some() {
        game::tune_button(ui, context);
    } else {
        take_buttons(ui, context);
    }
    command_window::show(ui, context);

    widgets::from_right(ui, |ui| view_buttons(ui, context, is_zoomed));
}

/// The buttons that record, mark and keep a take.
fn take_buttons(ui: &mut Ui, context: &mut PanelContext) {
    play_buttons(ui, context);
    command_toggle(ui, context, UiCommand::MarkIn, icons::ARROW_LINE_LEFT, false);
    command_toggle(ui, context, UiCommand::MarkOut, icons::ARROW_LINE_RIGHT, false);
    let add_bookmark = UiCommand::Timeline(TimelineCommand::AddBookmark);
    command_toggle(ui, context, add_bookmark, icons::BOOKMARK_SIMPLE, false);

    // Keeping needs the hashes of the whole run, so a live run is analysed once the pointer is near the button.
    let keep_button = ui.add_enabled_ui(context.can_keep_take(), |ui| {
        widgets::button(ui, icons::FLOPPY_DISK, "Keep…")
    });
    context.requests.needs_analysis |= ui.rect_contains_pointer(ui.max_rect());
    widgets::menu(&keep_button.inner, |ui| {
        context.requests.needs_analysis = true;
        keep_menu(ui, context);
    });
}

fn command_toggle(ui: &mut Ui, context: &mut PanelContext, command: UiCommand, icon: &str, is_on: bool) {
    if widgets::icon_toggle(ui, icon, &command.label(), is_on).clicked() {
        context.command(command);
    }
}

fn view_buttons(ui: &mut Ui, context: &mut PanelContext, is_zoomed: bool) {
    let shows_lanes = context.shows_lanes();
    command_toggle(ui, context, UiCommand::ShowLanes, icons::ROWS, shows_lanes);

    let unit = if context.preferences.counts_ticks {
        "Ticks"
    } else {
        "Seconds"
    };
    let unit_button = ui.button(unit).on_hover_text("Count the ruler in seconds or in ticks");
    if unit_button.clicked() {
        context.command(UiCommand::CountTicks);
    }
    ui.add_enabled_ui(is_zoomed, |ui| {
        let show_all = UiCommand::Timeline(TimelineCommand::ShowAll);
        command_toggle(ui, context, show_all, icons::ARROWS_OUT_LINE_HORIZONTAL, false);
    });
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

/// The buttons for playing a character: from the start, or over the run from the cursor.
fn play_buttons(ui: &mut Ui, context: &mut PanelContext) {
    let is_playing = context.played_character.is_some();
    let play = widgets::toggle(ui, icons::GAME_CONTROLLER, "Play it yourself", is_playing);
    if play.on_hover_text(play_help(context.project.scene())).clicked() {
        context.command(UiCommand::PlayCharacter);
    }
    command_toggle(ui, context, UiCommand::TakeOver, icons::RECORD, false);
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

/// A text of a fixed width, so that nothing moves as the digits change.
fn readout(ui: &mut Ui, text: RichText, width: f32) {
    let (_, rect) = ui.allocate_space(vec2(width, theme::ROW));
    widgets::strip(ui, rect.with_min_x(rect.left() + theme::GAP)).label(text);
}

/// A drop-down list of the scene's takes, the live run, and any game that runs the scene.
fn take_picker(ui: &mut Ui, context: &mut PanelContext) {
    let takes = &context.project.settings().scene().takes;
    let current = match context.simulation.take_name() {
        Some((name, _)) => name,
        None if context.simulation.take().is_some() => "Not kept yet",
        None if context.simulation.shown_game().is_some() => GAME,
        None => LIVE_RUN,
    };

    let (_, rect) = ui.allocate_space(vec2(120.0, theme::CONTROL));
    let game = context.simulation.link().game().filter(|game| game.runs_open_scene());
    let options = takes.names().chain([LIVE_RUN]).chain(game.map(|_| GAME));
    if let Some(picked) = widgets::choice(&mut widgets::strip(ui, rect), "Take to play", current, options) {
        let is_take = takes.get(picked).is_some();
        if picked == GAME && !is_take {
            context.command(UiCommand::ShowGame);
        } else {
            context.request(Action::PlayTake(is_take.then(|| picked.to_owned())));
        }
    }
}

/// The menu that keeps the run under a new name, or in place of the take that it came from.
fn keep_menu(ui: &mut Ui, context: &mut PanelContext) {
    ui.set_max_width(220.0);
    let typed = widgets::menu_field(ui, "Name of the take");
    let wanted_name = match typed.trim() {
        "" => "take",
        name => name,
    };
    let new_name = context.project.free_name(&ItemKind::Take.slot(), wanted_name);

    let mut chosen_name = None;
    if ui.button(format!("Keep as {new_name}")).clicked() || ui.input(|input| input.key_pressed(Key::Enter)) {
        chosen_name = Some(new_name);
    }
    if let Some((kept_name, _)) = context.simulation.take_name()
        && ui.button(format!("Replace {kept_name}")).clicked()
    {
        chosen_name = Some(kept_name.to_owned());
    }

    if let Some(name) = chosen_name {
        ui.close();
        context.request(Action::KeepTake(name));
    }
}
