//! Energy and counts over the whole world, around the cursor.

use eframe::egui::Ui;
use feelwright_runtime::physics::Totals;

use super::chart::{Axis, Chart, Series};
use crate::ui::{PanelContext, theme};

type Measure = fn(&Totals) -> f64;

pub fn totals(ui: &mut Ui, context: &mut PanelContext) {
    context.requests.instrumentation.history = true;
    let curves = |all: [(&str, Measure); 3]| {
        let all = all.into_iter().zip(theme::colors().series);
        all.map(|((name, measure), color)| Series::over_time(context, name, color, |it| Some(measure(&it.totals))))
            .collect()
    };
    let energies = curves([
        ("Kinetic", |it| it.kinetic_energy),
        ("Potential", |it| it.potential_energy),
        ("Both", |it| it.kinetic_energy + it.potential_energy),
    ]);
    let counts = curves([
        ("Pairs", |it| it.pairs.into()),
        ("Touching", |it| it.touching.into()),
        ("Awake", |it| it.awake.into()),
    ]);
    let charts = [
        ("Energy", Axis::new("Energy", "J"), energies),
        ("Pairs and bodies", Axis::counting("Count"), counts),
    ];
    ui.columns(charts.len(), |columns| {
        for (ui, (title, axis, series)) in columns.iter_mut().zip(charts) {
            Chart {
                title: title.to_owned(),
                axes: [Axis::TIME, axis],
                series,
            }
            .show_over_time(ui, context);
        }
    });
}
