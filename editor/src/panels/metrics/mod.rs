//! The pane for metrics: what the run measures beside its ghost, and the targets that it should meet.

mod frame_data;
mod metric_row;
mod readings;
mod solving;
mod suggesting;
mod targets;
mod together;

use eframe::egui::{Ui, vec2};
use targets::TargetList;
pub use targets::add as add_targets;

use crate::analysis::metrics::{Metric, MetricId};
use crate::ui::{PanelContext, UiCommand, theme, widgets};

#[derive(Default)]
pub struct MetricsPane {
    targets: TargetList,
}

impl MetricsPane {
    pub fn show(&mut self, ui: &mut Ui, context: &mut PanelContext) {
        if context.simulation.shown_game().is_some() {
            let way = UiCommand::TuneLastSeconds.label();
            return widgets::hint(
                ui,
                &format!("Metrics are measured on a take. Click {way} to make one of the game."),
            );
        }

        context.requests.needs_analysis = true;
        ui.columns_const(|[left, right]| {
            theme::panel().show(left, |ui| readings::show(ui, context));
            theme::panel().show(right, |ui| ui.vertical(|ui| self.targets.show(ui, context)));
        });
    }

    /// Waits for the targets that are being checked or solved.
    #[cfg(test)]
    pub fn settle(&mut self) {
        self.targets.settle();
    }
}

/// Whether the viewport draws a metric's dimension lines.
pub fn is_drawn(context: &PanelContext, metric_id: &MetricId) -> bool {
    if let Some(is_switched_on) = context.view_state.drawn_metrics.get(metric_id) {
        return *is_switched_on;
    }

    // By default it draws how characters jump, miss and stop, and how far the followed body goes.
    match metric_id.metric {
        Metric::JumpHeight | Metric::JumpDistance | Metric::JumpShortfall | Metric::StoppingDistance => true,
        Metric::ReboundHeight | Metric::DistanceToRest => context.selection.followed_body() == Some(&metric_id.subject),
        Metric::Move(metric) if metric.is_reach() => context.view_state.shows_reach,
        Metric::AirTime
        | Metric::JumpClearance
        | Metric::LostPresses
        | Metric::Bounces
        | Metric::Move(_)
        | Metric::Attack(_)
        | Metric::TicksTo
        | Metric::Leniency
        | Metric::FootSlide
        | Metric::TimeToRest
        | Metric::PeakParticles
        | Metric::TimeOffScreen
        | Metric::TimeHidden
        | Metric::PeakAcceleration
        | Metric::Reported { .. } => false,
    }
}

/// Takes the room for one row across the whole width, and returns a `Ui` for its controls.
fn next_row(ui: &mut Ui) -> Ui {
    let (_, rect) = ui.allocate_space(vec2(ui.available_width(), theme::ROW));
    widgets::strip(ui, rect)
}
