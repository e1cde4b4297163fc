//! The pane for the take that is being tuned: choosing and keeping it, its lanes, and how it differs from its ghost.

mod command_window;
mod input_lanes;
mod lanes;
pub mod segments;
mod time_scale;

use eframe::egui::{Key, Label, Panel, Ui, vec2};
use egui_phosphor::regular as icons;
use feelwright_runtime::PresetKind;
pub use time_scale::{TimeScale, live_length};

use super::compare::ghost;
use crate::document::ItemKind;
use crate::ui::{Action, PanelContext, UiCommand, play_help, theme, widgets};

/// The entry in the list of takes that stands for playing none.
const LIVE_RUN: &str = "Live run";

pub fn show(ui: &mut Ui, context: &mut PanelContext) {
    context.requests.needs_analysis = true;

    let side = Panel::right("ghost")
        .default_size(290.0)
        .size_range(220.0..=520.0)
        .frame(theme::panel());
    side.show(ui, |ui| ghost::show(ui, context));

    widgets::toolbar(ui, |ui| toolbar(ui, context));
    theme::panel().show(ui, |ui| {
        ui.add(Label::new(theme::faint(status_text(context)).small()).wrap());
        lanes::show(ui, context);
    });
}

/// Whether the run can be kept as a take. Only a scene holds takes, and their hashes need an up-to-date analysis.
pub fn can_keep(context: &PanelContext) -> bool {
    context.project.kind() == PresetKind::Scene && context.analyses.current(context.simulation).is_some()
}

fn toolbar(ui: &mut Ui, context: &mut PanelContext) {
    take_picker(ui, context);

    let is_playing_character = context.played_character.is_some();
    let play_toggle = widgets::toggle(ui, icons::GAME_CONTROLLER, "Play it yourself", is_playing_character);
    if play_toggle.on_hover_text(play_help(context.project.scene())).clicked() {
        context.command(UiCommand::PlayCharacter);
    }

    let mark_buttons = [
        (UiCommand::MarkIn, icons::ARROW_LINE_LEFT),
        (UiCommand::MarkOut, icons::ARROW_LINE_RIGHT),
    ];
    for (command, icon) in mark_buttons {
        if widgets::icon_button(ui, icon, &command.label()).clicked() {
            context.command(command);
        }
    }

    let keep_button = ui.add_enabled_ui(can_keep(context), |ui| widgets::button(ui, icons::FLOPPY_DISK, "Keep…"));
    widgets::menu(&keep_button.inner, |ui| keep_menu(ui, context));

    command_window::show(ui, context);
}

/// A drop-down list of the scene's takes, and the live run.
fn take_picker(ui: &mut Ui, context: &mut PanelContext) {
    let takes = &context.project.settings().scene().takes;
    let current = match context.simulation.take_name() {
        Some((name, _)) => name,
        None if context.simulation.take().is_some() => "Not kept yet",
        None => LIVE_RUN,
    };

    let (_, rect) = ui.allocate_space(vec2(120.0, theme::CONTROL));
    let options = takes.names().chain([LIVE_RUN]);
    if let Some(picked) = widgets::choice(&mut widgets::strip(ui, rect), "Take to play", current, options) {
        let is_take = takes.get(picked).is_some();
        context.request(Action::PlayTake(is_take.then(|| picked.to_owned())));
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
