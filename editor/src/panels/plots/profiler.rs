//! What simulating and rendering cost around the cursor, against the scene's budget.

use std::collections::BTreeMap;

use eframe::egui::Ui;
use egui_phosphor::regular as icons;
use feelwright_params::ParamPath;
use feelwright_render::wgpu_30::{Pass, RenderStats, Timings};
use feelwright_runtime::Scene;

use super::chart::{self, Axis, Chart, Series, SeriesStyle};
use crate::document::key;
use crate::playback::PHASES;
use crate::ui::{PanelContext, theme, widgets};

pub fn show(ui: &mut Ui, context: &mut PanelContext) {
    context.requests.instrumentation.history = true;
    context.view_state.wants_timings = true;

    widgets::toolbar(ui, |ui| toolbar(ui, context));

    let charts = if context.view_state.shows_traffic {
        [draw_call_chart(context), upload_chart(context)]
    } else {
        [cpu_chart(context), gpu_chart(context)]
    };
    chart::show_in_columns(ui, context, &charts);
}

fn toolbar(ui: &mut Ui, context: &mut PanelContext) {
    let shows_traffic = &mut context.view_state.shows_traffic;
    if widgets::toggle(ui, icons::TIMER, "Time", !*shows_traffic).clicked() {
        *shows_traffic = false;
    }
    if widgets::toggle(ui, icons::UPLOAD_SIMPLE, "Draws and uploads", *shows_traffic).clicked() {
        *shows_traffic = true;
    }

    if ui.button("Set the budget").clicked() {
        context.select(ParamPath::new([key!(Scene.budget)]));
    }

    let note = if context.view_state.lacks_timings {
        "This graphics driver has no timestamps"
    } else if context.view_state.render_stats.is_empty() {
        "The GPU is timed while the viewport is in view"
    } else {
        "As measured on this computer, while it plays"
    };
    ui.label(theme::faint(note));
}

/// The time of each tick, and of each phase in it.
fn cpu_chart(context: &PanelContext) -> Chart {
    // No step leads to tick 0, so it has no times.
    let curve = |name, color, measure: &dyn Fn(&[f32]) -> f32| {
        Series::over_time(context, name, color, |record| {
            (record.tick > 0).then(|| measure(&record.milliseconds).into())
        })
    };

    let colors = theme::colors();
    let mut series = vec![curve("All", colors.bright, &|times| times.iter().sum())];
    for (phase, (_, name)) in PHASES.into_iter().enumerate() {
        series.push(curve(name, colors.series[phase], &|times| times[phase]));
    }

    let budget = context.project.scene().budget.tick_time;
    chart_with_budget("CPU", Axis::linear("Spent", "ms"), budget, series)
}

/// The time of each rendered frame, and of each render pass in it.
fn gpu_chart(context: &PanelContext) -> Chart {
    let curve = |name: &str, color, measure: &dyn Fn(&Timings) -> f32| {
        let points = points_over_time(context, &context.view_state.gpu_timings, |timings| {
            measure(timings).into()
        });
        Series::new(name, color, SeriesStyle::Line, points)
    };
    let total = |timings: &Timings| Pass::ALL.iter().map(|pass| timings.milliseconds(*pass)).sum();

    let colors = theme::colors();
    let mut series = vec![curve("All", colors.bright, &total)];
    for (pass, color) in Pass::ALL.iter().zip(colors.series) {
        series.push(curve(&format!("{pass:?}"), color, &|timings| {
            timings.milliseconds(*pass)
        }));
    }

    let budget = context.project.scene().budget.draw_time;
    chart_with_budget("GPU", Axis::linear("Spent", "ms"), budget, series)
}

fn draw_call_chart(context: &PanelContext) -> Chart {
    let series = render_stats_series(context, |stats| stats.draws.into());
    let budget = context.project.scene().budget.draw_calls as f32;
    chart_with_budget("Draw calls", Axis::counting("Draw calls"), budget, vec![series])
}

fn upload_chart(context: &PanelContext) -> Chart {
    let series = render_stats_series(context, |stats| stats.upload_bytes as f64 / 1e3);
    let budget = context.project.scene().budget.uploads;
    chart_with_budget("Uploads", Axis::linear("Sent", "kB"), budget, vec![series])
}

fn render_stats_series(context: &PanelContext, measure: fn(&RenderStats) -> f64) -> Series {
    let points = points_over_time(context, &context.view_state.render_stats, measure);
    Series::new("Each picture", theme::colors().bright, SeriesStyle::Line, points)
}

/// Turns what the viewport recorded at each tick into points against seconds.
fn points_over_time<Sample>(
    context: &PanelContext,
    samples: &BTreeMap<u64, Sample>,
    measure: impl Fn(&Sample) -> f64,
) -> Vec<[f64; 2]> {
    let tick_rate = f64::from(context.frame().settings().scene().tick_rate);
    let point = |(tick, sample): (&u64, &Sample)| [*tick as f64 / tick_rate, measure(sample)];
    samples.iter().map(point).collect()
}

/// A chart with a dashed line at the budget. The first series is the total, which the budget is for.
fn chart_with_budget(title: &str, y_axis: Axis, budget: f32, mut series: Vec<Series>) -> Chart {
    let totals = series[0].points();
    let budget = f64::from(budget);

    // The title gives the share of ticks that are over budget. It is rounded up, so that a single one shows.
    let over_count = totals.iter().filter(|[_, total]| *total > budget).count();
    let title = if over_count > 0 {
        format!("{title}: {}% over", (100 * over_count).div_ceil(totals.len()))
    } else {
        title.to_owned()
    };

    // The line covers the same time as the total.
    let ends = totals.first().into_iter().chain(totals.last());
    let points = ends.map(|[seconds, _]| [*seconds, budget]);
    let budget_line = Series::new("Budget", theme::colors().problem, SeriesStyle::Dashes, points);
    series.push(budget_line);

    Chart::over_time(title, y_axis, series)
}
