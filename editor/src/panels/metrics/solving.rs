//! Solving for one target in the background: its progress, and previewing or applying what it finds.

use eframe::egui::{Label, RichText, Ui};
use egui_phosphor::regular as icons;
use feelwright_runtime::Target;

use super::next_row;
use crate::analysis::{Solution, SolveProblem};
use crate::document::Edit;
use crate::ui::{Action, PanelContext, theme, widgets};
use crate::util::text::counted;
use crate::util::{CachedJob, Progress};

/// A search that is under way, or whose result has not been applied or dismissed yet.
pub struct Solving {
    target_name: String,
    problem: SolveProblem,
    job: CachedJob<SolveProblem, Solution>,
}

impl Solving {
    /// The search starts when it is first shown.
    pub fn new(target_name: &str, problem: SolveProblem) -> Self {
        Self {
            target_name: target_name.to_owned(),
            problem,
            job: CachedJob::default(),
        }
    }

    pub fn target_name(&self) -> &str {
        &self.target_name
    }

    /// The target as it was when the search began.
    pub fn target(&self) -> &Target {
        &self.problem.target
    }

    /// Shows the best value so far, and what can be done with it. Returns whether the search stays open.
    pub fn show(&mut self, ui: &mut Ui, context: &mut PanelContext) -> bool {
        let latest = self.job.get(context.waker, &self.problem, solve);
        let solution = latest.cloned().unwrap_or_default();
        ui.add(Label::new(self.status_text(&solution)).wrap());

        let mut row = next_row(ui);
        if !solution.is_finished {
            row.spinner();
        }

        // The best value can be used before the search has finished.
        let mut stays_open = true;
        if let Some(best) = solution.best {
            if widgets::button(&mut row, icons::GHOST, "Preview as the ghost").clicked() {
                self.preview(context, best.value);
            }
            if widgets::button(&mut row, icons::CHECK, "Apply").clicked() {
                self.apply(context, best.value);
                stays_open = false;
            }
        }
        if widgets::button(&mut row, icons::X, "Cancel").clicked() {
            stays_open = false;
        }
        stays_open
    }

    /// Waits for the search to finish.
    #[cfg(test)]
    pub fn settle(&mut self) {
        self.job.settle();
    }

    fn status_text(&self, solution: &Solution) -> RichText {
        let colors = theme::colors();
        if solution.is_finished {
            let is_solved = self.problem.is_solved_by(solution);
            let color = if is_solved { colors.live } else { colors.problem };
            return RichText::new(self.problem.verdict(solution)).color(color);
        }

        let runs = counted(solution.attempts.len(), "run");
        let text = match solution.best {
            Some(best) => {
                let measured = self.problem.metric_id.metric.written(best.metric);
                format!("After {runs}, {} gives {measured}", best.value)
            }
            None => format!("Solving: {runs} so far"),
        };
        RichText::new(text).color(colors.text)
    }

    /// Plays the run that the target is measured on, beside a ghost that has the parameter at a value.
    fn preview(&self, context: &mut PanelContext, value: f32) {
        let target = self.target();
        if target.take.is_empty() {
            // A target without a take is measured on the scene left to itself, for the target's duration.
            let ticks = (target.duration / context.project.settings().tick_seconds()) as u64;
            context.request(Action::PlayTake(None));
            context.request(Action::SetMarks([0, ticks]));
        } else {
            context.request(Action::PlayTake(Some(target.take.clone())));
        }

        if let Some(settings) = self.problem.settings_at(value) {
            context.request(Action::PreviewAsGhost(settings));
        }
    }

    fn apply(&self, context: &mut PanelContext, value: f32) {
        let param = &self.problem.param;
        let label = format!("Solve {}", self.problem.metric_id.label().to_lowercase());
        context.edit(label, Edit::Set(param.path.clone(), param.with_number(value)));
    }
}

/// The background job. It publishes the search as it goes, and once more at the end.
fn solve(problem: &SolveProblem, progress: &Progress<Solution>) {
    let is_wanted = || !progress.is_cancelled();
    let solution = problem.solve(&mut |so_far| progress.publish(so_far.clone()), &is_wanted);
    progress.publish(solution);
}
