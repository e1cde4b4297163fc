//! Typing targets, seeing whether they are met, and solving for them.

use eframe::egui::{Label, RichText, ScrollArea, Ui, vec2};
use egui_phosphor::regular as icons;
use feelwright_params::{Param, ParamPath};
use feelwright_runtime::{Settings, Target};

use crate::analysis::metrics::{MetricId, check_target};
use crate::analysis::{BestAttempt, Solution, SolveProblem, TunableParam};
use crate::document::{Edit, ItemKind};
use crate::panels::take;
use crate::ui::widgets::Number;
use crate::ui::{Action, PanelContext, theme, widgets};
use crate::util::text::{capitalised, counted, sentence};
use crate::util::{CachedJob, Progress};

#[derive(Clone)]
struct Judged(Settings);

impl PartialEq for Judged {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self.0.scene(), other.0.scene())
    }
}

/// By target: what it measures, or why it is missed.
type Verdicts = Vec<(String, Result<f32, String>)>;

#[derive(Default)]
pub struct Targets {
    verdicts: CachedJob<Judged, Verdicts>,
    /// With the name of its target.
    solving: Option<(String, SolveProblem, CachedJob<SolveProblem, Solution>)>,
    /// Why the last thing that was asked for was not done.
    refusal: Option<String>,
}

/// It is measured on what is between the marks, which is kept as a take if it is not one yet.
pub fn add(context: &mut PanelContext, metric_id: &MetricId, mut target: Target) {
    let inputs = context.simulation.inputs();
    match context.simulation.take_name() {
        Some((name, true)) => name.clone_into(&mut target.take),
        _ if inputs.take.commands.is_empty() && inputs.take.start == 0 => {}
        _ => {
            target.take = context.project.free_name(&ParamPath::new(["takes"]), "take");
            context.request(Action::KeepTake(target.take.clone()));
        }
    }
    let (change, _) = context.project.plan_add(
        &ParamPath::new(["targets"]),
        &metric_id.label().to_lowercase(),
        target.to_value(),
    );
    context.request(Action::Change(change));
}

fn judge_all(Judged(settings): &Judged, progress: &Progress<Verdicts>) {
    let verdict = |(name, target): (&str, &Target)| {
        (
            name.to_owned(),
            check_target(target, settings, &|| !progress.is_cancelled()).map_err(|missed| missed.cause),
        )
    };
    let verdicts = settings.scene().targets.iter().map(verdict).collect();
    if !progress.is_cancelled() {
        progress.publish(verdicts);
    }
}

fn solve(problem: &SolveProblem, progress: &Progress<Solution>) {
    progress.publish(problem.solve(&mut |so_far| progress.publish(so_far.clone()), &|| {
        !progress.is_cancelled()
    }));
}

fn line(ui: &mut Ui) -> Ui {
    let (_, rect) = ui.allocate_space(vec2(ui.available_width(), theme::ROW));
    widgets::strip(ui, rect)
}

impl Targets {
    pub fn show(&mut self, ui: &mut Ui, context: &mut PanelContext) {
        ui.spacing_mut().item_spacing.y = 0.0;
        let (scene, row) = (context.project.scene(), &mut line(ui));
        row.label(theme::strong("New target"));
        if let Some(phrase) = row
            .add_enabled_ui(context.project.root().is_empty(), |ui| {
                widgets::text_field(ui, "Type a target", "")
            })
            .inner
        {
            let usual: Vec<_> = [
                context.selection.followed_body(),
                context.selected(ItemKind::Effect),
                context.selection.character(),
            ]
            .into_iter()
            .flatten()
            .collect();
            let is_ready = take::can_keep(context) || context.simulation.take().is_none();
            let target = crate::analysis::metrics::parse_target_phrase(&phrase, scene, &usual).and_then(|it| {
                if is_ready {
                    Ok(it)
                } else {
                    Err("the take is still being measured".to_owned())
                }
            });
            self.refusal = target
                .and_then(|it| MetricId::parse(&it.metric).map(|metric_id| add(context, &metric_id, it)))
                .err();
        }
        if let Some(refusal) = &self.refusal {
            ui.label(RichText::new(capitalised(refusal)).color(theme::colors().problem));
        }
        if scene.targets.is_empty() {
            return widgets::hint(
                ui,
                "Type a target, such as \"rebound 1.2 m\" or \"at rest within 6 m\", and have it solved.",
            );
        }
        self.verdicts
            .get(context.waker, &Judged(context.project.settings().clone()), judge_all);
        ScrollArea::vertical()
            .id_salt("targets")
            .auto_shrink(false)
            .show(ui, |ui| {
                scene
                    .targets
                    .iter()
                    .for_each(|(name, target)| _ = ui.push_id(name, |ui| self.target(ui, context, name, target)));
            });
    }

