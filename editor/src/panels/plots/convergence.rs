//! The cheapest solver setting that holds, how far each pass has to correct the scene, and what more passes would buy.

use eframe::egui::{Label, Rect, Sense, Ui, Vec2, WidgetInfo, WidgetType};
use feelwright_params::Value;
use feelwright_runtime::Settings;
use feelwright_runtime::physics::{Pass, Solver};

use super::chart::{Axis, Chart, RunAndGhost, Series, SeriesStyle, ShownChart};
use super::convergence_answer::Answer;
use crate::analysis::{SUBSTEPS, TRIAL_COUNT, Trial, TrialScene, is_among_trials, run_one_trial, run_trials};
use crate::document::{Change, Edit, ItemKind, key};
use crate::playback::RunView;
use crate::ui::{Action, PanelContext, theme, widgets};
use crate::util::text::counted;
use crate::util::{CachedJob, results_with_ghost};

/// The side of the square around a trial's dot that takes a click, in points.
const TRIAL_HIT_SIZE: f32 = 12.0;

/// The most that a scene may sink and still hold, in millimetres, until the designer says otherwise. It is a judgement.
const DEFAULT_MAX_SINK: f32 = 10.0;

type TrialJob = CachedJob<TrialScene, Vec<Trial>>;

pub struct ConvergencePane {
    /// The trials of the run's scene, then those of the ghost's.
    trial_jobs: [TrialJob; 2],
    /// The trial of the scene's own counts, if they are not among the others.
    present_job: CachedJob<(TrialScene, [u32; 2]), Option<Trial>>,
    /// The most that a scene may sink and still hold, in millimetres.
    max_sink: f32,
}

impl Default for ConvergencePane {
    fn default() -> Self {
        Self {
            trial_jobs: Default::default(),
            present_job: CachedJob::default(),
            max_sink: DEFAULT_MAX_SINK,
        }
    }
}

impl ConvergencePane {
    pub fn show(&mut self, ui: &mut Ui, context: &mut PanelContext) {
        context.requests.instrumentation.convergence = true;

        // With every residual at zero, nothing touches and there is nothing to plot.
        let shown = context.simulation.shown();
        let is_solving = shown.passes.all().any(|pass| pass.residual > 0.0);
        let last_pass = if is_solving { shown.passes_as_set().last() } else { None };

        // The answer comes first.
        let other_trial = self.trial_of_other_counts(context);
        let trials = Self::trials(&mut self.trial_jobs, context);
        let is_present = |trial: &Trial| [trial.substeps, trial.iterations] == present_counts(context);
        let answer = Answer {
            trials: trials.run,
            present: trials.run.iter().copied().chain(other_trial).find(is_present),
            max_sink: self.max_sink,
        };
        widgets::toolbar(ui, |ui| answer.show(ui, context));
        widgets::toolbar(ui, |ui| {
            max_sink_field(ui, &mut self.max_sink);
            widgets::from_right(ui, |ui| toolbar(ui, context, last_pass));
        });

        ui.columns_const(|[left, right]| {
            if last_pass.is_some() {
                residual_chart(context).show(left, context);
            } else {
                let hint = "The solver has nothing to do at this tick. Play or scrub to one where bodies touch.";
                widgets::hint(left, hint);
            }

            let shown_chart = trade_off_chart(trials, answer.present).show(right, context);
            trial_buttons(right, context, &shown_chart, trials.run);
        });
    }

    /// Keeps the trial of the scene's own counts up to date, unless they are among those that are always tried.
    fn trial_of_other_counts(&mut self, context: &PanelContext) -> Option<Trial> {
        let counts = present_counts(context);
        if is_among_trials(counts) {
            return None;
        }
        let input = (trial_scene(context, context.project.settings()), counts);
        *self.present_job.get(context.waker, &input, run_one_trial)?
    }

    /// Keeps the trials up to date in the background. Returns those that have finished.
    fn trials<'a>(jobs: &'a mut [TrialJob; 2], context: &PanelContext) -> RunAndGhost<&'a [Trial]> {
        let scene = trial_scene(context, context.project.settings());
        let ghost = context.simulation.ghost();
        let ghost_scene = ghost.map(|ghost| trial_scene(context, &ghost.inputs.settings));

        match results_with_ghost(jobs, context.waker, scene, ghost_scene, run_trials) {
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
        self.present_job.settle();
    }
}

fn trial_scene(context: &PanelContext, settings: &Settings) -> TrialScene {
    TrialScene {
        settings: settings.clone(),
        loader: context.project.loader(),
    }
}

/// The scene's own substeps and iterations.
fn present_counts(context: &PanelContext) -> [u32; 2] {
    let solver = &context.project.settings().scene().physics;
    [solver.substeps, solver.iterations]
}

fn max_sink_field(ui: &mut Ui, max_sink: &mut f32) {
    let tooltip = "A setting holds if, after 5 s, no body has sunk and no joint has pulled apart by more than this.";
    let number = widgets::Number {
        label: "Most sink that holds",
        range: 0.01..=1000.0,
        slider: None,
        width: 48.0,
    };
    ui.label("Holds within").on_hover_text(tooltip);
    number.real(ui, max_sink);
    ui.label(theme::faint("mm"));
    ui.add_space(theme::INDENT);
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
    let residual = format!(
        "{} passes leave a residual of {:.1e} m/s",
        shown.passes_as_set().len(),
        last_pass.residual
    );
    row.add(Label::new(residual).truncate());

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
fn trade_off_chart(trials: RunAndGhost<&[Trial]>, present: Option<Trial>) -> Chart {
    let mut series = Vec::new();
    for (substeps, color) in SUBSTEPS.into_iter().zip(theme::colors().series) {
        let name = counted(substeps as usize, "substep");
        let line = Series::compared(&name, color, SeriesStyle::JoinedDots, trials, |trials| {
            let on_line = trials.iter().filter(move |trial| trial.substeps == substeps);
            on_line.map(cost_and_sink)
        });
        series.push(line);
    }

    let current = present.iter().map(cost_and_sink);
    series.push(Series::new("Now", theme::colors().bright, SeriesStyle::Marker, current));

    let title = match TRIAL_COUNT - trials.run.len() {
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
        let label = counts_in_words(trial);
        let tooltip = format!(
            "{label}\nThe scene sinks {:.2} mm, and a tick takes {:.3} ms.\nClick to use these counts.",
            trial.sink, trial.milliseconds
        );

        let rect = Rect::from_center_size(position_of(trial), Vec2::splat(TRIAL_HIT_SIZE));
        let response = ui.interact(rect, ui.id().with(&label), Sense::click());
        response.widget_info(|| WidgetInfo::labeled(WidgetType::Button, true, &label));
        if response.on_hover_text(tooltip).clicked() {
            apply_trial(context, trial);
        }
    }
}

pub(super) fn counts_in_words(trial: &Trial) -> String {
    let substeps = counted(trial.substeps as usize, "substep");
    let iterations = counted(trial.iterations as usize, "iteration");
    format!("{substeps} of {iterations}")
}

/// Gives the scene a trial's counts.
pub(super) fn apply_trial(context: &mut PanelContext, trial: &Trial) {
    let solver_path = ItemKind::Solver.slot();
    if !context.project.owns(&solver_path) {
        return;
    }

    let set_count = |key, count| Edit::Set(solver_path.child(key), Value::Integer(count));
    let edits = vec![
        set_count(key!(Solver.substeps), trial.substeps),
        set_count(key!(Solver.iterations), trial.iterations),
    ];
    let label = counts_in_words(trial);
    context.request(Action::Change(Change { label, edits }));
}
