//! How far each of the solver's passes has to correct the scene, and what more passes would buy.

use eframe::egui::{Label, Rect, Sense, Ui, Vec2, WidgetInfo, WidgetType};
use feelwright_params::Value;
use feelwright_runtime::Settings;
use feelwright_runtime::physics::{Pass, Solver};

use super::chart::{Axis, Chart, RunAndGhost, Series, SeriesStyle, ShownChart};
use crate::analysis::{ITERATIONS, SUBSTEPS, Trial, TrialScene, run_trials};
use crate::document::{Change, Edit, ItemKind, key};
use crate::playback::RunView;
use crate::ui::{Action, PanelContext, theme, widgets};
use crate::util::text::counted;
use crate::util::{CachedJob, results_with_ghost};

/// The side of the square around a trial's dot that takes a click, in points.
const TRIAL_HIT_SIZE: f32 = 12.0;

#[derive(Default)]
pub struct ConvergencePane {
    /// The trials of the run's scene, then those of the ghost's.
    trial_jobs: [CachedJob<TrialScene, Vec<Trial>>; 2],
}

impl ConvergencePane {
    pub fn show(&mut self, ui: &mut Ui, context: &mut PanelContext) {
        context.requests.instrumentation.convergence = true;

        // With every residual at zero, nothing touches and there is nothing to plot.
        let shown = context.simulation.shown();
        let is_solving = shown.passes.all().any(|pass| pass.residual > 0.0);
        let last_pass = if is_solving { shown.passes_as_set().last() } else { None };

        widgets::toolbar(ui, |ui| widgets::from_right(ui, |ui| toolbar(ui, context, last_pass)));

        let trials = self.trials(context);
        ui.columns_const(|[left, right]| {
            if last_pass.is_some() {
                residual_chart(context).show(left, context);
            } else {
                let hint = "The solver has nothing to do at this tick. Play or scrub to one where bodies touch.";
                widgets::hint(left, hint);
            }

            let shown_chart = trade_off_chart(context, trials).show(right, context);
            trial_buttons(right, context, &shown_chart, trials.run);
        });
    }

    /// Keeps the trials up to date in the background. Returns those that have finished.
    fn trials(&mut self, context: &PanelContext) -> RunAndGhost<&[Trial]> {
        let trial_scene = |settings: &Settings| TrialScene {
            settings: settings.clone(),
            loader: context.project.loader(),
        };
        let scene = trial_scene(context.project.settings());
        let ghost = context.simulation.ghost();
        let ghost_scene = ghost.map(|ghost| trial_scene(&ghost.inputs.settings));

        match results_with_ghost(&mut self.trial_jobs, context.waker, scene, ghost_scene, run_trials) {
            Some((trials, ghost_trials)) => RunAndGhost {
                run: trials,
                ghost: ghost_trials.map(Vec::as_slice),
            },
            None => RunAndGhost { run: &[], ghost: None },
        }
    }

    /// Waits for the trials that are under way.
    #[cfg(test)]
    pub fn settle(&mut self) {
        for job in &mut self.trial_jobs {
            job.settle();
        }
    }
}

/// A button at the right end, and in the room that it leaves, the residual after the last pass.
fn toolbar(ui: &mut Ui, context: &mut PanelContext, last_pass: Option<&Pass>) {
    let solver_path = ItemKind::Solver.slot();
    if context.project.owns(&solver_path) && ui.button("Edit the solver").clicked() {
        context.select(solver_path);
    }

    let Some(last_pass) = last_pass else { return };
    let shown = context.simulation.shown();
    let mut row = widgets::strip(ui, ui.available_rect_before_wrap());
    row.label(theme::strong(format!(
        "{} passes leave a residual of {:.1e} m/s",
        shown.passes_as_set().len(),
        last_pass.residual
    )));

    // Name the bodies of the worst constraint. A joint to the world has no first body.
    let [first, second] = last_pass
        .worst_bodies
        .map(|handle| Some(shown.frame.body_of(handle?)?.name));
    if let Some(second) = second {
        let first = first.unwrap_or("the world");
        row.add(Label::new(format!("between {first} and {second}")).truncate());
    }
}

