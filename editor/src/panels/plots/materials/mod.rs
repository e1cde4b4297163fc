//! The panes for restitution, friction and the matrix of material pairs. All three share one choice of a pair.

mod experiment;
mod friction;
mod matrix;
mod pair_cell;
mod pair_choice;
mod restitution;

use eframe::egui::{Label, ScrollArea, Ui};
use egui_phosphor::regular as icons;
use experiment::{Experiment, ExperimentInput};
use pair_cell::Coefficient;
use pair_choice::PairChoice;

use crate::analysis::{Bounces, Slopes, measure_bounces, measure_slopes};
use crate::ui::{PanelContext, theme, widgets};

const NO_MATERIALS: &str = "Add a material in the outliner to see how it behaves.";

#[derive(Default)]
pub struct MaterialsPane {
    choice: PairChoice,
    /// The value that the matrix shows.
    coefficient: Coefficient,
    /// Whether the experiments are run in Rapier too.
    compares_rapier: bool,
    bounces: Experiment<Bounces>,
    slopes: Experiment<Slopes>,
}

/// An experiment's toolbar, once it has been drawn.
struct ShownToolbar {
    /// What its controls ask to have measured.
    input: ExperimentInput,
    /// The room after its controls, for the experiment's main result.
    headline_ui: Ui,
}

impl MaterialsPane {
    pub fn show_restitution(&mut self, ui: &mut Ui, context: &mut PanelContext) {
        let Some(mut toolbar) = self.toolbar(ui, context, "Ball") else {
            return widgets::hint(ui, NO_MATERIALS);
        };
        if let Some(bounces) = self.bounces.results(context.waker, &toolbar.input, measure_bounces) {
            toolbar.show_headline(restitution::headline(&bounces));
            restitution::show_charts(ui, context, &bounces, &toolbar.input.pair);
        }
    }

    pub fn show_friction(&mut self, ui: &mut Ui, context: &mut PanelContext) {
        let Some(mut toolbar) = self.toolbar(ui, context, "Box") else {
            return widgets::hint(ui, NO_MATERIALS);
        };
        if let Some(slopes) = self.slopes.results(context.waker, &toolbar.input, measure_slopes) {
            toolbar.show_headline(friction::headline(&slopes));
            friction::show_charts(ui, context, &slopes, &toolbar.input.pair);
        }
    }

    pub fn show_matrix(&mut self, ui: &mut Ui, context: &mut PanelContext) {
        if context.project.settings().scene().materials.is_empty() {
            return widgets::hint(ui, NO_MATERIALS);
        }
        self.choice.follow_selection(context);
        matrix::show(ui, context, &mut self.choice, &mut self.coefficient);
    }

    /// Waits for the experiments that are under way.
    #[cfg(test)]
    pub fn settle(&mut self) {
        self.bounces.settle();
        self.slopes.settle();
    }

    /// Draws the toolbar that picks a pair, unless the scene has no materials. `body_label` names the moving body.
    fn toolbar(&mut self, ui: &mut Ui, context: &PanelContext, body_label: &str) -> Option<ShownToolbar> {
        let scene = context.project.settings().scene();
        self.choice.follow_selection(context);
        let names = self.choice.resolve(scene)?;
        let pair = names.pair_in(scene)?;

        let headline_ui = widgets::toolbar(ui, |ui| {
            self.choice.show_pickers(ui, scene, names, body_label);
            self.rapier_controls(ui, context);
            widgets::strip(ui, ui.available_rect_before_wrap())
        });

        let input = ExperimentInput {
            pair,
            ghost_pair: self.choice.ghost_pair(context),
            compares_rapier: self.compares_rapier,
        };
        Some(ShownToolbar { input, headline_ui })
    }

    fn rapier_controls(&mut self, ui: &mut Ui, context: &PanelContext) {
        let toggle = widgets::toggle(ui, icons::SCALES, "Rapier", self.compares_rapier);
        if toggle.on_hover_text("Measure the same presets in Rapier too").clicked() {
            self.compares_rapier = !self.compares_rapier;
        }

        if self.compares_rapier {
            let button = widgets::icon_button(ui, icons::LIST_BULLETS, "What Rapier cannot express");
            widgets::menu(&button, |ui| show_rapier_losses(ui, context));
        }
    }
}

impl ShownToolbar {
    fn show_headline(&mut self, headline: String) {
        self.headline_ui.add(Label::new(theme::strong(headline)).truncate());
    }
}

/// Lists the scene's parameters that Rapier has no equal for.
fn show_rapier_losses(ui: &mut Ui, context: &PanelContext) {
    let losses = feelwright_rapier::rapier_0_36::losses(context.project.settings());
    let heading = if losses.is_empty() {
        "All of this scene carries over"
    } else {
        "What does not carry over"
    };

    ui.set_width(440.0);
    ui.label(theme::strong(heading));
    ScrollArea::vertical().max_height(240.0).show(ui, |ui| {
        for loss in &losses {
            ui.add(Label::new(format!("{}: {}", loss.path, loss.message)).wrap());
        }
    });
}
