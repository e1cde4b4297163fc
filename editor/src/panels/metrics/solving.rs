//! Solving for targets in the background: its progress, and previewing or applying what it finds.

use eframe::egui::style::ScrollAnimation;
use eframe::egui::{Label, RichText, Ui};
use egui_phosphor::regular as icons;
use feelwright_runtime::Target;

use super::next_row;
use crate::analysis::{Solution, SolveProblem};
use crate::document::{Change, Edit};
use crate::ui::{Action, PanelContext, theme, widgets};
use crate::util::text::counted;
use crate::util::{CachedJob, Progress};

/// A search that is under way, or whose result has not been applied or dismissed yet.
pub struct Solving {
    problem: SolveProblem,
    job: CachedJob<SolveProblem, Solution>,
    /// Whether the search had finished when it was last shown.
    was_finished: Option<bool>,
}

impl Solving {
    /// The search starts when it is first shown.
    pub fn new(mut problem: SolveProblem) -> Self {
        problem.uses_words = true;
        Self {
            problem,
            job: CachedJob::default(),
            was_finished: None,
        }
    }

    /// The targets as they were when the search began.
    pub fn targets(&self) -> impl Iterator<Item = &Target> {
        self.problem.aims.iter().map(|aim| &aim.target)
    }

    /// Shows the best value so far, and what can be done with it. Returns whether the search stays open.
    pub fn show(&mut self, ui: &mut Ui, context: &mut PanelContext) -> bool {
        let latest = self.job.get(context.waker, &self.problem, solve);
        let solution = latest.cloned().unwrap_or_default();
        ui.add(Label::new(self.status_text(&solution)).wrap());

        for sentence in &solution.leans_on {
            ui.add(Label::new(sentence).wrap());
        }
        let mut row = next_row(ui);
        if self.was_finished.replace(solution.is_finished) != Some(solution.is_finished) {
            ui.scroll_to_rect_animation(row.max_rect(), None, ScrollAnimation::none());
        }
        if !solution.is_finished {
            row.spinner();
        }

        // The best value can be used before the search has finished.
        let mut stays_open = true;
        if let Some(best) = solution.best.filter(|best| best.readings.iter().all(Result::is_ok)) {
            if widgets::button(&mut row, icons::GHOST, "Preview as the ghost").clicked() {
                self.preview(context, &best.values);
            }
            if widgets::button(&mut row, icons::CHECK, "Apply").clicked() {
                self.apply(context, &best.values);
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

        let runs = counted(solution.candidate_count, "run");
        let text = match &solution.best {
            Some(best) => format!("After {runs}, {}", self.problem.describe(best)),
            None => "Solving…".to_owned(),
        };
        RichText::new(text).color(colors.text)
    }

    /// Plays the run that the first target is measured on, beside a ghost that has the parameters at some values.
    fn preview(&self, context: &mut PanelContext, values: &[f32]) {
        let target = &self.problem.aims[0].target;
        if target.take.is_empty() {
            // A target without a take is measured on the scene left to itself, for the target's duration.
            let ticks = (target.duration / context.project.settings().tick_seconds()) as u64;
            context.request(Action::PlayTake(None));
            context.request(Action::SetMarks([0, ticks]));
        } else {
            context.request(Action::PlayTake(Some(target.take.clone())));
        }

        if let Ok(settings) = self.problem.settings_at(values) {
            context.request(Action::PreviewAsGhost(settings));
        }
    }

    fn apply(&self, context: &mut PanelContext, values: &[f32]) {
        let labels: Vec<_> = self
            .problem
            .aims
            .iter()
            .map(|aim| aim.metric_id.label().to_lowercase())
            .collect();
        let fields = self.problem.fields_at(values).into_iter();
        context.request(Action::Change(Change {
            label: format!("Solve {}", labels.join(" and ")),
            edits: fields.map(|(path, value)| Edit::Set(path, value)).collect(),
        }));
    }
}

/// The background job. It publishes the search as it goes, and once more at the end.
fn solve(problem: &SolveProblem, progress: &Progress<Solution>) {
    let is_wanted = || !progress.is_cancelled();
    let solution = problem.solve(&mut |so_far| progress.publish(so_far.clone()), &is_wanted);
    progress.publish(solution);
}
