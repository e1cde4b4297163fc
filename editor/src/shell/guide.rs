//! The bar that leads a newcomer through the loop: play, change, ghost and export. Each step ends when it is really done.

use std::cmp::Ordering;

use eframe::egui::{Label, RichText, Ui};
use egui_phosphor::regular as icons;
use feelwright_runtime::Scene;

use crate::ui::{PanelContext, UiCommand, play_help, theme, widgets};

#[derive(Clone, Copy, Debug, Default, Eq, Ord, PartialEq, PartialOrd)]
pub enum GuideStep {
    #[default]
    Play,
    Change,
    Ghost,
    Export,
    Done,
}

#[derive(Default)]
pub struct Guide {
    step: GuideStep,
}

impl Guide {
    /// Moves on to a step, unless the guide is further already.
    pub fn reach(&mut self, step: GuideStep) {
        self.step = self.step.max(step);
    }

    /// Goes back to the first step for another project, unless the guide has come to its end.
    pub fn restart(&mut self) {
        if self.step != GuideStep::Done {
            self.step = GuideStep::Play;
        }
    }

    /// Returns whether the guide has come to its end.
    pub fn note_export(&mut self) -> bool {
        if self.step >= GuideStep::Ghost {
            self.step = GuideStep::Done;
        }
        self.step == GuideStep::Done
    }

    pub fn show(&mut self, ui: &mut Ui, context: &mut PanelContext) {
        self.follow_run(context);
        let ui = &mut widgets::strip(ui, ui.max_rect());
        let colors = theme::colors();

        let steps = [GuideStep::Play, GuideStep::Change, GuideStep::Ghost, GuideStep::Export];
        for (number, step) in (1..).zip(steps) {
            let (mark, color) = match step.cmp(&self.step) {
                Ordering::Less => ("✔".to_owned(), colors.live),
                Ordering::Equal => (number.to_string(), colors.bright),
                Ordering::Greater => (number.to_string(), colors.faint),
            };
            ui.label(
                RichText::new(format!("{mark} {step:?}"))
                    .font(theme::strong_font())
                    .color(color),
            );
            ui.add_space(theme::GAP);
        }
        ui.separator();

        let (advice, offer) = self.advice(context);
        widgets::from_right(ui, |ui| {
            if widgets::icon_button(ui, icons::X, "Dismiss the guide").clicked() {
                context.command(UiCommand::Guide);
            }
            let mut row = widgets::strip(ui, ui.available_rect_before_wrap());
            if let Some((label, command)) = offer
                && row.button(label).clicked()
            {
                context.command(command);
            }
            row.add(Label::new(RichText::new(advice).color(colors.bright)).truncate());
        });
    }

    fn follow_run(&mut self, context: &PanelContext) {
        let simulation = context.simulation;
        if context.view_state.is_flipped {
            self.reach(GuideStep::Export);
        } else if simulation.ghost().is_some_and(|ghost| !ghost.differences.is_empty()) {
            self.reach(GuideStep::Ghost);
        } else if simulation.take().is_some() && !can_be_played(context.project.scene()) {
            self.reach(GuideStep::Change);
        }
    }

    /// What to do next, and any button that does it.
    fn advice(&self, context: &PanelContext) -> (String, Option<(&'static str, UiCommand)>) {
        let scene = context.project.scene();
        let (text, offer) = match self.step {
            GuideStep::Play if context.played_character.is_some() => return (play_help(scene), None),
            GuideStep::Play if can_be_played(scene) => (
                "Press P, run and jump for a few seconds, and press Esc. What you played then loops.",
                Some(("Play now", UiCommand::PlayCharacter)),
            ),
            GuideStep::Play => (
                "Let the scene run for a few seconds, and press L to loop that.",
                Some(("Loop it", UiCommand::Loop)),
            ),
            GuideStep::Change if can_be_played(scene) => (
                "Drag a number on the right, such as Jump height. The same run plays again with it.",
                None,
            ),
            GuideStep::Change => (
                "Select something on the left, and drag one of its numbers on the right.",
                None,
            ),
            GuideStep::Ghost => (
                "The pale ghost is the run as it was. Press G to see that one solid, and again to come back.",
                Some(("Flip", UiCommand::FlipGhost)),
            ),
            GuideStep::Export => (
                "When it feels right, export it. Your game loads that folder, and behaves exactly as it does here.",
                Some(("Export it…", UiCommand::Export)),
            ),
            GuideStep::Done => (
                "That is the whole loop. Keep… below stores any run as a take, and Ctrl+S saves the project.",
                Some(("Show the code that loads it", UiCommand::Snippet)),
            ),
        };
        (text.to_owned(), offer)
    }
}

fn can_be_played(scene: &Scene) -> bool {
    scene.characters.values().any(|character| character.controller.enabled)
}