    fn target(&mut self, ui: &mut Ui, context: &mut PanelContext, name: &str, target: &Target) {
        ui.add_space(theme::GAP);
        let (path, metric_id) = (ParamPath::new(["targets", name]), MetricId::parse(&target.metric).ok());
        let verdict = self
            .verdicts
            .result()
            .and_then(|all| all.iter().find(|(own, _)| own == name))
            .map(|(_, it)| it.clone());
        widgets::from_right(&mut line(ui), |ui| {
            let (mut value, unit) = (target.value, metric_id.as_ref().map_or("", |it| it.metric.unit()));
            ui.label(theme::faint(unit));
            if (Number {
                label: &format!("Value of {name}"),
                range: -1e9..=1e9,
                slider: None,
                width: 56.0,
            })
            .real(ui, &mut value)
            {
                context.edit(format!("Value of {name}"), Edit::set(path.child("value"), &value));
            }
            ui.label(theme::faint(sentence(&format!("{:?}", target.goal)).to_lowercase()));
            let ui = &mut widgets::strip(ui, ui.available_rect_before_wrap());
            let (glyph, color, said) = match (&verdict, &metric_id) {
                (Some(Ok(value)), Some(metric_id)) => (
                    icons::CHECK_CIRCLE,
                    theme::colors().live,
                    format!("Met: {name} is {}", metric_id.metric.written(*value)),
                ),
                (Some(Err(cause)), _) => (
                    icons::WARNING_CIRCLE,
                    theme::colors().problem,
                    format!("Missed: {cause}"),
                ),
                _ => (icons::CIRCLE_DASHED, theme::colors().faint, "Measuring…".to_owned()),
            };
            widgets::named(ui.label(theme::icon(glyph).color(color)), &said).on_hover_text(&said);
            let title = metric_id
                .as_ref()
                .map_or(name.to_owned(), |it| format!("{} of {}", it.label(), it.subject));
            if ui
                .link(RichText::new(title).color(theme::colors().bright))
                .on_hover_text(said)
                .clicked()
            {
                context.select(path.clone());
            }
        });
        widgets::from_right(&mut line(ui), |ui| {
            if widgets::named(ui.button("Solve"), &format!("Solve {name}")).clicked() {
                let problem = SolveProblem::new(context.project.loader(), context.project.settings(), target);
                (self.refusal, self.solving) = (
                    problem.as_ref().err().cloned(),
                    problem.ok().map(|it| (name.to_owned(), it, CachedJob::default())),
                );
            }
            let ui = &mut widgets::strip(ui, ui.available_rect_before_wrap());
            ui.label(theme::faint("Vary"));
            let knobs =
                std::cell::LazyCell::new(|| context.project.value(&[]).map(TunableParam::all).unwrap_or_default());
            let options = std::iter::once(()).flat_map(|()| knobs.iter().map(String::as_str));
            if let Some(vary) = widgets::choice(ui, &format!("Parameter to vary for {name}"), &target.vary, options) {
                context.request(Action::Change(crate::document::Change::new(
                    format!("Vary of {name}"),
                    Edit::set(path.child("vary"), &vary.to_owned()),
                )));
            }
        });
        self.solving.take_if(|(own, problem, job)| {
            own == name && (problem.target != *target || !progress(ui, context, problem, job))
        });
    }

    #[cfg(test)]
    pub fn settle(&mut self) {
        self.verdicts.settle();
        self.solving.iter_mut().for_each(|(.., job)| job.settle());
    }
}

/// Returns whether it is still wanted.
fn progress(
    ui: &mut Ui,
    context: &mut PanelContext,
    problem: &SolveProblem,
    job: &mut CachedJob<SolveProblem, Solution>,
) -> bool {
    let solution = job.get(context.waker, problem, solve).cloned().unwrap_or_default();
    let (text, color) = match solution.best {
        _ if solution.is_finished => (
            problem.verdict(&solution),
            if problem.is_solved_by(&solution) {
                theme::colors().live
            } else {
                theme::colors().problem
            },
        ),
        Some(BestAttempt {
            value: value,
            metric: metric,
        }) => (
            format!(
                "After {}, {value} gives {}",
                counted(solution.attempts.len(), "run"),
                problem.metric_id.metric.written(metric)
            ),
            theme::colors().text,
        ),
        None => (
            format!("Solving: {} so far", counted(solution.attempts.len(), "run")),
            theme::colors().text,
        ),
    };
    ui.add(Label::new(RichText::new(text).color(color)).wrap());
    let (row, mut is_wanted) = (&mut line(ui), true);
    if !solution.is_finished {
        row.spinner();
    }
    if let Some(BestAttempt { value, .. }) = solution.best {
        if widgets::button(row, icons::GHOST, "Preview as the ghost").clicked() {
            let take = Some(problem.target.take.clone()).filter(|it| !it.is_empty());
            context.request(Action::PlayTake(take));
            context.requests.actions.extend(problem.target.take.is_empty().then(|| {
                Action::SetMarks([
                    0,
                    (problem.target.duration / context.project.settings().tick_seconds()) as u64,
                ])
            }));
            context
                .requests
                .actions
                .extend(problem.settings_at(value).map(Action::SetGhost));
        }
        if widgets::button(row, icons::CHECK, "Apply").clicked() {
            context.edit(
                format!("Solve {}", problem.metric_id.label().to_lowercase()),
                Edit::Set(problem.param.path.clone(), problem.param.with_number(value)),
            );
            is_wanted = false;
        }
    }
    is_wanted & !widgets::button(row, icons::X, "Cancel").clicked()
}
