//! The Table tab: every take and target, under every variant and at every chosen tick rate.

mod grid;
pub mod tick_rates;

use std::sync::Arc;

use eframe::egui::{RichText, Ui};
use feelwright_runtime::Settings;

use crate::analysis::table::TargetTable;
use crate::ui::{PanelContext, theme, widgets};
use crate::util::text::counted;
use crate::util::{CachedJob, Progress};

#[derive(Default)]
pub struct TablePane {
    job: CachedJob<TableInputs, Arc<TargetTable>>,
    /// Why the last tick rate that was typed could not be added.
    error: Option<String>,
}

/// The scene's own settings. They are compared by identity, since every edit builds a new scene.
#[derive(Clone)]
struct TableInputs(Settings);

impl PartialEq for TableInputs {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self.0.scene(), other.0.scene())
    }
}

impl TablePane {
    pub fn show(&mut self, ui: &mut Ui, context: &mut PanelContext) {
        let inputs = TableInputs(context.project.base_settings().clone());
        let scene = inputs.0.scene();
        if !context.project.root().is_empty() || (scene.takes.is_empty() && scene.targets.is_empty()) {
            let hint = "Keep a take or add a target in a scene. Each is then run under every variant and tick rate.";
            return widgets::hint(ui, hint);
        }

        // The last table stays in view, greyed, until the next has been laid out.
        let table = self.job.get(context.waker, &inputs, measure).cloned();
        let is_current = |table: &TargetTable| TableInputs(table.settings.clone()) == inputs;

        widgets::toolbar(ui, |ui| {
            tick_rates::show(ui, context, &mut self.error);
            widgets::from_right(ui, |ui| {
                ui.label(summary(table.as_deref().filter(|table| is_current(table))));
            });
        });
        if let Some(table) = &table {
            ui.add_enabled_ui(is_current(table), |ui| grid::show(ui, context, table));
        }
    }

    /// Waits for the table to be filled in.
    #[cfg(test)]
    pub fn settle(&mut self) {
        self.job.settle();
    }
}

/// Publishes the empty table, and then the same table again as each cell is filled in.
fn measure(inputs: &TableInputs, progress: &Progress<Arc<TargetTable>>) {
    let table = Arc::new(TargetTable::new(&inputs.0));
    let publish = || progress.publish(table.clone());
    publish();
    table.fill(|_, _| || !progress.is_cancelled(), publish);
}

/// How far the table has got, or else what `check` would make of it.
fn summary(table: Option<&TargetTable>) -> RichText {
    let Some(table) = table else {
        return theme::faint("Measuring…");
    };
    let pending_count = table.pending_count();
    if pending_count > 0 {
        return theme::faint(format!("Measuring, {} to go", counted(pending_count, "run")));
    }

    let cells = (0..table.rows.len()).flat_map(|row| table.cells_of(row));
    let failed = cells.filter(|(_, cell)| cell.is_some_and(|cell| cell.is_failure()));
    let (binding, allowed): (Vec<_>, Vec<_>) = failed.partition(|(column, _)| column.is_binding());
    match (binding.len(), allowed.len()) {
        (0, 0) => RichText::new("Nothing fails").color(theme::colors().live),
        (0, count) => RichText::new(format!("{}, where it need not pass", counted(count, "failure"))),
        (count, _) => RichText::new(format!("{} to mend", counted(count, "failure"))).color(theme::colors().problem),
    }
}
