//! The pane for how the take that is being tuned differs from its ghost.

mod ghost;

use eframe::egui::Ui;
use feelwright_runtime::PresetKind;
pub use ghost::first_difference;

use crate::ui::{PanelContext, theme};

pub fn show(ui: &mut Ui, context: &mut PanelContext) {
    context.requests.needs_analysis = true;
    theme::panel().show(ui, |ui| ghost::show(ui, context));
}

/// Whether the run can be kept as a take. Only a scene holds takes, and their hashes need an up-to-date analysis.
pub fn can_keep(context: &PanelContext) -> bool {
    context.project.kind() == PresetKind::Scene && context.analyses.current(context.simulation).is_some()
}
