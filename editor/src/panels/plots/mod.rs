//! Plots of what the simulation measured.

pub mod chart;
mod convergence;
mod friction;
mod materials;
mod motion;
mod profiler;
mod restitution;
mod totals;

pub use convergence::Convergence;
use eframe::egui::Ui;
use egui_phosphor::regular as icons;
pub use materials::Materials;
pub use motion::MotionPane;
pub use profiler::profiler;
pub use totals::totals;

use crate::io::table::Table;
use crate::ui::PanelContext;
use crate::ui::{Action, widgets};

fn export_button(ui: &mut Ui, context: &mut PanelContext, title: &str, table: impl FnOnce() -> Table) {
    if widgets::icon_button(ui, icons::FILE_CSV, &format!("Export as CSV: {title}")).clicked() {
        context.request(Action::ExportTable(table()));
    }
}
