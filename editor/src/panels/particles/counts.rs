//! Plots of the selected effect's particles, or of all.

use eframe::egui::Ui;
use feelwright_runtime::particles::Tally;

use crate::document::ItemKind;
use crate::panels::plots::chart::{Axis, Chart, Look, Series};
use crate::ui::{PanelContext, theme};

const BINS: usize = 20;

pub fn show(ui: &mut Ui, context: &mut PanelContext) {
    context.requests.instrumentation.history = true;
    let (scene, effect) = (context.frame().settings().scene(), context.selected(ItemKind::Effect));
    let curve = |name, color: usize, measure: fn(Tally) -> f64| {
        Series::over_time_in(context, name, theme::colors().series[color], |scene, record| {
            let own = |name| record.particles.get(scene.effects.position(name)?).copied();
            effect
                .map_or(Some(record.particles.iter().copied().sum()), own)
                .map(measure)
        })
    };
    let counts = vec![
        curve("Alive", 2, |it| it.alive as f64),
        curve("Spawned", 1, |it| it.spawned as f64),
        curve("Dropped", 5, |it| it.dropped as f64),
    ];
    let pool = vec![curve("In use", 0, |it| {
        100.0 * it.alive as f64 / it.capacity.max(1) as f64
    })];
    let draws = context
        .view_state
        .render_stats
        .iter()
        .map(|(tick, work)| [*tick as f64 / f64::from(scene.tick_rate), work.particle_draws.into()]);
    let draws = vec![Series::new("All effects", theme::colors().series[3], Look::Line, draws)];
    let charts = [
        (effect.unwrap_or("All effects"), Axis::counting("Particles"), counts),
        ("Pool", Axis::new("In use", "%"), pool),
        ("Draw calls", Axis::counting("Draw calls"), draws),
    ];
    ui.columns(charts.len() + 1, |columns| {
        _ = ages(context, effect).show(&mut columns[3], context);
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

/// A histogram of the particles that are shown.
fn ages(context: &PanelContext, effect: Option<&str>) -> Chart {
    let series = vec![Series::compared(
        "Alive",
        theme::colors().series[2],
        Look::Bars,
        context.run_views(),
        |run_view| {
            let sprites = || {
                run_view
                    .frame
                    .streams()
                    .filter(|it| effect.is_none_or(|name| name == it.effect))
                    .flat_map(|it| it.sprites)
            };
            let oldest = sprites()
                .map(|it| it.age / (1.0 - it.remaining).max(1e-6))
                .fold(0.1, f32::max);
            let (width, mut bins) = (f64::from((oldest * 10.0).ceil()) / 10.0 / BINS as f64, [0.0; BINS]);
            sprites().for_each(|it| bins[((f64::from(it.age) / width) as usize).min(BINS - 1)] += 1.0);
            bins.into_iter()
                .enumerate()
                .map(move |(bin, count)| [(bin as f64 + 0.5) * width, count])
        },
    )];
    Chart {
        title: "Ages".to_owned(),
        axes: [Axis::new("Age", "s"), Axis::counting("Particles")],
        series,
    }
}
