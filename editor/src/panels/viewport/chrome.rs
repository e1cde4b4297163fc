//! What floats over the viewport: its bar, its legends and its notes.

use eframe::egui::{self, Color32, RichText, Ui};
use egui_phosphor::regular as icons;
use feelwright_params::ParamPath;
use feelwright_render::Overlay;
use feelwright_runtime::Command;

use super::{Viewport, worst};
use crate::document::Edit;
use crate::ui::{Action, Pane, PanelContext, UiCommand, theme, widgets};
use crate::util::text::{counted, sentence};

impl Viewport {
    pub(super) fn bar(&mut self, ui: &mut Ui, context: &mut PanelContext) {
        floating(ui, |ui| {
            self.tools.bar(ui, context);
            ui.separator();
            for overlay in Overlay::ALL {
                let on = self.view.overlays.contains(overlay);
                if widgets::icon_toggle(ui, glyph(*overlay), &sentence(overlay.name()), on).clicked() {
                    self.view.overlays.retain(|it| it != overlay);
                    self.view.overlays.extend((!on).then_some(*overlay));
                }
            }
            ui.separator();
            if widgets::icon_button(ui, icons::CORNERS_OUT, &UiCommand::FrameScene.label()).clicked() {
                context.command(UiCommand::FrameScene);
            }
            let character = context
                .selection
                .character()
                .or(context.project.scene().characters.names().next());
            if widgets::icon_toggle(
                ui,
                icons::VIDEO_CAMERA,
                "Follow the character",
                context.view_state.followed_character.is_some(),
            )
            .clicked()
            {
                context.view_state.followed_character = character
                    .filter(|_| context.view_state.followed_character.is_none())
                    .map(str::to_owned);
            }
            let side_view = context.project.scene().camera.side_view;
            if character.is_some()
                && context.project.root().is_empty()
                && widgets::icon_toggle(ui, icons::ARROWS_HORIZONTAL, "Follow it from the side", side_view).clicked()
            {
                context.edit(
                    "Side view",
                    Edit::set(ParamPath::new(["camera", "side_view"]), &!side_view),
                );
                context.view_state.followed_character = context
                    .view_state
                    .followed_character
                    .take()
                    .or(character.map(str::to_owned));
            }
            let viewer = context.frame().viewer();
            if widgets::icon_toggle(
                ui,
                icons::EYE,
                "Put the game's viewer here, for level of detail",
                viewer.is_some(),
            )
            .clicked()
            {
                context.request(Action::WorldCommand(Command::SetViewer {
                    position: viewer.xor(Some(self.view.camera.eye())),
                }));
            }
            let help = "Drag to orbit. Drag with Shift, or with the right or middle button, to pan. Scroll to zoom. Click to select.";
            ui.label(theme::icon(icons::QUESTION).color(theme::colors().faint))
                .on_hover_text(help);
        });
    }

    /// Legends, and what is not shown as it was authored.
    pub(super) fn notes(&self, ui: &mut Ui, context: &mut PanelContext) {
        let problems = context.project.problems().len();
        if problems > 0 {
            floating(ui, |ui| {
                ui.label(theme::icon(icons::WARNING).color(theme::colors().problem));
                ui.label("Unfinished parts play as they last worked.");
                if ui.button(format!("Show {}", counted(problems, "problem"))).clicked() {
                    context.request(Action::Reveal(Pane::Problems));
                }
            });
        }
        if let Some(tick) = context.simulation.progress() {
            floating(ui, |ui| {
                ui.add(
                    egui::ProgressBar::new(tick as f32 / context.simulation.cursor() as f32)
                        .desired_width(120.0)
                        .desired_height(8.0),
                );
                ui.label(format!("Simulating tick {tick} of {}", context.simulation.cursor()));
                context
                    .requests
                    .actions
                    .extend(ui.button("Stop here").clicked().then_some(Action::Seek(tick)));
            });
        }
        if context.view_state.tool.has_gizmo() && context.frame().tick() > 0 {
            floating(ui, |ui| _ = ui.label("The handles are where things start, at tick 0"));
        }
        if let Some(character) = context.played_character {
            floating(ui, |ui| {
                ui.label(theme::strong(format!("Playing {character}")));
                ui.label(crate::ui::PLAY_HELP);
            });
        }
        if context.simulation.ghost().is_some() {
            floating(ui, |ui| {
                widgets::swatch(ui, theme::DARK.series[0], "This run");
                widgets::swatch(ui, theme::DARK.ghost, "The ghost");
                ui.label(if context.view_state.is_flipped {
                    theme::strong("Flipped: the ghost is solid. G flips back")
                } else {
                    theme::faint("G flips").small()
                });
            });
        }
        if self.preview.is_some() {
            floating(ui, |ui| {
                _ = ui.label("Showing the clip that is open below, in place of the run")
            });
        }
        if let Some(reason) = context.simulation.break_reason() {
            floating(ui, |ui| _ = ui.label(theme::strong(format!("Paused: {reason}"))));
        }
        let aside = context.frame().bodies().filter(|body| body.status.set_aside).take(3);
        let aside: Vec<_> = aside
            .map(|body| format!("{} was set aside, because its motion stopped being finite", body.name))
            .collect();
        if worst(context).is_some() {
            floating(ui, |ui| {
                widgets::swatch(
                    ui,
                    theme::colors().problem,
                    "The constraint that the last pass had to correct most",
                )
            });
        }
        if !self.view.muted.is_empty() {
            floating(ui, |ui| {
                _ = ui.label(format!("{} muted", counted(self.view.muted.len(), "emitter")))
            });
        }
        let unshown = context
            .frame()
            .settings()
            .warnings()
            .iter()
            .map(|it| it.message.as_str())
            .take(3);
        for warning in self
            .canvas
            .warnings()
            .chain(unshown)
            .chain(aside.iter().map(String::as_str))
        {
            floating(ui, |ui| {
                _ = ui.label(RichText::new(warning).color(theme::colors().problem))
            });
        }
        for overlay in &self.view.overlays {
            floating(ui, |ui| {
                ui.label(theme::strong(sentence(overlay.name())).size(11.0));
                for swatch in overlay.legend() {
                    let [red, green, blue] = swatch.color;
                    widgets::swatch(ui, Color32::from_rgb(red, green, blue), swatch.label);
                }
                overlay
                    .note()
                    .into_iter()
                    .for_each(|note| _ = ui.label(theme::faint(note).small()));
            });
        }
    }
}

fn floating(ui: &mut Ui, content: impl FnOnce(&mut Ui)) {
    let (_, rect) = ui.allocate_space(egui::vec2(ui.available_width(), theme::CONTROL + 2.0 * theme::GAP));
    theme::floating().show(&mut widgets::strip(ui, rect), content);
}

fn glyph(overlay: Overlay) -> &'static str {
    match overlay {
        Overlay::Colliders => icons::CUBE_TRANSPARENT,
        Overlay::Contacts => icons::ARROWS_IN_LINE_VERTICAL,
        Overlay::Bounds => icons::BOUNDING_BOX,
        Overlay::Joints => icons::LINK_SIMPLE,
        Overlay::Velocities => icons::ARROW_UP_RIGHT,
        Overlay::Islands => icons::CIRCLES_THREE,
        Overlay::Skeleton => icons::BONE,
        Overlay::Paths => icons::PATH,
        _ => icons::HOURGLASS_MEDIUM,
    }
}
