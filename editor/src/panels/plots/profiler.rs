//! What the simulation and the picture cost, around the cursor and against the scene's budget.

use eframe::egui::Ui;
use egui_phosphor::regular as icons;
use feelwright_params::ParamPath;
use feelwright_render::wgpu_30::{Pass, Timings, Work};

use super::chart::{Axis, Chart, Look, Series};
use crate::playback::PHASES;
use crate::ui::{PanelContext, theme, widgets};

/// The first of its curves is the one that the budget is for.
fn chart(title: &str, axis: Axis, budget: f32, mut series: Vec<Series>) -> Chart {
    let (whole, budget) = (series[0].points(), f64::from(budget));
    let over = whole.iter().filter(|[_, spent]| *spent > budget).count();
    let title = if over > 0 {
        format!("{title}: {}% over", (100 * over).div_ceil(whole.len()))
    } else {
        title.to_owned()
    };
    let ends: Vec<_> = whole
        .first()
        .into_iter()
        .chain(whole.last())
        .map(|[time, _]| [*time, budget])
        .collect();
    series.push(Series::new("Budget", theme::colors().problem, Look::Dashes, ends));
    Chart {
        title,
        axes: [Axis::TIME, axis],
        series,
    }
}

pub fn profiler(ui: &mut Ui, context: &mut PanelContext) {
    (
        context.requests.instrumentation.history,
        context.view_state.wants_timings,
    ) = (true, true);
    let (scene, colors) = (context.frame().settings().scene(), theme::colors());
    let (budget, time) = (&context.project.scene().budget, |tick: &u64| {
        *tick as f64 / f64::from(scene.tick_rate)
    });
    let spent = |name, color, measure: &dyn Fn(&[f32]) -> f32| {
        Series::over_time(context, name, color, |it| {
            (it.tick > 0).then(|| measure(&it.milliseconds).into())
        })
    };
    let mut phases = vec![spent("All", colors.bright, &|all| all.iter().sum())];
    phases.extend(
        PHASES
            .iter()
            .zip(colors.series)
            .enumerate()
            .map(|(place, ((_, name), color))| spent(name, color, &|all| all[place])),
    );
    let timed = |name: &str, color, measure: &dyn Fn(&Timings) -> f32| {
        Series::new(
            name,
            color,
            Look::Line,
            context
                .view_state
                .gpu_timings
                .iter()
                .map(|(tick, it)| [time(tick), measure(it).into()]),
        )
    };
    let mut passes = vec![timed("All", colors.bright, &|it| {
        Pass::ALL.iter().map(|pass| it.milliseconds(*pass)).sum()
    })];
    passes.extend(
        Pass::ALL
            .iter()
            .zip(colors.series)
            .map(|(pass, color)| timed(&format!("{pass:?}"), color, &|it| it.milliseconds(*pass))),
    );
    let counted = |measure: fn(&Work) -> f64| {
        vec![Series::new(
            "Each picture",
            colors.bright,
            Look::Line,
            context
                .view_state
                .render_stats
                .iter()
                .map(|(tick, it)| [time(tick), measure(it)]),
        )]
    };
    let charts = [
        chart("CPU", Axis::new("Spent", "ms"), budget.tick_time, phases),
        chart("GPU", Axis::new("Spent", "ms"), budget.draw_time, passes),
        chart(
            "Draw calls",
            Axis::counting("Draw calls"),
            budget.draw_calls as f32,
            counted(|it| it.draws.into()),
        ),
        chart(
            "Uploads",
            Axis::new("Sent", "kB"),
            budget.uploads,
            counted(|it| it.upload_bytes as f64 / 1e3),
        ),
    ];
    widgets::toolbar(ui, |ui| {
        for (glyph, label, traffic) in [
            (icons::TIMER, "Time", false),
            (icons::UPLOAD_SIMPLE, "Draws and uploads", true),
        ] {
            if widgets::toggle(ui, glyph, label, context.view_state.shows_traffic == traffic).clicked() {
                context.view_state.shows_traffic = traffic;
            }
        }
        if ui.button("Set the budget").clicked() {
            context.select(ParamPath::new(["budget"]));
        }
        ui.label(theme::faint(match context.view_state.lacks_timings {
            true => "This graphics driver has no timestamps",
            false => "As measured on this computer, while it plays",
        }));
    });
    let shown = &charts.as_chunks::<2>().0[usize::from(context.view_state.shows_traffic)];
    ui.columns(shown.len(), |columns| {
        columns
            .iter_mut()
            .zip(shown)
            .for_each(|(ui, chart)| chart.show_over_time(ui, context))
    });
}
