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

use super::Desk;
use crate::app::Action;
use crate::files::Table;
use crate::widgets;

fn export_button(ui: &mut Ui, desk: &mut Desk, title: &str, table: impl FnOnce() -> Table) {
    if widgets::icon_button(ui, icons::FILE_CSV, &format!("Export as CSV: {title}")).clicked() {
        desk.actions.push(Action::ExportTable(table()));
    }
}
