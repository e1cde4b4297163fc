//! Plots of what the simulation measured.

pub mod chart;
mod convergence;
mod convergence_answer;
mod materials;
mod motion;
pub mod profiler;
pub mod totals;

pub use convergence::ConvergencePane;
use eframe::egui::Ui;
use egui_phosphor::regular as icons;
pub use materials::MaterialsPane;
pub use motion::MotionPane;

use crate::io::table::Table;
use crate::ui::{Action, PanelContext, widgets};

/// A button that exports a table as CSV. The table is only built on a click.
fn export_button(ui: &mut Ui, context: &mut PanelContext, title: &str, build_table: impl FnOnce() -> Table) {
    if widgets::icon_button(ui, icons::FILE_CSV, &format!("Export as CSV: {title}")).clicked() {
        context.request(Action::ExportTable(build_table()));
    }
}
