//! Energy and counts over the whole world, around the cursor.

use eframe::egui::Ui;
use feelwright_runtime::physics::Totals;

use super::chart::{self, Axis, Chart, Series};
use crate::ui::{PanelContext, theme};

pub fn show(ui: &mut Ui, context: &mut PanelContext) {
    context.requests.instrumentation.history = true;

    let colors = theme::colors().series;
    let curve = |name, color, measure: fn(&Totals) -> f64| {
        Series::over_time(context, name, color, |record| Some(measure(&record.totals)))
    };
    let energies = vec![
        curve("Kinetic", colors[0], |totals| totals.kinetic_energy),
        curve("Potential", colors[1], |totals| totals.potential_energy),
        curve("Both", colors[2], |totals| {
            totals.kinetic_energy + totals.potential_energy
        }),
    ];
    let counts = vec![
        curve("Pairs", colors[0], |totals| totals.pairs.into()),
        curve("Touching", colors[1], |totals| totals.touching.into()),
        curve("Awake", colors[2], |totals| totals.awake.into()),
    ];

    let charts = [
        Chart::over_time("Energy", Axis::linear("Energy", "J"), energies),
        Chart::over_time("Pairs and bodies", Axis::counting("Count"), counts),
    ];
    chart::show_in_columns(ui, context, &charts);
}
