//! The notices that pile up from the bottom of the viewport. Each one is shown above the last.

use eframe::egui::{ProgressBar, RichText, Ui, WidgetText};
use egui_phosphor::regular as icons;
use feelwright_params::ParamPath;
use feelwright_render::View;

use super::floating_row;
use crate::document::{ItemKind, Project, is_rest_pose_file};
use crate::io::paths;
use crate::ui::{Action, Pane, PanelContext, play_help, theme};
use crate::util::text::counted;

/// Only so many warnings about the settings, and as many about bodies, are shown, so that the scene stays in view.
const MAX_WARNINGS_OF_A_KIND: usize = 3;

/// Says what the run is doing, and where it differs from what is authored.
pub fn show_run_status(ui: &mut Ui, context: &mut PanelContext, is_previewing_clip: bool) {
    show_problem_count(ui, context);
    show_seek_progress(ui, context);

    if context.view_state.tool.has_gizmo() && context.frame().tick() > 0 {
        show_text(ui, "The handles are where things start, at tick 0");
    }
    if let Some(character) = context.played_character {
        floating_row(ui, |ui| {
            ui.label(theme::strong(format!("Playing {character}")));
            ui.label(play_help(context.project.scene()));
        });
    }
    show_active_variant(ui, context);
    if is_previewing_clip {
        show_text(ui, "Showing the clip that is open in Clips, in place of the run");
    }
    if let Some(reason) = context.simulation.break_reason() {
        show_text(ui, theme::strong(format!("Paused: {reason}")));
    }
}

/// Says what the picture leaves out.
pub fn show_picture_status<'a>(
    ui: &mut Ui,
    context: &PanelContext,
    view: &View,
    renderer_warnings: impl Iterator<Item = &'a str>,
) {
    if !view.muted.is_empty() {
        show_text(ui, format!("{} muted", counted(view.muted.len(), "emitter")));
    }

    // Warnings come from the renderer, from building the settings, and from the physics.
    for warning in renderer_warnings {
        show_warning(ui, warning);
    }
    let frame = context.frame();
    let warnings = frame.settings().warnings().iter();
    let about_authored_values = warnings.filter(|warning| !is_rest_pose_file(&warning.path));
    for warning in about_authored_values.take(MAX_WARNINGS_OF_A_KIND) {
        show_warning(ui, &warning.message);
    }
    let set_aside = frame.bodies().filter(|body| body.status.set_aside);
    for body in set_aside.take(MAX_WARNINGS_OF_A_KIND) {
        let warning = format!("{} was set aside, because its motion stopped being finite", body.name);
        show_warning(ui, &warning);
    }
}

fn show_problem_count(ui: &mut Ui, context: &mut PanelContext) {
    let count = context.project.problems().len();
    if count == 0 {
        return;
    }

    floating_row(ui, |ui| {
        ui.label(theme::icon(icons::WARNING).color(theme::colors().problem));
        ui.label(effect_of_problems(context.project));
        if ui.button(format!("Show {}", counted(count, "problem"))).clicked() {
            context.request(Action::Reveal(Pane::Problems));
        }
    });
}

/// What the project's problems mean for the run, in a sentence.
fn effect_of_problems(project: &Project) -> String {
    if project.break_count() > 0 {
        return "Placeholders stand in for what a model lacks.".to_owned();
    }
    if let Some((file, _)) = project.unusable_files().next() {
        let name = paths::file_name(file);
        return format!("{name} has changed on disk and cannot be used, so it plays as it last worked.");
    }

    let is_in_variant = |path: &ParamPath| ItemKind::Variant.name_in(path).is_some();
    if project.problems().all(|(path, _)| is_in_variant(&path)) {
        return "A variant does not fit the scene.".to_owned();
    }
    "Unfinished parts play as they last worked, or are left out.".to_owned()
}

/// A progress bar, while the simulation is on its way to the cursor.
fn show_seek_progress(ui: &mut Ui, context: &mut PanelContext) {
    let Some(tick) = context.simulation.progress() else {
        return;
    };
    let cursor = context.simulation.cursor();

    floating_row(ui, |ui| {
        let bar = ProgressBar::new(tick as f32 / cursor as f32);
        ui.add(bar.desired_width(120.0).desired_height(8.0));
        ui.label(format!("Simulating tick {tick} of {cursor}"));
        if ui.button("Stop here").clicked() {
            context.request(Action::Seek(tick));
        }
    });
}

/// A player's eyes are on the picture, so the variant is named here as well as in the menu bar.
fn show_active_variant(ui: &mut Ui, context: &PanelContext) {
    let Some(name) = context.project.active_variant() else {
        return;
    };
    if context.project.variant_settings(name).is_none() {
        return show_warning(ui, &format!("The variant {name} has a problem, so the base is playing"));
    }

    floating_row(ui, |ui| {
        ui.label(theme::icon(icons::GIT_BRANCH).color(theme::colors().accent));
        ui.label(theme::strong(name));
        ui.label(theme::faint("Edited values go into this variant").small());
    });
}

fn show_warning(ui: &mut Ui, warning: &str) {
    show_text(ui, RichText::new(warning).color(theme::colors().problem));
}

fn show_text(ui: &mut Ui, text: impl Into<WidgetText>) {
    floating_row(ui, |ui| {
        ui.label(text);
    });
}
