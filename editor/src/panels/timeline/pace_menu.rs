//! The menu for slow motion, and for imitating the frames of a slower game.

use eframe::egui::Ui;
use egui_phosphor::regular as icons;

use crate::playback::Pace;
use crate::ui::widgets::{Number, Row};
use crate::ui::{Action, PanelContext, UiCommand, widgets};
use crate::util::text::counted;

/// The imitated frame rate starts at this many frames a second when it is switched on.
const DEFAULT_FRAME_RATE: f32 = 20.0;

/// Shows the menu's button, which is highlighted while the pace is not the usual one.
pub fn show(ui: &mut Ui, context: &mut PanelContext) {
    let current = context.simulation.pacer().pace();
    let mut edited = current;

    let button = widgets::icon_toggle(ui, icons::GAUGE, "Speed and frame rate", current != Pace::default());
    widgets::menu(&button, |ui| {
        ui.set_width(330.0);
        ui.spacing_mut().item_spacing.y = 0.0;

        speed_row(ui, &mut edited);
        frame_rate_row(ui, &mut edited);
        interpolation_row(ui, &mut edited);
        hitch_row(ui, context);
        readout_rows(ui, context);
    });

    if edited != current {
        context.request(Action::SetPace(edited));
    }
}

fn speed_row(ui: &mut Ui, pace: &mut Pace) {
    Row::new("Speed", "×").show(ui, |ui| {
        let field = Number {
            label: "Speed of play",
            range: 0.01..=4.0,
            slider: Some(0.0..=2.0),
            width: ui.available_width(),
        };
        field.real(ui, &mut pace.speed);
    });
}

fn frame_rate_row(ui: &mut Ui, pace: &mut Pace) {
    let row = Row {
        tooltip: "Advance the simulation in frames of this rate, to see how it would play in a slower game.",
        ..Row::new("Frame rate", "Hz")
    };
    row.show(ui, |ui| {
        if widgets::check(ui, "Imitate a frame rate", pace.frame_rate.is_some()) {
            pace.frame_rate = match pace.frame_rate {
                Some(_) => None,
                None => Some(DEFAULT_FRAME_RATE),
            };
        }

        if let Some(frame_rate) = &mut pace.frame_rate {
            let field = Number {
                label: "Frame rate",
                range: 1.0..=240.0,
                slider: Some(1.0..=60.0),
                width: ui.available_width(),
            };
            field.real(ui, frame_rate);
        }
    });
}

fn interpolation_row(ui: &mut Ui, pace: &mut Pace) {
    let row = Row {
        tooltip: "Draw each frame between the last two ticks. Switch this off in slow motion to see the ticks.",
        ..Row::new("Interpolate", "")
    };
    if row.show(ui, |ui| widgets::check(ui, "Interpolate", pace.interpolates)) {
        pace.interpolates = !pace.interpolates;
    }
}

fn hitch_row(ui: &mut Ui, context: &mut PanelContext) {
    let button = Row::new("", "").show(ui, |ui| ui.button(UiCommand::Hitch.label()));
    if button.clicked() {
        context.command(UiCommand::Hitch);
    }
}

/// What the fixed-step clock made of the last frame, and the time that it has lost.
fn readout_rows(ui: &mut Ui, context: &PanelContext) {
    let pacer = context.simulation.pacer();

    let ticks = counted(pacer.last_ticks() as usize, "tick");
    let blend = format!("blend {:.2}", context.simulation.shown().blend);
    Row::new("Last frame", "").readout(ui, &[ticks, blend]);

    let dropped_row = Row {
        tooltip: "The time that long frames have lost. A frame plays at most five ticks, and drops the rest.",
        ..Row::new("Dropped", "s")
    };
    dropped_row.readout(ui, &[format!("{:.2}", pacer.dropped_seconds())]);
}
