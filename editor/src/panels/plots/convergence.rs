//! How far each of the solver's passes has to correct the scene, and what more passes would buy.

use eframe::egui::{Label, Rect, Sense, Ui, Vec2, WidgetInfo, WidgetType};
use feelwright_params::{ParamPath, Value};

use super::chart::{Axis, Chart, Look, Series};
use crate::analysis;
use crate::analysis::{ITERATIONS, SUBSTEPS, Trial, TrialScene};
use crate::document::{Change, Edit};
use crate::ui::{Action, PanelContext, theme, widgets};
use crate::util::CachedJob;
use crate::util::text::counted;

#[derive(Default)]
pub struct Convergence {
    /// The run's, and the ghost's.
    pub trials: [CachedJob<TrialScene, Vec<Trial>>; 2],
}

impl Convergence {
    pub fn show(&mut self, ui: &mut Ui, context: &mut PanelContext) {
        context.requests.instrumentation.convergence = true;
        let (shown, solver) = (context.simulation.shown(), ParamPath::new(["physics"]));
        let last = shown
            .passes_as_set()
            .last()
            .filter(|_| shown.passes.all().any(|pass| pass.residual > 0.0));
        widgets::toolbar(ui, |ui| {
            widgets::from_right(ui, |ui| {
                if context.project.owns(&solver) && ui.button("Edit the solver").clicked() {
                    context.select(solver.clone());
                }
                let Some(last) = last else { return };
                let ui = &mut widgets::strip(ui, ui.available_rect_before_wrap());
                ui.label(theme::strong(format!(
                    "{} passes leave a residual of {:.1e} m/s",
                    shown.passes_as_set().len(),
                    last.residual
                )));
                if let [first, Some(second)] = last.worst_bodies.map(|body| Some(shown.frame.body_of(body?)?.name)) {
                    ui.add(Label::new(format!("between {} and {second}", first.unwrap_or("the world"))).truncate());
                }
            });
        });
        let inputs = (
            TrialScene(context.project.settings().clone()),
            context
                .simulation
                .ghost()
                .map(|it| TrialScene(it.inputs.settings.clone())),
        );
        let (trials, ghost) = crate::util::results_with_ghost(
            &mut self.trials,
            context.waker,
            inputs.0,
            inputs.1,
            analysis::run_trials,
        )
        .unzip();
        ui.columns_const(|[left, right]| {
            match last {
                Some(_) => residuals(left, context),
                None => widgets::hint(
                    left,
                    "The solver has nothing to do at this tick. Play or scrub to one where bodies touch.",
                ),
            }
            tradeoff(
                right,
                context,
                (trials.map_or(&[], Vec::as_slice), ghost.flatten().map(Vec::as_slice)),
                &solver,
            );
        });
    }
}

fn residuals(ui: &mut Ui, context: &mut PanelContext) {
    let curve = |name, color, place: usize| {
        Series::compared(name, color, Look::JoinedDots, context.run_views(), |run_view| {
            (1_u32..)
                .zip([&run_view.passes.warm_started, &run_view.passes.cold_started][place])
                .map(|(place, pass)| [place.into(), pass.residual.into()])
        })
    };
    let series = vec![
        curve("With warm start", theme::colors().series[2], 0),
        curve("Without", theme::colors().series[0], 1),
    ];
    let axes = [Axis::counting("Pass"), Axis::logarithmic("Residual", "m/s", 1e-8)];
    _ = Chart {
        title: "Residual of each pass, with every body woken".to_owned(),
        axes,
        series,
    }
    .show(ui, context);
}

/// Each line is a number of substeps, and runs through the numbers of iterations.
fn tradeoff(
    ui: &mut Ui,
    context: &mut PanelContext,
    both @ (trials, _): (&[Trial], Option<&[Trial]>),
    solver: &ParamPath,
) {
    let point = |trial: &Trial| [trial.milliseconds, trial.sink].map(f64::from);
    let line = |(substeps, color): (u32, _)| {
        Series::compared(
            &counted(substeps as usize, "substep"),
            color,
            Look::JoinedDots,
            both,
            |all| all.iter().filter(move |it| it.substeps == substeps).map(point),
        )
    };
    let set = &context.project.settings().scene().physics;
    let now = trials
        .iter()
        .filter(|it| [it.substeps, it.iterations] == [set.substeps, set.iterations])
        .map(point);
    let series = SUBSTEPS
        .into_iter()
        .zip(theme::colors().series)
        .map(line)
        .chain([Series::new("Now", theme::colors().bright, Look::Mark, now)]);
    let title = match SUBSTEPS.len() * ITERATIONS.len() - trials.len() {
        0 => "Sink against the cost of a tick".to_owned(),
        left => format!("Sink against the cost of a tick ({left} to go)"),
    };
    let axes = [
        Axis::logarithmic("Cost", "ms", 1e-4),
        Axis::logarithmic("Sink", "mm", 1e-3),
    ];
    let place = Chart {
        title,
        axes,
        series: series.collect(),
    }
    .show(ui, context);
    let pointer = ui.ctx().pointer_latest_pos().unwrap_or_default();
    // Points may overlap, and the one that is put last gets the click.
    let mut nearest_last: Vec<_> = trials.iter().map(|trial| (place(point(trial)), trial)).collect();
    nearest_last.sort_by(|one, other| other.0.distance(pointer).total_cmp(&one.0.distance(pointer)));
    for (
        at,
        Trial {
            substeps,
            iterations,
            sink,
            milliseconds,
        },
    ) in nearest_last
    {
        let label = format!(
            "{} of {}",
            counted(*substeps as usize, "substep"),
            counted(*iterations as usize, "iteration")
        );
        let response = ui.interact(
            Rect::from_center_size(at, Vec2::splat(12.0)),
            ui.id().with(&label),
            Sense::click(),
        );
        response.widget_info(|| WidgetInfo::labeled(WidgetType::Button, true, &label));
        let response = response.on_hover_text(format!(
            "{label}\nSinks {sink:.2} mm for {milliseconds:.3} ms a tick\nClick to use it"
        ));
        if response.clicked() && context.project.owns(solver) {
            let edits = [("substeps", substeps), ("iterations", iterations)]
                .map(|(field, count)| Edit::Set(solver.child(field), Value::Integer(*count)));
            context.request(Action::Change(Change {
                label,
                edits: edits.into(),
            }));
        }
    }
}
