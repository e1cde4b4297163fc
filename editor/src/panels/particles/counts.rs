//! Charts of the selected effect's particles, or with no effect selected, of all particles.

use eframe::egui::Ui;
use feelwright_runtime::particles::EmitterStats;
use feelwright_runtime::{Frame, Scene};

use crate::document::ItemKind;
use crate::panels::plots::chart::{Axis, Chart, RunAndGhost, Series, SeriesStyle};
use crate::playback::TickRecord;
use crate::ui::{PanelContext, theme};

const AGE_BINS: usize = 20;

/// The histogram of ages covers at least this many seconds, so that it has a range even with no particles.
const MIN_AGE_RANGE: f32 = 0.1;

pub fn show(ui: &mut Ui, context: &mut PanelContext) {
    context.requests.instrumentation.history = true;
    let effect = context.selected(ItemKind::Effect);
    let charts_over_time = [
        count_chart(context, effect),
        pool_chart(context, effect),
        draw_call_chart(context),
    ];

    // The histogram takes the last column.
    ui.columns(charts_over_time.len() + 1, |columns| {
        age_chart(context, effect).show(&mut columns[charts_over_time.len()], context);
        for (column, chart) in columns.iter_mut().zip(&charts_over_time) {
            chart.show_with_cursor(column, context);
        }
    });
}

fn count_chart(context: &PanelContext, effect: Option<&str>) -> Chart {
    let curve = |name, color, measure: fn(EmitterStats) -> f64| {
        Series::over_time_with_scene(context, name, color, |scene, record| {
            stats_of(effect, scene, record).map(measure)
        })
    };

    let colors = theme::colors().series;
    let series = vec![
        curve("Alive", colors[2], |stats| stats.alive as f64),
        curve("Spawned", colors[1], |stats| stats.spawned as f64),
        curve("Dropped", colors[5], |stats| stats.dropped as f64),
        Series::over_time_with_scene(context, "Dropped copies", colors[0], |scene, record| {
            dropped_copies_of(effect, scene, record).map(|copies| copies as f64)
        }),
    ];
    Chart::over_time(effect.unwrap_or("All effects"), Axis::counting("Particles"), series)
}

/// The share of the pools' capacity that live particles take.
fn pool_chart(context: &PanelContext, effect: Option<&str>) -> Chart {
    let series = Series::over_time_with_scene(context, "In use", theme::colors().series[0], |scene, record| {
        let stats = stats_of(effect, scene, record)?;
        Some(100.0 * stats.alive as f64 / stats.capacity.max(1) as f64)
    });
    Chart::over_time("Pool", Axis::linear("In use", "%"), vec![series])
}

/// One effect's counts at a tick, or with `None` the sum of all. A ghost's scene may lack the effect.
fn stats_of(effect: Option<&str>, scene: &Scene, record: &TickRecord) -> Option<EmitterStats> {
    match effect {
        Some(name) => record.particles.get(scene.effects.position(name)?).copied(),
        None => Some(record.particles.iter().copied().sum()),
    }
}

fn dropped_copies_of(effect: Option<&str>, scene: &Scene, record: &TickRecord) -> Option<u64> {
    match effect {
        Some(name) => record.dropped_copies.get(scene.effects.position(name)?).copied(),
        None => Some(record.dropped_copies.iter().sum()),
    }
}

/// The renderer does not count draw calls by effect, so this chart is always of all effects.
fn draw_call_chart(context: &PanelContext) -> Chart {
    let tick_rate = f64::from(context.frame().settings().scene().tick_rate);
    let stats_by_tick = context.view_state.render_stats.iter();
    let points = stats_by_tick.map(|(tick, stats)| [*tick as f64 / tick_rate, stats.particle_draws.into()]);

    let series = Series::new("All effects", theme::colors().series[3], SeriesStyle::Line, points);
    Chart::over_time("Draw calls", Axis::counting("Draw calls"), vec![series])
}

/// A histogram of the ages of the particles at the cursor.
fn age_chart(context: &PanelContext, effect: Option<&str>) -> Chart {
    let views = RunAndGhost::at_cursor(context);
    let series = Series::compared("Alive", theme::colors().series[2], SeriesStyle::Bars, views, |view| {
        age_histogram(&view.frame, effect)
    });

    Chart {
        title: "Ages".to_owned(),
        x_axis: Axis::linear("Age", "s"),
        y_axis: Axis::counting("Particles"),
        series: vec![series],
    }
}

/// The age at the middle of each bin, with the number of particles in that bin.
fn age_histogram(frame: &Frame, effect: Option<&str>) -> [[f64; 2]; AGE_BINS] {
    let sprites = || {
        let emitters = frame.streams();
        emitters
            .filter(|emitter| effect.is_none_or(|name| name == emitter.effect))
            .flat_map(|emitter| emitter.sprites)
    };

    // The bins cover the longest lifetime, rounded up to a tenth of a second, so they hold still as particles age.
    // A particle's lifetime is its age over the share of its life that is spent.
    let lifetimes = sprites().map(|sprite| sprite.age / (1.0 - sprite.remaining).max(1e-6));
    let longest_lifetime = lifetimes.fold(MIN_AGE_RANGE, f32::max);
    let bin_width = f64::from((longest_lifetime * 10.0).ceil()) / 10.0 / AGE_BINS as f64;

    let mut counts = [0.0; AGE_BINS];
    for sprite in sprites() {
        let bin = (f64::from(sprite.age) / bin_width) as usize;
        counts[bin.min(AGE_BINS - 1)] += 1.0;
    }
    std::array::from_fn(|bin| [(bin as f64 + 0.5) * bin_width, counts[bin]])
}