/// The residual after each pass of the step at the cursor, with warm starting and without.
fn residual_chart(context: &PanelContext) -> Chart {
    let residuals = |name, color, passes_of: fn(&RunView) -> &[Pass]| {
        let views = RunAndGhost::at_cursor(context);
        Series::compared(name, color, SeriesStyle::JoinedDots, views, |view| {
            let numbered = (1_u32..).zip(passes_of(view));
            numbered.map(|(number, pass)| [number.into(), pass.residual.into()])
        })
    };

    let colors = theme::colors().series;
    Chart {
        title: "Residual of each pass, with every body woken".to_owned(),
        x_axis: Axis::counting("Pass"),
        y_axis: Axis::logarithmic("Residual", "m/s", 1e-8),
        series: vec![
            residuals("With warm start", colors[2], |view| &view.passes.warm_started),
            residuals("Without", colors[0], |view| &view.passes.cold_started),
        ],
    }
}

/// The solver's error against its cost. Each line is one number of substeps, through every number of iterations.
fn trade_off_chart(context: &PanelContext, trials: RunAndGhost<&[Trial]>) -> Chart {
    let mut series = Vec::new();
    for (substeps, color) in SUBSTEPS.into_iter().zip(theme::colors().series) {
        let name = counted(substeps as usize, "substep");
        let line = Series::compared(&name, color, SeriesStyle::JoinedDots, trials, |trials| {
            let on_line = trials.iter().filter(move |trial| trial.substeps == substeps);
            on_line.map(cost_and_sink)
        });
        series.push(line);
    }

    // Mark the scene's own counts, if they are among those that were tried.
    let solver = &context.project.settings().scene().physics;
    let is_current = |trial: &&Trial| trial.substeps == solver.substeps && trial.iterations == solver.iterations;
    let current = trials.run.iter().filter(is_current).map(cost_and_sink);
    series.push(Series::new("Now", theme::colors().bright, SeriesStyle::Marker, current));

    let title = match SUBSTEPS.len() * ITERATIONS.len() - trials.run.len() {
        0 => "Sink against the cost of a tick".to_owned(),
        remaining => format!("Sink against the cost of a tick ({remaining} to go)"),
    };
    Chart {
        title,
        x_axis: Axis::logarithmic("Cost", "ms", 1e-4),
        y_axis: Axis::logarithmic("Sink", "mm", 1e-3),
        series,
    }
}

/// A trial's point in the trade-off chart.
fn cost_and_sink(trial: &Trial) -> [f64; 2] {
    [trial.milliseconds.into(), trial.sink.into()]
}

/// Lays an invisible button over each trial's dot. A click gives the scene that trial's counts.
fn trial_buttons(ui: &mut Ui, context: &mut PanelContext, chart: &ShownChart, trials: &[Trial]) {
    let position_of = |trial: &Trial| chart.screen_position(cost_and_sink(trial));

    // Dots may overlap, and egui gives a click to the widget that was added last, so the nearest goes last.
    let pointer = ui.ctx().pointer_latest_pos().unwrap_or_default();
    let distance_to = |trial: &Trial| position_of(trial).distance(pointer);
    let mut farthest_first = trials.to_vec();
    farthest_first.sort_by(|one, other| distance_to(other).total_cmp(&distance_to(one)));

    for trial in &farthest_first {
        let substeps = counted(trial.substeps as usize, "substep");
        let iterations = counted(trial.iterations as usize, "iteration");
        let label = format!("{substeps} of {iterations}");
        let tooltip = format!(
            "{label}\nThe scene sinks {:.2} mm, and a tick takes {:.3} ms.\nClick to use these counts.",
            trial.sink, trial.milliseconds
        );

        let rect = Rect::from_center_size(position_of(trial), Vec2::splat(TRIAL_HIT_SIZE));
        let response = ui.interact(rect, ui.id().with(&label), Sense::click());
        response.widget_info(|| WidgetInfo::labeled(WidgetType::Button, true, &label));
        if response.on_hover_text(tooltip).clicked() {
            apply_trial(context, trial, label);
        }
    }
}

fn apply_trial(context: &mut PanelContext, trial: &Trial, label: String) {
    let solver_path = ItemKind::Solver.slot();
    if !context.project.owns(&solver_path) {
        return;
    }

    let set_count = |key, count| Edit::Set(solver_path.child(key), Value::Integer(count));
    let edits = vec![
        set_count(key!(Solver.substeps), trial.substeps),
        set_count(key!(Solver.iterations), trial.iterations),
    ];
    context.request(Action::Change(Change { label, edits }));
}
