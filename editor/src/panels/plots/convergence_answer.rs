//! The first line of the convergence pane: the cheapest solver setting that holds, and what it costs.

use eframe::egui::{Label, Ui};
use egui_phosphor::regular as icons;

use super::convergence::{apply_trial, counts_in_words};
use crate::analysis::{TRIAL_COUNT, Trial, Verdict};
use crate::document::ItemKind;
use crate::ui::{PanelContext, theme, widgets};

/// What the answer is worked out from.
pub struct Answer<'a> {
    /// The trials of the plot that have finished.
    pub trials: &'a [Trial],
    /// The trial of the scene's own counts, once it has finished.
    pub present: Option<Trial>,
    /// The most that a scene may sink and still hold, in millimetres.
    pub max_sink: f32,
}

impl Answer<'_> {
    pub fn show(&self, ui: &mut Ui, context: &mut PanelContext) {
        let remaining = TRIAL_COUNT - self.trials.len();
        let Some(present) = self.present.filter(|_| remaining == 0) else {
            let progress = format!(
                "Looking for the cheapest setting that holds: {} to go",
                remaining.max(1)
            );
            ui.add(Label::new(theme::strong(progress)).truncate());
            return;
        };

        match Verdict::of(self.trials, present, self.max_sink) {
            Verdict::NothingToHold => show_line(ui, "Nothing to hold", "No body comes to lie or to hang in a trial."),
            Verdict::Cheapest(best) if best.has_counts_of(&present) => {
                let headline = format!("Cheapest that holds: {}, as now", counts_in_words(&best));
                let figures = format!("{:.3} ms a tick. It sinks {:.1} mm.", best.milliseconds, best.sink);
                show_line(ui, &headline, &figures);
            }
            Verdict::Cheapest(best) => {
                let headline = format!("Cheapest that holds: {}", counts_in_words(&best));
                let figures = format!(
                    "{:.3} ms a tick, now {:.3}. It sinks {:.1} mm, now {:.1}.",
                    best.milliseconds, present.milliseconds, best.sink, present.sink
                );

                // The button keeps its room in a narrow pane.
                widgets::from_right(ui, |ui| {
                    let can_apply = context.project.owns(&ItemKind::Solver.slot());
                    if can_apply && widgets::toggle(ui, icons::CHECK, "Use it", true).clicked() {
                        apply_trial(context, &best);
                    }
                    let mut row = widgets::strip(ui, ui.available_rect_before_wrap());
                    show_line(&mut row, &headline, &figures);
                });
            }
            Verdict::NothingHolds(best) => {
                let headline = format!("No setting holds within {} mm", self.max_sink);
                let advice = format!(
                    "The least sink is {:.1} mm, with {}. Even out the masses, or raise the stiffness.",
                    best.sink,
                    counts_in_words(&best)
                );
                show_line(ui, &headline, &advice);
            }
        }
    }
}

fn show_line(ui: &mut Ui, headline: &str, details: &str) {
    ui.add(Label::new(theme::strong(format!("{headline}."))).truncate());
    ui.add(Label::new(details).truncate());
}
